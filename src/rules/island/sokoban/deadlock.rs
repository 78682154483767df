//! Proofs that a position is lost. Each looks at an easier puzzle, so none is ever wrong.

use super::floor::{Cell, FAR, Floor, WALL, Way};
use super::position::{Position, REACHED, SOLID};
use super::tree::Table;

/// Positions that the search of one corral may look at.
const CORRAL_WORK: usize = 12;
/// The caches are emptied when they hold this many entries.
const MOST_CORRALS: usize = 400_000;
const MOST_REACHES: usize = 4 << 20;

/// A set of targets by their index. With more than it holds, matching is not tried.
type Targets = u128;

pub struct Deadlocks {
    way: Way,
    /// By cell: the fewest moves to any target. A box on a cell that is `FAR` is lost.
    pub nearest: Vec<u16>,
    /// By set of frozen boxes: the targets that a box on each cell can still get to.
    reaches: Table<Vec<Targets>>,
    /// By the boxes round a corral and the player's region: whether they are stuck.
    corrals: Table<bool>,
    frozen: Vec<bool>,
    scratch: Position,
    /// How many small positions have been looked at.
    pub work: u64,
}

impl Deadlocks {
    pub fn new(floor: &Floor, way: Way) -> Deadlocks {
        let nearest = floor.distances(floor.ends(way).1, way, |_| false);
        Deadlocks {
            way,
            nearest,
            reaches: Table::default(),
            corrals: Table::default(),
            frozen: vec![false; floor.cells()],
            scratch: Position::new(floor),
            work: 0,
        }
    }

    pub fn is_live(&self, cell: Cell) -> bool {
        self.nearest[usize::from(cell)] != FAR
    }

    /// The regions of `position` have been found.
    pub fn is_lost(&mut self, floor: &Floor, position: &Position) -> bool {
        if position.boxes.iter().any(|&cell| !self.is_live(cell)) {
            return true;
        }
        let frozen = self.freeze(floor, position);
        let is_target = |cell: &Cell| self.nearest[usize::from(*cell)] == 0;
        !frozen.iter().all(is_target)
            || !self.can_match(floor, position, &frozen)
            || (self.way == Way::Push && self.has_stuck_corral(floor, position))
    }

    /// The boxes that can never move. All are taken to be so, and any that has room is let go.
    fn freeze(&mut self, floor: &Floor, position: &Position) -> Vec<Cell> {
        let mut frozen = position.boxes.clone();
        self.frozen.copy_from_slice(&position.has_box);
        loop {
            let count = frozen.len();
            frozen.retain(|&cell| {
                let open = |cell: Cell| cell != WALL && !self.frozen[usize::from(cell)];
                let moves = |side: usize| {
                    let to = floor.step(cell, side);
                    open(to)
                        && self.is_live(to)
                        && open(if self.way == Way::Push { floor.step(cell, 3 - side) } else { floor.step(to, side) })
                };
                self.frozen[usize::from(cell)] = !(0..4).any(moves);
                self.frozen[usize::from(cell)]
            });
            if frozen.len() == count {
                return frozen;
            }
        }
    }

    /// Whether each box can have a target of its own, with the frozen boxes as walls.
    fn can_match(&mut self, floor: &Floor, position: &Position, frozen: &[Cell]) -> bool {
        let targets = floor.ends(self.way).1;
        if targets.len() > Targets::BITS as usize {
            return true;
        }
        if self.reaches.len() * floor.cells() * size_of::<Targets>() > MOST_REACHES * 4 {
            self.reaches.clear();
        }
        let reach = self
            .reaches
            .entry(frozen.iter().fold(0, |hash, &cell| hash ^ floor.keys[usize::from(cell)][0]))
            .or_insert_with(|| {
                let mut reach = vec![0; floor.cells()];
                let blocked = |cell: Cell| cell == WALL || self.frozen[usize::from(cell)];
                let mut queue: Vec<Cell> = targets.iter().copied().filter(|&target| !blocked(target)).collect();
                targets.iter().enumerate().for_each(|(index, &target)| reach[usize::from(target)] = 1 << index);
                for index in 0.. {
                    let Some(&to) = queue.get(index) else { break };
                    for side in 0..4 {
                        let from = floor.step(to, side);
                        let room =
                            if self.way == Way::Push { floor.step(from, side) } else { floor.step(to, 3 - side) };
                        if !blocked(from) && !blocked(room) && reach[usize::from(to)] & !reach[usize::from(from)] != 0 {
                            reach[usize::from(from)] |= reach[usize::from(to)];
                            queue.push(from);
                        }
                    }
                }
                reach
            });
        let (mut owners, mut taken) = ([WALL; Targets::BITS as usize], 0);
        position.boxes.iter().all(|&cell| assign(cell, reach, &mut owners, &mut taken, &mut 0))
    }

