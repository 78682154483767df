//! One position at a time: its boxes, and the regions of free floor that they leave.

use super::floor::{Cell, Floor, WALL};

/// The regions that the player cannot reach are numbered from this.
pub const FIRST_CORRAL: u16 = 2;
const SOLID: u16 = 0;
/// The player's region, and until `find_regions`, the corrals too.
const FREE: u16 = 1;

/// One box taken any number of steps. `side` is the side of the box that the player ends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Haul {
    pub from: Cell,
    pub to: Cell,
    pub side: u8,
}

pub struct Position {
    pub boxes: Vec<Cell>,
    pub has_box: Box<[bool]>,
    pub region: Box<[u16]>,
    pub regions: u16,
    /// The first cell that the player reaches, which stands for them all.
    pub player: Cell,
    /// By tile: the free cells whose region is still to be found.
    unseen: Box<[u64]>,
    stack: Vec<(usize, u64)>,
}

impl Position {
    pub fn new(floor: &Floor) -> Position {
        let (has_box, region, unseen) = (floor.by_cell(false), floor.by_cell(SOLID), floor.tiles.floor.clone());
        Position { boxes: Vec::new(), has_box, region, regions: 0, player: WALL, unseen, stack: Vec::new() }
    }

    pub fn set(&mut self, floor: &Floor, boxes: &[Cell], player: Cell) {
        self.place(floor, boxes, Haul::default(), player);
        self.find_regions(floor);
    }

    /// Sets the boxes as they are after a haul, and finds `player`. The regions are left to `find_regions`.
    pub fn place(&mut self, floor: &Floor, boxes: &[Cell], haul: Haul, player: Cell) {
        self.boxes.clear();
        self.boxes.extend_from_slice(boxes);
        self.has_box.fill(false);
        self.unseen.copy_from_slice(&floor.tiles.floor);
        for cell in &mut self.boxes {
            *cell = if *cell == haul.from { haul.to } else { *cell };
            let (tile, bit) = floor.tiles.spot(*cell);
            self.unseen[tile] ^= bit;
            self.has_box[usize::from(*cell)] = true;
        }
        let mut first = usize::MAX;
        floor.tiles.flood(&mut self.unseen, player, &mut self.stack, |tile, bits| {
            first = first.min(if bits == 0 { first } else { tile * 64 + bits.trailing_zeros() as usize });
        });
        self.player = floor.tiles.lowest(first / 64, 1 << (first % 64));
    }

    /// Follows `place`, once.
    pub fn find_regions(&mut self, floor: &Floor) {
        self.region.copy_from_slice(&floor.empty);
        for &cell in &self.boxes {
            self.region[usize::from(cell)] = SOLID;
        }
        self.regions = 1;
        for tile in 0..self.unseen.len() {
            while self.unseen[tile] != 0 {
                self.regions += 1;
                let start = floor.tiles.lowest(tile, self.unseen[tile]);
                floor.tiles.flood(&mut self.unseen, start, &mut self.stack, |tile, mut bits| {
                    while bits != 0 {
                        self.region[usize::from(floor.tiles.lowest(tile, bits))] = self.regions;
                        bits &= bits - 1;
                    }
                });
            }
        }
    }

    /// Sets the boxes, and gives the size and a cell of each region that they leave.
    pub fn each_region(&mut self, floor: &Floor, boxes: &[Cell]) -> Vec<(usize, Cell)> {
        self.set(floor, boxes, (1..).find(|cell| !boxes.contains(cell)).unwrap_or(floor.player));
        let mut regions = vec![(0, WALL); usize::from(self.regions) + 1];
        for (cell, &region) in self.region.iter().enumerate() {
            regions[usize::from(region)] = (regions[usize::from(region)].0 + 1, cell as Cell);
        }
        regions.split_off(1)
    }

    #[inline(always)]
    pub fn reaches(&self, cell: Cell) -> bool {
        self.region[usize::from(cell)] == FREE
    }

    #[inline(always)]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.region[usize::from(cell)] != SOLID
    }

    pub fn hash(&self, floor: &Floor) -> u64 {
        floor.hash(&self.boxes, self.player)
    }
}
