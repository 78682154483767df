//! Sound on macOS, through an Audio Queue.

use crate::platform::SAMPLE_RATE;
use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::mpsc;
use std::time::Duration;

const LINEAR_PCM: u32 = u32::from_be_bytes(*b"lpcm");
const SIGNED_AND_PACKED: u32 = 4 | 8;
const BUFFERS: usize = 4;
const BUFFER_BYTES: u32 = 4096;

/// AudioStreamBasicDescription
#[repr(C)]
struct Format {
    sample_rate: f64,
    id: u32,
    flags: u32,
    bytes_per_packet: u32,
    frames_per_packet: u32,
    bytes_per_frame: u32,
    channels: u32,
    bits: u32,
    reserved: u32,
}

/// The start of AudioQueueBuffer.
#[repr(C)]
struct Buffer {
    capacity: u32,
    data: *mut i16,
    size: u32,
}

type Queue = *mut c_void;
type Played = mpsc::Sender<usize>;
type Callback = extern "C" fn(&Played, Queue, *mut Buffer);

#[link(name = "AudioToolbox", kind = "framework")]
unsafe extern "C" {
    fn AudioQueueNewOutput(
        format: &Format,
        callback: Callback,
        user: *const c_void,
        run_loop: *const c_void,
        mode: *const c_void,
        flags: u32,
        queue: &mut Queue,
    ) -> i32;
    fn AudioQueueAllocateBuffer(queue: Queue, size: u32, buffer: &mut *mut Buffer) -> i32;
    fn AudioQueueEnqueueBuffer(queue: Queue, buffer: *mut Buffer, packets: u32, descriptions: *const c_void) -> i32;
    fn AudioQueueStart(queue: Queue, time: *const c_void) -> i32;
    fn AudioQueuePause(queue: Queue) -> i32;
    fn AudioQueueDispose(queue: Queue, immediately: u8) -> i32;
}

pub struct Output {
    queue: Queue,
    /// The addresses of the buffers that have been played.
    free: mpsc::Receiver<usize>,
    played: Box<Played>,
    running: bool,
}

impl Output {
    pub fn open() -> Option<Output> {
        extern "C" fn hand_back(played: &Played, _: Queue, buffer: *mut Buffer) {
            let _ = played.send(buffer as usize);
        }
        let format = Format {
            sample_rate: SAMPLE_RATE.into(),
            id: LINEAR_PCM,
            flags: SIGNED_AND_PACKED,
            bytes_per_packet: 2,
            frames_per_packet: 1,
            bytes_per_frame: 2,
            channels: 1,
            bits: 16,
            reserved: 0,
        };
        let (played, free) = mpsc::channel();
        let (played, mut queue) = (Box::new(played), null_mut());
        // SAFETY: the boxed sender outlives the queue, which is disposed of first.
        (unsafe {
            AudioQueueNewOutput(&format, hand_back, (&raw const *played).cast(), null(), null(), 0, &mut queue)
        } == 0)
            .then_some(())?;
        let output = Output { queue, free, played, running: false };
        for _ in 0..BUFFERS {
            let mut buffer = null_mut();
            // SAFETY: the queue is open.
            (unsafe { AudioQueueAllocateBuffer(queue, BUFFER_BYTES, &mut buffer) } == 0).then_some(())?;
            hand_back(&output.played, queue, buffer);
        }
        Some(output)
    }

    /// Waits for room and plays. Returns false if the device has gone.
    pub fn write(&mut self, samples: &[i16]) -> bool {
        assert!(size_of_val(samples) <= BUFFER_BYTES as usize);
        let Ok(address) = self.free.recv_timeout(Duration::from_secs(1)) else { return false };
        let buffer = address as *mut Buffer;
        // SAFETY: the queue has handed this buffer back, and it holds the samples.
        unsafe {
            (*buffer).data.copy_from_nonoverlapping(samples.as_ptr(), samples.len());
            (*buffer).size = size_of_val(samples) as u32;
            AudioQueueEnqueueBuffer(self.queue, buffer, 0, null()) == 0
                && (std::mem::replace(&mut self.running, true) || AudioQueueStart(self.queue, null()) == 0)
        }
    }

    /// Lets what is queued play out, then pauses, so that silence costs nothing.
    pub fn rest(&mut self) {
        let drained: Vec<_> = (0..BUFFERS).map_while(|_| self.free.recv_timeout(Duration::from_secs(1)).ok()).collect();
        drained.into_iter().for_each(|address| drop(self.played.send(address)));
        // SAFETY: the queue is open.
        unsafe { AudioQueuePause(self.queue) };
        self.running = false;
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // SAFETY: the queue is open, and calls back no more once this returns.
        unsafe { AudioQueueDispose(self.queue, 1) };
    }
}
