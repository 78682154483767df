//! The one map type: layers of tiles, a height per cell, and pieces standing on cells.

use super::chips::Chip;
use super::tactics::{Class, Side};
use crate::grid::{Grid, Pos, pos};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub const MAX_SIDE: i32 = 1024;
pub const MAX_HEIGHT: u8 = 8;
pub const MAX_LAYERS: usize = 64;
/// The most tiles in all the layers together.
pub const MAX_TILES: usize = 8 << 20;
/// The longest side of a tile or a cell, and the farthest that one is drawn from its place, in pixels.
const MAX_TILE: i32 = 4096;
const MAX_OFFSET: f32 = 65536.0;
pub const MAX_TILE_ID: u32 = 1 << 27;
/// Tile ids below this one are kept for the built-in tiles.
pub const FIRST_OWN_TILE: u32 = 65;

/// What a tile is to the rules. Each role has one built-in tile, whose id is its number here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Grass = 1,
    Sand,
    Path,
    Floor,
    Snow,
    Ice,
    Water,
    Bridge,
    Forest,
    Mountain,
    Wall,
    Goal,
    Plate,
    Gate,
    Exit,
}

impl Role {
    pub const ALL: [Role; 15] = {
        use Role::*;
        [Grass, Sand, Path, Floor, Snow, Ice, Water, Bridge, Forest, Mountain, Wall, Goal, Plate, Gate, Exit]
    };

    /// Whether the tile covers its cell. The others stand or lie on such a tile.
    pub fn is_ground(self) -> bool {
        self as u8 <= Role::Water as u8
    }
}

/// A tile id as Tiled writes it: 0 is no tile, and the top four bits say how it is flipped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tile(pub u32);

impl Tile {
    pub const NONE: Tile = Tile(0);

    pub fn id(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Another tile, flipped as this one is.
    pub fn with_id(self, id: u32) -> Tile {
        Tile(self.0 - self.id() + Tile(id).id())
    }

    pub fn built_in(self) -> Option<Role> {
        Role::ALL.get(self.id().wrapping_sub(1) as usize).copied()
    }

    /// Whether it is flipped horizontally, vertically and across the diagonal.
    pub fn flips(self) -> [bool; 3] {
        [31, 30, 29].map(|bit| self.0 >> bit & 1 == 1)
    }
}

impl From<Role> for Tile {
    fn from(role: Role) -> Tile {
        Tile(role as u32)
    }
}

/// How a sheet is cut into tiles, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub sheet: Pos,
    pub tile: Pos,
    pub margin: i32,
    pub spacing: i32,
    /// The colour that is drawn as clear.
    pub key: Option<[u8; 3]>,
}

fn fits(size: Pos) -> bool {
    size.x.min(size.y) > 0 && size.x.max(size.y) <= MAX_TILE
}

impl Cut {
    pub fn is_sound(&self) -> bool {
        fits(self.sheet)
            && fits(self.tile)
            && [self.margin, self.spacing].iter().all(|gap| (0..=MAX_TILE).contains(gap))
    }

    /// The columns and rows of whole tiles. As in Tiled, only the first margin must be there.
    pub fn grid(&self) -> Pos {
        let fit = |sheet: i32, tile: i32| (sheet - self.margin + self.spacing).max(0) / (tile + self.spacing).max(1);
        pos(fit(self.sheet.x, self.tile.x), fit(self.sheet.y, self.tile.y))
    }

    pub fn count(&self) -> u32 {
        (self.grid().x * self.grid().y) as u32
    }

    /// The top left pixel of a tile.
    pub fn corner(&self, index: u32) -> Pos {
        let columns = self.grid().x.max(1);
        let (column, row) = (index as i32 % columns, index as i32 / columns);
        pos(self.margin + column * (self.tile.x + self.spacing), self.margin + row * (self.tile.y + self.spacing))
    }
}

