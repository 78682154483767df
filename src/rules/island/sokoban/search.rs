//! A search that is guided by features, after FESS (Shoham and Schaeffer, 2020).
//!
//! Positions are sorted into groups by how far they have come with the plan and how many regions
//! the free floor is in. The groups take turns, so no one measure of progress can trap the search.
//! In each, the haul goes first whose whole way from the start has cost least.

use super::Bench;
use super::advice::{Advice, Case};
use super::floor::{Cell, Floor, Way};
use super::plan::Plan;
use super::planner::Planner;
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A node's hauls wait in the queue this many at first. The rest are found again when needed.
const BATCH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    weight: u32,
    /// Among equals, the newest goes first.
    node: Reverse<NodeId>,
    haul: Haul,
    /// For the last of a batch: how many of the node's hauls have been queued.
    queued: u16,
}

/// Less is better in each part, and the earlier parts count first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    /// How many of the plan's places no box is left for.
    shortfall: usize,
    unpacked: usize,
    regions: u16,
    blocking: usize,
}

struct Group {
    features: Features,
    queue: BinaryHeap<Reverse<Waiting>>,
}

pub struct Search {
    pub way: Way,
    pub tree: Tree,
    planner: Planner,
    plan: Plan,
    advice: Advice,
    groups: Vec<Group>,
    turn: usize,
    /// Whether a position that is no better than its group stays there, and so wins no turns of its own.
    /// That suits most levels and traps some, so attempts take it in turn.
    keeps_setbacks: bool,
    /// The cells that the player may start from, until the search has begun.
    roots: Vec<Cell>,
    /// By node: the cost of the way to it. By node and box: how many hauls it has.
    weights: Vec<u32>,
    freedom: Vec<u8>,
}

pub enum Step {
    Busy,
    /// `position` is this new node's.
    Reached(NodeId, u64),
    Exhausted,
}

impl Search {
    pub fn new(floor: &Floor, way: Way, attempt: usize, position: &mut Position) -> Search {
        let roots = match way {
            Way::Push => vec![floor.player],
            // The player may end in any region.
            Way::Pull => position.each_region(floor, &floor.goals).into_iter().map(|(_, cell)| cell).collect(),
        };
        let (planner, plan, advice) =
            (Planner::new(floor, way, attempt, position), Plan::new(floor), Advice::new(floor, attempt));
        let (tree, groups, weights, freedom) = Default::default();
        let keeps_setbacks = attempt.is_multiple_of(2);
        Search { way, tree, planner, plan, advice, groups, turn: 0, keeps_setbacks, roots, weights, freedom }
    }

    pub fn has_begun(&self) -> bool {
        self.roots.is_empty()
    }

    pub fn bytes(&self) -> usize {
        let queued: usize = self.groups.iter().map(|group| group.queue.capacity()).sum();
        self.tree.bytes() + queued * size_of::<Waiting>() + 4 * self.weights.capacity() + self.freedom.capacity()
    }

    /// Makes one haul.
    pub fn advance(&mut self, floor: &Floor, bench: &mut Bench) -> Step {
        let Bench { position, hauls, work, .. } = bench;
        *work += 1;
        if !self.planner.is_done() {
            *work += position.boxes.len() as u64;
            self.planner.advance(&mut self.plan, floor, position, hauls);
            return Step::Busy;
        } else if let Some(player) = self.roots.pop() {
            position.place(floor, floor.ends(self.way).0, Haul::default(), player);
            return self.visit(None, floor, bench);
        }
        for _ in 0..self.groups.len() {
            self.turn = (self.turn + 1) % self.groups.len();
            let Some(Reverse(next)) = self.groups[self.turn].queue.pop() else { continue };
            if next.queued > 0 {
                self.tree.load(floor, next.node.0, None, &mut bench.position);
                bench.position.find_regions(floor);
                self.advise(next.node.0, floor, bench);
                self.queue(self.turn, next.node.0, next.queued.into());
            }
            self.tree.load(floor, next.node.0, Some(next.haul), &mut bench.position);
            return self.visit(Some(next), floor, bench);
        }
        Step::Exhausted
    }

    fn visit(&mut self, made: Option<Waiting>, floor: &Floor, bench: &mut Bench) -> Step {
        let position = &mut bench.position;
        let hash = position.hash(floor);
        if self.tree.find(position, hash).is_some() {
            return Step::Busy;
        }
        let node = self.tree.add(position, hash, made.map(|made| (made.node.0, made.haul)));
        self.weights.push(made.map_or(0, |made| made.weight));
        self.freedom.resize(self.freedom.len() + position.boxes.len(), 0);
        position.find_regions(floor);
        if !bench.deadlocks[self.way as usize].is_lost(floor, position) {
            self.advise(node, floor, bench);
            let position = &bench.position;
            let shortfall = self.plan.shortfall(position, self.advice.stage);
            let Advice { unpacked, blocking, .. } = self.advice;
            let features = Features { shortfall, unpacked, regions: position.regions, blocking };
            let stays = self.keeps_setbacks && made.is_some() && self.groups[self.turn].features <= features;
            let own = || self.groups.iter().position(|group| group.features == features).unwrap_or(self.groups.len());
            let group = if stays { self.turn } else { own() };
            if group == self.groups.len() {
                self.groups.push(Group { features, queue: BinaryHeap::new() });
            }
            self.queue(group, node, 0);
        }
        Step::Reached(node, hash)
    }

    fn advise(&mut self, node: NodeId, floor: &Floor, bench: &mut Bench) {
        let Bench { position, hauls, deadlocks, work } = bench;
        let (count, link) = (position.boxes.len(), self.tree.way_back(node).next());
        let [before, own] = [link.map_or(node, |(parent, _)| parent), node].map(|node| node as usize * count);
        self.freedom.copy_within(before..before + count, own);
        let case = Case { floor, way: self.way, plan: &self.plan, deadlocks: &deadlocks[self.way as usize], position };
        self.advice.give(&case, hauls, link.map(|(_, haul)| haul), &mut self.freedom[own..own + count]);
        *work += 2 + self.advice.hauls.len() as u64 * 8 / floor.cells() as u64;
    }

    /// Queues the next batch of the advice, after its cheapest `done`. The best haul costs nothing.
    fn queue(&mut self, group: usize, node: NodeId, done: usize) {
        let hauls = &mut self.advice.hauls;
        let least = hauls.iter().map(|&(cost, _)| cost).min().unwrap_or(0);
        let end = (done + BATCH.max(3 * done)).min(hauls.len());
        let more = end < hauls.len() && end <= u16::MAX.into();
        let end = if more { end } else { hauls.len() };
        if more {
            hauls.select_nth_unstable(end - 1);
        }
        if done > 0 {
            hauls[..end - usize::from(more)].select_nth_unstable(done - 1);
        }
        for (index, &(cost, haul)) in hauls.iter().enumerate().take(end).skip(done) {
            let weight = self.weights[node as usize].saturating_add((cost - least) as u32);
            let queued = if more && index + 1 == end { end as u16 } else { 0 };
            self.groups[group].queue.push(Reverse(Waiting { weight, node: Reverse(node), haul, queued }));
        }
    }
}
