//! A game in progress is its start plus its moves. Undo, saves and replays all use this.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

/// A position is kept every so many steps, so that undo replays only a few.
const CHECKPOINT_EVERY: usize = 64;
/// Past this many, the older half are thinned out. Undo makes them again as it gets there.
const MOST_CHECKPOINTS: usize = 24;

/// A position. `play` is the only thing that changes it.
pub trait Game: Clone + PartialEq + Serialize + DeserializeOwned {
    type Move: Clone + Serialize + DeserializeOwned;

    /// Makes a move. An illegal one returns false and changes nothing.
    fn play(&mut self, mv: &Self::Move) -> bool;

    /// Whether its parts fit together. A position from a damaged or forged file may not.
    fn is_sound(&self) -> bool {
        true
    }
}

/// What one undo takes back.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
enum Step<G: Game> {
    Play(Vec<G::Move>),
    Restart,
    New(#[serde(deserialize_with = "sound")] G),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct History<G: Game> {
    #[serde(deserialize_with = "sound")]
    start: G,
    steps: Vec<Step<G>>,
    /// How many of the steps stand. The rest can be redone.
    done: usize,
    #[serde(deserialize_with = "sound")]
    now: G,
    /// Positions with the number of steps that lead to them, in order.
    #[serde(skip)]
    checkpoints: Vec<(usize, G)>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Journal<G: Game> {
    steps: Vec<Step<G>>,
    done: usize,
}

/// Reads a position, and refuses one that is not sound.
pub fn sound<'de, G: Game, D: Deserializer<'de>>(source: D) -> Result<G, D::Error> {
    Some(G::deserialize(source)?).filter(G::is_sound).ok_or_else(|| D::Error::custom("its parts do not fit together"))
}

impl<G: Game> History<G> {
    pub fn new(start: G) -> Self {
        History { now: start.clone(), start, steps: Vec::new(), done: 0, checkpoints: Vec::new() }
    }

    /// Checks a loaded history. If its moves no longer lead to its position, because the rules
    /// have changed since it was stored, the position is kept and becomes the start.
    pub fn verified(mut self) -> Self {
        let (stored, done) = (std::mem::replace(&mut self.now, self.start.clone()), self.done);
        self.done = 0;
        self.seek(done);
        if self.done == done && self.now == stored { self } else { History::new(stored) }
    }

    /// The steps alone, which are quick to save however large the positions are.
    pub fn journal(&self) -> Journal<G> {
        Journal { steps: self.steps.clone(), done: self.done }
    }

    /// Takes up a later journal of this same history.
    pub fn catch_up(&mut self, journal: Journal<G>) {
        *self = History { steps: journal.steps, ..History::new(self.start.clone()) };
        self.seek(journal.done);
    }

    pub fn now(&self) -> &G {
        &self.now
    }

    /// The position that Restart goes back to.
    pub fn start(&self) -> &G {
        let starts = self.steps[..self.done].iter().rev();
        let mut starts = starts.filter_map(|step| if let Step::New(start) = step { Some(start) } else { None });
        starts.next().unwrap_or(&self.start)
    }

    /// The moves that lead from `start` to `now`.
    pub fn moves(&self) -> impl Iterator<Item = &G::Move> {
        self.steps[self.done - self.steps_played()..self.done]
            .iter()
            .flat_map(|step| if let Step::Play(moves) = step { &moves[..] } else { &[] })
    }

    /// How many undos lead back to `start`.
    pub fn steps_played(&self) -> usize {
        self.steps[..self.done].iter().rev().take_while(|step| matches!(step, Step::Play(_))).count()
    }

    /// The position some undos ago.
    pub fn back(&self, undos: usize) -> G {
        let mut earlier = self.clone();
        earlier.seek(self.done.saturating_sub(undos));
        earlier.now
    }

    /// Makes the moves as one step. If any is illegal, none is made.
    pub fn play(&mut self, moves: &[G::Move]) -> bool {
        let mut next = self.now.clone();
        let legal = !moves.is_empty() && moves.iter().all(|mv| next.play(mv));
        if legal {
            self.record(Step::Play(moves.to_vec()));
            self.arrive(Some(next));
        }
        legal
    }

    pub fn restart(&mut self) -> bool {
        let moved = self.can_restart();
        if moved {
            self.record(Step::Restart);
            self.redo();
        }
        moved
    }

    /// Starts another game. Undo returns to the last one that was played; older ones are let go.
    pub fn begin(&mut self, start: G) {
        let is_new = |step: &Step<G>| matches!(step, Step::New(_));
        if self.steps[..self.done].last().is_some_and(is_new) {
            self.undo();
        }
        if let Some(last) = self.steps[..self.done].iter().rposition(is_new) {
            self.start = self.start().clone();
            self.steps.drain(..=last);
            self.done -= last + 1;
            self.checkpoints.clear();
        }
        self.record(Step::New(start));
        self.redo();
    }

    pub fn can_restart(&self) -> bool {
        matches!(self.steps[..self.done].last(), Some(Step::Play(_)))
    }

    pub fn can_undo(&self) -> bool {
        self.done > 0
    }

    pub fn can_redo(&self) -> bool {
        self.done < self.steps.len()
    }

    pub fn undo(&mut self) -> bool {
        let possible = self.can_undo();
        if possible {
            self.seek(self.done - 1);
        }
        possible
    }

    pub fn redo(&mut self) -> bool {
        let next = match self.steps.get(self.done) {
            None => return false,
            Some(Step::Restart) => self.start().clone(),
            Some(Step::New(start)) => start.clone(),
            Some(Step::Play(moves)) => {
                // These were legal once, so they are made in place, which spares a large map its copy.
                let legal = moves.iter().all(|mv| self.now.play(mv));
                self.arrive(None);
                if !legal {
                    self.seek(self.done - 1);
                    self.steps.truncate(self.done);
                }
                return legal;
            }
        };
        self.arrive(Some(next));
        true
    }

    /// Goes to the position after `done` steps, from the last checkpoint before it.
    pub fn seek(&mut self, done: usize) {
        if done < self.done {
            self.checkpoints.retain(|(at, _)| *at <= done);
            (self.done, self.now) = self.checkpoints.last().cloned().unwrap_or_else(|| (0, self.start.clone()));
        }
        while self.done < done && self.redo() {}
    }

    fn record(&mut self, step: Step<G>) {
        self.steps.truncate(self.done);
        self.steps.push(step);
    }

    fn arrive(&mut self, next: Option<G>) {
        if let Some(next) = next {
            self.now = next;
        }
        self.done += 1;
        if self.done.is_multiple_of(CHECKPOINT_EVERY) {
            self.checkpoints.push((self.done, self.now.clone()));
        }
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            (0..MOST_CHECKPOINTS / 4).for_each(|older| drop(self.checkpoints.remove(older)));
        }
    }
}
