//! What each haul from a position costs the search: the less it looks like a step of a solution, the more.

use super::corral::forced_boxes;
use super::costs::{self, Cost};
use super::deadlock::{Deadlocks, locks};
use super::floor::{Cell, Floor, WALL, Way};
use super::hauls::Hauls;
use super::plan::Plan;
use super::position::{Haul, Position};
use super::ring::RINGS;
use crate::rules::rng::Rng;

/// What each advisor wants fewer of.
#[derive(Clone, Copy)]
enum Aim {
    Unpacked,
    Regions,
    Blocked,
    Urgency,
    Narrows,
}

/// A haul's rank, in which less is better, and its index.
type Pick = (u64, usize);
const NO_PICK: Pick = (u64::MAX, 0);

/// What a box adds to a position's troubles by standing on a cell.
struct Burden {
    /// To the nearest target.
    distance: i32,
    /// How many boxes it keeps from the targets, and how many arrivals it cannot make.
    blocked: i32,
    urgency: i32,
    /// Loose boxes are best kept far from the targets, which leaves room to pack.
    crowding: i32,
}

pub struct Advice {
    pub hauls: Vec<(Cost, Haul)>,
    /// How many hauls the plan has still to make, and the stage that it is at.
    pub unpacked: usize,
    pub stage: usize,
    /// How many loose boxes keep another from the targets.
    pub blocking: usize,
    gaps: Vec<usize>,
    /// By cell: how many loose boxes a box there would keep from the targets, and how many are beside it.
    blocked: Box<[u8]>,
    beside: Box<[u8]>,
    picks: [Pick; 5],
    /// By cell: a small random cost, so that each attempt goes its own way.
    whims: Box<[Cost]>,
}

/// A position, with what is known of its level.
pub struct Case<'a> {
    pub floor: &'a Floor,
    pub way: Way,
    pub plan: &'a Plan,
    pub deadlocks: &'a Deadlocks,
    pub position: &'a Position,
}

impl Advice {
    pub fn new(floor: &Floor, attempt: usize) -> Advice {
        let (blocked, beside, mut rng) = (floor.by_cell(0), floor.by_cell(0), Rng::new(attempt as u64));
        let whims = (0..floor.cells()).map(|_| rng.below(if attempt == 0 { 1 } else { 8 }) as Cost).collect();
        Advice {
            whims,
            blocking: 0,
            hauls: Vec::new(),
            unpacked: 0,
            stage: 0,
            gaps: Vec::new(),
            blocked,
            beside,
            picks: [NO_PICK; 5],
        }
    }

    /// Fills `hauls`. `freedom` has the count of each box's hauls before the `last` haul, and is brought up to date.
    pub fn give(&mut self, case: &Case, hauls: &mut Hauls, last: Option<Haul>, freedom: &mut [u8]) {
        let Case { floor, way, deadlocks, position, .. } = *case;
        self.look_over(case);
        hauls.survey(floor, position);
        let forced = (way == Way::Push).then(|| forced_boxes(floor, position, &deadlocks.live)).flatten();
        for (&from, freedom) in position.boxes.iter().zip(freedom) {
            if forced.as_ref().is_some_and(|forced| !forced.contains(&from)) {
                continue;
            }
            hauls.find(floor, position, way, from, &deadlocks.live);
            let before = std::mem::replace(freedom, hauls.found().len().min(255) as u8);
            // The position before has every haul of the box that was just moved.
            if *freedom > 0 && last.is_none_or(|last| last.to != from) {
                let change = i32::from(*freedom) - i32::from(before);
                let freed = if before == 0 { 4 } else { bucket(change, 1) + usize::from(change > 4) };
                self.weigh(case, hauls, costs::FREED[freed]);
            }
        }
        for (pick, cost) in self.picks.into_iter().zip(costs::PICKED).filter(|&(pick, _)| pick != NO_PICK) {
            self.hauls[pick.1].0 += cost;
        }
    }

    fn look_over(&mut self, &Case { floor, plan, position, .. }: &Case) {
        plan.find_gaps(position, &mut self.gaps);
        (self.unpacked, self.stage) = plan.progress(&self.gaps, WALL, WALL);
        self.picks = [NO_PICK; 5];
        self.hauls.clear();
        self.blocked.fill(0);
        self.beside.fill(0);
        let holds = &plan.stages[self.stage].holds;
        let loose = position.boxes.iter().filter(|&&cell| !holds[usize::from(cell)]);
        for &cell in loose.clone() {
            for &near in &floor.next[usize::from(cell)] {
                self.beside[usize::from(near)] = self.beside[usize::from(near)].wrapping_add(1);
            }
            for &blocker in &plan.blockers[usize::from(cell)] {
                self.blocked[usize::from(blocker)] = self.blocked[usize::from(blocker)].saturating_add(1);
            }
        }
        self.blocking = loose.filter(|&&cell| self.blocked[usize::from(cell)] > 0).count();
    }

