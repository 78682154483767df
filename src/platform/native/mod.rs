//! What the desktop and Android share: real files, and threads for storage, sound and video.

mod speaker;
mod storage;
mod video;

#[cfg(not(target_os = "android"))]
#[path = "desktop/mod.rs"]
mod system;
#[cfg(target_os = "android")]
#[path = "android/mod.rs"]
mod system;

pub use speaker::Speaker;
pub use storage::{Storage, write_files};
pub use system::*;
pub use video::Video;

use super::{Arrival, File};
use macroquad::miniquad::gl;
use std::io::{self, Read};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

static ARRIVALS: Mutex<Vec<Arrival>> = Mutex::new(Vec::new());

fn deliver(arrival: Arrival) {
    ARRIVALS.lock().unwrap().push(arrival);
}

pub fn arrivals() -> Vec<Arrival> {
    look_for_arrivals();
    std::mem::take(&mut ARRIVALS.lock().unwrap())
}

impl File {
    pub fn open(source: &str) -> io::Result<File> {
        let metadata = open_source(source)?.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Ok(File { name: source_name(source), size: metadata.len(), source: lasting_source(source) })
    }

    /// The file that a path leads to from this one's folder, where the system lets us look.
    pub fn beside(&self, path: &str) -> Option<File> {
        // A map could name a device, or on Windows another machine, and neither is opened.
        let is_remote = path.replace('\\', "/").starts_with("//");
        let path = std::path::Path::new(&self.source).parent()?.join(path);
        (!is_remote && path.is_file()).then(|| File::open(path.to_str()?).ok())?
    }

    /// Reads at most `limit` bytes from the start.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size.min(limit) as usize);
        open_source(&self.source)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub fn page_address() -> Option<String> {
    super::BUILT_FOR_PAGE.map(str::to_owned)
}

/// Waits until the next frame is due, for drivers that do not. A software renderer gets 60 frames
/// a second, since it pays for each in CPU, and any other as many as a fast screen shows.
pub fn pace_frame() {
    static LAST: Mutex<Option<Instant>> = Mutex::new(None);
    static SHORTEST: LazyLock<Duration> = LazyLock::new(|| {
        const GL_RENDERER: u32 = 0x1f01;
        // SAFETY: frames run with a current context, for which this is a static C string.
        let renderer = unsafe { std::ffi::CStr::from_ptr(gl::glGetString(GL_RENDERER).cast()) }.to_string_lossy();
        let software =
            ["llvmpipe", "softpipe", "SwiftShader", "Basic Render"].iter().any(|name| renderer.contains(name));
        Duration::from_micros(if software { 16_500 } else { 4_000 })
    });
    let mut last = LAST.lock().unwrap();
    std::thread::sleep(last.map_or(Duration::ZERO, |last| SHORTEST.saturating_sub(last.elapsed())));
    *last = Some(Instant::now());
}
