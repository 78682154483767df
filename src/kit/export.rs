//! A map as a PNG file or as Tiled's files, a strip or a row at a time, with no window.

use super::layout::{Layout, MapArt, Placed};
use super::painter::paint;
use super::prelude::*;
use super::projection::Projection;
use super::sprites::SHEET;
use crate::formats::Fault;
use crate::formats::picture::{self, PngWriter};
use crate::formats::tiled::{self, Baked, Stamp};
use crate::grid::{Grid, positions};
use crate::rules::map::{Cut, Layer, MAX_HEIGHT, Map, Piece, Tile, Tileset};
use image::RgbaImage;
use std::collections::HashMap;

/// The longest side of an exported picture.
pub const MAX_PICTURE: f32 = 70_000.0;
/// Pixels that are painted and compressed in one step.
const STRIP: f32 = 300_000.0;
/// The map is laid out once for a band of this many rows of pixels.
const BAND: f32 = 128.0;

fn layout<'a>(map: &'a Map, art: &'a MapArt) -> Layout<'a> {
    let mut layout = Layout::new(map, Projection::of(map), 0.0);
    (layout.art, layout.sea) = (Some(art), false);
    layout
}

fn sheet(art: &MapArt) -> &RgbaImage {
    art.image.as_deref().unwrap_or(&SHEET.image)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Png,
    Tmx,
    Tmj,
}

impl Ending {
    pub const ALL: [Ending; 3] = [Ending::Png, Ending::Tmx, Ending::Tmj];

    pub fn text(self) -> &'static str {
        ["png", "tmx", "tmj"][self as usize]
    }
}

pub enum Job {
    Picture(Box<PngExport>),
    Tiled(Bakery),
}

pub enum Done {
    Picture(Vec<u8>),
    Tiled(Box<Baked>),
}

impl Job {
    pub fn new(ending: Ending, map: &Map, art: &MapArt) -> Result<Job, Fault> {
        match ending {
            Ending::Png => PngExport::new(map, art).map(|job| Job::Picture(job.into())).ok_or(Fault::ExportTooLarge),
            Ending::Tmx | Ending::Tmj => Ok(Job::Tiled(Bakery::new(map))),
        }
    }

    pub fn step(&mut self, map: &Map, art: &MapArt) -> Option<Done> {
        match self {
            Job::Picture(job) => job.step(map, art).map(Done::Picture),
            Job::Tiled(job) => job.step(map, art).map(|baked| Done::Tiled(baked.into())),
        }
    }

    pub fn progress(&self) -> f32 {
        match self {
            Job::Picture(job) => 1.0 - job.left.h / job.whole.h,
            Job::Tiled(job) => job.row as f32 / job.layers[0].size().y as f32,
        }
    }
}

impl Done {
    /// The file, whose name is left empty, and then those that go beside it. `png` gives a sheet's file.
    pub fn files(self, map: &Map, ending: Ending, png: impl FnMut(&str) -> Vec<u8>) -> Vec<(String, Vec<u8>)> {
        match self {
            Done::Picture(file) => vec![(String::new(), file)],
            Done::Tiled(baked) => tiled::write(map, &baked, ending == Ending::Tmj, png),
        }
    }
}

pub struct PngExport {
    /// The part of the world that is still to be painted.
    left: Rect,
    whole: Rect,
    /// The sprites of the band that is being painted, and its bottom.
    band: (Vec<Placed>, f32),
    writer: Option<PngWriter>,
}

