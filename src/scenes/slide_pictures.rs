//! The pictures to choose from: the built-in scenes and the player's recent files.

use super::{Next, Scene};
use crate::formats::picture;
use crate::kit::gallery::{self, Bin, Card, Gallery};
use crate::kit::prelude::*;
use crate::kit::reel::{Picture, RECENT, Reel, glimpse_key, scene_names};

pub struct Pictures {
    bin: Bin<Picture>,
    gallery: Gallery,
}

impl Pictures {
    pub fn new(cx: &mut Cx) -> Pictures {
        let bin = Bin::new(RECENT, |picture| vec![glimpse_key(picture)], cx);
        Pictures { gallery: Gallery::new(scene_names().count() + bin.items.len(), None), bin }
    }
}

impl Scene for Pictures {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let removed = self.bin.update(input, scene_names().count(), cx);
        let all: Vec<_> =
            scene_names().map(|name| Picture::Scene(name.to_owned())).chain(self.bin.items.clone()).collect();
        match *input {
            _ if removed => self.gallery.refresh(all.len()),
            Input::Pick(Word::Open, index) => {
                return Next::Back(Some(Input::Picture(all[index as usize].clone().into())));
            }
            _ => {}
        }
        self.gallery.update(input, cx, |cx, index, _| {
            let picture = match &all[index] {
                Picture::Scene(name) => Reel::scene(name, cx).glimpse(),
                file => {
                    cx.store.bytes(&glimpse_key(file)).and_then(|png| picture::read(&png, None).ok()).map(Into::into)
                }
            };
            Card { title: all[index].name().to_owned(), picture, ..Card::default() }
        });
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let tools =
            [vec![Button::new(Word::Open).label(Word::OpenVideo.text()).icon("open")], self.bin.tools()].concat();
        self.gallery.widgets(ui, Word::Picture.text(), self.bin.status(), tools);
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
    }

    fn is_moving(&self) -> bool {
        self.gallery.is_loading()
    }
}
