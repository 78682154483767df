//! Island: a hero who walks, pushes crates and sets off barrels. Sokoban is this with crates only.

pub mod generate;
pub mod paths;
pub mod search;
mod sokoban;
pub mod solver;

use super::chips::{Chip, Event, Field};
use super::history::Game;
use super::map::{Map, Piece, Role};
use crate::grid::{Dir, Pos, positions};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The longest side of a level that can be played.
pub const MAX_SIDE: i32 = 256;

/// Why a map is no level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    TooLarge,
    Heroes(usize),
    Counts { crates: usize, goals: usize },
}

/// What never changes while a level is played.
#[derive(Debug, PartialEq)]
struct Setting {
    map: Map,
    goals: Vec<Pos>,
    plates: Vec<Pos>,
    exits: Vec<Pos>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Island {
    setting: Rc<Setting>,
    pub field: Field,
    pub hero: Pos,
    pub keys: u32,
    pub moves: u32,
    pub pushes: u32,
}

impl Island {
    pub fn new(mut map: Map) -> Result<Island, Flaw> {
        if map.size().x.max(map.size().y) > MAX_SIDE {
            return Err(Flaw::TooLarge);
        }
        let heroes: Vec<_> =
            map.pieces.iter().filter(|(at, piece)| *piece == Piece::Hero && map.contains(*at)).collect();
        let [&(hero, _)] = heroes[..] else { return Err(Flaw::Heroes(heroes.len())) };
        let field = Field::new(&map);
        map.pieces.clear();
        let find = |role| positions(map.size()).filter(|&at| field.ground(at) == role).collect();
        let setting = Setting { goals: find(Role::Goal), plates: find(Role::Plate), exits: find(Role::Exit), map };
        Ok(Island { setting: Rc::new(setting), field, hero, keys: 0, moves: 0, pushes: 0 })
    }

    /// The map without its pieces.
    pub fn map(&self) -> &Map {
        &self.setting.map
    }

    /// The map with its pieces where they now stand.
    pub fn to_map(&self) -> Map {
        let mut pieces = self.field.pieces(self.map());
        pieces.push((self.hero, Piece::Hero));
        Map { pieces, ..self.map().clone() }
    }

    pub fn goals(&self) -> &[Pos] {
        &self.setting.goals
    }

    pub fn exits(&self) -> &[Pos] {
        &self.setting.exits
    }

    /// A map with no goal and no exit is only for walking.
    pub fn has_aim(&self) -> bool {
        !self.goals().is_empty() || !self.exits().is_empty()
    }

    /// A crate is on every goal, and the hero on an exit if there is one.
    pub fn is_won(&self) -> bool {
        self.has_aim() && (self.exits().is_empty() || self.exits().contains(&self.hero)) && self.goals_are_covered()
    }

    fn goals_are_covered(&self) -> bool {
        self.goals().iter().all(|&goal| self.field.chip(goal) == Some(Chip::Crate))
    }

    pub fn crates(&self) -> usize {
        self.field.chips.cells().iter().filter(|&&chip| chip == Some(Chip::Crate)).count()
    }

