//! Editing a map.

use super::{Next, Route, Scene};
use crate::kit::brushes;
use crate::kit::easel::Easel;
use crate::kit::input::Key;
use crate::kit::layout::Layout;
use crate::kit::prelude::*;
use crate::kit::workshop;
use crate::rules::builder::{Brush, Edit, NEW_SIZE, Region, line, span};
use crate::rules::chips::Chip;
use crate::rules::map::{Map, Piece, Role, Tile};
use crate::rules::tactics::{Class, Side};

/// Each tool with its icon and its key, which is Tiled's where Tiled has one.
const TOOLS: [(Word, &str, char); 6] = [
    (Word::Brush, "brush", 'b'),
    (Word::Line, "line", 'l'),
    (Word::Rectangle, "rect", 'p'),
    (Word::Fill, "fill", 'f'),
    (Word::Picker, "picker", 'i'),
    (Word::Select, "select", 'r'),
];
/// A shape of more cells than this shows only its outline until it is let go.
const MOST_GHOSTS: usize = 600;

pub struct Builder {
    id: String,
    history: History<Map>,
    easel: Easel,
    tool: Word,
    brush: Brush,
    /// The brushes at hand.
    palette: Vec<Brush>,
    layer: Option<usize>,
    cursor: Option<Pos>,
    /// The cells of the stroke that is being made. Of a shape, only the first and the last count.
    stroke: Vec<Pos>,
    selection: Option<(Pos, Pos)>,
    clip: Option<Map>,
    /// A drag that began off the map moves the view.
    panning: Option<Vec2>,
}

impl Builder {
    pub fn new(id: String, cx: &mut Cx) -> Builder {
        let history =
            workshop::load(&id, &mut cx.store).unwrap_or_else(|| History::new(Map::new(NEW_SIZE, Role::Grass)));
        workshop::put_first(&id, &mut cx.store);
        let map = history.now();
        let own = brushes::favourites(map, 12).into_iter();
        let tiles = own.chain([Role::Sand, Role::Water, Role::Grass, Role::Forest].map(Tile::from)).map(Brush::Tile);
        let pieces = [
            Piece::Hero,
            Piece::Chip(Chip::Crate),
            Piece::Soldier(Side::Ally, Class::Blade),
            Piece::Soldier(Side::Foe, Class::Blade),
        ];
        let more = [Role::Goal, Role::Mountain, Role::Path, Role::Wall, Role::Ice, Role::Exit]
            .map(|role| Brush::Tile(role.into()));
        let palette: Vec<_> = tiles.chain(pieces.map(Brush::Piece)).chain(more).collect();
        let (easel, layer) = (Easel::new(map, cx), (!map.tilesets.is_empty()).then(|| map.layers.len() - 1));
        let (cursor, stroke, selection, clip, panning) = Default::default();
        Builder {
            id,
            history,
            easel,
            tool: Word::Brush,
            brush: palette[0],
            palette,
            layer,
            cursor,
            stroke,
            selection,
            clip,
            panning,
        }
    }

    fn map(&self) -> &Map {
        self.history.now()
    }

    fn edit(&mut self, edits: &[Edit], cx: &mut Cx) {
        let (pieces, mut trial) = (self.map().pieces.len(), self.map().clone());
        // An edit that changes nothing leaves nothing to undo.
        if edits.iter().all(|edit| trial.play(edit)) && trial != *self.map() && self.history.play(edits) {
            if matches!(edits, [Edit::Resize(_)]) && trial.pieces.len() < pieces {
                cx.say(Word::PiecesDropped.with(&[&(pieces - trial.pieces.len())]));
            }
            workshop::save(&self.id, &self.history, false, &mut cx.store);
            if self.history.steps_played() >= 20 {
                cx.award(Title::Builder, 0);
            }
        }
        self.show(cx);
    }

    fn show(&mut self, cx: &mut Cx) {
        self.stroke.clear();
        self.layer.take_if(|layer| *layer >= self.history.now().layers.len());
        self.easel.show(self.history.now(), cx);
    }

