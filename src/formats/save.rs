//! Everything that is stored: a line with the format's version, then JSON.

use super::Fault;
use crate::rules::ordered::gather;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

pub const VERSION: u32 = 1;
const MARK: &str = "gridcade ";

pub fn write<T: Serialize>(value: &T) -> Vec<u8> {
    let mut bytes = format!("{MARK}{VERSION}\n").into_bytes();
    serde_json::to_writer(&mut bytes, value).expect("saved types have only plain keys");
    bytes
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    serde_json::from_str(body(bytes)?).map_err(Fault::damaged)
}

/// The JSON of a save whose version this release can read.
fn body(bytes: &[u8]) -> Result<&str, Fault> {
    let text = std::str::from_utf8(bytes).map_err(Fault::damaged)?;
    let (version, json) = text.strip_prefix(MARK).and_then(|rest| rest.split_once('\n')).ok_or(Fault::Unknown)?;
    if version.trim().parse::<u32>().map_err(Fault::damaged)? > VERSION { Err(Fault::Newer) } else { Ok(json) }
}

/// Stored files by their keys.
pub type Bundle = BTreeMap<String, Vec<u8>>;

const BUNDLE_MARK: &[u8] = b"gridcade backup\n";
pub const MAX_BUNDLE: usize = 256 << 20;

pub fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(BUNDLE_MARK)
}

/// A backup: its mark, then in zlib a save that holds each file in base64.
pub fn write_bundle(bundle: &Bundle) -> Vec<u8> {
    let files: BTreeMap<_, _> = gather(bundle.iter().map(|(key, bytes)| (key.clone(), BASE64_STANDARD.encode(bytes))));
    [BUNDLE_MARK, &super::zlib(&write(&files))].concat()
}

pub fn read_bundle(bytes: &[u8]) -> Result<Bundle, Fault> {
    let packed = bytes.strip_prefix(BUNDLE_MARK).ok_or(Fault::Unknown)?;
    let files: BTreeMap<String, String> =
        read(&super::read_at_most(flate2::read::ZlibDecoder::new(packed), MAX_BUNDLE)?)?;
    // A key becomes a file's name, so it must not be able to lead anywhere else.
    let is_key = |key: &str| {
        let start = key.split('.').next().unwrap_or_default();
        key.len() < 100 && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'.') && KEY_STARTS.contains(&start)
    };
    let file = |(key, text): (String, String)| {
        Some((Some(key).filter(|key| is_key(key))?, BASE64_STANDARD.decode(text).ok()?))
    };
    files
        .into_iter()
        .map(file)
        .collect::<Option<Vec<_>>>()
        .map(gather)
        .ok_or(Fault::damaged("it holds a file that is no save"))
}

const KEY_STARTS: [&str; 8] = ["island", "slide", "tactics", "builder", "pong", "art", "medals", "today"];
