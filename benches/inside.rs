//! What only the inside of the program can time. It prints a name and its figures on each line.
//! Usage: inside FOLDER SEED COSTS, where COSTS is a digit for each cell of a 32×32 map.

use gridcade::kit::input::{Event, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::kit::shelf::Shelf;
use gridcade::kit::store::Store;
use gridcade::platform::{Arrival, Storage};
use gridcade::rules::daily::Daily;
use gridcade::rules::history::Game;
use gridcade::rules::island::solver::Hint;
use gridcade::rules::rng::Rng;
use gridcade::rules::tactics::opponent::{Wits, next_orders};
use gridcade::rules::tactics::range::Range;
use gridcade::rules::tactics::{Battle, skirmish};
use gridcade::scenes::Stage;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1e3
}

fn stage(folder: &Path, seed: u64) -> Stage {
    let saves = folder.join("inside");
    let _ = std::fs::remove_dir_all(&saves);
    Stage::new(Cx::new(Screen::new(vec2(1280.0, 720.0), 1.0), Store::new(Storage::at(saves)), seed))
}

/// The time of one frame's update, with its input.
fn frame(stage: &mut Stage, events: &[Event]) -> f64 {
    stage.cx.requests.clear();
    milliseconds(|| {
        events.iter().for_each(|event| stage.event(event));
        stage.tick(1.0 / 60.0);
    })
}

fn press(key: Key) -> [Event; 2] {
    [Event::KeyDown(key), Event::KeyUp(key)]
}

fn open(folder: &Path, name: &str, seed: u64) -> Stage {
    let mut stage = stage(folder, seed);
    let arrival = Arrival::Files(vec![folder.join(name).display().to_string()]);
    println!("open {name}\t{}", milliseconds(|| stage.arrive(arrival)) + frame(&mut stage, &[]));
    stage
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let (folder, seed) = (Path::new(&arguments[1]), arguments[2].parse().expect("a seed"));
    let mut rng = Rng::new(seed);

    let costs: Vec<_> = arguments[3].bytes().map(|digit| i32::from(digit - b'0')).collect();
    let cost = |_, to: Pos| {
        let inside = (0..32).contains(&to.x) && (0..32).contains(&to.y);
        inside.then(|| costs[(to.y * 32 + to.x) as usize]).filter(|&cost| cost > 0)
    };
    let ranges = || (0..102_400).map(|index| Range::new(pos(32, 32), pos(index % 32, index / 32 % 32), 8, cost));
    let time = milliseconds(|| ranges().for_each(|range| drop(black_box(range))));
    println!("range\t{}\t{}", time / 102.4, ranges().map(|range| range.cells().count()).sum::<usize>());

    let mut battle = Battle::new(skirmish::generate(seed, 32, 20), None);
    let mut turn = || {
        let side = battle.side;
        while battle.side == side && battle.winner().is_none() {
            next_orders(&battle, Wits::Cunning).iter().for_each(|order| _ = battle.play(order));
        }
    };
    println!("turn\t{}", (0..10).map(|_| milliseconds(&mut turn)).fold(0.0, f64::max));

    let mut daily = |_| {
        let mut daily = Daily::new(rng.below(30_000) as u32, "");
        milliseconds(|| while !daily.advance() {})
    };
    println!("daily\t{}", (0..10).map(&mut daily).fold(0.0, f64::max));

    let shelf = Shelf::built_in();
    let hint = |index| {
        let mut hint = Hint::new(&History::new(shelf.island(index).expect("a sound level")), Vec::new());
        milliseconds(|| while hint.advance().is_none() {})
    };
    println!("hint\t{}", (0..shelf.count()).map(hint).fold(0.0, f64::max));

    for game in Title::ALL {
        let mut stage = stage(folder, seed);
        stage.play(game);
        let worst = (0..1800).map(|index| {
            let at = (vec2(rng.signed(), rng.signed()) / 4.0 + 0.5) * stage.cx.screen.rect().size();
            match (index % 6, rng.below(8)) {
                (1.., _) => frame(&mut stage, &[]),
                (_, 0) => frame(&mut stage, &press(Key::Letter(if game == Title::Tactics { 'e' } else { 'h' }))),
                (_, 1..4) => frame(&mut stage, &[Event::Down(Pointer::Mouse, at), Event::Up(Pointer::Mouse, at)]),
                _ => frame(&mut stage, &press(Key::Arrow(rng.pick(&Dir::ALL)))),
            }
        });
        println!("update {game:?}\t{}", worst.fold(0.0, f64::max));
    }

    for name in ["1000.xsb", "10000.xsb", "324.tmj"] {
        open(folder, name, seed);
    }
    let mut builder = open(folder, "1024.tmj", seed);
    let strokes = (0..300).map(|_| {
        let [from, to] = [0, 1].map(|_| vec2(320.0, 160.0) + vec2(rng.signed(), rng.signed()) * 100.0);
        let stroke =
            [Event::Down(Pointer::Mouse, from), Event::Move(Pointer::Mouse, to), Event::Up(Pointer::Mouse, to)];
        frame(&mut builder, &stroke)
    });
    println!("stroke\t{}", strokes.fold(0.0, f64::max));
    drop(builder);

    // Each move saves the whole history.
    let mut island = open(folder, "room.xsb", seed);
    for (name, moves) in [(1000, 900), (10_000, 8900)] {
        let mut step = |index: usize| frame(&mut island, &press(Key::Arrow([Dir::Up, Dir::Down][index % 2])));
        (0..moves).for_each(|index| _ = step(index));
        println!("move {name}\t{}", (0..100).map(step).sum::<f64>() / 100.0);
    }
}
