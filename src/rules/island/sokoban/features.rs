//! A search that is guided by features, after FESS (Shoham and Schaeffer, 2020).
//!
//! Positions are sorted into groups by how many boxes are packed and how many regions the free
//! floor is in. The groups take turns, so no one measure of progress can trap the search. In each,
//! the haul goes first that has strayed least from what the advisors pick.

use super::deadlock::{Deadlocks, forced_boxes, locks};
use super::floor::{Cell, Floor, WALL, Way};
use super::packing::Packing;
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A node's hauls wait in the queue this many at a time. The rest are found again when needed.
const BATCH: usize = 12;

/// What a haul leaves. Less is better in each part, and the earlier parts count first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Features {
    unpacked: u8,
    regions: u8,
    blocked: u8,
    crowding: u16,
    cramped: u8,
    length: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// How many hauls on the way here, this one included, no advisor picked.
    weight: u16,
    features: Features,
    node: NodeId,
    haul: Haul,
    /// For the last of a batch: how many of the node's hauls have been queued, and the node's weight.
    resume: (u16, u16),
}

struct Group {
    key: [u8; 2],
    queue: BinaryHeap<Reverse<Waiting>>,
}

pub struct Search {
    pub way: Way,
    pub tree: Tree,
    pub deadlocks: Deadlocks,
    pub packing: Packing,
    groups: Vec<Group>,
    turn: usize,
    /// The cells that the player may start from, until the search has begun.
    roots: Vec<Cell>,
    hauls: Vec<(u16, Features, Haul)>,
    pub work: u64,
}

pub enum Step {
    Busy,
    /// `position` is this new node's.
    Reached(NodeId, u64),
    Exhausted,
}

