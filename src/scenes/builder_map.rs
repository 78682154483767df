//! A map's name and size, and the ways to take it elsewhere.

use super::{Next, Route, Scene};
use crate::formats::share::Shared;
use crate::kit::prelude::*;
use crate::kit::workshop;
use crate::rules::builder::Edit;
use crate::rules::map::{MAX_SIDE, Map};

pub struct MapMenu {
    map: Map,
    size: Pos,
}

impl MapMenu {
    pub fn new(map: Map) -> MapMenu {
        MapMenu { size: map.size(), map }
    }
}

/// Steps grow with the side, so that the largest size is a few seconds away.
fn step(side: i32, by: i32) -> i32 {
    let unit = 1 << (side + by.min(0)).max(1).ilog2().saturating_sub(4).pow(2).min(6);
    ((side / unit + by + i32::from(by < 0 && side % unit != 0)) * unit).clamp(1, MAX_SIDE)
}

impl Scene for MapMenu {
    fn update(&mut self, input: &Input, _: &mut Cx) -> Next {
        match *input {
            Input::Pick(Word::Width, by) => self.size.x = step(self.size.x, by),
            Input::Pick(Word::Height, by) => self.size.y = step(self.size.y, by),
            Input::Button(Word::Resize) => return Next::Back(Some(Input::Edit(Edit::Resize(self.size)))),
            Input::Button(Word::Name) => return Next::Go(Route::Name(self.map.name.clone())),
            Input::Text(Word::Name, ref name) => {
                self.map.name.clone_from(name);
                return Next::Tell(Input::Edit(Edit::Rename(name.clone())));
            }
            Input::Button(word @ (Word::Share | Word::Export)) => {
                return Next::Swap(if word == Word::Share {
                    Route::Share(Shared::Map(self.map.clone()))
                } else {
                    Route::Export(self.map.clone())
                });
            }
            Input::Button(Word::YourMaps) => return Next::Back(Some(Input::Button(Word::Back))),
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let resize = Button::new(Word::Resize).enabled(self.size != self.map.size()).lit(true);
        let rows = vec![
            Button::new(Word::Name).label(Word::Rename.with(&[&workshop::title(&self.map)])).icon("brush").into(),
            Row::Stepper(Word::Width, self.size.x.to_string()),
            Row::Stepper(Word::Height, self.size.y.to_string()),
            resize.into(),
            Row::Buttons(vec![Button::new(Word::Share).icon("share"), Button::new(Word::Export).icon("save")]),
            Button::new(Word::YourMaps).icon("grid").into(),
        ];
        ui.dialog(Word::Map.text(), rows);
    }
}