impl PngExport {
    /// Nothing if the picture would be too large.
    pub fn new(map: &Map, art: &MapArt) -> Option<PngExport> {
        let (view, mut layout) = (Projection::of(map), layout(map, art));
        let (grid, reach) = (view.bounds(map.size()), layout.reach());
        // Only a cell near the edge, or in a layer that is shifted, can reach past the grid.
        let inner = |at: Pos| Rect::at(view.place(xy(at), 0.0) + reach.point(), reach.size());
        let mut whole = grid;
        for at in positions(map.size()) {
            let near_edge = grid.combine_with(inner(at)) != grid;
            for (index, layer) in
                map.layers.iter().enumerate().filter(|(_, layer)| layer.visible && layer.tiles[at] != Tile::NONE)
            {
                if near_edge || layer.offset != [0.0; 2] {
                    layout.cell(at, index);
                    whole = layout.finish().iter().fold(whole, |whole, sprite| whole.combine_with(sprite.dest));
                }
            }
        }
        map.pieces.iter().for_each(|&(at, piece)| layout.piece(at, piece));
        whole = layout.finish().iter().fold(whole, |whole, sprite| whole.combine_with(sprite.dest));
        let corner = grid.point() + (whole.point() - grid.point()).floor();
        let whole = Rect::at(corner, (whole.point() + whole.size() - corner).ceil());
        let writer = Some(PngWriter::new(whole.size().as_uvec2().into()));
        (whole.size().max_element() <= MAX_PICTURE).then_some(PngExport {
            left: whole,
            whole,
            band: (Vec::new(), whole.y),
            writer,
        })
    }

    /// Paints one strip. Returns the file after the last.
    pub fn step(&mut self, map: &Map, art: &MapArt) -> Option<Vec<u8>> {
        if self.left.y >= self.band.1 {
            let (mut layout, band) = (layout(map, art), Rect { h: BAND.min(self.left.h), ..self.left });
            layout.cells(band);
            layout.pieces(band);
            self.band = (layout.finish(), band.bottom());
        }
        let strip = self.left.cut_top((STRIP / self.whole.w).ceil().min((self.band.1 - self.left.y).round()));
        let mut image = RgbaImage::new(strip.w as u32, strip.h as u32);
        paint(&mut image, strip.point(), 1.0, sheet(art), &self.band.0);
        self.writer.as_mut()?.add(&image);
        self.writer.take_if(|_| self.left.h < 0.5).map(PngWriter::finish)
    }
}

/// The sprites of one baked tile, from the bottom left corner of its cell's box, and those of
/// lower layers that stand in front of it. Tiled draws whole layers in turn, so these are cut out.
struct Recipe {
    stamp: Stamp,
    sprites: Vec<Placed>,
    in_front: Vec<Placed>,
}

pub struct Bakery {
    /// The map's layers, and one more for its pieces.
    layers: Vec<Grid<Tile>>,
    pieces: HashMap<Pos, Piece>,
    recipes: Vec<Recipe>,
    known: HashMap<(Stamp, Vec<u32>), u32>,
    row: i32,
}

impl Bakery {
    pub fn new(map: &Map) -> Bakery {
        let own = map.layers.iter().map(|layer| (*layer.tiles).clone());
        let layers = own.chain((!map.pieces.is_empty()).then(|| Grid::new(map.size(), Tile::NONE))).collect();
        Bakery {
            layers,
            pieces: map.pieces.iter().copied().collect(),
            recipes: Vec::new(),
            known: HashMap::new(),
            row: 0,
        }
    }

    /// Bakes one row of cells. Returns the result after the last.
    pub fn step(&mut self, map: &Map, art: &MapArt) -> Option<Baked> {
        let (mut layout, y) = (layout(map, art), self.row);
        for at in (0..map.size().x).map(|x| pos(x, y)) {
            for index in 0..self.layers.len() {
                let (tile, height) = (map.tile(index, at), map.height(at));
                let piece = self.pieces.get(&at).copied().filter(|_| index == map.layers.len());
                // A raised cell always has a tile in the first layer, to carry its height.
                if tile == Tile::NONE && piece.is_none() && (index > 0 || height == 0) {
                    continue;
                }
                match piece {
                    Some(piece) => layout.piece(at, piece),
                    None => layout.cell(at, index),
                }
                let sprites = layout.finish();
                let in_front = in_front(&mut layout, at, index, &sprites);
                let plain = map.tileset_of(tile).is_some_and(|(set, _)| !map.tilesets[set].fit)
                    && height == 0
                    && in_front.is_empty();
                if !plain {
                    let offset = map.layers.get(index).map_or(Vec2::ZERO, |layer| layer.offset.into());
                    let foot =
                        layout.view.place(xy(at), 0.0) + vec2(-layout.view.cell.x, layout.view.cell.y) / 2.0 + offset;
                    let stamp = Stamp { piece, ..Stamp::new(map, tile, height) };
                    let number = self.number(Recipe { stamp, sprites, in_front }, foot);
                    self.layers[index][at] = Tile(map.next_tile_id() + number);
                }
            }
        }
        self.row += 1;
        (self.row == map.size().y).then(|| self.finish(map, art))
    }

