//! Slide's moving picture: a built-in scene, a video or photo, or a game that plays itself.

use super::battle_view::BattleView;
use super::gfx::blit;
use super::island_view::IslandView;
use super::layout::{Layout, MapArt, Placed};
use super::prelude::*;
use super::projection::Projection;
use super::sprites::{Art, SHEET};
use super::{painter, workshop};
use crate::formats::{decimal, fingerprint, save};
use crate::platform::{File, FrameShape, Medium, Video, VideoError};
use crate::rules::history::sound;
use crate::rules::island::Island;
use crate::rules::map::Map;
use crate::rules::tactics::{Battle, Order};
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;
use std::rc::Rc;

const SCENERY: &str = include_str!("../../assets/scenery.txt");
const SCENE_SIDE: f32 = 180.0;
/// A map's picture is at most this many cells across, from its middle.
const MOST_CELLS: f32 = 24.0;
/// Between the steps of an Island replay, and before a replay starts over.
const REPLAY_BEAT: f32 = 0.22;
const REPLAY_REST: f32 = 2.5;
/// The key of the `Picture` that Slide shows, and of the files that it has shown.
pub const CURRENT: &str = "slide.picture";
pub const RECENT: &str = "slide.recent";

/// What a picture is made from, as it is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    Scene(String),
    File { name: String, source: String },
    Map(#[serde(deserialize_with = "sound")] Map),
    Level(Island, Vec<Dir>),
    Battle(#[serde(deserialize_with = "sound")] Battle, Vec<Order>),
}

impl Default for Picture {
    fn default() -> Self {
        Picture::Scene("harbour".to_owned())
    }
}

impl Picture {
    pub fn name(&self) -> &str {
        match self {
            Picture::Scene(name) if name == "reef" => Word::Reef.text(),
            Picture::Scene(name) if name == "orbit" => Word::Orbit.text(),
            Picture::Scene(_) => Word::Harbour.text(),
            Picture::File { name, .. } | Picture::Map(Map { name, .. }) => name,
            Picture::Level(..) | Picture::Battle(..) => Word::Replay.text(),
        }
    }
}

enum Source {
    /// Sprites with the numbers of their lines in `assets/scenery.txt`.
    Scene(Vec<(Art, [f32; 9])>),
    Film(Video),
    Map,
    Level(Box<IslandView>),
    Battle(Box<BattleView>),
}

pub struct Reel {
    pub picture: Picture,
    source: Source,
    art: MapArt,
    /// The part of a world that is shown, and the world pixels to a pixel of art.
    frame: (Rect, f32),
    time: f32,
    /// How many moves of a replay have been shown, and the wait for the next.
    replayed: (usize, f32),
}

/// The key of the small copy of a file's picture, for the list of recent ones.
pub fn glimpse_key(picture: &Picture) -> String {
    format!("{RECENT}.{}", fingerprint(&save::write(picture)))
}

pub fn scene_names() -> impl Iterator<Item = &'static str> {
    SCENERY.lines().filter_map(|line| line.strip_prefix("= "))
}

impl Reel {
    pub fn open(picture: Picture, cx: &mut Cx) -> Result<Reel, VideoError> {
        let (source, map) = match &picture {
            Picture::Scene(name) => (read_scene(name), None),
            Picture::File { source, .. } => {
                let head = File::open(source)
                    .and_then(|file| file.read(Medium::HEAD))
                    .map_err(|error| VideoError::Unreadable(error.to_string()))?;
                let medium = Medium::of(&head).ok_or(VideoError::Damaged("it is no video or picture".to_owned()))?;
                (Source::Film(Video::open(source, medium)), None)
            }
            Picture::Map(map) => (Source::Map, Some((map, Projection::of(map)))),
            Picture::Level(start, _) => (
                Source::Level(Box::new(IslandView::new(start))),
                Some((start.map(), Projection::playing(start.map(), Projection::TOP_DOWN))),
            ),
            Picture::Battle(start, _) => (
                Source::Battle(Box::new(BattleView::new(start))),
                Some((&*start.map, Projection::playing(&start.map, Projection::ISOMETRIC))),
            ),
        };
        let framed = |(map, view): (&Map, Projection)| {
            let (land, grain) = (view.land(map), view.grain());
            let [corner, size] = [
                land.center() - land.size().min(view.cell * MOST_CELLS) / 2.0,
                land.size().min(view.cell * MOST_CELLS),
            ];
            (Rect::at((corner / grain).floor() * grain, (size / grain).floor() * grain), grain)
        };
        let (frame, art) = (
            map.map_or((Rect::new(0.0, 0.0, SCENE_SIDE, SCENE_SIDE), 1.0), framed),
            map.map(|(map, _)| workshop::art_of(map, cx)),
        );
        let mut reel =
            Reel { picture, source, art: art.unwrap_or_default(), frame, time: 0.0, replayed: (0, REPLAY_REST) };
        match &mut reel.source {
            Source::Level(view) => view.art = reel.art.clone(),
            Source::Battle(view) => view.art = reel.art.clone(),
            _ => {}
        }
        Ok(reel)
    }

