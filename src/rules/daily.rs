//! The day's three. Everything here is bounded by steps, so every device makes the same ones.

use super::island::solver::Outcome;
use super::island::{Island, generate, search::Search};
use super::rng::Rng;
use super::slide::{Board, Shuffle};
use super::tactics::opponent::Wits;
use super::tactics::{Battle, skirmish};
use crate::grid::{Dir, pos};

/// Rooms that are tried for the puzzle.
const TRIES: usize = 60;
/// A puzzle needs at least this many pushes, and the solver this many positions, or more are tried.
pub const LEAST_PUSHES: u32 = 14;
const LEAST_POSITIONS: usize = 150;

pub struct Daily {
    pub board: Board,
    pub battle: Battle,
    name: String,
    rng: Rng,
    tried: usize,
    /// The deepest room so far, with the pushes that it needs.
    deepest: Option<(u32, Island)>,
    grading: Option<Search>,
    puzzle: Option<(Island, Vec<Dir>)>,
}

impl Daily {
    pub fn new(day: u32, name: &str) -> Daily {
        let mut rng = Rng::new(day.into());
        let (board, mut map) = (
            Shuffle::new(pos(4, 4), false, rng.bits()).finished(),
            skirmish::generate(rng.bits(), skirmish::SIDE, skirmish::ARMY),
        );
        map.name = name.to_owned();
        Daily {
            board,
            battle: Battle::new(map, Some(Wits::Keen)),
            name: name.to_owned(),
            rng,
            tried: 0,
            deepest: None,
            grading: None,
            puzzle: None,
        }
    }

    /// The Island puzzle with its shortest solution, once it has been made.
    pub fn puzzle(&self) -> Option<&(Island, Vec<Dir>)> {
        self.puzzle.as_ref()
    }

    /// Works on the puzzle for a moment. Returns whether it is made.
    pub fn advance(&mut self) -> bool {
        match (&mut self.grading, &self.deepest) {
            (Some(search), Some((_, island))) => match search.advance() {
                Some(Outcome::Solved(moves)) if search.positions() >= LEAST_POSITIONS => {
                    self.puzzle = Some((island.clone(), moves))
                }
                Some(_) => (self.grading, self.deepest) = (None, None),
                None => {}
            },
            (None, Some((pushes, island))) if self.tried >= TRIES && *pushes >= LEAST_PUSHES => {
                self.grading = Some(Search::new(island))
            }
            _ => {
                self.tried += 1;
                let room = generate::room(&mut self.rng, &self.name);
                self.deepest = self.deepest.take().into_iter().chain(room).max_by_key(|(pushes, _)| *pushes);
            }
        }
        self.puzzle.is_some()
    }
}
