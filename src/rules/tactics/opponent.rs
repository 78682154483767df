//! The computer's play. It tries every action from every stop, through the player's own checks,
//! and weighs what each gains against what it would risk on the next turn.

use super::range::Range;
use super::{Action, Aim, Battle, Class, Item, Order, Side, Unit, UnitId};
use crate::grid::{Grid, Pos};
use serde::{Deserialize, Serialize};

// What things are worth. A point of health is the yardstick.
const HEALTH: i32 = 10;
const LIFE: i32 = 130;
const VICTORY: i32 = 100_000;
const SKILL_READY: i32 = 8;
const ITEM_KEPT: i32 = 45;
const TURN_REGAINED: i32 = 55;
const PINNED: i32 = 12;
const POWER: i32 = 12;
const STEP_NEARER: i32 = 3;
/// The share of the damage that a stop is open to which counts against it, in hundredths.
const CAUTION: i32 = 45;
/// From this turn on it presses forward more and more, so that it never stalls.
const PATIENCE: u32 = 5;
/// More move points than any battlefield needs.
const FAR: i32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Wits {
    /// Walks to the nearest enemy and hits it.
    Simple,
    /// Takes the best action on offer, with skills, items and barrels.
    Keen,
    /// Also gangs up on one target, and keeps out of harm's way.
    Cunning,
}

/// A unit's stop, and what it does there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub unit: UnitId,
    pub stand: Pos,
    pub act: Option<(Action, Pos)>,
    pub worth: i32,
}

/// The next orders of the side whose turn it is: one unit's move and its action.
pub fn next_orders(battle: &Battle, wits: Wits) -> Vec<Order> {
    let outlook = Outlook::new(battle, wits);
    let best = |id| outlook.plans(id).into_iter().max_by_key(|plan| plan.worth);
    // Actions come first. Then the foremost unit moves, which clears a corridor for those behind.
    let urgency = |plan: &Plan| {
        (plan.act.map(|_| plan.worth), -outlook.distance(battle.unit(plan.unit), battle.unit(plan.unit).at))
    };
    let plan = battle.ready().filter_map(best).max_by_key(urgency);
    let mut orders = plan.map_or(vec![Order::EndTurn], |plan| battle.orders(plan.unit, plan.stand, plan.act));
    // A move onto the flag ends the battle, and nothing may follow it.
    let mut after = battle.clone();
    orders.retain(|&order| after.give(order).is_ok());
    orders
}

/// What one side knows as it chooses.
pub struct Outlook<'a> {
    battle: &'a Battle,
    wits: Wits,
    /// The cells that each unit could strike next. Only the cunning look.
    threats: Vec<(UnitId, Grid<bool>)>,
    to_enemy: Range,
    to_flag: Option<Range>,
}

impl<'a> Outlook<'a> {
    pub fn new(battle: &'a Battle, wits: Wits) -> Self {
        // Chips are only slow going here, so that units come up to them and clear them away.
        let cost =
            |from, to| battle.step_cost(from, to).map(|cost| cost + 4 * i32::from(battle.field.chip(to).is_some()));
        let walks = |starts: &[Pos]| Range::from_any(battle.map.size(), starts, FAR, cost);
        let enemies: Vec<_> =
            battle.on_field().filter(|(_, unit)| unit.side != battle.side).map(|(_, unit)| unit.at).collect();
        let watched = battle.on_field().filter(|(_, unit)| wits == Wits::Cunning && !unit.acted);
        Outlook {
            battle,
            wits,
            threats: watched.map(|(id, _)| (id, battle.threat(id))).collect(),
            to_enemy: walks(&enemies),
            to_flag: battle
                .aim
                .flag()
                .filter(|_| wits != Wits::Simple || battle.side == Side::Foe)
                .map(|flag| walks(&[flag])),
        }
    }

    /// Everything that a unit could do this turn.
    pub fn plans(&self, id: UnitId) -> Vec<Plan> {
        let (battle, unit, mut plans) = (self.battle, self.battle.unit(id), Vec::new());
        let actions = if self.wits == Wits::Simple { &Action::ALL[..1] } else { &Action::ALL };
        let before = self.standing(battle);
        // The foe's sentry never steps off the flag that the allies must take.
        let sentry = unit.side == Side::Foe && battle.aim == Aim::Seize(unit.at);
        for stand in battle.stops(id).into_iter().filter(|&stand| !sentry || stand == unit.at) {
            let place = self.place(unit, stand);
            if !unit.posted || stand == unit.at {
                plans.push(Plan { unit: id, stand, act: None, worth: place - self.risk(battle, id, stand) });
            }
            for (action, at) in
                actions.iter().flat_map(|&action| battle.targets(id, stand, action).map(move |at| (action, at)))
            {
                if unit.posted && stand != unit.at && !self.is_enemy(at) {
                    continue;
                }
                let worth = if self.wits == Wits::Simple {
                    if battle.unit_at(at).is_none() {
                        continue;
                    }
                    VICTORY / 2 - unit.at.distance(at) * FAR - unit.at.distance(stand)
                } else {
                    let after = battle.foresee(id, stand, action, at);
                    self.standing(&after) - before + self.opening(&after, stand, at) - self.risk(&after, id, stand)
                        + place
                };
                plans.push(Plan { unit: id, stand, act: Some((action, at)), worth: worth + self.boldness(action, at) });
            }
        }
        plans
    }

