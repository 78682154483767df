//! Everywhere that one box can be taken while the others stay.
//!
//! Walls and boxes that touch, even at a corner, form clumps. The player can walk round a box from
//! one side to another unless it joins a clump to itself between them. So no floor is searched.

use super::floor::{Cell, Floor, Thing, WALL, Way};
use super::position::{Haul, Position};
use super::ring::{RINGS, Ring};

/// By set of sides: the set of those opposite.
const OPPOSITES: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];

/// A haul with what it leaves.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub haul: Haul,
    pub length: u16,
    /// How many regions the free floor is then in.
    pub regions: u16,
    /// The sides from which the box can be moved on, and the mask of its ring.
    pub onward: u8,
    pub mask: u8,
    /// The sides that the player can walk to.
    pub sides: u8,
    /// The index of the outcome that is one step shorter.
    before: u32,
}

pub struct Hauls {
    /// The box where it stands, and then its hauls, shortest first.
    outcomes: Vec<Outcome>,
    /// By thing: the mask of its ring.
    masks: Box<[u8]>,
    /// The boxes and walls that touch, and by thing, one that is nearer the head of its clump.
    touching: Vec<(Thing, Thing)>,
    leaders: Box<[Thing]>,
    /// The box that the clumps were joined without, once they have been.
    without: Option<Cell>,
    /// By cell: the sides on which the player has been with the box there.
    seen: Box<[u8]>,
}

impl Hauls {
    pub fn new(floor: &Floor) -> Hauls {
        let (masks, leaders) = (floor.masks.clone(), (0..floor.masks.len() as Thing).collect());
        Hauls { outcomes: Vec::new(), masks, touching: Vec::new(), leaders, without: None, seen: floor.by_cell(0) }
    }

    /// Gets ready for the boxes of a position.
    pub fn survey(&mut self, floor: &Floor, position: &Position) {
        self.part_clumps();
        self.without = None;
        self.touching.clear();
        self.masks.copy_from_slice(&floor.masks);
        for &cell in &position.boxes {
            let (mut solid, mut last) = (self.masks[usize::from(cell)], 0);
            while solid != 0 {
                let other = floor.rings[usize::from(cell)][solid.trailing_zeros() as usize % 8];
                if other != last {
                    self.touching.push((cell.into(), other));
                }
                (solid, last) = (solid & (solid - 1), other);
            }
            self.toggle(floor, cell);
        }
    }

    /// Finds the hauls of one box over cells that are `live`. The position's regions have been found.
    pub fn find(&mut self, floor: &Floor, position: &Position, way: Way, from: Cell, live: &[bool]) {
        let around = floor.next[usize::from(from)];
        let reached = |side: usize| u8::from(position.reaches(around[side])) << side;
        let sides = reached(0) | reached(1) | reached(2) | reached(3);
        let (haul, mask) = (Haul { from, to: from, side: 0 }, self.masks[usize::from(from)]);
        let onward = sides & self.moves(floor, way, from, live);
        self.outcomes.clear();
        self.outcomes.push(Outcome { haul, regions: position.regions, onward, mask, sides, ..Outcome::default() });
        if onward == 0 {
            return;
        }
        self.toggle(floor, from);
        // A box with all that it touches on one side holds no clump together.
        self.join_clumps(if self.ring(from).runs > 1 { from } else { WALL });
        let others = position.regions - self.cut(floor, from, 0).1;
        self.seen.fill(0);
        self.seen[usize::from(from)] = sides;
        let mut before = 0;
        while let Some(&Outcome { haul, length, mut onward, .. }) = self.outcomes.get(before as usize) {
            while onward != 0 {
                let side = onward.trailing_zeros() as usize % 4;
                onward &= onward - 1;
                let to = floor.step(haul.to, if way == Way::Push { 3 - side } else { side });
                if self.seen[usize::from(to)] >> side & 1 == 0 {
                    let (sides, parts) = self.cut(floor, to, side);
                    self.seen[usize::from(to)] |= sides;
                    let (haul, mask) = (Haul { from, to, side: side as u8 }, self.masks[usize::from(to)]);
                    let (onward, regions) = (sides & self.moves(floor, way, to, live), others + parts);
                    self.outcomes.push(Outcome { haul, length: length + 1, regions, onward, mask, sides, before });
                }
            }
            before += 1;
        }
        self.toggle(floor, from);
    }

