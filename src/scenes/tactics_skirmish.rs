//! Choosing a skirmish: its field, and who plays the other side.

use super::{Next, Route, Scene};
use crate::kit::fight::{self, Fight, Theatre, difficulty_word};
use crate::kit::prelude::*;
use crate::rules::tactics::campaign::Difficulty;
use crate::rules::tactics::{Battle, skirmish};
use serde::{Deserialize, Serialize};

const CHOICE: &str = "tactics.skirmish";
const FIELDS: i32 = 10_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Choice {
    seed: i32,
    /// Nothing for a second player.
    rival: Option<Difficulty>,
}

impl Choice {
    fn battle(self) -> Battle {
        Battle::new(
            skirmish::generate(self.seed as u64, skirmish::SIDE, skirmish::ARMY),
            self.rival.map(Difficulty::wits),
        )
    }
}

pub struct Skirmish {
    choice: Choice,
    theatre: Theatre,
}

impl Skirmish {
    pub fn new(cx: &mut Cx) -> Skirmish {
        let choice = cx.store.load(CHOICE).unwrap_or(Choice { seed: 1, rival: Some(Difficulty::default()) });
        Skirmish { choice, theatre: Theatre::new(&choice.battle(), cx) }
    }
}

impl Scene for Skirmish {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let seed = self.choice.seed;
        match *input {
            Input::Return => cx.store.put_bytes(fight::PLACE, None),
            Input::Pick(Word::Field, by) => self.choice.seed = (seed + by).rem_euclid(FIELDS),
            Input::Button(Word::Random) => self.choice.seed = cx.rng.below(FIELDS as usize) as i32,
            Input::Pick(Word::Difficulty, level) => self.choice.rival = Difficulty::ALL.get(level as usize).copied(),
            Input::Button(Word::Start) => {
                cx.store.save(CHOICE, &self.choice);
                return Next::Go(Route::Battle(Fight::skirmish(self.choice.battle())));
            }
            _ => {}
        }
        if self.choice.seed != seed {
            self.theatre = Theatre::new(&self.choice.battle(), cx);
        }
        // The whole field shows, beside the panel or above it.
        let mut area = cx.screen.rect().inset(GAP);
        area.cut_top(cx.screen.button);
        if cx.screen.is_low() {
            area.cut_right(Ui::column_width(&cx.screen, 1) + 2.0 * PAD);
        } else {
            area.cut_bottom(4.0 * (cx.screen.button + GAP));
        }
        // The shore may be lost over the edge, rather than the field be shown half as large.
        self.theatre.survey(area.inset(-2.0 * GAP), &cx.screen);
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        hud::top(ui, Word::Back, Word::Skirmish.text(), "");
        let levels = (0..).zip(Difficulty::ALL).map(|(index, level)| {
            Button::pick(Word::Difficulty, index, difficulty_word(level).text()).lit(self.choice.rival == Some(level))
        });
        let second = Button::pick(Word::Difficulty, 3, Word::TwoPlayers.text())
            .icon("players")
            .face(Face::Icon)
            .lit(self.choice.rival.is_none());
        let rows = vec![
            Row::Stepper(Word::Field, self.choice.seed.to_string()),
            Row::Buttons(levels.chain([second]).collect()),
            Row::Buttons(vec![
                Button::new(Word::Random).icon("shuffle"),
                Button::new(Word::Start).icon("play").lit(true),
            ]),
        ];
        ui.sheet(Word::Skirmish.text(), rows, Vec2::ONE, None);
    }

    fn draw(&self, gfx: &mut Gfx) {
        self.theatre.draw(gfx, None, &|_| {});
    }
}
