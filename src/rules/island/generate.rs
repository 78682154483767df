//! A fresh puzzle from a seed: crates are pulled away from their goals, as far as they will go.

use super::Island;
use crate::grid::{Dir, Pos, pos, positions};
use crate::rules::chips::Chip;
use crate::rules::map::{Map, Piece, Role};
use crate::rules::rng::Rng;
use std::collections::{HashSet, VecDeque};

const CRATES: usize = 3;
const OBSTACLES: usize = 10;
/// A room is a set of the cells of an 8×8 board. It keeps off the edge, so that shifts never wrap.
const INSIDE: u64 = 0x007e_7e7e_7e7e_7e00;

fn shift(cells: u64, dir: Dir) -> u64 {
    cells.rotate_left((dir.offset().y * 8 + dir.offset().x).rem_euclid(64) as u32)
}

fn flood(mut cells: u64, open: u64) -> u64 {
    loop {
        let more = Dir::ALL.into_iter().fold(cells, |more, dir| more | shift(cells, dir) & open);
        if more == std::mem::replace(&mut cells, more) {
            return cells;
        }
    }
}

fn each(cells: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(cells), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(|rest| rest & rest.wrapping_neg())
}

/// The most pushes that any start needs, with that start's crates and the cells that its hero can reach.
fn farthest(room: u64, goals: u64) -> (u32, u64, u64) {
    let mut queue: VecDeque<_> = each(room & !goals).map(|hero| (0, goals, flood(hero, room & !goals))).collect();
    let (mut seen, mut best) = (HashSet::new(), (0, goals, 0));
    while let Some((pulls, crates, reach)) = queue.pop_front() {
        if !seen.insert((crates, reach)) {
            continue;
        }
        if crates & goals == 0 {
            best = (pulls, crates, reach);
        }
        for dir in Dir::ALL {
            for hero in each(shift(shift(crates, dir) & reach, dir) & reach) {
                let to = shift(hero, dir.opposite());
                let after = crates ^ to ^ shift(to, dir.opposite());
                queue.push_back((pulls + 1, after, flood(hero, room & !after)));
            }
        }
    }
    best
}

/// A random glade among trees with its hardest start, and the fewest pushes that solve that.
pub fn room(rng: &mut Rng, name: &str) -> Option<(u32, Island)> {
    let pick = |rng: &mut Rng, cells: u64| each(cells).nth(rng.below(cells.count_ones() as usize)).unwrap_or(0);
    let open = (0..OBSTACLES).fold(INSIDE, |open, _| open & !pick(rng, open));
    let room = flood(pick(rng, open), open);
    let goals = (0..CRATES).fold(0, |goals, _| goals | pick(rng, room & !goals));
    let (pushes, crates, reach) = farthest(room, goals);
    let (ground, hero) = (rng.pick(&[Role::Grass, Role::Sand, Role::Snow]), pick(rng, reach));
    let mut map = Map { name: name.to_owned(), ..Map::new(pos(8, 8), Role::Water).top_down() };
    for at in positions(map.size()) {
        let has = |cells: u64, at: Pos| {
            (0..8).contains(&at.x) && (0..8).contains(&at.y) && cells >> (at.y * 8 + at.x) & 1 == 1
        };
        if at.around().any(|near| has(room, near)) {
            map.set_role(at, ground);
        }
        if has(goals, at) {
            map.set_role(at, Role::Goal);
        } else if !has(room, at) && map.role(at) == ground {
            map.set_role(at, rng.pick(&[Role::Forest, Role::Forest, Role::Mountain]));
        }
        map.pieces.extend(
            [(crates, Piece::Chip(Chip::Crate)), (hero, Piece::Hero)]
                .into_iter()
                .filter(|piece| has(piece.0, at))
                .map(|piece| (at, piece.1)),
        );
    }
    Some((pushes, Island::new(map).ok()?))
}
