//! Solves a file of 4×4 boards with the `slidy` crate, a line for each.

use slidy::puzzle::puzzle::Puzzle;
use slidy::solver::{Solver4x4Stm, solver::Solver as _};

fn main() {
    let (text, mut solver) =
        (std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap(), Solver4x4Stm::default());
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let tiles: Vec<_> = line.split_whitespace().take(16).collect();
        let board: Puzzle = tiles.chunks(4).map(|row| row.join(" ")).collect::<Vec<_>>().join("/").parse().unwrap();
        println!("{}", solver.solve(&board).unwrap());
    }
}
