//! A level's floor as a graph, and what can be known of it before any search.

use super::ring::RING;
use super::tiles::Tiles;
use crate::grid::{Dir, Grid, Pos, pos};
use crate::rules::chips::Chip;
use crate::rules::island::Island;
use crate::rules::map::Role;
use crate::rules::rng::Rng;

/// Floor cells are numbered from 1.
pub type Cell = u16;
pub const WALL: Cell = 0;
/// A floor cell by its number, or after those, a mass of walls that touch.
pub type Thing = u32;
pub const FAR: u16 = u16::MAX;

/// A search runs forward from the start by pushing, or backward from the goals by pulling.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Push,
    Pull,
}

impl Way {
    pub fn reversed(self) -> Way {
        if self == Way::Push { Way::Pull } else { Way::Push }
    }
}

pub struct Floor {
    /// By cell and index in `Dir::ALL`, in which `3 - side` is the opposite of `side`.
    pub next: Box<[[Cell; 4]]>,
    pub places: Box<[Pos]>,
    /// By cell: what is on each place of `RING`. By thing: the mask of the walls there.
    pub rings: Box<[[Thing; 8]]>,
    pub masks: Box<[u8]>,
    pub tiles: Tiles,
    /// By cell: its region while there are no boxes.
    pub empty: Box<[u16]>,
    /// Random numbers for hashing: one for a box on the cell, and one for the player.
    keys: Box<[[u64; 2]]>,
    pub boxes: Vec<Cell>,
    pub goals: Vec<Cell>,
    pub is_goal: Box<[bool]>,
    pub is_floor: Box<[bool]>,
    pub player: Cell,
}

impl Floor {
    /// Nothing unless the position is plain Sokoban, with as many boxes as goals within the player's walls.
    pub fn of(island: &Island) -> Option<Floor> {
        let field = &island.field;
        let is_wall = |at| matches!(field.ground(at), Role::Mountain | Role::Forest | Role::Wall);
        let (mut numbers, mut places) = (Grid::new(field.chips.size(), WALL), vec![Pos::default(), island.hero]);
        numbers[island.hero] = 1;
        for cell in 1.. {
            let Some(&at) = places.get(cell) else { break };
            let plain = !matches!(field.ground(at), Role::Ice | Role::Water | Role::Plate | Role::Gate);
            (plain && field.chip(at).is_none_or(|chip| chip == Chip::Crate)).then_some(())?;
            for near in Dir::ALL.map(|dir| at + dir).into_iter().filter(|&near| !is_wall(near)) {
                if numbers[near] == WALL {
                    numbers[near] = Cell::try_from(places.len()).ok()?;
                    places.push(near);
                }
            }
        }
        let number = |at: Pos| numbers.get(at).copied().unwrap_or(WALL);
        let cells = || (1..places.len()).map(|cell| cell as Cell);
        let is_goal: Box<[_]> =
            places.iter().enumerate().map(|(cell, &at)| cell > 0 && field.ground(at) == Role::Goal).collect();
        let boxes: Vec<_> = cells().filter(|&cell| field.chip(places[usize::from(cell)]).is_some()).collect();
        let goals: Vec<_> = cells().filter(|&cell| is_goal[usize::from(cell)]).collect();
        let outside_is_done = island.goals().iter().all(|&goal| number(goal) != WALL || field.chip(goal).is_some());
        (island.exits().is_empty() && outside_is_done && boxes.len() == goals.len()).then_some(())?;
        let (mut rng, mut next) =
            (Rng::new(0), places.iter().map(|&at| Dir::ALL.map(|dir| number(at + dir))).collect::<Box<[_]>>());
        next[0] = [WALL; 4];
        let keys = places.iter().map(|_| [rng.bits(), rng.bits()]).collect();
        let ((rings, masks), is_floor) =
            (find_rings(&numbers, &places), (0..places.len()).map(|cell| cell > 0).collect());
        let (tiles, empty) = (Tiles::new(&places), (0..places.len()).map(|cell| u16::from(cell > 0)).collect());
        Some(Floor {
            next,
            places: places.into(),
            rings,
            masks,
            tiles,
            empty,
            is_floor,
            keys,
            boxes,
            goals,
            is_goal,
            player: 1,
        })
    }

