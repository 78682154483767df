//! One position at a time: the regions of free floor, and everywhere that one box can be taken.

use super::floor::{Cell, Floor, WALL, Way};

/// The region of a cell that has a wall or a box on it.
pub const SOLID: u16 = 0;
/// The player's region.
pub const REACHED: u16 = 1;
const UNSEEN: u16 = u16::MAX;

/// One box taken any number of steps. `side` is the side of the box that the player ends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Haul {
    pub from: Cell,
    pub to: Cell,
    pub side: u8,
}

/// A haul with what it leaves.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub haul: Haul,
    pub length: u16,
    /// How many regions of free floor there are then, and how many cells the player's has.
    pub regions: u16,
    pub room: u16,
    /// The index of the outcome that is one step shorter.
    before: u32,
}

/// A cell in a depth-first search, which tells the parts that a box on it would cut the floor into.
#[derive(Clone, Copy, Default)]
struct Visit {
    entered: u16,
    /// The last number given inside this cell's subtree, and the lowest that the subtree touches.
    left: u16,
    low: u16,
    parent: Cell,
}

pub struct Position {
    pub boxes: Vec<Cell>,
    pub has_box: Vec<bool>,
    pub region: Vec<u16>,
    pub regions: u16,
    /// The lowest cell that the player reaches, which stands for them all.
    pub player: Cell,
    /// The free cells, region by region, and where the player's end.
    pub free: Vec<Cell>,
    pub room: usize,
    pub outcomes: Vec<Outcome>,
    visits: Vec<Visit>,
    /// By cell: a bit for each side on which the player has been with the box there.
    sides_seen: Vec<u8>,
    stack: Vec<(Cell, u8)>,
}

impl Position {
    pub fn new(floor: &Floor) -> Position {
        let cells = floor.cells();
        let (boxes, free, outcomes, stack) = Default::default();
        let (has_box, region, visits, sides_seen) =
            (vec![false; cells], vec![SOLID; cells], vec![Visit::default(); cells], vec![0; cells]);
        Position {
            boxes,
            has_box,
            region,
            regions: 0,
            player: WALL,
            free,
            room: 0,
            outcomes,
            visits,
            sides_seen,
            stack,
        }
    }

    /// Sets the boxes and finds the player's region. The others are found by `find_regions`.
    pub fn set(&mut self, floor: &Floor, boxes: impl IntoIterator<Item = Cell>, player: Cell) {
        self.boxes.drain(..).for_each(|cell| self.has_box[usize::from(cell)] = false);
        self.boxes.extend(boxes);
        self.region.fill(UNSEEN);
        self.region[usize::from(WALL)] = SOLID;
        for &cell in &self.boxes {
            (self.has_box[usize::from(cell)], self.region[usize::from(cell)]) = (true, SOLID);
        }
        self.free.clear();
        self.regions = 0;
        self.flood(floor, player);
        (self.room, self.player) = (self.free.len(), self.free.iter().copied().min().unwrap_or(WALL));
    }

    pub fn find_regions(&mut self, floor: &Floor) {
        let mut cell = 0;
        while self.free.len() + self.boxes.len() + 1 < floor.cells() {
            cell += self.region[cell..].iter().position(|&region| region == UNSEEN).unwrap_or(0);
            self.flood(floor, cell as Cell);
        }
    }

    fn flood(&mut self, floor: &Floor, start: Cell) {
        self.regions += 1;
        let (mut next, mut end) = (self.free.len(), self.free.len() + 1);
        self.region[usize::from(start)] = self.regions;
        self.free.resize(floor.cells() + 1, start);
        let (free, regions) = (&mut self.free[..], &mut self.region[..]);
        while next < end {
            // Every neighbour is written and only the new ones are kept, since a branch here is a guess.
            for near in floor.next[usize::from(free[next])] {
                let region = &mut regions[usize::from(near)];
                (free[end], end) = (near, end + usize::from(*region == UNSEEN));
                *region = self.regions.min(*region);
            }
            next += 1;
        }
        self.free.truncate(end);
    }

    pub fn reaches(&self, cell: Cell) -> bool {
        self.region[usize::from(cell)] == REACHED
    }

    pub fn is_free(&self, cell: Cell) -> bool {
        self.region[usize::from(cell)] != SOLID
    }

    pub fn hash(&self, floor: &Floor) -> u64 {
        self.boxes
            .iter()
            .fold(floor.keys[usize::from(self.player)][1], |hash, &cell| hash ^ floor.keys[usize::from(cell)][0])
    }

    /// Where a box goes when the player moves it from one side, if there is room.
    pub fn moved(&self, floor: &Floor, way: Way, cell: Cell, side: usize) -> Option<Cell> {
        let to = floor.step(cell, if way == Way::Push { 3 - side } else { side });
        self.is_free(if way == Way::Push { to } else { floor.step(to, side) }).then_some(to)
    }

