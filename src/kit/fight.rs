//! A battle that is about to be fought, and how one is framed on the screen.

use super::battle_view::BattleView;
use super::prelude::*;
use super::{words, workshop};
use crate::formats::{fingerprint, save};
use crate::rules::history::sound;
use crate::rules::tactics::campaign::{Campaign, Chapter, Difficulty, FIRST_PARTY, Party};
use crate::rules::tactics::{Aim, Battle, Class, Order, Side, Unit};
use serde::{Deserialize, Serialize};

/// The `Fight` that was being played.
pub const PLACE: &str = "tactics.place";
/// How the key of each battle's history begins.
pub const SAVES: &str = "tactics.battle.";
/// The column of a unit's commands, at the left of a wide screen.
pub const COMMANDS_WIDTH: f32 = 66.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fight {
    #[serde(deserialize_with = "sound")]
    pub start: Battle,
    /// In the campaign: the battle's name, the difficulty, and the party that came to it.
    pub chapter: Option<(String, Difficulty, Party)>,
    /// Orders to watch, in place of playing.
    pub replay: Vec<Order>,
}

impl Fight {
    pub fn skirmish(start: Battle) -> Fight {
        Fight { start, chapter: None, replay: Vec::new() }
    }

    pub fn chapter(chapters: &[Chapter], index: usize, difficulty: Difficulty, campaign: &Campaign) -> Fight {
        let (chapter, party) = (&chapters[index], campaign.party_for(chapters, index).unwrap_or(FIRST_PARTY));
        Fight {
            start: chapter.begin(&party, difficulty),
            chapter: Some((chapter.titles[0].clone(), difficulty, party)),
            replay: Vec::new(),
        }
    }

    /// Where its history is saved.
    pub fn key(&self) -> String {
        let name = self
            .chapter
            .as_ref()
            .map_or_else(|| save::write(&self.start), |(name, difficulty, _)| save::write(&(name, difficulty)));
        format!("{SAVES}{}", fingerprint(&name))
    }
}

pub fn class_word(class: Class) -> Word {
    [Word::Blade, Word::Guard, Word::Rider, Word::Archer, Word::Healer][class as usize]
}

pub fn difficulty_word(difficulty: Difficulty) -> Word {
    [Word::Easy, Word::Normal, Word::Hard][difficulty as usize]
}

/// In the campaign the party have names, and so does the Tide King.
pub fn unit_name(unit: &Unit, in_campaign: bool) -> &'static str {
    match unit.side {
        Side::Ally if in_campaign => [Word::Wren, Word::Bram, Word::Isa, Word::Fenn, Word::Mira][unit.class as usize],
        Side::Foe if in_campaign && unit.chief => Word::TideKing,
        _ => class_word(unit.class),
    }
    .text()
}

pub fn aim_word(battle: &Battle) -> Word {
    match battle.aim {
        Aim::Rout if battle.units.iter().any(|unit| unit.chief && unit.side == Side::Foe) => Word::AimBoss,
        Aim::Rout => Word::AimRout,
        Aim::Seize(_) => Word::AimSeize,
        Aim::Escort(_) => Word::AimEscort,
        Aim::Hold(_) => Word::AimHold,
    }
}

pub fn title(map: &crate::rules::map::Map) -> String {
    let titles = crate::formats::sketch::languages(&map.name);
    Some(words::in_language(&titles)).filter(|title| !title.is_empty()).unwrap_or(Word::Skirmish.text()).to_owned()
}

/// A view of a battle with a camera that fits it, and follows the action where it cannot.
pub struct Theatre {
    pub view: BattleView,
    pub camera: Camera,
    /// A place in the world that the camera is drifting to keep in sight.
    pub look_at: Option<Vec2>,
    bounds: Rect,
}

impl Theatre {
    pub fn new(battle: &Battle, cx: &mut Cx) -> Theatre {
        let mut view = BattleView::new(battle);
        view.art = workshop::art_of(&battle.map, cx);
        let look_at = battle.on_field().next().map(|(_, unit)| view.top(unit.at));
        Theatre { bounds: view.view.land(&battle.map), view, camera: Camera::default(), look_at }
    }

