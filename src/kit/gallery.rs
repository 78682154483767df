//! Pages of picture cards, for levels, collections, battles, maps and pictures.
//! Only the cards on the page are made, so a list of any length is as quick as a short one.

use super::font::LINE;
use super::input::Key;
use super::layout::Layout;
use super::prelude::*;
use super::projection::Projection;
use crate::formats::save::Bundle;
use crate::rules::map::{Map, Role};
use image::RgbaImage;
use serde::{Serialize, de::DeserializeOwned};
use std::rc::Rc;

const SMALLEST_CARD: Vec2 = vec2(88.0, 64.0);
const LARGEST_CARD: Vec2 = vec2(200.0, 170.0);

#[derive(Default)]
pub struct Card {
    pub title: String,
    pub note: String,
    pub picture: Option<Rc<RgbaImage>>,
    /// Sprites in the corner of the picture, such as medals.
    pub badges: Vec<Rect>,
    pub locked: bool,
}

#[derive(Default)]
pub struct Gallery {
    /// A card that is on the page.
    anchor: usize,
    count: usize,
    cards: Vec<Card>,
    screen: Option<Screen>,
    /// The card that has the focus at first.
    pub current: Option<usize>,
}

impl Gallery {
    pub fn new(count: usize, current: Option<usize>) -> Gallery {
        Gallery { count, current, anchor: current.unwrap_or(0), ..Gallery::default() }
    }

    /// Makes the cards afresh, after the list has changed.
    pub fn refresh(&mut self, count: usize) {
        (self.count, self.anchor) = (count, self.anchor.min(count.saturating_sub(1)));
        self.cards.clear();
    }

    fn places(&self, screen: &Screen) -> Vec<Rect> {
        let mut area = screen.rect().inset(GAP);
        area.cut_top(screen.button.max(2.0 * LINE + 2.0) + GAP);
        area.cut_bottom(screen.button + GAP);
        let mut grid = ((area.size() + GAP) / (SMALLEST_CARD + GAP)).floor().max(Vec2::ONE);
        // A short list gets larger cards.
        let card = |grid: Vec2| (area.size() / grid / SMALLEST_CARD).min_element();
        let shapes =
            (1..=grid.x as usize).map(|columns| vec2(columns as f32, self.count.max(3).div_ceil(columns) as f32));
        grid = shapes.fold(grid, |best, shape| if card(shape) > card(best) { shape } else { best });
        let step = ((area.size() + GAP) / grid).min(LARGEST_CARD).floor();
        let corner = area.point() + ((area.size() + GAP - step * grid) / 2.0).floor();
        crate::grid::positions(pos(grid.x as i32, grid.y as i32))
            .map(|at| Rect::at(corner + xy(at) * step, step - GAP))
            .collect()
    }

    fn page(&self, screen: &Screen) -> std::ops::Range<usize> {
        let size = self.places(screen).len();
        let first = self.anchor / size * size;
        first..(first + size).min(self.count)
    }

    pub fn is_loading(&self) -> bool {
        self.screen.is_none_or(|screen| self.cards.len() < self.page(&screen).len())
    }

    /// Turns pages. `make` gives a card, with the room for its picture in device pixels.
    pub fn update(&mut self, input: &Input, cx: &mut Cx, mut make: impl FnMut(&mut Cx, usize, Vec2) -> Card) {
        let turn = match *input {
            Input::Pick(Word::Page, pages) | Input::Key(Key::Page(pages)) => pages,
            Input::Zoom(steps, _) => -steps,
            Input::Swipe(Dir::Left | Dir::Up) | Input::Arrow(Dir::Right) => 1,
            Input::Swipe(Dir::Right | Dir::Down) | Input::Arrow(Dir::Left) => -1,
            _ => 0,
        };
        let (before, places) = (self.page(&cx.screen), self.places(&cx.screen));
        self.anchor =
            self.anchor.saturating_add_signed(turn as isize * places.len() as isize).min(self.count.saturating_sub(1));
        let page = self.page(&cx.screen);
        if page != before || self.screen.replace(cx.screen) != Some(cx.screen) {
            self.cards.clear();
        }
        let room = Gallery::picture_area(places[0]).size() * cx.screen.scale;
        if matches!(input, Input::Tick(_)) && self.cards.len() < page.len() {
            slice(|| {
                self.cards.push(make(cx, page.start + self.cards.len(), room));
                (self.cards.len() == page.len()).then_some(())
            });
        }
    }

    fn picture_area(mut card: Rect) -> Rect {
        card.cut_bottom(LINE + 1.0);
        card.inset(GAP)
    }

