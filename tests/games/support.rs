//! A player who drives the real stage with the window's events, over real files in a scratch folder.

use gridcade::formats::sketch;
use gridcade::kit::input::{Event, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::kit::store::Store;
use gridcade::platform::{Arrival, Storage};
use gridcade::rules::island::Island;
use gridcade::rules::map::Map;
use gridcade::scenes::Stage;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

pub const DESKTOP: Vec2 = vec2(1280.0, 720.0);

pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Scratch {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&folder).unwrap();
        Scratch(folder)
    }

    pub fn path(&self, name: &str) -> String {
        self.0.join(name).to_str().unwrap().to_owned()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.0.join(name), content).unwrap();
        self.path(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// A file of the public test data, if that is there.
pub fn public(path: &str) -> Option<PathBuf> {
    std::env::var_os("GRIDCADE_DATA").map(|folder| Path::new(&folder).join(path))
}

/// A map from rows that are separated by spaces.
pub fn map(rows: &str) -> Map {
    sketch::read(&rows.replace(' ', "\n")).map
}

pub fn level(rows: &str) -> Island {
    Island::new(map(rows)).unwrap()
}

pub fn dirs(letters: &str) -> Vec<Dir> {
    letters.chars().map(|letter| Dir::from_letter(letter).unwrap()).collect()
}

pub struct Player {
    pub stage: Stage,
    pub folder: Rc<Scratch>,
}

impl Player {
    pub fn new() -> Player {
        Player::at(Rc::new(Scratch::new()), DESKTOP, 1.0, 1)
    }

    pub fn of(game: Title) -> Player {
        let mut player = Player::new();
        player.stage.play(game);
        player
    }

    pub fn at(folder: Rc<Scratch>, pixels: Vec2, density: f32, seed: u64) -> Player {
        let mut cx = Cx::new(Screen::new(pixels, density), Store::new(Storage::at(folder.0.join("saves"))), seed);
        if cx.settings.language.is_none() {
            cx.change_settings(|settings| settings.language = Some(0));
        }
        let mut player = Player { stage: Stage::new(cx), folder };
        player.wait(0.0);
        player
    }

    /// Closes the program, and starts it again in a game.
    pub fn relaunch(self, game: Title) -> Player {
        let Player { mut stage, folder } = self;
        let seed = stage.cx.rng.bits();
        drop(stage);
        let mut player = Player::at(folder, DESKTOP, 1.0, seed);
        player.stage.play(game);
        player
    }

    /// Waits until every save is on disk.
    pub fn flush(&mut self) {
        while self.stage.cx.store.storage.is_busy() {
            self.stage.tick(0.0);
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds * 60.0).max(1.0) as usize).for_each(|_| self.stage.tick(seconds.min(1.0 / 60.0)));
    }

    /// Lets frames pass until a text shows.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        let started = std::time::Instant::now();
        while !self.sees(text) {
            assert!(started.elapsed().as_secs() < 60, "{text:?} never came: {:?}", self.texts());
            self.stage.tick(1.0 / 60.0);
        }
    }

    pub fn key(&mut self, key: Key) {
        self.stage.event(&Event::KeyDown(key));
        self.stage.event(&Event::KeyUp(key));
    }

    pub fn letters(&mut self, letters: &str) {
        for letter in letters.chars() {
            self.stage.event(&Event::Typed(letter));
            self.key(Key::Letter(letter));
        }
    }

    pub fn arrows(&mut self, letters: &str) {
        dirs(letters).into_iter().for_each(|dir| self.key(Key::Arrow(dir)));
    }

    pub fn drag(&mut self, pointer: Pointer, path: &[Vec2]) {
        self.stage.event(&Event::Down(pointer, path[0]));
        path[1..].iter().for_each(|&at| self.stage.event(&Event::Move(pointer, at)));
        self.stage.event(&Event::Up(pointer, path[path.len() - 1]));
    }

    pub fn click(&mut self, at: Vec2) {
        self.stage.event(&Event::Move(Pointer::Mouse, at));
        self.drag(Pointer::Mouse, &[at]);
    }

    pub fn tap(&mut self, at: Vec2) {
        self.drag(Pointer::Finger(0), &[at]);
    }

    /// Taps the button that sends an input.
    #[track_caller]
    pub fn send(&mut self, input: Input) {
        let found = self
            .stage
            .widgets
            .buttons()
            .find(|(_, button)| button.press == input && button.enabled)
            .map(|(area, _)| area);
        self.tap(found.unwrap_or_else(|| panic!("no button sends {input:?} among {:?}", self.texts())).center());
    }

    #[track_caller]
    pub fn press(&mut self, word: Word) {
        self.send(Input::Button(word));
    }

    pub fn open(&mut self, name: &str, content: impl AsRef<[u8]>) {
        self.stage.arrive(Arrival::Files(vec![self.folder.file(name, content)]));
        self.wait(0.0);
    }

    pub fn paste(&mut self, text: &str) {
        self.stage.arrive(Arrival::Pasted(text.to_owned()));
        self.wait(0.0);
    }

    pub fn copied(&self) -> String {
        let texts = self
            .stage
            .cx
            .requests
            .iter()
            .rev()
            .filter_map(|request| if let Request::Copy(text) = request { Some(text.clone()) } else { None });
        texts.into_iter().next().expect("something was copied")
    }

    pub fn exported(&self) -> Option<Vec<(String, Vec<u8>)>> {
        self.stage
            .cx
            .requests
            .iter()
            .rev()
            .find_map(|request| if let Request::Export(files) = request { Some(files.clone()) } else { None })
    }

    /// Every text and message on the screen.
    pub fn texts(&self) -> String {
        let texts = self.stage.widgets.ui.list.iter().filter_map(|(_, widget)| match widget {
            Widget::Text { text, .. } => Some(text.as_str()),
            Widget::Button(button) if button.face != Face::Icon => Some(button.label.as_str()),
            _ => None,
        });
        texts.chain(self.stage.messages()).collect::<Vec<_>>().join(" ")
    }

    pub fn sees(&self, text: &str) -> bool {
        self.texts().contains(text)
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) {
        self.wait(0.0);
        assert!(self.sees(text), "{text:?} is not among {:?}", self.texts());
    }

    /// The one save whose key starts so.
    pub fn saved<T: serde::de::DeserializeOwned>(&mut self, start: &str) -> T {
        let store = &mut self.stage.cx.store;
        let keys: Vec<_> = store.storage.keys().into_iter().filter(|key| key.starts_with(start)).collect();
        assert_eq!(keys.len(), 1, "{keys:?}");
        store.load(&keys[0]).unwrap()
    }
}

/// Copies of a file with a few bytes changed, dropped or repeated.
pub fn mutations(bytes: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut rng = gridcade::rules::rng::Rng::new(bytes.len() as u64);
    (0..count).map(move |_| {
        let mut bytes = bytes.to_vec();
        for _ in 0..=rng.below(4) {
            let (at, from) = (rng.below(bytes.len()), rng.below(bytes.len()));
            match rng.below(5) {
                0 => bytes[at] = rng.bits() as u8,
                1 => bytes[at] = bytes[from],
                2 => drop(bytes.splice(at..at, rng.pick(&["-", "99999", "4294967295", "0", "(", "\n"]).bytes())),
                3 => drop(bytes.drain(at.max(1)..(at.max(1) + rng.below(9)).min(bytes.len()))),
                _ => drop(bytes.splice(at..at, bytes[from..(from + 30).min(bytes.len())].to_vec())),
            }
        }
        bytes
    })
}