    /// Fills `outcomes` with every haul of one box over cells that are `live`, shortest first.
    /// The regions have been found.
    pub fn hauls(&mut self, floor: &Floor, way: Way, from: Cell, live: impl Fn(Cell) -> bool) {
        self.outcomes.clear();
        let around = floor.next[usize::from(from)];
        let first =
            |side: &usize| self.reaches(around[*side]) && self.moved(floor, way, from, *side).is_some_and(&live);
        let Some(first) = (0..4).find(first) else { return };
        let regions = around.map(|near| self.region[usize::from(near)]);
        let joined =
            (0..4).filter(|&side| regions[side] != SOLID && !regions[..side].contains(&regions[side])).count() as u16;
        // The box is lifted off, so that one search of the floor serves for every cell it could be on.
        self.region[usize::from(from)] = UNSEEN;
        let size = self.search_floor(floor, from);
        self.sides_seen.fill(0);
        let mut last =
            Outcome { haul: Haul { from, to: from, side: first as u8 }, length: 0, regions: 0, room: 0, before: 0 };
        let mut sides = self.cut(floor, from, first, size).0;
        self.sides_seen[usize::from(from)] = sides;
        for index in 0.. {
            for side in (0..4).filter(|side| sides >> side & 1 == 1) {
                let to = self
                    .moved(floor, way, last.haul.to, side)
                    .filter(|&to| live(to) && self.sides_seen[usize::from(to)] >> side & 1 == 0);
                let Some(to) = to else { continue };
                let (sides, parts, room) = self.cut(floor, to, side, size);
                self.sides_seen[usize::from(to)] |= sides;
                let (haul, regions) = (Haul { from, to, side: side as u8 }, self.regions - joined + parts);
                self.outcomes.push(Outcome {
                    haul,
                    length: last.length + 1,
                    regions,
                    room,
                    before: index << 4 | u32::from(sides),
                });
            }
            let Some(&next) = self.outcomes.get(index as usize) else { break };
            (last, sides) = (next, next.before as u8 & 15);
        }
        self.region[usize::from(from)] = SOLID;
    }

    /// Numbers the free cells that are joined to `root`, depth first, and returns their count.
    fn search_floor(&mut self, floor: &Floor, root: Cell) -> u16 {
        self.visits.fill(Visit::default());
        let (mut count, mut cell, mut side) = (1, root, 0);
        self.visits[usize::from(root)] = Visit { entered: 1, left: 0, low: 1, parent: WALL };
        loop {
            if side < 4 {
                let near = floor.step(cell, usize::from(side));
                let entered = self.visits[usize::from(near)].entered;
                side += 1;
                if entered != 0 {
                    let visit = &mut self.visits[usize::from(cell)];
                    visit.low = visit.low.min(entered);
                } else if self.is_free(near) {
                    count += 1;
                    self.visits[usize::from(near)] = Visit { entered: count, left: 0, low: count, parent: cell };
                    self.stack.push((cell, side));
                    (cell, side) = (near, 0);
                }
            } else {
                self.visits[usize::from(cell)].left = count;
                let (low, Some(back)) = (self.visits[usize::from(cell)].low, self.stack.pop()) else { return count };
                (cell, side) = back;
                let visit = &mut self.visits[usize::from(cell)];
                visit.low = visit.low.min(low);
            }
        }
    }

    /// With the box on `cell` and the player on `side`: the sides that the player can walk round
    /// to, how many parts the floor of `size` cells is in, and the size of the player's.
    fn cut(&self, floor: &Floor, cell: Cell, side: usize, size: u16) -> (u8, u16, u16) {
        let (here, around) =
            (self.visits[usize::from(cell)], floor.next[usize::from(cell)].map(|near| self.visits[usize::from(near)]));
        let sides_in = |first: u16, last: u16| {
            (0..4).fold(0, |sides, side| sides | u8::from((first..=last).contains(&around[side].entered)) << side)
        };
        let (mut rest, mut parts, mut own) = ((sides_in(1, size), size - 1), 0, None);
        // A child's subtree is cut off if it touches nothing above this cell.
        for child in around.iter().filter(|child| child.parent == cell && child.low >= here.entered) {
            let part = (sides_in(child.entered, child.left), child.left - child.entered + 1);
            (rest, parts) = ((rest.0 & !part.0, rest.1 - part.1), parts + 1);
            own = own.or((part.0 >> side & 1 == 1).then_some(part));
        }
        let (sides, room) = own.unwrap_or(rest);
        (sides, parts + u16::from(rest.1 > 0), room)
    }

    /// The single steps of a haul that is among `outcomes`, in order.
    pub fn steps(&self, haul: Haul) -> Option<Vec<Haul>> {
        let ends_alike = |outcome: &&Outcome| outcome.haul.to == haul.to && outcome.before >> haul.side & 1 == 1;
        let earlier =
            |outcome: &Outcome| (outcome.before as usize >> 4).checked_sub(1).map(|index| self.outcomes[index]);
        let chain = std::iter::successors(Some(*self.outcomes.iter().find(ends_alike)?), earlier);
        let mut steps: Vec<_> = chain
            .map(|outcome| Haul { from: earlier(&outcome).map_or(haul.from, |last| last.haul.to), ..outcome.haul })
            .collect();
        steps.reverse();
        Some(steps)
    }
}
