//! Which part of a world is seen, and how large.

use super::Area;
use super::context::Screen;
use super::input::Input;
use macroquad::math::{Rect, Vec2};

/// Device pixels to a pixel of art. Past 1 they go by halves.
const STEPS: [f32; 17] =
    [1. / 64., 1. / 32., 1. / 16., 0.125, 0.25, 0.5, 1., 2., 3., 4., 5., 6., 7., 8., 10., 12., 16.];
/// How much of the way to what it follows the camera goes in a second, as a rate of decay.
const FOLLOW_RATE: f32 = 9.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// The part of the screen that the world is centred in.
    pub area: Rect,
    pub centre: Vec2,
    /// Device pixels to a pixel of the world.
    pub zoom: f32,
    /// World pixels to a pixel of art, unless the art is a player's own and keeps its sharpness.
    pub grain: Option<f32>,
    scale: f32,
}

impl Camera {
    /// Shows all of `bounds` in `area`, as large as a whole step allows.
    pub fn fit(bounds: Rect, area: Rect, screen: &Screen, grain: Option<f32>) -> Camera {
        let unit = grain.unwrap_or(1.0);
        let room = (area.size() * screen.scale / bounds.size() * unit).min_element().min(screen.scale * 3.0);
        let step = STEPS.into_iter().rfind(|&step| step <= room).unwrap_or(STEPS[0]);
        Camera { area, centre: bounds.center(), zoom: step / unit, grain, scale: screen.scale }
    }

    /// Shows `centre` in the middle of `area` at any zoom.
    pub fn free(centre: Vec2, area: Rect, screen: &Screen, zoom: f32) -> Camera {
        Camera { area, centre, zoom, grain: None, scale: screen.scale }
    }

    /// Whether it was made for this area on this screen.
    pub fn suits(&self, area: Rect, screen: &Screen) -> bool {
        self.area == area && self.scale == screen.scale
    }

    /// Where the world's origin is, in whole device pixels.
    fn origin(&self) -> Vec2 {
        (self.area.center() * self.scale - self.centre * self.zoom).round()
    }

    pub fn to_world(&self, at: Vec2) -> Vec2 {
        (at * self.scale - self.origin()) / self.zoom
    }

    pub fn to_screen(&self, at: Vec2) -> Vec2 {
        (at * self.zoom + self.origin()) / self.scale
    }

    /// The part of the world behind a part of the screen.
    pub fn sees(&self, area: Rect) -> Rect {
        Rect::at(self.to_world(area.point()), area.size() * self.scale / self.zoom)
    }

    /// Zooms by whole steps, and keeps what is under `at` there.
    pub fn zoom_by(&mut self, steps: i32, at: Vec2) {
        let (unit, before) = (self.grain.unwrap_or(1.0), self.to_world(at));
        let step = STEPS.iter().position(|&step| step >= self.zoom * unit).unwrap_or(0);
        self.zoom = STEPS[step.saturating_add_signed(steps as isize).min(STEPS.len() - 1)] / unit;
        self.centre += before - self.to_world(at);
    }

    /// Pans and zooms as `input` asks, without losing sight of `bounds`. Returns whether it asked.
    pub fn steer(&mut self, input: &Input, bounds: Rect) -> bool {
        let too_small = (bounds.size() * self.zoom / (self.area.size() * self.scale)).max_element() < 0.5;
        match *input {
            Input::Pan(by) => self.centre -= by * self.scale / self.zoom,
            Input::Zoom(steps, at) if steps > 0 || !too_small => self.zoom_by(steps, at.unwrap_or(self.area.center())),
            _ => return false,
        }
        self.centre = self.centre.clamp(bounds.point(), bounds.point() + bounds.size());
        true
    }

    /// Drifts so that `point` is well inside the area, along each axis where `bounds` does not fit.
    /// Returns whether it has further to go.
    pub fn follow(&mut self, point: Vec2, bounds: Rect, seconds: f32) -> bool {
        let half = self.sees(self.area).size() / 2.0;
        let spare = (bounds.size() / 2.0 - half).max(Vec2::ZERO);
        let wanted = self
            .centre
            .clamp(point - half * 0.4, point + half * 0.4)
            .clamp(bounds.center() - spare, bounds.center() + spare);
        let far = (wanted - self.centre).length() * self.zoom > 1.0;
        self.centre = if far { wanted.lerp(self.centre, (-FOLLOW_RATE * seconds).exp()) } else { wanted };
        far
    }

    pub fn shaken(&self, by: Vec2) -> Camera {
        Camera { centre: self.centre + by, ..*self }
    }
}
