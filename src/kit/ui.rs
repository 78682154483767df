//! The one widget set. A scene lists its widgets as data, and `widgets` runs and draws them.

use super::context::Screen;
use super::gfx::Align;
use super::input::{Device, Input, Key};
use super::sprites::{art, colour};
use super::words::Word;
use super::{Area, font};
use image::RgbaImage;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};
use std::rc::Rc;

/// The space between widgets, and around a panel's contents.
pub const GAP: f32 = 3.0;
pub const PAD: f32 = 7.0;
const DIALOG_WIDTH: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Face {
    Label,
    /// The label shows as a tip under the mouse.
    Icon,
    /// Nothing but a ring when it has the focus, over something else that is drawn there.
    Bare,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    /// What the scene is told when it is pressed.
    pub press: Input,
    pub label: String,
    pub icon: Option<Rect>,
    pub face: Face,
    pub key: Option<Key>,
    pub enabled: bool,
    /// The current choice, or the thing to do next.
    pub lit: bool,
    /// Whether it goes on firing while it is held.
    pub repeats: bool,
}

impl Button {
    pub fn new(word: Word) -> Button {
        Button::pick(word, 0, word.text()).sends(Input::Button(word))
    }

    pub fn pick(word: Word, index: i32, label: impl Into<String>) -> Button {
        let (press, label) = (Input::Pick(word, index), label.into());
        Button { press, label, icon: None, face: Face::Label, key: None, enabled: true, lit: false, repeats: false }
    }

    /// A square button that shows only its icon.
    pub fn tool(word: Word, icon: &str) -> Button {
        Button { repeats: matches!(word, Word::Undo | Word::Redo), ..Button::new(word).icon(icon).face(Face::Icon) }
    }

    pub fn icon(self, name: &str) -> Button {
        Button { icon: Some(art(&format!("icon_{name}")).frame(0)), ..self }
    }

