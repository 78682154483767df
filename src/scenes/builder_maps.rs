//! The gallery of the player's maps, and the maps to start from.

use super::{Next, Route, Scene};
use crate::formats::{chapter, sketch};
use crate::kit::court_view::courts;
use crate::kit::gallery::{self, Bin, Card, Gallery};
use crate::kit::painter::thumbnail;
use crate::kit::prelude::*;
use crate::kit::projection::Projection;
use crate::kit::workshop::{self, MAPS, journal_key, map_key};
use crate::kit::{fight, layout::MapArt};
use crate::rules::builder::NEW_SIZE;
use crate::rules::map::{Map, Role};

pub struct Maps {
    bin: Bin<String>,
    /// Each with the word that says where it is from.
    starters: Vec<(Word, Map)>,
    gallery: Gallery,
}

impl Maps {
    pub fn new(cx: &mut Cx) -> Maps {
        let bin = Bin::new(MAPS, |id: &String| vec![map_key(id), journal_key(id)], cx);
        let sketches = sketch::read_all(include_str!("../../assets/maps/starters.txt"));
        let mut starters: Vec<_> = sketches.map(|sketch| (Word::Starter, sketch.peopled())).collect();
        starters.extend(chapter::campaign().iter().map(|chapter| (Word::Tactics, chapter.battle.to_map())));
        starters.extend(courts().map(|court| (Word::Pong, court)));
        starters.iter_mut().for_each(|(_, map)| map.name = fight::title(map));
        Maps { gallery: Gallery::new(bin.items.len() + starters.len(), None), bin, starters }
    }
}

impl Scene for Maps {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            _ if self.bin.update(input, 0, cx) => self.gallery.refresh(self.bin.items.len() + self.starters.len()),
            Input::Return => *self = Maps::new(cx),
            Input::Button(Word::NewMap) => {
                return Next::Go(Route::Builder(workshop::add(Map::new(NEW_SIZE, Role::Grass), cx)));
            }
            Input::Pick(Word::Open, index) => {
                let starter = |cx| workshop::add(self.starters[index as usize - self.bin.items.len()].1.clone(), cx);
                return Next::Go(Route::Builder(
                    self.bin.items.get(index as usize).cloned().unwrap_or_else(|| starter(cx)),
                ));
            }
            _ => {}
        }
        self.gallery.update(input, cx, |cx, index, room| {
            let card = |map: &Map, art: &MapArt, note: String| Card {
                title: workshop::title(map).to_owned(),
                note,
                picture: Some(thumbnail(map, art, Projection::of(map), room)),
                ..Card::default()
            };
            match self.bin.items.get(index).map(|id| workshop::load(id, &mut cx.store)) {
                Some(Some(history)) => card(
                    history.now(),
                    &workshop::art_of(history.now(), cx),
                    format!("{}×{}", history.now().size().x, history.now().size().y),
                ),
                Some(None) => Card::default(),
                None => {
                    let (source, map) = &self.starters[index - self.bin.items.len()];
                    card(map, &MapArt::default(), source.text().to_owned())
                }
            }
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let tools = [
            vec![Button::new(Word::NewMap).icon("new").key('n'), Button::new(Word::Open).icon("open")],
            self.bin.tools(),
        ]
        .concat();
        self.gallery.widgets(ui, Word::YourMaps.text(), self.bin.status(), tools);
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading()
    }
}
