//! Lays a map out as plain data: a list of placed sprites, from back to front.

use super::projection::Projection;
use super::sprites::{Art, SHEET, art, find_art};
use super::{Area, xy};
use crate::formats::picture::MAX_SHEET;
use crate::grid::{Dir, Grid, Pos, pos};
use crate::rules::map::{MAX_HEIGHT, Map, Role, Shape, Tile, Tileset};
use crate::rules::ordered::sort_by_rank;
use image::RgbaImage;
use macroquad::color::{Color, WHITE};
use macroquad::math::{Rect, Vec2, vec2};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::LazyLock;

/// How far isometric water lies below the land, in pixels of art.
const WATER_DROP: f32 = 4.0;
const MOST_SEA_CELLS: f32 = 130.0;
/// Frames a second of water and flags.
const RIPPLE: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub source: Rect,
    pub dest: Rect,
    /// As in `Tile::flips`.
    pub flips: [bool; 3],
    pub tint: Color,
    pub depth: i64,
}

impl Placed {
    pub fn new(source: Rect, dest: Rect) -> Placed {
        Placed { source, dest, flips: [false; 3], tint: WHITE, depth: 0 }
    }
}

/// What is drawn first among the things in one place.
#[derive(Clone, Copy)]
enum Level {
    Ground,
    Mark,
    Walking,
    Scenery,
    Standing,
}

/// A map's own sheets, packed under the built-in one so that a frame never changes texture.
#[derive(Clone, Default)]
pub struct MapArt {
    pub image: Option<Rc<RgbaImage>>,
    /// Where each tileset's sheet is in the image.
    pub corners: Vec<Option<Vec2>>,
}

impl MapArt {
    /// Returns nothing if the sheets do not fit in one texture.
    pub fn pack(sheets: &[RgbaImage]) -> Option<MapArt> {
        let (mut next, mut size) = ((0, SHEET.image.height()), SHEET.image.dimensions());
        let mut corners = Vec::new();
        for sheet in sheets {
            if next.0 + sheet.width() > MAX_SHEET.x as u32 {
                next = (0, size.1);
            }
            corners.push(next);
            next.0 += sheet.width();
            size = (size.0.max(next.0), size.1.max(next.1 + sheet.height()));
        }
        (size.1 <= MAX_SHEET.x as u32).then_some(())?;
        let image = (!sheets.is_empty()).then(|| {
            let mut image = RgbaImage::new(size.0, size.1);
            for (sheet, &(x, y)) in sheets.iter().zip(&corners).chain([(&SHEET.image, &(0, 0))]) {
                image::imageops::replace(&mut image, sheet, x.into(), y.into());
            }
            Rc::new(image)
        });
        let corners =
            corners.iter().zip(sheets).map(|(&(x, y), sheet)| (!sheet.is_empty()).then_some(vec2(x as f32, y as f32)));
        Some(MapArt { image, corners: corners.collect() })
    }

    /// Where one of a map's own tiles is in the image.
    pub fn source(&self, map: &Map, tile: Tile) -> Option<Rect> {
        let (set, index) = map.tileset_of(tile)?;
        let cut = map.tilesets[set].cut;
        Some(Rect::at((*self.corners.get(set)?)? + xy(cut.corner(index)), xy(cut.tile)))
    }
}

/// The built-in art of one view, looked up once.
struct Look {
    /// By role, and then for grass, sand and snow underneath.
    roles: [[Art; 3]; Role::ALL.len()],
    /// The uppermost step under each kind of ground, and then the steps below.
    sides: [Art; Role::Water as usize + 1],
    shores: [Art; 2],
    grass_rim: Art,
    snow_rim: Art,
    wall_rim: Art,
    shade: Art,
    ledge: Art,
    calm: Art,
    flowers: Art,
}

