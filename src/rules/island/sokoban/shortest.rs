//! A* over single pushes. It finds about the fewest, and is quick only on small levels.

use super::corral::forced_boxes;
use super::deadlock::{Deadlocks, locks};
use super::floor::{FAR, Floor, WALL, Way};
use super::matching::Matching;
use super::position::{Haul, Position};
use super::tree::{NodeId, Tree};

/// The pushes that are left count for this much more than those made. It finds a solution far
/// sooner, and seldom a longer one.
const HASTE: (usize, usize) = (13, 10);

pub struct Shortest {
    pub tree: Tree,
    /// By goal and cell.
    distances: Box<[Box<[u16]>]>,
    /// Pushes that are waiting, by their bound on the whole solution, each with the pushes before it.
    queues: Vec<Vec<(NodeId, Option<Haul>, u16)>>,
    bound: usize,
}

impl Shortest {
    pub fn new(floor: &Floor) -> Shortest {
        let distances = floor.goals.iter().map(|&goal| floor.distances(&[goal], Way::Push, WALL)).collect();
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
            None => position.place(floor, &floor.boxes, Haul::default(), floor.player),
        }
        let hash = position.hash(floor);
        self.tree.find(position, hash).is_none().then_some(())?;
        let node = self.tree.add(position, hash, haul.map(|haul| (parent, haul)));
        if floor.are_goals(&position.boxes) {
            return Some(Some(node));
        }
        position.find_regions(floor);
        (!deadlocks.is_lost(floor, position)).then_some(())?;
        let mut matching = Matching::new(position.boxes.len());
        (0..position.boxes.len())
            .for_each(|row| matching.add(row, |row, goal| self.distances[goal][usize::from(position.boxes[row])]));
        let forced = forced_boxes(floor, position, &deadlocks.live);
        for (row, &from) in position
            .boxes
            .iter()
            .enumerate()
            .filter(|(_, from)| forced.as_ref().is_none_or(|forced| forced.contains(from)))
        {
            for side in (0..4).filter(|&side| position.reaches(floor.step(from, side))) {
                let to = floor.step(from, 3 - side);
                if !position.is_free(to) || !deadlocks.live[usize::from(to)] || locks(floor, position, from, to) {
                    continue;
                }
                let cost = |other: usize, goal: usize| {
                    self.distances[goal][usize::from(if other == row { to } else { position.boxes[other] })]
                };
                let mut after = matching;
                after.add(row, cost);
                let left = after.total(cost);
                if left < FAR.into() {
                    let bound = usize::from(pushes) + 1 + left * HASTE.0 / HASTE.1;
                    self.bound = self.bound.min(bound);
                    self.queues.resize(self.queues.len().max(bound + 1), Vec::new());
                    self.queues[bound].push((node, Some(Haul { from, to, side: side as u8 }), pushes + 1));
                }
            }
        }
        None
    }
}
