//! Sokoban collections: `.xsb`, `.sok` and `.txt` text, and `.slc` XML, judged by content.

mod board;
mod slc;
mod text;

pub use board::{moves, rows_of};
pub use text::write;

use super::Fault;
use crate::grid::Dir;
use crate::rules::island::{Flaw, Island};

/// What is written about a level or a collection.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct About {
    pub title: String,
    pub author: String,
    pub comments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Collection {
    pub about: About,
    pub levels: Vec<Level>,
}

/// A level stays text until it is played, so that a huge collection opens at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Level {
    pub about: About,
    /// One line a row, with run lengths still in it.
    pub board: String,
    /// Solutions and saved games, each with its title, as they were written.
    pub games: Vec<(String, String)>,
}

impl Level {
    pub fn island(&self) -> Result<Island, Flaw> {
        board::island(&self.board, &self.about.title)
    }

    /// The shortest of the stored games that wins, up to its winning move.
    pub fn solution(&self) -> Option<Vec<Dir>> {
        let start = self.island().ok()?;
        self.games.iter().filter_map(|(_, text)| Some(start.winning(&moves(text)?)?.to_vec())).min_by_key(Vec::len)
    }
}

pub fn read(text: &str) -> Result<Collection, Fault> {
    let text = text.trim_start_matches('\u{feff}');
    let is_xml = text.trim_start().starts_with('<') && text.contains("<SokobanLevels");
    let collection = if is_xml { slc::read(text)? } else { text::read(text) };
    if collection.levels.is_empty() { Err(Fault::NoLevels) } else { Ok(collection) }
}
