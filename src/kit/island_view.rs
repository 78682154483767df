//! Shows an Island position, and animates the steps that the rules have already made.

use super::ease_out;
use super::effects::Effects;
use super::layout::{Layout, MapArt, Placed};
use super::pieces::chip_art;
use super::prelude::*;
use super::projection::Projection;
use crate::rules::chips::{Chip, Event};
use crate::rules::island::Island;
use crate::rules::map::Role;
use std::collections::VecDeque;

const STEP_SECONDS: f32 = 0.1;
/// Added for each further cell of a slide over ice.
const GLIDE_SECONDS: f32 = 0.05;
/// From one blast of a chain to the next.
const FUSE_SECONDS: f32 = 0.13;
/// However long a walk is, it is shown in about this many seconds.
const LONGEST_WALK: f32 = 1.5;
/// How far the hero leans into what blocks the way, in cells.
const BUMP: f32 = 0.25;

pub struct IslandView {
    /// The position after the step that is being shown.
    pub shown: Island,
    pub effects: Effects,
    pub art: MapArt,
    pub view: Projection,
    queue: VecDeque<Dir>,
    pace: f32,
    /// Where the hero began that step, and what it did.
    from: Pos,
    events: Vec<Event>,
    age: f32,
    facing: Dir,
    straining: bool,
}

impl IslandView {
    pub fn new(island: &Island) -> IslandView {
        let view = Projection::playing(island.map(), Projection::TOP_DOWN);
        IslandView {
            view,
            shown: island.clone(),
            effects: Effects::new(view.grain()),
            art: MapArt::default(),
            queue: VecDeque::new(),
            pace: 1.0,
            from: island.hero,
            events: Vec::new(),
            age: f32::INFINITY,
            facing: Dir::Down,
            straining: false,
        }
    }

    /// Shows a settled position at once.
    pub fn jump_to(&mut self, island: &Island) {
        *self = IslandView { art: std::mem::take(&mut self.art), facing: self.facing, ..IslandView::new(island) };
    }

