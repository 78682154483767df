//! Shows a battle, and animates the events that the rules have already resolved.

use super::ease_out;
use super::effects::Effects;
use super::island_view::show_chip_event;
use super::layout::{Layout, MapArt, Placed};
use super::pieces::soldier_art;
use super::prelude::*;
use super::projection::Projection;
use crate::rules::chips::{self, Chip};
use crate::rules::tactics::{Battle, Event, Side, Unit, UnitId};
use std::collections::VecDeque;

const STEP_SECONDS: f32 = 0.1;
const SWING_SECONDS: f32 = 0.26;
const RECOIL_SECONDS: f32 = 0.24;
const BANNER_SECONDS: f32 = 0.7;
/// From a cell's middle up to a unit's chest, and to above its head, in pixels of art.
const CHEST: Vec2 = vec2(0.0, -9.0);
const OVERHEAD: Vec2 = vec2(0.0, -25.0);

pub struct BattleView {
    /// The battle before the events that are still to be shown.
    pub shown: Battle,
    pub effects: Effects,
    pub art: MapArt,
    pub view: Projection,
    /// How many times as fast as usual events are shown.
    pub pace: f32,
    pub health_bars: bool,
    events: VecDeque<Event>,
    /// How far into the first event it is, once that has begun.
    age: Option<f32>,
    last: Battle,
    facings: Vec<Dir>,
}

impl BattleView {
    pub fn new(battle: &Battle) -> BattleView {
        let nearest_enemy = |unit: &Unit| {
            let enemies = battle.units.iter().filter(|other| other.side != unit.side);
            enemies.map(|other| other.at).min_by_key(|at| at.distance(unit.at))
        };
        let view = Projection::playing(&battle.map, Projection::ISOMETRIC);
        BattleView {
            view,
            facings: battle
                .units
                .iter()
                .map(|unit| nearest_enemy(unit).map_or(Dir::Down, |at| unit.at.toward(at)))
                .collect(),
            shown: battle.clone(),
            last: battle.clone(),
            effects: Effects::new(view.grain()),
            art: MapArt::default(),
            pace: 1.0,
            health_bars: true,
            events: VecDeque::new(),
            age: None,
        }
    }

    pub fn jump_to(&mut self, battle: &Battle) {
        *self = BattleView { art: std::mem::take(&mut self.art), ..BattleView::new(battle) };
    }

    /// Queues the events that led to `after`.
    pub fn show(&mut self, events: Vec<Event>, after: &Battle) {
        self.events.extend(events);
        self.last = after.clone();
    }

