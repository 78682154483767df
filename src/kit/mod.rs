//! What scenes share: input, sprites, text, widgets, the map view, sound and storage.

pub mod backup;
pub mod battle_panels;
pub mod battle_view;
pub mod board_view;
pub mod brushes;
pub mod camera;
pub mod context;
pub mod court_view;
pub mod easel;
pub mod effects;
pub mod export;
pub mod fight;
pub mod font;
pub mod gallery;
pub mod gfx;
pub mod hud;
pub mod input;
pub mod island_view;
pub mod layout;
pub mod map_cache;
pub mod opening;
pub mod painter;
pub mod pieces;
pub mod progress;
pub mod projection;
pub mod projector;
pub mod reel;
pub mod shelf;
pub mod sound;
pub mod sprites;
pub mod store;
pub mod ui;
pub mod walker;
pub mod widgets;
pub mod words;
pub mod workshop;

/// The names that nearly every scene needs.
pub mod prelude {
    pub use super::camera::Camera;
    pub use super::context::{Cx, Request, Screen, slice};
    pub use super::gfx::{Align, Gfx};
    pub use super::hud;
    pub use super::input::{Device, Input};
    pub use super::progress::Title;
    pub use super::sprites::{art, colour};
    pub use super::ui::{Button, Face, GAP, PAD, Row, Ui, Widget};
    pub use super::words::Word;
    pub use super::{Area, xy};
    pub use crate::grid::{Dir, Pos, pos};
    pub use crate::rules::history::{Game, History};
    pub use macroquad::color::{Color, WHITE};
    pub use macroquad::math::{Rect, Vec2, vec2};
}

use crate::grid::Pos;
use macroquad::math::{Rect, Vec2, vec2};

pub fn xy(at: Pos) -> Vec2 {
    vec2(at.x as f32, at.y as f32)
}

/// Fast at first and gentle at the end, for `t` from 0 to 1.
pub fn ease_out(t: f32) -> f32 {
    1.0 - (1.0 - t.clamp(0.0, 1.0)).powi(2)
}

/// Ways to lay rectangles out, in whole pixels.
pub trait Area {
    fn at(corner: Vec2, size: Vec2) -> Self;
    fn around(centre: Vec2, size: Vec2) -> Self;
    fn inset(&self, by: f32) -> Self;
    /// Takes a strip off the top, and returns it.
    fn cut_top(&mut self, height: f32) -> Self;
    fn cut_bottom(&mut self, height: f32) -> Self;
    fn cut_left(&mut self, width: f32) -> Self;
    fn cut_right(&mut self, width: f32) -> Self;
}

impl Area for Rect {
    fn at(corner: Vec2, size: Vec2) -> Rect {
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    fn around(centre: Vec2, size: Vec2) -> Rect {
        Rect::at((centre - size / 2.0).floor(), size)
    }

    fn inset(&self, by: f32) -> Rect {
        Rect::at(self.point() + by, self.size() - 2.0 * by)
    }

    fn cut_top(&mut self, height: f32) -> Rect {
        (self.y, self.h) = (self.y + height, self.h - height);
        Rect::new(self.x, self.y - height, self.w, height)
    }

    fn cut_bottom(&mut self, height: f32) -> Rect {
        self.h -= height;
        Rect::new(self.x, self.bottom(), self.w, height)
    }

    fn cut_left(&mut self, width: f32) -> Rect {
        (self.x, self.w) = (self.x + width, self.w - width);
        Rect::new(self.x - width, self.y, width, self.h)
    }

    fn cut_right(&mut self, width: f32) -> Rect {
        self.w -= width;
        Rect::new(self.right(), self.y, width, self.h)
    }
}
