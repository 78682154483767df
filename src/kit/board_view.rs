//! Shows a Slide board: each tile is its own rectangle of a picture that keeps playing.

use super::layout::Placed;
use super::prelude::*;
use super::reel::Reel;
use crate::grid::positions;
use crate::rules::slide::{Board, SIDES, cut};
use serde::{Deserialize, Serialize};

/// How much of the way to its cell a tile goes in a second, as a rate of decay.
const SETTLE_RATE: f32 = 34.0;
const SEAM_FADE_SECONDS: f32 = 0.5;

pub const SLIDE_CHOICE: &str = "slide.choice";

/// The kind of board that the player chose last.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SlideChoice {
    pub size: Pos,
    pub light: bool,
}

impl SlideChoice {
    pub fn load(cx: &mut Cx) -> SlideChoice {
        let stored = cx
            .store
            .load::<SlideChoice>(SLIDE_CHOICE)
            .filter(|choice| SIDES.contains(&choice.size.x) && SIDES.contains(&choice.size.y));
        stored.unwrap_or(SlideChoice { size: pos(4, 4), light: true })
    }
}

/// Such as `1:05.3`.
pub fn clock(milliseconds: u32) -> String {
    format!("{}:{:02}.{}", milliseconds / 60_000, milliseconds / 1000 % 60, milliseconds / 100 % 10)
}

pub struct BoardView {
    board: Board,
    /// Where each tile is seen, in cells.
    places: Vec<Vec2>,
    /// From 0, with the gap and the tiles' edges showing, to 1 for the whole picture.
    wholeness: f32,
    pub whole: bool,
    /// Tiles that a finger holds away from their cells.
    pub held: Option<(Vec<u8>, Vec2)>,
    pub numbers: bool,
}

impl BoardView {
    pub fn new(board: &Board) -> BoardView {
        let whole = board.is_solved();
        let mut view = BoardView {
            board: board.clone(),
            places: Vec::new(),
            wholeness: whole.into(),
            whole,
            held: None,
            numbers: false,
        };
        view.places = view.targets();
        view
    }

    pub fn show(&mut self, board: &Board) {
        if board.size() != self.board.size() {
            *self = BoardView::new(board);
        }
        self.board = board.clone();
    }

    fn targets(&self) -> Vec<Vec2> {
        let mut targets = vec![Vec2::ZERO; self.board.tiles().cells().len()];
        for (at, &tile) in self.board.tiles().iter() {
            let held = self.held.as_ref().filter(|(tiles, _)| tiles.contains(&tile));
            targets[usize::from(tile)] = xy(at) + held.map_or(Vec2::ZERO, |(_, offset)| *offset);
        }
        targets
    }

    pub fn advance(&mut self, seconds: f32) {
        let kept = if self.held.is_some() { 0.0 } else { (-SETTLE_RATE * seconds).exp() };
        for (target, place) in self.targets().into_iter().zip(&mut self.places) {
            *place = if place.distance(target) < 0.01 { target } else { target.lerp(*place, kept) };
        }
        self.wholeness = if self.whole { (self.wholeness + seconds / SEAM_FADE_SECONDS).min(1.0) } else { 0.0 };
    }

    pub fn is_moving(&self) -> bool {
        self.places != self.targets() || self.wholeness != f32::from(self.whole)
    }

    /// Where a cell, or a place between cells, lies in a picture of some size.
    fn corner(&self, cell: Vec2, picture: Vec2) -> Vec2 {
        let edge = |cell: Vec2| {
            let size = self.board.size();
            xy(pos(cut(picture.x as i32, size.x, cell.x as i32), cut(picture.y as i32, size.y, cell.y as i32)))
        };
        edge(cell.floor()) + (edge(cell.floor() + 1.0) - edge(cell.floor())) * (cell - cell.floor())
    }

