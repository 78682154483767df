//! Where a map's cells lie in the world, seen from above or isometric.

use super::{Area, xy};
use crate::grid::{Pos, pos, positions};
use crate::rules::map::{MAX_HEIGHT, Map, Role, Shape};
use macroquad::math::{Rect, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    pub shape: Shape,
    /// The size of a cell, or of the box around its diamond or hexagon.
    pub cell: Vec2,
}

impl Projection {
    pub const TOP_DOWN: Projection = Projection { shape: Shape::SQUARE, cell: vec2(16.0, 16.0) };
    pub const ISOMETRIC: Projection = Projection { shape: Shape::Isometric, cell: vec2(64.0, 32.0) };

    pub fn of(map: &Map) -> Projection {
        Projection { shape: map.shape, cell: xy(map.cell) }
    }

    /// How a game shows a map: in its own usual way, unless the map has art that was drawn for another.
    pub fn playing(map: &Map, usual: Projection) -> Projection {
        if map.tilesets.is_empty() { usual } else { Projection::of(map) }
    }

    pub fn is_isometric(&self) -> bool {
        self.shape == Shape::Isometric
    }

    /// World pixels to a pixel of the built-in art.
    pub fn grain(&self) -> f32 {
        self.cell.x / if self.is_isometric() { 32.0 } else { 16.0 }
    }

    /// How far one step of height lifts a cell.
    pub fn rise(&self) -> f32 {
        if self.is_isometric() { self.cell.y / 2.0 } else { 0.0 }
    }

    /// From one column and row to the next, where the cells are not diamonds.
    fn pitch(&self) -> Vec2 {
        let Shape::Staggered { columns, side, .. } = self.shape else { return self.cell };
        // As Tiled does, this rounds the cell down to even sides.
        let (mut pitch, side, across) =
            ((self.cell / 2.0).floor() * 2.0, side.unwrap_or(0) as f32, usize::from(!columns));
        pitch[across] = (((pitch[across] - side) / 2.0).trunc() + side).max(1.0);
        pitch
    }

    /// The middle of a cell, which may be part of the way between two.
    pub fn place(&self, at: Vec2, height: f32) -> Vec2 {
        match self.shape {
            Shape::Isometric => vec2(at.x - at.y, at.x + at.y - height) * self.cell / 2.0,
            Shape::Orthogonal { .. } => at * self.cell,
            Shape::Staggered { columns, even, .. } => {
                let (along, mut shifted) = (usize::from(columns), at);
                shifted[along] += ((at[1 - along] as i32 + i32::from(even)) & 1) as f32 / 2.0;
                shifted * self.pitch()
            }
        }
    }

    /// The middle of the top of a cell of a map.
    pub fn top(&self, map: &Map, at: Pos) -> Vec2 {
        self.place(xy(at), map.height(at).into())
    }

    /// The cell under a point of flat ground.
    pub fn cell_at(&self, point: Vec2) -> Pos {
        let flat = point / self.pitch();
        let at = (if self.is_isometric() { vec2(flat.y + flat.x, flat.y - flat.x) } else { flat } + 0.5).floor();
        let at = pos(at.x as i32, at.y as i32);
        let distance = |near: &Pos| ((self.place(xy(*near), 0.0) - point) / self.cell).length_squared().to_bits();
        if matches!(self.shape, Shape::Staggered { .. }) { at.around().min_by_key(distance).unwrap_or(at) } else { at }
    }

    /// The cell whose top or side is seen at a point. It may be off the map.
    pub fn pick(&self, map: &Map, point: Vec2) -> Pos {
        let lowered = |pixels: i32| (self.cell_at(point + vec2(0.0, pixels as f32)), pixels as f32);
        let mut front_to_back = (0..=(f32::from(MAX_HEIGHT) * self.rise()) as i32).rev().map(lowered);
        front_to_back
            .find(|&(at, lift)| f32::from(map.height(at)) * self.rise() >= lift)
            .map_or(pos(-1, -1), |(at, _)| at)
    }

    /// The box around a flat map.
    pub fn bounds(&self, size: Pos) -> Rect {
        let corner = |x: i32, y: i32| Rect::at(self.place(xy(pos(x, y)), 0.0) - self.cell / 2.0, self.cell);
        let (right, bottom) = (size.x - 1, size.y - 1);
        let ends = |last: i32| [0, 1.min(last), (last - 1).max(0), last];
        ends(right).into_iter().flat_map(|x| ends(bottom).map(|y| corner(x, y))).fold(corner(0, 0), Rect::combine_with)
    }

    /// The box around all that is not sea, with room for the shore and for what stands on it.
    pub fn land(&self, map: &Map) -> Rect {
        let is_land = |at: &Pos| !map.tilesets.is_empty() || map.role(*at) != Role::Water;
        let tops =
            positions(map.size()).filter(is_land).map(|at| Rect::at(self.top(map, at) - self.cell / 2.0, self.cell));
        let land = tops.reduce(Rect::combine_with).unwrap_or(self.bounds(map.size()));
        let (margin, headroom) = (5.0 * self.grain(), self.rise());
        Rect::new(land.x, land.y - headroom, land.w, land.h + headroom).inset(-margin)
    }

    /// The cells whose middles may lie in an area of flat ground, row by row.
    pub fn cells_in(self, area: Rect) -> impl Iterator<Item = Pos> {
        let (first, last) =
            ((area.point() / self.pitch()).floor(), ((area.point() + area.size()) / self.pitch()).ceil());
        let (left, top, right, bottom) = (first.x as i32, first.y as i32, last.x as i32, last.y as i32);
        let rows = if self.is_isometric() { top - right..=bottom - left } else { top..=bottom };
        let columns = move |y: i32| {
            if self.is_isometric() {
                (2 * left + y).max(2 * top - y)..=(2 * right + y).min(2 * bottom - y)
            } else {
                left..=right
            }
        };
        rows.flat_map(move |y| columns(y).map(move |x| pos(x, y)))
    }
}
