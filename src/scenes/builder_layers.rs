//! A map's layers: which one is painted, their order, and which are hidden.

use super::{Next, Scene};
use crate::kit::prelude::*;
use crate::rules::builder::Edit;
use crate::rules::map::Map;

/// Layers on one page.
const PAGE: usize = 4;

pub struct Layers {
    map: Map,
    /// Nothing if each tile goes into the layer that suits it.
    chosen: Option<usize>,
    page: usize,
}

impl Layers {
    pub fn new(map: Map, chosen: Option<usize>) -> Layers {
        Layers { map, chosen, page: 0 }
    }
}

impl Scene for Layers {
    fn update(&mut self, input: &Input, _: &mut Cx) -> Next {
        let count = self.map.layers.len();
        let edit = match *input {
            Input::Pick(Word::Layers, layer) => {
                self.chosen = usize::try_from(layer).ok();
                return Next::Tell(input.clone());
            }
            Input::Pick(Word::Page, by) => {
                self.page = (self.page as i32 + by).rem_euclid(count.div_ceil(PAGE) as i32) as usize;
                return Next::Stay;
            }
            Input::Pick(Word::Show, layer) => Edit::ShowLayer(layer as usize, !self.map.layers[layer as usize].visible),
            Input::Pick(Word::MoveUp, layer) => Edit::LiftLayer(layer as usize),
            Input::Pick(Word::Remove, layer) => Edit::RemoveLayer(layer as usize),
            Input::Button(Word::AddLayer) => Edit::AddLayer(Word::LayerNumber.with(&[&(count + 1)])),
            _ => return Next::Stay,
        };
        self.map.play(&edit);
        self.page = self.page.min((self.map.layers.len() - 1) / PAGE);
        self.chosen.take_if(|chosen| *chosen >= self.map.layers.len());
        Next::Tell(Input::Edit(edit))
    }

    fn widgets(&self, ui: &mut Ui) {
        let count = self.map.layers.len();
        let mut rows = vec![Button::pick(Word::Layers, -1, Word::Automatic.text()).lit(self.chosen.is_none()).into()];
        for (index, layer) in self.map.layers.iter().enumerate().rev().skip(self.page * PAGE).take(PAGE) {
            let tool = |word: Word, icon| Button::pick(word, index as i32, word.text()).icon(icon).face(Face::Icon);
            // A map keeps the English names, which go into its exports.
            let name = match layer.name.as_str() {
                "Ground" => Word::GroundLayer.text(),
                "Scenery" => Word::SceneryLayer.text(),
                name => name,
            };
            rows.push(Row::Buttons(vec![
                Button::pick(Word::Layers, index as i32, name).lit(self.chosen == Some(index)),
                tool(Word::Show, if layer.visible { "eye" } else { "close" }),
                tool(Word::MoveUp, "raise").enabled(index + 1 < count),
                tool(Word::Remove, "trash").enabled(count > 1),
            ]));
        }
        rows.extend(
            (count > PAGE).then(|| Row::Stepper(Word::Page, format!("{}/{}", self.page + 1, count.div_ceil(PAGE)))),
        );
        rows.push(Button::new(Word::AddLayer).icon("plus").into());
        ui.dialog(Word::Layers.text(), rows);
    }
}
