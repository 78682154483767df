//! Shows a map that is being edited: a stroke as it is made, a fill as it sweeps, and any size at any zoom.

use super::layout::{Layout, MapArt};
use super::map_cache::MapCache;
use super::prelude::*;
use super::projection::Projection;
use super::workshop;
use crate::rules::builder::Brush;
use crate::rules::map::Map;

/// A fill sweeps over this many cells a second, or faster where it would take longer than the limit.
const SWEEP_RATE: f32 = 15.0;
const LONGEST_SWEEP: f32 = 3.5;

struct Sweep {
    cells: Vec<Pos>,
    brush: Brush,
    layer: Option<usize>,
    /// How many cells it has passed.
    done: f32,
}

pub struct Easel {
    /// The map with what the history does not have yet, and without what a sweep has yet to reach.
    pub shown: Map,
    pub art: MapArt,
    pub view: Projection,
    pub camera: Camera,
    pub grid: bool,
    /// A cell that a check has found at fault.
    pub fault: Option<Pos>,
    cache: MapCache,
    sweep: Option<Sweep>,
    look_at: Option<Vec2>,
}

impl Easel {
    pub fn new(map: &Map, cx: &mut Cx) -> Easel {
        let (shown, art, view) = (map.clone(), workshop::art_of(map, cx), Projection::of(map));
        Easel {
            shown,
            art,
            view,
            camera: Camera::default(),
            grid: false,
            fault: None,
            cache: MapCache::default(),
            sweep: None,
            look_at: None,
        }
    }

    /// Shows a settled map at once.
    pub fn show(&mut self, map: &Map, cx: &mut Cx) {
        if map.tilesets != self.shown.tilesets {
            self.art = workshop::art_of(map, cx);
        }
        if map.size() != self.shown.size() || map.tilesets.is_empty() != self.shown.tilesets.is_empty() {
            self.camera = Camera::default();
        }
        if *map != self.shown {
            self.cache.touch_all();
            self.fault = None;
        }
        (self.shown, self.sweep) = (map.clone(), None);
    }

    pub fn paint(&mut self, cells: &[Pos], brush: Brush, layer: Option<usize>) {
        self.shown.paint(cells, brush, layer);
        let reach = Layout::new(&self.shown, self.view, 0.0).reach().inset(-self.view.cell.x);
        let changed = cells.iter().map(|&at| reach.offset(self.view.place(xy(at), 0.0))).reduce(Rect::combine_with);
        changed.into_iter().for_each(|area| self.cache.touch(area));
        self.fault = None;
    }

    /// Goes back to the map before a fill, and paints its cells one after another.
    pub fn sweep(&mut self, before: Map, cells: Vec<Pos>, brush: Brush, layer: Option<usize>) {
        (self.shown, self.sweep) = (before, Some(Sweep { cells, brush, layer, done: 0.0 }));
    }

    /// Changes between the map's own view and the other.
    pub fn turn(&mut self) {
        let own = Projection::of(&self.shown);
        let other = if own.is_isometric() { Projection::TOP_DOWN } else { Projection::ISOMETRIC };
        (self.view, self.camera, self.cache) =
            (if self.view == own { other } else { own }, Camera::default(), MapCache::default());
    }

    pub fn look_at(&mut self, cell: Option<Pos>) {
        self.look_at = cell.map(|cell| self.view.top(&self.shown, cell));
    }

    pub fn update(&mut self, input: &Input, area: Rect, cx: &mut Cx) {
        let bounds = self.view.bounds(self.shown.size()).inset(-self.view.cell.y / 2.0);
        if !self.camera.suits(area, &cx.screen) {
            self.camera = Camera::fit(bounds, area, &cx.screen, self.art.image.is_none().then_some(self.view.grain()));
            // A map that nearly fits with cells large enough for a finger starts so, less its tips.
            let size = bounds.size() / self.view.grain();
            if self.art.image.is_none() && size.x < area.w * 1.3 && size.y < area.h {
                self.camera.zoom = self.camera.zoom.max((cx.screen.scale * 0.75).round() / self.view.grain());
            }
        }
        self.camera.steer(input, bounds);
        let Input::Tick(seconds) = *input else { return };
        self.look_at = self.look_at.filter(|&point| self.camera.follow(point, bounds, seconds));
        if let Some(mut sweep) = self.sweep.take() {
            let (from, count) = (sweep.done as usize, sweep.cells.len());
            sweep.done += seconds * SWEEP_RATE.max(count as f32 / LONGEST_SWEEP);
            self.paint(&sweep.cells[from..(sweep.done as usize).min(count)], sweep.brush, sweep.layer);
            self.sweep = Some(sweep).filter(|sweep| sweep.done < count as f32);
        }
        self.cache.update(&self.shown, &self.art, self.view, &self.camera, &cx.screen);
    }

    pub fn is_moving(&self) -> bool {
        self.sweep.is_some() || self.look_at.is_some() || self.cache.busy
    }

    pub fn draw(&self, gfx: &mut Gfx, more: &dyn Fn(&mut Layout)) {
        let (map, seen) = (&self.shown, self.camera.sees(gfx.screen.rect()));
        let cached = MapCache::is_needed(map, self.view, seen);
        let mut layout = Layout::new(map, self.view, gfx.time);
        layout.art = Some(&self.art);
        if !cached {
            layout.cells(seen);
            layout.pieces(seen);
        }
        if MapCache::is_near(map, self.view, seen) {
            let near = seen.inset(-2.0 * self.view.cell.x).intersect(self.view.bounds(map.size())).unwrap_or_default();
            self.view.cells_in(near).filter(|&at| map.contains(at)).for_each(|at| self.annotate(&mut layout, at));
        }
        more(&mut layout);
        if let Some(at) = self.fault {
            layout.overlay("fill", at, colour::RED);
            layout.figure(art("pointer").frame(0), xy(at), 30.0).depth = i64::MAX;
        }
        gfx.world(&self.camera, MapCache::sky(map), |gfx| {
            if cached {
                gfx.cover(|gfx| self.cache.draw(gfx, seen));
            }
            gfx.placed(self.art.image.as_ref(), &layout.finish());
        });
    }

    /// The grid, and from above a cell's height. Built-in water always has a faint grid, to tell it from the sea.
    fn annotate(&self, layout: &mut Layout, at: Pos) {
        if self.grid || (self.shown.tilesets.is_empty() && self.shown.role(at) == crate::rules::map::Role::Water) {
            layout.overlay("outline", at, colour::PAPER.with_alpha(if self.grid { 0.45 } else { 0.16 }));
        }
        if !self.view.is_isometric() && self.shown.height(at) > 0 {
            layout.overlay("fill", at, colour::PAPER.with_alpha(0.08 * f32::from(self.shown.height(at))));
            layout.figure(art("digits").frame(self.shown.height(at).into()), xy(at) + vec2(0.3, 0.0), 1.0).tint =
                colour::INK;
        }
    }
}
