//! The campaign's battles as cards, and the way to a skirmish.

use super::{Next, Route, Scene};
use crate::formats::chapter;
use crate::kit::fight::{self, Fight, difficulty_word};
use crate::kit::gallery::{self, Card, Gallery};
use crate::kit::layout::MapArt;
use crate::kit::painter::thumbnail;
use crate::kit::prelude::*;
use crate::kit::progress::CAMPAIGN;
use crate::kit::projection::Projection;
use crate::rules::tactics::campaign::{Campaign, Chapter, Difficulty};

const DIFFICULTY: &str = "tactics.difficulty";

pub struct Battles {
    chapters: Vec<Chapter>,
    campaign: Campaign,
    difficulty: Difficulty,
    gallery: Gallery,
}

impl Battles {
    pub fn new(cx: &mut Cx) -> Battles {
        let (chapters, campaign) = (chapter::campaign(), cx.store.load::<Campaign>(CAMPAIGN).unwrap_or_default());
        let gallery = Gallery::new(chapters.len(), chapters.iter().position(|chapter| campaign.won(chapter).is_none()));
        Battles { chapters, campaign, difficulty: cx.store.load(DIFFICULTY).unwrap_or_default(), gallery }
    }
}

impl Scene for Battles {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Return => {
                *self = Battles::new(cx);
                cx.store.put_bytes(fight::PLACE, None);
            }
            Input::Button(Word::Difficulty) => {
                self.difficulty = Difficulty::ALL[(self.difficulty as usize + 1) % Difficulty::ALL.len()];
                cx.store.save(DIFFICULTY, &self.difficulty);
            }
            Input::Button(Word::Skirmish) => return Next::Go(Route::Skirmish),
            Input::Pick(Word::Open, index) if self.campaign.party_for(&self.chapters, index as usize).is_some() => {
                let (chapter, difficulty) = (index as usize, self.difficulty);
                let fight = Fight::chapter(&self.chapters, chapter, difficulty, &self.campaign);
                let begun = cx.store.bytes(&fight.key()).is_some();
                return Next::Go(if begun {
                    Route::Battle(fight)
                } else {
                    Route::Story { chapter, difficulty, after: false }
                });
            }
            _ => {}
        }
        self.gallery.update(input, cx, |_, index, room| {
            let (chapter, won) = (&self.chapters[index], self.campaign.won(&self.chapters[index]));
            Card {
                title: format!("{}. {}", index + 1, fight::title(&chapter.battle.map)),
                note: won.map(|won| difficulty_word(won.difficulty).text().to_owned()).unwrap_or_default(),
                picture: Some(thumbnail(&chapter.battle.to_map(), &MapArt::default(), Projection::ISOMETRIC, room)),
                badges: won
                    .iter()
                    .flat_map(|won| [won.whole, won.swift])
                    .map(|earned| art("medal").frame(3 * usize::from(earned)))
                    .collect(),
                locked: self.campaign.party_for(&self.chapters, index).is_none(),
            }
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let label = format!("{}: {}", Word::Difficulty.text(), difficulty_word(self.difficulty).text());
        let difficulty = Button::new(Word::Difficulty).label(label);
        let won = Word::WonOf.with(&[
            &self.chapters.iter().filter_map(|chapter| self.campaign.won(chapter)).count(),
            &self.chapters.len(),
        ]);
        self.gallery.widgets(
            ui,
            Word::Tactics.text(),
            &won,
            vec![difficulty, Button::new(Word::Skirmish).icon("attack")],
        );
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading()
    }
}
