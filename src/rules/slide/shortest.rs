//! Shortest solutions for boards up to 4×4: iterative deepening, bounded by pattern tables.

use super::Board;
use super::table::{MOST_TILES, Placing, Table};
use crate::grid::{Dir, Pos, pos, positions};
use crate::rules::ordered::sort_by_rank;

const BATCHES_AT_A_TIME: usize = 150;
/// Nearly every look into a table misses the cache, so many are made together and wait together.
const BATCH: usize = 32;
const NO_CELL: u8 = u8::MAX;

/// Some tiles, looked up in a table through a mirror image of the board.
struct Pattern {
    table: usize,
    /// In the order of their homes in the image.
    tiles: Vec<u8>,
    image: [u8; 16],
}

/// The tables for one size of board. They are built on first use, a little at a time.
pub struct Tables {
    pub size: Pos,
    tables: Vec<Table>,
    built: usize,
    /// Two ways to share the tiles among three patterns. The greater of their bounds holds.
    patterns: [Vec<Pattern>; 2],
    /// By way and tile: its pattern.
    owners: [[u8; 16]; 2],
}

impl Tables {
    pub fn covers(size: Pos) -> bool {
        size.x.max(size.y) <= 4
    }

    pub fn new(size: Pos) -> Tables {
        let index = |at: Pos| (at.y * size.x + at.x) as u8;
        let tiles = (size.x * size.y - 1) as usize;
        // On 4×4, two blocks of 3×2 are mirror images and share one table. The last column is left.
        type Mirror = fn(Pos) -> Pos;
        let mut ways: [Vec<(u16, Mirror)>; 2] = [
            vec![(0x0077, |at| at), (0x0077, |at| pos(at.x, 3 - at.y)), (0x0888, |at| at)],
            vec![(0x0077, |at| pos(at.y, at.x)), (0x0077, |at| pos(at.y, 3 - at.x)), (0x0888, |at| pos(at.y, at.x))],
        ];
        if size != pos(4, 4) {
            let first = (1 << tiles.div_ceil(2).min(MOST_TILES)) - 1;
            ways.fill(vec![(first, |at| at), (((1 << tiles) - 1) ^ first, |at| at)]);
        }
        let mut homes: Vec<_> = ways[0].iter().map(|pattern| pattern.0).collect();
        homes.dedup();
        let pattern = |&(set, mirror): &(u16, fn(Pos) -> Pos)| {
            let mut cells: Vec<_> = positions(size).filter(|&at| set >> index(mirror(at)) & 1 == 1).collect();
            sort_by_rank(&mut cells, |&at| index(mirror(at)).into());
            let image = std::array::from_fn(|cell| positions(size).nth(cell).map_or(0, |at| index(mirror(at))));
            Pattern {
                table: homes.iter().position(|&other| other == set).unwrap_or(0),
                tiles: cells.iter().map(|&at| index(at) + 1).collect(),
                image,
            }
        };
        let patterns: [Vec<_>; 2] = ways.map(|way| way.iter().map(pattern).collect());
        let owner = |way: &Vec<Pattern>| {
            std::array::from_fn(|tile| {
                way.iter().position(|pattern| pattern.tiles.contains(&(tile as u8))).unwrap_or(0) as u8
            })
        };
        Tables {
            size,
            tables: homes.iter().map(|&set| Table::new(size, set)).collect(),
            built: 0,
            owners: patterns.each_ref().map(owner),
            patterns,
        }
    }

    /// Builds a little more. Returns whether they are ready.
    pub fn build(&mut self) -> bool {
        self.built += usize::from(self.tables.get_mut(self.built).is_some_and(Table::build));
        self.built == self.tables.len()
    }
}

/// A position that is waiting to be looked at.
#[derive(Clone, Copy, Default)]
struct Node {
    /// A tile in each four bits.
    tiles: u64,
    placings: [[Placing; 3]; 2],
    bounds: [u8; 2],
    gap: u8,
    depth: u8,
    /// The moves that led here, each an index in `Dir::ALL` in two bits.
    path: [u64; 3],
}

impl Node {
    fn dir(&self, depth: u8) -> u8 {
        (self.path[usize::from(depth / 32)] >> (depth % 32 * 2) & 3) as u8
    }
}

/// A move from a node of the batch, with the pattern that it changes in each way.
#[derive(Default)]
struct Step {
    parent: u8,
    dir: u8,
    from: u8,
    owners: [u8; 2],
    placings: [Placing; 2],
    entries: [u32; 2],
}

pub struct Shortest {
    /// By cell of the gap and direction: the cell of the tile that would go that way.
    sources: [[u8; 4]; 16],
    stack: Vec<Node>,
    root: Node,
    limit: usize,
    most: usize,
}