    fn take_brush(&mut self, brush: Brush, cx: &Cx) {
        let at_hand = self.palette.iter().take(palette_size(&cx.screen)).any(|&other| other == brush);
        if !at_hand && matches!(brush, Brush::Tile(_) | Brush::Piece(_)) {
            self.palette.retain(|&other| other != brush);
            self.palette.insert(0, brush);
        }
        (self.brush, self.selection) = (brush, None);
        if matches!(self.tool, Word::Picker | Word::Select | Word::Paste) {
            self.tool = Word::Brush;
        }
    }

    /// Begins a stroke on a cell, or takes it on to there.
    fn extend(&mut self, cell: Pos, cx: &mut Cx) {
        self.cursor = Some(cell);
        if self.tool != Word::Brush {
            self.stroke.truncate(1);
            return self.stroke.push(cell);
        }
        let fresh = |at: &Pos| self.map().contains(*at) && !self.stroke.contains(at);
        let cells: Vec<_> = line(self.stroke.last().copied().unwrap_or(cell), cell).filter(fresh).collect();
        if !cells.is_empty() {
            cx.sound(if self.brush == Brush::Erase { "erase" } else { "paint" });
            self.easel.paint(&cells, self.brush, self.layer);
        }
        // The last cell is where the next part of the stroke starts, whether or not it is new.
        self.stroke.extend(cells);
        self.stroke.push(cell);
    }

    fn region(&self) -> Option<Region> {
        let (&first, &last) = self.stroke.first().zip(self.stroke.last())?;
        let mut seen = std::collections::HashSet::new();
        Some(match self.tool {
            Word::Line => Region::Line(first, last),
            Word::Rectangle | Word::Select => Region::Rectangle(first, last),
            Word::Fill => Region::Flood(last),
            _ => Region::Cells(self.stroke.iter().copied().filter(|&at| seen.insert(at)).collect()),
        })
    }

    fn finish(&mut self, cx: &mut Cx) {
        let (Some(region), Some(&last)) = (self.region(), self.stroke.last()) else { return };
        let (brush, layer) = (self.brush, self.layer);
        match (self.tool, region) {
            (Word::Select, Region::Rectangle(a, b)) => {
                self.selection = Some(span(self.map(), a, b)).filter(|(_, size)| size.x * size.y > 0)
            }
            (Word::Paste, _) => self
                .clip
                .clone()
                .into_iter()
                .for_each(|clip| self.edit(&[Edit::Paste { at: last, clip: clip.into() }], cx)),
            (Word::Picker, _) => self.pick_up(last, cx),
            (tool, region) => {
                let (before, cells) =
                    (self.map().clone(), (tool == Word::Fill).then(|| region.cells(self.map(), layer)));
                self.edit(&[Edit::Paint { region, brush, layer }], cx);
                cx.sound(if tool == Word::Fill { "fill" } else { "paint" });
                cells.into_iter().for_each(|cells| self.easel.sweep(before.clone(), cells, brush, layer));
            }
        }
        self.stroke.clear();
    }

    fn pick_up(&mut self, cell: Pos, cx: &mut Cx) {
        let map = self.map();
        let tile = (0..map.layers.len()).rev().map(|layer| map.tile(layer, cell)).find(|&tile| tile != Tile::NONE);
        if let Some(brush) = map.piece(cell).map(Brush::Piece).or(tile.map(Brush::Tile)) {
            self.take_brush(brush, cx);
            cx.sound("select");
        }
    }

