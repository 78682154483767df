//! The browser. Each import is a function of the same name in `assets/web/platform.js`.

use super::{Arrival, File, FrameShape, GLIMPSE, Medium, SAMPLE_RATE, VideoError};
use image::RgbaImage;
use macroquad::miniquad::{RawId, window};
use macroquad::texture::Texture2D;
use std::io;
use std::sync::Arc;

pub const CAN_QUIT: bool = false;
pub const INPUT_WAKES_LOOP: bool = true;

/// A slice as the page reads it. It is lent only for the call.
#[repr(C)]
struct Bytes(*const u8, usize);

fn lend(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Bytes {
    Bytes(bytes.as_ref().as_ptr(), bytes.as_ref().len())
}

/// The length of the bytes that the page has ready for `take`, or -1 if there are none.
#[repr(transparent)]
struct Reply(i32);

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    fn take_reply(into: *mut u8);
    safe fn storage_read(key: &Bytes) -> Reply;
    safe fn storage_keys() -> Reply;
    safe fn storage_write(key: &Bytes, value: Option<&Bytes>);
    safe fn storage_failure() -> Reply;
    safe fn storage_changed() -> bool;
    safe fn next_arrival() -> Reply;
    safe fn file_about(source: &Bytes) -> Reply;
    safe fn file_read(source: &Bytes, limit: f64) -> Reply;
    safe fn file_pick();
    safe fn file_export(name: &Bytes, content: &Bytes);
    safe fn clipboard_copy(text: &Bytes);
    safe fn clipboard_paste();
    safe fn text_ask(prompt: &Bytes, text: &Bytes);
    safe fn fullscreen_toggle();
    safe fn page_facts() -> Reply;
    safe fn pixel_ratio() -> f32;
    safe fn sound_play(samples: &Bytes, rate: u32, volume: f32, is_music: bool);
    safe fn video_open(source: &Bytes, is_video: bool) -> u32;
    safe fn video_state(video: u32) -> Reply;
    safe fn video_glimpse(video: u32, side: u32) -> Reply;
    safe fn video_upload(video: u32, texture: u32);
    safe fn video_close(video: u32);
}

impl Reply {
    fn take(self) -> Option<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(self.0).ok()?];
        // SAFETY: the page writes exactly the length that it gave.
        unsafe { take_reply(bytes.as_mut_ptr()) };
        Some(bytes)
    }

    /// The strings of a reply that the page made with `replyList`.
    fn list(self) -> Option<Vec<String>> {
        serde_json::from_str(std::str::from_utf8(&self.take()?).ok()?).ok()
    }
}

/// The page loads IndexedDB into memory before the game starts, and writes back behind it.
pub struct Storage;

impl Storage {
    pub fn open() -> Storage {
        Storage
    }

    pub fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(storage_read(&lend(key)).take())
    }

    pub fn keys(&self) -> Vec<String> {
        storage_keys().list().into_iter().flatten().collect()
    }

    pub fn write(&mut self, key: &str, bytes: Option<Vec<u8>>) {
        storage_write(&lend(key), bytes.as_ref().map(lend).as_ref());
    }

    /// The page wakes the loop itself when a write fails.
    pub fn is_busy(&self) -> bool {
        false
    }

    pub fn take_failure(&mut self) -> Option<String> {
        storage_failure().list()?.pop()
    }

    pub fn changed_elsewhere(&mut self) -> bool {
        storage_changed()
    }
}

pub fn arrivals() -> Vec<Arrival> {
    let arrival = |mut words: Vec<String>| match words.remove(0).as_str() {
        "files" => Arrival::Files(words),
        "pasted" => Arrival::Pasted(words.concat()),
        "typed" => Arrival::Typed(words.concat()),
        _ => Arrival::Exported,
    };
    std::iter::from_fn(|| next_arrival().list()).map(arrival).collect()
}

impl File {
    pub fn open(source: &str) -> io::Result<File> {
        let about = file_about(&lend(source)).list().and_then(|about| <[String; 2]>::try_from(about).ok());
        let [name, size] = about.ok_or(io::ErrorKind::NotFound)?;
        Ok(File { name, size: size.parse().unwrap_or(0), source: source.to_owned() })
    }