static LOOKS: LazyLock<[Look; 2]> = LazyLock::new(|| {
    ["", "iso_"].map(|view| {
        let own = |name: &str| art(&format!("{view}{name}"));
        let role = |role: Role, ground: &str| {
            let name = format!("{role:?}").to_ascii_lowercase();
            find_art(&format!("{view}{name}{ground}")).unwrap_or_else(|| own(&name))
        };
        Look {
            roles: Role::ALL.map(|r| ["", "_sand", "_snow"].map(|ground| role(r, ground))),
            sides: ["_grass", "_sand", "", "_stone", "_snow", "_snow", "", ""]
                .map(|kind| art(&format!("iso_side{kind}"))),
            shores: [own("shore"), own("shore_swell")],
            grass_rim: own("grass_rim"),
            snow_rim: art("snow_rim"),
            wall_rim: art("wall_rim"),
            shade: art("shade"),
            ledge: art("iso_ledge"),
            calm: own("water_calm"),
            flowers: own("flowers"),
        }
    })
});

/// The built-in sprite of a role.
pub fn role_art(role: Role, isometric: bool) -> Art {
    LOOKS[usize::from(isometric)].roles[role as usize - 1][0]
}

pub struct Layout<'a> {
    pub map: &'a Map,
    pub view: Projection,
    look: &'static Look,
    pub time: f32,
    /// The map's own sheets. Tiles from a sheet that is not here are left out.
    pub art: Option<&'a MapArt>,
    /// Whether the map lies in an endless sea, whose plain colour is already behind it.
    pub sea: bool,
    /// Whether the plate or the gate on a cell is down.
    pub is_down: &'a dyn Fn(Pos) -> bool,
    /// The layer that is being laid out, if the map is drawn a layer at a time as Tiled draws it.
    /// A map with hills, or with only built-in tiles, is drawn from the back cell to the front.
    band: Option<usize>,
    placed: Vec<Placed>,
}

impl<'a> Layout<'a> {
    pub fn new(map: &'a Map, view: Projection, time: f32) -> Self {
        let look = &LOOKS[usize::from(view.is_isometric())];
        let band = (!map.tilesets.is_empty() && is_flat(&map.heights)).then_some(map.layers.len());
        Layout {
            map,
            view,
            look,
            time,
            art: None,
            sea: map.tilesets.is_empty(),
            is_down: &|_| false,
            band,
            placed: Vec::new(),
        }
    }

    /// Takes what has been laid out so far, from back to front.
    pub fn finish(&mut self) -> Vec<Placed> {
        sort_by_rank(&mut self.placed, |sprite| sprite.depth);
        std::mem::take(&mut self.placed)
    }

    /// How far a cell's sprites can reach from its middle, with a layer's offset left aside.
    pub fn reach(&self) -> Rect {
        let own = |set: &Tileset| {
            let (scale, side) = (self.scale_of(set), xy(set.cut.tile).max_element());
            Rect::at(
                vec2(-self.view.cell.x, self.view.cell.y) / 2.0 + (xy(set.offset) - vec2(0.0, side)) * scale,
                Vec2::splat(side * scale),
            )
        };
        let built_in = Rect::at(vec2(-16.0, -36.0) * self.view.grain(), vec2(32.0, 56.0) * self.view.grain());
        let reach = self.map.tilesets.iter().map(own).fold(built_in, Rect::combine_with);
        let lift = if self.band.is_some() { 0.0 } else { f32::from(MAX_HEIGHT) * self.view.rise() };
        Rect::new(reach.x, reach.y - lift, reach.w, reach.h + lift)
    }

    /// Lays out every cell that could show in `area`.
    pub fn cells(&mut self, area: Rect) {
        let (reach, map, view) = (self.reach(), self.map, self.view);
        let near = Rect::at(area.point() - reach.point() - reach.size(), area.size() + reach.size());
        // Far out, the glints of the open sea are too many to draw and too small to see.
        let shores = self.view.bounds(map.size()).inset(-self.view.cell.x);
        let wide = area.w / self.view.cell.x > MOST_SEA_CELLS;
        for at in near
            .intersect(if wide { shores } else { near })
            .filter(|_| self.sea)
            .into_iter()
            .flat_map(|sea| view.cells_in(sea))
        {
            if self.ground_layer(at).is_none() {
                self.ground(at, Role::Water);
            }
        }
        for (index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
            let Some(near) = near.offset(-self.offset_of(index)).intersect(shores) else { continue };
            for at in self.view.cells_in(near) {
                if layer.tiles.get(at).is_some_and(|&tile| tile != Tile::NONE) {
                    self.cell(at, index);
                }
            }
        }
    }

