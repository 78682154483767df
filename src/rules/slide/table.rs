//! A pattern table: for every placing of a few tiles, the fewest moves of those tiles that bring
//! them home. Tables of different tiles add up to a bound that is never too high.
//!
//! A placing is a set of cells, the part of the other cells that the gap is in, and the order of
//! the tiles over the set. Sets and parts are few, so the search runs over them, and carries all
//! the orders along as bits.
//!
//! A move takes a placing exactly one nearer or further, so the second bit of its distance tells
//! which. Only that bit is kept, and so the table stays in the processor's cache.

use crate::grid::Pos;
use crate::rules::ordered::sort_by_rank;

pub const MOST_TILES: usize = 6;
const MOST_ORDERS: usize = 720;
/// A bit for each order.
type Orders = [u64; MOST_ORDERS.div_ceil(64)];
const SETS_AT_A_TIME: usize = 2048;
const NODES_AT_A_TIME: usize = 512;

#[derive(Clone, Copy, Default)]
pub struct Placing {
    set: u16,
    /// The order, and in the lowest six bits the distance. A search copies many of these.
    rest: u16,
}

impl Placing {
    #[inline(always)]
    fn new(set: u16, order: u16, moves: u8) -> Placing {
        Placing { set, rest: order << 6 | u16::from(moves) }
    }

    #[inline(always)]
    pub fn moves(self) -> u8 {
        self.rest as u8 % 64
    }

    #[inline(always)]
    fn order(self) -> u16 {
        self.rest >> 6
    }
}

pub struct Table {
    cells: usize,
    /// By cell: the set of those beside it.
    beside: [u16; 16],
    /// Each is the tiles in four bits apiece, the first highest.
    orders: Vec<u32>,
    /// By a tile's rank in the set before and after a move, and by order: the order that it leaves.
    reorder: Vec<[u16; MOST_ORDERS]>,
    /// A node is a set and a part. By set: its first node, and above that three bits of part for each cell.
    sets: Vec<u64>,
    nodes: Vec<[u16; 2]>,
    homes: u16,
    /// By node: the orders whose distance has its second bit set.
    bits: Vec<Orders>,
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
        let (width, cells, tiles) = (size.x as usize, (size.x * size.y) as usize, homes.count_ones());
        let touch = |a: usize, b: usize| a.abs_diff(b) == width || (a.abs_diff(b) == 1 && a / width == b / width);
        let beside = std::array::from_fn(|cell| (0..cells).fold(0, |set, b| set | u16::from(touch(cell, b)) << b));
        let (orders, sets) = (permutations(tiles), Vec::with_capacity(1 << cells));
        let (reorder, nodes, bits, seen, frontier, reached) = Default::default();
        Table {
            cells,
            beside,
            orders,
            reorder,
            sets,
            nodes,
            homes,
            bits,
            seen,
            frontier,
            reached,
            depth: u8::MAX,
            next_node: 0,
        }
    }

    /// Numbers the nodes of the next set.
    fn add_set(&mut self) {
        let (set, first) = (self.sets.len() as u16, self.nodes.len());
        let is_used = set.count_ones() == self.homes.count_ones();
        let (mut entry, mut free) = (first as u64, if is_used { !set & u16::MAX >> (16 - self.cells) } else { 0 });
        while free != 0 {
            let (mut part, mut waiting) = (0, 1 << free.trailing_zeros());
            while let Some(cell) = members(waiting).next() {
                entry |= ((self.nodes.len() - first) as u64) << (16 + 3 * cell);
                part |= 1 << cell;
                waiting = (waiting | self.beside[cell]) & free & !part;
            }
            self.nodes.push([set, part]);
            self.reached.push(std::array::from_fn(|word| u64::from(word == 0 && set == self.homes)));
            [&mut self.bits, &mut self.seen, &mut self.frontier]
                .into_iter()
                .for_each(|list| list.push(Orders::default()));
            free ^= part;
        }
        self.sets.push(entry);
        self.next_node = self.nodes.len();
    }

    /// Fills in a little more. Returns whether the table is whole.
    pub fn build(&mut self) -> bool {
        if self.sets.len() < 1 << self.cells {
            (0..SETS_AT_A_TIME.min(1 << self.cells)).for_each(|_| self.add_set());
            return false;
        } else if self.reorder.is_empty() {
            self.reorder = reorderings(&self.orders, self.homes.count_ones() as usize);
            return false;
        }
        if self.next_node == self.nodes.len() {
            (self.depth, self.next_node) = (self.depth.wrapping_add(1), 0);
            let (seen, reached) = (self.seen.as_flattened_mut(), self.reached.as_flattened());
            let (frontier, bits) = (self.frontier.as_flattened_mut(), self.bits.as_flattened_mut());
            let mut any = 0;
            for word in 0..seen.len() {
                (frontier[word], seen[word]) = (reached[word] & !seen[word], reached[word]);
                bits[word] |= if self.depth & 2 == 0 { 0 } else { frontier[word] };
                any |= frontier[word];
            }
            if any == 0 {
                (self.seen, self.frontier, self.reached) = Default::default();
                return true;
            }
        }
        let mut fresh = Vec::with_capacity(MOST_ORDERS);
        for node in self.next_node..(self.next_node + NODES_AT_A_TIME).min(self.nodes.len()) {
            self.next_node += 1;
            fresh.clear();
            for word in 0..self.frontier[node].len() {
                let mut bits = self.frontier[node][word];
                while bits != 0 {
                    fresh.push(word * 64 + bits.trailing_zeros() as usize);
                    bits &= bits - 1;
                }
            }
            if !fresh.is_empty() {
                self.spread(node, &fresh);
            }
        }
        false
    }

    /// Reaches all that is one move from a node's frontier, whose orders are `fresh`.
    fn spread(&mut self, node: usize, fresh: &[usize]) {
        let set = self.nodes[node][0];
        for (from, to) in slides(self.beside, self.nodes[node]) {
            let after = set ^ 1 << from ^ 1 << to;
            let (ranks, next) = ([rank(set, from), rank(after, to)], self.node(after, from));
            let (reached, reorder) = (&mut self.reached[next], &self.reorder[ranks[0] * MOST_TILES + ranks[1]]);
            if ranks[0] == ranks[1] {
                (0..reached.len()).for_each(|word| reached[word] |= self.frontier[node][word]);
            } else {
                for &order in fresh {
                    reached[usize::from(reorder[order] / 64)] |= 1 << (reorder[order] % 64);
                }
            }
        }
    }

    /// The placing of tiles that lie on `cells`, given in the order of their homes.
    pub fn place(&self, cells: &[usize], mut gap: usize) -> Placing {
        let mut tiles: Vec<u32> = (0..cells.len() as u32).collect();
        sort_by_rank(&mut tiles, |&tile| cells[tile as usize] as i64);
        let order = self.orders.partition_point(|&order| order < tiles.iter().fold(0, |order, tile| order << 4 | tile));
        let (set, order) = (cells.iter().fold(0, |set, cell| set | 1 << cell), order as u16);
        // A distance is odd or even as the tiles' own distances are in sum. Its second bit is in the
        // table, and the rest comes of counting the moves home.
        let dark = |set: u16| members(set).filter(|&cell| self.is_dark(cell)).count() as u8;
        let mut now = Placing::new(set, order, 56 + 2 * self.bit(set, order, gap) + (dark(set) + dark(self.homes)) % 2);
        let mut moves = 0;
        while (now.set, now.order()) != (self.homes, 0) {
            let ways = slides(self.beside, self.nodes[self.node(now.set, gap)]);
            let nearer =
                ways.map(|(from, to)| (self.slide(now, from, to), from)).find(|next| next.0.moves() < now.moves());
            ((now, gap), moves) = (nearer.expect("every placing but home has a nearer one"), moves + 1);
        }
        Placing::new(set, order, moves)
    }

    /// Its colour on a chessboard.
    fn is_dark(&self, cell: usize) -> bool {
        members(self.beside[cell]).next().is_some_and(|earlier| earlier < cell && !self.is_dark(earlier))
    }

    /// The placing after one of the tiles has slid from one cell to another.
    #[inline(always)]
    pub fn slide(&self, before: Placing, from: usize, to: usize) -> Placing {
        let set = before.set ^ 1 << from ^ 1 << to;
        let order = self.reorder[rank(before.set, from) * MOST_TILES + rank(set, to)][usize::from(before.order())];
        let further = before.moves() + 1;
        Placing::new(set, order, further - ((further ^ self.bit(set, order, from) << 1) & 2))
    }

    #[inline(always)]
    fn node(&self, set: u16, gap: usize) -> usize {
        let entry = self.sets[usize::from(set)];
        (entry as u16 + (entry >> (16 + 3 * gap) & 7) as u16) as usize
    }

    #[inline(always)]
    fn bit(&self, set: u16, order: u16, gap: usize) -> u8 {
        (self.bits[self.node(set, gap)][usize::from(order / 64)] >> (order % 64) & 1) as u8
    }
}