    /// How well the side stands.
    fn standing(&self, battle: &Battle) -> i32 {
        let side = self.battle.side;
        let worth = |unit: &Unit| {
            let kit = SKILL_READY * i32::from(unit.rest == 0) + ITEM_KEPT * i32::from(unit.item.is_some())
                - PINNED * i32::from(unit.pinned);
            let body = (LIFE + HEALTH * unit.health) * if unit.chief { 2 } else { 1 };
            (body + POWER * unit.power + kit) * if unit.side == side { 1 } else { -1 }
        };
        let outcome = battle.winner().map_or(0, |winner| if winner == side { VICTORY } else { -VICTORY });
        battle.on_field().map(|(_, unit)| worth(unit)).sum::<i32>() + outcome
    }

    /// What an action opens up for the units that have yet to act.
    fn opening(&self, after: &Battle, stand: Pos, at: Pos) -> i32 {
        let side = self.battle.side;
        let Some(target) = after.unit_at(at).map(|id| after.unit(id)) else {
            // A crate or a rock is worth clearing when it lies on the way to the enemy.
            let in_the_way = self.to_enemy.points_left(at) > self.to_enemy.points_left(stand)
                && self.battle.field.chip(at).is_some();
            return if in_the_way { STEP_NEARER } else { 0 };
        };
        if target.side == side {
            let regained = !target.acted && self.battle.unit_at(at).is_some_and(|id| self.battle.unit(id).acted);
            return if regained { TURN_REGAINED } else { 0 };
        }
        let helpers = self
            .threats
            .iter()
            .map(|(id, cells)| (after.unit(*id), cells))
            .filter(|(unit, cells)| unit.side == side && !unit.acted && cells[at]);
        let to_come: i32 = helpers.map(|(unit, _)| after.damage(unit, target, at).max(1)).sum();
        if to_come >= target.health { LIFE * 2 / 3 } else { 0 }
    }

    /// An even trade of blows is better than none, and more so as the battle drags on.
    fn boldness(&self, action: Action, at: Pos) -> i32 {
        if self.is_enemy(at) && action != Action::Item { HEALTH * (2 + self.impatience()) } else { -1 }
    }

    fn is_enemy(&self, at: Pos) -> bool {
        self.battle.unit_at(at).is_some_and(|id| self.battle.unit(id).side != self.battle.side)
    }

    fn impatience(&self) -> i32 {
        // A siege is against the clock, so it starts as if it had waited already.
        let besieges = self.battle.side == Side::Foe && matches!(self.battle.aim, Aim::Hold(_));
        self.battle.turn.saturating_sub(PATIENCE).clamp(if besieges { 3 } else { 0 }, 20) as i32
    }

    /// What the enemy could do to a unit on a cell.
    fn risk(&self, battle: &Battle, id: UnitId, at: Pos) -> i32 {
        let unit = battle.unit(id);
        let enemies = self.threats.iter().map(|(id, cells)| (battle.unit(*id), cells));
        let enemies = enemies.filter(|(enemy, cells)| enemy.side != unit.side && enemy.health > 0 && cells[at]);
        let damage: i32 = enemies.map(|(enemy, _)| battle.damage(enemy, unit, at).max(1)).sum();
        let loss = HEALTH * damage.min(unit.health) + if damage >= unit.health { LIFE } else { 0 };
        if unit.chief { loss * 2 } else { loss * CAUTION / (100 + 50 * self.impatience().pow(2)) }
    }

    /// How good a cell is to end on, apart from the danger there.
    fn place(&self, unit: &Unit, at: Pos) -> i32 {
        let ground = self.battle.cover(at) + i32::from(self.battle.map.height(at));
        let wins = self.wants_flag(unit) && self.battle.aim.flag() == Some(at);
        let far = self.distance(unit, at) - self.distance(unit, unit.at);
        let hangs_back = unit.class == Class::Healer && !self.wants_flag(unit) && self.distance(unit, at) < 4;
        VICTORY * i32::from(wins) + ground * i32::from(self.wits != Wits::Simple)
            - STEP_NEARER * if hangs_back { -far.min(0) } else { far }
    }

    fn wants_flag(&self, unit: &Unit) -> bool {
        self.to_flag.is_some()
            && match self.battle.aim {
                Aim::Seize(_) => unit.side == Side::Ally,
                Aim::Escort(_) => unit.side == Side::Ally && unit.chief,
                Aim::Hold(_) => unit.side == Side::Foe,
                Aim::Rout => false,
            }
    }

    /// The walk from a cell to what the unit is after. With no way there, it is the straight line.
    fn distance(&self, unit: &Unit, at: Pos) -> i32 {
        let holds_flag = unit.side == Side::Ally && matches!(self.battle.aim, Aim::Hold(_));
        let goal = self.to_flag.as_ref().filter(|_| holds_flag || self.wants_flag(unit)).unwrap_or(&self.to_enemy);
        let enemies = self.battle.on_field().filter(|(_, other)| other.side != unit.side);
        goal.points_left(at)
            .map_or_else(|| FAR + enemies.map(|(_, other)| other.at.distance(at)).min().unwrap_or(0), |left| FAR - left)
    }
}

/// The best cell from which a unit can aim an action at `at` this turn.
pub fn best_stand(battle: &Battle, id: UnitId, action: Action, at: Pos) -> Option<Pos> {
    let (unit, stands) = (battle.unit(id), battle.stops(id).into_iter());
    let worth = |&stand: &Pos| {
        let after = battle.foresee(id, stand, action, at);
        let lead: i32 =
            after.units.iter().map(|other| if other.side == unit.side { other.health } else { -other.health }).sum();
        (lead, battle.cover(stand), -stand.distance(unit.at))
    };
    let is_on_itself = action == Action::Item && unit.item != Some(Item::Bomb);
    stands
        .filter(|&stand| (!is_on_itself || stand == unit.at) && battle.check_action(id, stand, action, at).is_ok())
        .max_by_key(worth)
}
