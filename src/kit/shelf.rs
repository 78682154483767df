//! A run of Island levels (the built-in ones, an opened collection, or a single map) and the
//! player's progress through them.

use super::store::Store;
use super::words::{self, Word};
use crate::formats::sokoban::{self, Collection};
use crate::formats::{Fault, fingerprint, sketch};
use crate::grid::Dir;
use crate::rules::history::Game;
use crate::rules::island::{Flaw, Island};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many unsolved built-in levels are open at a time.
const ALWAYS_OPEN: usize = 3;
pub const LIBRARY: &str = "island.library";
pub const BESTS: &str = "island.bests";
/// The level that was being played: its shelf's id and its index.
pub const PLACE: &str = "island.place";

/// The moves and pushes of the solution with the fewest moves, and of that with the fewest pushes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub moves: u32,
    pub pushes: u32,
}

/// By the id of the level, so that a level keeps its record in whatever file it comes.
pub type Bests = BTreeMap<String, Best>;

/// A collection in the library. Its text is stored under `text_key`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub title: String,
}

pub fn text_key(id: &str) -> String {
    format!("island.text.{id}")
}

pub fn solutions_key(level: &str) -> String {
    format!("island.solutions.{level}")
}

/// A level that is a whole map, with its title in each language.
pub struct Made {
    pub titles: Vec<String>,
    pub island: Island,
    pub solution: Option<Vec<Dir>>,
}

enum Levels {
    Made(Vec<Made>),
    Opened(Collection),
}

pub struct Shelf {
    /// Empty for the built-in levels.
    pub id: String,
    pub title: String,
    levels: Levels,
}

impl Shelf {
    pub fn built_in() -> Rc<Shelf> {
        let made = sketch::read_all(include_str!("../../assets/maps/levels.txt")).map(|sketch| Made {
            titles: sketch::languages(&sketch.map.name),
            solution: sokoban::moves(sketch.note("solution")),
            island: Island::new(sketch.map).expect("a built-in level is sound"),
        });
        Rc::new(Shelf {
            id: String::new(),
            title: Word::Island.text().to_owned(),
            levels: Levels::Made(made.collect()),
        })
    }

    /// One level from elsewhere: a map from Builder, a share code or the day's puzzle.
    pub fn single(island: Island, solution: Option<Vec<Dir>>) -> Rc<Shelf> {
        let id = fingerprint(&crate::formats::save::write(&island));
        let title = super::workshop::title(island.map()).to_owned();
        Rc::new(Shelf { id, levels: Levels::Made(vec![Made { titles: vec![title.clone()], island, solution }]), title })
    }

    /// Reads a collection and keeps it in the library.
    pub fn add(name: &str, text: &str, store: &mut Store) -> Result<Rc<Shelf>, Fault> {
        let (collection, id) = (sokoban::read(text)?, fingerprint(text.as_bytes()));
        if let (Err(flaw), 1) = (collection.levels[0].island(), collection.levels.len()) {
            return Err(Fault::Level(flaw));
        }
        let title =
            [&collection.about.title, name].into_iter().find(|title| !title.is_empty()).unwrap_or_default().to_owned();
        store.put_bytes(&text_key(&id), Some(text.as_bytes().to_vec()));
        store.update(LIBRARY, |library: &mut Vec<Listing>| {
            library.retain(|listing| listing.id != id);
            library.insert(0, Listing { id: id.clone(), title: title.clone() });
        });
        Ok(Rc::new(Shelf { id, title, levels: Levels::Opened(collection) }))
    }

    pub fn load(id: &str, store: &mut Store) -> Option<Rc<Shelf>> {
        if id.is_empty() {
            return Some(Shelf::built_in());
        }
        let Listing { id, title } =
            store.load::<Vec<Listing>>(LIBRARY)?.into_iter().find(|listing| listing.id == id)?;
        let collection = sokoban::read(&String::from_utf8_lossy(&store.bytes(&text_key(&id))?)).ok()?;
        Some(Rc::new(Shelf { id, title, levels: Levels::Opened(collection) }))
    }

    pub fn is_built_in(&self) -> bool {
        self.id.is_empty()
    }

    pub fn is_single(&self) -> bool {
        !self.is_built_in() && matches!(self.levels, Levels::Made(_))
    }

