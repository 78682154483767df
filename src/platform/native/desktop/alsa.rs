//! Sound on Linux. ALSA is loaded at run time, so the game builds and starts without it.

use crate::platform::SAMPLE_RATE;
use macroquad::miniquad::native::module::Module;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};

const PLAYBACK: c_int = 0;
const FORMAT_S16_LE: c_int = 2;
const ACCESS_RW_INTERLEAVED: c_int = 3;
const LATENCY_MICROSECONDS: c_uint = 60_000;

type Pcm = *mut c_void;

pub struct Output {
    pcm: Pcm,
    write: unsafe extern "C" fn(Pcm, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Pcm, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Pcm) -> c_int,
    _library: Module,
}

impl Output {
    pub fn open() -> Option<Output> {
        type Quiet = unsafe extern "C" fn(extern "C" fn()) -> c_int;
        type Open = unsafe extern "C" fn(*mut Pcm, *const c_char, c_int, c_int) -> c_int;
        type SetUp = unsafe extern "C" fn(Pcm, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        extern "C" fn say_nothing() {}

        let library = Module::load("libasound.so.2").ok()?;
        let quiet: Quiet = library.get_symbol("snd_lib_error_set_handler").ok()?;
        let open: Open = library.get_symbol("snd_pcm_open").ok()?;
        let set_up: SetUp = library.get_symbol("snd_pcm_set_params").ok()?;
        let write = library.get_symbol("snd_pcm_writei").ok()?;
        let recover = library.get_symbol("snd_pcm_recover").ok()?;
        let close = library.get_symbol("snd_pcm_close").ok()?;
        let mut pcm = std::ptr::null_mut();
        // SAFETY: the types are those of alsa/pcm.h, and `pcm` is used only once it has opened.
        unsafe {
            quiet(say_nothing);
            (open(&mut pcm, c"default".as_ptr(), PLAYBACK, 0) == 0).then_some(())?;
            let output = Output { pcm, write, recover, close, _library: library };
            (set_up(pcm, FORMAT_S16_LE, ACCESS_RW_INTERLEAVED, 1, SAMPLE_RATE, 1, LATENCY_MICROSECONDS) == 0)
                .then_some(output)
        }
    }

    /// Waits for room and plays. Returns false if the device has gone.
    pub fn write(&mut self, samples: &[i16]) -> bool {
        // SAFETY: the device is open, and reads exactly the slice.
        let write = || unsafe { (self.write)(self.pcm, samples.as_ptr(), samples.len() as c_ulong) };
        let written = write();
        // SAFETY: the device is open. After a silence it has run dry, and must be started again.
        written >= 0 || (unsafe { (self.recover)(self.pcm, written as c_int, 1) } == 0 && write() >= 0)
    }

    /// A device that runs dry stops by itself.
    pub fn rest(&mut self) {}
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: the device is open, and is not used again.
        unsafe { (self.close)(self.pcm) };
    }
}
