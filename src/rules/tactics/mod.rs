//! Tactics: two sides take turns on a map with heights. There are no dice.

pub mod actions;
pub mod campaign;
pub mod opponent;
pub mod range;
pub mod skirmish;
mod unit;

pub use actions::Action;
pub use unit::{Class, Item, Side, Unit};

use super::chips::{self, Field};
use super::history::Game;
use super::map::{Map, Piece, Role};
use crate::grid::{Dir, Grid, Pos};
use opponent::Wits;
use range::Range;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The longest side of a battlefield.
pub const MAX_SIDE: i32 = 64;
pub const MAX_UNITS: usize = 80;
/// The most that one step can go up or down.
pub const CLIMB: u8 = 1;
/// Taken from a blow against a unit in a forest.
const FOREST_COVER: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitId(pub usize);

/// What the allies must do. Routing the foe, or felling its chief, always wins too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Rout,
    /// Stand any unit on the flag.
    Seize(Pos),
    /// Bring the chief to the flag.
    Escort(Pos),
    /// Keep the foe off the flag until the last turn is over.
    Hold(Pos),
}

impl Aim {
    pub fn flag(self) -> Option<Pos> {
        if let Aim::Seize(flag) | Aim::Escort(flag) | Aim::Hold(flag) = self { Some(flag) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Move(UnitId, Pos),
    Act(UnitId, Action, Pos),
    Wait(UnitId),
    EndTurn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    BattleOver,
    NotItsTurn,
    AlreadyMoved,
    OutOfRange,
    WrongTarget,
    SkillResting,
    NoItem,
}

/// What an order did, for the screen to animate.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Walked {
        unit: UnitId,
        route: Vec<Dir>,
    },
    Swung {
        unit: UnitId,
        at: Pos,
    },
    /// A negative `change` is damage.
    Health {
        unit: UnitId,
        change: i32,
    },
    Shoved {
        unit: UnitId,
        to: Pos,
    },
    /// It was strengthened, or may act again.
    Roused(UnitId),
    Pinned(UnitId),
    Chip(chips::Event),
    Joined(UnitId),
    Turn(Side),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    /// The ground alone, without pieces.
    pub map: Rc<Map>,
    pub field: Field,
    /// The fallen stay in the list, so that ids never change.
    pub units: Vec<Unit>,
    pub aim: Aim,
    /// The allies lose when this turn is over, unless their aim is to hold out.
    pub last_turn: Option<u32>,
    /// How well the computer plays the foe. Without it, a second person does.
    pub opponent: Option<Wits>,
    pub side: Side,
    pub turn: u32,
}

impl Battle {
    /// A rout between the soldiers that stand on a map.
    pub fn new(mut map: Map, opponent: Option<Wits>) -> Battle {
        let field = Field::new(&map);
        let soldier = |(at, piece)| match piece {
            Piece::Soldier(side, class) => Some(Unit { item: Some(Item::Potion), ..Unit::new(side, class, 1, at) }),
            _ => None,
        };
        let units = map.pieces.drain(..).filter_map(soldier).collect();
        Battle { map: Rc::new(map), field, units, aim: Aim::Rout, last_turn: None, opponent, side: Side::Ally, turn: 1 }
    }

