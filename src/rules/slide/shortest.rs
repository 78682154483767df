//! Shortest solutions for boards up to 4×4: iterative deepening, bounded by pattern tables.

use super::Board;
use super::table::{MOST_TILES, Placing, Table};
use crate::grid::{Dir, Pos, pos, positions};

const NODES_AT_A_TIME: usize = 5_000;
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
            cells.sort_by_key(|&at| index(mirror(at)));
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
    /// The index in `Dir::ALL` of the move that led here.
    dir: u8,
}

pub struct Shortest {
    /// By cell of the gap and direction: the cell of the tile that would go that way.
    sources: [[u8; 4]; 16],
    stack: Vec<Node>,
    /// The moves to the position that was looked at last, from index 1.
    path: [u8; 256],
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
        let mut root = Node { tiles, gap: cell_of(0) as u8, dir: 4, ..Node::default() };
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
        Shortest { sources, stack: vec![root], path: [0; 256], root, limit, most }
    }

    /// Searches a little further. At the end it gives the solution, if there is one short enough.
    pub fn advance(&mut self, tables: &Tables) -> Option<Option<Vec<Dir>>> {
        for _ in 0..NODES_AT_A_TIME {
            let node = self.stack.pop().unwrap_or_else(|| {
                // Every solution of a board has the same parity.
                self.limit += 2;
                self.root
            });
            let (depth, gap) = (usize::from(node.depth), usize::from(node.gap));
            self.path[depth] = node.dir;
            if self.limit > self.most {
                return Some(None);
            } else if node.bounds[0] == 0 {
                return Some(Some(self.path[1..=depth].iter().map(|&dir| Dir::ALL[usize::from(dir)]).collect()));
            }
            for (dir, from) in
                (0..4).zip(self.sources[gap % 16]).filter(|&(dir, from)| from != NO_CELL && dir + node.dir != 3)
            {
                let from = usize::from(from) % 16;
                let tile = node.tiles >> (4 * from) & 15;
                let slide = |way: usize| {
                    let owner = usize::from(tables.owners[way][tile as usize]);
                    let (pattern, before) = (&tables.patterns[way][owner], node.placings[way][owner]);
                    let after = tables.tables[pattern.table].slide(
                        before,
                        pattern.image[from].into(),
                        pattern.image[gap % 16].into(),
                    );
                    (owner, after, node.bounds[way] - before.moves + after.moves)
                };
                let (first, second) = (slide(0), slide(1));
                if depth + 1 + usize::from(first.2.max(second.2)) <= self.limit {
                    let tiles = node.tiles ^ tile << (4 * from) ^ tile << (4 * gap);
                    let mut next = Node {
                        tiles,
                        bounds: [first.2, second.2],
                        gap: from as u8,
                        depth: node.depth + 1,
                        dir,
                        ..node
                    };
                    (next.placings[0][first.0], next.placings[1][second.0]) = (first.1, second.1);
                    self.stack.push(next);
                }
            }
        }
        None
    }
}
