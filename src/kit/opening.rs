//! Finds out what a file or a pasted text is, by its content, for the window and the command line.

use super::workshop;
use crate::formats::save::{self, Bundle};
use crate::formats::share::{self, Shared};
use crate::formats::{Fault, MAX_FILE, sokoban, tiled};
use crate::platform::{File, Medium};
use std::collections::BTreeMap;

pub enum Found {
    /// The text of a Sokoban collection, and whether some of its letters were not UTF-8.
    Levels {
        text: String,
        garbled: bool,
    },
    /// A map, a level, a board or a battle, with the PNG files of its sheets.
    Shared(Shared, BTreeMap<String, Vec<u8>>),
    Picture(File, Medium),
    Backup(Bundle),
}

/// Looks at files that were given together, and returns the name of the one that counts. A map
/// counts before the tilesets and images that came with it.
pub fn identify(sources: &[String]) -> (String, Result<Found, Fault>) {
    let files: Vec<_> = sources.iter().map(|source| File::open(source)).collect();
    let is_map = |file: &File| {
        files.len() > 1 && file.read(MAX_FILE).is_ok_and(|bytes| tiled::is_map(&String::from_utf8_lossy(&bytes)))
    };
    let chosen = files.iter().position(|file| file.as_ref().is_ok_and(is_map)).unwrap_or(0);
    match &files[chosen] {
        Ok(file) => (file.name.clone(), identify_file(file, &files.iter().flatten().collect::<Vec<_>>())),
        Err(error) => (sources[chosen].clone(), Err(Fault::Unreadable(error.to_string()))),
    }
}

pub fn read_whole(file: &File) -> Result<Vec<u8>, Fault> {
    match file.size {
        0 => Err(Fault::Empty),
        size if size > MAX_FILE => Err(Fault::TooLarge),
        _ => Ok(file.read(MAX_FILE)?),
    }
}

fn identify_file(file: &File, companions: &[&File]) -> Result<Found, Fault> {
    let head = file.read(Medium::HEAD.min(file.size))?;
    if let Some(medium) = Medium::of(&head) {
        return Ok(Found::Picture(file.clone(), medium));
    } else if save::is_bundle(&head) && file.size <= save::MAX_BUNDLE as u64 {
        return save::read_bundle(&file.read(file.size)?).map(Found::Backup);
    }
    let bytes = read_whole(file)?;
    let text = String::from_utf8_lossy(&bytes);
    let garbled = matches!(text, std::borrow::Cow::Owned(_));
    if tiled::is_map(&text) {
        // `str::to_lowercase` would bring two more of Unicode's tables to the page.
        let lower = |name: &str| name.chars().flat_map(char::to_lowercase).collect::<String>();
        let mut fetch = |path: &str| {
            let name = path.rsplit(['/', '\\']).next().map(lower)?;
            let companion = || companions.iter().find(|other| lower(&other.name) == name).copied().cloned();
            file.beside(path).or_else(companion).map(|file| read_whole(&file))
        };
        let (mut map, sheets) = tiled::read(&bytes, &mut fetch)?;
        if map.name.is_empty() {
            map.name = stem(&file.name).to_owned();
        }
        return Ok(Found::Shared(Shared::Map(map), sheets));
    }
    match identify_text(&text) {
        Ok(Found::Levels { text, .. }) => Ok(Found::Levels { text, garbled }),
        Err(Fault::NoLevels) if text.starts_with("\u{fffd}\u{fffd}") && text.contains('\0') => Err(Fault::NotUtf8),
        Err(Fault::NoLevels) if text.contains('\0') => Err(Fault::Unknown),
        other => other,
    }
}

pub fn identify_text(text: &str) -> Result<Found, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::Empty);
    } else if text.len() as u64 > MAX_FILE {
        return Err(Fault::TooLarge);
    }
    match sokoban::read(text) {
        Err(Fault::NoLevels) if share::is_code(text) => {
            share::read(text).map(|(shared, art)| Found::Shared(shared, workshop::decode_art(art)))
        }
        levels => levels.map(|_| Found::Levels { text: text.to_owned(), garbled: false }),
    }
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A file name from a player's text, with nothing in it that a file system or a shell would read.
pub fn file_name(title: &str, ending: &str) -> String {
    let plain: String =
        title.chars().take(60).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect();
    format!("gridcade-{}.{ending}", plain.trim_matches('-')).replace("-.", ".")
}

/// A code as a link, where there is a page to link to.
pub fn link(code: &str) -> String {
    crate::platform::page_address().map_or(code.to_owned(), |page| format!("{page}#{code}"))
}
