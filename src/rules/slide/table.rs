//! A pattern table: for every placing of a few tiles, the fewest moves of those tiles that bring
//! them home. Tables of different tiles add up to a bound that is never too high.
//!
//! A placing is a set of cells, the part of the other cells that the gap is in, and the order of
//! the tiles over the set. Sets and parts are few, so the search runs over them, and carries all
//! the orders along as bits.

use crate::grid::Pos;
use crate::rules::ordered::sort_by_rank;

pub const MOST_TILES: usize = 6;
/// Enough words for a bit for each order of `MOST_TILES` tiles.
type Orders = [u64; 12];

/// A step of one tile: the node that it leads to, and the tile's rank in the set before and after.
#[derive(Clone, Copy)]
struct Edge {
    to: u16,
    ranks: [u8; 2],
}

pub struct Table {
    orders: Vec<Vec<u8>>,
    /// The order after the tile of one rank has passed others to another rank.
    reorder: Vec<u16>,
    /// By set of cells: where its row of `nodes` starts.
    rows: Vec<u32>,
    /// By row and cell of the gap: the node.
    nodes: Vec<u16>,
    edges: Vec<Vec<Edge>>,
    /// By node and order.
    moves: Vec<u8>,
    // The breadth-first search, while it lasts.
    seen: Vec<Orders>,
    frontier: Vec<Orders>,
    reached: Vec<Orders>,
    depth: u8,
    next_node: usize,
}

impl Table {
    /// `homes` is the set of cells where the tiles belong, on a board of at most 16 cells.
    pub fn new(size: Pos, homes: u16) -> Table {
        let (width, cells, tiles) = (size.x as usize, (size.x * size.y) as usize, homes.count_ones() as usize);
        let beside = |cell: usize| {
            (0..cells).filter(move |&other| {
                other.abs_diff(cell) == width || (other.abs_diff(cell) == 1 && other / width == cell / width)
            })
        };
        let beside: Vec<Vec<_>> = (0..cells).map(|cell| beside(cell).collect()).collect();
        let (mut rows, mut nodes, mut parts) = (vec![0; 1 << cells], Vec::new(), Vec::new());
        for set in (0..1_u32 << cells).filter(|set| set.count_ones() as usize == tiles) {
            rows[set as usize] = nodes.len() as u32;
            let mut row = [u16::MAX; 16];
            while let Some(start) = (0..cells).find(|&cell| set >> cell & 1 == 0 && row[cell] == u16::MAX) {
                let mut part = vec![start];
                row[start] = parts.len() as u16;
                for next in 0.. {
                    let Some(&cell) = part.get(next) else { break };
                    for &near in beside[cell].iter().filter(|&&near| set >> near & 1 == 0) {
                        part.extend(
                            (std::mem::replace(&mut row[near], parts.len() as u16) == u16::MAX).then_some(near),
                        );
                    }
                }
                parts.push((set as u16, part));
            }
            nodes.extend(row);
        }
        let steps = |(set, part): &(u16, Vec<usize>)| {
            let slides = part.iter().flat_map(|&gap| {
                beside[gap].iter().filter(|&&tile| set >> tile & 1 == 1).map(move |&tile| (tile, gap))
            });
            let edge = |(tile, gap): (usize, usize)| {
                let after = set ^ 1 << tile ^ 1 << gap;
                Edge {
                    to: nodes[rows[usize::from(after)] as usize + tile],
                    ranks: [rank(*set, tile), rank(after, gap)].map(|rank| rank as u8),
                }
            };
            slides.map(edge).collect()
        };
        let edges: Vec<Vec<_>> = parts.iter().map(steps).collect();
        let orders = permutations(tiles);
        let reorder = (0..MOST_TILES * MOST_TILES * orders.len()).map(|index| {
            let (from, to, mut order) = (
                index / orders.len() / MOST_TILES,
                index / orders.len() % MOST_TILES,
                orders[index % orders.len()].clone(),
            );
            if from.max(to) < tiles {
                let tile = order.remove(from);
                order.insert(to, tile);
            }
            orders.binary_search(&order).expect("every order is listed") as u16
        });
        let (reorder, none) = (reorder.collect(), vec![Orders::default(); edges.len()]);
        let mut reached = none.clone();
        parts.iter().zip(&mut reached).filter(|(part, _)| part.0 == homes).for_each(|(_, orders)| orders[0] = 1);
        let moves = vec![0; edges.len() * orders.len()];
        Table {
            orders,
            reorder,
            rows,
            nodes,
            next_node: edges.len(),
            edges,
            moves,
            seen: none.clone(),
            frontier: none,
            reached,
            depth: u8::MAX,
        }
    }