    pub fn scene(name: &str, cx: &mut Cx) -> Reel {
        Reel::open(Picture::Scene(name.to_owned()), cx).expect("a scene needs no file")
    }

    pub fn advance(&mut self, seconds: f32, cx: &mut Cx) -> Result<(), VideoError> {
        cx.silently(|cx| self.play(seconds, cx))
    }

    fn play(&mut self, seconds: f32, cx: &mut Cx) -> Result<(), VideoError> {
        self.time += seconds;
        let (shown, wait) = &mut self.replayed;
        *wait -= seconds;
        match (&mut self.source, &self.picture) {
            (Source::Film(video), _) => return video.advance(seconds),
            (Source::Level(view), Picture::Level(start, moves)) => {
                if *wait <= 0.0 && !view.is_busy() {
                    match moves.get(*shown) {
                        Some(&dir) => view.show(&[dir], cx),
                        None => view.jump_to(start),
                    }
                    (*shown, *wait) = next_beat(*shown, moves.len());
                }
                view.advance(seconds, cx);
            }
            (Source::Battle(view), Picture::Battle(start, orders)) => {
                if *wait <= 0.0 && !view.is_busy() {
                    let mut after = view.shown.clone();
                    match orders.get(*shown).and_then(|&order| after.give(order).ok()) {
                        Some(events) => view.show(events, &after),
                        None => view.jump_to(start),
                    }
                    (*shown, *wait) = next_beat(*shown, orders.len());
                }
                view.advance(seconds, cx);
            }
            _ => {}
        }
        Ok(())
    }

    /// A video has no size until its first frame has come.
    pub fn is_ready(&self) -> bool {
        !matches!(&self.source, Source::Film(video) if video.shape().is_none())
    }

    pub fn is_still(&self) -> bool {
        matches!(&self.source, Source::Film(video) if video.is_still())
    }

    /// Its size in its own pixels, upright.
    pub fn size(&self) -> Vec2 {
        match &self.source {
            Source::Film(video) => video.shape().map_or(Vec2::ONE, |shape| {
                let [width, height] = shape.size.map(f32::from);
                if shape.flips[2] { vec2(height, width) } else { vec2(width, height) }
            }),
            _ => self.frame.0.size() / self.frame.1,
        }
    }

    /// How large it is shown in `room`: pixel art a whole number of times, and film as large as fits.
    pub fn fit(&self, room: Vec2, scale: f32) -> Vec2 {
        let Source::Film(video) = &self.source else {
            let zoom = (room * scale / self.size()).min_element();
            return self.size() * if zoom >= 1.0 { zoom.floor() } else { zoom } / scale;
        };
        let shape = video.shape().map_or(Vec2::ONE, |shape| {
            self.size() * if shape.flips[2] { vec2(1.0, shape.stretch) } else { vec2(shape.stretch, 1.0) }
        });
        (shape * (room / shape).min_element()).floor().max(Vec2::ONE)
    }

    /// The picture just now, with its top left corner at the origin.
    pub fn sprites(&self) -> Vec<Placed> {
        let ((area, grain), whole) = (self.frame, Rect::at(Vec2::ZERO, self.size()));
        let mut world = match (&self.source, &self.picture) {
            (Source::Scene(cast), _) => {
                return cast.iter().map(|(sprite, numbers)| pose(*sprite, *numbers, self.time)).collect();
            }
            (Source::Film(video), _) => {
                let frame = |shape: FrameShape| Placed {
                    flips: shape.flips,
                    ..Placed::new(Rect::at(Vec2::ZERO, shape.size.map(f32::from).into()), whole)
                };
                return video.shape().map(frame).into_iter().collect();
            }
            (Source::Level(view), _) => view.layout(area, self.time, &|_| {}),
            (Source::Battle(view), _) => view.layout(area, self.time, &|_| {}).0,
            (Source::Map, Picture::Map(map)) => {
                let mut layout = Layout::new(map, Projection::of(map), self.time);
                layout.art = Some(&self.art);
                layout.cells(area);
                layout.pieces(area);
                layout.finish()
            }
            (Source::Map, _) => Vec::new(),
        };
        for sprite in &mut world {
            sprite.dest = Rect::at((sprite.dest.point() - area.point()) / grain, sprite.dest.size() / grain);
        }
        world.insert(0, Placed { tint: colour::SEA, ..Placed::new(SHEET.white, whole) });
        world
    }

