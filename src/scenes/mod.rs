//! The screens, and the state machine that runs them. A scene names another only by its `Route`.

mod builder;
mod builder_export;
mod builder_layers;
mod builder_map;
mod builder_maps;
mod builder_play;
mod builder_sheet;
mod builder_tiles;
mod help;
mod island_home;
mod island_level;
mod island_levels;
mod island_library;
mod island_replay;
mod menu;
mod name;
mod pause;
mod pong;
mod pong_setup;
mod route;
mod settings;
mod share;
mod slide;
mod slide_pictures;
mod slide_records;
mod slide_setup;
mod tactics_battle;
mod tactics_campaign;
mod tactics_skirmish;
mod tactics_story;
mod today;

pub use route::Route;

use crate::kit::input::Event;
use crate::kit::opening;
use crate::kit::prelude::*;
use crate::kit::widgets::{self, Widgets};
use crate::kit::words::{self, explain};
use crate::platform::Arrival;

/// Ambient movement rests after this long without input.
const REST_AFTER: f32 = 10.0;
const FADE_SECONDS: f32 = 0.18;
/// A message shows for this long, and for longer the more it says.
const MESSAGE_SECONDS: f32 = 2.5;
const LETTERS_A_SECOND: f32 = 18.0;

pub trait Scene {
    /// Takes one input. It touches no window: sounds and saves are asked for through `cx`.
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next;

    /// Lists its buttons and texts, which are drawn over what `draw` draws.
    fn widgets(&self, ui: &mut Ui);

    fn draw(&self, _gfx: &mut Gfx) {}

    /// Whether it needs frames even when nobody does anything.
    fn is_moving(&self) -> bool {
        false
    }

    /// A game that can be paused gives what it adds to the pause menu.
    fn pause_items(&self) -> Option<Vec<Button>> {
        None
    }
}

pub enum Next {
    Stay,
    /// Opens a scene over this one.
    Go(Route),
    /// Puts a scene in this one's place.
    Swap(Route),
    /// Closes this scene, and may hand the one below an input.
    Back(Option<Input>),
    /// Hands the scene below an input, and stays.
    Tell(Input),
}

pub struct Stage {
    pub cx: Cx,
    pub widgets: Widgets,
    /// The menu is at the bottom. A scene is made when it is first seen or told something.
    stack: Vec<(Route, Option<Box<dyn Scene>>)>,
    messages: Vec<(String, f32)>,
    fade: f32,
    idle: f32,
    hidden: bool,
    ambient_time: f32,
}

impl Stage {
    pub fn new(cx: Cx) -> Stage {
        let widgets = Widgets::new(Ui::new(cx.screen, Device::default()));
        Stage {
            cx,
            widgets,
            stack: vec![(Route::Menu, None)],
            messages: Vec::new(),
            fade: 0.0,
            idle: 0.0,
            hidden: false,
            ambient_time: 0.0,
        }
    }

    pub fn route(&self) -> &Route {
        &self.stack[self.stack.len() - 1].0
    }

    /// The game whose scenes are on top.
    pub fn game(&self) -> Option<Title> {
        self.stack.iter().rev().find_map(|(route, _)| route.game())
    }

    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.messages.iter().map(|(text, _)| text.as_str())
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Whether another frame is needed with no input.
    pub fn is_moving(&self) -> bool {
        let scene = self.stack.last().and_then(|(_, scene)| scene.as_ref());
        let busy = scene.is_none_or(|scene| scene.is_moving()) || self.fade > 0.0 || !self.messages.is_empty();
        !self.hidden
            && (busy
                || self.is_lively()
                || self.cx.controls.is_repeating()
                || self.widgets.is_repeating()
                || self.cx.store.storage.is_busy())
    }

    fn is_lively(&self) -> bool {
        self.cx.settings.motion && self.idle < REST_AFTER
    }

    pub fn event(&mut self, event: &Event) {
        (self.idle, self.hidden) = (0.0, *event == Event::Hidden);
        if matches!(event, Event::KeyDown(_) | Event::Down(..)) && self.cx.store.storage.changed_elsewhere() {
            self.reload();
        }
        for input in self.cx.controls.read(event) {
            self.offer(input);
        }
    }