    fn command(&mut self, word: Word, cx: &mut Cx) -> Next {
        let selected = self.selection.map(|(corner, size)| (corner, self.map().cropped(corner, size)));
        match (word, selected) {
            _ if TOOLS.iter().any(|tool| tool.0 == word) => (self.tool, self.selection) = (word, None),
            (Word::Tiles, _) => return Next::Go(Route::Tiles(self.map().clone(), self.brush)),
            (Word::Layers, _) => return Next::Go(Route::Layers(self.map().clone(), self.layer)),
            (Word::Map, _) => return Next::Go(Route::MapMenu(self.map().clone())),
            (Word::Play, _) => return Next::Go(Route::PlayMap(self.map().clone())),
            (Word::View, _) => self.easel.turn(),
            (Word::Grid, _) => self.easel.grid ^= true,
            (Word::Copy, Some((_, part))) => (self.clip, self.tool, self.selection) = (Some(part), Word::Paste, None),
            (Word::Paste, _) if self.clip.is_some() => (self.tool, self.selection) = (Word::Paste, None),
            (Word::Paste, _) => cx.requests.push(Request::Paste),
            (Word::FlipX | Word::FlipY, selected) => {
                let axis = usize::from(word == Word::FlipY);
                match selected {
                    Some((at, part)) => self.edit(&[Edit::Paste { at, clip: part.flipped(axis).into() }], cx),
                    None => self.clip = self.clip.as_ref().map(|clip| clip.flipped(axis)),
                }
            }
            (Word::Remove, Some((at, part))) => self.edit(
                &[Edit::Paste { at, clip: Map { layers: Vec::new(), ..Map::new(part.size(), Role::Grass) }.into() }],
                cx,
            ),
            (Word::Cancel, _) => {
                (self.selection, self.tool) = (None, Word::Brush);
                self.show(cx);
            }
            (Word::Undo | Word::Redo | Word::Restart, _) if cx.time_travel(word, &mut self.history) => {
                workshop::save(&self.id, &self.history, false, &mut cx.store);
                self.show(cx);
            }
            _ => {}
        }
        Next::Stay
    }

    /// What a click would do.
    fn ghosts(&self, layout: &mut Layout) {
        let outline = |layout: &mut Layout, (corner, size): (Pos, Pos), colour| {
            let far = pos(corner.x + size.x - 1, corner.y + size.y - 1);
            let corners = [corner, pos(far.x, corner.y), far, pos(corner.x, far.y), corner];
            corners.windows(2).flat_map(|side| line(side[0], side[1]).skip(usize::from(side[0] != side[1]))).for_each(
                |at| {
                    layout.overlay("fill", at, colour);
                    layout.overlay("outline", at, WHITE);
                },
            );
            corners.into_iter().for_each(|at| layout.overlay("cursor", at, colour::GOLD));
        };
        self.selection
            .into_iter()
            .for_each(|selection| layout.ghost(|layout| outline(layout, selection, colour::INK.with_alpha(0.8))));
        let Some(cursor) = self.cursor else { return };
        layout.ghost(|layout| match (self.tool, self.region(), &self.clip) {
            (Word::Paste, _, Some(clip)) => {
                outline(layout, (cursor, clip.size()), colour::GOLD.with_alpha(0.5));
                for at in crate::grid::positions(clip.size()).take(MOST_GHOSTS) {
                    let cell = pos(cursor.x + at.x, cursor.y + at.y);
                    (0..clip.layers.len()).for_each(|layer| layout.tile(cell, layer > 0, clip.tile(layer, at)));
                    clip.piece(at).into_iter().for_each(|piece| layout.piece(cell, piece));
                }
            }
            (tool, Some(Region::Rectangle(a, b)), _)
                if tool == Word::Select || (a.x - b.x).abs() * (a.y - b.y).abs() > MOST_GHOSTS as i32 =>
            {
                outline(layout, span(self.map(), a, b), colour::INK.with_alpha(0.8));
            }
            (Word::Picker | Word::Select, ..) => {}
            (tool, region, _) => {
                let shape = region
                    .filter(|_| matches!(tool, Word::Line | Word::Rectangle))
                    .unwrap_or(Region::Cells(vec![cursor]));
                for at in shape.cells(self.map(), None) {
                    match self.brush {
                        Brush::Tile(tile) => layout.tile(at, true, tile),
                        Brush::Piece(piece) => layout.piece(at, piece),
                        Brush::Erase => layout.overlay("target", at, colour::RED),
                        Brush::Raise(by) => {
                            _ = layout.figure(
                                art("arrow").frame(if by > 0 { Dir::Up } else { Dir::Down } as usize),
                                xy(at),
                                6.0,
                            )
                        }
                    }
                }
            }
        });
        if self.map().contains(cursor) {
            layout.ghost(|layout| layout.overlay("cursor", cursor, WHITE));
        }
    }

