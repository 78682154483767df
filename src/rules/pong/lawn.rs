//! Any map as an arcade court: what is solid deflects the ball, and the ball shoves the chips.

use super::{BALL, Ball, Event};
use crate::grid::{Dir, Pos, pos, positions};
use crate::rules::chips::{Chip, Field};
use crate::rules::map::{Map, Piece, Role};

pub const CELL: f32 = 16.0;
const SMALLEST: Pos = pos(22, 11);
/// A larger map is cut down to its middle.
const LARGEST: Pos = pos(40, 22);
/// Columns of bare sand at each end, where the rackets run.
const RUNWAY: i32 = 3;

pub fn plain() -> Field {
    from_map(&Map::new(pos(1, 1), Role::Grass))
}

pub fn from_map(map: &Map) -> Field {
    let size = pos((map.size().x + 2 * RUNWAY).clamp(SMALLEST.x, LARGEST.x), map.size().y.clamp(SMALLEST.y, LARGEST.y));
    let (source, mut lawn) = (Field::new(map), Map::new(size, Role::Grass));
    for at in positions(size) {
        let from = pos(at.x - (size.x - map.size().x) / 2, at.y - (size.y - map.size().y) / 2);
        if at.x < RUNWAY || at.x >= size.x - RUNWAY {
            lawn.set_role(at, Role::Sand);
        } else if map.contains(from) {
            lawn.set_role(at, source.ground(from));
            lawn.pieces.extend(source.chip(from).map(|chip| (at, Piece::Chip(chip))));
        }
    }
    Field::new(&lawn)
}

fn is_solid(ground: Role) -> bool {
    matches!(ground, Role::Mountain | Role::Forest | Role::Wall | Role::Gate)
}

/// Moves the ball by at most a pixel, an axis at a time. Only a cell that it newly touches stops
/// it, so a ball that is served inside something flies out.
pub(super) fn fly(ball: &mut Ball, distance: f32, lawn: &mut Field, events: &mut Vec<Event>) {
    for axis in 0..2 {
        let (step, size) = (ball.heading[axis] * distance, lawn.chips.size());
        let front = |moved: f32| ((ball.at[axis] + moved + BALL / 2.0 * step.signum()) / CELL).floor() as i32;
        let touched = [-0.49, 0.49].map(|side| {
            let across = ((ball.at[1 - axis] + side * BALL) / CELL).floor() as i32;
            if axis == 0 { pos(front(step), across) } else { pos(across, front(step)) }
        });
        let blocks = |at: &Pos| lawn.chips.contains(*at) && (is_solid(lawn.ground(*at)) || lawn.chip(*at).is_some());
        let Some(cell) = touched.into_iter().filter(|_| front(step) != front(0.0)).find(blocks) else {
            ball.at[axis] += step;
            continue;
        };
        (ball.heading[axis], ball.spin) = (-ball.heading[axis], 0.0);
        let (dir, mut happened) =
            ([[Dir::Left, Dir::Right], [Dir::Up, Dir::Down]][axis][usize::from(step > 0.0)], Vec::new());
        if lawn.chip(cell) == Some(Chip::Barrel) {
            lawn.explode(cell, &mut happened);
        } else {
            lawn.shove(
                cell,
                dir,
                |ground, at| is_solid(ground) || at.x < RUNWAY || at.x >= size.x - RUNWAY,
                &mut happened,
            );
        }
        events.extend([Event::Wall].into_iter().chain(happened.into_iter().map(Event::Chip)));
    }
}