impl Search {
    pub fn new(floor: &Floor, way: Way, position: &mut Position) -> Search {
        let mut roots = vec![floor.player];
        if way == Way::Pull {
            // The player may end in any region.
            let any_free = (1..).find(|&cell| !floor.is_goal[usize::from(cell)]).unwrap_or(floor.player);
            position.set(floor, floor.goals.iter().copied(), any_free);
            position.find_regions(floor);
            roots = position.free.clone();
            roots.dedup_by_key(|cell| position.region[usize::from(*cell)]);
        }
        let (deadlocks, packing) = (Deadlocks::new(floor, way), Packing::new(floor, way, position));
        Search {
            way,
            tree: Tree::default(),
            deadlocks,
            packing,
            groups: Vec::new(),
            turn: 0,
            roots,
            hauls: Vec::new(),
            work: 0,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.roots.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.groups.iter().map(|group| group.queue.capacity() * size_of::<Waiting>()).sum::<usize>()
    }

    /// Makes one haul.
    pub fn advance(&mut self, floor: &Floor, position: &mut Position) -> Step {
        self.work += 1;
        if !self.packing.advance(floor, position) {
            return Step::Busy;
        }
        let (link, weight) = if let Some(player) = self.roots.pop() {
            position.set(floor, floor.ends(self.way).0.iter().copied(), player);
            (None, 0)
        } else {
            let count = self.groups.len();
            let Some(group) =
                (1..=count).map(|step| (self.turn + step) % count).find(|&group| !self.groups[group].queue.is_empty())
            else {
                return Step::Exhausted;
            };
            let Some(Reverse(Waiting { weight, node, haul, resume, .. })) = self.groups[group].queue.pop() else {
                return Step::Busy;
            };
            self.turn = group;
            if resume.0 > 0 {
                self.tree.load(floor, node, None, position);
                position.find_regions(floor);
                self.list_hauls(floor, position);
                self.queue(group, node, resume.1, resume.0.into());
            }
            self.tree.load(floor, node, Some(haul), position);
            (Some((node, haul)), weight)
        };
        let hash = position.hash(floor);
        if self.tree.find(position, hash).is_some() {
            return Step::Busy;
        }
        let node = self.tree.add(position, hash, link);
        position.find_regions(floor);
        if !self.deadlocks.is_lost(floor, position) {
            let now = self.list_hauls(floor, position);
            let key = [now.unpacked, now.regions];
            let group = self.groups.iter().position(|group| group.key == key).unwrap_or_else(|| {
                self.groups.push(Group { key, queue: BinaryHeap::new() });
                self.groups.len() - 1
            });
            self.queue(group, node, weight, 0);
        }
        Step::Reached(node, hash)
    }

    /// Queues the next batch of `hauls`, after the first `done` of them.
    fn queue(&mut self, group: usize, node: NodeId, weight: u16, done: usize) {
        let end = (done + BATCH.max(done / 2)).min(self.hauls.len());

        let more = end < self.hauls.len();
        if more {
            self.hauls.select_nth_unstable(end - 1);
        }
        if done > 0 {
            self.hauls[..end - usize::from(more)].select_nth_unstable(done - 1);
        }
        for (index, &(cost, features, haul)) in self.hauls.iter().enumerate().take(end).skip(done) {
            let resume = if more && index + 1 == end { (end as u16, weight) } else { (0, 0) };
            self.groups[group].queue.push(Reverse(Waiting {
                weight: weight.saturating_add(cost),
                features,
                node,
                haul,
                resume,
            }));
        }
    }

    /// Fills `hauls` with every haul from a position, with its cost, and returns the position's features.
    fn list_hauls(&mut self, floor: &Floor, position: &mut Position) -> Features {
        let (packing, boxes, count) = (&self.packing, position.boxes.clone(), position.boxes.len());
        let gaps = packing.gaps(position);
        let (unpacked, stage) = packing.progress(&gaps, WALL, WALL);
        let is_loose = |cell: Cell| !packing.stages[stage].holds[usize::from(cell)];
        // By cell: how many loose boxes a box there would keep from the targets.
        let mut blocked_by = vec![0_u8; floor.cells()];
        for row in
            boxes.iter().filter(|&&cell| is_loose(cell)).filter_map(|&cell| packing.blocks.get(usize::from(cell)))
        {
            blocked_by.iter_mut().zip(row).for_each(|(count, blocks)| *count = count.wrapping_add(*blocks));
        }
        let byte = |value: usize| value.min(255) as u8;
        let blocking = |cell: Cell| if is_loose(cell) { usize::from(blocked_by[usize::from(cell)]) } else { 0 };
        // Among equals, loose boxes are kept away from the goals, which leaves room to pack.
        let crowding =
            |cell: Cell| if is_loose(cell) { 100 - self.deadlocks.nearest[usize::from(cell)].min(100) } else { 0 };
        let now = Features {
            unpacked: byte(unpacked),
            regions: byte(position.regions.into()),
            blocked: byte(boxes.iter().map(|&cell| blocking(cell)).sum()),
            crowding: boxes.iter().fold(0, |sum, &cell| sum.wrapping_add(crowding(cell))),
            cramped: byte(floor.cells() - count - position.room),
            length: 0,
        };
        self.hauls.clear();
        let forced = (self.way == Way::Push)
            .then(|| forced_boxes(floor, position, |cell| self.deadlocks.is_live(cell)))
            .flatten();
        for &from in forced.as_ref().unwrap_or(&boxes) {
            position.hauls(floor, self.way, from, |cell| self.deadlocks.is_live(cell));
            self.work += u64::from(!position.outcomes.is_empty()) * 3;
            let without = packing.progress(&gaps, from, WALL).0;
            for outcome in &position.outcomes {
                let to = outcome.haul.to;
                if self.way == Way::Push && locks(floor, position, from, to) {
                    continue;
                }
                let unpacked =
                    if packing.is_planned[usize::from(to)] { packing.progress(&gaps, from, to).0 } else { without };
                let features = Features {
                    unpacked: byte(unpacked),
                    regions: byte(outcome.regions.into()),
                    blocked: byte((usize::from(now.blocked) + blocking(to)).saturating_sub(blocking(from))),
                    crowding: now.crowding.wrapping_add(crowding(to)).wrapping_sub(crowding(from)),
                    cramped: byte(floor.cells() - count - usize::from(outcome.room)),
                    length: byte(outcome.length.into()),
                };
                self.hauls.push((1, features, outcome.haul));
            }
        }
        self.advise(now);
        now
    }

    /// Each advisor picks the best haul that improves one feature, and that haul costs nothing.
    fn advise(&mut self, now: Features) {
        let advisors: [fn(&Features, &Features) -> Option<u8>; 3] = [
            |then, now| (then.unpacked < now.unpacked).then_some(0),
            |then, now| (then.regions < now.regions).then_some(then.regions),
            |then, now| {
                (then.blocked < now.blocked && then.regions <= now.regions && then.unpacked <= now.unpacked)
                    .then_some(0)
            },
        ];
        for advisor in advisors {
            let picks = self.hauls.iter_mut().filter_map(|haul| Some(((advisor(&haul.1, &now)?, haul.1), haul)));
            picks.min_by_key(|(rank, _)| *rank).into_iter().for_each(|(_, haul)| haul.0 = 0);
        }
    }
}
