//! A fixed amount of work for each solver, with no clock, so that it runs as WebAssembly too.

use gridcade::grid::pos;
use gridcade::rules::daily::Daily;
use gridcade::rules::island::solver::{Outcome, Solver};
use gridcade::rules::slide::{Shuffle, coach::Coach};

const WAREHOUSE: &str = "\
###################
#@   #      #     #
# $  $ $ #$ $ #...#
## # # $    # #...#
#  $  $ ## $  #...#
#   # $   #  $ ...#
#  $  # $     #...#
## # $  #  $# #   #
#   #  #          #
###################";

fn main() {
    let mut coach = Coach::default();
    for (seed, side) in (0..).zip([[4; 12], [5; 12]].concat()) {
        let board = Shuffle::new(pos(side, side), false, seed).finished();
        std::hint::black_box(std::iter::repeat_with(|| coach.solve(&board)).flatten().next());
    }
    let island = gridcade::formats::sokoban::read(WAREHOUSE).unwrap().levels[0].island().unwrap();
    let mut solver = Solver::new(&island, u64::MAX);
    for _ in 0..30_000 {
        if let Some(outcome) = solver.advance() {
            assert!(matches!(outcome, Outcome::Solved(_)));
            solver = Solver::new(&island, u64::MAX);
        }
    }
    for day in 0..4 {
        let mut daily = Daily::new(day, "");
        while !daily.advance() {}
    }
}
