//! The Sokoban collections that the player has opened.

use super::{Next, Route, Scene};
use crate::kit::gallery::{self, Bin, Card, Gallery};
use crate::kit::layout::MapArt;
use crate::kit::painter::thumbnail;
use crate::kit::prelude::*;
use crate::kit::projection::Projection;
use crate::kit::shelf::{BESTS, Bests, LIBRARY, Listing, Shelf, text_key};

pub struct Library {
    bin: Bin<Listing>,
    bests: Bests,
    gallery: Gallery,
}

impl Library {
    pub fn new(cx: &mut Cx) -> Library {
        let bin = Bin::new(LIBRARY, |listing: &Listing| vec![text_key(&listing.id)], cx);
        Library { gallery: Gallery::new(bin.items.len(), None), bin, bests: cx.store.load(BESTS).unwrap_or_default() }
    }
}

impl Scene for Library {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            _ if self.bin.update(input, 0, cx) => self.gallery.refresh(self.bin.items.len()),
            Input::Return => *self = Library::new(cx),
            Input::Pick(Word::Open, index) => {
                return Shelf::load(&self.bin.items[index as usize].id, &mut cx.store)
                    .map_or(Next::Stay, |shelf| Next::Go(Route::Levels(shelf)));
            }
            _ => {}
        }
        self.gallery.update(input, cx, |cx, index, room| {
            let Listing { id, title } = self.bin.items[index].clone();
            let shelf = Shelf::load(&id, &mut cx.store);
            let cover =
                shelf.as_ref().and_then(|shelf| shelf.island(shelf.next_unsolved(&self.bests, None).unwrap_or(0)).ok());
            Card {
                title,
                note: shelf.map(|shelf| format!("{}/{}", shelf.solved(&self.bests), shelf.count())).unwrap_or_default(),
                picture: cover
                    .map(|island| thumbnail(&island.to_map(), &MapArt::default(), Projection::TOP_DOWN, room)),
                ..Card::default()
            }
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let open = Button::new(Word::Open).icon("open").lit(self.bin.items.is_empty());
        let tools = [vec![open, Button::new(Word::Paste).icon("paste")], self.bin.tools()].concat();
        self.gallery.widgets(ui, Word::Library.text(), self.bin.status(), tools);
        if self.bin.items.is_empty() {
            let area = hud::area(&ui.screen);
            ui.note(
                Rect::around(area.center(), vec2(area.w.min(260.0), area.h)),
                0.45,
                Word::LibraryEmpty.text(),
                colour::PAPER,
            );
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading()
    }
}