    /// A page cannot look beside a file.
    pub fn beside(&self, _path: &str) -> Option<File> {
        None
    }

    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        Ok(file_read(&lend(&self.source), limit as f64).take().ok_or(io::ErrorKind::PermissionDenied)?)
    }
}

pub fn pick_files() {
    file_pick();
}

pub fn export(files: &[(String, Vec<u8>)]) {
    files.iter().for_each(|(name, bytes)| file_export(&lend(name), &lend(bytes)));
}

pub fn copy(text: &str) {
    clipboard_copy(&lend(text));
}

pub fn paste() {
    clipboard_paste();
}

/// A touch screen has no keyboard for a canvas, so there the browser asks.
pub fn ask_text(prompt: &str, text: &str) {
    text_ask(&lend(prompt), &lend(text));
}

pub fn toggle_fullscreen() {
    fullscreen_toggle();
}

pub fn quit() {}

pub fn has_surface() -> bool {
    true
}

pub fn density() -> f32 {
    pixel_ratio()
}

/// The browser's language, and the page's address if others can open it.
fn fact(index: usize) -> Option<String> {
    page_facts().list()?.into_iter().nth(index).filter(|fact| !fact.is_empty())
}

pub fn locale() -> Option<String> {
    fact(0)
}

pub fn page_address() -> Option<String> {
    fact(1).or(super::BUILT_FOR_PAGE.map(str::to_owned))
}

/// The browser paces the frames.
pub fn pace_frame() {}

pub fn end_frame(wanted: bool) {
    if wanted {
        window::schedule_update();
    }
}

#[derive(Default)]
pub struct Speaker {}

impl Speaker {
    pub fn play(&mut self, samples: &Arc<[f32]>, volume: f32) {
        Speaker::send(samples, volume, false);
    }

    pub fn play_music(&mut self, samples: &Arc<[f32]>, volume: f32) {
        Speaker::send(samples, volume, true);
    }

    /// The page knows a sound by its address, since sounds are kept for good once they are made.
    fn send(samples: &[f32], volume: f32, is_music: bool) {
        sound_play(&Bytes(samples.as_ptr().cast(), size_of_val(samples)), SAMPLE_RATE, volume, is_music);
    }
}

pub struct Video {
    id: u32,
    medium: Medium,
    shape: Option<FrameShape>,
    still: bool,
}

impl Video {
    pub fn open(source: &str, medium: Medium) -> Video {
        let is_video =
            !matches!(medium, Medium::Gif | Medium::Jpeg | Medium::Png | Medium::Other("WebP" | "AVIF" | "HEIC"));
        Video { id: video_open(&lend(source), is_video), medium, shape: None, still: false }
    }

    pub fn advance(&mut self, _seconds: f32) -> Result<(), VideoError> {
        match &video_state(self.id).list().unwrap_or_default()[..] {
            [state, width, height] => {
                let size = [width, height].map(|side| side.parse().unwrap_or(1));
                (self.shape, self.still) =
                    (Some(FrameShape { size, stretch: 1.0, flips: [false; 3] }), state == "still");
                Ok(())
            }
            [cause] => Err(match self.medium {
                Medium::Other(format) => VideoError::Unsupported(format.to_owned()),
                _ => VideoError::Damaged(cause.clone()),
            }),
            _ => Ok(()),
        }
    }

    pub fn shape(&self) -> Option<FrameShape> {
        self.shape
    }

    pub fn is_still(&self) -> bool {
        self.still
    }

    pub fn glimpse(&self) -> Option<RgbaImage> {
        RgbaImage::from_raw(GLIMPSE, GLIMPSE, video_glimpse(self.id, GLIMPSE).take()?)
    }

    pub fn upload(&self, texture: &Texture2D) {
        // SAFETY: the context is borrowed only to look the texture up.
        let RawId::OpenGl(raw) =
            unsafe { macroquad::window::get_internal_gl().quad_context.texture_raw_id(texture.raw_miniquad_id()) };
        video_upload(self.id, raw);
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        video_close(self.id);
    }
}
