//! The coach: a solution from any board, and how far each board of a game was from the end.

use super::Board;
use super::beam::Beam;
use super::shortest::{Shortest, Tables};
use crate::grid::Dir;
use crate::rules::history::Game;

/// Boards that a beam looks at for each cell of the puzzle.
const BEAM_WORK: usize = 16_000;

enum Search {
    Shortest(Box<Shortest>),
    Beam(Box<Beam>),
}

/// Works a step at a time, and keeps its tables and its last solution from one question to the next.
#[derive(Default)]
pub struct Coach {
    tables: Option<Tables>,
    search: Option<(Board, usize, Search)>,
    plan: Option<(Board, Vec<Dir>)>,
}

impl Coach {
    /// Whether its solutions for a board are the shortest.
    pub fn is_exact(board: &Board) -> bool {
        Tables::covers(board.size())
    }

    /// Works on a solvable board, and gives the solution once it has one. A board on the way of
    /// the last solution gets the rest of that, so following hints always ends in the win.
    pub fn solve(&mut self, board: &Board) -> Option<Vec<Dir>> {
        if let Some((start, moves)) = &self.plan {
            let mut on_the_way = start.clone();
            let made = (0..=moves.len())
                .find(|&made| (made == 0 || on_the_way.play(&moves[made - 1])) && on_the_way == *board);
            match made {
                Some(made) => return Some(moves[made..].to_vec()),
                None => self.plan = None,
            }
        }
        let moves = self.search(board, usize::MAX)?.expect("a solvable board has a solution");
        self.plan = Some((board.clone(), moves.clone()));
        Some(moves)
    }

    fn search(&mut self, board: &Board, most: usize) -> Option<Option<Vec<Dir>>> {
        self.search.take_if(|search| (&search.0, search.1) != (board, most));
        let search = if Coach::is_exact(board) {
            self.tables.take_if(|tables| tables.size != board.size());
            let Some(tables) = &mut self.tables else {
                return self.tables.replace(Tables::new(board.size())).and(None);
            };
            tables.build().then_some(())?;
            self.search.get_or_insert_with(|| {
                (board.clone(), most, Search::Shortest(Shortest::new(board, tables, most).into()))
            })
        } else {
            self.search.get_or_insert_with(|| {
                (board.clone(), most, Search::Beam(Beam::new(board, BEAM_WORK * board.tiles().cells().len()).into()))
            })
        };
        let found = match &mut search.2 {
            Search::Shortest(search) => search.advance(self.tables.as_ref()?)?,
            Search::Beam(beam) => Some(beam.advance()?),
        };
        self.search = None;
        Some(found)
    }
}

/// The fewest moves from each board of a finished game, worked out from its end backward.
pub struct Review {
    board: Board,
    moves: Vec<Dir>,
    /// From the solved board back to the first that is known.
    distances: Vec<usize>,
}

impl Review {
    pub fn new(solved: &Board, moves: Vec<Dir>) -> Review {
        Review { board: solved.clone(), moves, distances: vec![0] }
    }

    /// Works a little further. Returns whether it is whole.
    pub fn advance(&mut self, coach: &mut Coach) -> bool {
        let Some(last) = self.moves.last() else { return true };
        let (mut before, after) = (self.board.clone(), self.distances[self.distances.len() - 1]);
        before.play(&last.opposite());
        // A move takes a board one nearer or one further, so one bounded search tells which.
        if let Some(nearer) = if after == 0 { Some(None) } else { coach.search(&before, after - 1) } {
            self.distances.push(if nearer.is_some() { after - 1 } else { after + 1 });
            self.board = before;
            self.moves.pop();
        }
        self.moves.is_empty()
    }

    pub fn progress(&self) -> f32 {
        self.distances.len() as f32 / (self.distances.len() + self.moves.len()) as f32
    }

    /// From the first board to the solved one, once they are all known.
    pub fn distances(&self) -> Option<Vec<usize>> {
        self.moves.is_empty().then(|| self.distances.iter().rev().copied().collect())
    }
}
