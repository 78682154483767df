//! Sound on Windows, through waveOut.

use crate::platform::SAMPLE_RATE;
use std::ffi::c_void;
use std::time::{Duration, Instant};

const WAVE_MAPPER: u32 = u32::MAX;
const WAVE_FORMAT_PCM: u16 = 1;
const WHDR_INQUEUE: u32 = 0x10;
const BUFFERS: usize = 4;
const HEADER_SIZE: u32 = size_of::<Header>() as u32;

/// WAVEFORMATEX
#[repr(C, packed)]
struct Format {
    tag: u16,
    channels: u16,
    samples_per_second: u32,
    bytes_per_second: u32,
    block_align: u16,
    bits: u16,
    extra: u16,
}

/// WAVEHDR
#[repr(C)]
#[derive(Default)]
struct Header {
    data: *const i16,
    length: u32,
    recorded: u32,
    user: usize,
    flags: u32,
    loops: u32,
    next: usize,
    reserved: usize,
}

type Device = *mut c_void;

#[link(name = "winmm")]
unsafe extern "system" {
    fn waveOutOpen(
        device: *mut Device,
        id: u32,
        format: *const Format,
        callback: usize,
        instance: usize,
        flags: u32,
    ) -> u32;
    fn waveOutPrepareHeader(device: Device, header: *mut Header, size: u32) -> u32;
    fn waveOutUnprepareHeader(device: Device, header: *mut Header, size: u32) -> u32;
    fn waveOutWrite(device: Device, header: *mut Header, size: u32) -> u32;
    fn waveOutReset(device: Device) -> u32;
    fn waveOutClose(device: Device) -> u32;
}

pub struct Output {
    device: Device,
    /// Boxed, because the system holds their addresses while they play.
    buffers: Box<[(Header, Vec<i16>); BUFFERS]>,
    next: usize,
}

impl Output {
    pub fn open() -> Option<Output> {
        let format = Format {
            tag: WAVE_FORMAT_PCM,
            channels: 1,
            samples_per_second: SAMPLE_RATE,
            bytes_per_second: SAMPLE_RATE * 2,
            block_align: 2,
            bits: 16,
            extra: 0,
        };
        let mut device = std::ptr::null_mut();
        // SAFETY: both pointers are valid for the call.
        let opened = unsafe { waveOutOpen(&mut device, WAVE_MAPPER, &format, 0, 0, 0) } == 0;
        opened.then(|| Output { device, buffers: Box::default(), next: 0 })
    }

    /// Waits for room and plays. Returns false if the device has gone.
    pub fn write(&mut self, samples: &[i16]) -> bool {
        let (header, data) = &mut self.buffers[self.next];
        self.next = (self.next + 1) % BUFFERS;
        let asked = Instant::now();
        // SAFETY: a header and its data change only once the system has taken it off its queue.
        unsafe {
            while (&raw const header.flags).read_volatile() & WHDR_INQUEUE != 0 {
                if asked.elapsed() > Duration::from_secs(1) {
                    return false;
                }
                std::thread::sleep(Duration::from_millis(5));
            }
            waveOutUnprepareHeader(self.device, header, HEADER_SIZE);
            samples.clone_into(data);
            *header = Header { data: data.as_ptr(), length: size_of_val(samples) as u32, ..Header::default() };
            waveOutPrepareHeader(self.device, header, HEADER_SIZE) == 0
                && waveOutWrite(self.device, header, HEADER_SIZE) == 0
        }
    }

    /// A device that runs dry stops by itself.
    pub fn rest(&mut self) {}
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: the reset hands back every buffer before they are freed.
        unsafe {
            waveOutReset(self.device);
            waveOutClose(self.device);
        }
    }
}