    pub fn tick(&mut self, seconds: f32) {
        self.cx.controls.advance(seconds).into_iter().for_each(|key| self.offer(Input::Key(key)));
        self.widgets.advance(seconds).into_iter().for_each(|press| self.send(press));
        self.send(Input::Tick(seconds));
        self.ambient_time = (self.ambient_time + if self.is_lively() { seconds } else { 0.0 }) % 3600.0;
        (self.idle, self.fade) = (self.idle + seconds, (self.fade - seconds).max(0.0));
        self.messages.iter_mut().for_each(|(_, left)| *left -= seconds);
        for text in self.cx.store.take_problems().into_iter().chain(self.cx.messages.drain(..)) {
            self.messages.retain(|(shown, _)| *shown != text);
            let seconds = MESSAGE_SECONDS + text.len() as f32 / LETTERS_A_SECOND;
            self.messages.push((text, seconds));
        }
        self.messages.drain(..self.messages.len().saturating_sub(3));
        self.messages.retain(|(_, left)| *left > 0.0);
    }

    /// Another window has saved. The scenes are made afresh from what it left, so that going on
    /// here adds to its progress and never overwrites it.
    fn reload(&mut self) {
        self.cx.settings = self.cx.store.load(Cx::SETTINGS).unwrap_or_default();
        while self.stack.pop_if(|(route, _)| route.is_dialog()).is_some() {}
        self.stack.iter_mut().for_each(|(_, scene)| *scene = None);
        self.send(Input::Tick(0.0));
    }

    pub fn arrive(&mut self, arrival: Arrival) {
        (self.idle, self.hidden) = (0.0, false);
        match arrival {
            Arrival::Files(sources) => self.open(&sources, self.game()),
            Arrival::Pasted(text) => match opening::identify_text(&text) {
                // What is no level and no code may mean something to the scene: moves, or a name.
                Err(crate::formats::Fault::NoLevels) if self.route().takes_text() => {
                    self.send(Input::Text(Word::Paste, text))
                }
                found => self.enter_found(Word::Clipboard.text(), found, None),
            },
            Arrival::Typed(text) => self.send(Input::Text(Word::Name, text)),
            Arrival::Exported => {
                self.cx.say(Word::Exported.text());
                // The dialog that asked for the file has closed by the time that it is written.
                if matches!(self.route(), Route::Builder(_)) {
                    self.cx.award(Title::Builder, 2);
                }
            }
            Arrival::ExportFailed(cause) => self.cx.say(Word::ExportFailed.with(&[&cause])),
            Arrival::NoFileDialog => self.cx.say(Word::NoFileDialog.text()),
        }
    }

    /// Opens files in the game that they belong to. `game` has the first claim on a map, and Builder on a PNG.
    pub fn open(&mut self, sources: &[String], game: Option<Title>) {
        let (name, found) = opening::identify(sources);
        self.enter_found(&name, found, game);
    }

    fn enter_found(&mut self, name: &str, found: Result<opening::Found, crate::formats::Fault>, game: Option<Title>) {
        match found.and_then(|found| route::for_found(name, found, game, &mut self.cx)) {
            Ok(routes) => self.enter(routes),
            Err(fault) => {
                self.cx.sound("refuse");
                self.cx.say(Word::CannotOpen.with(&[&name, &explain(&fault)]));
            }
        }
    }

    /// Goes into a game where it was left.
    pub fn play(&mut self, game: Title) {
        let routes = route::for_game(game, &mut self.cx);
        self.enter(routes);
    }

    /// Goes to some scenes, one over the other, on top of the menu.
    pub fn enter(&mut self, routes: Vec<Route>) {
        self.leave();
        self.stack = [Route::Menu].into_iter().chain(routes).map(|route| (route, None)).collect();
        self.settle(true);
    }

    fn offer(&mut self, input: Input) {
        if self.stack.last().is_some_and(|(_, scene)| scene.is_none()) {
            self.send(Input::Tick(0.0));
        }
        let pointed = matches!(input, Input::Press(_) | Input::Release(_));
        if let Some(input) = self.widgets.filter(input) {
            if matches!(input, Input::Button(_) | Input::Pick(..)) && (pointed || self.widgets.ui.menu_from.is_some()) {
                self.cx.sound("click");
            }
            self.send(input);
        }
    }

