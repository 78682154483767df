//! Cutting a player's sheet into tiles, with the cut shown live.

use super::{Next, Scene};
use crate::formats::{fingerprint, picture};
use crate::kit::prelude::*;
use crate::kit::workshop;
use crate::rules::builder::Edit;
use crate::rules::map::{Cut, Tileset};
use image::RgbaImage;
use std::rc::Rc;

/// The preview sweeps over this many tiles a second, or faster where it would take longer than the limit.
const SWEEP_RATE: f32 = 15.0;
const LONGEST_SWEEP: f32 = 4.0;
const MOST_LINES: i32 = 128;

pub struct Sheet {
    name: String,
    png: Rc<[u8]>,
    /// The sheet as it is, and with the colour key cleared.
    plain: Rc<RgbaImage>,
    keyed: Rc<RgbaImage>,
    cut: Cut,
    /// How many tiles the preview has passed.
    swept: f32,
}

impl Sheet {
    pub fn new(name: String, png: Rc<[u8]>) -> Sheet {
        let plain = Rc::new(picture::read(&png, None).expect("it was read when it was opened"));
        let sheet = pos(plain.width() as i32, plain.height() as i32);
        // The first usual cut that leaves nothing over is most likely the sheet's own.
        let cuts = [(0, 0), (1, 1), (0, 1), (1, 2), (2, 2)].into_iter();
        let (side, margin, spacing) = cuts
            .flat_map(|(margin, spacing)| [64, 32, 16].map(|side| (side, margin, spacing)))
            .find(|&(side, margin, spacing)| {
                [sheet.x, sheet.y].iter().all(|&all| {
                    all >= side * (1 + spacing.min(1)) && (all - 2 * margin + spacing) % (side + spacing) == 0
                })
            })
            .unwrap_or((32, 0, 0));
        let cut = Cut { sheet, tile: pos(side.min(sheet.x), side.min(sheet.y)), margin, spacing, key: None };
        Sheet { name, png, keyed: plain.clone(), plain, cut, swept: 0.0 }
    }

    fn set_key(&mut self, key: Option<[u8; 3]>) {
        self.cut.key = key;
        self.keyed = picture::read(&self.png, key).map_or(self.plain.clone(), Rc::new);
    }

    /// Where the sheet is shown, beside the panel or above it.
    fn place(&self, screen: &Screen) -> Rect {
        let mut room = screen.rect().inset(PAD);
        if screen.is_portrait() {
            room.cut_bottom(7.0 * (screen.button + GAP) + 2.0 * PAD);
        } else {
            room.cut_right(if room.h < 220.0 { 290.0 } else { 220.0 });
        }
        let fit = (room.size().max(Vec2::ONE) * screen.scale / xy(self.cut.sheet)).min_element();
        Rect::around(room.center(), xy(self.cut.sheet) * if fit >= 1.0 { fit.floor() } else { fit } / screen.scale)
    }

    /// The tile that the preview has reached. It rests on the last.
    fn previewed(&self) -> Option<u32> {
        Some((self.swept as u32).min(self.cut.count().checked_sub(1)?))
    }
}

impl Scene for Sheet {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let (before, place) = (self.cut, self.place(&cx.screen));
        let Cut { sheet, tile, margin, spacing, key } = &mut self.cut;
        match *input {
            Input::Tick(seconds) => self.swept += seconds * SWEEP_RATE.max(before.count() as f32 / LONGEST_SWEEP),
            Input::Pick(Word::TileWidth, by) => tile.x = (tile.x + by).clamp(1, sheet.x),
            Input::Pick(Word::TileHeight, by) => tile.y = (tile.y + by).clamp(1, sheet.y),
            Input::Pick(Word::Margin, by) => *margin = (*margin + by).clamp(0, sheet.x),
            Input::Pick(Word::Spacing, by) => *spacing = (*spacing + by).clamp(0, sheet.x),
            Input::Button(Word::ColourKey) if key.is_some() => self.set_key(None),
            Input::Button(Word::ColourKey) => self.set_key(self.plain[(0, 0)].0.first_chunk().copied()),
            Input::Tap(at) if place.contains(at) => {
                let pixel = ((at - place.point()) / place.size() * xy(*sheet)).as_uvec2();
                self.set_key(
                    self.plain.get_pixel_checked(pixel.x, pixel.y).and_then(|pixel| pixel.0.first_chunk().copied()),
                );
            }
            Input::Button(Word::Add) => {
                let art = fingerprint(&self.png);
                let set =
                    Tileset { name: self.name.clone(), art, cut: self.cut, first: 0, offset: pos(0, 0), fit: true };
                if !workshop::has_room(&set, &self.png, &mut cx.store) {
                    cx.sound("refuse");
                    cx.say(Word::CannotOpen.with(&[&self.name, &Word::FaultPicture.text()]));
                    return Next::Back(None);
                }
                cx.store.put_bytes(&workshop::art_key(&set.art), Some(self.png.to_vec()));
                return Next::Back(Some(Input::Edit(Edit::AddTileset(set))));
            }
            _ => {}
        }
        if self.cut != before {
            self.swept = 0.0;
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let Cut { tile, margin, spacing, key, .. } = self.cut;
        let steppers =
            [(Word::TileWidth, tile.x), (Word::TileHeight, tile.y), (Word::Margin, margin), (Word::Spacing, spacing)];
        let mut rows = Vec::from(steppers.map(|(word, value)| Row::Stepper(word, value.to_string())));
        let colour = key.map_or(Word::ColourKey.text().to_owned(), |[r, g, b]| {
            format!("{} #{r:02x}{g:02x}{b:02x}", Word::ColourKey.text())
        });
        rows.push(
            Button::new(Word::ColourKey).label(colour).icon(if key.is_some() { "check" } else { "picker" }).into(),
        );
        rows.push(
            Button::new(Word::Add)
                .label(Word::AddTiles.with(&[&self.cut.count()]))
                .enabled(self.cut.count() > 0)
                .lit(true)
                .into(),
        );
        ui.narrow = true;
        ui.sheet(
            &self.name,
            rows,
            if ui.screen.is_portrait() { vec2(0.5, 1.0) } else { vec2(1.0, 0.5) },
            Some(Button::tool(Word::Back, "close")),
        );
    }

    fn draw(&self, gfx: &mut Gfx) {
        let (place, cut, line) = (self.place(&gfx.screen), self.cut, 1.0 / gfx.screen.scale);
        let zoom = place.size() / xy(cut.sheet);
        gfx.fill(gfx.screen.rect().inset(-1.0), colour::INK);
        gfx.fill(place, colour::SLATE);
        gfx.image(&self.keyed, Rect::at(Vec2::ZERO, xy(cut.sheet)), place);
        let tile = |index: u32| Rect::at(place.point() + xy(cut.corner(index)) * zoom, xy(cut.tile) * zoom);
        let Some(previewed) = self.previewed() else { return };
        let (grid, all) = (cut.grid(), tile(0).combine_with(tile(cut.count() - 1)));
        (0..grid.x.min(MOST_LINES))
            .for_each(|column| gfx.outline(Rect { h: all.h, ..tile(column as u32) }, line, colour::SKY));
        (0..grid.y.min(MOST_LINES))
            .for_each(|row| gfx.outline(Rect { w: all.w, ..tile((row * grid.x) as u32) }, line, colour::SKY));
        gfx.outline(tile(previewed).inset(-1.0), 2.0, colour::GOLD);
    }

    fn is_moving(&self) -> bool {
        self.swept < self.cut.count() as f32
    }
}
