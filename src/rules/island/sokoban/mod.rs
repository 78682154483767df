//! The solver for plain Sokoban. A short A* search finds the fewest pushes of a small level. After
//! it, two searches that are guided by features run from the start and from the goals until they meet.

mod deadlock;
mod features;
mod floor;
mod packing;
mod position;
mod shortest;
mod tree;

use super::Island;
use super::paths::steps_for;
use super::solver::Outcome;
use crate::grid::Dir;
use features::{Search, Step};
use floor::{Floor, Way};
use position::{Haul, Position};
use shortest::{MOST_BOXES, Shortest};
use tree::{NodeId, Tree};

/// Positions that A* may look at.
const SHORTEST_WORK: u64 = 5000;
/// What the searches may hold, in bytes. Their lists double as they grow, so this is well under the limit.
const MEMORY: usize = 130 << 20;
/// With more boxes times cells than this, a single step would hold a frame.
const LARGEST: usize = 600_000;

pub struct Sokoban {
    start: Island,
    floor: Floor,
    position: Position,
    shortest: Option<Shortest>,
    /// Forward, and then backward.
    searches: [Search; 2],
    steps: u64,
}

impl Sokoban {
    /// Nothing unless the position is plain Sokoban.
    pub fn new(island: &Island) -> Option<Sokoban> {
        let floor = Floor::of(island).filter(|floor| !floor.boxes.is_empty())?;
        let mut position = Position::new(&floor);
        let searches = [Way::Push, Way::Pull].map(|way| Search::new(&floor, way, &mut position));
        let shortest = (floor.boxes.len() <= MOST_BOXES).then(|| Shortest::new(&floor));
        Some(Sokoban { start: island.clone(), floor, position, shortest, searches, steps: 0 })
    }

    /// The work so far, in units of about a microsecond.
    pub fn work(&self) -> u64 {
        let positions =
            self.steps + self.searches.iter().map(|search| search.work + search.deadlocks.work).sum::<u64>();
        positions * (50 + self.floor.cells() as u64) / 150
    }

    pub fn advance(&mut self) -> Option<Outcome> {
        self.steps += 1;
        let (floor, position) = (&self.floor, &mut self.position);
        if floor.boxes.len() * floor.cells() > LARGEST {
            return Some(Outcome::GaveUp);
        }
        self.shortest.take_if(|_| self.steps > SHORTEST_WORK);
        if let Some(shortest) = &mut self.shortest {
            let end = shortest.advance(floor, &mut self.searches[0].deadlocks, position)?;
            let pushes = end.map(|node| pushes_to(floor, &shortest.tree, Way::Push, node, position));
            return Some(pushes.map_or(Outcome::Unsolvable, |pushes| self.solution(&pushes)));
        }
        if self.steps.is_multiple_of(1024) && self.searches.iter().map(Search::bytes).sum::<usize>() > MEMORY {
            return Some(Outcome::GaveUp);
        }
        // Both begin before either goes on, since each ends at the other's first position.
        let spent = |search: &Search| search.work + search.deadlocks.work;
        let next = self.searches.iter().position(|search| !search.has_begun());
        let next = next.unwrap_or(usize::from(spent(&self.searches[0]) > spent(&self.searches[1]) * 3));
        match self.searches[next].advance(floor, position) {
            Step::Busy => None,
            Step::Exhausted => Some(Outcome::Unsolvable),
            Step::Reached(node, hash) => {
                let mut nodes = [self.searches[1 - next].tree.find(position, hash)?; 2];
                nodes[next] = node;
                let halves = [0, 1].map(|half| {
                    pushes_to(floor, &self.searches[half].tree, self.searches[half].way, nodes[half], position)
                });
                Some(self.solution(&halves.concat()))
            }
        }
    }

    fn solution(&self, pushes: &[Haul]) -> Outcome {
        let act = |push: &Haul| {
            (
                self.floor.places[usize::from(push.from)] + Dir::ALL[usize::from(push.side)],
                Dir::ALL[usize::from(push.side)].opposite(),
            )
        };
        steps_for(&self.start, &pushes.iter().map(act).collect::<Vec<_>>()).map_or(Outcome::GaveUp, Outcome::Solved)
    }
}

/// The single pushes between a tree's root and one of its nodes, in the order that they are played.
fn pushes_to(floor: &Floor, tree: &Tree, way: Way, node: NodeId, position: &mut Position) -> Vec<Haul> {
    let mut steps = Vec::new();
    for (parent, haul) in tree.way_back(node) {
        tree.load(floor, parent, None, position);
        position.find_regions(floor);
        position.hauls(floor, way, haul.from, |_| true);
        steps.extend(position.steps(haul).into_iter().flatten().rev());
    }
    match way {
        Way::Push => steps.into_iter().rev().collect(),
        Way::Pull => steps.into_iter().map(|pull| Haul { from: pull.to, to: pull.from, ..pull }).collect(),
    }
}
