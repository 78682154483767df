//! Playing on an Island map, for the home island and for levels: keys, swipes, taps and the camera.

use super::island_view::IslandView;
use super::layout::Layout;
use super::prelude::*;
use super::workshop;
use crate::rules::chips::Chip;
use crate::rules::island::Island;
use crate::rules::island::paths::{Hauls, Walks};

/// Cells of pushes that are tried between two looks at the clock.
const HAUL_WORK: usize = 20_000;

/// A view of an island with a camera that fits it, or follows the hero where it cannot.
pub struct Stand {
    pub view: IslandView,
    pub camera: Camera,
    /// The least size of the art at first, against the interface's.
    pub least_zoom: f32,
    /// The part of the world that the camera keeps to.
    pub bounds: Rect,
    /// Off while the player has moved the camera by hand.
    following: bool,
    drifting: bool,
}

impl Stand {
    pub fn new(island: &Island, cx: &mut Cx) -> Stand {
        let mut view = IslandView::new(island);
        view.art = workshop::art_of(island.map(), cx);
        let bounds = view.view.land(island.map());
        Stand { view, camera: Camera::default(), least_zoom: 0.5, bounds, following: true, drifting: false }
    }

    pub fn update(&mut self, input: &Input, cx: &mut Cx) {
        let area = hud::board_area(&cx.screen, self.bounds.size());
        if !self.camera.suits(area, &cx.screen) {
            self.camera = Camera::fit(self.bounds, area, &cx.screen, self.view.art.image.is_none().then_some(1.0));
            self.camera.zoom =
                self.camera.zoom.max((cx.screen.scale * self.least_zoom).floor().max(1.0) / self.view.view.grain());
            self.camera.follow(self.view.hero(), self.bounds, f32::INFINITY);
        }
        self.following = !self.camera.steer(input, self.bounds) && (self.following || self.view.is_busy());
        if let Input::Tick(seconds) = *input {
            self.view.advance(seconds, cx);
            self.drifting = self.following && self.camera.follow(self.view.hero(), self.bounds, seconds);
        }
    }

    pub fn is_moving(&self) -> bool {
        self.drifting || self.view.is_moving()
    }

    pub fn cell_at(&self, at: Vec2) -> Pos {
        self.view.view.pick(self.view.shown.map(), self.camera.to_world(at))
    }

    pub fn draw(&self, gfx: &mut Gfx, more: &dyn Fn(&mut Layout)) {
        let camera = self.camera.shaken(self.view.effects.jolt());
        gfx.world(&camera, colour::SEA, |gfx| self.view.draw(gfx, camera.sees(gfx.screen.rect()), more));
    }
}

pub struct Walker {
    pub history: History<Island>,
    pub stand: Stand,
    /// Where the game is saved, unless it is only being tried out.
    key: Option<String>,
    /// Where the picked crate can go, and whether that is still being worked out.
    hauls: Option<(Hauls, bool)>,
    hover: Option<Pos>,
}

impl Walker {
    pub fn new(key: Option<String>, start: Island, cx: &mut Cx) -> Walker {
        let history = key.as_ref().map_or(History::new(start.clone()), |key| cx.store.resume(key, || start));
        Walker { stand: Stand::new(history.now(), cx), history, key, hauls: None, hover: None }
    }

    pub fn now(&self) -> &Island {
        self.history.now()
    }

    /// Returns whether the position changed.
    pub fn update(&mut self, input: &Input, cx: &mut Cx) -> bool {
        self.stand.update(input, cx);
        self.hover = cx.controls.hover.map(|at| self.stand.cell_at(at));
        match *input {
            Input::Button(word) if cx.time_travel(word, &mut self.history) => {
                self.stand.view.jump_to(self.history.now());
                self.stand.following = true;
                self.changed(cx);
                return true;
            }
            Input::Tick(_) => {
                if let Some((hauls, busy @ true)) = &mut self.hauls {
                    *busy = slice(|| (!hauls.advance(HAUL_WORK)).then_some(())).is_none();
                }
            }
            _ if self.now().is_won() => {}
            Input::Arrow(dir) | Input::Swipe(dir) => return self.play(&[dir], cx),
            Input::Tap(at) => return self.tap(self.stand.cell_at(at), cx),
            Input::Cancel => self.hauls = None,
            _ => {}
        }
        false
    }

    /// Makes the steps as one move of the history, up to a win. A bump is only shown.
    pub fn play(&mut self, steps: &[Dir], cx: &mut Cx) -> bool {
        let steps = self.now().winning(steps).unwrap_or(steps);
        let played = self.history.play(steps);
        if played || steps.len() == 1 {
            self.stand.view.show(steps, cx);
        }
        if played {
            self.changed(cx);
        }
        played
    }

    fn changed(&mut self, cx: &mut Cx) {
        self.hauls = None;
        if let Some(key) = &self.key {
            cx.store.save(key, &self.history);
        }
    }

    fn tap(&mut self, cell: Pos, cx: &mut Cx) -> bool {
        let (island, picked) = (self.history.now(), self.hauls.take().map(|(hauls, _)| hauls));
        let beside = island.hero.distance(cell) == 1;
        let steps = match picked {
            // A second tap on a chip beside the hero is a plain push, which is how a barrel is set off.
            Some(hauls) if hauls.chip == cell && beside => Some(vec![island.hero.toward(cell)]),
            Some(hauls) if hauls.chip == cell && island.field.chip(cell) == Some(Chip::Crate) => return false,
            Some(hauls) if hauls.ends().any(|end| end == cell) => hauls.steps_to(cell),
            Some(hauls) if hauls.chip == cell => walk_up_to(island, cell, false),
            _ if matches!(island.field.chip(cell), Some(Chip::Crate | Chip::Barrel)) => {
                cx.sound("select");
                self.hauls = Some((Hauls::new(island, cell), true));
                return false;
            }
            _ if cell == island.hero => return false,
            _ => Walks::new(island).steps_to(cell).or_else(|| {
                walk_up_to(island, cell, true).filter(|_| beside || island.field.chip(cell) == Some(Chip::Door))
            }),
        };
        let played = steps.is_some_and(|steps| self.play(&steps, cx));
        if !played && !beside {
            cx.sound("refuse");
        }
        played
    }

    pub fn picked(&self) -> Option<Chip> {
        self.now().field.chip(self.hauls.as_ref()?.0.chip)
    }

    pub fn is_moving(&self) -> bool {
        self.stand.is_moving() || self.hauls.as_ref().is_some_and(|(_, busy)| *busy)
    }

    pub fn draw(&self, gfx: &mut Gfx, more: &dyn Fn(&mut Layout)) {
        self.stand.draw(gfx, &|layout| {
            more(layout);
            if let Some((hauls, _)) = &self.hauls {
                hauls.ends().for_each(|end| layout.overlay("dot", end, WHITE));
                layout.figure(art("cursor").frame(0), xy(hauls.chip) + vec2(0.0, 0.07), 1.0).tint = colour::GOLD;
            }
            if let Some(cell) = self.hover.filter(|&cell| self.now().map().contains(cell)) {
                layout.overlay("cursor", cell, WHITE.with_alpha(0.8));
            }
        });
    }
}

/// The shortest walk to a cell beside `target`, and then a step into it if `enter`.
fn walk_up_to(island: &Island, target: Pos, enter: bool) -> Option<Vec<Dir>> {
    let walks = Walks::new(island);
    let beside = *walks.cells.iter().find(|cell| cell.distance(target) == 1)?;
    Some(walks.steps_to(beside)?.into_iter().chain(enter.then(|| beside.toward(target))).collect())
}
