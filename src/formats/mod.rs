//! Bytes to and from the rules' types.

pub mod chapter;
pub mod picture;
pub mod save;
pub mod share;
pub mod sketch;
pub mod sokoban;
pub mod tiled;

use crate::rules::island;
use std::io::{Read, Write};

/// The largest file that is read whole. Video is streamed, and has no limit.
pub const MAX_FILE: u64 = 32 << 20;

/// Why a file cannot be used. `kit::words` puts it in the player's language.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    Empty,
    TooLarge,
    /// Nothing that any of the games can open.
    Unknown,
    NotUtf8,
    /// Cut short or malformed, in the words of the library that read it.
    Damaged(String),
    /// The system could not read it.
    Unreadable(String),
    /// Stored by a later release.
    Newer,
    PictureTooLarge,
    NoLevels,
    Level(island::Flaw),
    MapTooLarge,
    ExportTooLarge,
    /// Files that a map needs and that were not given.
    Missing(Vec<String>),
    /// A tile id that no tileset has, and its layer.
    WrongTile(u32, String),
    /// A share code that was cut short or altered.
    BadCode,
    /// The fault of a file that the opened one refers to.
    In(String, Box<Fault>),
}

impl Fault {
    pub fn damaged(cause: impl ToString) -> Fault {
        Fault::Damaged(cause.to_string())
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Fault {
        Fault::Unreadable(error.to_string())
    }
}

/// Reads to the end, unless that gives more than `limit` bytes, as a small file that inflates can.
fn read_at_most(source: impl Read, limit: usize) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Fault::damaged)?;
    if bytes.len() > limit { Err(Fault::damaged("it holds more data than it says")) } else { Ok(bytes) }
}

/// A text that the build script deflated.
pub fn inflate_asset(bytes: &[u8]) -> String {
    std::io::read_to_string(flate2::bufread::DeflateDecoder::new(bytes)).expect("the asset is whole")
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("memory takes any bytes")
}

/// Reads `-1.5` or `2e-3`. The standard library's exact parser would add 12 KB to the page.
pub fn decimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.get(..10).unwrap_or(fraction);
    let places = fraction.len() as i32 - i32::from(exponent.parse::<i16>().ok()?);
    Some([whole, fraction].concat().parse::<i64>().ok()? as f64 / 10_f64.powi(places))
}

/// A short name for some content that is the same on every platform and in every release (FNV-1a).
pub fn fingerprint(bytes: &[u8]) -> String {
    let hash = bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
