//! A large map, painted in square pieces that are kept from frame to frame.

use super::layout::{Layout, MapArt};
use super::painter::paint;
use super::prelude::*;
use super::projection::Projection;
use super::sprites::SHEET;
use crate::grid::positions;
use crate::rules::map::{Map, Tile};
use crate::rules::ordered::sort_by_rank;
use image::RgbaImage;
use std::collections::HashMap;
use std::rc::Rc;

/// The side of a piece, in its own pixels.
const PIECE: f32 = 256.0;
/// Up to this many cells in sight are drawn afresh each frame, and move.
const MOST_LIVE_CELLS: f32 = 1600.0;
const LARGE: usize = 128 * 128;
/// A cell that is narrower than this, in pixels, is painted in one flat colour.
const SMALLEST_DETAIL: f32 = 6.0;
const MOST_PIECES: usize = 160;

struct Piece {
    /// Its pixels to a pixel of the world.
    zoom: f32,
    area: Rect,
    image: Rc<RgbaImage>,
    stale: bool,
}

#[derive(Default)]
pub struct MapCache {
    /// The most recently painted are last.
    pieces: Vec<Piece>,
    /// The mean colour of each tile.
    colours: HashMap<u32, [u8; 4]>,
    pub busy: bool,
}

impl MapCache {
    /// Whether few enough cells are in sight to lay them out each frame.
    pub fn is_near(map: &Map, view: Projection, seen: Rect) -> bool {
        let cells = (seen.size() / view.cell).element_product() * if view.is_isometric() { 2.0 } else { 1.0 };
        cells.min(map.heights.cells().len() as f32) <= MOST_LIVE_CELLS
    }

    /// A large map in a player's own still art is drawn from pieces at any zoom, since such tiles can overlap deeply.
    pub fn is_needed(map: &Map, view: Projection, seen: Rect) -> bool {
        let still = !map.tilesets.is_empty() && map.animations.is_empty() && map.heights.cells().len() > LARGE;
        still || !MapCache::is_near(map, view, seen)
    }

    pub fn sky(map: &Map) -> Color {
        if map.tilesets.is_empty() { colour::SEA } else { colour::NIGHT }
    }

    /// Has a part of the world painted again. It shows as it was until then.
    pub fn touch(&mut self, area: Rect) {
        self.pieces.iter_mut().filter(|piece| piece.area.overlaps(&area)).for_each(|piece| piece.stale = true);
    }

    pub fn touch_all(&mut self) {
        self.colours.clear();
        self.pieces.iter_mut().for_each(|piece| piece.stale = true);
    }

    /// Built-in art is never painted larger than it is.
    fn zoom(camera: &Camera) -> f32 {
        camera.grain.map_or(camera.zoom, |grain| camera.zoom.min(1.0 / grain))
    }

    /// Paints what is missing, for a part of this frame.
    pub fn update(&mut self, map: &Map, art: &MapArt, view: Projection, camera: &Camera, screen: &Screen) {
        let (zoom, seen) = (MapCache::zoom(camera), camera.sees(screen.rect()));
        let land = seen
            .intersect(view.bounds(map.size()).inset(-6.0 * view.cell.x))
            .filter(|_| MapCache::is_needed(map, view, seen));
        let (side, land) = (PIECE / zoom, land.unwrap_or_default());
        let (first, end) = ((land.point() / side).floor(), ((land.point() + land.size()) / side).ceil());
        let areas = positions(pos((end.x - first.x) as i32, (end.y - first.y) as i32))
            .map(|at| Rect::at((first + xy(at)) * side, Vec2::splat(side)));
        let mut wanted: Vec<_> =
            areas.filter(|area| !self.pieces.iter().any(|piece| piece.area == *area && !piece.stale)).collect();
        sort_by_rank(&mut wanted, |area| -area.center().distance(seen.center()) as i64);
        slice(|| {
            let Some(area) = wanted.pop() else { return Some(()) };
            let image = Rc::new(self.paint(map, art, view, area, zoom));
            self.pieces.retain(|piece| piece.area != area);
            self.pieces.push(Piece { zoom, area, image, stale: false });
            None
        });
        self.busy = !wanted.is_empty();
        if !self.busy || self.pieces.len() > 2 * MOST_PIECES {
            let mut spare = self.pieces.len().saturating_sub(MOST_PIECES);
            let unwanted = |piece: &mut Piece| {
                piece.zoom != zoom
                    || (!piece.area.overlaps(&seen) && spare.checked_sub(1).map(|left| spare = left).is_some())
            };
            self.pieces.extract_if(.., unwanted).for_each(drop);
        }
    }

    fn paint(&mut self, map: &Map, art: &MapArt, view: Projection, area: Rect, zoom: f32) -> RgbaImage {
        let (mut image, sheet) = (
            RgbaImage::from_pixel(PIECE as u32, PIECE as u32, image::Rgba(MapCache::sky(map).into())),
            art.image.as_deref().unwrap_or(&SHEET.image),
        );
        let mut layout = Layout::new(map, view, 0.0);
        layout.art = Some(art);
        if view.cell.x * zoom >= SMALLEST_DETAIL {
            layout.cells(area);
        } else {
            let mut last = (Tile::NONE, [0; 4]);
            for (x, y, pixel) in image.enumerate_pixels_mut() {
                let at = view.cell_at(area.point() + (vec2(x as f32, y as f32) + 0.5) / zoom);
                let mut tiles =
                    map.layers.iter().rev().filter(|layer| layer.visible).map_while(|layer| layer.tiles.get(at));
                let Some(&tile) = tiles.find(|&&tile| tile != Tile::NONE) else { continue };
                if tile != last.0 {
                    last = (tile, *self.colours.entry(tile.id()).or_insert_with(|| mean_colour(map, art, tile)));
                }
                if last.1[3] > 0 {
                    pixel.0 = last.1.map(|part| part.saturating_add(map.height(at) * 8));
                }
            }
        }
        layout.pieces(area);
        paint(&mut image, area.point(), zoom, sheet, &layout.finish());
        image
    }

    pub fn draw(&self, gfx: &mut Gfx, seen: Rect) {
        for piece in self.pieces.iter().filter(|piece| piece.area.overlaps(&seen)) {
            gfx.image(&piece.image, Rect::new(0.0, 0.0, PIECE, PIECE), piece.area);
        }
    }
}

fn mean_colour(map: &Map, art: &MapArt, tile: Tile) -> [u8; 4] {
    let built_in = tile.built_in().map(|role| super::layout::role_art(role, false).frame(0));
    let (source, sheet) =
        (built_in.or(art.source(map, tile)).unwrap_or_default(), art.image.as_deref().unwrap_or(&SHEET.image));
    let pixels = positions(pos(source.w as i32, source.h as i32))
        .map(|at| sheet[(source.x as u32 + at.x as u32, source.y as u32 + at.y as u32)].0);
    let sum = pixels
        .filter(|pixel| pixel[3] > 127)
        .fold([0_u64; 4], |sum, pixel| std::array::from_fn(|part| sum[part] + u64::from(pixel[part])));
    sum.map(|part| (part * 255 / sum[3].max(1)).min(255) as u8)
}
