//! Choosing a match: its style, the rival and the court.

use super::{Next, Scene};
use crate::kit::court_view::{PONG_CHOICE, PongChoice, courts};
use crate::kit::prelude::*;
use crate::rules::pong::Style;

pub struct Setup {
    choice: PongChoice,
    courts: Vec<String>,
}

impl Setup {
    pub fn new(cx: &mut Cx) -> Setup {
        let names = courts().map(|map| crate::kit::fight::title(&map));
        Setup {
            choice: cx.store.load(PONG_CHOICE).unwrap_or_default(),
            courts: [Word::Lawn.text().to_owned()].into_iter().chain(names).collect(),
        }
    }
}

impl Scene for Setup {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Button(Word::Arcade) => self.choice.style = Style::Arcade,
            Input::Button(Word::Classic) => self.choice.style = Style::Classic,
            Input::Pick(Word::Start, skill) => self.choice.rival = Some(skill as usize),
            Input::Button(Word::TwoPlayers) => self.choice.rival = None,
            Input::Pick(Word::Court, by) => {
                self.choice.court = (self.choice.court as i32 + by).rem_euclid(self.courts.len() as i32) as usize
            }
            Input::Button(Word::Start) => {
                cx.store.save(PONG_CHOICE, &self.choice);
                return Next::Back(Some(input.clone()));
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let PongChoice { style, rival, court } = self.choice;
        let rivals = (0..)
            .zip(PongChoice::RIVALS)
            .map(|(skill, word)| Button::pick(Word::Start, skill, word.text()).lit(rival == Some(skill as usize)));
        let mut rows = vec![
            Row::Buttons(vec![
                Button::new(Word::Arcade).lit(style == Style::Arcade),
                Button::new(Word::Classic).lit(style == Style::Classic),
            ]),
            Row::Buttons(rivals.collect()),
            Button::new(Word::TwoPlayers).icon("players").lit(rival.is_none()).into(),
        ];
        rows.extend(
            (style == Style::Arcade).then(|| Row::Stepper(Word::Court, self.courts[court % self.courts.len()].clone())),
        );
        rows.push(Button::new(Word::Start).icon("play").lit(true).into());
        ui.dialog(Word::NewMatch.text(), rows);
    }
}
