//! Finding the steps for a tap: a walk to a cell, or the pushes that take a crate there.

use super::Island;
use crate::grid::{Dir, Grid, Pos};
use crate::rules::chips::Chip;
use crate::rules::chips::Event::{Sank, Slid};
use crate::rules::history::Game;
use crate::rules::map::Role;
use std::collections::{HashMap, HashSet};

/// Every cell that the hero can walk to, with a shortest way there.
pub struct Walks {
    /// The last step into each cell, and where it began.
    came_by: Grid<Option<(Pos, Dir)>>,
    /// Nearest first, starting with the hero's own.
    pub cells: Vec<Pos>,
}

impl Walks {
    pub fn new(island: &Island) -> Walks {
        Walks::flood(island, true, |_| false)
    }

    /// Only the walks that leave every key where it lies. It stops as soon as `enough` says so of
    /// a cell that was reached.
    pub fn until(island: &Island, enough: impl FnMut(Pos) -> bool) -> Walks {
        Walks::flood(island, false, enough)
    }

    fn flood(island: &Island, take_keys: bool, mut enough: impl FnMut(Pos) -> bool) -> Walks {
        let mut walks = Walks { came_by: Grid::new(island.map().size(), None), cells: vec![island.hero] };
        let mut next = 0;
        while let Some(&from) = walks.cells.get(next).filter(|&&from| !enough(from)) {
            for dir in Dir::ALL {
                if let Some(to) = island
                    .walk(from, dir)
                    .filter(|&to| !walks.reaches(to) && (take_keys || !island.passes_key(from, dir, to)))
                {
                    walks.came_by[to] = Some((from, dir));
                    walks.cells.push(to);
                }
            }
            next += 1;
        }
        walks
    }

    pub fn reaches(&self, at: Pos) -> bool {
        at == self.cells[0] || self.came_by.get(at).is_some_and(Option::is_some)
    }

    pub fn steps_to(&self, mut at: Pos) -> Option<Vec<Dir>> {
        let mut steps = Vec::new();
        while at != self.cells[0] {
            let (from, dir) = (*self.came_by.get(at)?)?;
            steps.push(dir);
            at = from;
        }
        steps.reverse();
        Some(steps)
    }
}

/// One push of the chosen chip, after the push numbered `after`.
struct Push {
    after: Option<usize>,
    from: Pos,
    dir: Dir,
}

/// Everywhere that one crate or barrel can be pushed to while the other chips stay as they are.
pub struct Hauls {
    pub chip: Pos,
    start: Island,
    /// `start` with the chip taken off, on which it is tried in each place.
    scratch: Island,
    pushes: Vec<Push>,
    tried: usize,
    queued: HashSet<(Pos, Dir)>,
    /// The last of the fewest pushes that end on each cell.
    ends: HashMap<Pos, usize>,
}

impl Hauls {
    pub fn new(island: &Island, chip: Pos) -> Hauls {
        let (start, scratch) = (island.clone(), island.clone());
        let (pushes, queued, ends) = Default::default();
        let mut hauls = Hauls { chip, start, scratch, pushes, tried: 0, queued, ends };
        hauls.queue_pushes(chip, None);
        hauls.scratch.field.chips[chip] = None;
        hauls
    }

    /// Tries about `work` cells' worth of pushes. Returns whether any are left to try.
    pub fn advance(&mut self, work: usize) -> bool {
        let pushes = (work / self.start.field.chips.cells().len()).max(1);
        for _ in 0..pushes {
            let Some(&Push { from, dir, .. }) = self.pushes.get(self.tried) else { break };
            self.try_push(from, dir);
            self.tried += 1;
        }
        self.tried < self.pushes.len()
    }

    fn try_push(&mut self, from: Pos, dir: Dir) {
        let mut trial = self.scratch.clone();
        trial.field.chips[from] = self.start.field.chip(self.chip);
        trial.hero = from - dir;
        let mut events = Vec::new();
        trial.step(dir, &mut events);
        // A blast is never part of a haul: setting one off is left to the player.
        let ([Slid { to, .. }] | [Slid { to, .. }, Sank { chip: Chip::Crate, .. }]) = events[..] else { return };
        self.ends.entry(to).or_insert(self.tried);
        if self.start.field.ground(to) != Role::Water {
            let bare = std::mem::replace(&mut self.scratch, trial);
            self.queue_pushes(to, Some(self.tried));
            self.scratch = bare;
        }
    }

    /// Queues a push from each side of `chip` that the hero can reach in `scratch`.
    fn queue_pushes(&mut self, chip: Pos, after: Option<usize>) {
        let wanted = |dir: &Dir| !self.queued.contains(&(chip, *dir));
        let mut sides: Vec<Dir> = Dir::ALL.into_iter().filter(wanted).collect();
        let mut reached = Vec::new();
        Walks::until(&self.scratch, |at| {
            reached.extend(sides.extract_if(.., |dir| at + *dir == chip));
            sides.is_empty()
        });
        for dir in reached {
            self.queued.insert((chip, dir));
            self.pushes.push(Push { after, from: chip, dir });
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = Pos> {
        self.ends.keys().copied().filter(|&end| end != self.chip)
    }

    pub fn steps_to(&self, end: Pos) -> Option<Vec<Dir>> {
        let last = self.ends.get(&end).filter(|_| end != self.chip)?;
        let chain = std::iter::successors(Some(&self.pushes[*last]), |push| push.after.map(|i| &self.pushes[i]));
        let mut pushes: Vec<_> = chain.map(|push| (push.from - push.dir, push.dir)).collect();
        pushes.reverse();
        steps_for(&self.start, &pushes)
    }
}

/// Joins steps that are taken from given cells into one walk, if the hero can get to each.
pub fn steps_for(island: &Island, acts: &[(Pos, Dir)]) -> Option<Vec<Dir>> {
    let mut island = island.clone();
    let mut steps = Vec::new();
    for &(stand, dir) in acts {
        let walk = Walks::until(&island, |at| at == stand).steps_to(stand)?;
        for step in walk.into_iter().chain([dir]) {
            island.play(&step).then(|| steps.push(step))?;
        }
    }
    Some(steps)
}