    /// Fills in a little more. Returns whether the table is whole.
    pub fn build(&mut self) -> bool {
        const NODES_AT_A_TIME: usize = 512;
        if self.next_node == self.edges.len() {
            for ((frontier, reached), seen) in self.frontier.iter_mut().zip(&self.reached).zip(&mut self.seen) {
                *frontier = std::array::from_fn(|word| reached[word] & !seen[word]);
                *seen = *reached;
            }
            if self.frontier.iter().all(|orders| *orders == Orders::default()) {
                (self.edges, self.seen, self.frontier, self.reached, self.next_node) = Default::default();
                return true;
            }
            (self.depth, self.next_node) = (self.depth.wrapping_add(1), 0);
        }
        let (count, mut fresh) = (self.orders.len(), Vec::new());
        for node in self.next_node..(self.next_node + NODES_AT_A_TIME).min(self.edges.len()) {
            self.next_node += 1;
            fresh.clear();
            for (word, mut bits) in self.frontier[node].into_iter().enumerate() {
                while bits != 0 {
                    fresh.push(word * 64 + bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                }
            }
            fresh.iter().for_each(|order| self.moves[node * count + order] = self.depth);
            for Edge { to, ranks: [from, rank] } in self.edges[node].iter().filter(|_| !fresh.is_empty()) {
                let reached = &mut self.reached[usize::from(*to)];
                if from == rank {
                    reached.iter_mut().zip(self.frontier[node]).for_each(|(reached, bits)| *reached |= bits);
                } else {
                    let reorder =
                        &self.reorder[(usize::from(*from) * MOST_TILES + usize::from(*rank)) * count..][..count];
                    fresh
                        .iter()
                        .map(|&order| usize::from(reorder[order]))
                        .for_each(|order| reached[order / 64] |= 1 << (order % 64));
                }
            }
        }
        false
    }

    /// The placing of tiles that lie on `cells`, given in the order of their homes.
    pub fn place(&self, cells: &[usize], gap: usize) -> Placing {
        let mut order: Vec<u8> = (0..cells.len() as u8).collect();
        sort_by_rank(&mut order, |&tile| cells[usize::from(tile)] as i64);
        let set = cells.iter().fold(0, |set, cell| set | 1 << cell);
        let order = self.orders.binary_search(&order).expect("every order is listed") as u16;
        Placing { set, order, moves: self.moves(self.entry(set, order, gap)) }
    }

    /// The placing after one of the tiles has slid from one cell to another, and the entry for its `moves`.
    #[inline(always)]
    pub fn slide(&self, before: Placing, from: usize, to: usize) -> (Placing, u32) {
        let set = before.set ^ 1 << from ^ 1 << to;
        let ranks = rank(before.set, from) * MOST_TILES + rank(set, to);
        let order = self.reorder[ranks * self.orders.len() + usize::from(before.order)];
        (Placing { set, order, moves: 0 }, self.entry(set, order, from))
    }

    #[inline(always)]
    fn entry(&self, set: u16, order: u16, gap: usize) -> u32 {
        let node = self.nodes[self.rows[usize::from(set)] as usize + gap];
        u32::from(node) * self.orders.len() as u32 + u32::from(order)
    }

    #[inline(always)]
    pub fn moves(&self, entry: u32) -> u8 {
        self.moves[entry as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub struct Placing {
    set: u16,
    order: u16,
    pub moves: u8,
}

/// How many of a set's cells come before one.
#[inline(always)]
fn rank(set: u16, cell: usize) -> usize {
    // The oldest x86-64 has no instruction that counts bits, and a table beats the sums that stand in for it.
    const ONES: [u8; 256] = {
        let (mut ones, mut byte) = ([0; 256], 0);
        while byte < 256 {
            ones[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        ones
    };
    let before = usize::from(set & ((1 << cell) - 1));
    usize::from(ONES[before % 256] + ONES[before / 256])
}

/// In sorted order.
fn permutations(count: usize) -> Vec<Vec<u8>> {
    let extend = |shorter: Vec<Vec<u8>>, _| {
        let longer = |start: &Vec<u8>| {
            (0..count as u8)
                .filter(|tile| !start.contains(tile))
                .map(|tile| [&start[..], &[tile]].concat())
                .collect::<Vec<_>>()
        };
        shorter.iter().flat_map(longer).collect()
    };
    (0..count).fold(vec![Vec::new()], extend)
}