    /// The moves up to the one that wins, if one does.
    pub fn winning<'a>(&self, moves: &'a [Dir]) -> Option<&'a [Dir]> {
        let mut island = self.clone();
        let last = moves.iter().map_while(|dir| island.play(dir).then(|| island.is_won())).position(|won| won)?;
        Some(&moves[..=last])
    }

    pub fn is_solved_by(&self, moves: &[Dir]) -> bool {
        let mut island = self.clone();
        moves.iter().all(|dir| island.play(dir)) && island.is_won()
    }

    /// Gates are open while every plate is weighed down.
    pub fn gates_open(&self, hero: Pos) -> bool {
        self.setting.plates.iter().all(|&plate| plate == hero || self.field.chip(plate).is_some())
    }

    /// Where a step from `from` ends if it pushes and unlocks nothing. On ice that is further on.
    pub fn walk(&self, from: Pos, dir: Dir) -> Option<Pos> {
        let open = |at| {
            let ground = self.field.ground(at);
            let passable = !is_solid(ground, || self.gates_open(from)) && ground != Role::Water;
            passable && matches!(self.field.chip(at), None | Some(Chip::Key))
        };
        let mut to = from;
        while open(to + dir) && (to == from || self.field.ground(to) == Role::Ice) {
            to = to + dir;
        }
        (to != from).then_some(to)
    }

    /// Whether a walk from one cell to another picks up a key on its way.
    fn passes_key(&self, from: Pos, dir: Dir, to: Pos) -> bool {
        std::iter::successors(Some(to), |&at| Some(at - dir))
            .take_while(|&at| at != from)
            .any(|at| self.field.chip(at).is_some())
    }

    /// Takes a step and adds what it did to `events`. A bump returns false and changes nothing.
    pub fn step(&mut self, dir: Dir, events: &mut Vec<Event>) -> bool {
        let ahead = self.hero + dir;
        if let Some(to) = self.walk(self.hero, dir) {
            while self.hero != to {
                self.enter(self.hero + dir, events);
            }
        } else if self.field.chip(ahead) == Some(Chip::Door) && self.keys > 0 {
            self.enter(ahead, events);
        } else if self.push(dir, events) {
            self.pushes += 1;
        } else {
            return false;
        }
        self.moves += 1;
        true
    }

    fn enter(&mut self, at: Pos, events: &mut Vec<Event>) {
        self.hero = at;
        if let Some(chip) = self.field.chips[at].take() {
            self.keys = if chip == Chip::Key { self.keys + 1 } else { self.keys - 1 };
            events.push(Event::Taken { chip, at });
        }
    }

    fn push(&mut self, dir: Dir, events: &mut Vec<Event>) -> bool {
        let (ahead, gates_open, first) = (self.hero + dir, self.gates_open(self.hero), events.len());
        let happened = self.field.shove(ahead, dir, |ground, _| is_solid(ground, || gates_open), events);
        // The hero follows a chip that gives way, but stays behind a barrel that bursts in place.
        if let Some(Event::Slid { .. }) = events.get(first) {
            self.hero = ahead;
        }
        happened
    }

    /// The moves in LURD notation, with capitals for pushes, if they are all legal from here.
    pub fn notation(&self, moves: &[Dir]) -> Option<String> {
        let mut island = self.clone();
        let letter = |dir: &Dir| {
            let pushes = island.pushes;
            let legal = island.play(dir);
            legal.then(|| if island.pushes > pushes { dir.letter().to_ascii_uppercase() } else { dir.letter() })
        };
        moves.iter().map(letter).collect()
    }
}

fn is_solid(ground: Role, gates_open: impl FnOnce() -> bool) -> bool {
    matches!(ground, Role::Mountain | Role::Forest | Role::Wall) || (ground == Role::Gate && !gates_open())
}

impl Game for Island {
    type Move = Dir;

    fn play(&mut self, dir: &Dir) -> bool {
        self.step(*dir, &mut Vec::new())
    }
}

/// A position is stored as a whole map, so that it outlives changes to the levels.
#[derive(Serialize, Deserialize)]
struct Stored {
    map: Map,
    keys: u32,
    moves: u32,
    pushes: u32,
}

impl From<Island> for Stored {
    fn from(island: Island) -> Stored {
        Stored { map: island.to_map(), keys: island.keys, moves: island.moves, pushes: island.pushes }
    }
}

impl TryFrom<Stored> for Island {
    type Error = &'static str;

    fn try_from(Stored { map, keys, moves, pushes }: Stored) -> Result<Island, Self::Error> {
        map.is_sound().then_some(()).ok_or("the map is malformed")?;
        Ok(Island { keys, moves, pushes, ..Island::new(map).or(Err("the map is no level"))? })
    }
}
