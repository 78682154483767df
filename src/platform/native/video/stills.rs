//! JPEG, PNG and GIF.

use super::{Frame, MAX_SHOWN, Show, damaged};
use crate::platform::{FrameShape, VideoError};
use image::codecs::{gif::GifDecoder, jpeg::JpegDecoder, png::PngDecoder};
use image::{AnimationDecoder, DynamicImage, ImageDecoder, RgbaImage};
use std::fs::File;
use std::io::{BufReader, Seek};

/// The most pixels that are decoded. A JPEG is decoded smaller, so it may have four times as many.
const MAX_PIXELS: u64 = 50_000_000;
/// Browsers show a GIF's frame for this long when its delay is a hundredth of a second or none.
const GIF_DEFAULT_SECONDS: f32 = 0.1;

pub fn show_png(file: File, show: Show) -> Result<(), VideoError> {
    let decoder = fitting(PngDecoder::new(BufReader::new(file)), MAX_PIXELS)?;
    show(frame(DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8(), [false; 3], f32::INFINITY));
    Ok(())
}

pub fn show_jpeg(file: File, show: Show) -> Result<(), VideoError> {
    let mut file = BufReader::new(file);
    let tags = exif::Reader::new().read_from_container(&mut file).ok();
    let orientation =
        tags.and_then(|tags| tags.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0));
    let flips = [[2, 3, 6, 7], [3, 4, 7, 8], [5, 6, 7, 8]].map(|those| those.contains(&orientation.unwrap_or(1)));
    file.rewind().map_err(damaged)?;
    let mut decoder = fitting(JpegDecoder::new(file), 4 * MAX_PIXELS)?;
    decoder.scale(MAX_SHOWN as u16 * 3 / 4, MAX_SHOWN as u16 * 3 / 4).map_err(damaged)?;
    show(frame(DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8(), flips, f32::INFINITY));
    Ok(())
}

pub fn play_gif(mut file: File, show: Show) -> Result<(), VideoError> {
    loop {
        file.rewind().map_err(damaged)?;
        let decoder = fitting(GifDecoder::new(BufReader::new(&file)), MAX_PIXELS / 8)?;
        let mut frames = decoder.into_frames().enumerate().peekable();
        frames.peek().ok_or_else(|| damaged("it has no frames"))?;
        while let Some((index, next)) = frames.next() {
            let next = next.map_err(damaged)?;
            let delay = std::time::Duration::from(next.delay()).as_secs_f32();
            let only = index == 0 && frames.peek().is_none();
            let seconds = if delay > 0.015 { delay } else { GIF_DEFAULT_SECONDS };
            if !show(frame(next.into_buffer(), [false; 3], if only { f32::INFINITY } else { seconds })) || only {
                return Ok(());
            }
        }
    }
}

fn fitting<'a, D: ImageDecoder<'a>>(decoder: image::ImageResult<D>, max_pixels: u64) -> Result<D, VideoError> {
    let decoder = decoder.map_err(damaged)?;
    match u64::from(decoder.dimensions().0) * u64::from(decoder.dimensions().1) {
        0 => Err(damaged("it has no pixels")),
        pixels if pixels > max_pixels => Err(VideoError::TooLarge),
        _ => Ok(decoder),
    }
}

fn frame(mut image: RgbaImage, flips: [bool; 3], seconds: f32) -> Frame {
    let step = image.width().max(image.height()).div_ceil(MAX_SHOWN as u32);
    if step > 1 {
        image = image::imageops::thumbnail(&image, image.width().div_ceil(step), image.height().div_ceil(step));
    }
    let shape = FrameShape { size: [image.width() as u16, image.height() as u16], stretch: 1.0, flips };
    Frame { shape, rgba: image.into_raw(), seconds }
}