    /// A press on a card sends `Pick(Word::Open, index)`.
    pub fn widgets(&self, ui: &mut Ui, title: &str, status: &str, mut tools: Vec<Button>) {
        ui.begin_menu();
        let (page, places) = (self.page(&ui.screen), self.places(&ui.screen));
        for (index, &place) in page.clone().zip(&places) {
            let (picture, card) = (Gallery::picture_area(place), self.cards.get(index - page.start));
            ui.panel(place);
            ui.add(picture, Widget::Fill(colour::SEA));
            if let Some(card) = card {
                card.picture.iter().for_each(|image| ui.picture(picture, image));
                if card.locked {
                    ui.add(picture, Widget::Fill(colour::NIGHT.with_alpha(0.75)));
                    ui.sprite(art("icon_lock").frame(0), picture.center());
                }
                for (index, badge) in card.badges.iter().enumerate() {
                    ui.sprite(*badge, vec2(picture.right() - 8.0 - 12.0 * index as f32, picture.y + 8.0));
                }
                // A long title takes a second line from the picture.
                let first = super::font::wrap(&card.title, picture.w).first().copied().unwrap_or_default();
                let (rest, mut picture) = (card.title.get(first.len()..).unwrap_or_default().trim(), picture);
                let ink = if card.locked { colour::PEBBLE } else { colour::PAPER };
                let caption = Rect::new(picture.x, picture.bottom() + 1.0, picture.w, LINE);
                ui.text(caption, if rest.is_empty() { first } else { rest }, Align::Centre, ink);
                if !rest.is_empty() {
                    let line = picture.cut_bottom(LINE - 1.0);
                    ui.add(line, Widget::Fill(colour::NIGHT));
                    ui.text(line.offset(Vec2::Y), first, Align::Centre, ink);
                }
                if !card.note.is_empty() {
                    let width = (super::font::width(&card.note) + 4.0).min(picture.w);
                    let tag = Rect::new(picture.x, picture.bottom() - LINE + 1.0, width, LINE - 1.0);
                    ui.add(tag, Widget::Fill(colour::INK.with_alpha(0.8)));
                    ui.text(tag, &card.note, Align::Centre, colour::GOLD);
                }
            }
            let button = Button::pick(Word::Open, index as i32, card.map_or("", |card| &card.title)).face(Face::Bare);
            ui.button(place, button.enabled(card.is_none_or(|card| !card.locked)).lit(self.current == Some(index)));
        }
        let pages = self.count.div_ceil(places.len());
        if pages > 1 {
            let turn = |by: i32, icon| {
                let possible = if by < 0 { page.start > 0 } else { page.end < self.count };
                Button {
                    repeats: true,
                    ..Button::pick(Word::Page, by, "").icon(icon).face(Face::Icon).enabled(possible)
                }
            };
            let leap = (pages / 10) as i32;
            let long = pages >= 20 && tools.len() < 3;
            tools.splice(0..0, long.then(|| turn(-leap, "first")).into_iter().chain([turn(-1, "back")]));
            tools.extend([turn(1, "next")].into_iter().chain(long.then(|| turn(leap, "last"))));
        }
        let row = ui.screen.rect().inset(GAP).cut_bottom(ui.screen.button);
        let width: f32 = tools.iter().map(|tool| tool.content_width() + 26.0).sum();
        if width - 14.0 * tools.len() as f32 > row.w {
            tools.iter_mut().filter(|tool| tool.icon.is_some()).for_each(|tool| tool.face = Face::Icon);
        }
        ui.buttons(Rect::around(row.center(), vec2(row.w.min(width), row.h)), tools);
        let number = Word::PageOf.with(&[&(page.start / places.len() + 1), &pages]);
        let parts = [status, if pages > 1 { &number } else { "" }];
        hud::top(ui, Word::Back, title, parts.join("   ").trim());
    }
}

/// A stored list from which the player can remove things, and put them back.
pub struct Bin<T> {
    pub items: Vec<T>,
    key: &'static str,
    /// The keys of the files that belong to an item.
    files: fn(&T) -> Vec<String>,
    removing: bool,
    removed: Vec<(usize, T, Bundle)>,
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned> Bin<T> {
    pub fn new(key: &'static str, files: fn(&T) -> Vec<String>, cx: &mut Cx) -> Bin<T> {
        Bin { items: cx.store.load(key).unwrap_or_default(), key, files, removing: false, removed: Vec::new() }
    }

    /// `first` is the card that shows the first item. Returns whether the input was meant for the bin.
    pub fn update(&mut self, input: &Input, first: usize, cx: &mut Cx) -> bool {
        match *input {
            Input::Button(Word::Remove) => self.removing ^= true,
            Input::Pick(Word::Open, card) if self.removing => {
                let Some((index, item)) =
                    (card as usize).checked_sub(first).and_then(|index| Some((index, self.items.get(index)?.clone())))
                else {
                    return true;
                };
                let files = cx.store.bundle((self.files)(&item));
                files.keys().for_each(|key| cx.store.put_bytes(key, None));
                self.items = cx.store.update(self.key, |items: &mut Vec<T>| items.retain(|other| *other != item));
                self.removed.push((index, item, files));
                self.removing = false;
                cx.sound("erase");
            }
            Input::Button(Word::Undo) => {
                let Some((index, item, files)) = self.removed.pop() else { return true };
                files.into_iter().for_each(|(key, bytes)| cx.store.put_bytes(&key, Some(bytes)));
                self.items = cx.store.update(self.key, |items: &mut Vec<T>| items.insert(index.min(items.len()), item));
            }
            _ => return false,
        }
        true
    }

    pub fn tools(&self) -> Vec<Button> {
        let remove = Button::tool(Word::Remove, "trash").enabled(!self.items.is_empty()).lit(self.removing);
        [remove].into_iter().chain((!self.removed.is_empty()).then(|| Button::tool(Word::Undo, "undo"))).collect()
    }

    pub fn status(&self) -> &'static str {
        if self.removing { Word::PickToRemove.text() } else { "" }
    }
}

/// The open sea, behind screens that have no world of their own.
pub fn draw_sea(gfx: &mut Gfx) {
    let camera = Camera::free(Vec2::ZERO, gfx.screen.rect(), &gfx.screen, gfx.screen.scale);
    let (map, seen) = (Map::new(pos(1, 1), Role::Water), camera.sees(gfx.screen.rect()));
    let mut layout = Layout::new(&map, Projection::TOP_DOWN, gfx.time);
    layout.cells(seen);
    gfx.fill(gfx.screen.rect().inset(-1.0), colour::SEA);
    gfx.window(&camera, gfx.screen.rect(), |gfx| gfx.placed(None, &layout.finish()));
}
