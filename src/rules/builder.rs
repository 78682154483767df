//! Builder's moves: the edits that can be made to a map.

use super::history::Game;
use super::map::{Layer, MAX_HEIGHT, MAX_LAYERS, MAX_SIDE, MAX_TILES, Map, Piece, Role, Shape, Tile, Tileset};
use crate::grid::{Dir, Grid, Pos, pos, positions};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::rc::Rc;

pub const NEW_SIZE: Pos = pos(7, 7);

/// What is done to each cell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Brush {
    Tile(Tile),
    Piece(Piece),
    /// Takes away a cell's piece, or else its top tile.
    Erase,
    Raise(i8),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Region {
    Cells(Vec<Pos>),
    Line(Pos, Pos),
    Rectangle(Pos, Pos),
    /// The cells that are joined to this one and have the same tiles.
    Flood(Pos),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// With no layer, each tile goes into the one that suits it.
    Paint {
        region: Region,
        brush: Brush,
        layer: Option<usize>,
    },
    Paste {
        at: Pos,
        clip: Box<Map>,
    },
    Resize(Pos),
    Rename(String),
    AddTileset(Tileset),
    SetRole(Tile, Option<Role>),
    AddLayer(String),
    RemoveLayer(usize),
    /// Swaps a layer with the one above it.
    LiftLayer(usize),
    ShowLayer(usize, bool),
}

impl Region {
    /// Its cells that lie on the map. Those of a flood or a rectangle are in coordinate order.
    pub fn cells(&self, map: &Map, layer: Option<usize>) -> Vec<Pos> {
        let mut cells: Vec<_> = match *self {
            Region::Cells(ref cells) => cells.clone(),
            Region::Line(from, to) => line(from, to).collect(),
            Region::Rectangle(a, b) => {
                let (corner, size) = span(map, a, b);
                positions(size).map(|at| pos(corner.x + at.x, corner.y + at.y)).collect()
            }
            Region::Flood(start) => {
                flood(map, start, layer).iter().filter(|(_, inside)| **inside).map(|(at, _)| at).collect()
            }
        };
        cells.retain(|&at| map.contains(at));
        cells
    }
}

/// The top left corner and the size of the part of a map between two cells.
pub fn span(map: &Map, a: Pos, b: Pos) -> (Pos, Pos) {
    let corner = pos(a.x.min(b.x).max(0), a.y.min(b.y).max(0));
    let end = pos((a.x.max(b.x) + 1).min(map.size().x), (a.y.max(b.y) + 1).min(map.size().y));
    (corner, pos((end.x - corner.x).max(0), (end.y - corner.y).max(0)))
}

/// The cells of a straight line, both ends included.
pub fn line(from: Pos, to: Pos) -> impl Iterator<Item = Pos> {
    let steps = i64::from((to.x - from.x).abs().max((to.y - from.y).abs()));
    let part = move |a: i32, b: i32, i: i64| a + (2 * i64::from(b - a) * i + steps).div_euclid(2 * steps.max(1)) as i32;
    (0..=steps).map(move |i| pos(part(from.x, to.x, i), part(from.y, to.y, i)))
}

fn flood(map: &Map, start: Pos, layer: Option<usize>) -> Grid<bool> {
    let layers = layer.and_then(|layer| map.layers.get(layer..=layer)).unwrap_or(&map.layers);
    let alike = |at: Pos| layers.iter().all(|layer| layer.tiles[at] == layer.tiles[start]);
    let (mut inside, mut stack) = (Grid::new(map.size(), false), Vec::from_iter(map.contains(start).then_some(start)));
    while let Some(at) = stack.pop() {
        inside[at] = true;
        for near in Dir::ALL.map(|dir| at + dir) {
            if inside.get(near) == Some(&false) && alike(near) {
                inside[near] = true;
                stack.push(near);
            }
        }
    }
    inside
}

impl Map {
    pub fn paint(&mut self, cells: &[Pos], brush: Brush, layer: Option<usize>) {
        let clears = matches!(brush, Brush::Piece(_) | Brush::Erase) && !self.pieces.is_empty();
        let chosen: HashSet<_> = cells.iter().filter(|_| clears).collect();
        let one_hero = brush == Brush::Piece(Piece::Hero) && !cells.is_empty();
        let lifted =
            self.pieces.extract_if(.., |(at, piece)| chosen.contains(at) || (one_hero && *piece == Piece::Hero));
        let lifted: HashSet<_> = lifted.map(|(at, _)| at).collect();
        for &at in &cells[if one_hero { cells.len() - 1 } else { 0 }..] {
            match (brush, layer) {
                (Brush::Tile(tile), Some(layer)) => self.set_tile(layer, at, tile),
                (Brush::Tile(tile), None) => self.lay(at, tile),
                (Brush::Piece(piece), _) => self.pieces.push((at, piece)),
                (Brush::Erase, _) if lifted.contains(&at) => {}
                (Brush::Erase, _) => {
                    let top = (0..self.layers.len())
                        .rfind(|&layer| self.layers[layer].visible && self.tile(layer, at) != Tile::NONE);
                    layer.or(top).into_iter().for_each(|layer| self.set_tile(layer, at, Tile::NONE));
                }
                (Brush::Raise(by), _) => {
                    let height = &mut Rc::make_mut(&mut self.heights)[at];
                    *height = height.saturating_add_signed(by).min(MAX_HEIGHT);
                }
            }
        }
    }

