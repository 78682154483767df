//! Every scene by name, with what it needs to be made, and the ways into the games.

use super::*;
use crate::formats::share::Shared;
use crate::formats::{Fault, picture};
use crate::kit::fight::{self, Fight};
use crate::kit::opening::Found;
use crate::kit::progress::CAMPAIGN;
use crate::kit::reel::Picture;
use crate::kit::shelf::{self, Shelf};
use crate::kit::{backup, workshop};
use crate::platform::Medium;
use crate::rules::builder::{Brush, NEW_SIZE};
use crate::rules::chips::Field;
use crate::rules::island::Island;
use crate::rules::map::{Map, Role};
use crate::rules::slide::Board;
use crate::rules::tactics::campaign::{Campaign, Difficulty};
use std::rc::Rc;

#[derive(Clone)]
pub enum Route {
    Menu,
    /// `nested` if there is another scene between the game and the menu.
    Pause {
        items: Vec<Button>,
        nested: bool,
    },
    Help(Option<Title>),
    Settings,
    Today,
    Share(Shared),
    Name(String),

    Home,
    Level(Rc<Shelf>, usize),
    Levels(Rc<Shelf>),
    Library,
    /// A level's start, and solutions with their names.
    Replay(Island, Vec<(Word, Vec<Dir>)>),

    /// The player's own game, with a new picture if one is given.
    Slide(Option<Picture>),
    /// A board from elsewhere, with its author's solution.
    SlideChallenge(Board, Vec<Dir>),
    SlideSetup,
    SlidePictures,
    /// The records of a board's size, and the review of the moves that solved it.
    SlideRecords(Board, Vec<Dir>),

    Campaign,
    /// The scene before a battle, or after it.
    Story {
        chapter: usize,
        difficulty: Difficulty,
        after: bool,
    },
    Battle(Fight),
    Skirmish,

    Builder(String),
    Maps,
    Tiles(Map, Brush),
    Layers(Map, Option<usize>),
    MapMenu(Map),
    /// A sheet's name and its PNG file.
    Sheet(String, Rc<[u8]>),
    Export(Map),
    PlayMap(Map),

    /// The match that was left, or a new one on a lawn of the player's.
    Pong(Option<Field>),
    PongSetup,
}

impl Route {
    pub fn build(&self, cx: &mut Cx) -> Box<dyn Scene> {
        match self.clone() {
            Route::Menu => Box::new(menu::Menu::new(cx)),
            Route::Pause { items, nested } => Box::new(pause::Pause { items, nested }),
            Route::Help(game) => Box::new(help::Help::new(game, cx)),
            Route::Settings => Box::new(settings::Options::new(cx)),
            Route::Today => Box::new(today::Today::new(cx)),
            Route::Share(shared) => Box::new(share::Share::new(&shared, cx)),
            Route::Name(old) => Box::new(name::Name::new(old, cx)),
            Route::Home => Box::new(island_home::Home::new(cx)),
            Route::Level(shelf, index) => Box::new(island_level::Level::new(shelf, index, cx)),
            Route::Levels(shelf) => Box::new(island_levels::Levels::new(shelf, cx)),
            Route::Library => Box::new(island_library::Library::new(cx)),
            Route::Replay(start, solutions) => Box::new(island_replay::Replay::new(start, solutions, cx)),
            Route::Slide(picture) => Box::new(slide::Slide::new(None, picture, cx)),
            Route::SlideChallenge(board, ghost) => Box::new(slide::Slide::new(Some((board, ghost)), None, cx)),
            Route::SlideSetup => Box::new(slide_setup::Setup::new(cx)),
            Route::SlidePictures => Box::new(slide_pictures::Pictures::new(cx)),
            Route::SlideRecords(board, moves) => Box::new(slide_records::Scores::new(&board, moves, cx)),
            Route::Campaign => Box::new(tactics_campaign::Battles::new(cx)),
            Route::Story { chapter, difficulty, after } => {
                Box::new(tactics_story::Story::new(chapter, difficulty, after, cx))
            }
            Route::Battle(fight) => Box::new(tactics_battle::Battlefield::new(fight, cx)),
            Route::Skirmish => Box::new(tactics_skirmish::Skirmish::new(cx)),
            Route::Builder(id) => Box::new(builder::Builder::new(id, cx)),
            Route::Maps => Box::new(builder_maps::Maps::new(cx)),
            Route::Tiles(map, brush) => Box::new(builder_tiles::Tiles::new(map, brush, cx)),
            Route::Layers(map, chosen) => Box::new(builder_layers::Layers::new(map, chosen)),
            Route::MapMenu(map) => Box::new(builder_map::MapMenu::new(map)),
            Route::Sheet(name, png) => Box::new(builder_sheet::Sheet::new(name, png)),
            Route::Export(map) => Box::new(builder_export::Export::new(map, cx)),
            Route::PlayMap(map) => Box::new(builder_play::PlayMap::new(map, cx)),
            Route::Pong(lawn) => Box::new(pong::Pong::new(lawn, cx)),
            Route::PongSetup => Box::new(pong_setup::Setup::new(cx)),
        }
    }

