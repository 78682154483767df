//! The solver for plain Sokoban. A short A* search does for a small level. After it, two searches
//! that are guided by features run from the start and from the goals until they meet.
//!
//! - The level: `floor`, `tiles` and `ring`. One position: `position` and `hauls`.
//! - Proofs that a position is lost: `deadlock`, `corral` and `matching`.
//! - Guidance: `planner` finds a `plan`, and `advice` prices each haul by `costs`.
//! - The searches, over a `tree`: `shortest` and `search`. Last, `shorten` tidies what was found.

mod advice;
mod corral;
mod costs;
mod deadlock;
mod floor;
mod hauls;
mod matching;
mod plan;
mod planner;
mod position;
mod ring;
mod search;
mod shorten;
mod shortest;
mod tiles;
mod tree;

use super::Island;
use super::paths::steps_for;
use super::solver::Outcome;
use crate::grid::Dir;
use deadlock::Deadlocks;
use floor::{Floor, Way};
use hauls::Hauls;
use matching::MOST_BOXES;
use position::{Haul, Position};
use search::{Search, Step};
use shorten::Shorten;
use shortest::Shortest;
use tree::{NodeId, Tree};

/// Positions that A* may look at.
const SHORTEST_WORK: u64 = 1000;
/// How much more work goes into the search from the start than into the one from the goals.
const FORWARD_SHARE: u64 = 6;
/// A search that took a wrong turn early seldom recovers. So after this much work it starts again
/// with another plan, and each attempt gets a quarter more than the last.
const FIRST_ATTEMPT: u64 = 60_000;
/// What the searches may hold, in bytes. Their lists double as they grow, so this is well under the limit.
const MEMORY: usize = 130 << 20;
/// With more boxes times cells than this, a single step would hold a frame.
const LARGEST: usize = 600_000;

/// What every search works with.
struct Bench {
    position: Position,
    hauls: Hauls,
    /// By `Way`.
    deadlocks: [Deadlocks; 2],
    work: u64,
}

impl Bench {
    /// About how many times the floor has been gone over.
    fn work(&self) -> u64 {
        self.work + self.deadlocks[0].work()
    }
}

/// The searches from both ends, each by `Way`.
struct Meeting {
    searches: [Search; 2],
    spent: [u64; 2],
    attempt: usize,
    /// The forward work at which this attempt ends.
    limit: u64,
}

enum Phase {
    TooLarge,
    Shortest(Shortest),
    Meeting(Box<Meeting>),
    Shorten(Shorten),
}

pub struct Sokoban {
    start: Island,
    floor: Floor,
    bench: Bench,
    phase: Phase,
    steps: u64,
}

impl Sokoban {
    /// Nothing unless the position is plain Sokoban.
    pub fn new(island: &Island) -> Option<Sokoban> {
        let floor = Floor::of(island).filter(|floor| !floor.boxes.is_empty())?;
        let deadlocks = [Way::Push, Way::Pull].map(|way| Deadlocks::new(&floor, way));
        let mut bench = Bench { position: Position::new(&floor), hauls: Hauls::new(&floor), deadlocks, work: 0 };
        let phase = match floor.boxes.len() {
            boxes if boxes * floor.cells() > LARGEST => Phase::TooLarge,
            ..=MOST_BOXES => Phase::Shortest(Shortest::new(&floor)),
            _ => Meeting::begin(&floor, &mut bench),
        };
        Some(Sokoban { start: island.clone(), floor, bench, phase, steps: 0 })
    }

    /// The work so far, in units of about a microsecond.
    pub fn work(&self) -> u64 {
        self.bench.work() * (100 + self.floor.cells() as u64) / 140
    }

