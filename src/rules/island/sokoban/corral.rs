//! Corrals: regions of floor that boxes keep the player out of.

use super::deadlock::locks;
use super::floor::{Cell, Floor, WALL};
use super::position::{FIRST_CORRAL, Haul, Position};
use super::tree::Table;

/// Positions that the first search of a corral may look at.
const FIRST_WORK: usize = 12;
/// A corral that is met this often is searched again, further, and again each time the count doubles.
const MEETINGS: std::ops::RangeInclusive<u16> = 16..=1024;
/// What is known is forgotten when there is this much of it.
const MOST_KNOWN: usize = 400_000;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Stuck,
    Opens,
    /// With how often it has been met.
    Unsure(u16),
}

pub struct Corrals {
    /// By the boxes round a corral and a cell that the player is on.
    known: Table<Verdict>,
    scratch: Position,
    fence: Vec<Cell>,
    /// How many small positions have been looked at.
    pub work: u64,
}

impl Corrals {
    pub fn new(floor: &Floor) -> Corrals {
        Corrals { known: Table::default(), scratch: Position::new(floor), fence: Vec::new(), work: 0 }
    }

    /// Tries the boxes round each corral, and round all of them together, with the other boxes gone.
    pub fn any_stuck(&mut self, floor: &Floor, position: &Position, live: &[bool]) -> bool {
        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        let each = (FIRST_CORRAL..=position.regions).map(|region| (region, region));
        let all = (position.regions > 2).then_some((FIRST_CORRAL, position.regions));
        each.chain(all).any(|regions| {
            find_fence(floor, position, regions, &mut self.fence);
            if floor.are_goals(&self.fence) {
                return false;
            }
            let hash = floor.hash(&self.fence, position.player);
            let verdict = match self.known.get(&hash).copied().unwrap_or(Verdict::Unsure(0)) {
                Verdict::Unsure(0) => self.search(floor, position.player, live, FIRST_WORK, 1),
                Verdict::Unsure(met) if met.is_power_of_two() && MEETINGS.contains(&met) => {
                    self.search(floor, position.player, live, 2 * usize::from(met), met + 1)
                }
                Verdict::Unsure(met) => Verdict::Unsure(met.saturating_add(1)),
                settled => return settled == Verdict::Stuck,
            };
            self.known.insert(hash, verdict);
            verdict == Verdict::Stuck
        })
    }

    /// Whether any pushes can open the corral or put its boxes on goals. Boxes that come away from
    /// it are dropped, which keeps the search small and can only make it easier.
    fn search(&mut self, floor: &Floor, player: Cell, live: &[bool], most: usize, met: u16) -> Verdict {
        let (mut stack, mut seen) = (vec![(self.fence.clone(), player)], Vec::new());
        let (position, kept) = (&mut self.scratch, &mut self.fence);
        while let Some((boxes, player)) = stack.pop() {
            self.work += 1;
            position.place(floor, &boxes, Haul::default(), player);
            let hash = position.hash(floor);
            match self.known.get(&hash) {
                Some(Verdict::Opens) => return Verdict::Opens,
                known if known == Some(&Verdict::Stuck) || seen.contains(&hash) => continue,
                _ => seen.push(hash),
            }
            position.find_regions(floor);
            find_fence(floor, position, (FIRST_CORRAL, u16::MAX), kept);
            if floor.are_goals(kept) {
                self.known.insert(seen[0], Verdict::Opens);
                return Verdict::Opens;
            } else if seen.len() > most {
                return Verdict::Unsure(met);
            }
            for (index, &cell) in kept.iter().enumerate() {
                for side in 0..4 {
                    let (stand, to) = (floor.step(cell, side), floor.step(cell, 3 - side));
                    if position.reaches(stand)
                        && position.is_free(to)
                        && live[usize::from(to)]
                        && !locks(floor, position, cell, to)
                    {
                        let mut after = kept.clone();
                        after[index] = to;
                        stack.push((after, cell));
                    }
                }
            }
            // With fewer boxes the player may reach further, so that is looked at first.
            if kept.len() < boxes.len() {
                stack.push((kept.clone(), position.player));
            }
        }
        self.known.extend(seen.into_iter().map(|hash| (hash, Verdict::Stuck)));
        Verdict::Stuck
    }
}

/// The boxes that touch a range of regions, or that touch such a box.
fn find_fence(floor: &Floor, position: &Position, (first, last): (u16, u16), fence: &mut Vec<Cell>) {
    let inside = |cell: Cell| position.region[usize::from(cell)].wrapping_sub(first) <= last - first;
    fence.clear();
    for &cell in &position.boxes {
        let [down, left, right, up] = floor.next[usize::from(cell)];
        if inside(down) | inside(left) | inside(right) | inside(up) {
            fence.push(cell);
        }
    }
    for index in 0..fence.len() {
        for near in floor.next[usize::from(fence[index])] {
            if position.has_box[usize::from(near)] && !fence.contains(&near) {
                fence.push(near);
            }
        }
    }
}

/// The boxes of a corral that must be opened before anything else is worth doing, if there is one:
/// every push of its boxes goes into it, and the player can make them all now.
pub fn forced_boxes(floor: &Floor, position: &Position, live: &[bool]) -> Option<Vec<Cell>> {
    let region = |cell: Cell| position.region[usize::from(cell)];
    let corrals = (FIRST_CORRAL..=position.regions).filter_map(|corral| {
        let fence: Vec<_> = position
            .boxes
            .iter()
            .copied()
            .filter(|&cell| floor.next[usize::from(cell)].iter().any(|&near| region(near) == corral))
            .collect();
        let fixed = |cell: Cell| cell == WALL || fence.contains(&cell);
        let is_fine = |cell: Cell, side: usize| {
            let (stand, to) = (floor.step(cell, side), floor.step(cell, 3 - side));
            fixed(stand)
                || fixed(to)
                || region(stand) == corral
                || !live[usize::from(to)]
                || (region(to) == corral && position.reaches(stand))
        };
        let unfinished = !floor.are_goals(&fence) || floor.goals.iter().any(|&goal| region(goal) == corral);
        (unfinished && fence.iter().all(|&cell| (0..4).all(|side| is_fine(cell, side)))).then_some(fence)
    });
    corrals.min_by_key(Vec::len)
}
