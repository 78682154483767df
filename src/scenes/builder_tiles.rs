//! Every tile and piece to paint with, and the roles of the player's own tiles.

use super::{Next, Scene};
use crate::kit::brushes::{self, role_word};
use crate::kit::layout::MapArt;
use crate::kit::prelude::*;
use crate::kit::workshop;
use crate::rules::builder::{Brush, Edit};
use crate::rules::map::{Map, Piece, Role, Tile};

pub struct Tiles {
    map: Map,
    art: MapArt,
    brush: Brush,
    /// Whether it shows the player's own tiles, and which page of them.
    own: bool,
    page: usize,
}

impl Tiles {
    pub fn new(map: Map, brush: Brush, cx: &mut Cx) -> Tiles {
        let mut tiles = Tiles { art: workshop::art_of(&map, cx), own: !map.tilesets.is_empty(), map, brush, page: 0 };
        tiles.turn_to_brush(&cx.screen);
        tiles
    }

    fn turn_to_brush(&mut self, screen: &Screen) {
        let index = self.brushes().position(|brush| self.own && brush == self.brush);
        self.page = index.unwrap_or(0) / Tiles::grid(screen).element_product() as usize;
    }

    fn brushes(&self) -> Box<dyn Iterator<Item = Brush> + '_> {
        if self.own {
            Box::new(
                self.map
                    .tilesets
                    .iter()
                    .flat_map(|set| set.first..set.first + set.cut.count())
                    .map(|id| Brush::Tile(Tile(id))),
            )
        } else {
            Box::new(
                Role::ALL
                    .map(|role| Brush::Tile(role.into()))
                    .into_iter()
                    .chain(Piece::all().filter(|&piece| piece != Piece::Sunk).map(Brush::Piece)),
            )
        }
    }

    fn own_tile(&self) -> Option<Tile> {
        if let Brush::Tile(tile) = self.brush { self.map.tileset_of(tile).map(|_| tile) } else { None }
    }

    fn pages(&self, screen: &Screen) -> usize {
        self.map
            .tilesets
            .iter()
            .map(|set| set.cut.count() as usize)
            .sum::<usize>()
            .div_ceil(Tiles::grid(screen).element_product() as usize)
            .max(1)
    }

    /// Columns and rows of buttons.
    fn grid(screen: &Screen) -> Vec2 {
        let step = screen.button + 2.0;
        vec2((Ui::column_width(screen, 1) + 2.0) / step, ((screen.rect().h - 52.0) / step).min(5.0))
            .floor()
            .max(Vec2::ONE)
    }
}

impl Scene for Tiles {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            // One of the player's own tiles stays chosen here until it is picked again, so that it can be given a role.
            Input::Brush(brush) if !self.own || brush == self.brush => return Next::Back(Some(input.clone())),
            Input::Brush(brush) => {
                self.brush = brush;
                return Next::Tell(input.clone());
            }
            Input::Button(word @ (Word::BuiltIn | Word::OwnTiles)) => {
                self.own = word == Word::OwnTiles;
                self.turn_to_brush(&cx.screen);
            }
            Input::Pick(Word::Page, by) => {
                self.page = (self.page as i32 + by).rem_euclid(self.pages(&cx.screen) as i32) as usize
            }
            Input::Pick(Word::Role, by) => {
                let Some(tile) = self.own_tile() else { return Next::Stay };
                let number =
                    (self.map.role_of(tile).map_or(0, |role| role as i32) + by).rem_euclid(Role::ALL.len() as i32 + 1);
                let edit = Edit::SetRole(tile, Tile(number as u32).built_in());
                self.map.play(&edit);
                return Next::Tell(Input::Edit(edit));
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let (grid, step) = (Tiles::grid(&ui.screen), ui.screen.button + 2.0);
        let mut rows = vec![Row::Space(grid.y * step - 2.0)];
        if self.own {
            rows.push(Row::Stepper(Word::Page, format!("{}/{}", self.page + 1, self.pages(&ui.screen))));
            rows.extend(self.own_tile().map(|tile| {
                Row::Stepper(Word::Role, self.map.role_of(tile).map_or(Word::NoRole, role_word).text().to_owned())
            }));
        }
        let own = Button::new(Word::OwnTiles).lit(self.own).enabled(!self.map.tilesets.is_empty());
        rows.extend([
            Row::Buttons(vec![Button::new(Word::BuiltIn).lit(!self.own), own]),
            Button::new(Word::Open).label(Word::AddSheet.text()).icon("sheet").into(),
        ]);
        let (space, count) = (ui.dialog(Word::Tiles.text(), rows), grid.element_product() as usize);
        let corner = space.point() + vec2(((space.w + 2.0 - grid.x * step) / 2.0).floor(), 0.0);
        let cells = crate::grid::positions(pos(grid.x as i32, grid.y as i32))
            .map(|at| Rect::at(corner + xy(at) * step, Vec2::splat(ui.screen.button)));
        let places: Vec<_> = cells.zip(self.brushes().skip(self.page * count)).collect();
        brushes::buttons(ui, &places, self.brush, &self.map, &self.art);
    }
}