    pub fn sends(self, press: Input) -> Button {
        Button { press, ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Button {
        Button { label: label.into(), ..self }
    }

    pub fn face(self, face: Face) -> Button {
        Button { face, ..self }
    }

    pub fn key(self, letter: char) -> Button {
        Button { key: Some(Key::Letter(letter)), ..self }
    }

    pub fn enabled(self, enabled: bool) -> Button {
        Button { enabled, ..self }
    }

    pub fn lit(self, lit: bool) -> Button {
        Button { lit, ..self }
    }

    /// The width of its icon and label.
    pub fn content_width(&self) -> f32 {
        let label = if self.face == Face::Label { font::width(&self.label) } else { 0.0 };
        self.icon.map_or(label, |icon| icon.w + if label > 0.0 { GAP + label } else { 0.0 })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Widget {
    /// A nine-slice frame, which takes the presses that land on it.
    Panel(Rect),
    Fill(Color),
    Sprite(Rect),
    /// A part of an image, shown in the middle as large as fits.
    Picture(Rc<RgbaImage>, Rect),
    Text {
        text: String,
        align: Align,
        size: f32,
        colour: Color,
    },
    /// Outlined text, which reads on any ground.
    Caption {
        text: String,
        size: f32,
        colour: Color,
    },
    Button(Button),
}

/// One row of a dialog.
pub enum Row {
    Text(String),
    /// A name at the left and its value at the right.
    Figure(String, String),
    Buttons(Vec<Button>),
    /// A value between buttons that send `Pick(word, -1)` and `Pick(word, 1)`.
    Stepper(Word, String),
    /// Room of this height, whose place `dialog` returns.
    Space(f32),
}

impl From<Button> for Row {
    fn from(button: Button) -> Row {
        Row::Buttons(vec![button])
    }
}

pub struct Ui {
    pub screen: Screen,
    pub device: Device,
    pub list: Vec<(Rect, Widget)>,
    /// The arrow keys move between the buttons from this widget on, and do not reach the game.
    pub menu_from: Option<usize>,
    /// Letters are being typed, and are no shortcuts.
    pub typing: bool,
    /// A dialog in several columns keeps them narrow, to leave room beside it.
    pub narrow: bool,
    /// A place on the screen that a banner must not cover.
    pub subject: Vec2,
}

impl Ui {
    pub fn new(screen: Screen, device: Device) -> Ui {
        Ui { screen, device, list: Vec::new(), menu_from: None, typing: false, narrow: false, subject: Vec2::ZERO }
    }

    pub fn begin_menu(&mut self) {
        self.menu_from = Some(self.list.len());
    }

    pub fn add(&mut self, area: Rect, widget: Widget) {
        self.list.push((area, widget));
    }

    pub fn panel(&mut self, area: Rect) {
        self.add(area, Widget::Panel(art("panel").frame(0)));
    }

    pub fn well(&mut self, area: Rect) {
        self.add(area, Widget::Panel(art("well").frame(0)));
    }

    pub fn sprite(&mut self, source: Rect, centre: Vec2) {
        self.add(Rect::around(centre, source.size()), Widget::Sprite(source));
    }

    pub fn picture(&mut self, area: Rect, image: &Rc<RgbaImage>) {
        self.add(
            area,
            Widget::Picture(image.clone(), Rect::new(0.0, 0.0, image.width() as f32, image.height() as f32)),
        );
    }

    /// One line, cut short if it is too wide.
    pub fn text(&mut self, area: Rect, text: &str, align: Align, colour: Color) {
        self.add(area, Widget::Text { text: font::shorten(text, area.w), align, size: 1.0, colour });
    }

    /// Wrapped text, taken off the top of `area`.
    pub fn paragraph(&mut self, area: &mut Rect, text: &str, align: Align, colour: Color) {
        for line in font::wrap(text, area.w) {
            self.text(area.cut_top(font::LINE), line, align, colour);
        }
    }

    /// The size of a panel that holds wrapped text.
    pub fn note_size(text: &str, room: f32) -> Vec2 {
        let lines = font::wrap(text, room - 2.0 * PAD);
        vec2(
            lines.iter().map(|line| font::width(line)).fold(0.0, f32::max) + 2.0 * PAD,
            lines.len() as f32 * font::LINE + 6.0,
        )
    }

    /// Wrapped text on a panel, in the middle of the top (0) or the bottom (1) of `room`.
    pub fn note(&mut self, room: Rect, edge: f32, text: &str, colour: Color) {
        let size = Ui::note_size(text, room.w);
        let area = Rect::at((room.point() + (room.size() - size) * vec2(0.5, edge)).floor(), size);
        // It is drawn as a fill, so that presses go through it to the game.
        self.add(area, Widget::Fill(colour::INK.with_alpha(0.82)));
        self.paragraph(
            &mut Rect::new(area.x + PAD, area.y + 3.0, area.w - 2.0 * PAD, 0.0),
            text,
            Align::Centre,
            colour,
        );
    }

    pub fn button(&mut self, area: Rect, mut button: Button) {
        // A label that does not fit loses its icon first, unless that tells a state, and then its end.
        if button.face == Face::Label && button.content_width() > area.w - 2.0 * GAP {
            button.icon.take_if(|icon| ["icon_check", "icon_close"].iter().all(|&state| art(state).frame(0) != *icon));
            button.label =
                font::shorten(&button.label, area.w - 2.0 * GAP - button.icon.map_or(0.0, |icon| icon.w + GAP));
        }
        self.add(area, Widget::Button(button));
    }

    /// Buttons side by side. Those with labels share the room that is left over.
    pub fn buttons(&mut self, mut area: Rect, buttons: Vec<Button>) {
        let least =
            |button: &Button| if button.face == Face::Icon { self.screen.button } else { button.content_width() };
        let widths: Vec<_> = buttons.iter().map(least).collect();
        let mut sharing = buttons.iter().filter(|button| button.face != Face::Icon).count();
        let all_share = sharing == 0;
        sharing = if all_share { buttons.len() } else { sharing };
        let mut spare = area.w + GAP - widths.iter().map(|width| width + GAP).sum::<f32>();
        for (button, mut width) in buttons.into_iter().zip(widths) {
            if all_share || button.face != Face::Icon {
                let share = (spare / sharing as f32).floor();
                (width, spare, sharing) = (width + share, spare - share, sharing - 1);
            }
            self.button(area.cut_left(width), button);
            area.cut_left(GAP);
        }
    }

    /// A titled panel in the middle of the screen, with a button that closes it.
    pub fn dialog(&mut self, title: &str, rows: Vec<Row>) -> Rect {
        self.add(self.screen.rect().inset(-1.0), Widget::Fill(colour::INK.with_alpha(0.6)));
        self.sheet(title, rows, vec2(0.5, 0.5), Some(Button::tool(Word::Back, "close")))
    }

    /// A titled panel at the edge of the screen, which leaves the game in sight.
    pub fn banner(&mut self, title: &str, rows: Vec<Row>) -> Rect {
        let (screen, height) = (self.screen.rect(), self.rows_height(&rows) + font::LINE + 2.0 * PAD);
        let in_the_way = !self.screen.is_portrait() && self.subject.y > (screen.h - height - 16.0).max(screen.h / 2.0);
        self.sheet(title, rows, if in_the_way { Vec2::X } else { vec2(0.5, 1.0) }, None)
    }

    /// Rows that do not fit under each other go on in further columns.
    pub fn sheet(&mut self, title: &str, rows: Vec<Row>, anchor: Vec2, close: Option<Button>) -> Rect {
        self.begin_menu();
        let room = self.screen.rect().inset(GAP);
        let head = if close.is_some() { self.screen.button + GAP } else { font::LINE + GAP };
        let layout = |columns: usize| {
            let width = Ui::column_width(&self.screen, columns).min(if self.narrow && columns > 1 {
                134.0
            } else {
                DIALOG_WIDTH
            });
            let heights: Vec<_> = rows.iter().map(|row| self.row_height(row, width) + GAP).collect();
            let places = |limit: f32| {
                let mut next = vec2(0.0, 0.0);
                let place = |&height: &f32| {
                    next = if next.y > 0.0 && next.y + height > limit {
                        vec2(next.x + width + PAD, height)
                    } else {
                        next + vec2(0.0, height)
                    };
                    Rect::new(next.x, next.y - height, width, height - GAP)
                };
                heights.iter().map(place).collect::<Vec<_>>()
            };
            let even = (heights.iter().sum::<f32>() / columns as f32) as i32;
            let fits = |places: &Vec<Rect>| places.iter().all(|place| place.x < columns as f32 * (width + PAD));
            (even..).step_by(4).map(|limit| places(limit as f32)).find(fits).unwrap_or_default()
        };
        let extent = |places: &[Rect]| {
            places.iter().fold(Vec2::ZERO, |size, place| size.max(place.point() + place.size()))
                + vec2(0.0, head)
                + 2.0 * PAD
        };
        let most = (room.w / 125.0).max(1.0) as usize;
        let places = (1..most).map(layout).find(|places| extent(places).y <= room.h).unwrap_or_else(|| layout(most));
        let whole = Rect::at(
            (room.point() + (room.size() - extent(&places)) * anchor).floor().max(room.point()),
            extent(&places),
        );
        self.panel(whole);
        let mut inside = whole.inset(PAD);
        let mut top = inside.cut_top(head - GAP);
        let corner = close.map(|close| (top.cut_right(self.screen.button), close));
        self.text(top, title, if corner.is_some() { Align::Left } else { Align::Centre }, colour::GOLD);
        let mut space = Rect::default();
        for (row, place) in rows.into_iter().zip(places) {
            let place = place.offset(inside.point() + vec2(0.0, GAP));
            space = if matches!(row, Row::Space(_)) { place } else { space };
            self.row(place, row);
        }
        corner.into_iter().for_each(|(area, close)| self.button(area, close));
        space
    }

    pub fn column_width(screen: &Screen, columns: usize) -> f32 {
        ((screen.rect().w - 2.0 * GAP - PAD) / columns as f32 - PAD).min(DIALOG_WIDTH).floor()
    }

    /// The height of rows in a single column, with a gap after each.
    pub fn rows_height(&self, rows: &[Row]) -> f32 {
        rows.iter().map(|row| self.row_height(row, Ui::column_width(&self.screen, 1)) + GAP).sum()
    }

    fn row_height(&self, row: &Row, width: f32) -> f32 {
        match row {
            Row::Text(text) => font::wrap(text, width).len() as f32 * font::LINE,
            Row::Figure(..) => font::LINE - GAP,
            Row::Buttons(_) | Row::Stepper(..) => self.screen.button,
            Row::Space(height) => *height,
        }
    }

    pub fn row(&mut self, mut area: Rect, row: Row) {
        match row {
            Row::Text(text) => self.paragraph(&mut area, &text, Align::Left, colour::PAPER),
            Row::Figure(name, value) => {
                self.text(area.cut_right(font::width(&value).min(area.w * 0.7)), &value, Align::Right, colour::PAPER);
                self.text(area, &name, Align::Left, colour::PEBBLE);
            }
            Row::Buttons(buttons) => self.buttons(area, buttons),
            Row::Stepper(word, value) => {
                let step =
                    |by, icon| Button { repeats: true, ..Button::pick(word, by, "").icon(icon).face(Face::Icon) };
                let (more, middle) =
                    (area.cut_right(self.screen.button), area.cut_right((font::width(&value) + PAD).max(28.0)));
                self.button(area.cut_right(self.screen.button), step(-1, "minus"));
                self.button(more, step(1, "plus"));
                self.text(middle, &value, Align::Centre, colour::GOLD);
                self.text(area, word.text(), Align::Left, colour::PAPER);
            }
            Row::Space(_) => {}
        }
    }
}
