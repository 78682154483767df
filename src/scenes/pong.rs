//! A match of Pong.

use super::{Next, Route, Scene};
use crate::kit::court_view::{CourtView, PONG_CHOICE, PongChoice};
use crate::kit::input::Key;
use crate::kit::prelude::*;
use crate::kit::progress::LONGEST_RALLY;
use crate::rules::chips::Field;
use crate::rules::pong::opponent::{Opponent, SKILLS};
use crate::rules::pong::{Event, Match, Style};
use serde::{Deserialize, Serialize};

/// A match as it stood at its last point.
#[derive(Clone, Serialize, Deserialize)]
struct Saved {
    start: Match,
    now: Match,
    /// The computer's skill, or nothing for a second player.
    rival: Option<usize>,
}

pub struct Pong {
    /// Where it is saved. A match on a map from Builder is not.
    key: Option<&'static str>,
    saved: Saved,
    /// The match that a new one replaced, for Undo.
    replaced: Option<Saved>,
    court: CourtView,
    computer: Option<Opponent>,
    camera: Camera,
    longest: u32,
    /// The ball waits until a player does something.
    waiting: bool,
}

impl Pong {
    pub fn new(lawn: Option<Field>, cx: &mut Cx) -> Pong {
        let (choice, key) =
            (cx.store.load::<PongChoice>(PONG_CHOICE).unwrap_or_default(), lawn.is_none().then_some("pong.match"));
        let saved = key.and_then(|key| cx.store.load(key)).unwrap_or_else(|| {
            let start = lawn.map_or_else(|| choice.start(), Match::arcade);
            Saved { now: start.clone(), start, rival: choice.rival }
        });
        let (court, longest) = (CourtView::new(saved.now.clone()), cx.store.load(LONGEST_RALLY).unwrap_or(0));
        let mut pong = Pong {
            key,
            saved: saved.clone(),
            replaced: None,
            court,
            computer: None,
            camera: Camera::default(),
            longest,
            waiting: true,
        };
        pong.take_up(saved, cx);
        pong
    }

    fn take_up(&mut self, saved: Saved, cx: &mut Cx) {
        self.computer = saved.rival.map(|skill| Opponent::new(1, SKILLS[skill % SKILLS.len()], cx.rng.bits()));
        (self.court, self.saved, self.waiting) = (CourtView::new(saved.now.clone()), saved, true);
    }

    fn begin(&mut self, start: Match, rival: Option<usize>, cx: &mut Cx) {
        self.replaced = Some(self.saved.clone())
            .filter(|old| old.now.score != [0; 2] && old.now.winner().is_none())
            .or(self.replaced.take());
        self.take_up(Saved { now: start.clone(), start, rival }, cx);
        self.save(cx);
    }

    fn save(&self, cx: &mut Cx) {
        self.key.into_iter().for_each(|key| cx.store.save(key, &self.saved));
    }

    fn play(&mut self, seconds: f32, cx: &mut Cx) {
        let (alone, upright) = (self.computer.is_some(), self.court.upright);
        // The keys that take a racket toward the top of the court, and toward its bottom.
        let letters = if upright { ['a', 'd'] } else { ['w', 's'] }.map(Key::Letter);
        let arrows = if upright { [Dir::Left, Dir::Right] } else { [Dir::Up, Dir::Down] }.map(Key::Arrow);
        let held = |keys: [Key; 2]| f32::from(cx.controls.is_held(keys[1])) - f32::from(cx.controls.is_held(keys[0]));
        let keys = if alone { [held(letters) + held(arrows), 0.0] } else { [held(letters), held(arrows)] };
        let mut aims = [None; 2];
        for at in cx
            .controls
            .hover
            .into_iter()
            .chain(cx.controls.contacts())
            .map(|at| self.court.on_court(self.camera.to_world(at)))
        {
            aims[usize::from(!alone && at.x > self.court.game.court()[0] / 2.0)] = Some(at.y);
        }
        let (computer, rally) = (&mut self.computer, self.court.game.rally);
        let events = self.court.advance(seconds, cx, |game| {
            let person = |side: usize| {
                aims[side].filter(|_| keys[side] == 0.0).map_or(keys[side], |y| game.steer_toward(side, y))
            };
            [person(0), computer.as_mut().map_or_else(|| person(1), |computer| computer.steer(game))]
        });
        self.longest = self.longest.max(rally).max(self.court.game.rally);
        if events.iter().any(|event| matches!(event, Event::Point { .. })) {
            self.saved.now = self.court.game.clone();
            self.save(cx);
            self.longest = cx.store.update(LONGEST_RALLY, |longest: &mut u32| *longest = self.longest.max(*longest));
            match (self.court.game.winner(), self.saved.rival) {
                (None, _) => {}
                (Some(1), Some(_)) => cx.sound("lose"),
                (Some(_), rival) => {
                    cx.sound("win");
                    self.court.effects.confetti(self.court.court().center());
                    rival.into_iter().for_each(|skill| cx.award(Title::Pong, skill % SKILLS.len()));
                }
            }
        }
    }
}