fn members(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Each cell of a set with each cell beside it that is in the gap's part.
fn slides(beside: [u16; 16], [set, part]: [u16; 2]) -> impl Iterator<Item = (usize, usize)> {
    members(set).flat_map(move |from| members(beside[from] & part).map(move |to| (from, to)))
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
fn permutations(count: u32) -> Vec<u32> {
    let extend = |shorter: Vec<u32>, length: u32| {
        let has = move |start: u32, tile: u32| (0..length).any(|place| start >> (4 * place) & 15 == tile);
        let longer = |start: u32| (0..count).filter(move |&tile| !has(start, tile)).map(move |tile| start << 4 | tile);
        shorter.into_iter().flat_map(longer).collect()
    };
    (0..count).fold(vec![0], extend)
}

fn reorderings(orders: &[u32], tiles: usize) -> Vec<[u16; MOST_ORDERS]> {
    let mut reorder = vec![std::array::from_fn(|order| order as u16); MOST_TILES * MOST_TILES];
    // Passing one tile is a swap, and passing more is one swap after another.
    for passed in 1..tiles {
        for (low, high) in (passed..tiles).map(|high| (high - passed, high)) {
            for (index, &order) in orders.iter().enumerate() {
                let next = if passed == 1 {
                    let shift = 4 * (tiles - 1 - high);
                    let swapped = order ^ (((order >> shift ^ order >> (shift + 4)) & 15) * 0x11) << shift;
                    orders.partition_point(|&order| order < swapped) as u16
                } else {
                    reorder[(high - 1) * MOST_TILES + high][usize::from(reorder[low * MOST_TILES + high - 1][index])]
                };
                reorder[low * MOST_TILES + high][index] = next;
                reorder[high * MOST_TILES + low][usize::from(next)] = index as u16;
            }
        }
    }
    reorder
}
