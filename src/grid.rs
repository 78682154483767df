//! Cells, directions and rectangles of cells. Rows grow downward.

use serde::{Deserialize, Serialize};
use std::ops::{Add, Index, IndexMut, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pos {
    pub x: i32,
    pub y: i32,
}

pub const fn pos(x: i32, y: i32) -> Pos {
    Pos { x, y }
}

impl Pos {
    /// The number of steps to `other` over open ground.
    #[inline(always)]
    pub fn distance(self, other: Pos) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// The direction that closes the larger part of the distance to `other`.
    pub fn toward(self, other: Pos) -> Dir {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        match (dx.abs() > dy.abs(), dx > 0, dy < 0) {
            (true, true, _) => Dir::Right,
            (true, false, _) => Dir::Left,
            (false, _, true) => Dir::Up,
            (false, _, false) => Dir::Down,
        }
    }

    /// The cells from `near` to `far` steps away.
    pub fn ring(self, near: i32, far: i32) -> impl Iterator<Item = Pos> {
        let row = move |dy: i32| (dy.abs() - far..=far - dy.abs()).map(move |dx| pos(self.x + dx, self.y + dy));
        (-far..=far).flat_map(row).filter(move |&at| self.distance(at) >= near)
    }

    /// This cell and the eight that touch it.
    pub fn around(self) -> impl Iterator<Item = Pos> {
        (0..9).map(move |i| pos(self.x + i % 3 - 1, self.y + i / 3 - 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dir {
    Down,
    Left,
    Right,
    Up,
}

impl Dir {
    /// In keypad order (2, 4, 6, 8), which is how ties between routes are broken.
    pub const ALL: [Dir; 4] = [Dir::Down, Dir::Left, Dir::Right, Dir::Up];

    pub fn opposite(self) -> Dir {
        Dir::ALL[3 - self as usize]
    }

    #[inline(always)]
    pub fn offset(self) -> Pos {
        [pos(0, 1), pos(-1, 0), pos(1, 0), pos(0, -1)][self as usize]
    }

    pub fn letter(self) -> char {
        ['d', 'l', 'r', 'u'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Dir> {
        Dir::ALL.into_iter().find(|dir| dir.letter() == letter.to_ascii_lowercase())
    }
}

impl Add<Dir> for Pos {
    type Output = Pos;
    #[inline(always)]
    fn add(self, dir: Dir) -> Pos {
        pos(self.x + dir.offset().x, self.y + dir.offset().y)
    }
}

impl Sub<Dir> for Pos {
    type Output = Pos;
    fn sub(self, dir: Dir) -> Pos {
        self.add(dir.opposite())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Pos,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    pub fn new(size: Pos, fill: T) -> Self
    where
        T: Clone,
    {
        Grid { size, cells: vec![fill; (size.x * size.y) as usize] }
    }

    /// Calls `cell` for each position, row by row.
    pub fn from_fn(size: Pos, cell: impl FnMut(Pos) -> T) -> Self {
        Grid { size, cells: positions(size).map(cell).collect() }
    }

    pub fn size(&self) -> Pos {
        self.size
    }

    #[inline(always)]
    pub fn contains(&self, at: Pos) -> bool {
        (at.x as u32) < self.size.x as u32 && (at.y as u32) < self.size.y as u32
    }

    pub fn get(&self, at: Pos) -> Option<&T> {
        self.contains(at).then(|| &self[at])
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    pub fn iter(&self) -> impl Iterator<Item = (Pos, &T)> {
        positions(self.size).zip(&self.cells)
    }
}

impl<T> Index<Pos> for Grid<T> {
    type Output = T;
    #[inline(always)]
    fn index(&self, at: Pos) -> &T {
        debug_assert!(self.contains(at), "{at:?} is off the grid");
        &self.cells[(at.y * self.size.x + at.x) as usize]
    }
}

impl<T> IndexMut<Pos> for Grid<T> {
    fn index_mut(&mut self, at: Pos) -> &mut T {
        debug_assert!(self.contains(at), "{at:?} is off the grid");
        &mut self.cells[(at.y * self.size.x + at.x) as usize]
    }
}

/// Every position of a rectangle, row by row.
pub fn positions(size: Pos) -> impl Iterator<Item = Pos> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| pos(x, y)))
}
