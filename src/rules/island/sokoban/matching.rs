//! Giving each box a target of its own: at all, or as cheaply as can be.

use super::floor::{Cell, WALL};

/// A set of targets by their index.
pub type Targets = u128;

pub struct Pairing<'a> {
    /// By cell: the targets that a box there can have.
    options: &'a [Targets],
    wanted: Targets,
    /// Those of the wanted that have no box yet.
    pub spare: Targets,
    owners: [Cell; Targets::BITS as usize],
}

impl Pairing<'_> {
    pub fn new(options: &[Targets], wanted: Targets) -> Pairing<'_> {
        Pairing { options, wanted, spare: wanted, owners: [WALL; Targets::BITS as usize] }
    }

    /// Gives a box a target, taking one from another box if that can have a different one.
    pub fn add(&mut self, cell: Cell) -> bool {
        self.assign(cell, &mut { self.wanted })
    }

    fn assign(&mut self, cell: Cell, untried: &mut Targets) -> bool {
        let options = self.options[usize::from(cell)];
        if options & self.spare != 0 {
            let target = (options & self.spare).trailing_zeros();
            (self.owners[target as usize], self.spare) = (cell, self.spare ^ 1 << target);
            return true;
        }
        while options & *untried != 0 {
            let target = (options & *untried).trailing_zeros() as usize;
            *untried ^= 1 << target;
            if self.assign(self.owners[target], untried) {
                self.owners[target] = cell;
                return true;
            }
        }
        false
    }
}

/// The most boxes of a level whose cheapest matching is found.
pub const MOST_BOXES: usize = 16;

/// The cheapest way to give each box a goal, by the Hungarian method, mended a box at a time.
#[derive(Clone, Copy)]
pub struct Matching {
    count: usize,
    /// By goal: its box, and its price.
    owners: [Option<u8>; MOST_BOXES],
    prices: [i32; MOST_BOXES],
}

impl Matching {
    pub fn new(count: usize) -> Matching {
        Matching { count, owners: [None; MOST_BOXES], prices: [0; MOST_BOXES] }
    }

    pub fn total(&self, cost: impl Fn(usize, usize) -> u16) -> usize {
        (0..self.count).filter_map(|goal| Some(usize::from(cost(self.owners[goal]?.into(), goal)))).sum()
    }

    /// Finds a box its goal along the cheapest chain of boxes that give theirs up.
    pub fn add(&mut self, row: usize, cost: impl Fn(usize, usize) -> u16) {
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
