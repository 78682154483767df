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

#[derive(Clone, Copy, Default)]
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
    pull: i32,
    cells: Vec<Pos>,
    across: usize,
    /// By cell of the gap and direction: the cell of the tile that would go that way, or else the gap's.
    sources: [[u8; 4]; 256],
    /// By axis and tile: the row or column of its home, which is the cell before its number.
    lines: [[u8; 257]; 2],
    /// By tile and cell: how bad it is for the tile to be there, and a random number for hashing.
    costs: Vec<(i32, u32)>,
    /// The tiles, from the farthest from the gap's corner to the nearest, and each tile's place in that.
    order: Vec<u8>,
    ranks: [u8; 256],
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
        let ranks =
            std::array::from_fn(|tile| order.iter().position(|&other| usize::from(other) == tile).unwrap_or(0) as u8);
        let source =
            |gap: usize, dir: Dir| cells.get(gap).and_then(|&at| cells.iter().position(|&from| from == at - dir));
        let sources = std::array::from_fn(|gap| Dir::ALL.map(|dir| source(gap, dir).unwrap_or(gap) as u8));
        let home = |tile: usize| cells.get(tile.wrapping_sub(1)).map_or([u8::MAX; 2], |at| [at.y as u8, at.x as u8]);
        let lines = [0, 1].map(|axis| std::array::from_fn(|tile| home(tile)[axis]));
        let mut beam = Beam {
            order,
            ranks,
            sources,
            lines,
            across: size.x as usize,
            pull: PULL * urgency[0],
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

    #[inline(always)]
    fn cost(&self, tile: u8, cell: usize) -> (i32, u32) {
        self.costs.as_slice()[usize::from(tile) * self.cells.len() + cell]
    }

    /// The first tile from a place in the order on that is not home, on the board that `tile_on` reads.
    fn first_stray(&self, from: u8, tile_on: impl Fn(usize) -> u8) -> (u8, u8) {
        let rank = (usize::from(from)..self.order.len())
            .find(|&rank| tile_on(usize::from(self.order[rank]) - 1) != self.order[rank]);
        let cell = rank.and_then(|rank| (0..self.cells.len()).rfind(|&cell| tile_on(cell) == self.order[rank]));
        (rank.unwrap_or(self.order.len()) as u8, cell.unwrap_or(self.cells.len() - 1) as u8)
    }

    /// The cost of the conflicts that a tile on a cell has in its row (axis 0) or column.
    #[inline(always)]
    fn conflicts(&self, board: &[u8], tile: u8, cell: usize, axis: usize) -> i32 {
        let lines = &self.lines[axis];
        let (line, mut cost) = (lines[cell + 1], 0);
        if lines[usize::from(tile)] == line {
            let (mut other, step) =
                if axis == 0 { (usize::from(line) * self.across, 1) } else { (line.into(), self.across) };
            while other < board.len() && lines[other + 1] == line {
                let theirs = board[other];
                let crossed =
                    (lines[usize::from(theirs)] == line) & ((other < cell) == (theirs > tile)) & (theirs != tile);
                (cost, other) = (cost + CONFLICT * i32::from(crossed), other + step);
            }
        }
        cost
    }

    /// A node after the tile on `from` has slid into the gap, along an axis.
    #[inline(always)]
    fn slide(&self, node: &Node, board: &[u8], from: usize, axis: usize) -> Node {
        let (gap, tile, cells) = (usize::from(node.gap), board[from], &self.cells[..]);
        let (before, after) = (self.cost(tile, from), self.cost(tile, gap));
        let conflicts = self.conflicts(board, tile, gap, axis) - self.conflicts(board, tile, from, axis);
        let cost = node.cost + after.0 - before.0 + conflicts;
        let (mut stray, mut broken, rank) = (node.stray, node.broken, self.ranks[usize::from(tile)]);
        if rank <= stray.0 {
            broken = broken + u8::from(usize::from(tile) == from + 1) - u8::from(usize::from(tile) == gap + 1);
            stray.1 = if rank == stray.0 { node.gap } else { stray.1 };
            if broken == 0 {
                let swapped = |cell| if cell == gap || cell == from { gap + from - cell } else { cell };
                (stray, broken) = (self.first_stray(stray.0, |cell| board[swapped(cell)]), 1);
            }
        }
        // Bringing a tile home earns about what the way to the next one will cost.
        let size = self.start.size();
        let way = cells[from].distance(cells[usize::from(stray.1)]) - (size.x + size.y) / 2 * i32::from(stray.0);
        let (priority, hash) = (cost + self.pull * way, node.hash ^ before.1 ^ after.1);
        Node { cost, priority, stray, broken, hash, link: 0, gap: from as u8 }
    }

    /// The best of the boards that are one move on from the beam's, and new.
    fn children(&mut self) -> Vec<Node> {
        let mut seen = std::mem::take(&mut self.seen);
        let (mut children, mut kept) = (vec![Node::default(); self.nodes.len() * 4], 0);
        let (places, seen_slots, boards, count) =
            (&mut children[..], &mut seen[..], &self.boards[..], self.cells.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let back = if self.links.is_empty() { 4 } else { 3 - usize::from(node.link % 4) };
            for dir in 0..4 {
                let from = self.sources[usize::from(node.gap)][dir];
                if from != node.gap && dir != back {
                    let child =
                        self.slide(node, &boards[index * count..][..count], from.into(), usize::from(dir % 3 != 0));
                    places[kept] = Node { link: (index * 4 + dir) as u16, ..child };
                    let slot = &mut seen_slots[child.hash as usize & (seen_slots.len() - 1)];
                    (kept, *slot) = (kept + usize::from(*slot != child.hash), child.hash);
                }
            }
        }
        self.seen = seen;
        if kept > self.width {
            children[..kept].select_nth_unstable_by_key(self.width, |child| child.priority);
        }
        children.truncate(kept.min(self.width));
        children
    }

    /// Takes every board of the beam one move on. Gives the solution once there is one.
    pub fn advance(&mut self) -> Option<Vec<Dir>> {
        if let Some(solved) = self.nodes.iter().position(|node| node.cost == 0) {
            return Some(self.moves_to(self.links.len(), solved));
        }
        let (children, count) = (self.children(), self.cells.len());
        self.spare_boards.resize(children.len() * count, 0);
        let (boards, spare, nodes) = (&self.boards[..], &mut self.spare_boards[..], &self.nodes[..]);
        for (index, child) in children.iter().enumerate() {
            let (parent, board) = (usize::from(child.link / 4), &mut spare[index * count..][..count]);
            board.copy_from_slice(&boards[parent * count..][..count]);
            (board[usize::from(nodes[parent].gap)], board[usize::from(child.gap)]) = (board[usize::from(child.gap)], 0);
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