    pub fn advance(&mut self) -> Option<Outcome> {
        self.steps += 1;
        let (floor, bench) = (&self.floor, &mut self.bench);
        let pushes = match &mut self.phase {
            Phase::TooLarge => return Some(Outcome::GaveUp),
            Phase::Shortest(_) if self.steps > SHORTEST_WORK => {
                self.phase = Meeting::begin(floor, bench);
                return None;
            }
            Phase::Shortest(shortest) => {
                bench.work += 3;
                let end = shortest.advance(floor, &mut bench.deadlocks[0], &mut bench.position)?;
                end.map(|node| pushes_to(floor, &shortest.tree, Way::Push, node, bench))
            }
            Phase::Meeting(meeting) if self.steps.is_multiple_of(1024) && meeting.bytes() > MEMORY => {
                return Some(Outcome::GaveUp);
            }
            Phase::Meeting(meeting) => meeting.advance(floor, bench)?,
            // This is not counted as work, so that no solution is lost to a limit once it is found.
            Phase::Shorten(shorten) => {
                (!shorten.advance(floor, &mut bench.position, &mut bench.hauls)).then_some(())?;
                let pushes = shorten.pushes(floor, &mut bench.position, &mut bench.hauls);
                return Some(self.solution(&pushes));
            }
        };
        let Some(pushes) = pushes else { return Some(Outcome::Unsolvable) };
        self.phase = Phase::Shorten(Shorten::new(floor, &pushes, &mut bench.position));
        None
    }

    fn solution(&self, pushes: &[Haul]) -> Outcome {
        let act = |push: &Haul| {
            let side = Dir::ALL[usize::from(push.side)];
            (self.floor.places[usize::from(push.from)] + side, side.opposite())
        };
        steps_for(&self.start, &pushes.iter().map(act).collect::<Vec<_>>()).map_or(Outcome::GaveUp, Outcome::Solved)
    }
}

impl Meeting {
    fn begin(floor: &Floor, bench: &mut Bench) -> Phase {
        let searches = [Way::Push, Way::Pull].map(|way| Search::new(floor, way, 0, &mut bench.position));
        Phase::Meeting(Box::new(Meeting { searches, spent: [0; 2], attempt: 0, limit: FIRST_ATTEMPT }))
    }

    fn bytes(&self) -> usize {
        self.searches.iter().map(Search::bytes).sum()
    }

    /// Makes one haul. At the end it gives the pushes of a solution, if there is one.
    fn advance(&mut self, floor: &Floor, bench: &mut Bench) -> Option<Option<Vec<Haul>>> {
        if self.spent[0] > self.limit {
            (self.attempt, self.limit) = (self.attempt + 1, self.limit + self.limit / 4 + FIRST_ATTEMPT);
            self.searches[0] = Search::new(floor, Way::Push, self.attempt, &mut bench.position);
        }
        // Each ends at the other's first position, so both begin before either goes on.
        let next = self.searches.iter().position(|search| !search.has_begun());
        let next = next.unwrap_or(usize::from(self.spent[0] > self.spent[1] * FORWARD_SHARE));
        let before = bench.work();
        let step = self.searches[next].advance(floor, bench);
        self.spent[next] += bench.work() - before;
        let (node, hash) = match step {
            Step::Busy => return None,
            Step::Exhausted => return Some(None),
            Step::Reached(node, hash) => (node, hash),
        };
        let mut nodes = [self.searches[1 - next].tree.find(&bench.position, hash)?; 2];
        nodes[next] = node;
        let halves = self.searches.iter().zip(nodes);
        Some(Some(halves.flat_map(|(search, node)| pushes_to(floor, &search.tree, search.way, node, bench)).collect()))
    }
}

/// The single pushes between a tree's root and one of its nodes, in the order that they are played.
fn pushes_to(
    floor: &Floor,
    tree: &Tree,
    way: Way,
    node: NodeId,
    Bench { position, hauls, .. }: &mut Bench,
) -> Vec<Haul> {
    let mut steps = Vec::new();
    for (parent, haul) in tree.way_back(node) {
        tree.load(floor, parent, None, position);
        position.find_regions(floor);
        hauls.find_only(floor, position, way, haul.from);
        steps.extend(hauls.steps_back(haul));
    }
    match way {
        Way::Push => steps.into_iter().rev().collect(),
        Way::Pull => steps.into_iter().map(|pull| Haul { from: pull.to, to: pull.from, ..pull }).collect(),
    }
}
