//! An order for filling the targets, and how far a position has come with it.

use super::floor::{Cell, FAR, Floor, WALL, Way};
use super::matching::{Pairing, Targets};
use super::position::Position;

/// On a floor of more cells than this, which cell blocks which is not worked out.
const MOST_FOR_BLOCKING: usize = 600;

/// Boxes that can be brought in any order, once the stage before is done.
pub struct Stage {
    /// Every cell that has a box when this stage is done, as a list and by cell.
    cells: Vec<Cell>,
    pub holds: Box<[bool]>,
    /// How many hauls the later stages take.
    later: usize,
}

pub struct Plan {
    pub stages: Vec<Stage>,
    /// By cell: whether any stage holds it.
    pub is_planned: Box<[bool]>,
    /// Each place that a box is brought to from outside, with how many stages follow its own.
    arrivals: Vec<(Cell, usize)>,
    /// By cell: the arrivals that a box there could make, and how many it could not.
    supplies: Box<[Targets]>,
    pub urgency: Box<[u8]>,
    /// By cell: the cells on which a box would keep one here from every target.
    pub blockers: Vec<Vec<Cell>>,
}

impl Plan {
    pub fn new(floor: &Floor) -> Plan {
        let (stages, arrivals, urgency, blockers) = Default::default();
        Plan { stages, is_planned: floor.by_cell(false), arrivals, supplies: floor.by_cell(0), urgency, blockers }
    }

    /// Puts a stage before all the others.
    pub fn add_stage(&mut self, cells: Vec<Cell>) {
        let mut holds = Box::<[bool]>::from(vec![false; self.is_planned.len()]);
        for &cell in &cells {
            (holds[usize::from(cell)], self.is_planned[usize::from(cell)]) = (true, true);
        }
        let new = |next: &Stage| next.cells.iter().filter(|&&cell| !holds[usize::from(cell)]).count();
        let later = self.stages.first().map_or(0, |next| next.later + new(next));
        self.stages.insert(0, Stage { cells, holds, later });
    }

    /// Notes that the stage to be added next brings a box to `cell`, which could come from any of `sources`.
    pub fn add_arrival(&mut self, cell: Cell, sources: &[Cell]) {
        if let Some(bit) = Targets::checked_shl(1, self.arrivals.len() as u32) {
            self.arrivals.push((cell, self.stages.len()));
            sources.iter().for_each(|&source| self.supplies[usize::from(source)] |= bit);
        }
    }

    pub fn finish(&mut self, floor: &Floor, way: Way) {
        self.urgency =
            self.supplies.iter().map(|supply| self.arrivals.len() as u8 - supply.count_ones() as u8).collect();
        let cells = if floor.cells() <= MOST_FOR_BLOCKING { floor.cells() } else { 0 };
        self.blockers = vec![Vec::new(); floor.cells()];
        let live = floor.distances(floor.ends(way).1, way, WALL);
        for blocker in 1..cells {
            let distances = floor.distances(floor.ends(way).1, way, blocker as Cell);
            for cell in (1..cells).filter(|&cell| cell != blocker && distances[cell] == FAR && live[cell] != FAR) {
                self.blockers[cell].push(blocker as Cell);
            }
        }
    }

    /// By stage: how many of its cells have no box.
    pub fn find_gaps(&self, position: &Position, gaps: &mut Vec<usize>) {
        gaps.clear();
        for stage in &self.stages {
            let mut empty = 0;
            stage.cells.iter().for_each(|&cell| empty += usize::from(!position.has_box[usize::from(cell)]));
            gaps.push(empty);
        }
    }

    /// How many hauls the plan has still to make, and the stage that it is at, once the box on
    /// `from` has gone to `to`. It is at the stage after the last one that is done.
    pub fn progress(&self, gaps: &[usize], from: Cell, to: Cell) -> (usize, usize) {
        let mut best = (0, gaps.len() - 1);
        for (index, stage) in self.stages.iter().enumerate().rev() {
            if gaps[index] > 1 && index > 0 && gaps[index - 1] > 1 {
                continue;
            }
            let gap =
                gaps[index] + usize::from(stage.holds[usize::from(from)]) - usize::from(stage.holds[usize::from(to)]);
            if gap == 0 {
                break;
            }
            best = (stage.later + gap, index);
        }
        best
    }

    /// How many of the arrivals that are left cannot each have a box of their own.
    pub fn shortfall(&self, position: &Position, stage: usize) -> usize {
        let later = self.stages.len() - 1 - stage;
        let is_left = |&(cell, following): &(Cell, usize)| {
            following < later || (following == later && !position.has_box[usize::from(cell)])
        };
        let left =
            self.arrivals.iter().rev().fold(0, |left: Targets, arrival| left << 1 | Targets::from(is_left(arrival)));
        let (now, before) = (&self.stages[stage].holds, &self.stages[stage.saturating_sub(1)].holds);
        let mut pairing = Pairing::new(&self.supplies, left);
        for &cell in position.boxes.iter().filter(|&&cell| !now[usize::from(cell)] && !before[usize::from(cell)]) {
            pairing.add(cell);
        }
        pairing.spare.count_ones() as usize
    }
}
