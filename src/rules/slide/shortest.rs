//! Shortest solutions for boards up to 4×4: iterative deepening, bounded by pattern tables.

use super::Board;
use super::table::{MOST_TILES, Placing, Table};
use crate::grid::{Dir, Pos, pos, positions};
use crate::rules::ordered::sort_by_rank;

const BATCHES_AT_A_TIME: usize = 150;
/// Nodes are looked at together, in passes that keep a move by counting it. A branch would be a guess.
const BATCH: usize = 32;
/// Many ways lead to one position. This many bits pick its place among those that are remembered.
const HASH_BITS: u32 = 14;
const NO_CELL: u8 = u8::MAX;

/// Some tiles, looked up in a table through a mirror image of the board.
struct Pattern {
    table: usize,
    /// In the order of their homes in the image.
    tiles: Vec<u8>,
    image: [u8; 16],
}

/// A tile's pattern, by its index and with what a look into it takes.
struct Home {
    pattern: usize,
    table: usize,
    image: [u8; 16],
}

/// The tables for one size of board. They are built on first use, a little at a time.
pub struct Tables {
    pub size: Pos,
    tables: Vec<Table>,
    built: usize,
    /// Two ways to share the tiles among three patterns. The greater of their bounds holds.
    patterns: [Vec<Pattern>; 2],
    /// By way and tile.
    homes: [[Home; 16]; 2],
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
        let mut sets: Vec<_> = ways[0].iter().map(|pattern| pattern.0).collect();
        sets.dedup();
        let pattern = |&(set, mirror): &(u16, fn(Pos) -> Pos)| {
            let mut cells: Vec<_> = positions(size).filter(|&at| set >> index(mirror(at)) & 1 == 1).collect();
            sort_by_rank(&mut cells, |&at| index(mirror(at)).into());
            let image = std::array::from_fn(|cell| positions(size).nth(cell).map_or(0, |at| index(mirror(at))));
            Pattern {
                table: sets.iter().position(|&other| other == set).unwrap_or(0),
                tiles: cells.iter().map(|&at| index(at) + 1).collect(),
                image,
            }
        };
        let patterns: [Vec<_>; 2] = ways.map(|way| way.iter().map(pattern).collect());
        let home = |way: &Vec<Pattern>| {
            std::array::from_fn(|tile| {
                let pattern = way.iter().position(|pattern| pattern.tiles.contains(&(tile as u8))).unwrap_or(0);
                Home { pattern, table: way[pattern].table, image: way[pattern].image }
            })
        };
        Tables {
            size,
            tables: sets.iter().map(|&set| Table::new(size, set)).collect(),
            built: 0,
            homes: patterns.each_ref().map(home),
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
    /// The moves that led here, each an index in `Dir::ALL` in two bits, the last lowest.
    path: (u128, u32),
}

impl Node {
    fn moves(&self) -> Vec<Dir> {
        let bits =
            |back: u8| if back < 64 { self.path.0 >> (2 * back) } else { (self.path.1 >> (2 * (back - 64))).into() };
        (0..self.depth).rev().map(|back| Dir::ALL[bits(back) as usize % 4]).collect()
    }
}

/// A move from a node of the batch, with the pattern that it changes and the bound that it leaves in each way.
#[derive(Clone, Copy, Default)]
struct Step {
    parent: u8,
    dir: u8,
    from: u8,
    tile: u8,
    placings: [Placing; 2],
    bounds: [u8; 2],
}

pub struct Shortest {
    /// By cell of the gap and direction: the cell of the tile that would go that way.
    sources: [[u8; 4]; 16],
    stack: Vec<Node>,
    /// By hash: a position that was searched, and how many moves that search had left.
    searched: Vec<(u64, u8)>,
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
                root.bounds[way] += root.placings[way][index].moves();
            }
        }
        let source =
            |gap: i32, dir: Dir| Some(pos(gap % width, gap / width) - dir).filter(|&at| board.tiles().contains(at));
        let sources = std::array::from_fn(|gap| {
            Dir::ALL.map(|dir| source(gap as i32, dir).map_or(NO_CELL, |at| (at.y * width + at.x) as u8))
        });
        let limit = usize::from(root.bounds[0].max(root.bounds[1]));
        Shortest { sources, stack: vec![root], searched: vec![(0, 0); 1 << HASH_BITS], root, limit, most }
    }

    /// Searches a little further. At the end it gives the solution, if there is one short enough.
    pub fn advance(&mut self, tables: &Tables) -> Option<Option<Vec<Dir>>> {
        let (mut batch, mut steps) = ([Node::default(); BATCH], [Step::default(); 4 * BATCH]);
        for _ in 0..BATCHES_AT_A_TIME {
            if self.stack.is_empty() {
                // Every solution of a board has the same parity.
                self.limit += 2;
                self.stack.push(self.root);
            }
            if self.limit > self.most {
                return Some(None);
            }
            let (rest, mut count) = (self.stack.len().saturating_sub(BATCH), 0);
            for (parent, node) in self.stack[rest..].iter().enumerate() {
                if node.bounds[0] == 0 {
                    return Some(Some(node.moves()));
                }
                batch[parent] = *node;
                count = self.list_steps(parent, node, &mut steps, count);
            }
            self.stack.truncate(rest);
            count = self.sift(0, tables, &batch, &mut steps[..count]);
            count = self.sift(1, tables, &batch, &mut steps[..count]);
            for step in &steps[..count] {
                self.take(step, &batch[usize::from(step.parent) % BATCH], tables);
            }
        }
        None
    }

    /// Adds a node's moves after the first `count` steps, and returns the new count.
    #[inline(always)]
    fn list_steps(&self, parent: usize, node: &Node, steps: &mut [Step; 4 * BATCH], mut count: usize) -> usize {
        let back = if node.depth == 0 { NO_CELL } else { 3 - node.path.0 as u8 % 4 };
        let mut list = |dir: u8| {
            let (from, step) =
                (self.sources[usize::from(node.gap % 16)][usize::from(dir)], &mut steps[count % (4 * BATCH)]);
            (step.parent, step.dir, step.from) = (parent as u8, dir, from);
            count += usize::from((from != NO_CELL) & (dir != back));
        };
        list(0);
        list(1);
        list(2);
        list(3);
        count
    }

    /// Keeps the steps whose bound in one way is within the limit, and returns their count.
    #[inline(always)]
    fn sift(&self, way: usize, tables: &Tables, batch: &[Node; BATCH], steps: &mut [Step]) -> usize {
        let mut kept = 0;
        for index in 0..steps.len() {
            let (mut step, node) = (steps[index], &batch[usize::from(steps[index].parent) % BATCH]);
            step.tile = (node.tiles >> (4 * step.from) & 15) as u8;
            let Home { pattern, table, image } = &tables.homes[way][usize::from(step.tile)];
            let (before, from, to) =
                (node.placings[way][*pattern], image[usize::from(step.from % 16)], image[usize::from(node.gap % 16)]);
            step.placings[way] = tables.tables[*table].slide(before, from.into(), to.into());
            step.bounds[way] = node.bounds[way] + step.placings[way].moves() - before.moves();
            steps[kept] = step;
            kept += usize::from(usize::from(node.depth + step.bounds[way]) < self.limit);
        }
        kept
    }

    #[inline(always)]
    fn take(&mut self, step: &Step, node: &Node, tables: &Tables) {
        let (tile, last) = (usize::from(step.tile % 16), self.stack.len());
        let tiles = node.tiles ^ (tile as u64) << (4 * step.from) ^ (tile as u64) << (4 * node.gap);
        let left = self.limit as u8 - node.depth;
        let searched = &mut self.searched[(tiles.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize];
        if (searched.0 == tiles) & (searched.1 >= left) {
            return;
        }
        *searched = (tiles, left);
        self.stack.push(*node);
        let next = &mut self.stack[last];
        next.tiles = tiles;
        next.path = (node.path.0 << 2 | u128::from(step.dir), node.path.1 << 2 | (node.path.0 >> 126) as u32);
        (next.bounds, next.gap, next.depth) = (step.bounds, step.from, node.depth + 1);
        next.placings[0][tables.homes[0][tile].pattern] = step.placings[0];
        next.placings[1][tables.homes[1][tile].pattern] = step.placings[1];
    }
}