    pub fn game(&self) -> Option<Title> {
        use Route::*;
        match self {
            Home | Level(..) | Levels(_) | Library | Replay(..) => Some(Title::Island),
            Slide(_) | SlideChallenge(..) | SlidePictures => Some(Title::Slide),
            Campaign | Story { .. } | Battle(_) | Skirmish => Some(Title::Tactics),
            Builder(_) | Maps => Some(Title::Builder),
            Pong(_) => Some(Title::Pong),
            _ => None,
        }
    }

    /// Whether the scene under it stays in sight.
    pub fn is_dialog(&self) -> bool {
        self.game().is_none() && !matches!(self, Route::Menu | Route::Today)
    }

    pub fn takes_text(&self) -> bool {
        matches!(self, Route::Level(..) | Route::Name(_))
    }
}

/// The scenes of a game as it was left.
pub fn for_game(game: Title, cx: &mut Cx) -> Vec<Route> {
    match game {
        Title::Island => {
            let place = cx.store.load::<(String, usize)>(shelf::PLACE);
            let level = place.and_then(|(id, index)| Some((Shelf::load(&id, &mut cx.store)?, index)));
            match level.filter(|(shelf, index)| *index < shelf.count() && shelf.island(*index).is_ok()) {
                Some((shelf, index)) if shelf.is_built_in() => vec![Route::Home, Route::Level(shelf, index)],
                Some((shelf, index)) => {
                    vec![Route::Home, Route::Library, Route::Levels(shelf.clone()), Route::Level(shelf, index)]
                }
                None => vec![Route::Home],
            }
        }
        Title::Slide => vec![Route::Slide(None)],
        Title::Tactics => {
            let has_fought = cx.store.storage.keys().iter().any(|key| key.starts_with(fight::SAVES));
            let is_new = !has_fought && cx.store.load::<Campaign>(CAMPAIGN).is_none();
            let first = is_new.then_some(Route::Story { chapter: 0, difficulty: Difficulty::default(), after: false });
            [Route::Campaign].into_iter().chain(cx.store.load(fight::PLACE).map(Route::Battle).or(first)).collect()
        }
        Title::Builder => {
            let last = cx.store.load::<Vec<String>>(workshop::MAPS).and_then(|maps| maps.into_iter().next());
            vec![
                Route::Maps,
                Route::Builder(last.unwrap_or_else(|| workshop::add(Map::new(NEW_SIZE, Role::Grass), cx))),
            ]
        }
        Title::Pong => vec![Route::Pong(None)],
    }
}

/// The scenes that show what was opened. Nothing is stored unless it can be.
pub fn for_found(name: &str, found: Found, game: Option<Title>, cx: &mut Cx) -> Result<Vec<Route>, Fault> {
    Ok(match found {
        Found::Levels { text, garbled } => {
            let shelf = Shelf::add(opening::stem(name), &text, &mut cx.store)?;
            if garbled {
                cx.say(Word::Garbled.with(&[&name]));
            }
            let only = (shelf.count() == 1).then(|| Route::Level(shelf.clone(), 0));
            [Route::Home, Route::Library, Route::Levels(shelf)].into_iter().chain(only).collect()
        }
        Found::Picture(file, Medium::Png) if game == Some(Title::Builder) => {
            let png = opening::read_whole(&file)?;
            picture::read(&png, None)?;
            [for_game(Title::Builder, cx), vec![Route::Sheet(opening::stem(name).to_owned(), png.into())]].concat()
        }
        Found::Picture(file, _) => vec![Route::Slide(Some(Picture::File { name: file.name, source: file.source }))],
        Found::Backup(bundle) => {
            backup::import(&bundle, cx)?;
            cx.say(Word::Imported.text());
            Vec::new()
        }
        Found::Shared(shared, sheets) => {
            shared.map().map_or(Ok(()), |map| workshop::keep_art(map, sheets, &mut cx.store))?;
            match shared {
                Shared::Map(map) => {
                    // Opened from another game, a map is played there at once if it can be.
                    let game = game.filter(|&game| game != Title::Builder);
                    let played = game.and_then(|game| builder_play::route_for(game, &map, None).ok());
                    [Route::Maps, Route::Builder(workshop::add(map, cx))].into_iter().chain(played).collect()
                }
                Shared::Level(map, moves) => {
                    vec![Route::Level(
                        Shelf::single(
                            Island::new(map).map_err(Fault::Level)?,
                            Some(moves).filter(|moves| !moves.is_empty()),
                        ),
                        0,
                    )]
                }
                Shared::Board(board, moves) => vec![Route::SlideChallenge(board, moves)],
                Shared::Battle(battle, orders) => {
                    vec![Route::Battle(Fight { replay: orders, ..Fight::skirmish(*battle) })]
                }
            }
        }
    })
}
