//! Shows a match of Pong, lying or upright, between two of its ticks.

use super::effects::Effects;
use super::island_view::show_chip_event;
use super::layout::Layout;
use super::prelude::*;
use super::projection::Projection;
use crate::formats::sketch;
use crate::rules::builder::Brush;
use crate::rules::chips::Field;
use crate::rules::map::{Map, Piece, Role};
use crate::rules::pong::lawn::{self, CELL};
use crate::rules::pong::{BALL, Event, Match, SERVE_PAUSE, Style, TICKS_PER_SECOND};
use macroquad::color::BLACK;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const TRAIL: usize = 9;
/// Ticks for which a racket flashes after a hit.
const FLASH: u32 = 5;
/// The room around the court for its shore or its lines.
const BORDER: f32 = 6.0;

pub const PONG_CHOICE: &str = "pong.choice";

/// The kind of match that the player chose last.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PongChoice {
    pub style: Style,
    /// The computer's skill, or nothing for a second player.
    pub rival: Option<usize>,
    /// 0 is the plain lawn, and the rest are `courts`.
    pub court: usize,
}

impl Default for PongChoice {
    fn default() -> Self {
        PongChoice { style: Style::Arcade, rival: Some(0), court: 0 }
    }
}

impl PongChoice {
    pub const RIVALS: [Word; 3] = [Word::Rookie, Word::Regular, Word::Champion];

    pub fn start(&self) -> Match {
        let lawn = || {
            self.court
                .checked_sub(1)
                .and_then(|court| courts().nth(court))
                .map_or_else(lawn::plain, |map| lawn::from_map(&map))
        };
        if self.style == Style::Classic { Match::classic() } else { Match::arcade(lawn()) }
    }
}

pub fn courts() -> impl Iterator<Item = Map> {
    sketch::read_all(include_str!("../../assets/maps/courts.txt")).map(|sketch| sketch.map)
}

pub struct CourtView {
    pub game: Match,
    /// The match a tick ago. What is drawn lies between the two, which is smooth at any frame rate.
    before: Match,
    /// Ticks that are due but not yet played. Counted finely, so that no frame rate gains or loses one.
    due: f64,
    /// On an upright screen the left side is at the bottom.
    pub upright: bool,
    pub effects: Effects,
    trail: VecDeque<Vec2>,
    flashes: [u32; 2],
}

impl CourtView {
    pub fn new(game: Match) -> CourtView {
        CourtView {
            before: game.clone(),
            game,
            due: 0.0,
            upright: false,
            effects: Effects::new(1.0),
            trail: VecDeque::new(),
            flashes: [0; 2],
        }
    }

    /// Plays the ticks that fall in `seconds`, and returns what happened in them.
    pub fn advance(&mut self, seconds: f32, cx: &mut Cx, mut steer: impl FnMut(&Match) -> [f32; 2]) -> Vec<Event> {
        let mut happened = Vec::new();
        self.effects.motion = cx.settings.motion;
        self.effects.advance(seconds);
        self.due += f64::from(seconds) * f64::from(TICKS_PER_SECOND);
        while self.due > 1.0 - 1e-4 {
            self.due -= 1.0;
            self.before = self.game.clone();
            self.flashes = self.flashes.map(|ticks| ticks.saturating_sub(1));
            self.trail.push_front(self.before.ball.at.into());
            self.trail.truncate(TRAIL);
            for event in self.game.tick(steer(&self.before)) {
                self.show(event, cx);
                happened.push(event);
            }
        }
        happened
    }

    fn show(&mut self, event: Event, cx: &mut Cx) {
        let at = self.place(self.before.ball.at.into());
        if let Event::Point { .. } = event {
            self.before.ball = self.game.ball.clone();
            self.trail.clear();
        }
        match event {
            Event::Serve => cx.sound("serve"),
            Event::Wall | Event::Chip(_) => cx.sound("wall"),
            Event::Hit { .. } => cx.sound("racket"),
            Event::Point { side } => cx.sound(["score", "miss"][side]),
        }
        match event {
            _ if self.game.style == Style::Classic => {}
            Event::Hit { side } => {
                self.flashes[side] = FLASH;
                self.effects.sparks(at, 3 + self.game.ball.speed as usize, 50.0, &[colour::GOLD, colour::PAPER]);
                self.effects.shake(self.game.ball.speed / 5.0);
            }
            Event::Wall => self.effects.flash("puff", at),
            Event::Point { .. } => {
                self.effects.flash("splash", at);
                self.effects.sparks(at, 26, 90.0, &[colour::SKY, colour::PAPER]);
                self.effects.shake(3.0);
            }
            Event::Chip(event) => {
                let turn = self.turn();
                show_chip_event(event, |at| (xy(turn(at)) + 0.5) * CELL, &mut self.effects, cx);
            }
            Event::Serve => {}
        }
    }

    fn turned(&self, size: Vec2) -> Vec2 {
        if self.upright { vec2(size.y, size.x) } else { size }
    }

    /// From a cell of the lawn to where it is seen.
    fn turn(&self) -> impl Fn(Pos) -> Pos + use<> {
        let (upright, length) = (self.upright, (self.game.court()[0] / CELL) as i32);
        move |at| if upright { pos(at.y, length - 1 - at.x) } else { at }
    }

    /// From the court's coordinates to the world's.
    fn place(&self, at: Vec2) -> Vec2 {
        if self.upright { vec2(at.y, self.game.court()[0] - at.x) } else { at }
    }

    /// From the world's coordinates to the court's.
    pub fn on_court(&self, at: Vec2) -> Vec2 {
        if self.upright { vec2(self.game.court()[0] - at.y, at.x) } else { at }
    }

