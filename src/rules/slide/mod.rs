//! Slide: a board of numbered tiles with one gap.

mod beam;
pub mod coach;
pub mod records;
mod shortest;
mod table;

use super::history::Game;
use super::rng::Rng;
use crate::grid::{Dir, Grid, Pos, pos};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub const SIDES: RangeInclusive<i32> = 2..=10;

/// Why some numbers are no board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Size,
    Tiles,
}

/// Tiles are numbered from 1, row by row. 0 is the gap, which is last when the board is solved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "(Pos, Vec<u8>)", into = "(Pos, Vec<u8>)")]
pub struct Board {
    tiles: Grid<u8>,
    gap: Pos,
}

impl Board {
    pub fn solved(size: Pos) -> Board {
        let tiles = Grid::from_fn(size, |at| ((at.y * size.x + at.x + 1) % (size.x * size.y)) as u8);
        Board { tiles, gap: pos(size.x - 1, size.y - 1) }
    }

    pub fn new(size: Pos, tiles: &[u8]) -> Result<Board, Flaw> {
        if !SIDES.contains(&size.x) || !SIDES.contains(&size.y) || tiles.len() != (size.x * size.y) as usize {
            return Err(Flaw::Size);
        }
        if !(0..tiles.len() as u8).all(|tile| tiles.contains(&tile)) {
            return Err(Flaw::Tiles);
        }
        let tiles = Grid::from_fn(size, |at| tiles[(at.y * size.x + at.x) as usize]);
        let (gap, _) = tiles.iter().find(|(_, tile)| **tile == 0).ok_or(Flaw::Tiles)?;
        Ok(Board { tiles, gap })
    }

    pub fn size(&self) -> Pos {
        self.tiles.size()
    }

    pub fn tiles(&self) -> &Grid<u8> {
        &self.tiles
    }

    pub fn gap(&self) -> Pos {
        self.gap
    }

    /// Where a tile, or the gap, belongs.
    pub fn home(&self, tile: u8) -> Pos {
        let size = self.size();
        let index = (i32::from(tile) - 1).rem_euclid(size.x * size.y);
        pos(index % size.x, index / size.x)
    }

    pub fn is_solved(&self) -> bool {
        self.tiles.iter().all(|(at, &tile)| self.home(tile) == at)
    }

    /// Each move swaps two cells and takes the gap one step, so the two parities stay equal.
    pub fn is_solvable(&self) -> bool {
        let homes: Vec<_> = self.tiles.cells().iter().map(|tile| tile.wrapping_sub(1)).collect();
        let swaps: usize = (0..homes.len()).map(|i| homes[..i].iter().filter(|&&h| h > homes[i]).count()).sum();
        swaps % 2 == self.gap.distance(self.home(0)) as usize % 2
    }

    /// The moves that slide the tile at `at` toward the gap, with all the tiles between them.
    pub fn run(&self, at: Pos) -> Vec<Dir> {
        let in_line = self.tiles.contains(at) && (at.x == self.gap.x || at.y == self.gap.y);
        vec![at.toward(self.gap); if in_line { at.distance(self.gap) as usize } else { 0 }]
    }
}

impl Game for Board {
    /// The way that a tile goes, into the gap.
    type Move = Dir;

    fn play(&mut self, dir: &Dir) -> bool {
        let from = self.gap - *dir;
        let legal = self.tiles.contains(from);
        if legal {
            self.tiles[self.gap] = std::mem::take(&mut self.tiles[from]);
            self.gap = from;
        }
        legal
    }
}

impl From<Board> for (Pos, Vec<u8>) {
    fn from(board: Board) -> Self {
        (board.size(), board.tiles.cells().to_vec())
    }
}

impl TryFrom<(Pos, Vec<u8>)> for Board {
    type Error = &'static str;

    fn try_from((size, tiles): (Pos, Vec<u8>)) -> Result<Board, Self::Error> {
        Board::new(size, &tiles).or(Err("the tiles are no board"))
    }
}

/// Random legal moves from the solved board, which can be watched or made all at once.
#[derive(Clone)]
pub struct Shuffle {
    pub board: Board,
    pub length: usize,
    made: usize,
    light: bool,
    last: Dir,
    rng: Rng,
}

impl Shuffle {
    /// A light shuffle is a short walk that never turns back. A full one walks for many times as
    /// long as a tile needs to wander across the board, which leaves every solvable board as likely.
    pub fn new(size: Pos, light: bool, seed: u64) -> Shuffle {
        let (cells, side) = ((size.x * size.y) as usize, size.x.max(size.y) as usize);
        let length = if light { cells + side } else { 60 * cells * side * side };
        Shuffle { board: Board::solved(size), length, made: 0, light, last: Dir::Down, rng: Rng::new(seed) }
    }

    /// Goes on until `moves` have been made. At its full length the board is never solved.
    pub fn advance_to(&mut self, moves: usize) {
        while self.made < moves.min(self.length) {
            self.step();
        }
        if moves >= self.length && self.board.is_solved() {
            self.made = usize::from(self.light) * (self.length - 1);
            self.advance_to(moves);
        }
    }

    fn step(&mut self) {
        let dir = self.rng.pick(&Dir::ALL);
        let moved = !(self.light && dir == self.last.opposite()) && self.board.play(&dir);
        if moved {
            self.last = dir;
        }
        // In a full shuffle a blocked move counts too, or the gap would shun the edges.
        self.made += usize::from(moved || !self.light);
    }

    pub fn finished(mut self) -> Board {
        self.advance_to(self.length);
        self.board
    }
}

/// Where cut number `index` falls when `length` pixels are cut into `parts`.
pub fn cut(length: i32, parts: i32, index: i32) -> i32 {
    length * index / parts
}
