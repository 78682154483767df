//! Sound on Android, through AAudio.

use crate::platform::SAMPLE_RATE;
use macroquad::miniquad::native::module::Module;
use std::ffi::c_void;

const FORMAT_PCM_I16: i32 = 1;
const PERFORMANCE_LOW_LATENCY: i32 = 12;
const WRITE_TIMEOUT_NANOSECONDS: i64 = 1_000_000_000;

type Handle = *mut c_void;
type Command = unsafe extern "C" fn(Handle) -> i32;

pub struct Output {
    stream: Handle,
    write: unsafe extern "C" fn(Handle, *const i16, i32, i64) -> i32,
    start: Command,
    stop: Command,
    close: Command,
    running: bool,
    _library: Module,
}

impl Output {
    pub fn open() -> Option<Output> {
        let library = Module::load("libaaudio.so").ok()?;
        let command = |name| library.get_symbol::<Command>(name).ok();
        let create: unsafe extern "C" fn(*mut Handle) -> i32 = library.get_symbol("AAudio_createStreamBuilder").ok()?;
        let open: unsafe extern "C" fn(Handle, *mut Handle) -> i32 =
            library.get_symbol("AAudioStreamBuilder_openStream").ok()?;
        let (write, delete) = (library.get_symbol("AAudioStream_write").ok()?, command("AAudioStreamBuilder_delete")?);
        let (start, stop, close) = (
            command("AAudioStream_requestStart")?,
            command("AAudioStream_requestStop")?,
            command("AAudioStream_close")?,
        );
        let wanted = [
            ("Format", FORMAT_PCM_I16),
            ("ChannelCount", 1),
            ("SampleRate", SAMPLE_RATE as i32),
            ("PerformanceMode", PERFORMANCE_LOW_LATENCY),
        ];
        let (mut builder, mut stream) = (std::ptr::null_mut(), std::ptr::null_mut());
        // SAFETY: the types are those of aaudio/AAudio.h, and each handle is used only once it is made.
        let opened = unsafe {
            (create(&mut builder) == 0).then_some(())?;
            for (setting, value) in wanted {
                library
                    .get_symbol::<unsafe extern "C" fn(Handle, i32)>(&format!("AAudioStreamBuilder_set{setting}"))
                    .ok()?(builder, value);
            }
            let opened = open(builder, &mut stream) == 0;
            delete(builder);
            opened
        };
        opened.then(|| Output { stream, write, start, stop, close, running: false, _library: library })
    }

    /// Waits for room and plays. Returns false if the device has gone.
    pub fn write(&mut self, samples: &[i16]) -> bool {
        // SAFETY: the stream is open, and reads exactly the slice.
        unsafe {
            (std::mem::replace(&mut self.running, true) || (self.start)(self.stream) == 0)
                && (self.write)(self.stream, samples.as_ptr(), samples.len() as i32, WRITE_TIMEOUT_NANOSECONDS) >= 0
        }
    }

    /// Lets what is queued play out and then stops, so that silence costs nothing.
    pub fn rest(&mut self) {
        // SAFETY: the stream is open.
        unsafe { (self.stop)(self.stream) };
        self.running = false;
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: the stream is open, and is not used again.
        unsafe { (self.close)(self.stream) };
    }
}
