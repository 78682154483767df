//! Short solutions for large boards: a beam search that keeps the most promising boards at each move.

use super::Board;
use crate::grid::{Dir, Pos, positions};
use crate::rules::history::Game;
use crate::rules::ordered::sort_by_rank;
use crate::rules::rng::Rng;

/// A board's index and its last move share 16 bits.
const WIDEST: usize = 1 << 14;
// The weights, in 64ths of a step. They were tuned on random boards.
const STEP: f32 = 64.0;
/// Added for each square of a tile's distance, so that the farthest tiles are fetched first.
const SQUARE: f32 = 26.0;
/// How much more a tile counts if its home is at the far corner, which is finished first.
const FAR_CORNER: f32 = 0.7;
/// For two tiles that are in their own row or column, but the wrong way round.
const CONFLICT: i32 = 350;
/// For each step between the gap and the next tile to be brought home.
const PULL: i32 = 90;
/// Moves without progress after which the search insists on the tiles that are astray.
const PATIENCE: usize = 50;

#[derive(Clone, Copy)]
struct Node {
    cost: i32,
    hash: u32,
    /// The board that it came from, times four, plus the direction.
    link: u16,
    gap: u8,
    /// The place in `Beam::order` of the first tile that is not home, and the cell where it is.
    stray: (u8, u8),
    /// How many of the tiles up to that one are not home.
    broken: u8,
    /// The cost with the pull of that tile on the gap.
    priority: i32,
}

pub struct Beam {
    start: Board,
    /// The moves that led to `start`.
    made: Vec<Dir>,
    /// Multiplies each tile's cost, and for the gap the pull.
    urgency: Vec<i32>,
    width: usize,
    cells: Vec<Pos>,
    /// By tile and cell: how bad it is for the tile to be there, and a random number for hashing.
    costs: Vec<(i32, u32)>,
    /// The tiles, from the farthest from the gap's corner to the nearest, and each tile's place in that.
    order: Vec<u8>,
    ranks: Vec<u8>,
    nodes: Vec<Node>,
    /// The tiles of each node, one board after another.
    boards: Vec<u8>,
    spare_boards: Vec<u8>,
    links: Vec<Vec<u16>>,
    /// Hashes of recent boards, so that the beam neither doubles up nor walks in circles.
    seen: Vec<u32>,
    /// The least priority so far, with the number of moves and the index of its board.
    best: (i32, usize, usize),
}

impl Beam {
    /// `work` is about how many boards are looked at. The board is solvable.
    pub fn new(board: &Board, work: usize) -> Beam {
        let (size, cells) = (board.size(), board.tiles().cells().len());
        let likely_moves = cells * (size.x + size.y) as usize / 2;
        Beam::resume(board.clone(), Vec::new(), vec![1; cells], (work / likely_moves).clamp(64, WIDEST))
    }

