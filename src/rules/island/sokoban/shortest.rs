//! A* over single pushes. It finds the fewest, and is quick only on small levels.

use super::deadlock::{Deadlocks, forced_boxes, locks};
use super::floor::{FAR, Floor, Way};
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};

pub struct Shortest {
    pub tree: Tree,
    /// By goal and cell.
    distances: Vec<Vec<u16>>,
    /// Pushes that are waiting, by their bound on the whole solution, each with the pushes before it.
    queues: Vec<Vec<(NodeId, Option<Haul>, u16)>>,
    bound: usize,
}

impl Shortest {
    pub fn new(floor: &Floor) -> Shortest {
        let distances = floor.goals.iter().map(|&goal| floor.distances(&[goal], Way::Push, |_| false)).collect();
        Shortest { tree: Tree::default(), distances, queues: vec![vec![(0, None, 0)]], bound: 0 }
    }

    /// Looks at one position. At the end it gives the solved one, if there is one.
    pub fn advance(
        &mut self,
        floor: &Floor,
        deadlocks: &mut Deadlocks,
        position: &mut Position,
    ) -> Option<Option<NodeId>> {
        let Some(queue) = self.queues.get_mut(self.bound) else { return Some(None) };
        let Some((parent, haul, pushes)) = queue.pop() else {
            self.bound += 1;
            return None;
        };
        match haul {
            Some(_) => self.tree.load(floor, parent, haul, position),
            None => position.set(floor, floor.boxes.iter().copied(), floor.player),
        }
        let hash = position.hash(floor);
        self.tree.find(position, hash).is_none().then_some(())?;
        let node = self.tree.add(position, hash, haul.map(|haul| (parent, haul)));
        if position.boxes.iter().all(|&cell| floor.is_goal[usize::from(cell)]) {
            return Some(Some(node));
        }
        position.find_regions(floor);
        (!deadlocks.is_lost(floor, position)).then_some(())?;
        let mut matching = Matching::new(position.boxes.len());
        (0..position.boxes.len())
            .for_each(|row| matching.add(row, |row, goal| self.distances[goal][usize::from(position.boxes[row])]));
        let forced = forced_boxes(floor, position, |cell| deadlocks.is_live(cell));
        for (row, &from) in position
            .boxes
            .iter()
            .enumerate()
            .filter(|(_, from)| forced.as_ref().is_none_or(|forced| forced.contains(from)))
        {
            for side in (0..4).filter(|&side| position.reaches(floor.step(from, side))) {
                let to = position
                    .moved(floor, Way::Push, from, side)
                    .filter(|&to| deadlocks.is_live(to) && !locks(floor, position, from, to));
                let Some(to) = to else { continue };
                let cost = |other: usize, goal: usize| {
                    self.distances[goal][usize::from(if other == row { to } else { position.boxes[other] })]
                };
                let mut after = matching;
                after.add(row, cost);
                let left = after.total(cost);
                if left < FAR.into() {
                    let bound = (usize::from(pushes) + 1 + left).max(self.bound);
                    self.queues.resize(self.queues.len().max(bound + 1), Vec::new());
                    self.queues[bound].push((node, Some(Haul { from, to, side: side as u8 }), pushes + 1));
                }
            }
        }
        None
    }
}

/// The most boxes of a level that this search is tried on.
pub const MOST_BOXES: usize = 16;

/// The cheapest way to give each box a goal, by the Hungarian method, mended a box at a time.
#[derive(Clone, Copy)]
struct Matching {
    count: usize,
    /// By goal: its box, and its price.
    owners: [Option<u8>; MOST_BOXES],
    prices: [i32; MOST_BOXES],
}

impl Matching {
    fn new(count: usize) -> Matching {
        Matching { count, owners: [None; MOST_BOXES], prices: [0; MOST_BOXES] }
    }

    fn total(&self, cost: impl Fn(usize, usize) -> u16) -> usize {
        (0..self.count).filter_map(|goal| Some(usize::from(cost(self.owners[goal]?.into(), goal)))).sum()
    }

    /// Finds a box its goal along the cheapest chain of boxes that give theirs up.
    fn add(&mut self, row: usize, cost: impl Fn(usize, usize) -> u16) {
        self.owners.iter_mut().for_each(|owner| _ = owner.take_if(|owner| usize::from(*owner) == row));
        let reduced = |row: usize, goal: usize| i32::from(cost(row, goal)) - self.prices[goal];
        let (mut costs, mut before, mut settled) = ([0; MOST_BOXES], [None; MOST_BOXES], [false; MOST_BOXES]);
        (0..self.count).for_each(|goal| costs[goal] = reduced(row, goal));
        let mut goal = loop {
            let goal = (0..self.count)
                .filter(|&goal| !settled[goal])
                .min_by_key(|&goal| (costs[goal], self.owners[goal].is_some()))
                .unwrap_or(0);
            let Some(owner) = self.owners[goal].map(usize::from) else { break goal };
            settled[goal] = true;
            for other in (0..self.count).filter(|&other| !settled[other]) {
                let through = costs[goal] + reduced(owner, other) - reduced(owner, goal);
                if through < costs[other] {
                    (costs[other], before[other]) = (through, Some(goal));
                }
            }
        };
        (0..self.count)
            .filter(|&other| settled[other])
            .for_each(|other| self.prices[other] += costs[other] - costs[goal]);
        while let Some(earlier) = before[goal] {
            (self.owners[goal], goal) = (self.owners[earlier], earlier);
        }
        self.owners[goal] = Some(row as u8);
    }
}
