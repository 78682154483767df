//! Choosing a new board: its size and how hard it is shuffled.

use super::{Next, Scene};
use crate::kit::board_view::{SLIDE_CHOICE, SlideChoice};
use crate::kit::prelude::*;
use crate::rules::slide::SIDES;

pub struct Setup {
    choice: SlideChoice,
}

impl Setup {
    pub fn new(cx: &mut Cx) -> Setup {
        Setup { choice: SlideChoice::load(cx) }
    }
}

impl Scene for Setup {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let (size, step) =
            (&mut self.choice.size, |side: i32, by: i32| (side + by).clamp(*SIDES.start(), *SIDES.end()));
        match *input {
            Input::Pick(Word::Size, side) => *size = pos(side, side),
            Input::Pick(Word::Width, by) => size.x = step(size.x, by),
            Input::Pick(Word::Height, by) => size.y = step(size.y, by),
            Input::Button(word @ (Word::LightShuffle | Word::FullShuffle)) => {
                self.choice.light = word == Word::LightShuffle
            }
            Input::Button(Word::Start) => {
                cx.store.save(SLIDE_CHOICE, &self.choice);
                return Next::Back(Some(input.clone()));
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let SlideChoice { size, light } = self.choice;
        let squares = [3, 4, 5, 10]
            .map(|side| Button::pick(Word::Size, side, format!("{side}×{side}")).lit(size == pos(side, side)));
        let rows = vec![
            Row::Buttons(squares.to_vec()),
            Row::Stepper(Word::Width, size.x.to_string()),
            Row::Stepper(Word::Height, size.y.to_string()),
            Row::Buttons(vec![Button::new(Word::LightShuffle).lit(light), Button::new(Word::FullShuffle).lit(!light)]),
            Row::Text(Word::ShuffleHelp.text().to_owned()),
            Button::new(Word::Start).icon("shuffle").lit(true).into(),
        ];
        ui.dialog(Word::NewBoard.text(), rows);
    }
}
