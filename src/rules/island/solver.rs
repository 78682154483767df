//! Solves any Island position a step at a time, and turns that into hints.

use super::Island;
use super::paths::Walks;
use super::search::Search;
use super::sokoban::Sokoban;
use crate::grid::Dir;
use crate::rules::history::{Game, History};

/// The most work that one answer of a hint may take. A unit of work is about a microsecond.
pub const HINT_WORK: u64 = 20_000_000;
/// The most for each of the earlier positions that it tries when it looks for how far to undo.
const UNDO_WORK: u64 = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Solved(Vec<Dir>),
    /// Proved: every way was tried or ruled out.
    Unsolvable,
    GaveUp,
}

enum Engine {
    Sokoban(Box<Sokoban>),
    /// The search that knows every chip, and the steps that it has taken.
    Chips(Box<Search>, u64),
}

pub struct Solver {
    start: Island,
    engine: Engine,
    most_work: u64,
}

impl Solver {
    pub fn new(island: &Island, most_work: u64) -> Solver {
        let engine = Sokoban::new(island)
            .map_or_else(|| Engine::Chips(Search::new(island).into(), 0), |sokoban| Engine::Sokoban(sokoban.into()));
        Solver { start: island.clone(), engine, most_work }
    }

    /// Works for a moment. A solution is replayed before it is given.
    pub fn advance(&mut self) -> Option<Outcome> {
        let (outcome, work) = match &mut self.engine {
            Engine::Sokoban(sokoban) => (sokoban.advance(), sokoban.work()),
            Engine::Chips(search, steps) => {
                *steps += 1;
                (search.advance(), *steps * (1 + self.start.field.chips.cells().len() as u64 / 30))
            }
        };
        match outcome {
            Some(Outcome::Solved(moves)) if !self.start.is_solved_by(&moves) => Some(Outcome::GaveUp),
            None if work >= self.most_work => Some(Outcome::GaveUp),
            outcome => outcome,
        }
    }

    pub fn finish(mut self) -> Outcome {
        std::iter::repeat_with(|| self.advance()).flatten().next().expect("the work is bounded")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// The whole way to the win from here.
    Go(Vec<Dir>),
    /// The win is out of reach from here, but not from this many undos back.
    Undo(usize),
    Unsolvable,
    TooHard,
}

/// A solution, and the position that it starts from.
pub type Plan = (Island, Vec<Dir>);

pub struct Hint {
    history: History<Island>,
    plans: Vec<Plan>,
    solver: Solver,
    begun: bool,
    /// How many undos back the solver is working.
    back: usize,
    /// No fewer undos than this are known to help.
    least: usize,
    /// The fewest that are known to.
    enough: Option<usize>,
    proved: bool,
}

impl Hint {
    pub fn new(history: &History<Island>, plans: Vec<Plan>) -> Hint {
        let solver = Solver::new(history.now(), HINT_WORK);
        Hint { history: history.clone(), plans, solver, begun: false, back: 0, least: 0, enough: None, proved: true }
    }

    /// Works for a moment, and gives the advice once it has some.
    pub fn advance(&mut self) -> Option<Advice> {
        let fresh = !std::mem::replace(&mut self.begun, true);
        let known = self.plans.iter().filter(|_| fresh).find_map(|plan| rejoin(&self.solver.start, plan));
        let outcome = match known {
            Some(moves) => Outcome::Solved(moves),
            None => self.solver.advance()?,
        };
        match outcome {
            Outcome::Solved(moves) if self.back == 0 => return Some(Advice::Go(moves)),
            Outcome::GaveUp if self.back == 0 => return Some(Advice::TooHard),
            Outcome::Solved(_) => self.enough = Some(self.back),
            lost => (self.least, self.proved) = (self.back + 1, lost == Outcome::Unsolvable),
        }
        // What can be won could be won before, too. So the step back doubles, and then halves.
        let deepest = self.history.steps_played();
        self.back = match self.enough {
            Some(enough) if enough == self.least => return Some(Advice::Undo(enough)),
            Some(enough) => (self.least + enough) / 2,
            None if self.least > deepest => {
                return Some(if self.proved { Advice::Unsolvable } else { Advice::TooHard });
            }
            None => (2 * self.back).clamp(1, deepest),
        };
        (self.solver, self.begun) = (Solver::new(&self.history.back(self.back), UNDO_WORK), false);
        None
    }
}

/// The rest of a plan, if it passes through a position with these chips that the hero can walk to.
fn rejoin(island: &Island, (start, moves): &Plan) -> Option<Vec<Dir>> {
    let (mut planned, mut last) = (start.clone(), None);
    for (made, dir) in moves.iter().enumerate() {
        if planned.field == island.field && planned.keys == island.keys {
            last = Some((made, planned.hero));
        }
        planned.play(dir);
    }
    let (made, stand) = last?;
    let rest = [Walks::until(island, |at| at == stand).steps_to(stand)?, moves[made..].to_vec()].concat();
    island.is_solved_by(&rest).then_some(rest)
}

/// The steps of a solution up to and with its first push, or first use of a key.
pub fn first_act<'a>(island: &Island, moves: &'a [Dir]) -> &'a [Dir] {
    let (mut after, mut events) = (island.clone(), Vec::new());
    let acts = |dir: &Dir| after.step(*dir, &mut events) && !events.is_empty();
    &moves[..moves.iter().position(acts).map_or(moves.len(), |last| last + 1)]
}
