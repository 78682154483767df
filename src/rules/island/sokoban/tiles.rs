//! The floor as tiles of 8×8 bits, over which a flood spreads a whole tile at a time.

use super::floor::{Cell, WALL};
use crate::grid::{Pos, pos};

const LEFT_EDGE: u64 = 0x0101_0101_0101_0101;
const RIGHT_EDGE: u64 = LEFT_EDGE << 7;

pub struct Tiles {
    /// How many tiles make a row. Empty ones lie all round, so that every tile of floor has four neighbours.
    across: usize,
    pub floor: Box<[u64]>,
    /// By cell: its tile times 64 plus its bit, and the other way round.
    spots: Box<[u32]>,
    cells: Box<[Cell]>,
}

impl Tiles {
    pub fn new(places: &[Pos]) -> Tiles {
        let corner =
            |pick: fn(i32, i32) -> i32| places[1..].iter().fold(places[1], |a, b| pos(pick(a.x, b.x), pick(a.y, b.y)));
        let (first, last) = (corner(i32::min), corner(i32::max));
        let (across, down) = ((last.x - first.x) / 8 + 2, (last.y - first.y) / 8 + 3);
        let count = (across * down) as usize;
        let mut tiles = Tiles {
            across: across as usize,
            floor: vec![0; count].into(),
            spots: vec![0; places.len()].into(),
            cells: vec![WALL; 64 * count].into(),
        };
        for (cell, at) in (1..).zip(&places[1..]) {
            let (x, y) = (at.x - first.x, at.y - first.y);
            let spot = (((y / 8 + 1) * across + x / 8) * 64 + y % 8 * 8 + x % 8) as usize;
            tiles.spots[usize::from(cell)] = spot as u32;
            tiles.cells[spot] = cell;
            tiles.floor[spot / 64] |= 1 << (spot % 64);
        }
        tiles
    }

    /// A cell's tile, and its bit there.
    #[inline(always)]
    pub fn spot(&self, cell: Cell) -> (usize, u64) {
        let spot = self.spots[usize::from(cell)] as usize;
        (spot / 64, 1 << (spot % 64))
    }

    /// The cell of the lowest of a tile's bits.
    #[inline(always)]
    pub fn lowest(&self, tile: usize, bits: u64) -> Cell {
        self.cells[tile * 64 + bits.trailing_zeros() as usize]
    }

    /// Takes every cell that is joined to `start` out of `open`, and shows them to `found` as tiles and bits.
    #[inline(always)]
    pub fn flood(
        &self,
        open: &mut [u64],
        start: Cell,
        stack: &mut Vec<(usize, u64)>,
        mut found: impl FnMut(usize, u64),
    ) {
        stack.push(self.spot(start));
        while let Some((tile, mut bits)) = stack.pop() {
            let (room, mut before) = (open[tile], 0);
            bits &= room;
            while bits != before {
                before = bits;
                bits = spread(spread(spread(bits, room), room), room);
            }
            open[tile] ^= bits;
            found(tile, bits);
            let mut spill = |near: usize, edge: u64| {
                if edge & open[near] != 0 {
                    stack.push((near, edge));
                }
            };
            spill(tile - 1, bits << 7 & RIGHT_EDGE);
            spill(tile + 1, bits >> 7 & LEFT_EDGE);
            spill(tile - self.across, bits << 56);
            spill(tile + self.across, bits >> 56);
        }
    }
}

#[inline(always)]
fn spread(bits: u64, room: u64) -> u64 {
    (bits | bits << 8 | bits >> 8) & room | bits << 1 & (room & !LEFT_EDGE) | bits >> 1 & (room & !RIGHT_EDGE)
}
