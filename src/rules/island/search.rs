//! A breadth-first search over the rules themselves, so it knows every chip and finds the fewest pushes.

use super::Island;
use super::paths::{Walks, steps_for};
use super::solver::Outcome;
use crate::grid::{Dir, Pos};
use crate::rules::chips::Chip;
use crate::rules::map::Role;
use std::collections::{HashSet, VecDeque};

/// What the search may hold, in bytes.
const MEMORY: usize = 150 << 20;

/// A step that changes more than where the hero is, and the number of the one before it.
type Act = (Pos, Dir, Option<u32>);

pub struct Search {
    start: Island,
    acts: Vec<Act>,
    queue: VecDeque<(Island, Option<u32>)>,
    /// A position is its chips, its bridges, and where the hero can walk in it.
    seen: HashSet<Vec<u8>>,
}

impl Search {
    pub fn new(island: &Island) -> Search {
        Search { start: island.clone(), acts: Vec::new(), queue: [(island.clone(), None)].into(), seen: HashSet::new() }
    }

    /// How many positions it has looked at.
    pub fn positions(&self) -> usize {
        self.seen.len()
    }

    /// Looks at one more position.
    pub fn advance(&mut self) -> Option<Outcome> {
        let Some((island, last)) = self.queue.pop_front() else { return Some(Outcome::Unsolvable) };
        let (walks, cells) = (Walks::until(&island, |_| false), island.field.chips.cells().len());
        if (2 * self.queue.len() + self.seen.len()) * (cells + 100) + self.acts.len() * 40 > MEMORY {
            return Some(Outcome::GaveUp);
        }
        let cell = |(at, chip): (Pos, &Option<Chip>)| {
            chip.map_or(7, |chip| chip as u8)
                | u8::from(island.field.ground(at) == Role::Bridge) << 3
                | u8::from(walks.reaches(at)) << 4
        };
        if !self.seen.insert(island.field.chips.iter().map(cell).collect()) {
            return None;
        }
        if island.goals_are_covered()
            && let Some(&end) = walks
                .cells
                .iter()
                .find(|&at| island.exits().contains(at) || (island.exits().is_empty() && island.is_won()))
        {
            let mut acts: Vec<_> = std::iter::successors(last, |&act| self.acts[act as usize].2)
                .map(|act| self.acts[act as usize])
                .map(|(at, dir, _)| (at, dir))
                .collect();
            acts.reverse();
            return Some(Outcome::Solved([steps_for(&self.start, &acts)?, walks.steps_to(end)?].concat()));
        }
        let mut events = Vec::new();
        for (stand, dir) in walks.cells.iter().flat_map(|&stand| Dir::ALL.map(|dir| (stand, dir))) {
            if island.field.chip(stand + dir).is_none()
                && island.walk(stand, dir).is_none_or(|to| !island.passes_key(stand, dir, to))
            {
                continue;
            }
            let mut next = Island { hero: stand, ..island.clone() };
            events.clear();
            if next.step(dir, &mut events) && next.crates() >= next.goals().len() {
                let entry = (next, Some(self.acts.len() as u32));
                self.acts.push((stand, dir, last));
                // Taking a key or opening a door is no push, so it goes to the front.
                if entry.0.pushes > island.pushes { self.queue.push_back(entry) } else { self.queue.push_front(entry) }
            }
        }
        None
    }
}