    /// The map with the chips and the soldiers where they now stand.
    pub fn to_map(&self) -> Map {
        let soldiers = self.on_field().map(|(_, unit)| (unit.at, Piece::Soldier(unit.side, unit.class)));
        Map { pieces: self.field.pieces(&self.map).into_iter().chain(soldiers).collect(), ..(*self.map).clone() }
    }

    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.0]
    }

    pub fn on_field(&self) -> impl Iterator<Item = (UnitId, &Unit)> {
        self.units.iter().enumerate().filter(|(_, unit)| unit.is_on_field()).map(|(id, unit)| (UnitId(id), unit))
    }

    /// The units that still have to act this turn.
    pub fn ready(&self) -> impl Iterator<Item = UnitId> {
        self.on_field().filter(|(_, unit)| unit.side == self.side && !unit.acted).map(|(id, _)| id)
    }

    pub fn unit_at(&self, at: Pos) -> Option<UnitId> {
        self.on_field().find(|(_, unit)| unit.at == at).map(|(id, _)| id)
    }

    pub fn is_computers_turn(&self) -> bool {
        self.side == Side::Foe && self.opponent.is_some() && self.winner().is_none()
    }

    pub fn winner(&self) -> Option<Side> {
        let of = |side| self.units.iter().filter(move |unit| unit.side == side);
        let beaten = |side| {
            of(side).any(|unit| unit.chief && unit.health <= 0)
                || of(side).all(|unit| unit.health <= 0 || unit.class == Class::Healer)
        };
        let on_flag = self.aim.flag().and_then(|flag| self.unit_at(flag)).map(|id| self.unit(id));
        let overdue = self.last_turn.is_some_and(|last| self.turn > last);
        match (self.aim, on_flag) {
            _ if beaten(Side::Ally) => Some(Side::Foe),
            _ if beaten(Side::Foe) => Some(Side::Ally),
            (Aim::Seize(_), Some(Unit { side: Side::Ally, .. })) => Some(Side::Ally),
            (Aim::Escort(_), Some(Unit { side: Side::Ally, chief: true, .. })) => Some(Side::Ally),
            (Aim::Hold(_), Some(Unit { side: Side::Foe, .. })) => Some(Side::Foe),
            (Aim::Hold(_), _) => overdue.then_some(Side::Ally),
            _ => overdue.then_some(Side::Foe),
        }
    }

    /// The move points that it takes to enter a cell's bare ground, if it can be entered.
    pub fn cost(&self, at: Pos) -> Option<i32> {
        match self.field.ground(at) {
            Role::Water | Role::Mountain | Role::Wall => None,
            Role::Forest | Role::Ice => Some(2),
            _ => Some(1),
        }
    }

    /// The same for a step, which a cliff can forbid.
    pub fn step_cost(&self, from: Pos, to: Pos) -> Option<i32> {
        self.cost(to).filter(|_| self.map.height(from).abs_diff(self.map.height(to)) <= CLIMB)
    }

    pub fn cover(&self, at: Pos) -> i32 {
        if self.field.ground(at) == Role::Forest { FOREST_COVER } else { 0 }
    }

    /// Where a unit could walk with a whole move. Chips and enemies block the way; friends do not.
    pub fn range(&self, id: UnitId) -> Range {
        let unit = self.unit(id);
        let in_the_way =
            |other: &&Unit| other.is_on_field() && other.side != unit.side && other.at.distance(unit.at) <= unit.stride;
        let enemies: Vec<_> = self.units.iter().filter(in_the_way).map(|other| other.at).collect();
        let cost =
            |from, to| self.step_cost(from, to).filter(|_| self.field.chip(to).is_none() && !enemies.contains(&to));
        Range::new(self.map.size(), unit.at, if unit.pinned { 0 } else { unit.stride }, cost)
    }

    /// The cells on which a unit can end its move, its own included.
    pub fn stops(&self, id: UnitId) -> Vec<Pos> {
        if self.unit(id).moved {
            return vec![self.unit(id).at];
        }
        self.range(id).cells().filter(|&at| self.unit_at(at).is_none_or(|other| other == id)).collect()
    }

    /// The cells that a unit could strike on its next turn.
    pub fn threat(&self, id: UnitId) -> Grid<bool> {
        let (unit, mut cells) = (self.unit(id), Grid::new(self.map.size(), false));
        for stop in self.range(id).cells().filter(|_| unit.class != Class::Healer) {
            // A lance strikes one cell further, in a straight line.
            let lance = unit.class == Class::Rider && unit.rest == 0;
            let beyond = Dir::ALL.into_iter().filter(|_| lance).map(|dir| stop + dir + dir);
            for at in stop.ring(unit.reach.0, unit.reach.1).chain(beyond).filter(|&at| self.map.contains(at)) {
                cells[at] = true;
            }
        }
        cells
    }

    /// The one legality check, for the player and the opponent alike.
    pub fn check(&self, order: Order) -> Result<(), Refusal> {
        match order {
            _ if self.winner().is_some() => Err(Refusal::BattleOver),
            Order::Move(id, _) | Order::Act(id, ..) | Order::Wait(id) if self.ready().all(|ready| ready != id) => {
                Err(Refusal::NotItsTurn)
            }
            Order::Move(id, _) if self.unit(id).moved => Err(Refusal::AlreadyMoved),
            Order::Move(id, to) if to == self.unit(id).at || !self.stops(id).contains(&to) => Err(Refusal::OutOfRange),
            Order::Act(id, action, at) => self.check_action(id, self.unit(id).at, action, at),
            _ => Ok(()),
        }
    }

    /// Carries out an order. The turn passes by itself once every unit has acted.
    pub fn give(&mut self, order: Order) -> Result<Vec<Event>, Refusal> {
        self.check(order)?;
        let mut events = Vec::new();
        match order {
            Order::Move(id, to) => {
                events.push(Event::Walked { unit: id, route: self.range(id).route(to) });
                let unit = &mut self.units[id.0];
                (unit.at, unit.moved, unit.posted) = (to, true, false);
            }
            Order::Act(id, action, at) => self.act(id, action, at, &mut events),
            Order::Wait(id) => self.units[id.0].acted = true,
            Order::EndTurn => {}
        }
        if self.winner().is_none() && (order == Order::EndTurn || self.ready().next().is_none()) {
            self.pass_turn(&mut events);
        }
        Ok(events)
    }

    fn pass_turn(&mut self, events: &mut Vec<Event>) {
        for id in 0..self.units.len() {
            let due = (1..=self.turn).contains(&self.units[id].arrives) && self.is_free(self.units[id].at);
            let unit = &mut self.units[id];
            if unit.side == self.side {
                (unit.moved, unit.acted, unit.pinned, unit.rest) = (false, false, false, unit.rest.saturating_sub(1));
                // A unit joins as its side's turn ends, so that it never strikes unseen.
                if due {
                    unit.arrives = 0;
                    events.push(Event::Joined(UnitId(id)));
                }
            }
        }
        self.side = self.side.other();
        self.turn += u32::from(self.side == Side::Ally);
        events.push(Event::Turn(self.side));
    }

    fn is_free(&self, at: Pos) -> bool {
        self.unit_at(at).is_none() && self.field.chip(at).is_none()
    }
}

impl Game for Battle {
    type Move = Order;

    fn play(&mut self, order: &Order) -> bool {
        self.give(*order).is_ok()
    }

    fn is_sound(&self) -> bool {
        let sound = |unit: &Unit| {
            let figures = [unit.health, unit.full_health, unit.power, unit.armour];
            let reaches = [unit.stride, unit.reach.0, unit.reach.1].iter().all(|figure| (0..=12).contains(figure));
            self.map.contains(unit.at)
                && unit.full_health > 0
                && reaches
                && figures.iter().all(|figure| (0..1000).contains(figure))
        };
        let size = self.map.size();
        self.map.is_sound()
            && size.x.max(size.y) <= MAX_SIDE
            && self.field.chips.size() == size
            && self.turn < 10_000
            && self.units.len() <= MAX_UNITS
            && self.units.iter().all(sound)
    }
}