    fn resume(board: Board, made: Vec<Dir>, urgency: Vec<i32>, width: usize) -> Beam {
        let (size, mut rng) = (board.size(), Rng::new(made.len() as u64));
        let cells: Vec<_> = positions(size).collect();
        let cost = |tile: usize, at: Pos| {
            let (home, last) = (board.home(tile as u8), board.home(0));
            let (dx, dy) = ((at.x - home.x).abs() as f32, (at.y - home.y).abs() as f32);
            let distance = (dx + dy) * 0.6 + (dx * dx + dy * dy).sqrt() * 0.4;
            let far = home.distance(last) as f32 / (last.x + last.y) as f32;
            if tile == 0 { 0 } else { (distance * (STEP + SQUARE * distance) * (1.0 + FAR_CORNER * far)) as i32 }
        };
        let costs = (0..cells.len())
            .flat_map(|tile| cells.iter().map(move |&at| (tile, at)))
            .map(|(tile, at)| (cost(tile, at) * urgency[tile], rng.bits() as u32))
            .collect();
        let mut order: Vec<u8> = (1..cells.len() as u8).collect();
        sort_by_rank(&mut order, |&tile| {
            let (dx, dy) = (size.x - 1 - board.home(tile).x, size.y - 1 - board.home(tile).y);
            (-256 * dx.max(dy) + 128 * i32::from(dx < dy) - dx.min(dy)).into()
        });
        let ranks = (0..cells.len() as u8)
            .map(|tile| order.iter().position(|&other| other == tile).unwrap_or(0) as u8)
            .collect();
        let mut beam = Beam {
            order,
            ranks,
            start: board.clone(),
            made,
            urgency,
            width,
            cells,
            costs,
            nodes: Vec::new(),
            boards: board.tiles().cells().to_vec(),
            spare_boards: Vec::new(),
            links: Vec::new(),
            seen: vec![0; (width * 32).next_power_of_two()],
            best: (i32::MAX, 0, 0),
        };
        let tiles = || beam.boards.iter().enumerate().filter(|(_, tile)| **tile != 0);
        let conflicts: i32 =
            tiles().flat_map(|(cell, &tile)| [0, 1].map(|axis| beam.conflicts(&beam.boards, tile, cell, axis))).sum();
        let cost = tiles().map(|(cell, &tile)| beam.cost(tile, cell).0).sum::<i32>() + conflicts / 2;
        let stray = beam.first_stray(0, |cell| beam.boards[cell]);
        beam.nodes.push(Node {
            cost,
            priority: cost,
            stray,
            broken: 1,
            hash: 1,
            link: 0,
            gap: (board.gap().y * size.x + board.gap().x) as u8,
        });
        beam
    }

    fn cost(&self, tile: u8, cell: usize) -> (i32, u32) {
        self.costs[usize::from(tile) * self.cells.len() + cell]
    }

    /// The first tile from a place in the order on that is not home, on the board that `tile_on` reads.
    fn first_stray(&self, from: u8, tile_on: impl Fn(usize) -> u8) -> (u8, u8) {
        let rank = (usize::from(from)..self.order.len())
            .find(|&rank| tile_on(usize::from(self.order[rank]) - 1) != self.order[rank]);
        let cell = rank.and_then(|rank| (0..self.cells.len()).rfind(|&cell| tile_on(cell) == self.order[rank]));
        (rank.unwrap_or(self.order.len()) as u8, cell.unwrap_or(self.cells.len() - 1) as u8)
    }

    /// The cost of the conflicts that a tile on a cell has in its row (axis 0) or column.
    #[inline]
    fn conflicts(&self, board: &[u8], tile: u8, cell: usize, axis: usize) -> i32 {
        let (size, at, home) = (self.start.size(), self.cells[cell], self.cells[usize::from(tile) - 1]);
        let line = |at: Pos| if axis == 0 { at.y } else { at.x };
        if line(at) != line(home) {
            return 0;
        }
        let (first, step, count) = if axis == 0 { (at.y * size.x, 1, size.x) } else { (at.x, size.x, size.y) };
        let crossed = |&other: &usize| {
            let theirs = board[other];
            theirs != 0
                && line(self.cells[usize::from(theirs) - 1]) == line(home)
                && (other < cell) == (theirs > tile)
                && theirs != tile
        };
        CONFLICT * (0..count).map(|index| (first + index * step) as usize).filter(crossed).count() as i32
    }

