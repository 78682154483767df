//! Files, storage, the clipboard, sound and video: one interface, with a module for each target.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(not(target_arch = "wasm32"))]
pub use native::*;

#[cfg(target_arch = "wasm32")]
mod web;
#[cfg(target_arch = "wasm32")]
pub use web::*;

/// Samples a second in every sound.
pub const SAMPLE_RATE: u32 = 22050;

/// The address of the hosted page, if the build was given it, so that share codes can be links.
const BUILT_FOR_PAGE: Option<&str> = option_env!("GRIDCADE_PAGE");
/// The width and height of a video's glimpse.
const GLIMPSE: u32 = 120;

/// A file that the player gave us. Its `source` opens it again.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub size: u64,
    pub source: String,
}

/// Something from outside that arrives in its own time.
#[derive(Debug)]
pub enum Arrival {
    /// The sources of files that were picked, dropped or named on the command line.
    Files(Vec<String>),
    Pasted(String),
    /// The answer to `ask_text`.
    Typed(String),
    Exported,
    ExportFailed(String),
    NoFileDialog,
}

/// A kind of video or picture file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    Mp4,
    Gif,
    Jpeg,
    Png,
    /// One that takes the browser or `ffmpeg`, by its name.
    Other(&'static str),
}

impl Medium {
    /// How many of a file's first bytes `of` looks at.
    pub const HEAD: u64 = 64;

    pub fn of(head: &[u8]) -> Option<Medium> {
        let at = |offset: usize, mark: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(mark));
        let marks: [(usize, &[u8], Medium); 13] = [
            (4, b"ftyphei", Medium::Other("HEIC")),
            (4, b"ftypavif", Medium::Other("AVIF")),
            (4, b"ftyp", Medium::Mp4),
            (0, b"GIF87a", Medium::Gif),
            (0, b"GIF89a", Medium::Gif),
            (0, b"\xff\xd8\xff", Medium::Jpeg),
            (0, b"\x89PNG", Medium::Png),
            (8, b"WEBPVP8", Medium::Other("WebP")),
            (8, b"AVI LIST", Medium::Other("AVI")),
            (0, b"\x30\x26\xb2\x75", Medium::Other("WMV")),
            (0, b"\x1a\x45\xdf\xa3", Medium::Other(if (0..48).any(|i| at(i, b"webm")) { "WebM" } else { "MKV" })),
            (0, b"OggS\0", Medium::Other("Ogg")),
            (0, b"\0\0\x01\xba", Medium::Other("MPEG")),
        ];
        marks.into_iter().find(|(offset, mark, _)| at(*offset, mark)).map(|(.., medium)| medium)
    }
}

/// The shape of the frame that a video is showing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameShape {
    /// Its width and height as it is stored.
    pub size: [u16; 2],
    /// The width of a stored pixel against its height.
    pub stretch: f32,
    /// To stand it upright: swap its axes if the last is set, then mirror left-right and top-bottom.
    pub flips: [bool; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub enum VideoError {
    Unreadable(String),
    Damaged(String),
    /// Names a format that cannot be played here.
    Unsupported(String),
    /// Names a format that only `ffmpeg` plays.
    NeedsFfmpeg(String),
    TooLarge,
}

/// Seconds since 1970.
pub fn now() -> f64 {
    macroquad::miniquad::date::now()
}