    pub fn count(&self) -> usize {
        match &self.levels {
            Levels::Made(levels) => levels.len(),
            Levels::Opened(collection) => collection.levels.len(),
        }
    }

    pub fn level_id(&self, index: usize) -> String {
        match &self.levels {
            Levels::Made(levels) if self.is_built_in() => fingerprint(levels[index].titles[0].as_bytes()),
            Levels::Made(_) => self.id.clone(),
            Levels::Opened(collection) => fingerprint(collection.levels[index].board.as_bytes()),
        }
    }

    /// A level's number and its title, unless its title is only its number.
    pub fn level_title(&self, index: usize) -> String {
        let number = (index + 1).to_string();
        let title = match &self.levels {
            Levels::Made(levels) => words::in_language(&levels[index].titles),
            Levels::Opened(collection) => &collection.levels[index].about.title,
        };
        match title {
            _ if self.is_single() => title.to_owned(),
            "" => number,
            _ if title.split(' ').next() == Some(&number) => title.to_owned(),
            _ => format!("{number}. {title}"),
        }
    }

    /// Who made a level, and what they say of it.
    pub fn credits(&self, index: usize) -> String {
        let Levels::Opened(collection) = &self.levels else { return String::new() };
        let about = &collection.levels[index].about;
        let author = if about.author.is_empty() { &collection.about.author } else { &about.author };
        std::iter::once(author).chain(&about.comments).cloned().collect::<Vec<_>>().join("\n").trim().to_owned()
    }

    pub fn island(&self, index: usize) -> Result<Island, Flaw> {
        match &self.levels {
            Levels::Made(levels) => Ok(levels[index].island.clone()),
            Levels::Opened(collection) => collection.levels[index].island(),
        }
    }

    /// The solution that came with a level.
    pub fn solution(&self, index: usize) -> Option<Vec<Dir>> {
        match &self.levels {
            Levels::Made(levels) => levels[index].solution.clone(),
            Levels::Opened(collection) => collection.levels[index].solution(),
        }
    }

    /// The pushes of that solution.
    pub fn par(&self, index: usize) -> Option<u32> {
        let (solution, mut island) = (self.solution(index)?, self.island(index).ok()?);
        solution.iter().all(|dir| island.play(dir)).then_some(island.pushes)
    }

    pub fn solved(&self, bests: &Bests) -> usize {
        (0..self.count()).filter(|&index| bests.contains_key(&self.level_id(index))).count()
    }

    fn unsolved<'a>(&'a self, bests: &'a Bests) -> impl Iterator<Item = usize> + 'a {
        (0..self.count()).filter(|&index| !bests.contains_key(&self.level_id(index)))
    }

    /// The first unsolved level after `last`, going round to the start.
    pub fn next_unsolved(&self, bests: &Bests, last: Option<usize>) -> Option<usize> {
        let playable = |index: &usize| self.is_open(bests, *index) && self.island(*index).is_ok();
        self.unsolved(bests)
            .filter(|&index| Some(index) > last)
            .find(playable)
            .or_else(|| self.unsolved(bests).find(playable))
    }

    pub fn is_open(&self, bests: &Bests, index: usize) -> bool {
        !self.is_built_in()
            || bests.contains_key(&self.level_id(index))
            || self.unsolved(bests).take(ALWAYS_OPEN).any(|open| open == index)
    }
}

/// The player's own solutions of a level in LURD: the one with the fewest moves, then fewest pushes.
pub fn keep_best(solutions: &mut Vec<String>, new: &[String]) {
    let pushes = |solution: &String| solution.bytes().filter(u8::is_ascii_uppercase).count();
    solutions.extend_from_slice(new);
    let by_moves = solutions.iter().min_by_key(|solution| (solution.len(), pushes(solution))).cloned();
    let by_pushes = solutions.iter().min_by_key(|solution| (pushes(solution), solution.len())).cloned();
    *solutions = by_moves.into_iter().chain(by_pushes).collect();
}

pub fn add_best(bests: &mut Bests, level: &str, new: Best) {
    let best = bests.entry(level.to_owned()).or_insert(new);
    *best = Best { moves: best.moves.min(new.moves), pushes: best.pushes.min(new.pushes) };
}
