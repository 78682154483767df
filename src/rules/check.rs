//! Whether a map can be played in Island or in Tactics, and if not, which cell is at fault.

use super::chips::Chip;
use super::island::{Flaw, Island};
use super::map::{Map, Piece, Role, Shape};
use super::tactics::opponent::Wits;
use super::tactics::{self, Battle, Class, Side, skirmish};
use crate::grid::Pos;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Level(Flaw, Option<Pos>),
    /// A piece is in the water, or inside something solid.
    CannotStand(Pos),
    SealedOff(Pos),
    NeedsArmies,
    /// It is too large for a battle, or has too many soldiers.
    NoBattlefield,
    Staggered,
}

impl Finding {
    pub fn cell(self) -> Option<Pos> {
        match self {
            Finding::Level(_, at) => at,
            Finding::CannotStand(at) | Finding::SealedOff(at) => Some(at),
            _ => None,
        }
    }
}

fn has_square_cells(map: &Map) -> Result<(), Finding> {
    if matches!(map.shape, Shape::Staggered { .. }) { Err(Finding::Staggered) } else { Ok(()) }
}

pub fn island(map: &Map) -> Result<Island, Finding> {
    has_square_cells(map)?;
    let island = Island::new(map.clone()).map_err(|flaw| Finding::Level(flaw, None))?;
    let stands = |piece| matches!(piece, Piece::Hero | Piece::Chip(Chip::Crate | Chip::Barrel | Chip::Key));
    let stuck = |at| matches!(island.field.ground(at), Role::Water | Role::Forest | Role::Mountain | Role::Wall);
    if let Some(&(at, _)) = map.pieces.iter().find(|&&(at, piece)| stands(piece) && stuck(at)) {
        return Err(Finding::CannotStand(at));
    }
    let (crates, goals) = (island.crates(), island.goals().len());
    let bare = island.goals().iter().copied().find(|&goal| island.field.chip(goal).is_none());
    if crates < goals { Err(Finding::Level(Flaw::Counts { crates, goals }, bare)) } else { Ok(island) }
}

pub fn battle(map: &Map) -> Result<Battle, Finding> {
    has_square_cells(map)?;
    let fights = |side| {
        map.pieces
            .iter()
            .any(|(_, piece)| matches!(*piece, Piece::Soldier(its, class) if its == side && class != Class::Healer))
    };
    if !Side::BOTH.into_iter().all(fights) {
        return Err(Finding::NeedsArmies);
    }
    let battle = Battle::new(map.clone(), Some(Wits::Keen));
    if map.size().x.max(map.size().y) > tactics::MAX_SIDE || battle.units.len() > tactics::MAX_UNITS {
        return Err(Finding::NoBattlefield);
    }
    match skirmish::cut_off(&battle) {
        Some(at) if battle.cost(at).is_none() => Err(Finding::CannotStand(at)),
        Some(at) => Err(Finding::SealedOff(at)),
        None => Ok(battle),
    }
}