    /// Lays out what one layer has in one cell, unless a higher layer's ground covers it.
    pub fn cell(&mut self, at: Pos, index: usize) {
        let (first, tile, band) = (self.placed.len(), self.map.tile(index, at), self.band);
        if tile.built_in().is_some() && self.ground_layer(at).is_some_and(|(ground, _)| ground > index) {
            return;
        }
        self.band = band.map(|_| index);
        self.tile(at, index > 0, tile);
        self.band = band;
        let (offset, tint) = (self.offset_of(index), Color::from(self.map.layers[index].tint));
        for sprite in &mut self.placed[first..] {
            (sprite.dest, sprite.tint) = (sprite.dest.offset(offset), tint);
        }
    }

    fn offset_of(&self, layer: usize) -> Vec2 {
        Vec2::from(self.map.layers[layer].offset) * self.view.cell.x / self.map.cell.x as f32
    }

    fn scale_of(&self, set: &Tileset) -> f32 {
        self.view.cell.x / if set.fit { set.cut.tile.x } else { self.map.cell.x } as f32
    }

    /// Lays a tile on a cell, whether or not the map has it there.
    pub fn tile(&mut self, at: Pos, above_ground: bool, tile: Tile) {
        match tile.built_in() {
            Some(role) if role.is_ground() => self.ground(at, role),
            Some(role) => self.scenery(at, role),
            None => _ = self.own_tile(at, above_ground, self.map.animate(tile, self.time)),
        }
    }

    /// As in Tiled, a tile stands on the bottom left corner of its cell's box.
    fn own_tile(&mut self, at: Pos, above_ground: bool, tile: Tile) -> Option<()> {
        let (source, flips) = (self.art?.source(self.map, tile)?, tile.flips());
        let set = &self.map.tilesets[self.map.tileset_of(tile)?.0];
        if !above_ground && self.view.is_isometric() && self.map.height(at) > 0 {
            self.sides(at, Role::Path, 0.0);
        }
        let (scale, size) = (self.scale_of(set), if flips[2] { vec2(source.h, source.w) } else { source.size() });
        let foot = self.view.top(self.map, at) + vec2(-self.view.cell.x, self.view.cell.y) / 2.0;
        let dest = Rect::at(foot + (xy(set.offset) - vec2(0.0, size.y)) * scale, size * scale);
        let depth = self.depth(xy(at), self.map.height(at), if above_ground { Level::Scenery } else { Level::Ground });
        self.placed.push(Placed { source, dest, flips, tint: WHITE, depth });
        Some(())
    }

    /// Makes what `lay` lays out see-through, and puts it over everything.
    pub fn ghost(&mut self, lay: impl FnOnce(&mut Self)) {
        let first = self.placed.len();
        lay(self);
        for sprite in &mut self.placed[first..] {
            (sprite.tint.a, sprite.depth) = (sprite.tint.a * 0.7, sprite.depth + (1 << 50));
        }
    }

    /// Lays a flat sprite on a cell.
    pub fn mark(&mut self, source: Rect, at: Pos, tint: Color) -> &mut Placed {
        let sprite = self.put(source, at, 0.0, Level::Mark);
        sprite.tint = tint;
        sprite
    }

    /// Stands a sprite part of the way from one cell to the next, `lift` pixels of art above it.
    pub fn figure(&mut self, source: Rect, at: Vec2, lift: f32) -> &mut Placed {
        let ends = [at.floor(), at.ceil()].map(|end| self.map.height(pos(end.x as i32, end.y as i32)));
        let along = (at - at.floor()).max_element();
        let height = f32::from(ends[0]) * (1.0 - along) + f32::from(ends[1]) * along;
        let depth = self.depth(at, ends[0].max(ends[1]), if along > 0.0 { Level::Walking } else { Level::Standing });
        self.push(source, self.view.place(at, height), lift, depth)
    }