    /// Takes every board of the beam one move on. Gives the solution once there is one.
    pub fn advance(&mut self) -> Option<Vec<Dir>> {
        let (count, size) = (self.cells.len(), self.start.size());
        if let Some(solved) = self.nodes.iter().position(|node| node.cost == 0) {
            return Some(self.moves_to(self.links.len(), solved));
        }
        let mut children = Vec::with_capacity(self.nodes.len() * 3);
        for (index, (node, board)) in self.nodes.iter().zip(self.boards.chunks_exact(count)).enumerate() {
            let gap = usize::from(node.gap);
            for dir in Dir::ALL {
                let from = self.cells[gap] - dir;
                if !self.start.tiles().contains(from)
                    || (dir.opposite() as u16 == node.link % 4 && !self.links.is_empty())
                {
                    continue;
                }
                let from = (from.y * size.x + from.x) as usize;
                let (tile, axis) = (board[from], usize::from(matches!(dir, Dir::Left | Dir::Right)));
                let (before, after) = (self.cost(tile, from), self.cost(tile, gap));
                let cost = node.cost + after.0 - before.0 + self.conflicts(board, tile, gap, axis)
                    - self.conflicts(board, tile, from, axis);
                let (mut stray, mut broken) = (node.stray, node.broken);
                let rank = self.ranks[usize::from(tile)];
                if rank <= stray.0 {
                    broken = broken + u8::from(usize::from(tile) == from + 1) - u8::from(usize::from(tile) == gap + 1);
                    stray.1 = if rank == stray.0 { node.gap } else { stray.1 };
                    if broken == 0 {
                        (stray, broken) = (
                            self.first_stray(stray.0, |cell| {
                                if cell == gap {
                                    tile
                                } else if cell == from {
                                    0
                                } else {
                                    board[cell]
                                }
                            }),
                            1,
                        );
                    }
                }
                // Bringing a tile home earns about what the way to the next one will cost.
                let way = self.cells[from].distance(self.cells[usize::from(stray.1)])
                    - (size.x + size.y) / 2 * i32::from(stray.0);
                let priority = cost + PULL * self.urgency[0] * way;
                children.push(Node {
                    cost,
                    priority,
                    stray,
                    broken,
                    hash: node.hash ^ before.1 ^ after.1,
                    link: (index * 4) as u16 + dir as u16,
                    gap: from as u8,
                });
            }
        }
        let slots = self.seen.len();
        children.retain(|child| {
            std::mem::replace(&mut self.seen[child.hash as usize & (slots - 1)], child.hash) != child.hash
        });
        if children.len() > self.width {
            children.select_nth_unstable_by_key(self.width, |child| child.priority);
            children.truncate(self.width);
        }
        self.spare_boards.clear();
        for child in &children {
            let (parent, start) = (usize::from(child.link / 4), self.spare_boards.len());
            self.spare_boards.extend_from_slice(&self.boards[parent * count..][..count]);
            self.spare_boards.swap(start + usize::from(self.nodes[parent].gap), start + usize::from(child.gap));
        }
        std::mem::swap(&mut self.boards, &mut self.spare_boards);
        self.links.push(children.iter().map(|child| child.link).collect());
        self.best = children
            .iter()
            .enumerate()
            .map(|(index, child)| (child.priority, self.links.len(), index))
            .fold(self.best, Ord::min);
        self.nodes = children;
        if self.nodes.is_empty() || self.links.len() > self.best.1 + PATIENCE {
            self.insist();
        }
        None
    }

    /// A few stray tiles can be worth less than the trouble of fetching them. So the search goes
    /// back to its best board, and there they count for more, until they are home.
    fn insist(&mut self) {
        let (moves, mut board) = (self.moves_to(self.best.1, self.best.2), self.start.clone());
        moves[self.made.len()..].iter().for_each(|dir| _ = board.play(dir));
        let strays: Vec<_> = board
            .tiles()
            .iter()
            .filter(|&(at, &tile)| tile != 0 && board.home(tile) != at)
            .map(|(_, &tile)| tile)
            .collect();
        let first = strays
            .iter()
            .map(|&tile| board.home(tile))
            .max_by_key(|home| home.distance(board.home(0)))
            .unwrap_or_default();
        for tile in strays.into_iter().filter(|&tile| board.home(tile).distance(first) <= 2) {
            self.urgency[usize::from(tile)] += 3;
        }
        self.urgency[0] += 2;
        *self = Beam::resume(board, moves, std::mem::take(&mut self.urgency), self.width);
    }

    fn moves_to(&self, length: usize, mut node: usize) -> Vec<Dir> {
        let back = self.links[..length].iter().rev().map(|links| {
            let link = usize::from(links[node]);
            node = link / 4;
            Dir::ALL[link % 4]
        });
        let mut moves: Vec<_> = back.collect();
        moves.reverse();
        [&self.made[..], &moves].concat()
    }
}
