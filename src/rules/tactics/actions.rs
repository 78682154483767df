//! Attacks, skills and items.

use super::{Battle, CLIMB, Class, Event, Item, Order, Refusal, Unit, UnitId};
use crate::grid::{Dir, Pos};
use crate::rules::chips::{self, Chip};
use crate::rules::map::Role;
use serde::{Deserialize, Serialize};

/// Added to a blow struck from higher ground.
const HEIGHT_BONUS: i32 = 1;
/// Turns from using a skill to using it again.
const SKILL_REST: u32 = 3;
/// Taken from the power of a whirl, a shove and a pinning shot.
const SKILL_PENALTY: i32 = 2;
/// Added to a shove that drives its target into something, or off a cliff.
const CRUSH: i32 = 3;
/// What a blast does to each unit in it, whatever its armour.
pub const BLAST: i32 = 6;
pub const POTION: i32 = 8;
pub const TONIC: i32 = 3;
const THROW: (i32, i32) = (2, 3);

/// A healer's attack mends a friend. Any other can also shove a crate or set off a barrel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Attack,
    Skill,
    Item,
}

impl Action {
    pub const ALL: [Action; 3] = [Action::Attack, Action::Skill, Action::Item];
}

impl Battle {
    /// The nearest and the farthest cell that an action can be aimed at.
    fn span(&self, id: UnitId, action: Action) -> Result<(i32, i32), Refusal> {
        let unit = self.unit(id);
        match (action, unit.class) {
            (Action::Skill, _) if unit.rest > 0 => Err(Refusal::SkillResting),
            (Action::Attack, _) | (Action::Skill, Class::Archer) => Ok(unit.reach),
            (Action::Skill, Class::Rider) => Ok((1, 2)),
            (Action::Skill, _) => Ok((1, 1)),
            (Action::Item, _) => {
                unit.item.map(|item| if item == Item::Bomb { THROW } else { (0, 0) }).ok_or(Refusal::NoItem)
            }
        }
    }

    /// Whether a unit that stood on `from` could aim an action at a cell.
    pub fn check_action(&self, id: UnitId, from: Pos, action: Action, at: Pos) -> Result<(), Refusal> {
        let ((near, far), unit) = (self.span(id, action)?, self.unit(id));
        if !(near..=far).contains(&from.distance(at)) {
            return Err(Refusal::OutOfRange);
        }
        let other = self.unit_at(at).filter(|&other| other != id).map(|other| self.unit(other));
        let (enemy, friend) =
            (other.is_some_and(|other| other.side != unit.side), other.filter(|other| other.side == unit.side));
        let chip = self.field.chip(at);
        let fits = match (action, unit.class, unit.item) {
            (Action::Item, _, Some(Item::Potion)) => unit.wounds() > 0,
            (Action::Item, _, Some(Item::Bomb)) => {
                other.is_some() || matches!(chip, Some(Chip::Barrel | Chip::Rock | Chip::Crate))
            }
            (Action::Item, ..) => true,
            (Action::Attack, Class::Healer, _) => friend.is_some_and(|friend| friend.wounds() > 0),
            (Action::Skill, Class::Healer, _) => {
                friend.is_some_and(|friend| friend.acted && friend.class != Class::Healer)
            }
            (Action::Attack, ..) if chip == Some(Chip::Crate) => {
                from.distance(at) == 1 && !self.stops_chip(id, at, from.toward(at))
            }
            (Action::Attack, ..) => enemy || chip == Some(Chip::Barrel),
            (Action::Skill, Class::Guard, _) if chip == Some(Chip::Barrel) => true,
            (Action::Skill, Class::Rider, _) => enemy && (from.x == at.x || from.y == at.y),
            (Action::Skill, ..) => enemy,
        };
        if fits { Ok(()) } else { Err(Refusal::WrongTarget) }
    }

    /// The cells that a unit could aim an action at from `from`.
    pub fn targets(&self, id: UnitId, from: Pos, action: Action) -> impl Iterator<Item = Pos> {
        let (near, far) = self.span(id, action).unwrap_or((1, 0));
        from.ring(near, far).filter(move |&at| self.check_action(id, from, action, at).is_ok())
    }

    /// The battle just after a unit has stood on `from` and acted, with no check and no new turn.
    pub fn foresee(&self, id: UnitId, from: Pos, action: Action, at: Pos) -> Battle {
        let mut after = self.clone();
        after.units[id.0].at = from;
        after.act(id, action, at, &mut Vec::new());
        after
    }

    /// The orders that take a unit to `stand`, if it is not there, and then have it act or wait.
    pub fn orders(&self, id: UnitId, stand: Pos, act: Option<(Action, Pos)>) -> Vec<Order> {
        let last = act.map_or(Order::Wait(id), |(action, at)| Order::Act(id, action, at));
        (stand != self.unit(id).at).then_some(Order::Move(id, stand)).into_iter().chain([last]).collect()
    }

    pub(super) fn act(&mut self, id: UnitId, action: Action, at: Pos, events: &mut Vec<Event>) {
        events.push(Event::Swung { unit: id, at });
        self.units[id.0].acted = true;
        match action {
            Action::Attack => self.attack(id, at, events),
            Action::Skill => self.use_skill(id, at, events),
            Action::Item => self.use_item(id, at, events),
        }
    }