    /// Isometric cells go by diagonals, and within one from low to high, so that a hill beside a
    /// walker hides it mid-step. From above, all that is flat comes first and the rest by rows.
    fn depth(&self, at: Vec2, height: u8, level: Level) -> i64 {
        let rank = match (self.view.shape, level) {
            (Shape::Isometric, _) => (at.x + at.y).ceil() as i64 * 16 + i64::from(height),
            (Shape::Orthogonal { backward }, _) if self.band.is_some_and(|band| band < self.map.layers.len()) => {
                let [x, y] = [0, 1].map(|axis| at[axis] as i64 * if backward[axis] { -1 } else { 1 });
                y * 4096 + x
            }
            (_, Level::Ground | Level::Mark) if self.band.is_none_or(|band| band == self.map.layers.len()) => {
                i32::MIN.into()
            }
            _ => self.view.place(at, 0.0).y as i64,
        };
        ((self.band.unwrap_or(0) as i64) << 40) + rank * 8 + level as i64
    }

    /// Places a sprite with its bottom on the bottom of a cell, less `lift` pixels of art.
    fn put(&mut self, source: Rect, at: Pos, lift: f32, level: Level) -> &mut Placed {
        self.push(source, self.view.top(self.map, at), lift, self.depth(xy(at), self.map.height(at), level))
    }

    fn push(&mut self, source: Rect, middle: Vec2, lift: f32, depth: i64) -> &mut Placed {
        let grain = self.view.grain();
        let foot = (middle + vec2(0.0, self.view.cell.y / 2.0)) / grain;
        let corner = (foot - vec2(source.w / 2.0, source.h + lift)).round() * grain;
        self.placed.push(Placed { depth, ..Placed::new(source, Rect::at(corner, source.size() * grain)) });
        self.placed.last_mut().expect("it was just pushed")
    }

    /// The topmost built-in ground that shows in a cell, with its layer. A cell that has only a
    /// player's own tiles joins its neighbours as floor does.
    fn ground_layer(&self, at: Pos) -> Option<(usize, Role)> {
        let mut own = None;
        for (index, layer) in self.map.layers.iter().enumerate().rev().filter(|(_, layer)| layer.visible) {
            let tile = *layer.tiles.get(at)?;
            match tile.built_in() {
                Some(role) if role.is_ground() => return Some((index, role)),
                None if tile != Tile::NONE => own = Some((0, Role::Floor)),
                _ => {}
            }
        }
        own
    }

    fn ground_at(&self, at: Pos) -> Role {
        self.ground_layer(at).map_or(Role::Water, |(_, role)| role)
    }

    fn ground(&mut self, at: Pos, role: Role) {
        let (look, chance, height) = (self.look, scatter(at), self.map.height(at));
        let tops = look.roles[role as usize - 1][0];
        let drop = if self.view.is_isometric() && role == Role::Water { -WATER_DROP } else { 0.0 };
        if self.view.is_isometric() && (role != Role::Water || height > 0) {
            self.sides(at, role, drop);
        }
        let ripple = (self.time * RIPPLE) as usize;
        match role {
            Role::Water if chance.is_multiple_of(4) => {
                _ = self.put(tops.frame(ripple + chance / 4), at, drop, Level::Ground)
            }
            Role::Water if self.sea && height == 0 && !(self.view.is_isometric() && self.is_ashore(at)) => {}
            Role::Water => _ = self.put(look.calm.frame(0), at, drop, Level::Ground),
            _ => _ = self.put(tops.frame((chance % 8).saturating_sub(4)), at, 0.0, Level::Ground),
        }
        match role {
            Role::Water => {
                self.rim(look.shores[ripple / 3 % 2], at, drop, |layout, near| layout.ground_at(near) != Role::Water)
            }
            Role::Grass if chance.is_multiple_of(17) => {
                _ = self.put(look.flowers.frame(chance), at, 0.0, Level::Ground)
            }
            Role::Grass => {}
            Role::Ice if !self.view.is_isometric() => {
                self.rim(look.snow_rim, at, 0.0, |layout, near| {
                    !matches!(layout.ground_at(near), Role::Ice | Role::Water)
                });
            }
            _ => self.rim(look.grass_rim, at, 0.0, |layout, near| {
                layout.ground_at(near) == Role::Grass && layout.map.height(near) == height
            }),
        }
        if self.view.is_isometric() {
            self.rim(look.ledge, at, drop, |layout, near| layout.map.height(near) < height);
        } else if self.map.role(at + Dir::Up) == Role::Wall && self.map.role(at) != Role::Wall {
            self.put(look.shade.frame(0), at, 0.0, Level::Mark);
        }
    }