    /// `holds` is where the plan wants boxes now, and there a box is no trouble.
    #[inline(always)]
    fn burden(&self, case: &Case, holds: &[bool], cell: Cell) -> Burden {
        let at = usize::from(cell);
        let (distance, loose) = (i32::from(case.deadlocks.nearest[at].min(100)), i32::from(!holds[at]));
        let (blocked, urgency) = (loose * i32::from(self.blocked[at]), loose * i32::from(case.plan.urgency[at]));
        Burden { distance, blocked, urgency, crowding: loose * (100 - distance) }
    }

    /// An advisor picks the best of the hauls that bring a change for the better.
    #[inline(always)]
    fn offer(&mut self, aim: Aim, change: i32, pick: Pick) {
        if change < 0 && pick.0 < self.picks[aim as usize].0 {
            self.picks[aim as usize] = pick;
        }
    }

    /// Adds the hauls of one box, which have been found.
    fn weigh(&mut self, case: &Case, hauls: &Hauls, freed: Cost) {
        let Case { floor, way, plan, position, .. } = *case;
        let (holds, from) = (&plan.stages[self.stage].holds[..], hauls.start().haul.from);
        let (was, lifted) = (self.burden(case, holds, from), i32::from(RINGS[usize::from(hauls.start().mask)].runs));
        let without = plan.progress(&self.gaps, from, WALL).0;
        let (first, mut best, mut can_pack, mut can_arrive) = (self.hauls.len(), NO_PICK, false, false);
        for outcome in hauls.found() {
            let (to, ring) = (outcome.haul.to, &RINGS[usize::from(outcome.mask)]);
            if ring.squares && way == Way::Push && locks(floor, position, from, to) {
                continue;
            }
            let left = if plan.is_planned[usize::from(to)] { plan.progress(&self.gaps, from, to).0 } else { without };
            let (unpacked, regions) =
                (left as i32 - self.unpacked as i32, i32::from(outcome.regions) - i32::from(position.regions));
            let (now, narrows) = (self.burden(case, holds, to), i32::from(ring.runs) - lifted);
            let (blocked, urgency, nearer) =
                (now.blocked - was.blocked, now.urgency - was.urgency, was.distance - now.distance);
            let rank = byte(unpacked) << 40
                | byte(regions) << 32
                | byte(urgency) << 24
                | byte(blocked) << 16
                | byte(now.crowding - was.crowding) << 8
                | byte(outcome.length.into());
            let index = self.hauls.len();
            self.offer(Aim::Unpacked, unpacked, (rank, index));
            self.offer(Aim::Regions, regions, (byte(regions) << 48 | rank, index));
            if regions <= 0 && unpacked <= 0 {
                self.offer(Aim::Blocked, blocked, (rank, index));
                self.offer(Aim::Urgency, urgency, (rank, index));
                self.offer(Aim::Narrows, narrows, (byte(narrows) << 48 | rank, index));
            }
            best = if rank < best.0 { (rank, index) } else { best };
            (can_pack, can_arrive) = (can_pack || unpacked < 0, can_arrive || now.distance == 0);
            let own = !holds[usize::from(from)]
                && floor.places[usize::from(from)].distance(floor.places[usize::from(to)]) == 1;
            let cost = costs::PACKING[if unpacked < 0 { usize::from(regions > 0) } else { bucket(unpacked, 2) }]
                + costs::REGIONS[bucket(regions, 2)]
                + costs::BLOCKED[bucket(blocked, 1)]
                + costs::RUNS_AFTER[usize::from(ring.runs.min(3))]
                + costs::LENGTH[log(outcome.length.into(), 5)]
                + costs::BESIDE_AFTER[usize::from(self.beside[usize::from(to)] - u8::from(own)).min(2)]
                + costs::NEARER[if unpacked < 0 {
                    5
                } else {
                    bucket(nearer, 1) + usize::from(nearer > 3) + usize::from(nearer >= -3)
                }]
                + costs::ON_TARGET[2 * usize::from(now.distance == 0) + usize::from(was.distance == 0)]
                + costs::ONWARD[usize::from(ONES[usize::from(outcome.onward % 16)])];
            self.hauls.push((cost + self.whims[usize::from(to)], outcome.haul));
        }
        let shared = freed
            + self.whims[usize::from(from)]
            + costs::CHOICES[log(hauls.found().len(), 7)]
            + costs::RUNS_BEFORE[lifted.min(3) as usize]
            + costs::BESIDE_BEFORE[usize::from(self.beside[usize::from(from)]).min(2)]
            + costs::CAN_ARRIVE[if can_pack { 2 } else { usize::from(can_arrive) }];
        self.hauls[first..].iter_mut().for_each(|(cost, _)| *cost += shared);
        if best != NO_PICK {
            self.hauls[best.1].0 += costs::BEST_OF_BOX;
        }
    }
}

/// How many sides are in a set.
const ONES: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// An index for a change from `-most` to `most`.
#[inline(always)]
fn bucket(change: i32, most: i32) -> usize {
    (change.max(-most).min(most) + most) as usize
}

#[inline(always)]
fn byte(change: i32) -> u64 {
    bucket(change, 127) as u64
}

/// 0 for 1, 1 for 2 and 3, 2 for 4 to 7 and so on, below `buckets`.
#[inline(always)]
fn log(count: usize, buckets: usize) -> usize {
    ((count | 1).ilog2() as usize).min(buckets - 1)
}