    /// Ground replaces all that the cell held. Any other tile stands on the ground, and gets some.
    fn lay(&mut self, at: Pos, tile: Tile) {
        let (role, below) = (self.role_of(tile), self.tile(0, at));
        let ground = match role {
            _ if role.is_none_or(Role::is_ground) || self.layers.len() < 2 => tile,
            Some(Role::Bridge) if below.built_in().is_some() => Role::Water.into(),
            _ if below == Tile::NONE || below == Role::Water.into() => Role::Grass.into(),
            _ => below,
        };
        self.set_tile(0, at, ground);
        self.set_tile(1, at, if ground == tile { Tile::NONE } else { tile });
    }

    /// A map of `size` whose each cell is taken from the cell of this one that `source` gives.
    fn remade(&self, size: Pos, source: impl Fn(Pos) -> Pos, target: impl Fn(Pos) -> Pos) -> Map {
        let mut map = Map { heights: Rc::new(Grid::from_fn(size, |at| self.height(source(at)))), ..self.clone() };
        for (index, layer) in map.layers.iter_mut().enumerate() {
            let fresh = if index == 0 && self.tilesets.is_empty() { Role::Grass.into() } else { Tile::NONE };
            layer.tiles = Rc::new(Grid::from_fn(size, |at| layer.tiles.get(source(at)).copied().unwrap_or(fresh)));
        }
        map.pieces =
            self.pieces.iter().map(|&(at, piece)| (target(at), piece)).filter(|(at, _)| map.contains(*at)).collect();
        map
    }

    pub fn cropped(&self, corner: Pos, size: Pos) -> Map {
        self.remade(size, |at| pos(at.x + corner.x, at.y + corner.y), |at| pos(at.x - corner.x, at.y - corner.y))
    }

    /// Mirrored along `x` (0) or `y` (1). On a square grid a player's own tiles are mirrored too.
    pub fn flipped(&self, axis: usize) -> Map {
        let mirror =
            |at: Pos| if axis == 0 { pos(self.size().x - 1 - at.x, at.y) } else { pos(at.x, self.size().y - 1 - at.y) };
        let mut map = self.remade(self.size(), mirror, mirror);
        for layer in map.layers.iter_mut().filter(|_| self.shape != Shape::Isometric) {
            let flip =
                |tile: Tile| if self.tileset_of(tile).is_some() { Tile(tile.0 ^ 1 << (31 - axis)) } else { tile };
            layer.tiles = Rc::new(Grid::from_fn(self.size(), |at| flip(layer.tiles[at])));
        }
        map
    }

    fn paste(&mut self, corner: Pos, clip: &Map) {
        let place = |at: Pos| pos(corner.x + at.x, corner.y + at.y);
        for at in positions(clip.size()).filter(|&at| self.contains(place(at))).collect::<Vec<_>>() {
            (0..self.layers.len()).for_each(|layer| self.set_tile(layer, place(at), clip.tile(layer, at)));
            Rc::make_mut(&mut self.heights)[place(at)] = clip.height(at);
        }
        let has_hero = clip.pieces.iter().any(|&(at, piece)| piece == Piece::Hero && self.contains(place(at)));
        self.pieces.retain(|&(at, piece)| {
            !(clip.contains(pos(at.x - corner.x, at.y - corner.y)) || has_hero && piece == Piece::Hero)
        });
        self.pieces.extend(
            clip.pieces.iter().map(|&(at, piece)| (place(at), piece)).filter(|(at, _)| self.heights.contains(*at)),
        );
    }
}

impl Game for Map {
    type Move = Edit;

    fn is_sound(&self) -> bool {
        self.fits_together()
    }

    fn play(&mut self, edit: &Edit) -> bool {
        let fits = |size: Pos, layers: usize| {
            size.x.min(size.y) >= 1
                && size.x.max(size.y) <= MAX_SIDE
                && layers <= MAX_LAYERS
                && layers * (size.x * size.y) as usize <= MAX_TILES
        };
        let layers = self.layers.len();
        match *edit {
            Edit::Paint { ref region, brush, layer } => self.paint(&region.cells(self, layer), brush, layer),
            Edit::Paste { at, ref clip } => self.paste(at, clip),
            Edit::Resize(size) if fits(size, layers) => *self = self.cropped(pos(0, 0), size),
            Edit::Rename(ref name) => self.name.clone_from(name),
            Edit::AddTileset(ref set) if set.cut.is_sound() => {
                self.tilesets.push(Tileset { first: self.next_tile_id(), ..set.clone() })
            }
            Edit::SetRole(tile, Some(role)) => _ = self.roles.insert(tile.id(), role),
            Edit::SetRole(tile, None) => _ = self.roles.remove(&tile.id()),
            Edit::AddLayer(ref name) if fits(self.size(), layers + 1) => {
                self.layers.push(Layer::new(name, Grid::new(self.size(), Tile::NONE)))
            }
            Edit::RemoveLayer(layer) if layer < layers && layers > 1 => _ = self.layers.remove(layer),
            Edit::LiftLayer(layer) if layer + 1 < layers => self.layers.swap(layer, layer + 1),
            Edit::ShowLayer(layer, visible) if layer < layers => self.layers[layer].visible = visible,
            _ => return false,
        }
        true
    }
}