    /// Whether a water cell lies in front of land, whose foot it must hide.
    fn is_ashore(&self, at: Pos) -> bool {
        [at + Dir::Up, at + Dir::Left, pos(at.x - 1, at.y - 1)]
            .into_iter()
            .any(|behind| self.ground_at(behind) != Role::Water)
    }

    /// The cliff under an isometric cell, down to where the cells in front hide it.
    fn sides(&mut self, at: Pos, role: Role, drop: f32) {
        let level = |near: Pos| i32::from(self.map.height(near)) - i32::from(self.ground_at(near) == Role::Water);
        let steps = i32::from(self.map.height(at)) - level(at + Dir::Down).min(level(at + Dir::Right));
        for step in (0..steps).rev() {
            let side = self.look.sides[if step == 0 { role as usize - 1 } else { Role::Water as usize }];
            self.put(side.frame(scatter(at) + step as usize), at, drop - 8.0 * (step + 1) as f32, Level::Ground);
        }
    }

    /// Joins a cell to the neighbours that are `other`: by edges when isometric, else by quarters.
    fn rim(&mut self, rim: Art, at: Pos, lift: f32, other: impl Fn(&Self, Pos) -> bool) {
        for (index, dir) in Dir::ALL.into_iter().enumerate() {
            if self.view.is_isometric() {
                if other(self, at + dir) {
                    self.put(rim.frame(index), at, lift, Level::Ground);
                }
                continue;
            }
            let quarter = pos(index as i32 % 2, index as i32 / 2);
            let (x, y) = (at.x + 2 * quarter.x - 1, at.y + 2 * quarter.y - 1);
            let frame = match (other(self, pos(at.x, y)), other(self, pos(x, at.y))) {
                (true, false) => 0,
                (false, true) => 1,
                (true, true) => 2,
                (false, false) if other(self, pos(x, y)) => 3,
                (false, false) => continue,
            };
            let sprite = self.put(rim.frame(frame), at, 0.0, Level::Ground);
            for part in [&mut sprite.source, &mut sprite.dest] {
                *part = Rect::at(part.point() + xy(quarter) * part.size() / 2.0, part.size() / 2.0);
            }
        }
    }

    fn scenery(&mut self, at: Pos, role: Role) {
        let kinds = self.look.roles[role as usize - 1];
        let sprite = kinds
            [[Role::Sand, Role::Snow].iter().position(|&ground| ground == self.ground_at(at)).map_or(0, |i| i + 1)];
        let (frame, level) = match role {
            Role::Wall if !self.view.is_isometric() => (scatter(at), Level::Ground),
            Role::Bridge | Role::Goal => (0, Level::Ground),
            Role::Plate => (usize::from((self.is_down)(at)), Level::Ground),
            Role::Gate if (self.is_down)(at) => (1, Level::Ground),
            Role::Gate => (0, Level::Scenery),
            Role::Exit => ((self.time * RIPPLE * 2.0) as usize, Level::Scenery),
            _ => (scatter(at), Level::Scenery),
        };
        self.put(sprite.frame(frame), at, 0.0, level);
        if role == Role::Wall && !self.view.is_isometric() {
            self.rim(self.look.wall_rim, at, 0.0, |layout, near| layout.map.role(near) != Role::Wall);
        }
    }
}

/// The last answer is kept, since a large map takes a frame's time to look over. A change to the
/// heights moves them away from every `Weak`.
fn is_flat(heights: &Rc<Grid<u8>>) -> bool {
    thread_local!(static LAST: RefCell<(Weak<Grid<u8>>, bool)> = const { RefCell::new((Weak::new(), true)) });
    LAST.with_borrow_mut(|(last, flat)| {
        if last.as_ptr() != Rc::as_ptr(heights) {
            (*last, *flat) = (Rc::downgrade(heights), heights.cells().iter().all(|&height| height == 0));
        }
        *flat
    })
}

/// A number that looks random and is always the same for a cell.
pub fn scatter(at: Pos) -> usize {
    let mixed = (at.x as u32).wrapping_mul(0x9e37_79b1) ^ (at.y as u32).wrapping_mul(0x85eb_ca77);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as usize
}