/// A player's own sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tileset {
    pub name: String,
    /// The fingerprint of its PNG file, under which that is stored.
    pub art: String,
    pub cut: Cut,
    /// The id of its first tile.
    pub first: u32,
    /// How far its tiles are drawn from their cells, in pixels.
    pub offset: Pos,
    /// Whether its tiles are scaled to the width of a cell.
    pub fit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub name: String,
    /// Shared, so that a history's copies of a map cost only the layers that changed.
    pub tiles: Rc<Grid<Tile>>,
    /// How far the layer is drawn from its place, in pixels.
    pub offset: [f32; 2],
    /// Multiplies its colours. The last part is its opacity.
    pub tint: [f32; 4],
    pub visible: bool,
}

impl Layer {
    pub fn new(name: &str, tiles: Grid<Tile>) -> Layer {
        Layer { name: name.to_owned(), tiles: Rc::new(tiles), offset: [0.0; 2], tint: [1.0; 4], visible: true }
    }
}

/// How the cells lie, as in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Isometric,
    /// `backward` says for each axis whether tiles are drawn from its far end.
    Orthogonal {
        backward: [bool; 2],
    },
    /// Every other row is shifted, or every other column if `columns`. A `side` makes hexagons.
    Staggered {
        columns: bool,
        even: bool,
        side: Option<i32>,
    },
}

impl Shape {
    pub const SQUARE: Shape = Shape::Orthogonal { backward: [false; 2] };
}

/// Something in a Tiled file that a map does not keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Omission {
    Objects,
    ImageLayers,
    Properties,
    Terrains,
    /// Their layers are kept, each with the group's offset and opacity.
    Groups,
    /// An infinite map is cut to the part that has tiles.
    Infinity,
    Parallax,
    Background,
    /// Each image becomes a tileset of its own, so an animation between them is not written out.
    Collections,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    Hero,
    Chip(Chip),
    /// A crate that has sunk into a bridge.
    Sunk,
    Soldier(Side, Class),
}

impl Piece {
    /// Share codes number the pieces in this order, so new ones go at the end.
    pub fn all() -> impl Iterator<Item = Piece> {
        let soldiers = Side::BOTH.into_iter().flat_map(|side| Class::ALL.map(|class| Piece::Soldier(side, class)));
        [Piece::Sunk, Piece::Hero].into_iter().chain(Chip::ALL.map(Piece::Chip)).chain(soldiers)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub name: String,
    pub shape: Shape,
    /// The size of a cell in pixels.
    pub cell: Pos,
    /// In the order of their first ids.
    pub tilesets: Vec<Tileset>,
    /// The roles of a player's own tiles, by id. A tile without one is only a picture.
    pub roles: BTreeMap<u32, Role>,
    /// The frames of animated tiles, by id: each is an id and its milliseconds.
    pub animations: BTreeMap<u32, Vec<(u32, u32)>>,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    pub heights: Rc<Grid<u8>>,
    pub pieces: Vec<(Pos, Piece)>,
    /// What the file that it came from had besides.
    pub omitted: BTreeSet<Omission>,
}

impl Map {
    /// A flat isometric map of one ground, with an empty layer above for what stands on it.
    pub fn new(size: Pos, ground: Role) -> Map {
        Map {
            name: String::new(),
            shape: Shape::Isometric,
            cell: pos(64, 32),
            tilesets: Vec::new(),
            roles: BTreeMap::new(),
            animations: BTreeMap::new(),
            layers: vec![
                Layer::new("Ground", Grid::new(size, ground.into())),
                Layer::new("Scenery", Grid::new(size, Tile::NONE)),
            ],
            heights: Rc::new(Grid::new(size, 0)),
            pieces: Vec::new(),
            omitted: BTreeSet::new(),
        }
    }

    /// The same map, seen from above.
    pub fn top_down(self) -> Map {
        Map { shape: Shape::SQUARE, cell: pos(16, 16), ..self }
    }