    pub fn court(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.turned(self.game.court().into()))
    }

    /// Plain rectangles can be any size, but pixel art must be a whole number of times as large.
    pub fn camera(&self, area: Rect, screen: &Screen) -> Camera {
        let bounds = self.court().inset(-BORDER);
        let room = (area.size() * screen.scale / bounds.size()).min_element();
        let whole = self.game.style == Style::Arcade && room >= 1.0;
        Camera::free(bounds.center(), area, screen, if whole { room.floor() } else { room })
    }

    pub fn draw(&self, gfx: &mut Gfx, camera: &Camera, area: Rect) {
        let classic = self.game.style == Style::Classic;
        gfx.fill(area, if classic { BLACK } else { colour::SEA });
        gfx.window(&camera.shaken(self.effects.jolt()), area, |gfx| {
            if let Some(lawn) = &self.game.lawn {
                self.draw_lawn(gfx, lawn, camera.sees(area));
            }
            self.draw_lines(gfx, classic);
            self.draw_play(gfx, classic);
            self.effects.draw(gfx);
        });
    }

    /// A lawn between stone kerbs, open to the sea at both ends.
    fn draw_lawn(&self, gfx: &mut Gfx, lawn: &Field, seen: Rect) {
        let (cells, kerb, turn) =
            (self.court().size() / CELL, if self.upright { pos(1, 0) } else { pos(0, 1) }, self.turn());
        let mut map = Map::new(pos(cells.x as i32 + 2 * kerb.x, cells.y as i32 + 2 * kerb.y), Role::Grass);
        for at in crate::grid::positions(pos(lawn.chips.size().x, lawn.chips.size().y + 2)).map(|at| at + Dir::Up) {
            let cell = pos(turn(at).x + kerb.x, turn(at).y + kerb.y);
            let role = if lawn.chips.contains(at) { lawn.ground(at) } else { Role::Wall };
            map.paint(&[cell], Brush::Tile(role.into()), None);
            map.pieces.extend(lawn.chip(at).map(|chip| (cell, Piece::Chip(chip))));
        }
        let shift = (0.5 - xy(kerb)) * CELL;
        let mut layout = Layout::new(&map, Projection::TOP_DOWN, gfx.time);
        layout.cells(seen.offset(-shift));
        layout.pieces(seen.offset(-shift));
        let mut sprites = layout.finish();
        sprites.iter_mut().for_each(|sprite| sprite.dest = sprite.dest.offset(shift));
        gfx.placed(None, &sprites);
    }

    fn draw_lines(&self, gfx: &Gfx, classic: bool) {
        let court = Vec2::from(self.game.court());
        let chalk = if classic { WHITE } else { colour::PAPER.with_alpha(0.55) };
        for dash in 0..(court.y / 8.0) as usize {
            gfx.fill(
                Rect::around(self.place(vec2(court.x / 2.0, dash as f32 * 8.0 + 4.0)), self.turned(vec2(2.0, 4.0))),
                chalk,
            );
        }
        if classic {
            for y in [-1.0, court.y + 1.0] {
                gfx.fill(Rect::around(self.place(vec2(court.x / 2.0, y)), self.turned(vec2(court.x, 2.0))), chalk);
            }
            let score = format!("{}:{}", self.game.score[0], self.game.score[1]);
            // Upright, the top of the court is a racket's lane.
            let plate =
                Rect::around(vec2(self.court().w / 2.0, if self.upright { 62.0 } else { 24.0 }), vec2(110.0, 36.0));
            gfx.fill(plate, BLACK);
            return gfx.text(&score, plate, Align::Centre, 3.0, chalk);
        }
        for side in 0..2 {
            let (text, at) =
                (self.game.score[side].to_string(), self.place(court * vec2(0.38 + 0.24 * side as f32, 0.5)));
            gfx.letters(&text, (at - vec2(super::font::width(&text), 9.0) * 2.0).floor(), 4.0, chalk);
        }
    }

    fn draw_play(&self, gfx: &Gfx, classic: bool) {
        let (figures, part) = (self.game.style.figures(), self.due.max(0.0) as f32);
        let centred = |at: Vec2, size: Vec2| Rect::at(self.place(at) - size / 2.0, size);
        let shadow = |area: Rect| gfx.fill(area.inset(1.0).offset(vec2(2.0, 3.0)), colour::SHADOW);
        for side in 0..2 {
            let y = self.before.rackets[side] + (self.game.rackets[side] - self.before.rackets[side]) * part;
            let racket = centred(vec2(self.game.racket_x(side), y), self.turned(figures.racket.into()));
            if classic {
                gfx.fill(racket, WHITE);
            } else {
                shadow(racket);
                gfx.nine_slice(art("racket").frame(if self.flashes[side] > 0 { 2 } else { side }), racket, WHITE);
            }
        }
        let blinks = self.game.wait > SERVE_PAUSE / 3 && self.game.wait / 8 % 2 == 1;
        let ball = centred(Vec2::from(self.before.ball.at).lerp(self.game.ball.at.into(), part), Vec2::splat(BALL));
        if blinks || self.game.winner().is_some() {
        } else if classic {
            gfx.fill(ball, WHITE);
        } else {
            let heat = if self.game.ball.spin.abs() > 0.003 {
                colour::SKY
            } else if self.game.ball.speed > 5.0 {
                colour::ORANGE
            } else {
                colour::PAPER
            };
            for (age, &at) in self.trail.iter().enumerate().filter(|_| self.effects.motion && self.game.wait == 0) {
                let left = 1.0 - age as f32 / TRAIL as f32;
                gfx.fill(centred(at, Vec2::splat((6.0 * left).ceil())), heat.with_alpha(0.7 * left));
            }
            shadow(ball);
            gfx.stretch(art("ball").frame(0), ball, WHITE);
        }
    }
}
