//! Battlefields made from a seed. Each is the same when turned half round, so both sides are equal.

use super::range::Range;
use super::{Battle, Class, Side};
use crate::grid::{Dir, Pos, pos, positions};
use crate::rules::chips::Chip;
use crate::rules::map::{Map, Piece, Role};
use crate::rules::ordered::sort_by_rank;
use crate::rules::rng::Rng;
use std::rc::Rc;

pub const SIDE: i32 = 12;
pub const ARMY: usize = 5;
/// The later half of the tries have no lakes or mountains, so one of them is sure to be joined up.
const TRIES: usize = 60;

/// A square map with `army` soldiers a side, every one of whom can walk to the enemy.
pub fn generate(seed: u64, side: i32, army: usize) -> Map {
    let mut rng = Rng::new(seed);
    let mut tries = (0..TRIES).map(|tried| scatter(&mut rng, side, army, tried < TRIES / 2));
    tries.find(|map| cut_off(&Battle::new(map.clone(), None)).is_none()).expect("a map with no obstacles is joined up")
}

fn scatter(rng: &mut Rng, side: i32, army: usize, obstacles: bool) -> Map {
    let mut map = Map::new(pos(side, side), Role::Grass);
    let both = |at: Pos| [at, pos(side - 1 - at.x, side - 1 - at.y)];
    let mut posts: Vec<_> = positions(map.size()).collect();
    sort_by_rank(&mut posts, |at| at.distance(pos(side / 6, side - 1 - side / 6)).into());
    posts.truncate(army * 2);
    let is_open = |at: Pos| !both(at).iter().any(|at| posts.contains(at));
    let anywhere = |rng: &mut Rng| pos(rng.below(side as usize) as i32, rng.below(side as usize) as i32);
    let patches = (side * side / 140).max(1);

    for _ in 0..2 * patches {
        let (peak, top) = (anywhere(rng), 1 + rng.below(2) as i32);
        let heights = Rc::make_mut(&mut map.heights);
        for at in peak.ring(0, top + 1) {
            let height = (top + 2 - at.distance(peak)).min(top) as u8;
            if heights.get(at).is_some_and(|&old| old < height) {
                both(at).into_iter().for_each(|cell| heights[cell] = height);
            }
        }
    }
    let features = [(Role::Path, 1, 12), (Role::Forest, 4, 3), (Role::Water, 2, 7), (Role::Mountain, 1, 3)];
    for (role, count, length) in features.into_iter().take(if obstacles { 4 } else { 2 }) {
        for _ in 0..count * patches {
            let mut at = anywhere(rng);
            for _ in 0..length {
                if is_open(at) && map.role(at) == Role::Grass && (role != Role::Water || map.height(at) == 0) {
                    both(at).into_iter().for_each(|cell| map.set_role(cell, role));
                }
                at = at + rng.pick(&Dir::ALL);
            }
        }
    }
    for chip in [Chip::Barrel, Chip::Barrel, Chip::Crate].into_iter().filter(|_| obstacles) {
        let at = anywhere(rng);
        if at.around().all(is_open)
            && map.role(at).is_ground()
            && map.role(at) != Role::Water
            && map.pieces.iter().all(|piece| piece.0 != at)
            && both(at)[1] != at
        {
            map.pieces.extend(both(at).map(|cell| (cell, Piece::Chip(chip))));
        }
    }
    for index in 0..army {
        let class = if index < 2 {
            [Class::Blade, Class::Archer][index]
        } else {
            rng.pick(&Class::ALL[..if index % 5 == 4 { 5 } else { 4 }])
        };
        let cells = both(posts.swap_remove(rng.below(posts.len())));
        map.pieces.extend(Side::BOTH.map(|side| (cells[side as usize], Piece::Soldier(side, class))));
    }
    map
}

/// A unit that stands where nobody can, or that has no way to the first ally.
pub fn cut_off(battle: &Battle) -> Option<Pos> {
    let first = battle.units.iter().find(|unit| unit.side == Side::Ally)?;
    let walks = Range::new(battle.map.size(), first.at, i16::MAX.into(), |from, to| battle.step_cost(from, to));
    let cells = || battle.units.iter().map(|unit| unit.at);
    cells().find(|&at| battle.cost(at).is_none()).or_else(|| cells().find(|&at| walks.points_left(at).is_none()))
}