impl Scene for Pong {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let playing = !self.waiting && self.court.game.winner().is_none();
        match *input {
            Input::Tick(seconds) if !self.waiting => self.play(seconds, cx),
            Input::Arrow(_) | Input::Confirm | Input::Press(_) => self.waiting = false,
            Input::Button(Word::Restart) => self.begin(self.saved.start.clone(), self.saved.rival, cx),
            Input::Button(Word::Undo) if !playing => {
                self.replaced.take().into_iter().for_each(|old| self.take_up(old, cx));
                self.save(cx);
            }
            Input::Button(Word::NewMatch) => return Next::Go(Route::PongSetup),
            Input::Button(Word::Start) => {
                let choice: PongChoice = cx.store.load(PONG_CHOICE).unwrap_or_default();
                self.begin(
                    if self.key.is_some() { choice.start() } else { self.saved.start.clone() },
                    choice.rival,
                    cx,
                );
            }
            Input::Leave if playing => {
                self.waiting = true;
                return Next::Go(Route::Pause {
                    items: self.pause_items().unwrap_or_default(),
                    nested: self.key.is_none(),
                });
            }
            _ => {}
        }
        self.court.upright = cx.screen.is_portrait();
        let mut below = cx.screen.rect();
        below.cut_top(cx.screen.button + 2.0 * GAP);
        let [clear, whole] = [below, cx.screen.rect()].map(|area| self.court.camera(area, &cx.screen));
        self.camera = if self.court.upright || clear.zoom == whole.zoom { clear } else { whole };
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let game = &self.court.game;
        let rival = self.saved.rival.map_or(Word::TwoPlayers, |skill| PongChoice::RIVALS[skill % SKILLS.len()]).text();
        // On a low screen the court reaches the top, and the title would lie over it in play.
        let in_the_way = !self.waiting && self.camera.to_screen(Vec2::ZERO).y < ui.screen.button;
        hud::top(
            ui,
            Word::Pause,
            if in_the_way { "" } else { rival },
            &Word::Rally.with(&[&game.rally, &self.longest]),
        );
        if let Some(winner) = game.winner() {
            let verdict = if self.saved.rival.is_some() {
                [Word::YouWin, Word::YouLose]
            } else {
                [Word::FirstWins, Word::SecondWins]
            }[winner];
            let buttons = vec![
                Button::new(Word::Restart).label(Word::Rematch.text()).icon("restart").lit(true),
                Button::new(Word::NewMatch),
            ];
            let title = format!("{}  {}:{}", verdict.text(), game.score[0], game.score[1]);
            ui.banner(
                &title,
                vec![
                    Row::Figure(Word::LongestRally.text().to_owned(), self.longest.to_string()),
                    Row::Buttons(buttons),
                ],
            );
        } else if self.waiting {
            let tip = match (self.computer.is_some(), self.court.upright && ui.device == Device::Keyboard) {
                (true, false) => Word::TipPong,
                (false, false) => Word::TipPongTwo,
                (_, true) => Word::TipPongUpright,
            };
            let undo = self.replaced.as_ref().map(|_| Button::tool(Word::Undo, "undo"));
            let setup = Button::tool(Word::NewMatch, "players").key('n');
            let mut room = hud::area(&ui.screen);
            if self.court.upright {
                // The rackets are at the top and the bottom, so all else keeps to the middle.
                room = Rect::around(self.camera.area.center(), vec2(room.w, room.h / 2.0 + ui.screen.button));
                let row = Rect::around(Rect { h: ui.screen.button, ..room }.center(), vec2(120.0, ui.screen.button));
                ui.buttons(row, undo.into_iter().chain([setup.face(Face::Label)]).collect());
            } else {
                hud::tools(ui, undo.into_iter().chain([setup]).collect());
            }
            ui.note(room, if self.court.upright { 0.5 } else { 1.0 }, tip.on(ui.device), colour::PAPER);
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        if self.court.game.style == Style::Classic {
            gfx.fill(gfx.screen.rect().inset(-1.0), macroquad::color::BLACK);
        }
        self.court.draw(gfx, &self.camera, gfx.screen.rect().inset(-1.0));
    }

    fn is_moving(&self) -> bool {
        !self.waiting && (self.court.game.winner().is_none() || self.court.effects.is_moving())
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        Some(vec![Button::new(Word::Restart).icon("restart"), Button::new(Word::NewMatch).icon("players")])
    }
}