    pub fn is_busy(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn is_moving(&self) -> bool {
        self.is_busy() || self.effects.is_moving()
    }

    /// The side whose turn is being announced.
    pub fn banner(&self) -> Option<Side> {
        if let Some(&Event::Turn(side)) = self.events.front() { Some(side) } else { None }
    }

    /// Where the action is, in the world.
    pub fn focus(&self) -> Option<Vec2> {
        match *self.events.front()? {
            Event::Walked { unit, .. } | Event::Swung { unit, .. } => Some(self.view.place(self.place(unit), 0.0)),
            _ => None,
        }
    }

    pub fn advance(&mut self, seconds: f32, cx: &mut Cx) {
        self.effects.motion = cx.settings.motion;
        self.effects.advance(if seconds.is_finite() { seconds } else { 0.0 });
        let mut spare = seconds * self.pace;
        while let Some(event) = self.events.front().cloned() {
            if self.age.is_none() {
                self.begin(&event, cx);
            }
            let age = self.age.unwrap_or(0.0) + spare;
            if age < length(&event) {
                return self.age = Some(age);
            }
            (spare, self.age) = (age - length(&event), None);
            self.events.pop_front();
            self.end(&event, cx);
        }
        if self.shown != self.last {
            self.shown = self.last.clone();
        }
    }

    pub fn top(&self, at: Pos) -> Vec2 {
        self.view.top(&self.shown.map, at)
    }

    fn begin(&mut self, event: &Event, cx: &mut Cx) {
        match *event {
            Event::Walked { .. } => cx.sound("march"),
            Event::Swung { unit, at } if at != self.shown.unit(unit).at => {
                let from = self.shown.unit(unit).at;
                self.facings[unit.0] = from.toward(at);
                if from.distance(at) > 1 {
                    cx.sound("shoot");
                }
            }
            Event::Health { unit, change } => {
                let at = self.top(self.shown.unit(unit).at);
                self.shown.units[unit.0].health += change;
                self.effects.caption(
                    format!("{change:+}"),
                    at + OVERHEAD * self.view.grain(),
                    if change > 0 { colour::LIME } else { colour::PAPER },
                );
                self.effects.flash(if change > 0 { "heal" } else { "slash" }, at + CHEST * self.view.grain());
                cx.sound(if change > 0 { "heal" } else { "hit" });
                if change < 0 {
                    self.effects.sparks(
                        at + CHEST * self.view.grain(),
                        (4 - change).min(16) as usize,
                        60.0,
                        &[colour::GOLD, colour::PAPER],
                    );
                    self.effects.shake(1.0 - change as f32 / 6.0);
                }
            }
            Event::Roused(unit) | Event::Pinned(unit) | Event::Joined(unit) => {
                self.shown.units[unit.0].arrives = 0;
                self.effects.sparks(
                    self.top(self.shown.unit(unit).at) + CHEST * self.view.grain(),
                    14,
                    50.0,
                    &[colour::GOLD, colour::SKY],
                );
                cx.sound("select");
            }
            Event::Chip(event) => {
                if let chips::Event::Destroyed { at, .. } | chips::Event::Sank { at, .. } = event {
                    self.shown.field.chips[at] = None;
                }
                show_chip_event(event, |at| self.view.top(&self.shown.map, at), &mut self.effects, cx);
            }
            Event::Turn(_) => {
                self.shown.units.iter_mut().for_each(|unit| unit.acted = false);
                cx.sound("turn");
            }
            Event::Swung { .. } | Event::Shoved { .. } => {}
        }
    }

    fn end(&mut self, event: &Event, cx: &mut Cx) {
        match *event {
            Event::Walked { unit, ref route } => {
                self.shown.units[unit.0].at = route.iter().fold(self.shown.unit(unit).at, |at, &dir| at + dir);
                self.facings[unit.0] = route.last().copied().unwrap_or(Dir::Down);
            }
            Event::Shoved { unit, to } => self.shown.units[unit.0].at = to,
            Event::Health { unit, .. } if self.shown.unit(unit).health <= 0 => {
                cx.sound("fall");
                self.effects.sparks(
                    self.top(self.shown.unit(unit).at) + CHEST * self.view.grain(),
                    20,
                    70.0,
                    &[colour::PEBBLE, colour::PAPER],
                );
            }
            Event::Chip(chips::Event::Slid { chip, from, to }) => {
                (self.shown.field.chips[from], self.shown.field.chips[to]) = (None, Some(chip))
            }
            Event::Chip(chips::Event::Sank { chip: Chip::Crate, .. }) => self.shown.field = self.last.field.clone(),
            _ => {}
        }
    }

    /// The event that is being shown, and how far along it is from 0 to 1.
    fn current(&self) -> Option<(&Event, f32)> {
        self.events.front().zip(self.age).map(|(event, age)| (event, age / length(event)))
    }

    /// Where a unit is seen, in cells.
    fn place(&self, id: UnitId) -> Vec2 {
        let at = self.shown.unit(id).at;
        match self.current() {
            Some((Event::Walked { unit, route }, part)) if *unit == id => {
                let steps = part * route.len() as f32;
                let whole = route[..steps as usize].iter().fold(at, |at, &dir| at + dir);
                xy(whole) + xy(route[steps as usize].offset()) * steps.fract()
            }
            Some((&Event::Shoved { unit, to }, part)) if unit == id => xy(at).lerp(xy(to), ease_out(part)),
            _ => xy(at),
        }
    }

    fn lay_unit(&self, layout: &mut Layout, id: UnitId, unit: &Unit) -> Placed {
        let (mut facing, mut frame, mut nudge) =
            (self.facings[id.0], (layout.time * 2.0 + id.0 as f32 * 0.4) as usize % 2, Vec2::ZERO);
        let spent = unit.acted && unit.side == self.shown.side;
        let mut tint = if spent { colour::PEBBLE } else { WHITE };
        match self.current() {
            Some((Event::Walked { unit, route }, part)) if *unit == id => {
                let steps = (part * route.len() as f32) as usize;
                (facing, frame) = (route[steps], 2 + steps % 2);
            }
            // It draws back, and then lunges.
            Some((&Event::Swung { unit: by, at }, part)) if by == id => {
                frame = if part > 0.5 { 4 } else { 0 };
                let lunge =
                    if part > 0.6 && unit.at.distance(at) == 1 { part - 0.6 } else { -0.15 * part.min(1.0 - part) };
                nudge = self.view.place(xy(facing.offset()) * lunge, 0.0);
            }
            Some((&Event::Health { unit: on, change }, part)) if on == id && change < 0 => {
                nudge.x = (part * 30.0).sin() * 4.0 * (1.0 - part);
                tint = if unit.health > 0 { colour::RED } else { colour::RED.with_alpha(1.0 - part) };
            }
            _ if spent => frame = 0,
            _ => {}
        }
        let source = soldier_art(unit.side, unit.class, matches!(facing, Dir::Left | Dir::Up)).frame(frame);
        let sprite = layout.character(source, self.place(id), 0.0);
        (sprite.flips[0], sprite.tint) = (matches!(facing, Dir::Left | Dir::Down), tint);
        sprite.dest = sprite.dest.offset((nudge / self.view.grain()).round() * self.view.grain());
        *sprite
    }

    /// Lays the battle out, and returns the units' sprites apart as well.
    pub fn layout(&self, area: Rect, time: f32, more: &dyn Fn(&mut Layout)) -> (Vec<Placed>, Vec<(UnitId, Placed)>) {
        let mut layout = Layout::new(&self.shown.map, self.view, time);
        layout.art = Some(&self.art);
        layout.cells(area);
        layout.field(&self.shown.field, area, |at, chip| match self.current() {
            Some((&Event::Chip(chips::Event::Slid { from, to, .. }), part)) if from == at && chip.is_some() => {
                Some(xy(from).lerp(xy(to), part))
            }
            _ => Some(xy(at)),
        });
        more(&mut layout);
        let falling = |id| matches!(self.current(), Some((&Event::Health { unit, .. }, _)) if unit == id);
        let seen =
            (0..self.shown.units.len()).map(UnitId).filter(|&id| self.shown.unit(id).is_on_field() || falling(id));
        let units = seen.map(|id| (id, self.lay_unit(&mut layout, id, self.shown.unit(id)))).collect();
        (layout.finish(), units)
    }

    /// `after` is a battle whose health is to be shown as a forecast.
    pub fn draw(&self, gfx: &mut Gfx, area: Rect, after: Option<&Battle>, more: &dyn Fn(&mut Layout)) {
        let (sprites, units) = self.layout(area, gfx.time, more);
        gfx.placed(self.art.image.as_ref(), &sprites);
        // A faint copy over everything shows a unit that a hill or a wood would hide.
        let ghosts: Vec<_> = units
            .iter()
            .map(|(_, sprite)| Placed { tint: sprite.tint.with_alpha(0.45 * sprite.tint.a), ..*sprite })
            .collect();
        gfx.placed(None, &ghosts);
        for (id, sprite) in units.iter().filter(|_| self.health_bars) {
            draw_health(
                gfx,
                self.shown.unit(*id),
                after.map(|after| after.unit(*id).health),
                sprite.dest,
                self.view.grain(),
            );
        }
        if let Some((&Event::Swung { unit, at }, part)) = self.current().filter(|(_, part)| *part > 0.4) {
            let (from, part) = (self.shown.unit(unit).at, (part - 0.4) / 0.6);
            let (arc, grain) = (vec2(0.0, -30.0 * part * (1.0 - part)), self.view.grain());
            if from.distance(at) > 1 {
                gfx.stretch(
                    art("shot").frame(0),
                    Rect::around(
                        self.top(from).lerp(self.top(at), part) + (CHEST + arc) * grain,
                        Vec2::splat(5.0 * grain),
                    ),
                    WHITE,
                );
            }
        }
        self.effects.draw(gfx);
    }
}

fn draw_health(gfx: &Gfx, unit: &Unit, forecast: Option<i32>, sprite: Rect, grain: f32) {
    let bar = Rect::new(sprite.center().x - 7.0 * grain, sprite.bottom() - grain, 14.0 * grain, 2.0 * grain);
    let part = |health: i32| Rect { w: (14.0 * health as f32 / unit.full_health as f32).ceil() * grain, ..bar };
    let then = forecast.unwrap_or(unit.health);
    gfx.fill(bar.inset(-grain), colour::INK);
    gfx.fill(part(unit.health.max(then)), colour::PAPER);
    gfx.fill(part(unit.health.min(then)), if unit.side == Side::Ally { colour::BLUE } else { colour::ORANGE });
    let badge = |name, at: Vec2| gfx.stretch(art(name).frame(0), Rect::at(at, art(name).size() * grain), WHITE);
    if unit.chief {
        badge("crown", vec2(bar.center().x - 4.0 * grain, sprite.y - 4.0 * grain));
    }
    if unit.pinned {
        badge("cross", vec2(bar.right(), bar.y - 4.0 * grain));
    }
    if then != unit.health {
        let text = format!("{:+}", then - unit.health);
        let size = vec2(super::font::width(&text) + 4.0, 13.0) * grain;
        let plate = Rect::at(((vec2(bar.center().x, sprite.y) - size / 2.0) / grain).floor() * grain, size);
        gfx.fill(plate, colour::INK);
        gfx.letters(
            &text,
            plate.point() + 2.0 * grain,
            grain,
            if then > unit.health { colour::LIME } else { colour::GOLD },
        );
    }
}

fn length(event: &Event) -> f32 {
    match event {
        Event::Walked { route, .. } => STEP_SECONDS * route.len() as f32,
        Event::Swung { .. } => SWING_SECONDS,
        Event::Turn(_) => BANNER_SECONDS,
        Event::Chip(chips::Event::Destroyed { .. }) | Event::Shoved { .. } => STEP_SECONDS,
        _ => RECOIL_SECONDS,
    }
}