    /// The strip of brushes, or what can be done with a selection in its place.
    fn strip(&self, ui: &mut Ui, mut row: Rect) {
        if self.selection.is_some() || self.tool == Word::Paste {
            let mut buttons = vec![Button::new(Word::FlipX).key('x'), Button::new(Word::FlipY).key('y')];
            buttons.extend(
                self.selection
                    .iter()
                    .flat_map(|_| [Button::tool(Word::Copy, "copy"), Button::tool(Word::Remove, "trash")]),
            );
            buttons.push(Button { key: Some(Key::Escape), ..Button::tool(Word::Cancel, "close") });
            return ui.buttons(Rect::around(row.center(), vec2(row.w.min(220.0), row.h)), buttons);
        }
        let (count, step) = (palette_size(&ui.screen).min(self.palette.len()), ui.screen.button + GAP);
        row = Rect::around(row.center(), vec2((count + 3) as f32 * step - GAP, row.h));
        let brushes = [Brush::Raise(1), Brush::Raise(-1)].into_iter().chain(self.palette[..count].iter().copied());
        let places: Vec<_> = brushes.map(|brush| (Rect { w: step - GAP, ..row.cut_left(step) }, brush)).collect();
        ui.button(row, Button::tool(Word::Tiles, "grid").key('t'));
        brushes::buttons(ui, &places, self.brush, self.map(), &self.easel.art);
    }
}

/// The place of the strip of brushes, and of each tool.
fn places(screen: &Screen) -> (Rect, Vec<Rect>) {
    let (mut area, step) = (hud::area(screen), screen.button + GAP);
    let square = |corner: Vec2| Rect::at(corner, Vec2::splat(screen.button));
    if screen.is_portrait() {
        area.cut_bottom(GAP);
        let (row, step) = (area.cut_bottom(screen.button), step.min(((area.w + GAP) / 7.0).floor()));
        let first = vec2((row.center().x - 3.5 * step + 1.0).floor(), row.y);
        return (
            area.cut_bottom(step).cut_top(screen.button),
            (0..7).map(|index| square(first + vec2(index as f32 * step, 0.0))).collect(),
        );
    }
    let rows = (((area.h + GAP) / step) as usize).clamp(1, 7);
    let tools =
        (0..7).map(move |index| square(vec2(GAP, area.y) + vec2((index / rows) as f32, (index % rows) as f32) * step));
    (area.cut_bottom(screen.button), tools.collect())
}

/// How many tiles and pieces are at hand, beside Raise, Lower and the button for all the rest.
fn palette_size(screen: &Screen) -> usize {
    (((places(screen).0.w + GAP) / (screen.button + GAP)) as usize).saturating_sub(3).min(14)
}