    /// Shows the whole map in `area`, however small that makes it.
    pub fn survey(&mut self, area: Rect, screen: &Screen) {
        let grain = self.view.art.image.is_none().then_some(self.view.view.grain());
        self.camera = Camera::fit(self.bounds, area, screen, grain);
    }

    pub fn update(&mut self, input: &Input, cx: &mut Cx) {
        let mut area = hud::area(&cx.screen);
        if cx.screen.is_low() {
            area.cut_left(COMMANDS_WIDTH - cx.screen.button);
        }
        if !self.camera.suits(area, &cx.screen) {
            self.survey(area, &cx.screen);
            // Cells stay large enough for a finger, even if the map must then be panned.
            self.camera.zoom = self.camera.zoom.max((cx.screen.scale * 0.75).round() / self.view.view.grain());
            let places = self.view.shown.on_field().map(|(_, unit)| Rect::around(self.view.top(unit.at), Vec2::ONE));
            let armies = places.reduce(Rect::combine_with).unwrap_or(self.bounds);
            if armies.w < self.camera.sees(area).w && armies.h < self.camera.sees(area).h {
                (self.camera.centre, self.look_at) = (armies.center(), Some(armies.center()));
            }
            self.look_at.inspect(|&point| _ = self.camera.follow(point, self.bounds, f32::INFINITY));
        }
        if self.camera.steer(input, self.bounds) {
            self.look_at = None;
        }
        if let Input::Tick(seconds) = *input {
            self.view.advance(seconds, cx);
            self.look_at =
                self.view.focus().or(self.look_at).filter(|&point| self.camera.follow(point, self.bounds, seconds));
        }
    }

    pub fn is_moving(&self) -> bool {
        self.view.is_moving() || self.look_at.is_some()
    }

    pub fn on_screen(&self, cell: Pos) -> Vec2 {
        self.camera.to_screen(self.view.top(cell))
    }

    /// Points from the edge of the screen at each unit of a side that is out of sight.
    pub fn point_out(&self, ui: &mut Ui, side: Side) {
        let (screen, free) = (ui.screen.rect(), hud::area(&ui.screen).inset(6.0));
        for (_, unit) in self.view.shown.on_field().filter(|(_, unit)| unit.side == side) {
            let at = self.on_screen(unit.at);
            if !screen.contains(at) {
                let edge = at.clamp(free.point(), (free.point() + free.size()).max(free.point()));
                let dir = pos(edge.x as i32, edge.y as i32).toward(pos(at.x as i32, at.y as i32));
                ui.add(Rect::around(edge, Vec2::splat(16.0)), Widget::Fill(colour::INK));
                ui.add(Rect::around(edge, Vec2::splat(14.0)), Widget::Fill(colour::RED));
                ui.sprite(art("arrow").frame(dir as usize), edge);
            }
        }
    }

    /// The cell at a place on the screen. A unit's body counts as its cell.
    pub fn cell_at(&self, at: Vec2) -> Pos {
        let (point, battle, grain) = (self.camera.to_world(at), &self.view.shown, self.view.view.grain());
        let body = |cell: Pos| Rect::at(self.view.top(cell) - vec2(5.0, 16.0) * grain, vec2(10.0, 16.0) * grain);
        let bodies = battle.on_field().map(|(_, unit)| unit.at).filter(|&cell| body(cell).contains(point));
        bodies.max_by_key(|cell| cell.x + cell.y).unwrap_or_else(|| self.view.view.pick(&battle.map, point))
    }

    pub fn draw(&self, gfx: &mut Gfx, after: Option<&Battle>, more: &dyn Fn(&mut super::layout::Layout)) {
        let camera = self.camera.shaken(self.view.effects.jolt());
        gfx.world(&camera, colour::SEA, |gfx| self.view.draw(gfx, camera.sees(gfx.screen.rect()), after, more));
    }
}
