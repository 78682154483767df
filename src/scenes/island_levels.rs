//! The levels of one collection, as cards.

use super::{Next, Route, Scene};
use crate::formats::Fault;
use crate::kit::gallery::{self, Card, Gallery};
use crate::kit::layout::MapArt;
use crate::kit::painter::thumbnail;
use crate::kit::prelude::*;
use crate::kit::projection::Projection;
use crate::kit::shelf::{self, BESTS, Bests, Shelf};
use crate::kit::words::explain;
use std::rc::Rc;

pub struct Levels {
    shelf: Rc<Shelf>,
    bests: Bests,
    solved: usize,
    gallery: Gallery,
}

impl Levels {
    pub fn new(shelf: Rc<Shelf>, cx: &mut Cx) -> Levels {
        let bests = cx.store.load(BESTS).unwrap_or_default();
        let last = cx
            .store
            .load::<(String, usize)>(shelf::PLACE)
            .filter(|place| place.0 == shelf.id && place.1 < shelf.count());
        let current = last.map(|place| place.1).or_else(|| shelf.next_unsolved(&bests, None));
        Levels { gallery: Gallery::new(shelf.count(), current), solved: shelf.solved(&bests), shelf, bests }
    }
}

impl Scene for Levels {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Return => {
                *self = Levels::new(self.shelf.clone(), cx);
                cx.store.put_bytes(shelf::PLACE, None);
            }
            Input::Pick(Word::Open, index) => match self.shelf.island(index as usize) {
                Ok(_) if self.shelf.is_open(&self.bests, index as usize) => {
                    return Next::Go(Route::Level(self.shelf.clone(), index as usize));
                }
                Ok(_) => {}
                Err(flaw) => cx.say(
                    Word::CannotOpen.with(&[&self.shelf.level_title(index as usize), &explain(&Fault::Level(flaw))]),
                ),
            },
            _ => {}
        }
        let (shelf, bests) = (&self.shelf, &self.bests);
        self.gallery.update(input, cx, |_, index, room| {
            let (island, best) = (shelf.island(index), bests.get(&shelf.level_id(index)));
            let medal = |best: &shelf::Best| {
                art("medal").frame(if shelf.par(index).is_some_and(|par| best.pushes > par) { 2 } else { 3 })
            };
            Card {
                title: shelf.level_title(index),
                note: island.as_ref().err().map(|flaw| explain(&Fault::Level(*flaw))).unwrap_or_default(),
                picture: island
                    .ok()
                    .map(|island| thumbnail(&island.to_map(), &MapArt::default(), Projection::TOP_DOWN, room)),
                badges: best.map(medal).into_iter().collect(),
                locked: !shelf.is_open(bests, index),
            }
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        self.gallery.widgets(
            ui,
            &self.shelf.title,
            &Word::SolvedOf.with(&[&self.solved, &self.shelf.count()]),
            Vec::new(),
        );
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading()
    }
}
