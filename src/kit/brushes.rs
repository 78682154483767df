//! The buttons for Builder's brushes.

use super::layout::{MapArt, role_art};
use super::pieces::piece_art;
use super::prelude::*;
use crate::rules::builder::Brush;
use crate::rules::chips::Chip;
use crate::rules::map::{Map, Piece, Role, Tile};
use crate::rules::tactics::Side;
use std::collections::BTreeMap;

/// The most of a sprite that fits on a button.
const FACE: Vec2 = vec2(18.0, 18.0);

pub fn role_word(role: Role) -> Word {
    use Word::*;
    [Grass, Sand, Path, Floor, Snow, Ice, Water, Bridge, Forest, Mountain, Wall, Goal, Plate, Gate, Flag]
        [role as usize - 1]
}

pub fn chip_word(chip: Chip) -> Word {
    [Word::Crate, Word::Barrel, Word::Rock, Word::Key, Word::Door][chip as usize]
}

pub fn name(brush: Brush, map: &Map) -> String {
    let word = match brush {
        Brush::Tile(tile) => map.role_of(tile).map_or(Word::Tile, role_word),
        Brush::Piece(Piece::Hero) => Word::Hero,
        Brush::Piece(Piece::Sunk) => Word::Bridge,
        Brush::Piece(Piece::Chip(chip)) => chip_word(chip),
        Brush::Piece(Piece::Soldier(side, class)) => {
            return if side == Side::Ally { Word::AllyUnit } else { Word::FoeUnit }
                .with(&[&super::fight::class_word(class).text()]);
        }
        Brush::Erase => Word::Eraser,
        Brush::Raise(1..) => Word::Raise,
        Brush::Raise(_) => Word::Lower,
    };
    word.text().to_owned()
}

/// Up to `count` of a map's own tiles: those that it uses most, and then the first of its sheets.
pub fn favourites(map: &Map, count: usize) -> Vec<Tile> {
    let mut uses = BTreeMap::new();
    for cells in map.layers.iter().map(|layer| layer.tiles.cells()) {
        // A sample is enough, and keeps a large map quick to open.
        for tile in cells.iter().step_by((cells.len() / 4096) | 1).filter(|&&tile| map.tileset_of(tile).is_some()) {
            *uses.entry(tile.id()).or_insert(0) += 1;
        }
    }
    for id in map.tilesets.iter().flat_map(|set| set.first..set.first + set.cut.count()).take(count) {
        uses.entry(id).or_insert(0);
    }
    let next = || {
        let (&id, _) = uses.iter().rev().max_by_key(|(_, uses)| **uses)?;
        uses.insert(id, -1).filter(|&uses| uses >= 0).map(|_| Tile(id))
    };
    std::iter::from_fn(next).take(count).collect()
}

/// Adds a button for each brush, which sends `Input::Brush`.
pub fn buttons(ui: &mut Ui, places: &[(Rect, Brush)], current: Brush, map: &Map, own: &MapArt) {
    for &(area, brush) in places {
        let sprite = match brush {
            Brush::Tile(tile) => tile.built_in().map(|role| role_art(role, false)),
            Brush::Piece(piece) => Some(piece_art(piece, false)),
            Brush::Erase => Some(art("icon_eraser")),
            Brush::Raise(by) => Some(art(if by > 0 { "icon_raise" } else { "icon_lower" })),
        };
        let icon = sprite.map(|sprite| Rect::around(sprite.frame(0).center(), sprite.size().min(FACE)));
        ui.button(
            area,
            Button {
                icon,
                ..Button::tool(Word::Tile, "plus")
                    .sends(Input::Brush(brush))
                    .label(name(brush, map))
                    .lit(brush == current)
            },
        );
    }
    // The player's own tiles come after all the buttons, so that the texture changes only once.
    for &(area, brush) in places {
        if let (Brush::Tile(tile), Some(image)) = (brush, &own.image) {
            own.source(map, tile).into_iter().for_each(|source| {
                ui.add(area.inset(GAP).offset(vec2(0.0, -1.0)), Widget::Picture(image.clone(), source))
            });
        }
    }
}