    fn attack(&mut self, id: UnitId, at: Pos, events: &mut Vec<Event>) {
        let unit = self.unit(id).clone();
        match self.unit_at(at) {
            Some(friend) if unit.class == Class::Healer => self.change_health(friend, unit.power, events),
            Some(enemy) => {
                self.strike(id, at, 0, events);
                let other = self.unit(enemy);
                if other.health > 0 && other.class != Class::Healer && other.reaches(unit.at) {
                    events.push(Event::Swung { unit: enemy, at: unit.at });
                    self.strike(enemy, unit.at, 0, events);
                }
            }
            None if self.field.chip(at) == Some(Chip::Barrel) => {
                self.move_chips(events, |field, happened| field.explode(at, happened))
            }
            None => self.shove_chip(id, at, events),
        }
    }

    /// No skill draws a counter-attack.
    fn use_skill(&mut self, id: UnitId, at: Pos, events: &mut Vec<Event>) {
        self.units[id.0].rest = SKILL_REST;
        let (from, target) = (self.unit(id).at, self.unit_at(at));
        let dir = from.toward(at);
        match (self.unit(id).class, target) {
            (_, None) => self.shove_chip(id, at, events),
            (Class::Blade, _) => {
                Dir::ALL.into_iter().for_each(|dir| self.strike(id, from + dir, -SKILL_PENALTY, events))
            }
            (Class::Rider, _) => {
                [from + dir, from + dir + dir].into_iter().for_each(|at| self.strike(id, at, 0, events))
            }
            (Class::Guard, Some(enemy)) => self.shove_unit(id, enemy, events),
            (Class::Archer, Some(enemy)) => {
                self.strike(id, at, -SKILL_PENALTY, events);
                self.units[enemy.0].pinned = true;
                events.push(Event::Pinned(enemy));
            }
            (Class::Healer, Some(friend)) => {
                (self.units[friend.0].moved, self.units[friend.0].acted) = (false, false);
                events.push(Event::Roused(friend));
            }
        }
    }

    fn use_item(&mut self, id: UnitId, at: Pos, events: &mut Vec<Event>) {
        match self.units[id.0].item.take() {
            Some(Item::Potion) => self.change_health(id, POTION, events),
            Some(Item::Tonic) => {
                self.units[id.0].power += TONIC;
                events.push(Event::Roused(id));
            }
            // A bomb is a barrel that lands on its target.
            _ => self.move_chips(events, |field, happened| {
                field.chips[at] = Some(Chip::Barrel);
                field.explode(at, happened);
            }),
        }
    }

    /// What a plain blow takes from `on` if it stands on `at`.
    pub fn damage(&self, by: &Unit, on: &Unit, at: Pos) -> i32 {
        let bonus = if self.map.height(by.at) > self.map.height(at) { HEIGHT_BONUS } else { 0 };
        by.power + bonus - on.armour - self.cover(at)
    }

    /// Hits the enemy on a cell, if there is one, for at least 1.
    fn strike(&mut self, id: UnitId, at: Pos, extra: i32, events: &mut Vec<Event>) {
        if let Some(enemy) = self.unit_at(at).filter(|&other| self.unit(other).side != self.unit(id).side) {
            self.change_health(enemy, -(self.damage(self.unit(id), self.unit(enemy), at) + extra).max(1), events);
        }
    }

    fn change_health(&mut self, id: UnitId, change: i32, events: &mut Vec<Event>) {
        let unit = &mut self.units[id.0];
        let change = change.min(unit.wounds()).max(-unit.health);
        (unit.health, unit.posted) = (unit.health + change, unit.posted && change > 0);
        events.push(Event::Health { unit: id, change });
    }

    fn shove_unit(&mut self, id: UnitId, enemy: UnitId, events: &mut Vec<Event>) {
        let at = self.unit(enemy).at;
        let to = at + self.unit(id).at.toward(at);
        let (rise, wet) =
            (i32::from(self.map.height(to)) - i32::from(self.map.height(at)), self.field.ground(to) == Role::Water);
        let gives_way = !self.unit(enemy).chief && self.is_free(to) && rise <= 0 && (wet || self.cost(to).is_some());
        let crushed = !gives_way || -rise > CLIMB.into();
        self.strike(id, at, if crushed { CRUSH } else { 0 } - SKILL_PENALTY, events);
        if gives_way && self.unit(enemy).health > 0 {
            self.units[enemy.0].at = to;
            events.push(Event::Shoved { unit: enemy, to });
            if wet {
                self.change_health(enemy, -self.unit(enemy).health, events);
            }
        }
    }

    /// Whether a chip on `from` is stopped at once. It goes into water, but not up a slope.
    fn stops_chip(&self, by: UnitId, from: Pos, dir: Dir) -> bool {
        let to = from + dir;
        let solid = matches!(self.field.ground(to), Role::Mountain | Role::Wall | Role::Forest)
            || self.field.chip(to).is_some();
        solid || self.map.height(to) > self.map.height(from) || self.unit_at(to).is_some_and(|other| other != by)
    }

    fn shove_chip(&mut self, id: UnitId, at: Pos, events: &mut Vec<Event>) {
        let (before, dir) = (self.clone(), self.unit(id).at.toward(at));
        self.move_chips(events, |field, happened| {
            _ = field.shove(at, dir, |_, to| before.stops_chip(id, to - dir, dir), happened)
        });
    }

    /// Lets the chips act by Island's rules, and hurts the units that a blast covers.
    fn move_chips(&mut self, events: &mut Vec<Event>, change: impl FnOnce(&mut chips::Field, &mut Vec<chips::Event>)) {
        let mut happened = Vec::new();
        change(&mut self.field, &mut happened);
        for event in happened {
            events.push(Event::Chip(event));
            if let chips::Event::Destroyed { chip: Chip::Barrel, at, .. } = event {
                for near in at.around() {
                    self.unit_at(near).into_iter().for_each(|id| self.change_health(id, -BLAST, events));
                }
            }
        }
    }
}
