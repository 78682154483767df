//! The move ranges of `inside.rs`, by the `pathfinding` crate. It prints microseconds for each, and the cells reached.

use std::hint::black_box;

fn main() {
    let costs: Vec<i32> = std::env::args().nth(1).unwrap().bytes().map(|digit| i32::from(digit - b'0')).collect();
    let steps = |&(x, y): &(i32, i32)| {
        let inside = |&(x, y): &(i32, i32)| (0..32).contains(&x) && (0..32).contains(&y);
        let near = [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)].into_iter().filter(inside);
        near.map(|(x, y)| ((x, y), costs[(y * 32 + x) as usize])).filter(|&(_, cost)| cost > 0)
    };
    let (started, mut cells) = (std::time::Instant::now(), 0);
    for index in 0..102_400 {
        let reach = pathfinding::prelude::dijkstra_reach(&black_box((index % 32, index / 32 % 32)), steps);
        cells += reach.take_while(|reached| reached.total_cost <= 8).count();
    }
    println!("{}\t{cells}", started.elapsed().as_secs_f64() * 1e6 / 102_400.0);
}