impl Shortest {
    /// Looks for a solution of at most `most` moves, for a board that is solvable. The tables are ready.
    pub fn new(board: &Board, tables: &Tables, most: usize) -> Shortest {
        let (cells, width) = (board.tiles().cells(), board.size().x);
        let cell_of = |tile: u8| cells.iter().position(|&other| other == tile).expect("a board has every tile");
        let tiles = cells.iter().rev().fold(0, |tiles, &tile| tiles << 4 | u64::from(tile));
        let mut root = Node { tiles, gap: cell_of(0) as u8, ..Node::default() };
        for (way, patterns) in tables.patterns.iter().enumerate() {
            for (index, pattern) in patterns.iter().enumerate() {
                let seen = |tile: &u8| usize::from(pattern.image[cell_of(*tile)]);
                root.placings[way][index] =
                    tables.tables[pattern.table].place(&pattern.tiles.iter().map(seen).collect::<Vec<_>>(), seen(&0));
                root.bounds[way] += root.placings[way][index].moves;
            }
        }
        let source =
            |gap: i32, dir: Dir| Some(pos(gap % width, gap / width) - dir).filter(|&at| board.tiles().contains(at));
        let sources = std::array::from_fn(|gap| {
            Dir::ALL.map(|dir| source(gap as i32, dir).map_or(NO_CELL, |at| (at.y * width + at.x) as u8))
        });
        let limit = usize::from(root.bounds[0].max(root.bounds[1]));
        Shortest { sources, stack: vec![root], root, limit, most }
    }

    /// Searches a little further. At the end it gives the solution, if there is one short enough.
    pub fn advance(&mut self, tables: &Tables) -> Option<Option<Vec<Dir>>> {
        let (mut batch, mut steps) = (Vec::with_capacity(BATCH), Vec::with_capacity(4 * BATCH));
        for _ in 0..BATCHES_AT_A_TIME {
            if self.stack.is_empty() {
                // Every solution of a board has the same parity.
                self.limit += 2;
                self.stack.push(self.root);
            }
            batch.clear();
            batch.extend(self.stack.drain(self.stack.len().saturating_sub(BATCH)..));
            if self.limit > self.most {
                return Some(None);
            } else if let Some(end) = batch.iter().find(|node| node.bounds[0] == 0) {
                return Some(Some((0..end.depth).map(|depth| Dir::ALL[usize::from(end.dir(depth))]).collect()));
            }
            steps.clear();
            (0..).zip(&batch).for_each(|(parent, node)| self.list_steps(parent, node, tables, &mut steps));
            for step in &mut steps {
                for way in 0..2 {
                    let table = tables.patterns[way][usize::from(step.owners[way])].table;
                    step.placings[way].moves = tables.tables[table].moves(step.entries[way]);
                }
            }
            steps.iter().for_each(|step| self.take(step, &batch[usize::from(step.parent)]));
        }
        None
    }

    fn list_steps(&self, parent: u8, node: &Node, tables: &Tables, steps: &mut Vec<Step>) {
        let (gap, back) = (usize::from(node.gap % 16), node.depth.checked_sub(1).map(|last| 3 - node.dir(last)));
        for (dir, from) in (0..4).zip(self.sources[gap]).filter(|&(dir, from)| from != NO_CELL && Some(dir) != back) {
            let tile = (node.tiles >> (4 * from) & 15) as usize;
            let mut step = Step { parent, dir, from, ..Step::default() };
            for way in 0..2 {
                step.owners[way] = tables.owners[way][tile];
                let owner = usize::from(step.owners[way]);
                let Pattern { table, image, .. } = &tables.patterns[way][owner];
                let (from, to) = (image[usize::from(from % 16)].into(), image[gap].into());
                (step.placings[way], step.entries[way]) =
                    tables.tables[*table].slide(node.placings[way][owner], from, to);
            }
            steps.push(step);
        }
    }

    /// Makes a move, unless the bound then passes the limit.
    fn take(&mut self, step: &Step, node: &Node) {
        let owners = step.owners.map(usize::from);
        let bound = |way: usize| node.bounds[way] - node.placings[way][owners[way]].moves + step.placings[way].moves;
        let bounds = [bound(0), bound(1)];
        if usize::from(node.depth + 1 + bounds[0].max(bounds[1])) <= self.limit {
            let tile = node.tiles >> (4 * step.from) & 15;
            let next = self.stack.len();
            self.stack.push(*node);
            let next = &mut self.stack[next];
            next.tiles ^= tile << (4 * step.from) ^ tile << (4 * node.gap);
            next.path[usize::from(node.depth / 32)] |= u64::from(step.dir) << (node.depth % 32 * 2);
            (next.bounds, next.gap, next.depth) = (bounds, step.from, node.depth + 1);
            (next.placings[0][owners[0]], next.placings[1][owners[1]]) = (step.placings[0], step.placings[1]);
        }
    }
}
