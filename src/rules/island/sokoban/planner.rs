//! Finds a plan, backward: with all the targets full, whichever boxes can be taken away were the
//! last to come. Where none can, some must have been parked on the way, and a small search finds where.

use super::floor::{Cell, FAR, Floor, WALL, Way};
use super::hauls::Hauls;
use super::plan::Plan;
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};
use crate::rules::rng::Rng;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Positions that one search for parking places may look at.
const PARKING_WORK: usize = 300;
/// By attempt: how many quarters of the ways out a box must be able to reach.
const QUARTERS: [usize; 5] = [2, 3, 1, 2, 0];

struct Parking {
    tree: Tree,
    /// By regions of floor, then by how far the boxes are from leaving.
    queue: BinaryHeap<Reverse<(u32, NodeId, Haul)>>,
}

pub struct Planner {
    way: Way,
    /// The boxes that have still to be taken away, and the player.
    full: Vec<Cell>,
    player: Cell,
    /// By cell: how far a box is from one of the starts that are not targets, which are its ways out.
    distances: Box<[u16]>,
    /// How many of those a box must be able to reach. A plan that leans on one odd box is easily
    /// spoilt, so one is enough only when no better plan is found.
    wanted: usize,
    /// By cell: a small random cost of parking there, so that each attempt has a plan of its own.
    whims: Vec<u32>,
    parking: Option<Parking>,
}

impl Planner {
    pub fn new(floor: &Floor, way: Way, attempt: usize, position: &mut Position) -> Planner {
        let (starts, targets) = floor.ends(way);
        let sources: Vec<_> = starts.iter().copied().filter(|cell| !targets.contains(cell)).collect();
        // The player is taken to end in the largest region that the full targets leave.
        let player = position.each_region(floor, targets).into_iter().max().map_or(floor.player, |(_, cell)| cell);
        let distances = floor.distances(&sources, way.reversed(), WALL);
        let (wanted, mut rng) = (sources.len() * QUARTERS[attempt % QUARTERS.len()] / 4 + 1, Rng::new(attempt as u64));
        let whims = distances.iter().map(|_| rng.below(if attempt == 0 { 1 } else { 12 }) as u32).collect();
        Planner { way, full: targets.to_vec(), player, distances, wanted, whims, parking: None }
    }

    pub fn is_done(&self) -> bool {
        self.full.is_empty()
    }

    pub fn advance(&mut self, plan: &mut Plan, floor: &Floor, position: &mut Position, hauls: &mut Hauls) {
        match self.parking.take() {
            Some(parking) => self.park(parking, plan, floor, position, hauls),
            None => self.peel(plan, floor, position, hauls),
        }
        if self.is_done() {
            plan.finish(floor, self.way);
        }
    }

    fn can_leave(&self, floor: &Floor, position: &Position, hauls: &mut Hauls, from: Cell) -> bool {
        hauls.find(floor, position, self.way.reversed(), from, &floor.is_floor);
        let mut exits = Vec::new();
        for to in hauls.found().iter().map(|outcome| outcome.haul.to) {
            if self.distances[usize::from(to)] == 0 && exits.len() < self.wanted && !exits.contains(&to) {
                exits.push(to);
            }
        }
        exits.len() == self.wanted
    }

    /// Takes away every box that can leave, as one stage.
    fn peel(&mut self, plan: &mut Plan, floor: &Floor, position: &mut Position, hauls: &mut Hauls) {
        position.set(floor, &self.full, self.player);
        hauls.survey(floor, position);
        let mut left = self.full.clone();
        left.retain(|&cell| !self.can_leave(floor, position, hauls, cell));
        if left.len() < self.full.len() {
            self.take_away(left, plan, floor, position, hauls);
        } else if left.iter().all(|cell| floor.ends(self.way).0.contains(cell)) {
            // These were there from the start.
            self.take_away(Vec::new(), plan, floor, position, hauls);
        } else {
            let mut parking = Parking { tree: Tree::default(), queue: BinaryHeap::new() };
            let root = parking.tree.add(position, position.hash(floor), None);
            self.try_parking(&mut parking, root, floor, position, hauls);
            self.parking = Some(parking);
        }
    }

    /// Adds the stage that brings every box but those that are `left`.
    fn take_away(
        &mut self,
        left: Vec<Cell>,
        plan: &mut Plan,
        floor: &Floor,
        position: &mut Position,
        hauls: &mut Hauls,
    ) {
        for &cell in self.full.iter().filter(|cell| !left.contains(cell)) {
            let (boxes, mut sources, mut tried) = ([&left[..], &[cell]].concat(), vec![cell], 0);
            for (side, player) in floor.next[usize::from(cell)].into_iter().enumerate() {
                if tried >> side & 1 == 0 && player != WALL && !left.contains(&player) {
                    position.set(floor, &boxes, player);
                    hauls.find_only(floor, position, self.way.reversed(), cell);
                    sources.extend(hauls.found().iter().map(|outcome| outcome.haul.to));
                    tried |= hauls.start().sides;
                }
            }
            plan.add_arrival(cell, &sources);
        }
        plan.add_stage(std::mem::replace(&mut self.full, left));
    }

    /// Queues every haul from a node, unless a box can leave from there.
    fn try_parking(
        &self,
        parking: &mut Parking,
        node: NodeId,
        floor: &Floor,
        position: &Position,
        hauls: &mut Hauls,
    ) -> bool {
        let distance = |cell: Cell| u32::from(self.distances[usize::from(cell)].min(200));
        let so_far = 12 * parking.tree.way_back(node).count() as u32
            + position.boxes.iter().map(|&cell| distance(cell)).sum::<u32>();
        for &from in &position.boxes {
            if self.can_leave(floor, position, hauls, from) {
                return true;
            }
            for outcome in hauls.found().iter().filter(|outcome| self.distances[usize::from(outcome.haul.to)] != FAR) {
                let cost = 16 * u32::from(outcome.regions)
                    + so_far
                    + self.whims[usize::from(outcome.haul.to)]
                    + distance(outcome.haul.to)
                    - distance(from);
                parking.queue.push(Reverse((cost, node, outcome.haul)));
            }
        }
        false
    }

    fn park(
        &mut self,
        mut parking: Parking,
        plan: &mut Plan,
        floor: &Floor,
        position: &mut Position,
        hauls: &mut Hauls,
    ) {
        let Some(Reverse((_, parent, haul))) = parking.queue.pop().filter(|_| parking.tree.nodes() < PARKING_WORK)
        else {
            if std::mem::replace(&mut self.wanted, 1) == 1 {
                // There is no way, so the box that is nearest to leaving is simply taken away.
                let nearest = self.full.iter().copied().min_by_key(|&cell| self.distances[usize::from(cell)]);
                let left = self.full.iter().copied().filter(|&cell| Some(cell) != nearest).collect();
                self.take_away(left, plan, floor, position, hauls);
            }
            return;
        };
        parking.tree.load(floor, parent, Some(haul), position);
        let hash = position.hash(floor);
        if parking.tree.find(position, hash).is_none() {
            let node = parking.tree.add(position, hash, Some((parent, haul)));
            position.find_regions(floor);
            hauls.survey(floor, position);
            if self.try_parking(&mut parking, node, floor, position, hauls) {
                self.player = position.player;
                for (_, haul) in parking.tree.way_back(node).collect::<Vec<_>>().into_iter().rev() {
                    plan.add_stage(self.full.clone());
                    self.full.iter_mut().filter(|cell| **cell == haul.from).for_each(|cell| *cell = haul.to);
                }
                return;
            }
        }
        self.parking = Some(parking);
    }
}