    /// Draws pieces of what `sprites` gave.
    pub fn draw(&self, gfx: &mut Gfx, pieces: &[Placed]) {
        let Source::Film(video) = &self.source else { return gfx.placed(self.art.image.as_ref(), pieces) };
        if let Some(film) = video.shape().map(|shape| gfx.film(video, shape.size)) {
            pieces.iter().for_each(|piece| blit(&film, piece.source, piece.dest, piece.flips, piece.tint));
        }
    }

    /// A small copy of the picture as it is now.
    pub fn glimpse(&self) -> Option<Rc<RgbaImage>> {
        let size = self.size();
        let zoom = (SCENE_SIDE / size.max_element()).min(1.0);
        let mut image = RgbaImage::new((size.x * zoom).max(1.0) as u32, (size.y * zoom).max(1.0) as u32);
        if let Source::Film(video) = &self.source {
            let (shape, small) = (video.shape()?, video.glimpse()?);
            let source = Rect::new(0.0, 0.0, small.width() as f32, small.height() as f32);
            painter::paint(
                &mut image,
                Vec2::ZERO,
                zoom,
                &small,
                &[Placed { flips: shape.flips, ..Placed::new(source, Rect::at(Vec2::ZERO, size)) }],
            );
        } else {
            painter::paint(
                &mut image,
                Vec2::ZERO,
                zoom,
                self.art.image.as_deref().unwrap_or(&SHEET.image),
                &self.sprites(),
            );
        }
        Some(Rc::new(image))
    }
}

fn next_beat(shown: usize, count: usize) -> (usize, f32) {
    ((shown + 1) % (count + 1), if shown + 1 >= count { REPLAY_REST } else { REPLAY_BEAT })
}

/// A scene that a later release has dropped gives way to the first.
fn read_scene(name: &str) -> Source {
    let mut scenes = SCENERY.split("\n= ").skip(1);
    let text = scenes.clone().find(|text| text.lines().next() == Some(name)).or(scenes.next()).unwrap_or_default();
    let cast = text.lines().skip(1).filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut words = line.split_whitespace();
        Some((
            art(words.next()?),
            std::array::from_fn(|_| words.next().map_or(0.0, |number| decimal(number).expect("a number") as f32)),
        ))
    });
    Source::Scene(cast.collect())
}

fn pose(sprite: Art, [x, y, rate, drift_x, drift_y, sway_x, sway_y, period, phase]: [f32; 9], time: f32) -> Placed {
    let (drift, size) = (vec2(drift_x, drift_y), sprite.size());
    let (sin, cos) = if period > 0.0 { (TAU * (time + phase) / period).sin_cos() } else { (0.0, 0.0) };
    let mut corner = vec2(x + sway_x * sin, y + sway_y * cos) + drift * time;
    for axis in (0..2).filter(|&axis| drift[axis] != 0.0) {
        corner[axis] = (corner[axis] + size[axis]).rem_euclid(SCENE_SIDE + size[axis]) - size[axis];
    }
    Placed::new(sprite.frame(((time + phase) * rate) as usize), Rect::at(corner.floor(), size))
}

/// Whether two tiles of a picture cut by `size` are hard to tell apart.
pub fn has_twins(picture: &RgbaImage, size: Pos) -> bool {
    /// Each tile is compared at this many points each way.
    const POINTS: i32 = 3;
    const LEAST_DIFFERENCE: u32 = 14;
    let small = image::imageops::thumbnail(picture, (size.x * POINTS) as u32, (size.y * POINTS) as u32);
    let levels = |tile: Pos| {
        let points = crate::grid::positions(pos(POINTS, POINTS));
        points
            .flat_map(|at| small[((tile.x * POINTS + at.x) as u32, (tile.y * POINTS + at.y) as u32)].0)
            .collect::<Vec<_>>()
    };
    let tiles: Vec<_> = crate::grid::positions(size).map(levels).collect();
    let alike = |a: &[u8], b: &[u8]| a.iter().zip(b).all(|(a, b)| u32::from(a.abs_diff(*b)) < LEAST_DIFFERENCE);
    (1..tiles.len()).any(|index| tiles[..index].iter().any(|other| alike(other, &tiles[index])))
}
