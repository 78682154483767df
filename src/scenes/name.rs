//! Asks for a name.

use super::{Next, Scene};
use crate::kit::font;
use crate::kit::input::Key;
use crate::kit::prelude::*;

const LONGEST: usize = 40;

pub struct Name {
    old: String,
    text: String,
}

impl Name {
    pub fn new(old: String, cx: &mut Cx) -> Name {
        if cx.controls.device == Device::Touch {
            cx.requests.push(Request::AskText(Word::Name.text().to_owned(), old.clone()));
        }
        Name { old, text: String::new() }
    }

    fn add(&mut self, more: &str) {
        self.text = self.text.chars().chain(more.chars().filter(|letter| !letter.is_control())).take(LONGEST).collect();
    }

    fn done(&self) -> Next {
        Next::Back((!self.text.trim().is_empty()).then(|| Input::Text(Word::Name, self.text.trim().to_owned())))
    }
}

impl Scene for Name {
    fn update(&mut self, input: &Input, _: &mut Cx) -> Next {
        match input {
            Input::Typed(letter) => self.add(&letter.to_string()),
            Input::Key(Key::Backspace) => _ = self.text.pop(),
            Input::Text(Word::Paste, text) => self.add(text),
            Input::Text(_, text) => {
                self.text.clear();
                self.add(text);
                return self.done();
            }
            Input::Button(Word::Done) => return self.done(),
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        ui.typing = true;
        let field = ui
            .dialog(Word::Name.text(), vec![Row::Space(20.0), Button::new(Word::Done).icon("check").lit(true).into()]);
        ui.well(field);
        // The end of a long name is what is being typed, so that is the part that shows.
        let mut ends = self.text.char_indices().map(|(at, _)| &self.text[at..]);
        match ends.find(|end| font::width(end) < field.w - 18.0) {
            Some(end) => ui.text(field.inset(5.0), &format!("{end}_"), Align::Left, colour::PAPER),
            None => ui.text(field.inset(5.0), &format!("_ {}", self.old), Align::Left, colour::SLATE),
        }
    }
}
