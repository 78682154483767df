//! Today's three: a puzzle, a board and a skirmish that are the same for everyone on a date.

use super::{Next, Route, Scene};
use crate::kit::fight::Fight;
use crate::kit::gallery::{self, Card, Gallery};
use crate::kit::layout::MapArt;
use crate::kit::painter::thumbnail;
use crate::kit::prelude::*;
use crate::kit::progress::{DAYS, Days, date};
use crate::kit::projection::Projection;
use crate::kit::reel::Reel;
use crate::kit::shelf::Shelf;
use crate::rules::daily::Daily;

const GAMES: [(Word, Word); 3] =
    [(Word::Island, Word::PushCount), (Word::Slide, Word::MoveCount), (Word::Tactics, Word::TurnCount)];

pub struct Today {
    day: u32,
    days: Days,
    daily: Daily,
    gallery: Gallery,
    /// Which of the three was opened last.
    playing: usize,
}

impl Today {
    pub fn new(cx: &mut Cx) -> Today {
        let day = (crate::platform::now() / 86_400.0) as u32;
        Today {
            day,
            days: cx.store.load(DAYS).unwrap_or_default(),
            daily: Daily::new(day, &date(day)),
            gallery: Gallery::new(GAMES.len(), None),
            playing: 0,
        }
    }

    fn score(&self, game: usize) -> Option<String> {
        Some(GAMES[game].1.with(&[&self.days.0.get(&self.day)?[game]?]))
    }

    fn summary(&self) -> String {
        let parts =
            (0..3).map(|game| format!("{} {}", GAMES[game].0.text(), self.score(game).unwrap_or("-".to_owned())));
        format!(
            "Gridcade {}: {}. {}",
            date(self.day),
            parts.collect::<Vec<_>>().join(", "),
            Word::Streak.with(&[&self.days.streak(self.day)])
        )
    }
}

impl Scene for Today {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Pick(Word::Open, game) => {
                self.playing = game as usize;
                return match (game, self.daily.puzzle()) {
                    (0, None) => Next::Stay,
                    (0, Some((island, solution))) => {
                        Next::Go(Route::Level(Shelf::single(island.clone(), Some(solution.clone())), 0))
                    }
                    (1, _) => Next::Go(Route::SlideChallenge(self.daily.board.clone(), Vec::new())),
                    _ => Next::Go(Route::Battle(Fight::skirmish(self.daily.battle.clone()))),
                };
            }
            Input::Pick(Word::Solved, score) => {
                self.days = cx.store.update(DAYS, |days: &mut Days| days.add(self.day, self.playing, score as u32));
                self.gallery.refresh(GAMES.len());
            }
            Input::Button(Word::Copy) => {
                cx.requests.push(Request::Copy(self.summary()));
                cx.say(Word::Copied.text());
            }
            Input::Tick(_)
                if self.daily.puzzle().is_none() && slice(|| self.daily.advance().then_some(())).is_some() =>
            {
                self.gallery.refresh(GAMES.len());
            }
            _ => {}
        }
        let scores = [0, 1, 2].map(|game| self.score(game));
        self.gallery.update(input, cx, |cx, game, room| Card {
            title: GAMES[game].0.text().to_owned(),
            picture: match game {
                0 => self
                    .daily
                    .puzzle()
                    .map(|(island, _)| thumbnail(&island.to_map(), &MapArt::default(), Projection::TOP_DOWN, room)),
                1 => Reel::scene("reef", cx).glimpse(),
                _ => Some(thumbnail(&self.daily.battle.to_map(), &MapArt::default(), Projection::ISOMETRIC, room)),
            },
            badges: scores[game].iter().map(|_| art("medal").frame(3)).collect(),
            note: scores[game].clone().unwrap_or_default(),
            locked: false,
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let copy = Button::new(Word::Copy)
            .label(Word::CopyResult.text())
            .icon("copy")
            .enabled(self.days.0.contains_key(&self.day));
        let title = format!("{} {}", Word::Today.text(), date(self.day));
        self.gallery.widgets(ui, &title, &Word::Streak.with(&[&self.days.streak(self.day)]), vec![copy]);
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading() || self.daily.puzzle().is_none()
    }
}
