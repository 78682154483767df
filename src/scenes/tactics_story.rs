//! A story scene: units walk along written routes and speak. A battle or the next choice follows.

use super::{Next, Route, Scene};
use crate::formats::chapter;
use crate::kit::fight::{self, Fight, Theatre, unit_name};
use crate::kit::font::{self, LINE};
use crate::kit::pieces::soldier_art;
use crate::kit::prelude::*;
use crate::kit::progress::CAMPAIGN;
use crate::kit::words;
use crate::rules::tactics::campaign::{Beat, Difficulty};
use crate::rules::tactics::{Event, Side, UnitId};

pub struct Story {
    /// What is still to come, last first.
    beats: Vec<Beat>,
    theatre: Theatre,
    then: Option<Fight>,
    is_ending: bool,
}

impl Story {
    pub fn new(index: usize, difficulty: Difficulty, after: bool, cx: &mut Cx) -> Story {
        let chapters = chapter::campaign();
        let (chapter, fight) = (
            &chapters[index],
            Fight::chapter(&chapters, index, difficulty, &cx.store.load(CAMPAIGN).unwrap_or_default()),
        );
        let (mut cast, beats) = (fight.start.clone(), if after { &chapter.afterword } else { &chapter.story });
        for (unit, entrance) in cast.units.iter_mut().zip(chapter.entrances()) {
            unit.at = if after { unit.at } else { entrance };
            unit.health *= i32::from(!after || unit.side == Side::Ally);
        }
        let mut theatre = Theatre::new(&cast, cx);
        (theatre.view.pace, theatre.view.health_bars) = (0.6, false);
        Story {
            beats: beats.iter().rev().cloned().collect(),
            theatre,
            then: (!after).then_some(fight),
            is_ending: after && index + 1 == chapters.len(),
        }
    }

    fn speech(&self) -> Option<(UnitId, &str)> {
        let Beat::Say(unit, line) = self.beats.last().filter(|_| !self.theatre.view.is_busy())? else { return None };
        Some((UnitId(*unit), words::in_language(line)))
    }
}

impl Scene for Story {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.theatre.update(input, cx);
        match input {
            Input::Button(Word::Skip) => self.beats.clear(),
            Input::Confirm | Input::Tap(_) | Input::Button(Word::Next) if self.speech().is_some() => {
                self.beats.pop();
                cx.sound("click");
            }
            Input::Confirm | Input::Tap(_) => self.theatre.view.advance(f32::INFINITY, cx),
            _ => {}
        }
        let view = &mut self.theatre.view;
        if let Some(Beat::Walk(unit, route)) =
            self.beats.pop_if(|beat| matches!(beat, Beat::Walk(..)) && !view.is_busy())
        {
            let mut after = view.shown.clone();
            after.units[unit].at = route.iter().fold(after.units[unit].at, |at, &dir| at + dir);
            view.show(vec![Event::Walked { unit: UnitId(unit), route }], &after);
        }
        if let Some((speaker, _)) = self.speech() {
            let place = self.theatre.view.top(self.theatre.view.shown.unit(speaker).at);
            self.theatre.look_at = Some(place).filter(|_| !matches!(input, Input::Tick(_))).or(self.theatre.look_at);
        }
        if self.is_ending && self.beats.is_empty() && !matches!(input, Input::Button(Word::Done)) {
            return Next::Stay;
        }
        match &self.then {
            _ if !self.beats.is_empty() => Next::Stay,
            Some(fight) => Next::Swap(Route::Battle(fight.clone())),
            None => Next::Back(None),
        }
    }

    fn widgets(&self, ui: &mut Ui) {
        let battle = &self.theatre.view.shown;
        hud::top(ui, Word::Back, &fight::title(&battle.map), "");
        if self.is_ending && self.beats.is_empty() {
            ui.sheet(
                Word::TheEnd.text(),
                vec![Row::Text(Word::CampaignEnd.text().to_owned()), Button::new(Word::Done).lit(true).into()],
                Vec2::splat(0.5),
                None,
            );
            return;
        }
        let mut room = ui.screen.rect().inset(GAP);
        ui.button(
            Rect::new(room.right() - ui.screen.button, room.y, ui.screen.button, ui.screen.button),
            Button { key: Some(crate::kit::input::Key::Escape), ..Button::tool(Word::Skip, "last") },
        );
        let Some((speaker, line)) = self.speech() else { return };
        let (unit, width) = (battle.unit(speaker), room.w.min(340.0));
        let height = (font::wrap(line, width - 50.0).len() as f32 + 1.0).max(3.0) * LINE + 2.0 * PAD;
        room.cut_top(ui.screen.button);
        let in_the_way = self.theatre.on_screen(unit.at).y > room.bottom() - height - 2.0 * PAD;
        let strip = if in_the_way { room.cut_top(height + PAD) } else { room.cut_bottom(height + PAD) };
        let mut area = Rect::around(strip.center(), vec2(width, height));
        ui.panel(area);
        ui.button(area, Button::new(Word::Next).face(Face::Bare));
        ui.sprite(art("arrow").frame(Dir::Right as usize), area.point() + area.size() - 10.0);
        ui.sprite(soldier_art(unit.side, unit.class, false).frame(0), area.cut_left(34.0).center() + vec2(2.0, 0.0));
        area = Rect::new(area.x + GAP, area.y + PAD, area.w - 16.0, area.h);
        let name = if unit.side == Side::Foe && !unit.chief { Word::Raider.text() } else { unit_name(unit, true) };
        ui.text(area.cut_top(LINE), name, Align::Left, colour::GOLD);
        ui.paragraph(&mut area, line, Align::Left, colour::PAPER);
    }

    fn draw(&self, gfx: &mut Gfx) {
        let speaker = self.speech().map(|(id, _)| self.theatre.view.shown.unit(id)).filter(|unit| unit.is_on_field());
        self.theatre.draw(gfx, None, &|layout| {
            speaker
                .into_iter()
                .for_each(|unit| layout.figure(art("pointer").frame(0), xy(unit.at), 31.0).depth = i64::MAX);
        });
    }

    fn is_moving(&self) -> bool {
        self.theatre.is_moving()
    }
}
