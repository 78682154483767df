//! How far a unit can go, and by which route.

use crate::grid::{Dir, Grid, Pos, pos};

/// The move points left on arriving at each cell.
pub struct Range {
    /// Covers only the square that the points could reach, whose top left cell is `corner`.
    left: Grid<Option<Arrival>>,
    corner: Pos,
    points: i32,
}

#[derive(Clone, Copy)]
struct Arrival {
    points: i16,
    /// The way back: toward the neighbour with the most points, first in `Dir::ALL` on a tie.
    back: Dir,
}

impl Range {
    /// `cost` gives the points that a step takes, at least 1, or nothing where it is forbidden.
    pub fn new(size: Pos, start: Pos, points: i32, cost: impl Fn(Pos, Pos) -> Option<i32>) -> Range {
        Range::from_any(size, &[start], points, cost)
    }

    /// The range of a unit that could set out from any of several cells.
    pub fn from_any(size: Pos, starts: &[Pos], points: i32, cost: impl Fn(Pos, Pos) -> Option<i32>) -> Range {
        let points = points.clamp(0, i16::MAX.into());
        let span = |along: fn(&Pos) -> i32, side: i32| {
            let first = (starts.iter().map(along).min().unwrap_or(0) - points).max(0);
            (first, ((starts.iter().map(along).max().unwrap_or(0) + points + 1).min(side) - first).max(0))
        };
        let ((left, width), (top, height)) = (span(|at| at.x, size.x), span(|at| at.y, size.y));
        let mut range = Range { left: Grid::new(pos(width, height), None), corner: pos(left, top), points };
        let mut queue = Vec::with_capacity(range.left.cells().len());
        queue.extend(
            starts.iter().filter(|&&start| range.offer(start, points, Dir::Down)).map(|&start| (start, points)),
        );
        // Costs are small, so few cells are improved twice and a plain queue beats a heap.
        let mut next = 0;
        while let Some(&(from, points)) = queue.get(next) {
            next += 1;
            for dir in Dir::ALL {
                let to = from + dir;
                if range
                    .left
                    .get(range.local(to))
                    .is_some_and(|known| known.is_none_or(|k| i32::from(k.points) < points))
                    && let Some(cost) = cost(from, to).filter(|&cost| cost <= points)
                    && range.offer(to, points - cost, dir.opposite())
                    && points > cost
                {
                    queue.push((to, points - cost));
                }
            }
        }
        range
    }

    /// Notes one way into a cell. Returns whether it leaves more points than any before.
    fn offer(&mut self, at: Pos, points: i32, back: Dir) -> bool {
        let (at, points) = (self.local(at), points as i16);
        let Some(&known) = self.left.get(at) else { return false };
        let better = known.is_none_or(|known| points > known.points);
        if better || known.is_some_and(|known| points == known.points && (back as u8) < known.back as u8) {
            self.left[at] = Some(Arrival { points, back });
        }
        better
    }

    fn local(&self, at: Pos) -> Pos {
        pos(at.x - self.corner.x, at.y - self.corner.y)
    }

    fn arrival(&self, at: Pos) -> Option<Arrival> {
        *self.left.get(self.local(at))?
    }

    pub fn points_left(&self, at: Pos) -> Option<i32> {
        self.arrival(at).map(|arrival| arrival.points.into())
    }

    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        let reached = self.left.iter().filter(|(_, arrival)| arrival.is_some());
        reached.map(|(at, _)| pos(at.x + self.corner.x, at.y + self.corner.y))
    }

    /// The steps to a cell in walking order, found backward. A cell out of range has none.
    pub fn route(&self, mut at: Pos) -> Vec<Dir> {
        let mut route = Vec::new();
        while let Some(arrival) = self.arrival(at).filter(|arrival| i32::from(arrival.points) < self.points) {
            route.push(arrival.back.opposite());
            at = at + arrival.back;
        }
        route.reverse();
        route
    }
}

/// A route in keypad digits: 2 down, 4 left, 6 right, 8 up.
pub fn digits(route: &[Dir]) -> String {
    route.iter().map(|&dir| char::from(b'2' + 2 * dir as u8)).collect()
}

pub fn from_digits(route: &str) -> Vec<Dir> {
    route.chars().filter_map(|digit| Some(Dir::ALL["2468".find(digit)?])).collect()
}
