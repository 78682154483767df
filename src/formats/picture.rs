//! PNG files: a player's own sheets, and the pictures that Builder exports.

use super::Fault;
use crate::grid::{Pos, pos};
use flate2::{Compression, write::ZlibEncoder};
use image::RgbaImage;
use png::{ColorType, Decoder, Transformations};
use std::io::Write;

/// The largest sheet. With the built-in sprites it fills the largest texture that every device has.
pub const MAX_SHEET: Pos = pos(4096, 3072);

/// Reads a sheet, and clears the pixels that have the colour `key`.
pub fn read(bytes: &[u8], key: Option<[u8; 3]>) -> Result<RgbaImage, Fault> {
    let (size, mut decoder) = (measure(bytes)?, Decoder::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(Fault::damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size()];
    if reader.next_frame(&mut pixels).map_err(Fault::damaged)?.color_type == ColorType::GrayscaleAlpha {
        pixels = pixels.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    let mut image =
        RgbaImage::from_raw(size.x as u32, size.y as u32, pixels).ok_or(Fault::damaged("too few pixels"))?;
    for pixel in image.pixels_mut().filter(|pixel| key.is_some_and(|key| pixel.0[..3] == key)) {
        pixel.0 = [0; 4];
    }
    Ok(image)
}

/// Compresses a picture as its rows come, so that the whole of it is never in memory.
pub struct PngWriter {
    file: Vec<u8>,
    rows: ZlibEncoder<Vec<u8>>,
}

impl PngWriter {
    pub fn new(size: [u32; 2]) -> PngWriter {
        const RGBA: &[u8] = &[8, 6, 0, 0, 0];
        let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
        add_chunk(&mut file, b"IHDR", &[size.map(u32::to_be_bytes).as_flattened(), RGBA].concat());
        PngWriter { file, rows: ZlibEncoder::new(Vec::new(), Compression::fast()) }
    }

    pub fn add(&mut self, strip: &RgbaImage) {
        // No filter: a map repeats its tiles, and deflate finds them best as they are.
        for row in strip.chunks_exact(4 * strip.width() as usize) {
            self.rows.write_all(&[0]).and_then(|()| self.rows.write_all(row)).expect("memory takes any bytes");
        }
        add_chunk(&mut self.file, b"IDAT", &std::mem::take(self.rows.get_mut()));
    }

    pub fn finish(mut self) -> Vec<u8> {
        add_chunk(&mut self.file, b"IDAT", &self.rows.finish().expect("memory takes any bytes"));
        add_chunk(&mut self.file, b"IEND", &[]);
        self.file
    }
}

/// The `png` crate's writer never gives its file back while it grows, which would double the memory.
fn add_chunk(file: &mut Vec<u8>, kind: &[u8; 4], data: &[u8]) {
    let mut check = flate2::Crc::new();
    [kind, data].into_iter().for_each(|part| check.update(part));
    for part in [&(data.len() as u32).to_be_bytes(), kind, data, &check.sum().to_be_bytes()] {
        file.extend_from_slice(part);
    }
}

pub fn write(image: &RgbaImage) -> Vec<u8> {
    let mut writer = PngWriter::new(image.dimensions().into());
    writer.add(image);
    writer.finish()
}

/// The size of a sheet, from its header alone.
pub fn measure(bytes: &[u8]) -> Result<Pos, Fault> {
    let (width, height) = Decoder::new(bytes).read_header_info().map_err(Fault::damaged)?.size();
    if width > MAX_SHEET.x as u32 || height > MAX_SHEET.y as u32 {
        Err(Fault::PictureTooLarge)
    } else {
        Ok(pos(width as i32, height as i32))
    }
}
