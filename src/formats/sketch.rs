//! The built-in maps, drawn in letters. `docs/formats.md` has the legend.

use crate::grid::{Grid, Pos, pos};
use crate::rules::chips::Chip;
use crate::rules::map::{Map, Piece, Role};
use std::rc::Rc;

/// A map with the `key: value` lines that were written beside it.
pub struct Sketch<'a> {
    pub map: Map,
    notes: Vec<(&'a str, &'a str)>,
}

impl<'a> Sketch<'a> {
    pub fn notes(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.notes.iter().filter(move |note| note.0 == key).map(|note| note.1)
    }

    /// The map with the soldiers of its `ally` and `foe` notes on it.
    pub fn peopled(&self) -> Map {
        let soldiers =
            super::chapter::units(self).into_iter().map(|unit| (unit.at, Piece::Soldier(unit.side, unit.class)));
        Map { pieces: self.map.pieces.iter().copied().chain(soldiers).collect(), ..self.map.clone() }
    }

    pub fn note(&self, key: &str) -> &'a str {
        self.notes(key).next().unwrap_or_default()
    }
}

/// Reads a file of maps, each headed `= name`. These are our own assets, so a mistake panics.
pub fn read_all(text: &str) -> impl Iterator<Item = Sketch<'_>> {
    text.split("\n= ").skip(1).map(|section| {
        let (name, body) = section.split_once('\n').expect("a map follows its name");
        let mut sketch = read(body);
        sketch.map.name = name.trim().to_owned();
        sketch
    })
}

pub fn read(text: &str) -> Sketch<'_> {
    let (mut notes, mut rows, mut heights) = (Vec::new(), Vec::new(), Vec::new());
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';')) {
        match line.split_once(':') {
            Some((key, value)) if value.starts_with(' ') || key == "heights" => notes.push((key, value.trim())),
            _ if notes.iter().any(|note| note.0 == "heights") => heights.push(line.as_bytes()),
            _ => rows.push(line.as_bytes()),
        }
    }
    let ground = notes.iter().find(|note| note.0 == "ground").map_or(Role::Grass, |note| named(&Role::ALL, note.1));
    let mut map = Map::new(pos(rows[0].len() as i32, rows.len() as i32), ground);
    for at in crate::grid::positions(map.size()) {
        let (role, piece) = legend(rows[at.y as usize][at.x as usize]);
        if role == Some(Role::Bridge) {
            map.set_role(at, Role::Water);
        }
        role.into_iter().for_each(|role| map.set_role(at, role));
        map.pieces.extend(piece.map(|piece| (at, piece)));
    }
    if heights.is_empty() {
        map = map.top_down();
    } else {
        map.heights = Rc::new(Grid::from_fn(map.size(), |at| heights[at.y as usize][at.x as usize] - b'0'));
    }
    Sketch { map, notes }
}

fn legend(letter: u8) -> (Option<Role>, Option<Piece>) {
    const ROLES: &[u8; 15] = b"\":,_'/~=T^#o+GF";
    let chip = |chip| Some(Piece::Chip(chip));
    match letter {
        b'.' => (None, None),
        b'P' => (None, Some(Piece::Hero)),
        b'$' => (None, chip(Chip::Crate)),
        b'B' => (None, chip(Chip::Barrel)),
        b'R' => (None, chip(Chip::Rock)),
        b'k' => (None, chip(Chip::Key)),
        b'D' => (None, chip(Chip::Door)),
        b'*' => (Some(Role::Goal), chip(Chip::Crate)),
        b'&' => (Some(Role::Ice), chip(Chip::Crate)),
        b'8' => (Some(Role::Ice), chip(Chip::Barrel)),
        _ => (Some(Role::ALL[ROLES.iter().position(|&b| b == letter).expect("a letter of the legend")]), None),
    }
}

/// Reads `2,7`.
pub fn cell(text: &str) -> Pos {
    let number = |text: &str| text.parse().expect("a number");
    text.split_once(',').map(|(x, y)| pos(number(x), number(y))).expect("a cell")
}

/// The variant whose name is `name`, in any case.
pub fn named<T: Copy + std::fmt::Debug>(variants: &[T], name: &str) -> T {
    *variants
        .iter()
        .find(|variant| format!("{variant:?}").eq_ignore_ascii_case(name))
        .unwrap_or_else(|| panic!("unknown: {name}"))
}

/// Splits `English | Japanese | Korean`.
pub fn languages(text: &str) -> Vec<String> {
    text.split('|').map(|text| text.trim().to_owned()).collect()
}