    pub fn cells(&self) -> usize {
        self.next.len()
    }

    /// A value for each cell. Built for size, a look into a `Vec` is a call, and into a slice is not.
    pub fn by_cell<T: Clone>(&self, value: T) -> Box<[T]> {
        vec![value; self.cells()].into()
    }

    pub fn are_goals(&self, cells: &[Cell]) -> bool {
        cells.iter().all(|&cell| self.is_goal[usize::from(cell)])
    }

    pub fn hash(&self, boxes: &[Cell], player: Cell) -> u64 {
        boxes.iter().fold(self.keys[usize::from(player)][1], |hash, &cell| hash ^ self.keys[usize::from(cell)][0])
    }

    #[inline(always)]
    pub fn step(&self, cell: Cell, side: usize) -> Cell {
        self.next[usize::from(cell)][side]
    }

    /// Where the boxes start and where they must end, for a search that goes one way.
    pub fn ends(&self, way: Way) -> (&[Cell], &[Cell]) {
        if way == Way::Push { (&self.boxes, &self.goals) } else { (&self.goals, &self.boxes) }
    }

    /// The fewest moves that take a lone box from each cell to one of `targets`, round a cell
    /// that is `blocked`. The player is taken to be wherever is needed, so it is never too high.
    pub fn distances(&self, targets: &[Cell], way: Way, blocked: Cell) -> Box<[u16]> {
        let (mut distances, mut queue) = (self.by_cell(FAR), targets.to_vec());
        queue.retain(|&target| target != blocked);
        queue.iter().for_each(|&target| distances[usize::from(target)] = 0);
        for index in 0.. {
            let Some(&to) = queue.get(index) else { break };
            for side in 0..4 {
                let from = self.step(to, side);
                let room = if way == Way::Push { self.step(from, side) } else { self.step(to, 3 - side) };
                if from != WALL
                    && room != WALL
                    && distances[usize::from(from)] == FAR
                    && from != blocked
                    && room != blocked
                {
                    distances[usize::from(from)] = distances[usize::from(to)] + 1;
                    queue.push(from);
                }
            }
        }
        distances
    }
}

fn find_rings(numbers: &Grid<Cell>, places: &[Pos]) -> (Box<[[Thing; 8]]>, Box<[u8]>) {
    // A border makes all that is beyond the map's edge one mass.
    let shift = |at: Pos, by: Pos| pos(at.x + by.x, at.y + by.y);
    let number = |at: Pos| numbers.get(shift(at, pos(-1, -1))).map_or(0, |&cell| Thing::from(cell));
    let (mut things, mut count) = (Grid::from_fn(shift(numbers.size(), pos(2, 2)), number), places.len() as Thing);
    let mut thing_at = |start: Pos| {
        let mut mass = Vec::from_iter((things[start] == 0).then_some(start));
        let label = count;
        count += mass.len() as Thing;
        while let Some(at) = mass.pop() {
            things[at] = label;
            mass.extend(RING.iter().map(|&by| shift(at, by)).filter(|&near| things.get(near) == Some(&0)));
        }
        things[start]
    };
    let ring = |&at: &Pos| RING.map(|by| thing_at(shift(shift(at, pos(1, 1)), by)));
    let rings: Box<[_]> = [[0; 8]].into_iter().chain(places[1..].iter().map(ring)).collect();
    let mask = |ring: &[Thing; 8]| {
        ring.iter().rev().fold(0, |mask, &thing| mask << 1 | u8::from(thing as usize >= places.len()))
    };
    let masks = rings.iter().map(mask).chain(std::iter::repeat(0)).take(count as usize).collect();
    (rings, masks)
}