    /// Draws the board over `area`, which has the picture's shape. `peek` shows the picture uncut.
    pub fn draw(&self, gfx: &mut Gfx, reel: &Reel, area: Rect, peek: bool) {
        let (picture, whole) = (reel.size(), Rect::at(Vec2::ZERO, reel.size()));
        let zoom = area.size() / picture;
        let on_screen = |part: Rect| Rect::at(area.point() + part.point() * zoom, part.size() * zoom);
        let sprites = reel.sprites();
        gfx.fill(area, colour::INK);
        if peek || self.wholeness == 1.0 {
            return reel.draw(gfx, &clip(&sprites, whole, area, 1.0));
        }
        let part = |cell: Vec2| {
            Rect::at(self.corner(cell, picture), self.corner(cell + 1.0, picture) - self.corner(cell, picture))
        };
        let cells = positions(self.board.size())
            .map(|at| (self.board.tiles()[at], xy(self.board.home(self.board.tiles()[at]))));
        let tiles: Vec<_> =
            cells.map(|(tile, home)| (tile, part(home), on_screen(part(self.places[usize::from(tile)])))).collect();
        let strength = |tile: u8| if tile == 0 { self.wholeness } else { 1.0 };
        let pieces = tiles
            .iter()
            .filter(|tile| strength(tile.0) > 0.0)
            .flat_map(|&(tile, source, dest)| clip(&sprites, source, dest, strength(tile)));
        reel.draw(gfx, &pieces.collect::<Vec<_>>());
        for &(tile, _, mut dest) in tiles.iter().filter(|tile| tile.0 != 0) {
            let (seam, line) =
                (1.0 - self.wholeness, 1.0 / gfx.screen.scale * (gfx.screen.scale / 2.0).floor().max(1.0));
            if self.numbers && seam == 1.0 {
                draw_number(gfx, tile, dest);
            }
            gfx.outline(dest, line, colour::INK.with_alpha(0.75 * seam));
            dest = dest.inset(line);
            for (edge, colour) in
                [(dest.cut_top(line), WHITE), (dest.cut_left(line), WHITE), (dest.cut_bottom(line), colour::INK)]
            {
                gfx.fill(edge, colour.with_alpha(0.35 * seam));
            }
        }
    }
}

fn draw_number(gfx: &Gfx, number: u8, tile: Rect) {
    let text = number.to_string();
    if tile.w < 26.0 {
        // Numbers in the font would run together from one small tile to the next.
        let plate = Rect::at(tile.point().ceil() + 1.0, vec2(4.0 * text.len() as f32 + 1.0, 7.0));
        gfx.fill(plate, colour::INK);
        for (place, digit) in text.bytes().enumerate() {
            gfx.sprite(art("digits").frame((digit - b'0').into()), plate.point() + vec2(4.0 * place as f32 + 1.0, 1.0));
        }
        return;
    }
    let half = vec2(super::font::width(&text), 9.0) / 2.0;
    gfx.caption(
        &text,
        if tile.w > 36.0 && tile.h > 24.0 { tile.point() + half + 4.0 } else { tile.center() },
        1.0,
        colour::PAPER,
    );
}

/// The parts of the sprites that lie in `from`, moved and scaled to lie in `to`.
fn clip(sprites: &[Placed], from: Rect, to: Rect, strength: f32) -> Vec<Placed> {
    let zoom = to.size() / from.size();
    let clipped = sprites.iter().filter_map(|sprite| {
        let part = sprite.dest.intersect(from).filter(|part| part.w > 0.0 && part.h > 0.0)?;
        let (mut start, mut share) =
            ((part.point() - sprite.dest.point()) / sprite.dest.size(), part.size() / sprite.dest.size());
        for axis in (0..2).filter(|&axis| sprite.flips[axis]) {
            start[axis] = 1.0 - start[axis] - share[axis];
        }
        if sprite.flips[2] {
            (start, share) = (vec2(start.y, start.x), vec2(share.y, share.x));
        }
        let source = Rect::at(sprite.source.point() + start * sprite.source.size(), share * sprite.source.size());
        let dest = Rect::at(to.point() + (part.point() - from.point()) * zoom, part.size() * zoom);
        Some(Placed { source, dest, tint: sprite.tint.with_alpha(sprite.tint.a * strength), ..*sprite })
    });
    clipped.collect()
}