    /// For a position of which only one box is asked about: its hauls over any floor.
    pub fn find_only(&mut self, floor: &Floor, position: &Position, way: Way, from: Cell) {
        self.survey(floor, position);
        self.find(floor, position, way, from, &floor.is_floor);
    }

    /// The box that was last asked about, where it stands.
    pub fn start(&self) -> &Outcome {
        &self.outcomes[0]
    }

    pub fn found(&self) -> &[Outcome] {
        &self.outcomes[1..]
    }

    /// The outcome that leaves the box and the player as a haul does.
    pub fn like(&self, haul: Haul) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.haul.to == haul.to && outcome.sides >> haul.side & 1 == 1)
    }

    /// The single steps of a haul that was found, last first.
    pub fn steps_back(&self, haul: Haul) -> impl Iterator<Item = Haul> {
        let earlier = |outcome: &Outcome| &self.outcomes[outcome.before as usize];
        let chain = std::iter::successors(self.like(haul), move |outcome| Some(earlier(outcome)));
        chain.take_while(|step| step.length > 0).map(move |step| Haul { from: earlier(step).haul.to, ..step.haul })
    }

    /// Puts a box down, or lifts it.
    #[inline(always)]
    fn toggle(&mut self, floor: &Floor, cell: Cell) {
        let mut bit = 16_u8;
        for &near in &floor.rings[usize::from(cell)] {
            self.masks[near as usize] ^= bit;
            bit = bit.rotate_left(1);
        }
    }

    #[inline(always)]
    fn ring(&self, cell: Cell) -> &'static Ring {
        &RINGS[usize::from(self.masks[usize::from(cell)])]
    }

    /// The sides from which a player could move a box on a cell.
    #[inline(always)]
    fn moves(&self, floor: &Floor, way: Way, cell: Cell, live: &[bool]) -> u8 {
        let [down, left, right, up] = floor.next[usize::from(cell)];
        let live = u8::from(live[usize::from(down)])
            | u8::from(live[usize::from(left)]) << 1
            | u8::from(live[usize::from(right)]) << 2
            | u8::from(live[usize::from(up)]) << 3;
        if way == Way::Push {
            OPPOSITES[usize::from(live & self.ring(cell).open) % 16]
        } else {
            live & (self.ring(down).open & 1
                | self.ring(left).open & 2
                | self.ring(right).open & 4
                | self.ring(up).open & 8)
        }
    }

    fn part_clumps(&mut self) {
        for &(one, other) in &self.touching {
            (self.leaders[one as usize], self.leaders[other as usize]) = (one, other);
        }
    }

    fn join_clumps(&mut self, lifted: Cell) {
        if self.without.replace(lifted) == Some(lifted) {
            return;
        }
        self.part_clumps();
        for &(one, other) in &self.touching {
            if one != Thing::from(lifted) && other != Thing::from(lifted) {
                let (one, other) = (self.clump(one), self.clump(other));
                self.leaders[one.min(other) as usize] = one.max(other);
            }
        }
    }

    #[inline(always)]
    fn clump(&self, mut thing: Thing) -> Thing {
        while self.leaders[thing as usize] != thing {
            thing = self.leaders[thing as usize];
        }
        thing
    }

    /// With the box on `cell` and the player on `side`: the sides that the player can walk round
    /// to, and how many regions the box touches.
    #[inline(always)]
    fn cut(&self, floor: &Floor, cell: Cell, side: usize) -> (u8, u16) {
        let ring = self.ring(cell);
        if ring.runs < 2 {
            return (ring.open, 1);
        }
        let (mut sides, mut parts, mut clumps) = (ring.open, 1, [0; 4]);
        for last in 0..usize::from(ring.runs) {
            clumps[last] = self.clump(floor.rings[usize::from(cell)][usize::from(ring.ends[last] % 8)]);
            let mut between = 0;
            for first in (0..last).rev() {
                between |= ring.sides[first + 1];
                if clumps[first] == clumps[last] {
                    sides &= if between >> side & 1 == 1 { between } else { !between };
                    parts += 1;
                    break;
                }
            }
        }
        (sides, parts)
    }
}
