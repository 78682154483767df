//! The pixel font's glyphs and measures. Text can be laid out with no window.

use crate::formats::inflate_asset;
use std::sync::LazyLock;

/// From one line of text to the next.
pub const LINE: f32 = 13.0;
/// The height of a capital letter.
pub const CAPITAL: f32 = 9.0;

pub struct Glyph {
    letter: char,
    pub advance: f32,
    pub size: [usize; 2],
    /// From the pen, at the top of a capital, to the glyph's top left corner.
    pub offset: [f32; 2],
    /// One row each, with the leftmost pixel in the top bit.
    rows: [u16; 16],
}

impl Glyph {
    pub fn is_set(&self, x: usize, y: usize) -> bool {
        self.rows[y] << x & 0x8000 != 0
    }

    /// Reads one character of a BDF file.
    fn read(text: &str) -> Option<Glyph> {
        let mut lines = text.lines();
        let mut numbers =
            |key| Some(lines.find_map(|line| line.strip_prefix(key))?.split(' ').flat_map(str::parse::<i32>));
        let letter = char::from_u32(numbers("ENCODING ")?.next()? as u32)?;
        let advance = numbers("DWIDTH ")?.next()? as f32;
        let mut bounds = numbers("BBX ")?;
        let [width, height, left, bottom] = [bounds.next()?, bounds.next()?, bounds.next()?, bounds.next()?];
        let mut rows = [0; 16];
        for (row, digits) in rows.iter_mut().zip(lines.skip(1).take(height as usize)) {
            *row = u16::from_str_radix(digits, 16).ok()? << (16 - 4 * digits.len());
        }
        let offset = [left as f32, CAPITAL - (height + bottom) as f32];
        Some(Glyph { letter, advance, size: [width as usize, height as usize], offset, rows })
    }
}

/// In the order of their letters. The last is a box, which stands for any letter that is missing.
pub static GLYPHS: LazyLock<Vec<Glyph>> = LazyLock::new(|| {
    let rows = std::array::from_fn(|y| if y == 0 || y == 8 { 0xfc00 } else { 0x8400 });
    let missing = Glyph { letter: char::MAX, advance: 7.0, size: [6, 9], offset: [0.0; 2], rows };
    let font = inflate_asset(include_bytes!(concat!(env!("OUT_DIR"), "/font")));
    font.split("ENDCHAR").filter_map(Glyph::read).chain([missing]).collect()
});

pub fn has(letter: char) -> bool {
    GLYPHS[index(letter)].letter == letter
}

pub fn index(letter: char) -> usize {
    GLYPHS.binary_search_by_key(&letter, |glyph| glyph.letter).unwrap_or(GLYPHS.len() - 1)
}

pub fn width(text: &str) -> f32 {
    (text.chars().map(|letter| GLYPHS[index(letter)].advance).sum::<f32>() - 1.0).max(0.0)
}

/// The length in bytes of as much of `text` as fits, which is at least one letter.
fn fitting(text: &str, room: f32) -> usize {
    let mut used = -1.0;
    let too_far = |&(at, letter): &(usize, char)| {
        used += GLYPHS[index(letter)].advance;
        at > 0 && used > room
    };
    text.char_indices().find(too_far).map_or(text.len(), |(at, _)| at)
}

/// Cuts text that is too wide, and ends it in dots.
pub fn shorten(text: &str, room: f32) -> String {
    if fitting(text, room) == text.len() {
        text.to_owned()
    } else {
        format!("{}..", &text[..fitting(text, room - width(".. "))])
    }
}

/// Breaks text into lines at spaces, or anywhere in a word that is too long for a line.
pub fn wrap(text: &str, room: f32) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        while !rest.is_empty() {
            let mut end = fitting(rest, room);
            if end < rest.len() && !rest[end..].starts_with(' ') {
                end = rest[..end].rfind(' ').filter(|&space| space > end / 3).unwrap_or(end);
            }
            lines.push(&rest[..end]);
            rest = rest[end..].trim_start();
        }
    }
    lines
}
