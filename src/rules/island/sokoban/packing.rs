//! A plan for filling the targets, so that no box is put where it shuts out a later one. It is found
//! backward: with all of them full, whichever boxes can be taken away were the last to come. Where
//! none can, some must have been parked on the way, and a small search finds where.

use super::floor::{Cell, FAR, Floor, Way};
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// On a floor of more cells than this, which cell blocks which is not worked out.
const MOST_FOR_BLOCKING: usize = 600;
/// Positions that one search for parking places may look at.
const PARKING_WORK: usize = 300;

/// Boxes that can be brought in any order, once the stage before is done.
pub struct Stage {
    /// Every cell that has a box when this stage is done, as a list and by cell.
    cells: Vec<Cell>,
    pub holds: Vec<bool>,
    /// How many boxes the later stages bring.
    later: usize,
}

struct Parking {
    tree: Tree,
    /// By regions of floor, then by how far the boxes are from leaving.
    queue: BinaryHeap<Reverse<(u32, NodeId, Haul)>>,
    distances: Vec<u16>,
    work: usize,
}

pub struct Packing {
    way: Way,
    pub stages: Vec<Stage>,
    /// By cell: whether any stage holds it.
    pub is_planned: Vec<bool>,
    /// For each pair of cells: 1 if a box on the second keeps a box on the first from every target.
    pub blocks: Vec<Vec<u8>>,
    // While the plan is being found: the boxes that are left, the player, and the starts not yet used.
    full: Vec<Cell>,
    player: Cell,
    sources: Vec<Cell>,
    parking: Option<Parking>,
}

impl Packing {
    pub fn new(floor: &Floor, way: Way, position: &mut Position) -> Packing {
        let (starts, targets) = floor.ends(way);
        // The player is taken to end in the largest region that the full targets leave.
        position.set(
            floor,
            targets.iter().copied(),
            (1..).find(|cell| !targets.contains(cell)).unwrap_or(floor.player),
        );
        position.find_regions(floor);
        let regions =
            position.free.chunk_by(|&a, &b| position.region[usize::from(a)] == position.region[usize::from(b)]);
        let player = regions.max_by_key(|cells| cells.len()).map_or(floor.player, |cells| cells[0]);
        let (full, sources) = (targets.to_vec(), starts.to_vec());
        Packing {
            way,
            stages: Vec::new(),
            is_planned: vec![false; floor.cells()],
            blocks: Vec::new(),
            full,
            player,
            sources,
            parking: None,
        }
    }

    /// Works on the plan for a moment. Returns whether it is whole.
    pub fn advance(&mut self, floor: &Floor, position: &mut Position) -> bool {
        if self.full.is_empty() {
            return true;
        } else if self.parking.is_some() {
            self.park(floor, position);
        } else {
            self.peel(floor, position);
        }
        if self.full.is_empty() {
            self.find_blocks(floor);
        }
        false
    }

    /// The index in `sources` of the start that a box can be taken back to.
    fn way_out(&self, floor: &Floor, position: &mut Position, from: Cell) -> Option<usize> {
        position.hauls(floor, self.way.reversed(), from, |_| true);
        let mut ends = position
            .outcomes
            .iter()
            .filter_map(|outcome| self.sources.iter().position(|&source| source == outcome.haul.to));
        ends.next_back()
    }

    /// Takes away every box that can leave, as one stage.
    fn peel(&mut self, floor: &Floor, position: &mut Position) {
        position.set(floor, self.full.iter().copied(), self.player);
        position.find_regions(floor);
        let mut left = self.full.clone();
        left.retain(|&cell| {
            self.way_out(floor, position, cell).map(|source| self.sources.swap_remove(source)).is_none()
        });
        if left.len() < self.full.len() {
            return self.add_stage(floor, left);
        }
        let distances = floor.distances(&self.sources, self.way.reversed(), |_| false);
        let mut parking = Parking { tree: Tree::default(), queue: BinaryHeap::new(), distances, work: 0 };
        let root = parking.tree.add(position, position.hash(floor), None);
        self.try_parking(&mut parking, root, 0, floor, position);
        self.parking = Some(parking);
    }

