//! Video and pictures, decoded on a thread that keeps a few frames ahead of the screen.

mod colour;
mod ffmpeg;
mod mp4;
mod stills;

use super::system::open_source;
use crate::platform::{FrameShape, GLIMPSE, Medium, VideoError};
use image::{Rgba, RgbaImage};
use macroquad::texture::Texture2D;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Once, mpsc};
use std::{panic, thread};

/// Frames are halved until their longer side is at most this, which fills any board.
const MAX_SHOWN: usize = 2048;
const FRAMES_AHEAD: usize = 4;

/// Set when a decoder has panicked.
static CRASHED: AtomicBool = AtomicBool::new(false);

struct Frame {
    shape: FrameShape,
    rgba: Vec<u8>,
    /// How long it shows. A still picture shows for ever.
    seconds: f32,
}

/// Takes each frame when there is room for it. Returns false once nobody is watching.
type Show<'a> = &'a mut dyn FnMut(Frame) -> bool;

pub struct Video {
    frames: mpsc::Receiver<Result<Frame, VideoError>>,
    frame: Option<Frame>,
    /// Seconds until the next frame is due.
    wait: f32,
    fresh: Cell<bool>,
}

impl Video {
    pub fn open(source: &str, medium: Medium) -> Video {
        survive_decoder_panics();
        let (sender, frames) = mpsc::sync_channel(FRAMES_AHEAD);
        // Android opens a source through Java, which only this thread may call.
        let (file, source) = (open_source(source), source.to_owned());
        thread::spawn(move || {
            let show = &mut |frame| sender.send(Ok(frame)).is_ok();
            let played =
                file.map_err(|error| VideoError::Unreadable(error.to_string())).and_then(|file| match medium {
                    Medium::Mp4 => match mp4::play(file, show) {
                        Err(VideoError::Unsupported(codec)) => ffmpeg::play(&source, &codec, show),
                        other => other,
                    },
                    Medium::Gif => stills::play_gif(file, show),
                    Medium::Jpeg => stills::show_jpeg(file, show),
                    Medium::Png => stills::show_png(file, show),
                    Medium::Other(format) => ffmpeg::play(&source, format, show),
                });
            played.or_else(|error| sender.send(Err(error)))
        });
        Video { frames, frame: None, wait: 0.0, fresh: Cell::new(false) }
    }

    /// Moves on by `seconds`. When the decoder is late the video waits for it, and so plays slower.
    pub fn advance(&mut self, seconds: f32) -> Result<(), VideoError> {
        let crash = || VideoError::Damaged("the decoder failed on it".to_owned());
        if CRASHED.swap(false, Ordering::Relaxed) {
            return Err(crash());
        }
        self.wait -= seconds;
        while self.wait <= 0.0 {
            match self.frames.try_recv() {
                Ok(frame) => self.wait += self.frame.insert(frame?).seconds,
                Err(mpsc::TryRecvError::Disconnected) => return Err(crash()),
                Err(mpsc::TryRecvError::Empty) => {
                    self.wait = 0.0;
                    break;
                }
            }
            self.fresh.set(true);
        }
        Ok(())
    }

    /// Nothing until the first frame has come.
    pub fn shape(&self) -> Option<FrameShape> {
        self.frame.as_ref().map(|frame| frame.shape)
    }

    pub fn is_still(&self) -> bool {
        self.wait.is_infinite()
    }

    /// A small copy of the frame, as it is stored.
    pub fn glimpse(&self) -> Option<RgbaImage> {
        let Frame { shape, rgba, .. } = self.frame.as_ref()?;
        let ([width, height], pixels) = (shape.size.map(u32::from), rgba.as_chunks().0);
        let pixel = |x, y| Rgba(pixels[(y * height / GLIMPSE * width + x * width / GLIMPSE) as usize]);
        Some(RgbaImage::from_fn(GLIMPSE, GLIMPSE, pixel))
    }

    /// Copies the frame, if it is new, to a texture of its size.
    pub fn upload(&self, texture: &Texture2D) {
        if let Some(Frame { shape, rgba, .. }) = self.frame.as_ref().filter(|_| self.fresh.take()) {
            texture.update_from_bytes(shape.size[0].into(), shape.size[1].into(), rgba);
        }
    }
}

/// The decoders are young, and a release aborts on a panic. A thread that never returns from the
/// panic hook never gets that far, so the game lives to show a message.
fn survive_decoder_panics() {
    static HOOKED: Once = Once::new();
    if cfg!(panic = "abort") {
        HOOKED.call_once(|| {
            let (game, report) = (thread::current().id(), panic::take_hook());
            panic::set_hook(Box::new(move |info| {
                report(info);
                if thread::current().id() != game {
                    CRASHED.store(true, Ordering::Relaxed);
                    loop {
                        thread::park();
                    }
                }
            }));
        });
    }
}

fn damaged(cause: impl ToString) -> VideoError {
    VideoError::Damaged(cause.to_string())
}
