//! The five games, and the records that they keep across all their scenes.

use super::words::Word;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const MEDALS: &str = "medals";
pub const DAYS: &str = "today";
pub const SLIDE_RECORDS: &str = "slide.records";
pub const CAMPAIGN: &str = "tactics.campaign";
pub const LONGEST_RALLY: &str = "pong.rally";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Title {
    Island,
    Slide,
    Tactics,
    Builder,
    Pong,
}

impl Title {
    pub const ALL: [Title; 5] = [Title::Island, Title::Slide, Title::Tactics, Title::Builder, Title::Pong];

    pub fn word(self) -> Word {
        [Word::Island, Word::Slide, Word::Tactics, Word::Builder, Word::Pong][self as usize]
    }

    pub fn tune(self) -> &'static str {
        ["tune_island", "tune_slide", "tune_tactics", "tune_builder", "tune_pong"][self as usize]
    }

    /// What earns its bronze, its silver and its gold medal.
    pub fn medals(self) -> [Word; 3] {
        match self {
            Title::Island => [Word::IslandBronze, Word::IslandSilver, Word::IslandGold],
            Title::Slide => [Word::SlideBronze, Word::SlideSilver, Word::SlideGold],
            Title::Tactics => [Word::TacticsBronze, Word::TacticsSilver, Word::TacticsGold],
            Title::Builder => [Word::BuilderBronze, Word::BuilderSilver, Word::BuilderGold],
            Title::Pong => [Word::PongBronze, Word::PongSilver, Word::PongGold],
        }
    }
}

pub type Medals = BTreeSet<(Title, usize)>;

/// The frame of the `medal` sprite for a medal that is won or not.
pub fn medal_frame(medals: &Medals, game: Title, tier: usize) -> usize {
    if medals.contains(&(game, tier)) { tier + 1 } else { 0 }
}

/// By days since 1970 in UTC: the pushes, the moves and the turns that the day's three took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Days(pub BTreeMap<u32, [Option<u32>; 3]>);

impl Days {
    /// Keeps the lower score.
    pub fn add(&mut self, day: u32, game: usize, score: u32) {
        let best = &mut self.0.entry(day).or_default()[game];
        *best = Some(best.map_or(score, |best| best.min(score)));
    }

    /// Days in a row with something solved. Today does not break it while it lasts.
    pub fn streak(&self, today: u32) -> usize {
        (0..=today)
            .rev()
            .skip(usize::from(!self.0.contains_key(&today)))
            .take_while(|day| self.0.contains_key(day))
            .count()
    }
}

/// A day since 1970 as `2027-01-02`.
pub fn date(mut day: u32) -> String {
    let (mut year, mut month) = (1970_u32, 0);
    loop {
        let leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let Some(later) = day.checked_sub([31, 28 + u32::from(leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month])
        else {
            return format!("{year}-{:02}-{:02}", month + 1, day + 1);
        };
        (day, year, month) = (later, year + u32::from(month == 11), (month + 1) % 12);
    }
}
