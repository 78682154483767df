//! The one sprite sheet, packed at start-up from the text files in `assets/sprites` and the font.

use super::{Area, font};
use crate::formats::inflate_asset;
use crate::rules::ordered::sort_by_rank;
use image::RgbaImage;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use std::collections::HashMap;
use std::sync::LazyLock;

const WIDTH: usize = 1024;
const PALETTE: [[u8; 4]; 128] = read_palette(include_bytes!("../../assets/sprites/palette.txt"));
static SOURCE: LazyLock<String> = LazyLock::new(|| inflate_asset(include_bytes!(concat!(env!("OUT_DIR"), "/sprites"))));

pub static SHEET: LazyLock<Sheet> = LazyLock::new(Sheet::pack);

/// The palette's colours that code draws with.
pub mod colour {
    use super::{Color, PALETTE};

    const fn of(letter: u8) -> Color {
        let [r, g, b, a] = PALETTE[letter as usize];
        Color::from_rgba(r, g, b, a)
    }

    pub const INK: Color = of(b'k');
    pub const NIGHT: Color = of(b'K');
    pub const SLATE: Color = of(b'n');
    pub const PEBBLE: Color = of(b'm');
    pub const PAPER: Color = of(b'w');
    pub const SEA: Color = of(b'A');
    pub const SKY: Color = of(b'B');
    pub const LIME: Color = of(b'h');
    pub const WOOD: Color = of(b's');
    pub const RED: Color = of(b'R');
    pub const ORANGE: Color = of(b'o');
    pub const GOLD: Color = of(b'y');
    pub const BLUE: Color = of(b'I');
    pub const SHADOW: Color = of(b',');
}

/// A sprite's frames, which lie side by side with a pixel between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Art {
    first: Rect,
    pub frames: usize,
}

impl Art {
    /// Where a frame is in the sheet. Numbers past the last go round again.
    pub fn frame(self, index: usize) -> Rect {
        self.first.offset(vec2((index % self.frames) as f32 * (self.first.w + 1.0), 0.0))
    }

    pub fn size(self) -> Vec2 {
        self.first.size()
    }
}

pub fn art(name: &str) -> Art {
    find_art(name).unwrap_or_else(|| panic!("no sprite is called {name}"))
}

pub fn find_art(name: &str) -> Option<Art> {
    SHEET.arts.get(name).copied()
}

pub struct Sheet {
    pub image: RgbaImage,
    /// A pure white pixel, so that plain rectangles need no other texture.
    pub white: Rect,
    /// Where each of `font::GLYPHS` is.
    pub glyphs: Vec<Vec2>,
    arts: HashMap<&'static str, Art>,
}

impl Sheet {
    fn pack() -> Sheet {
        let sprites = SOURCE.split("\n= ").skip(1).map(|text| {
            let mut lines = text.lines().take_while(|line| !line.is_empty());
            (lines.next().unwrap_or_default().trim(), lines.collect::<Vec<_>>())
        });
        let mut sprites: Vec<_> = sprites.collect();
        sort_by_rank(&mut sprites, |(_, rows)| -(rows.len() as i64));
        let mut shelves = Shelves { pixels: Vec::with_capacity(WIDTH * WIDTH), ..Shelves::default() };
        let arts = sprites.iter().map(|(name, rows)| {
            let corner = shelves.add(rows[0].len(), rows.len(), |y, out| {
                out.iter_mut()
                    .zip(rows[y].bytes())
                    .for_each(|(pixel, letter)| *pixel = PALETTE[usize::from(letter) % 128]);
            });
            let width = rows[0].find(' ').unwrap_or(rows[0].len());
            let first = Rect::at(corner, vec2(width as f32, rows.len() as f32));
            (*name, Art { first, frames: (rows[0].len() + 1) / (width + 1) })
        });
        let arts = arts.collect();
        let glyphs = font::GLYPHS.iter().map(|glyph| {
            shelves.add(glyph.size[0], glyph.size[1], |y, out| {
                out.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = [255 * u8::from(glyph.is_set(x, y)); 4]);
            })
        });
        let glyphs = glyphs.collect();
        let white = Rect::at(shelves.add(3, 3, |_, out| out.fill([255; 4])) + 1.0, Vec2::ONE);
        let height = shelves.pixels.len() / WIDTH;
        let image =
            RgbaImage::from_raw(WIDTH as u32, height as u32, shelves.pixels.into_flattened()).expect("whole rows");
        Sheet { image, white, glyphs, arts }
    }
}

/// Packs rectangles left to right in rows, with a clear pixel between them.
#[derive(Default)]
struct Shelves {
    pixels: Vec<[u8; 4]>,
    x: usize,
    y: usize,
}

impl Shelves {
    fn add(&mut self, width: usize, height: usize, paint_row: impl Fn(usize, &mut [[u8; 4]])) -> Vec2 {
        if self.x + width > WIDTH {
            (self.x, self.y) = (0, self.pixels.len() / WIDTH);
        }
        self.pixels.resize(self.pixels.len().max((self.y + height + 1) * WIDTH), [0; 4]);
        for y in 0..height {
            paint_row(y, &mut self.pixels[(self.y + y) * WIDTH + self.x..][..width]);
        }
        self.x += width + 1;
        vec2((self.x - width - 1) as f32, self.y as f32)
    }
}

/// Reads the lines `LETTER RRGGBBAA name` while compiling.
const fn read_palette(text: &[u8]) -> [[u8; 4]; 128] {
    let (mut palette, mut at) = ([[0; 4]; 128], 1);
    while at + 10 < text.len() {
        let mut digit = 0;
        while text[at - 1] == b'\n' && text[at] != b'#' && text[at + 1] == b' ' && digit < 8 {
            let value = (text[at + 2 + digit] as char).to_digit(16).expect("a hexadecimal colour") as u8;
            palette[text[at] as usize][digit / 2] |= value << (4 - 4 * (digit % 2));
            digit += 1;
        }
        at += 1;
    }
    palette
}
