//! Times of unhelped solves from a full shuffle, and the figures that speed-solvers keep.

use crate::grid::Pos;
use crate::rules::ordered::sort_by_rank;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solve {
    /// Names the attempt, so that it is recorded once however often it is undone and solved again.
    pub id: u64,
    /// Seconds since 1970.
    pub when: u64,
    pub size: Pos,
    pub milliseconds: u32,
    pub moves: u32,
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Records(pub Vec<Solve>);

impl Records {
    pub fn add(&mut self, solves: impl IntoIterator<Item = Solve>) {
        let mut known: HashSet<_> = self.0.iter().map(|solve| solve.id).collect();
        self.0.extend(solves.into_iter().filter(|solve| known.insert(solve.id)));
        sort_by_rank(&mut self.0, |solve| solve.when as i64);
    }

    pub fn of(&self, size: Pos) -> impl Iterator<Item = &Solve> {
        self.0.iter().filter(move |solve| solve.size == size)
    }

    pub fn times(&self, size: Pos) -> Vec<u32> {
        self.of(size).map(|solve| solve.milliseconds).collect()
    }
}

/// The mean of the last `count` times, without the best and the worst of them.
pub fn average(times: &[u32], count: usize) -> Option<u32> {
    let last = times.get(times.len().checked_sub(count)?..)?;
    let sum: u64 = last.iter().map(|&time| u64::from(time)).sum();
    Some(((sum - u64::from(*last.iter().min()?) - u64::from(*last.iter().max()?)) / (count as u64 - 2)) as u32)
}