    /// Starts on these steps now. What was still being shown is finished at once, so input never waits.
    pub fn show(&mut self, steps: &[Dir], cx: &mut Cx) {
        while self.is_busy() {
            self.advance(f32::INFINITY, cx);
        }
        self.queue.extend(steps);
        self.pace = (steps.len() as f32 * STEP_SECONDS / LONGEST_WALK).max(1.0);
        self.advance(0.0, cx);
    }

    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty() || self.age <= self.length()
    }

    pub fn is_moving(&self) -> bool {
        self.is_busy() || self.effects.is_moving()
    }

    pub fn advance(&mut self, seconds: f32, cx: &mut Cx) {
        self.effects.motion = cx.settings.motion;
        self.effects.advance(if seconds.is_finite() { seconds } else { 0.0 });
        let mut before = self.age;
        self.age += seconds * self.pace;
        loop {
            for event in self.events.clone() {
                if (before..self.age).contains(&self.due(&event)) {
                    self.sound_and_sparks(event, cx);
                }
            }
            if self.age <= self.length() {
                return;
            }
            let Some(dir) = self.queue.pop_front() else { return };
            self.age = if before.is_finite() { (self.age - self.length()).min(seconds * self.pace) } else { 0.0 };
            self.begin(dir, cx);
            before = 0.0;
        }
    }

    fn begin(&mut self, dir: Dir, cx: &mut Cx) {
        let (pushes, gates) = (self.shown.pushes, self.shown.gates_open(self.shown.hero));
        (self.from, self.facing) = (self.shown.hero, dir);
        self.events.clear();
        let legal = self.shown.step(dir, &mut self.events);
        self.straining = !legal || self.shown.pushes > pushes;
        cx.sound(match self.from.distance(self.shown.hero) {
            0 => "bump",
            1 if self.straining => "push",
            1 => "step",
            _ => "glide",
        });
        if gates != self.shown.gates_open(self.shown.hero) {
            cx.sound("gate");
        }
    }

    /// How far into the step an event is seen.
    fn due(&self, event: &Event) -> f32 {
        let slid = self
            .events
            .first()
            .map_or(0.0, |first| if let Event::Slid { from, to, .. } = first { travel(*from, *to) } else { 0.0 });
        match *event {
            Event::Slid { .. } | Event::Sank { .. } => slid,
            Event::Destroyed { chip, link, .. } => {
                slid + link.saturating_sub(u32::from(chip != Chip::Barrel)).min(12) as f32 * FUSE_SECONDS
            }
            Event::Taken { at, .. } => travel(self.from, at) / 2.0,
        }
    }

    fn length(&self) -> f32 {
        self.events.iter().map(|event| self.due(event)).fold(travel(self.from, self.shown.hero), f32::max)
    }

    fn sound_and_sparks(&mut self, event: Event, cx: &mut Cx) {
        match event {
            Event::Slid { chip: Chip::Crate, to, .. } if self.shown.field.ground(to) == Role::Goal => {
                cx.sound("goal");
                self.effects.sparks(self.centre(to), 8, 45.0, &[colour::GOLD, colour::PAPER]);
            }
            _ => show_chip_event(event, |at| self.view.top(self.shown.map(), at), &mut self.effects, cx),
        }
    }

    pub fn centre(&self, at: Pos) -> Vec2 {
        self.view.top(self.shown.map(), at)
    }

    /// Where something that went from one cell to another is now seen.
    fn between(&self, from: Pos, to: Pos) -> Vec2 {
        let part = (self.age / travel(from, to)).min(1.0);
        xy(from).lerp(xy(to), if self.queue.is_empty() { ease_out(part) } else { part })
    }

    /// Where the hero is seen, in cells.
    pub fn hero_cell(&self) -> Vec2 {
        self.between(self.from, self.shown.hero)
    }

    /// The middle of the hero, in the world.
    pub fn hero(&self) -> Vec2 {
        self.view.place(self.hero_cell(), 0.0)
    }

    fn chip_place(&self, at: Pos) -> Vec2 {
        match self.events.first() {
            Some(&Event::Slid { from, to, .. }) if to == at => self.between(from, to),
            _ => xy(at),
        }
    }

    /// Lays the position out. `more` adds a scene's own marks and figures.
    pub fn layout(&self, area: Rect, time: f32, more: &dyn Fn(&mut Layout)) -> Vec<Placed> {
        let (island, gates_open) = (&self.shown, self.shown.gates_open(self.shown.hero));
        let is_down = |at| {
            at == island.hero
                || island.field.chip(at).is_some()
                || (gates_open && island.field.ground(at) == Role::Gate)
        };
        let mut layout = Layout::new(island.map(), self.view, time);
        (layout.art, layout.is_down) = (Some(&self.art), &is_down);
        layout.cells(area);
        let to_come = || self.events.iter().filter(|event| self.age < self.due(event));
        let sinking = |at| to_come().any(|event| matches!(event, Event::Sank { at: cell, .. } if *cell == at));
        layout.field(&island.field, area, |at, chip| (chip.is_some() || !sinking(at)).then(|| self.chip_place(at)));
        for event in to_come() {
            if let Event::Sank { chip, at } | Event::Destroyed { chip, at, .. } | Event::Taken { chip, at } = *event {
                layout.figure(chip_art(chip, self.view.is_isometric()).frame(0), self.chip_place(at), 0.0);
            }
        }
        more(&mut layout);
        self.lay_hero(&mut layout);
        layout.finish()
    }

    fn lay_hero(&self, layout: &mut Layout) {
        let (part, mut at) = (self.age / travel(self.from, self.shown.hero), self.hero_cell());
        if self.from == self.shown.hero && part < 1.0 {
            at += xy(self.facing.offset()) * BUMP * (part * std::f32::consts::PI).sin();
        }
        let sprite = art(["hero_down", "hero_right", "hero_right", "hero_up"][self.facing as usize]);
        let source = match (part < 1.0, self.straining) {
            (true, true) => sprite.frame(4),
            (true, false) => sprite.frame(2 + self.shown.moves as usize % 2),
            _ if self.shown.is_won() => art("hero_cheer").frame((layout.time * 4.0) as usize),
            _ => sprite.frame(usize::from(layout.time % 1.6 > 1.3)),
        };
        layout.character(source, at, 1.0).flips[0] = self.facing == Dir::Left;
    }

    pub fn draw(&self, gfx: &mut Gfx, area: Rect, more: &dyn Fn(&mut Layout)) {
        gfx.placed(self.art.image.as_ref(), &self.layout(area, gfx.time, more));
        self.effects.draw(gfx);
    }
}

fn travel(from: Pos, to: Pos) -> f32 {
    STEP_SECONDS + GLIDE_SECONDS * (from.distance(to) - 1).max(0) as f32
}

/// The sound and the sparks of something that happened to a chip, in Island or in Tactics.
pub fn show_chip_event(event: Event, place: impl Fn(Pos) -> Vec2, effects: &mut Effects, cx: &mut Cx) {
    match event {
        Event::Slid { .. } => {}
        Event::Sank { at, .. } => {
            cx.sound("splash");
            effects.flash("splash", place(at));
            effects.sparks(place(at), 12, 55.0, &[colour::SKY, colour::PAPER]);
        }
        Event::Destroyed { chip: Chip::Barrel, at, .. } => {
            cx.sound("blast");
            effects.flash("blast", place(at));
            effects.sparks(place(at), 18, 100.0, &[colour::GOLD, colour::ORANGE, colour::RED]);
            effects.shake(3.0);
        }
        Event::Destroyed { at, .. } => {
            cx.sound("crumble");
            effects.flash("puff", place(at));
            effects.sparks(place(at), 10, 60.0, &[colour::WOOD, colour::PEBBLE]);
        }
        Event::Taken { chip, at } => {
            cx.sound(if chip == Chip::Key { "key" } else { "door" });
            effects.sparks(place(at), 8, 45.0, &[colour::GOLD, colour::PAPER]);
        }
    }
}
