//! How pieces look, in either view.

use super::layout::{Layout, Placed, role_art};
use super::prelude::*;
use super::sprites::Art;
use crate::rules::chips::{Chip, Field};
use crate::rules::map::{Piece, Role};
use crate::rules::tactics::{Class, Side};

/// How far a character's feet are above the bottom of its diamond, in pixels of art.
const ISOMETRIC_FOOTING: f32 = 5.0;

pub fn chip_art(chip: Chip, isometric: bool) -> Art {
    let names =
        [["crate", "barrel", "rock", "key", "door"], ["iso_crate", "iso_barrel", "iso_rock", "iso_key", "iso_door"]];
    art(names[usize::from(isometric)][chip as usize])
}

pub fn soldier_art(side: Side, class: Class, from_behind: bool) -> Art {
    art(&format!("{side:?}_{class:?}{}", if from_behind { "_back" } else { "" }).to_ascii_lowercase())
}

pub fn piece_art(piece: Piece, isometric: bool) -> Art {
    match piece {
        Piece::Hero => art("hero_down"),
        Piece::Chip(chip) => chip_art(chip, isometric),
        Piece::Sunk => role_art(Role::Bridge, isometric),
        Piece::Soldier(side, class) => soldier_art(side, class, false),
    }
}

impl Layout<'_> {
    /// Stands a hero or a soldier, whose sprites serve both views.
    pub fn character(&mut self, source: Rect, at: Vec2, lift: f32) -> &mut Placed {
        self.figure(source, at, lift + if self.view.is_isometric() { ISOMETRIC_FOOTING } else { 0.0 })
    }

    /// Tints a cell with one of the marks `fill`, `outline`, `target`, `cursor` and `dot`.
    pub fn overlay(&mut self, name: &str, at: Pos, tint: Color) {
        let sprite = if self.view.is_isometric() { art(&format!("iso_{name}")) } else { art(name) };
        self.mark(sprite.frame(0), at, tint);
    }

    /// Puts four corners around whoever stands on a cell, whose sprite hides a mark on the ground.
    pub fn bracket(&mut self, at: Pos, tint: Color) {
        let (whole, grain) = (art("cursor").frame(0), self.view.grain());
        for corner in crate::grid::positions(pos(2, 2)).map(xy) {
            let sprite = self.character(Rect::at(whole.point() + corner * 8.0, Vec2::splat(8.0)), xy(at), 7.0);
            sprite.dest = sprite.dest.offset((corner - 0.5) * vec2(18.0, 20.0) * grain);
            (sprite.tint, sprite.depth) = (tint, i64::MAX);
        }
    }

    pub fn piece(&mut self, at: Pos, piece: Piece) {
        let source = piece_art(piece, self.view.is_isometric()).frame(0);
        match piece {
            Piece::Sunk => _ = self.mark(source, at, WHITE),
            Piece::Chip(_) => _ = self.figure(source, xy(at), 0.0),
            Piece::Hero | Piece::Soldier(..) => _ = self.character(source, xy(at), 0.0),
        }
    }

    /// Lays out the map's own pieces that could show in `area`.
    pub fn pieces(&mut self, area: Rect) {
        let (map, near) = (self.map, area.inset(-3.0 * self.view.cell.x));
        for &(at, piece) in &map.pieces {
            if near.contains(self.view.top(map, at)) {
                self.piece(at, piece);
            }
        }
    }

    /// Lays out the chips and bridges of a game. `place` says where a chip is seen just now, and
    /// nothing for a bridge that is not there yet.
    pub fn field(&mut self, field: &Field, area: Rect, place: impl Fn(Pos, Option<Chip>) -> Option<Vec2>) {
        for at in self.view.cells_in(area.inset(-3.0 * self.view.cell.x)) {
            if field.is_sunk(self.map, at) && place(at, None).is_some() {
                self.piece(at, Piece::Sunk);
            }
            if let Some((chip, seen)) = field.chip(at).and_then(|chip| Some((chip, place(at, Some(chip))?))) {
                let home = field.ground(at) == Role::Goal && seen == xy(at);
                let frame = if chip == Chip::Key { (self.time * 2.0) as usize } else { usize::from(home) };
                self.figure(chip_art(chip, self.view.is_isometric()).frame(frame), seen, 0.0);
            }
        }
    }
}
