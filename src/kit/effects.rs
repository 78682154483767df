//! Blasts, splashes, sparks and shakes. They are only for show, and have their own generator.

use super::Area;
use super::gfx::Gfx;
use super::sprites::{Art, art, colour};
use crate::rules::rng::Rng;
use macroquad::color::{Color, WHITE};
use macroquad::math::{Rect, Vec2, vec2};

const FRAMES_A_SECOND: f32 = 14.0;
/// Pixels of art a second, each second.
const GRAVITY: f32 = 260.0;
/// Pixels of shake that die away in a second.
const CALMING: f32 = 14.0;

enum Shape {
    Sprite(Art),
    Spark(Color),
    Caption(String, Color),
}

struct Effect {
    shape: Shape,
    at: Vec2,
    velocity: Vec2,
    age: f32,
    life: f32,
}

pub struct Effects {
    list: Vec<Effect>,
    /// World pixels to a pixel of art.
    grain: f32,
    shake: f32,
    rng: Rng,
    /// Without it there are no sparks and no shakes.
    pub motion: bool,
}

impl Effects {
    pub fn new(grain: f32) -> Effects {
        Effects { list: Vec::new(), grain, shake: 0.0, rng: Rng::new(7), motion: true }
    }

    /// Plays the frames of a sprite once.
    pub fn flash(&mut self, name: &str, at: Vec2) {
        let sprite = art(name);
        self.add(Shape::Sprite(sprite), at, Vec2::ZERO, sprite.frames as f32 / FRAMES_A_SECOND);
    }

    pub fn sparks(&mut self, at: Vec2, count: usize, speed: f32, colours: &[Color]) {
        for _ in 0..if self.motion { count } else { 0 } {
            let velocity = vec2(self.rng.signed(), self.rng.signed() - 0.8) * speed;
            let (colour, life) = (self.rng.pick(colours), 0.3 + speed / 200.0 + self.rng.signed() * 0.15);
            self.add(Shape::Spark(colour), at, velocity, life);
        }
    }

    pub fn confetti(&mut self, at: Vec2) {
        self.sparks(at, 70, 110.0, &[colour::GOLD, colour::PAPER, colour::RED, colour::SKY, colour::LIME]);
    }

    /// A number or a word that floats up.
    pub fn caption(&mut self, text: String, at: Vec2, colour: Color) {
        self.add(Shape::Caption(text, colour), at, vec2(0.0, -14.0), 0.9);
    }

    pub fn shake(&mut self, pixels: f32) {
        self.shake = if self.motion { self.shake.max(pixels) } else { 0.0 };
    }

    fn add(&mut self, shape: Shape, at: Vec2, velocity: Vec2, life: f32) {
        self.list.push(Effect { shape, at, velocity, age: 0.0, life });
    }

    pub fn advance(&mut self, seconds: f32) {
        self.shake = (self.shake - CALMING * seconds).max(0.0);
        self.list.retain_mut(|effect| {
            effect.age += seconds;
            effect.age < effect.life
        });
    }

    pub fn is_moving(&self) -> bool {
        self.shake > 0.0 || !self.list.is_empty()
    }

    /// How far the camera is thrown just now.
    pub fn jolt(&self) -> Vec2 {
        (Vec2::from_angle(self.shake * 11.0) * self.shake).round() * self.grain
    }

    pub fn draw(&self, gfx: &Gfx) {
        for Effect { shape, at, velocity, age, life } in &self.list {
            let fall = if matches!(shape, Shape::Spark(_)) { GRAVITY * age * age / 2.0 } else { 0.0 };
            let at = *at / self.grain + *velocity * *age + vec2(0.0, fall);
            let place = |size: Vec2| Rect::at(Rect::around(at, size).point() * self.grain, size * self.grain);
            match shape {
                Shape::Sprite(sprite) => {
                    gfx.stretch(sprite.frame((age * FRAMES_A_SECOND) as usize), place(sprite.size()), WHITE)
                }
                Shape::Spark(colour) => gfx.fill(place(Vec2::splat(if age / life < 0.7 { 2.0 } else { 1.0 })), *colour),
                Shape::Caption(text, colour) => gfx.caption(text, at * self.grain, self.grain, *colour),
            }
        }
    }
}