    pub(super) fn fits_together(&self) -> bool {
        let near = |offset: [f32; 2]| offset.iter().all(|part| part.abs() <= MAX_OFFSET);
        fits(self.cell)
            && !matches!(self.shape, Shape::Staggered { side, .. } if self.cell.x.min(self.cell.y) < 2 || !(0..=MAX_TILE).contains(&side.unwrap_or(0)))
            && (1..=MAX_LAYERS).contains(&self.layers.len())
            && self.layers.len() * self.heights.cells().len() <= MAX_TILES
            && self.layers.iter().all(|layer| layer.tiles.size() == self.size() && near(layer.offset))
            && self.tilesets.iter().all(|set| {
                set.cut.is_sound() && set.first < MAX_TILE_ID && near([set.offset.x as f32, set.offset.y as f32])
            })
            && self.heights.cells().iter().all(|&height| height <= MAX_HEIGHT)
            && self.pieces.iter().all(|(at, _)| self.contains(*at))
    }

    pub fn size(&self) -> Pos {
        self.heights.size()
    }

    pub fn contains(&self, at: Pos) -> bool {
        self.heights.contains(at)
    }

    pub fn height(&self, at: Pos) -> u8 {
        self.heights.get(at).copied().unwrap_or(0)
    }

    pub fn tile(&self, layer: usize, at: Pos) -> Tile {
        self.layers.get(layer).and_then(|layer| layer.tiles.get(at)).copied().unwrap_or_default()
    }

    pub fn set_tile(&mut self, layer: usize, at: Pos, tile: Tile) {
        if let Some(layer) = self.layers.get_mut(layer).filter(|layer| layer.tiles.contains(at)) {
            Rc::make_mut(&mut layer.tiles)[at] = tile;
        }
    }

    /// Puts a built-in tile in its natural layer: ground at the bottom, the rest above it.
    pub fn set_role(&mut self, at: Pos, role: Role) {
        self.set_tile(usize::from(!role.is_ground()), at, role.into());
    }

    /// The role of the topmost tile that has one. A cell whose tiles have none is plain ground,
    /// and one with no tiles is sea.
    pub fn role(&self, at: Pos) -> Role {
        let mut tiles = (0..self.layers.len())
            .rev()
            .map(|layer| self.tile(layer, at))
            .filter(|&tile| tile != Tile::NONE)
            .peekable();
        let plain = if tiles.peek().is_some() { Role::Floor } else { Role::Water };
        tiles.find_map(|tile| self.role_of(tile)).unwrap_or(plain)
    }

    pub fn role_of(&self, tile: Tile) -> Option<Role> {
        tile.built_in().or_else(|| self.roles.get(&tile.id()).copied())
    }

    /// The index of the player's sheet that holds a tile, and the tile's index in it.
    pub fn tileset_of(&self, tile: Tile) -> Option<(usize, u32)> {
        let set = self.tilesets.partition_point(|set| set.first <= tile.id()).checked_sub(1)?;
        let index = tile.id().checked_sub(self.tilesets[set].first)?;
        (index < self.tilesets[set].cut.count()).then_some((set, index))
    }

    /// The id that the first tile of one more tileset would have.
    pub fn next_tile_id(&self) -> u32 {
        self.tilesets.last().map_or(FIRST_OWN_TILE, |last| last.first + last.cut.count())
    }

    /// The frame that a tile shows at a time.
    pub fn animate(&self, tile: Tile, seconds: f32) -> Tile {
        let Some(frames) = self.animations.get(&tile.id()) else { return tile };
        let mut left = (seconds * 1000.0) as u64 % frames.iter().map(|frame| u64::from(frame.1)).sum::<u64>().max(1);
        let shown = frames.iter().find(|frame| left.checked_sub(frame.1.into()).map(|rest| left = rest).is_none());
        shown.map_or(tile, |frame| tile.with_id(frame.0))
    }

    pub fn piece(&self, at: Pos) -> Option<Piece> {
        self.pieces.iter().rfind(|piece| piece.0 == at).map(|piece| piece.1)
    }
}