    /// Queues every haul from a node, unless a box can leave from there.
    fn try_parking(
        &self,
        parking: &mut Parking,
        node: NodeId,
        depth: u32,
        floor: &Floor,
        position: &mut Position,
    ) -> bool {
        let distance = |cell: Cell| u32::from(parking.distances[usize::from(cell)].min(200));
        let sum: u32 = position.boxes.iter().map(|&cell| distance(cell)).sum();
        for from in position.boxes.clone() {
            if self.way_out(floor, position, from).is_some() {
                return true;
            }
            for outcome in
                position.outcomes.iter().filter(|outcome| parking.distances[usize::from(outcome.haul.to)] != FAR)
            {
                let cost =
                    16 * u32::from(outcome.regions) + 4 * depth + sum + distance(outcome.haul.to) - distance(from);
                parking.queue.push(Reverse((cost, node, outcome.haul)));
            }
        }
        false
    }

    fn park(&mut self, floor: &Floor, position: &mut Position) {
        let Some(mut parking) = self.parking.take() else { return };
        let Some(Reverse((_, parent, haul))) = parking.queue.pop().filter(|_| parking.work < PARKING_WORK) else {
            // No way was found, so the box that is nearest to leaving is simply taken away.
            let nearest = self.full.iter().copied().min_by_key(|&cell| parking.distances[usize::from(cell)]);
            return self.add_stage(floor, self.full.iter().copied().filter(|&cell| Some(cell) != nearest).collect());
        };
        parking.tree.load(floor, parent, Some(haul), position);
        let hash = position.hash(floor);
        if parking.tree.find(position, hash).is_none() {
            let node = parking.tree.add(position, hash, Some((parent, haul)));
            let hauls: Vec<_> = parking.tree.way_back(node).map(|(_, haul)| haul).collect();
            position.find_regions(floor);
            parking.work += 1;
            if self.try_parking(&mut parking, node, hauls.len() as u32, floor, position) {
                self.player = position.player;
                for haul in hauls.iter().rev() {
                    self.add_stage(
                        floor,
                        self.full.iter().map(|&cell| if cell == haul.from { haul.to } else { cell }).collect(),
                    );
                }
                return;
            }
        }
        self.parking = Some(parking);
    }

    /// Adds the stage that leads from the boxes `before` to those that are full now.
    fn add_stage(&mut self, floor: &Floor, before: Vec<Cell>) {
        let (cells, mut holds) = (std::mem::replace(&mut self.full, before), vec![false; floor.cells()]);
        for &cell in &cells {
            (holds[usize::from(cell)], self.is_planned[usize::from(cell)]) = (true, true);
        }
        let later = self
            .stages
            .first()
            .map_or(0, |next| next.later + next.cells.iter().filter(|&&cell| !holds[usize::from(cell)]).count());
        self.stages.insert(0, Stage { cells, holds, later });
    }

    fn find_blocks(&mut self, floor: &Floor) {
        let cells = if floor.cells() <= MOST_FOR_BLOCKING { floor.cells() } else { 0 };
        self.blocks = vec![vec![0; cells]; cells];
        for blocker in 1..cells {
            let others: Vec<_> =
                floor.ends(self.way).1.iter().copied().filter(|&target| usize::from(target) != blocker).collect();
            let distances = floor.distances(&others, self.way, |cell| usize::from(cell) == blocker);
            (1..cells)
                .filter(|&cell| cell != blocker && distances[cell] == FAR)
                .for_each(|cell| self.blocks[cell][blocker] = 1);
        }
    }

    /// By stage: how many of its cells have no box.
    pub fn gaps(&self, position: &Position) -> Vec<usize> {
        self.stages
            .iter()
            .map(|stage| stage.cells.iter().filter(|&&cell| !position.has_box[usize::from(cell)]).count())
            .collect()
    }

    /// How many boxes the plan has still to bring, and the stage that it is at, once the box on
    /// `from` has gone to `to`. It is at the stage after the last one that is done.
    pub fn progress(&self, gaps: &[usize], from: Cell, to: Cell) -> (usize, usize) {
        let gap = |stage: usize| {
            gaps[stage] + usize::from(self.stages[stage].holds[usize::from(from)])
                - usize::from(self.stages[stage].holds[usize::from(to)])
        };
        let stage = (0..gaps.len()).rfind(|&stage| gap(stage) == 0).map_or(0, |done| done + 1).min(gaps.len() - 1);
        (self.stages[stage].later + gap(stage), stage)
    }
}
