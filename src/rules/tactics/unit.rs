//! The classes, and what a unit carries into a battle.

use crate::grid::Pos;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    Ally,
    Foe,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Ally, Side::Foe];

    pub fn other(self) -> Side {
        Side::BOTH[1 - self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Class {
    Blade,
    Guard,
    Rider,
    Archer,
    Healer,
}

impl Class {
    pub const ALL: [Class; 5] = [Class::Blade, Class::Guard, Class::Rider, Class::Archer, Class::Healer];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Item {
    Potion,
    Bomb,
    Tonic,
}

impl Item {
    pub const ALL: [Item; 3] = [Item::Potion, Item::Bomb, Item::Tonic];
}

/// A unit holds all its figures, so that a saved battle outlives changes to the balance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub side: Side,
    pub class: Class,
    pub level: i32,
    pub at: Pos,
    pub health: i32,
    pub full_health: i32,
    pub power: i32,
    pub armour: i32,
    /// Its move points.
    pub stride: i32,
    /// The nearest and the farthest that it strikes.
    pub reach: (i32, i32),
    pub item: Option<Item>,
    /// Its side loses if it falls, and it cannot be shoved.
    pub chief: bool,
    /// It keeps its post until an enemy comes within its reach or hurts it.
    pub posted: bool,
    /// The turn on which it joins the battle, or 0 once it has.
    pub arrives: u32,
    /// Turns until its skill is ready again.
    pub rest: u32,
    /// An arrow holds it in place for its next turn.
    pub pinned: bool,
    pub moved: bool,
    pub acted: bool,
}

impl Unit {
    pub fn new(side: Side, class: Class, level: i32, at: Pos) -> Unit {
        let (health, power, armour, stride, reach) = match class {
            Class::Blade => (14, 7, 1, 4, (1, 1)),
            Class::Guard => (16, 6, 3, 3, (1, 1)),
            Class::Rider => (13, 6, 1, 6, (1, 1)),
            Class::Archer => (10, 6, 0, 4, (2, 3)),
            Class::Healer => (10, 5, 0, 4, (1, 2)),
        };
        let health = health + level - 1;
        Unit {
            side,
            class,
            level,
            at,
            health,
            full_health: health,
            power: power + level / 3,
            armour: armour + level / 6,
            stride,
            reach,
            item: None,
            chief: false,
            posted: false,
            arrives: 0,
            rest: 0,
            pinned: false,
            moved: false,
            acted: false,
        }
    }

    pub fn is_on_field(&self) -> bool {
        self.health > 0 && self.arrives == 0
    }

    pub fn wounds(&self) -> i32 {
        self.full_health - self.health
    }

    pub fn reaches(&self, at: Pos) -> bool {
        (self.reach.0..=self.reach.1).contains(&self.at.distance(at))
    }
}
