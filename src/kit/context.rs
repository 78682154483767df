//! What a scene knows while it updates, and what it can ask for. None of it needs a window.

use super::Area;
use super::input::Controls;
use super::progress::{MEDALS, Medals, Title};
use super::store::Store;
use super::words::Word;
use crate::platform;
use crate::rules::history::{Game, History};
use crate::rules::rng::Rng;
use macroquad::math::{Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

/// The least side of a button, in the platform's own units (dp).
const TOUCH_TARGET: f32 = 48.0;
/// The interface grows by a whole step once it would still have this much room.
const ROOMY: Vec2 = vec2(560.0, 330.0);
/// It shrinks by a step rather than have less than this, either way up.
const CRAMPED: Vec2 = vec2(300.0, 170.0);
/// How much of a frame long work may take.
const SLICE_SECONDS: f64 = 0.007;
pub const LOUDEST: i32 = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    /// The window's size in device pixels.
    pub pixels: Vec2,
    /// Device pixels to a pixel of the interface. A whole number.
    pub scale: f32,
    /// The side of a button, in pixels of the interface.
    pub button: f32,
}

impl Screen {
    pub fn new(pixels: Vec2, density: f32) -> Screen {
        let lying = vec2(pixels.max_element(), pixels.min_element());
        let wanted = (2.0 * density).max((lying / ROOMY).min_element());
        let scale = wanted.min((lying / CRAMPED).min_element()).floor().max(1.0);
        Screen {
            pixels: pixels.max(Vec2::ONE),
            scale,
            button: ((TOUCH_TARGET * density / scale / 2.0).ceil() * 2.0).clamp(24.0, 32.0),
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::at(Vec2::ZERO, (self.pixels / self.scale).floor())
    }

    pub fn is_portrait(&self) -> bool {
        self.pixels.y > self.pixels.x
    }

    /// Whether it is a phone on its side, where a game needs all of the height.
    pub fn is_low(&self) -> bool {
        !self.is_portrait() && self.rect().h < 260.0
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// From 0 to `LOUDEST`.
    pub sound: i32,
    pub music: i32,
    /// Whether things shake, flash and drift.
    pub motion: bool,
    /// Whether Island marks a position that can no longer be won.
    pub dead_ends: bool,
    /// Whether Slide's arrow keys move the gap, and not a tile.
    pub arrows_move_gap: bool,
    pub numbers: bool,
    /// The index of the language, if the player has chosen one.
    pub language: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            sound: 4,
            music: 3,
            motion: true,
            dead_ends: true,
            arrows_move_gap: false,
            numbers: false,
            language: None,
        }
    }
}

/// Something for the loop to do with the window or the system.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// A sound of `assets/sounds.txt`.
    Sound(&'static str),
    PickFiles,
    /// Files with their names. The first is the one that the player places, and the rest go beside it.
    Export(Vec<(String, Vec<u8>)>),
    Copy(String),
    Paste,
    /// A prompt and the text so far, for a system that has its own dialog for typing.
    AskText(String, String),
    FullScreen,
    Quit,
}

pub struct Cx {
    pub screen: Screen,
    pub controls: Controls,
    pub store: Store,
    pub settings: Settings,
    /// Seeds new games and effects. No rule draws from it.
    pub rng: Rng,
    pub requests: Vec<Request>,
    /// What the player has still to be told.
    pub messages: Vec<String>,
    /// Set when saves were changed behind the backs of the scenes that hold them.
    pub replaced_saves: bool,
}

impl Cx {
    pub const SETTINGS: &str = "settings";

    pub fn new(screen: Screen, mut store: Store, seed: u64) -> Cx {
        let settings = store.load(Cx::SETTINGS).unwrap_or_default();
        Cx {
            screen,
            controls: Controls::default(),
            store,
            settings,
            rng: Rng::new(seed),
            requests: Vec::new(),
            messages: Vec::new(),
            replaced_saves: false,
        }
    }

    pub fn sound(&mut self, name: &'static str) {
        if !self.requests.contains(&Request::Sound(name)) {
            self.requests.push(Request::Sound(name));
        }
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        self.settings = self.store.update(Cx::SETTINGS, change);
    }

    /// Gives a game's bronze (0), silver or gold medal, and says so the first time.
    pub fn award(&mut self, game: Title, tier: usize) {
        if self.store.load::<Medals>(MEDALS).is_none_or(|medals| !medals.contains(&(game, tier))) {
            self.store.update(MEDALS, |medals: &mut Medals| _ = medals.insert((game, tier)));
            self.say(Word::MedalWon.with(&[&game.medals()[tier].text()]));
        }
    }

    /// Runs something that is to be seen and not heard.
    pub fn silently<T>(&mut self, run: impl FnOnce(&mut Cx) -> T) -> T {
        let heard = self.requests.len();
        let result = run(self);
        self.requests.truncate(heard);
        result
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.messages.push(message.into());
    }

    /// Handles Undo, Redo and Restart the same way in every game. Returns whether `history` changed.
    pub fn time_travel<G: Game>(&mut self, word: Word, history: &mut History<G>) -> bool {
        let changed = match word {
            Word::Undo => history.undo(),
            Word::Redo => history.redo(),
            Word::Restart => history.restart(),
            _ => false,
        };
        if changed {
            self.sound("undo");
        }
        changed
    }
}

/// Does steps of a long job for a part of this frame, and returns its result if it ends.
pub fn slice<T>(mut step: impl FnMut() -> Option<T>) -> Option<T> {
    let mut now = platform::now();
    let end = now + SLICE_SECONDS;
    loop {
        let result = step();
        let before = std::mem::replace(&mut now, platform::now());
        // It stops if another step as long as the last would not fit.
        if result.is_some() || now + (now - before) > end {
            return result;
        }
    }
}
