//! The campaign: a party that gains levels and items from one battle to the next.

use super::opponent::Wits;
use super::{Battle, Class, Item, Side, Unit};
use crate::grid::{Dir, Pos};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    pub const ALL: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard];

    pub fn wits(self) -> Wits {
        [Wits::Simple, Wits::Keen, Wits::Cunning][self as usize]
    }

    /// Added to the level of each foe.
    fn handicap(self) -> i32 {
        [-2, 0, 1][self as usize]
    }
}

/// The party has one member of each class.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub level: i32,
    pub item: Option<Item>,
}

pub type Party = [Member; Class::ALL.len()];

pub const FIRST_PARTY: Party = [Member { level: 1, item: Some(Item::Potion) }; Class::ALL.len()];

/// One step of a story scene. Units are named by their place in the battle's list.
#[derive(Clone, Debug, PartialEq)]
pub enum Beat {
    /// A walk that ends where the unit starts the battle.
    Walk(usize, Vec<Dir>),
    /// A line in each language.
    Say(usize, Vec<String>),
}

/// One battle of the campaign, as it is written.
#[derive(Clone, Debug)]
pub struct Chapter {
    /// Its title in each language. The first names it in saves.
    pub titles: Vec<String>,
    /// With every ally at level 1, and every foe as on Normal.
    pub battle: Battle,
    pub story: Vec<Beat>,
    /// Lines that follow the victory.
    pub afterword: Vec<Beat>,
    /// Winning by this turn earns a medal.
    pub swift: u32,
    pub rewards: Vec<(Class, Item)>,
}

impl Chapter {
    pub fn begin(&self, party: &Party, difficulty: Difficulty) -> Battle {
        let enlist = |unit: &Unit| {
            let Member { level, item } = match unit.side {
                Side::Ally => party[unit.class as usize],
                Side::Foe => Member { level: (unit.level + difficulty.handicap()).max(0), item: unit.item },
            };
            let Unit { side, class, at, chief, posted, arrives, .. } = *unit;
            let mut unit = Unit { item, chief, posted, arrives, ..Unit::new(side, class, level, at) };
            // The foe's chief is a boss, with twice the health.
            unit.full_health *= if chief && side == Side::Foe { 2 } else { 1 };
            Unit { health: unit.full_health, ..unit }
        };
        Battle {
            units: self.battle.units.iter().map(enlist).collect(),
            opponent: Some(difficulty.wits()),
            ..self.battle.clone()
        }
    }

    /// What winning leaves. The fallen recover, but only those who stood to the end gain a level.
    pub fn victory(&self, mut party: Party, difficulty: Difficulty, end: &Battle) -> Victory {
        let allies = || end.units.iter().filter(|unit| unit.side == Side::Ally);
        for (member, class) in party.iter_mut().zip(Class::ALL) {
            let unit = allies().find(|unit| unit.class == class);
            member.level += i32::from(unit.is_none_or(|unit| unit.health > 0));
            let reward = self.rewards.iter().find(|reward| reward.0 == class).map(|reward| reward.1);
            member.item = reward.or(unit.map_or(member.item, |unit| unit.item));
        }
        Victory { party, difficulty, swift: end.turn <= self.swift, whole: allies().all(|unit| unit.health > 0) }
    }

    /// Where each unit stands before the story walks it to its place.
    pub fn entrances(&self) -> Vec<Pos> {
        let mut cells: Vec<_> = self.battle.units.iter().map(|unit| unit.at).collect();
        for beat in &self.story {
            if let Beat::Walk(unit, route) = beat {
                cells[*unit] = route.iter().fold(cells[*unit], |at, &dir| at - dir);
            }
        }
        cells
    }
}

/// The best that has been done in one battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Victory {
    pub party: Party,
    pub difficulty: Difficulty,
    pub swift: bool,
    /// Nobody fell.
    pub whole: bool,
}

/// Victories by the name of their battle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Campaign(pub BTreeMap<String, Victory>);

impl Campaign {
    pub fn won(&self, chapter: &Chapter) -> Option<&Victory> {
        self.0.get(&chapter.titles[0])
    }

    /// The party that fights a battle, once the one before it has been won.
    pub fn party_for(&self, chapters: &[Chapter], index: usize) -> Option<Party> {
        index
            .checked_sub(1)
            .map_or(Some(FIRST_PARTY), |last| self.won(chapters.get(last)?).map(|victory| victory.party))
    }

    /// Keeps the better of everything, so that playing a battle again never costs anything.
    pub fn record(&mut self, name: &str, new: Victory) {
        let old = self.0.entry(name.to_owned()).or_insert_with(|| new.clone());
        for (old, new) in old.party.iter_mut().zip(new.party) {
            *old = Member { level: old.level.max(new.level), item: old.item.or(new.item) };
        }
        (old.difficulty, old.swift, old.whole) =
            (old.difficulty.max(new.difficulty), old.swift || new.swift, old.whole || new.whole);
    }
}