impl Scene for Builder {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let mut area = hud::area(&cx.screen);
        area.h = places(&cx.screen).0.y - area.y - GAP;
        self.easel.update(input, area, cx);
        let cell = |at: Vec2| self.easel.view.pick(self.history.now(), self.easel.camera.to_world(at));
        match *input {
            Input::Button(word) => return self.command(word, cx),
            Input::Brush(brush) => self.take_brush(brush, cx),
            Input::Edit(ref edit) => {
                let first = Tile(self.map().next_tile_id());
                self.edit(std::slice::from_ref(edit), cx);
                if let Edit::AddTileset(set) = edit {
                    (0..set.cut.count().min(4))
                        .rev()
                        .for_each(|index| self.take_brush(Brush::Tile(Tile(first.0 + index)), cx));
                }
            }
            Input::Pick(Word::Layers, layer) => self.layer = usize::try_from(layer).ok(),
            Input::Pick(Word::Check, index) => {
                self.cursor = Some(pos(index % self.map().size().x, index / self.map().size().x));
                self.easel.fault = self.cursor;
                self.easel.look_at(self.cursor);
            }
            Input::Hover(at) => self.cursor = Some(cell(at)),
            Input::Press(at) if !self.map().contains(cell(at)) => self.panning = Some(at),
            Input::Press(at) => {
                let cell = cell(at);
                self.show(cx);
                self.extend(cell, cx);
            }
            Input::Drag(to) if !self.stroke.is_empty() => self.extend(cell(to), cx),
            Input::Drag(to) => self
                .panning
                .as_mut()
                .into_iter()
                .for_each(|from| self.easel.update(&Input::Pan(to - std::mem::replace(from, to)), area, cx)),
            Input::Release(_) => {
                self.finish(cx);
                (self.panning, self.cursor) = (None, self.cursor.filter(|_| cx.controls.device != Device::Touch));
            }
            Input::Abort => {
                (self.panning, self.cursor) = (None, None);
                self.show(cx);
            }
            Input::Cancel => self.cursor.into_iter().for_each(|cell| self.pick_up(cell, cx)),
            Input::Arrow(dir) => {
                let (size, moved) = (self.map().size(), self.cursor.map(|cell| cell + dir));
                let cell = moved.map_or(pos(size.x / 2, size.y / 2), |at| {
                    pos(at.x.clamp(0, size.x - 1), at.y.clamp(0, size.y - 1))
                });
                self.cursor = Some(cell);
                self.easel.look_at(self.cursor);
                if !self.stroke.is_empty() {
                    self.extend(cell, cx);
                }
            }
            // A shape takes two presses of Enter: one for each end.
            Input::Confirm => {
                let Some(cell) = self.cursor else { return self.update(&Input::Arrow(Dir::Down), cx) };
                let begins = self.stroke.is_empty() && matches!(self.tool, Word::Line | Word::Rectangle | Word::Select);
                self.extend(cell, cx);
                if !begins {
                    self.finish(cx);
                }
            }
            Input::Key(Key::Letter(digit @ '1'..='9')) => {
                self.take_brush(self.palette[digit as usize - '1' as usize], cx)
            }
            Input::Key(Key::Control('g')) => self.easel.grid ^= true,
            Input::Key(Key::Control('x')) => {
                let Some((corner, size)) = self.selection else { return Next::Stay };
                let part = self.map().cropped(corner, size);
                self.command(Word::Remove, cx);
                (self.clip, self.tool, self.selection) = (Some(part), Word::Paste, None);
            }
            Input::Key(Key::Control('a')) => {
                (self.tool, self.selection) = (Word::Select, Some((pos(0, 0), self.map().size())))
            }
            Input::Leave => workshop::fold_journal(&self.id, &self.history, &mut cx.store),
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let map = self.map();
        let size = format!("{}×{}", map.size().x, map.size().y);
        let place = self
            .cursor
            .filter(|&at| map.contains(at))
            .map_or(size, |at| format!("{}, {}  {}", at.x, at.y, Word::HeightOf.with(&[&map.height(at)])));
        hud::top(ui, Word::Pause, workshop::title(map), &place);
        let mut side = hud::undo_redo(&self.history);
        side.extend([
            Button::tool(Word::View, "rotate").key('v'),
            Button::tool(Word::Layers, "layers").key('k'),
            Button::tool(Word::Map, "list").key('m'),
        ]);
        side.push(Button { key: Some(Key::Function(5)), ..Button::tool(Word::Play, "play").lit(true) });
        hud::tools(ui, side);
        let (strip, places) = places(&ui.screen);
        let tools = TOOLS.map(|(word, icon, key)| Button::tool(word, icon).key(key).lit(self.tool == word));
        let eraser = Button::tool(Word::Eraser, "eraser")
            .key('e')
            .sends(Input::Brush(Brush::Erase))
            .lit(self.brush == Brush::Erase);
        tools.into_iter().chain([eraser]).zip(places).for_each(|(tool, place)| ui.button(place, tool));
        self.strip(ui, strip);
        let tip = match self.history.steps_played() {
            _ if self.tool == Word::Paste => Some(Word::TipPaste),
            0 if map.tilesets.is_empty() => Some(Word::TipPaint),
            1..=3 if map.pieces.is_empty() => Some(Word::TipPieces),
            _ => None,
        };
        let low = ui.screen.is_low();
        let mut room = if low { hud::beside_title(ui) } else { hud::area(&ui.screen) };
        room.h = strip.y - GAP - room.y;
        tip.into_iter().for_each(|tip| ui.note(room, f32::from(!low), tip.on(ui.device), colour::PAPER));
        if self.easel.view.is_isometric() && self.cursor.is_some() {
            hud::compass(ui);
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        self.easel.draw(gfx, &|layout| self.ghosts(layout));
    }

    fn is_moving(&self) -> bool {
        self.easel.is_moving()
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        Some(vec![
            Button::new(Word::Grid).icon(if self.easel.grid { "check" } else { "close" }),
            Button::new(Word::Open).icon("open"),
        ])
    }
}
