//! How a game is played, for the device that was used last, and what earns its medals.

use super::{Next, Scene};
use crate::kit::font::LINE;
use crate::kit::prelude::*;
use crate::kit::progress::{MEDALS, Medals, medal_frame};

pub struct Help {
    game: Option<Title>,
    medals: Medals,
    page: i32,
}

impl Help {
    pub fn new(game: Option<Title>, cx: &mut Cx) -> Help {
        Help { game, medals: cx.store.load(MEDALS).unwrap_or_default(), page: 0 }
    }
}

impl Scene for Help {
    fn update(&mut self, input: &Input, _: &mut Cx) -> Next {
        if let Input::Pick(Word::Page, page) = *input {
            self.page = page;
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let Some(game) = self.game else {
            ui.dialog(Word::Help.text(), vec![Row::Text(Word::MenuHelp.text().to_owned())]);
            return;
        };
        let words = match game {
            Title::Island => [Word::IslandRules, Word::IslandControls],
            Title::Slide => [Word::SlideRules, Word::SlideControls],
            Title::Tactics => [Word::TacticsRules, Word::TacticsControls],
            Title::Builder => [Word::BuilderRules, Word::BuilderControls],
            Title::Pong => [Word::PongRules, Word::PongControls],
        };
        let tabs = (0..)
            .zip([Word::Rules, Word::Controls, Word::Medals])
            .map(|(page, word)| Button::pick(Word::Page, page, word.text()).lit(page == self.page));
        let mut rows = vec![Row::Buttons(tabs.collect())];
        match words.get(self.page as usize) {
            Some(word) => rows.extend(word.on(ui.device).lines().map(|line| Row::Text(line.to_owned()))),
            None => rows.push(Row::Space(6.0 * LINE)),
        }
        let mut space = ui.dialog(game.word().text(), rows);
        for (tier, feat) in game.medals().into_iter().enumerate().filter(|_| self.page == 2) {
            let mut line = space.cut_top(2.0 * LINE);
            ui.sprite(art("medal").frame(medal_frame(&self.medals, game, tier)), line.cut_left(16.0).point() + 6.0);
            ui.paragraph(&mut line, feat.text(), Align::Left, colour::PAPER);
        }
    }
}
