//! Proofs that a position is lost. Each looks at an easier puzzle, so none is ever wrong.

use super::corral::Corrals;
use super::floor::{Cell, FAR, Floor, WALL, Way};
use super::matching::{Pairing, Targets};
use super::position::Position;
use super::tree::Table;

/// The reaches are forgotten when they take this many bytes.
const MOST_REACHES: usize = 16 << 20;

pub struct Deadlocks {
    way: Way,
    /// By cell: the fewest moves to any target, and whether there is a way at all.
    pub nearest: Box<[u16]>,
    pub live: Box<[bool]>,
    /// By set of frozen boxes: the targets that a box on each cell can still get to.
    reaches: Table<Box<[Targets]>>,
    corrals: Corrals,
    /// The boxes that can never move, and by cell whether it has one or is a wall.
    frozen: Vec<Cell>,
    fixed: Box<[bool]>,
}

impl Deadlocks {
    pub fn new(floor: &Floor, way: Way) -> Deadlocks {
        let nearest = floor.distances(floor.ends(way).1, way, WALL);
        let (live, fixed) = (nearest.iter().map(|&distance| distance != FAR).collect(), floor.by_cell(false));
        Deadlocks {
            way,
            nearest,
            live,
            reaches: Table::default(),
            corrals: Corrals::new(floor),
            frozen: Vec::new(),
            fixed,
        }
    }

    pub fn work(&self) -> u64 {
        self.corrals.work
    }

    /// The regions of `position` have been found.
    pub fn is_lost(&mut self, floor: &Floor, position: &Position) -> bool {
        self.freeze(floor, position);
        self.frozen.iter().any(|&cell| self.nearest[usize::from(cell)] != 0)
            || !self.can_match(floor, position)
            || (self.way == Way::Push && self.corrals.any_stuck(floor, position, &self.live))
    }

    /// Every box is taken to be frozen, and any that has room is let go.
    fn freeze(&mut self, floor: &Floor, position: &Position) {
        let (fixed, live, mut count) = (&mut self.fixed[..], &self.live[..], usize::MAX);
        self.frozen.clone_from(&position.boxes);
        fixed.copy_from_slice(&position.has_box);
        fixed[usize::from(WALL)] = true;
        while self.frozen.len() < count {
            count = self.frozen.len();
            self.frozen.retain(|&cell| {
                let moves = |side: usize| {
                    let to = floor.step(cell, side);
                    let room = if self.way == Way::Push { floor.step(cell, 3 - side) } else { floor.step(to, side) };
                    !fixed[usize::from(to)] & live[usize::from(to)] & !fixed[usize::from(room)]
                };
                fixed[usize::from(cell)] = !(moves(0) || moves(1) || moves(2) || moves(3));
                fixed[usize::from(cell)]
            });
        }
    }

    /// Whether each box can have a target of its own, with the frozen boxes as walls.
    fn can_match(&mut self, floor: &Floor, position: &Position) -> bool {
        let targets = floor.ends(self.way).1;
        if targets.len() > Targets::BITS as usize {
            return position.boxes.iter().all(|&cell| self.live[usize::from(cell)]);
        }
        if self.reaches.len() * floor.cells() * size_of::<Targets>() > MOST_REACHES {
            self.reaches.clear();
        }
        let reach = self.reaches.entry(floor.hash(&self.frozen, WALL)).or_insert_with(|| {
            let mut reach = floor.by_cell(0);
            let blocked = |cell: Cell| self.fixed[usize::from(cell)];
            let mut queue: Vec<Cell> = targets.iter().copied().filter(|&target| !blocked(target)).collect();
            targets.iter().enumerate().for_each(|(index, &target)| reach[usize::from(target)] = 1 << index);
            for index in 0.. {
                let Some(&to) = queue.get(index) else { break };
                for side in 0..4 {
                    let from = floor.step(to, side);
                    let room = if self.way == Way::Push { floor.step(from, side) } else { floor.step(to, 3 - side) };
                    if !blocked(from) && !blocked(room) && reach[usize::from(to)] & !reach[usize::from(from)] != 0 {
                        reach[usize::from(from)] |= reach[usize::from(to)];
                        queue.push(from);
                    }
                }
            }
            reach
        });
        let mut pairing = Pairing::new(reach, Targets::MAX);
        position.boxes.iter().all(|&cell| pairing.add(cell))
    }
}

/// Whether a box that goes from one cell to another makes a square of boxes and walls, with a box off its goal.
pub fn locks(floor: &Floor, position: &Position, from: Cell, to: Cell) -> bool {
    let solid = |cell: Cell| cell != from && !position.is_free(cell);
    [(0, 1), (0, 2), (3, 1), (3, 2)].into_iter().any(|(first, second)| {
        let (one, other) = (floor.step(to, first), floor.step(to, second));
        let square = [to, one, other, floor.step(one, second).max(floor.step(other, first))];
        square[1..].iter().all(|&cell| solid(cell))
            && square.iter().any(|&cell| cell != WALL && !floor.is_goal[usize::from(cell)])
    })
}
