//! The pause menu. What is picked here is handed to the game below.

use super::{Next, Scene};
use crate::kit::prelude::*;

pub struct Pause {
    pub items: Vec<Button>,
    pub nested: bool,
}

impl Scene for Pause {
    fn update(&mut self, input: &Input, _: &mut Cx) -> Next {
        match input {
            Input::Button(Word::Resume) => Next::Back(None),
            Input::Button(Word::Leave) => Next::Back(Some(Input::Button(Word::Back))),
            Input::Button(Word::PasteHere) => Next::Back(Some(Input::Button(Word::Paste))),
            Input::Button(_) | Input::Pick(..) => Next::Back(Some(input.clone())),
            _ => Next::Stay,
        }
    }

    fn widgets(&self, ui: &mut Ui) {
        let mut rows = vec![Button::new(Word::Resume).icon("play").lit(true).into()];
        rows.extend(self.items.chunks(2).map(|pair| Row::Buttons(pair.to_vec())));
        rows.push(Row::Buttons(vec![
            Button::new(Word::Help).icon("help"),
            Button::new(Word::Settings).icon("settings"),
        ]));
        rows.extend(self.nested.then(|| Button::new(Word::Leave).icon("back").into()));
        rows.push(Button::new(Word::Menu).icon("home").into());
        ui.dialog(Word::Paused.text(), rows);
    }
}