    /// The index of a recipe among those that are known, to which it is added if it is new.
    fn number(&mut self, mut recipe: Recipe, foot: Vec2) -> u32 {
        let mut key = vec![recipe.sprites.len() as u32];
        for sprite in recipe.sprites.iter_mut().chain(&mut recipe.in_front) {
            (sprite.dest, sprite.tint) = (sprite.dest.offset(-foot), WHITE);
            key.extend([sprite.source.x, sprite.source.y, sprite.dest.x, sprite.dest.y].map(f32::to_bits));
        }
        *self.known.entry((recipe.stamp.clone(), key)).or_insert_with(|| {
            self.recipes.push(recipe);
            self.recipes.len() as u32 - 1
        })
    }

    fn finish(&mut self, map: &Map, art: &MapArt) -> Baked {
        let sprites = self.recipes.iter().flat_map(|recipe| &recipe.sprites);
        let reach = sprites.fold(Rect::new(0.0, -1.0, 1.0, 1.0), |reach, sprite| reach.combine_with(sprite.dest));
        let (corner, size) =
            (reach.point().floor(), ((reach.point() + reach.size()).ceil() - reach.point().floor()).as_uvec2());
        let columns = (self.recipes.len() as f32).sqrt().ceil().max(1.0) as u32;
        let mut image = RgbaImage::new(columns * size.x, (self.recipes.len() as u32).div_ceil(columns).max(1) * size.y);
        for (index, recipe) in (0..).zip(&self.recipes) {
            let [mut tile, cover] = [&recipe.sprites, &recipe.in_front].map(|sprites| {
                let mut tile = RgbaImage::new(size.x, size.y);
                paint(&mut tile, corner, 1.0, sheet(art), sprites);
                tile
            });
            tile.pixels_mut()
                .zip(cover.pixels())
                .filter(|(_, cover)| cover[3] == 255)
                .for_each(|(pixel, _)| pixel.0 = [0; 4]);
            image::imageops::replace(
                &mut image,
                &tile,
                (index % columns * size.x).into(),
                (index / columns * size.y).into(),
            );
        }
        let cut = Cut {
            sheet: pos(image.width() as i32, image.height() as i32),
            tile: pos(size.x as i32, size.y as i32),
            margin: 0,
            spacing: 0,
            key: None,
        };
        let offset = pos(corner.x as i32, corner.y as i32 + cut.tile.y);
        let layer = |(index, tiles): (usize, Grid<Tile>)| match map.layers.get(index) {
            Some(layer) => Layer { tiles: tiles.into(), ..layer.clone() },
            None => Layer::new("Pieces", tiles),
        };
        Baked {
            layers: self.layers.drain(..).enumerate().map(layer).collect(),
            tileset: Tileset {
                name: "Gridcade".to_owned(),
                art: String::new(),
                cut,
                first: map.next_tile_id(),
                offset,
                fit: false,
            },
            png: picture::write(&image),
            stamps: self.recipes.drain(..).map(|recipe| recipe.stamp).collect(),
        }
    }
}

/// The sprites of layers below `index` that hide a part of `sprites`, which lie on the cell `at`.
fn in_front(layout: &mut Layout, at: Pos, index: usize, sprites: &[Placed]) -> Vec<Placed> {
    let (map, depth) = (layout.map, if layout.view.is_isometric() { i32::from(MAX_HEIGHT) } else { 1 });
    let ahead =
        (0..=depth).flat_map(|step| [(0, 0), (1, 0), (0, 1)].map(|(x, y)| pos(at.x + step + x, at.y + step + y)));
    for near in ahead.filter(|&near| near != at && (near.distance(at) <= 2 || map.height(near) > map.height(at))) {
        (0..index.min(map.layers.len()))
            .filter(|&layer| map.layers[layer].visible)
            .for_each(|layer| layout.cell(near, layer));
    }
    let hides = |other: &Placed| {
        sprites.iter().any(|sprite| other.depth > sprite.depth && other.dest.overlaps(&sprite.dest.inset(0.5)))
    };
    layout.finish().into_iter().filter(hides).collect()
}
