//! Chips are objects with behaviour: crates sink into bridges, barrels explode in chains.

use super::map::{Map, Piece, Role};
use crate::grid::{Dir, Grid, Pos};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Chip {
    Crate,
    Barrel,
    /// Cracked rock, which only a blast moves.
    Rock,
    Key,
    Door,
}

impl Chip {
    pub const ALL: [Chip; 5] = [Chip::Crate, Chip::Barrel, Chip::Rock, Chip::Key, Chip::Door];
}

/// What a move did to the chips, for the screen to animate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Slid {
        chip: Chip,
        from: Pos,
        to: Pos,
    },
    Sank {
        chip: Chip,
        at: Pos,
    },
    /// `link` counts the barrels before it in its chain of blasts.
    Destroyed {
        chip: Chip,
        at: Pos,
        link: u32,
    },
    /// A key was picked up, or a door unlocked.
    Taken {
        chip: Chip,
        at: Pos,
    },
}

/// The ground of a map and the chips on it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Field {
    /// Shared between positions until a bridge changes it.
    ground: Rc<Grid<Role>>,
    pub chips: Grid<Option<Chip>>,
}

impl Field {
    pub fn new(map: &Map) -> Field {
        let mut ground = Grid::from_fn(map.size(), |at| map.role(at));
        let mut chips = Grid::new(map.size(), None);
        for &(at, piece) in map.pieces.iter().filter(|(at, _)| map.contains(*at)) {
            match piece {
                Piece::Chip(chip) => chips[at] = Some(chip),
                Piece::Sunk => ground[at] = Role::Bridge,
                Piece::Hero | Piece::Soldier(..) => {}
            }
        }
        Field { ground: Rc::new(ground), chips }
    }

    /// The pieces that give this field again when they stand on `map`.
    pub fn pieces(&self, map: &Map) -> Vec<(Pos, Piece)> {
        let sunk = self.ground.iter().filter(|&(at, _)| self.is_sunk(map, at));
        let chips = self.chips.iter().filter_map(|(at, chip)| chip.map(|chip| (at, Piece::Chip(chip))));
        sunk.map(|(at, _)| (at, Piece::Sunk)).chain(chips).collect()
    }

    /// The edge of the map blocks like a mountain.
    pub fn ground(&self, at: Pos) -> Role {
        self.ground.get(at).copied().unwrap_or(Role::Mountain)
    }

    /// Whether a crate has sunk here, on a field that was made from `map`.
    pub fn is_sunk(&self, map: &Map, at: Pos) -> bool {
        self.ground(at) == Role::Bridge && map.role(at) == Role::Water
    }

    pub fn chip(&self, at: Pos) -> Option<Chip> {
        self.chips.get(at).copied().flatten()
    }

    /// Shoves the crate or barrel at `from`, which cannot enter `solid` cells or other chips.
    /// Returns whether anything happened.
    pub fn shove(&mut self, from: Pos, dir: Dir, solid: impl Fn(Role, Pos) -> bool, events: &mut Vec<Event>) -> bool {
        let Some(chip @ (Chip::Crate | Chip::Barrel)) = self.chip(from) else { return false };
        let free = |at| self.chips.contains(at) && !solid(self.ground(at), at) && self.chip(at).is_none();
        let mut to = from;
        while free(to + dir) && (to == from || self.ground(to) == Role::Ice) {
            to = to + dir;
        }
        if to != from {
            events.push(Event::Slid { chip, from, to });
            self.chips[from] = None;
            self.chips[to] = Some(chip);
        }
        if self.ground(to) == Role::Water {
            self.sink(to, chip, events);
        } else if chip == Chip::Barrel && (to == from || self.ground(to) == Role::Ice) {
            self.explode(to, events);
        }
        to != from || chip == Chip::Barrel
    }

    fn sink(&mut self, at: Pos, chip: Chip, events: &mut Vec<Event>) {
        events.push(Event::Sank { chip, at });
        self.chips[at] = None;
        if chip == Chip::Crate {
            Rc::make_mut(&mut self.ground)[at] = Role::Bridge;
        }
    }

    /// Sets off the barrel at `first`. Each blast covers the eight cells around its barrel.
    pub fn explode(&mut self, first: Pos, events: &mut Vec<Event>) {
        let mut hit = VecDeque::from([(first, 0)]);
        while let Some((at, link)) = hit.pop_front() {
            let Some(chip @ (Chip::Crate | Chip::Barrel | Chip::Rock)) = self.chip(at) else { continue };
            self.chips[at] = None;
            events.push(Event::Destroyed { chip, at, link });
            if chip == Chip::Barrel {
                hit.extend(at.around().map(|near| (near, link + 1)));
            }
        }
    }
}