    /// Gives the top scene an input, unless it is one that means the same everywhere.
    fn send(&mut self, input: Input) {
        let (top, game) = (self.stack.len() - 1, self.game());
        let next = match input {
            Input::Button(Word::Pause) => match self.scene(top).pause_items() {
                Some(items) => Next::Go(Route::Pause { items, nested: top > 1 }),
                None if top > 0 => Next::Back(None),
                None => Next::Stay,
            },
            Input::Button(Word::Back) if top > 0 => Next::Back(None),
            Input::Button(Word::Help) if !matches!(self.route(), Route::Help(_)) => Next::Go(Route::Help(game)),
            Input::Button(Word::Settings) => Next::Go(Route::Settings),
            Input::Button(Word::Menu) => return self.enter(Vec::new()),
            Input::Pick(Word::Menu, game) => return self.play(Title::ALL[game as usize]),
            Input::Button(Word::Back | Word::Quit) => return self.cx.requests.push(Request::Quit),
            Input::Button(Word::Open) => return self.cx.requests.push(Request::PickFiles),
            Input::Button(Word::FullScreen) => return self.cx.requests.push(Request::FullScreen),
            // Builder pastes its own cells.
            Input::Button(Word::Paste) if !matches!(self.route(), Route::Builder(_)) => {
                return self.cx.requests.push(Request::Paste);
            }
            _ => self.update(top, &input),
        };
        if std::mem::take(&mut self.cx.replaced_saves) {
            self.stack[..top].iter_mut().for_each(|(_, scene)| *scene = None);
        }
        self.follow(next);
        let mut ui = Ui::new(self.cx.screen, self.cx.controls.device);
        self.scene(self.stack.len() - 1).widgets(&mut ui);
        if ui.menu_from.is_some() != self.widgets.ui.menu_from.is_some() {
            self.cx.controls.stop_repeat();
        }
        self.widgets.show(ui);
    }

    fn scene(&mut self, index: usize) -> &mut dyn Scene {
        let (route, scene) = &mut self.stack[index];
        scene.get_or_insert_with(|| route.build(&mut self.cx)).as_mut()
    }

    fn update(&mut self, index: usize, input: &Input) -> Next {
        words::choose_language(self.cx.settings.language);
        let (route, scene) = &mut self.stack[index];
        scene.get_or_insert_with(|| route.build(&mut self.cx)).update(input, &mut self.cx)
    }

    /// Tells the top scene that it is no longer being played.
    fn leave(&mut self) {
        if let Some((_, Some(scene))) = self.stack.last_mut() {
            scene.update(&Input::Leave, &mut self.cx);
        }
    }

    fn follow(&mut self, next: Next) {
        let (top, was_dialog) = (self.stack.len() - 1, self.route().is_dialog());
        match next {
            Next::Stay => {}
            Next::Tell(input) => drop(self.update(top - 1, &input)),
            Next::Go(route) => {
                self.leave();
                self.stack.push((route, None));
                self.settle(!self.route().is_dialog());
            }
            Next::Swap(route) => {
                self.leave();
                self.stack[top] = (route, None);
                self.settle(!self.route().is_dialog());
            }
            Next::Back(answer) => {
                self.leave();
                self.stack.pop();
                self.settle(!was_dialog);
                self.send(Input::Return);
                answer.into_iter().for_each(|answer| self.send(answer));
            }
        }
    }

    /// Starts the new top scene clean, so that nothing that was meant for the last reaches it.
    fn settle(&mut self, fade: bool) {
        if fade && self.cx.settings.motion {
            self.fade = FADE_SECONDS;
        }
        self.cx.controls.stop_repeat();
        self.widgets.reset();
        if let Some(under) =
            self.stack.iter().rposition(|(route, _)| !route.is_dialog()).filter(|&under| self.stack[under].1.is_none())
        {
            self.scene(under);
        }
        self.send(Input::Tick(0.0));
    }

    pub fn draw(&mut self, gfx: &mut Gfx) {
        gfx.time = self.ambient_time;
        let under = self.stack.iter().rposition(|(route, _)| !route.is_dialog()).unwrap_or(0);
        if under + 1 < self.stack.len() {
            // The window may have changed shape under a dialog.
            self.update(under, &Input::Covered);
        }
        self.stack[under..].iter().flat_map(|(_, scene)| scene).for_each(|scene| scene.draw(gfx));
        self.widgets.draw(gfx, &self.cx.controls);
        if self.fade > 0.0 {
            gfx.fill(gfx.screen.rect().inset(-1.0), colour::INK.with_alpha(self.fade / FADE_SECONDS));
        }
        let (mut ui, mut room) = (Ui::new(gfx.screen, self.cx.controls.device), hud::area(&gfx.screen));
        for (text, _) in &self.messages {
            ui.note(room, 0.0, text, colour::GOLD);
            room.cut_top(Ui::note_size(text, room.w).y + GAP);
        }
        widgets::draw_list(gfx, &ui.list, None, None);
    }
}