    /// Tries the boxes round each region that the player cannot reach, with all the others gone.
    fn has_stuck_corral(&mut self, floor: &Floor, position: &Position) -> bool {
        if self.corrals.len() > MOST_CORRALS {
            self.corrals.clear();
        }
        let each = (REACHED + 1..=position.regions).map(|region| region..=region);
        let all = (position.regions > 2).then_some(REACHED + 1..=position.regions);
        each.chain(all).any(|regions| {
            let fence: Vec<_> = fence(floor, position, |region| regions.contains(&region)).collect();
            fence.iter().any(|&cell| !floor.is_goal[usize::from(cell)]) && self.is_stuck(floor, &fence, position.player)
        })
    }

    /// Whether no pushes can open the corral or put its boxes on goals. Boxes that come away from
    /// it are dropped, which keeps the search small and can only make it easier.
    fn is_stuck(&mut self, floor: &Floor, boxes: &[Cell], player: Cell) -> bool {
        let (mut stack, mut seen) = (vec![(boxes.to_vec(), player)], Vec::new());
        let mut stuck = true;
        while let Some((boxes, player)) = stack.pop() {
            self.work += 1;
            self.scratch.set(floor, boxes, player);
            let hash = self.scratch.hash(floor);
            let known = self.corrals.get(&hash).copied();
            if known == Some(true) || seen.contains(&hash) {
                continue;
            }
            let position = &self.scratch;
            let kept: Vec<_> = fence(floor, position, |region| region != REACHED && region != SOLID).collect();
            seen.push(hash);
            if known.is_some() || seen.len() > CORRAL_WORK || kept.iter().all(|&cell| floor.is_goal[usize::from(cell)])
            {
                stuck = false;
                break;
            }
            for (&cell, side) in kept.iter().flat_map(|cell| (0..4).map(move |side| (cell, side))) {
                let to = floor.step(cell, 3 - side);
                if position.reaches(floor.step(cell, side))
                    && position.is_free(to)
                    && self.is_live(to)
                    && !locks(floor, position, cell, to)
                {
                    stack.push((kept.iter().map(|&other| if other == cell { to } else { other }).collect(), cell));
                }
            }
            // With fewer boxes the player may reach further, so that is looked at first.
            if kept.len() < position.boxes.len() {
                stack.push((kept, position.player));
            }
        }
        seen.truncate(if stuck { seen.len() } else { 1 });
        self.corrals.extend(seen.into_iter().map(|hash| (hash, stuck)));
        stuck
    }
}

/// The boxes that touch some regions, or that touch such a box.
fn fence(floor: &Floor, position: &Position, inside: impl Fn(u16) -> bool) -> impl Iterator<Item = Cell> {
    let touches =
        move |cell: Cell| floor.next[usize::from(cell)].iter().any(|&near| inside(position.region[usize::from(near)]));
    let is_near = move |&cell: &Cell| {
        touches(cell)
            || floor.next[usize::from(cell)].iter().any(|&near| position.has_box[usize::from(near)] && touches(near))
    };
    position.boxes.iter().copied().filter(is_near)
}

/// Whether a box that goes from one cell to another makes a square of boxes and walls, with a box off its goal.
pub fn locks(floor: &Floor, position: &Position, from: Cell, to: Cell) -> bool {
    let solid = |cell: Cell| cell != from && !position.is_free(cell);
    [(0, 1), (0, 2), (3, 1), (3, 2)].into_iter().any(|(first, second)| {
        let (one, other) = (floor.step(to, first), floor.step(to, second));
        let square = [to, one, other, floor.step(one, second).max(floor.step(other, first))];
        square[1..].iter().all(|&cell| solid(cell))
            && square.iter().any(|&cell| cell != WALL && !floor.is_goal[usize::from(cell)])
    })
}

/// Gives a box a target, taking one from another box if that can have a different one.
fn assign(cell: Cell, reach: &[Targets], owners: &mut [Cell], taken: &mut Targets, tried: &mut Targets) -> bool {
    let spare = reach[usize::from(cell)] & !*taken;
    if spare != 0 {
        (owners[spare.trailing_zeros() as usize], *taken) = (cell, *taken | 1 << spare.trailing_zeros());
        return true;
    }
    while reach[usize::from(cell)] & !*tried != 0 {
        let target = (reach[usize::from(cell)] & !*tried).trailing_zeros() as usize;
        *tried |= 1 << target;
        if assign(owners[target], reach, owners, taken, tried) {
            owners[target] = cell;
            return true;
        }
    }
    false
}

/// The boxes of a corral that must be opened before anything else is worth doing, if there is one:
/// every push of its boxes goes into it, and the player can make them all now.
pub fn forced_boxes(floor: &Floor, position: &Position, is_live: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
    let region = |cell: Cell| position.region[usize::from(cell)];
    let corrals = (REACHED + 1..=position.regions).filter_map(|corral| {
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
                || !is_live(to)
                || (region(to) == corral && position.reaches(stand))
        };
        let unfinished = fence.iter().any(|&cell| !floor.is_goal[usize::from(cell)])
            || floor.goals.iter().any(|&goal| region(goal) == corral);
        (unfinished && fence.iter().all(|&cell| (0..4).all(|side| is_fine(cell, side)))).then_some(fence)
    });
    corrals.min_by_key(Vec::len)
}
