//! Runs and draws the widgets that a scene has listed: presses, focus and shortcuts.

use super::gfx::{Align, Gfx};
use super::input::{Controls, Device, Input, Key};
use super::sprites::{art, colour};
use super::ui::{Button, Face, GAP, Ui, Widget};
use super::words::Word;
use super::{Area, font, xy};
use crate::grid::Dir;
use macroquad::color::WHITE;
use macroquad::math::{Rect, Vec2, vec2};

/// Seconds until a held button fires again, the first time and after that.
const REPEAT: [f32; 2] = [0.35, 0.08];

/// The keys that do the same in every game. The first for each word is the one that tips name.
const SHORTCUTS: [(Key, Word); 16] = [
    (Key::Letter('z'), Word::Undo),
    (Key::Letter('u'), Word::Undo),
    (Key::Control('z'), Word::Undo),
    (Key::Backspace, Word::Undo),
    (Key::Letter('y'), Word::Redo),
    (Key::Control('y'), Word::Redo),
    (Key::Letter('r'), Word::Restart),
    (Key::Letter('h'), Word::Hint),
    (Key::Function(1), Word::Help),
    (Key::Letter('?'), Word::Help),
    (Key::Back, Word::Back),
    (Key::Control('o'), Word::Open),
    (Key::Control('c'), Word::Copy),
    (Key::Control('v'), Word::Paste),
    (Key::Function(11), Word::FullScreen),
    (Key::Escape, Word::Pause),
];

pub struct Widgets {
    pub ui: Ui,
    /// The button that Enter presses, known by what it sends.
    focus: Option<Input>,
    /// The press that is going on began on a widget, and this is its button if it has one.
    held: Option<Option<Input>>,
    repeat_in: Option<f32>,
    /// The button that was clicked last, whose tip stays away until the pointer has left it.
    clicked: Option<Input>,
}

impl Widgets {
    pub fn new(ui: Ui) -> Widgets {
        Widgets { ui, focus: None, held: None, repeat_in: None, clicked: None }
    }

    /// Takes a scene's fresh list. A menu always has a button in focus.
    pub fn show(&mut self, ui: Ui) {
        let changed = ui.menu_from.is_some() != self.ui.menu_from.is_some();
        self.ui = ui;
        if changed || !self.reachable().any(|(_, button)| Some(&button.press) == self.focus.as_ref()) {
            let first = self.reachable().filter(|(_, button)| button.enabled).min_by_key(|(_, button)| !button.lit);
            self.focus = first.filter(|_| self.ui.menu_from.is_some()).map(|(_, button)| button.press.clone());
        }
    }

    /// Lets go of everything, for a new scene.
    pub fn reset(&mut self) {
        (self.focus, self.repeat_in) = (None, None);
        self.held = self.held.take().map(|_| None);
    }

    pub fn buttons(&self) -> impl DoubleEndedIterator<Item = (Rect, &Button)> {
        buttons_of(&self.ui.list)
    }

    fn reachable(&self) -> impl Iterator<Item = (Rect, &Button)> {
        buttons_of(&self.ui.list[self.ui.menu_from.unwrap_or(0)..])
    }

    fn button_at(&self, at: Vec2) -> Option<&Button> {
        // A press in the gap between two buttons still counts.
        let mut under = self.ui.list.iter().rev().filter(|(area, _)| area.inset(-GAP / 2.0).contains(at));
        let top = under.find(|(_, widget)| matches!(widget, Widget::Button(_) | Widget::Panel(_)))?;
        if let Widget::Button(button) = &top.1 { Some(button) } else { None }
    }

    pub fn covers(&self, at: Vec2) -> bool {
        self.button_at(at).is_some()
            || self.ui.list.iter().any(|(area, widget)| matches!(widget, Widget::Panel(_)) && area.contains(at))
    }

    pub fn is_repeating(&self) -> bool {
        self.repeat_in.is_some()
    }

    /// The held button, when it is due to fire again.
    pub fn advance(&mut self, seconds: f32) -> Option<Input> {
        let wait = self.repeat_in.as_mut()?;
        *wait -= seconds;
        (*wait <= 0.0).then(|| *wait = REPEAT[1])?;
        self.held.clone()?
    }

    /// What the scene should be told of an input, if anything.
    pub fn filter(&mut self, input: Input) -> Option<Input> {
        match input {
            Input::Key(key) => self.press_key(key),
            Input::Hover(at) if self.button_at(at).map(|button| &button.press) != self.clicked.as_ref() => {
                self.clicked = None;
                Some(input)
            }
            Input::Press(at) => {
                self.clicked = self.button_at(at).map(|button| button.press.clone());
                let button = self.button_at(at).filter(|button| button.enabled).cloned();
                self.held = self.covers(at).then(|| button.as_ref().map(|button| button.press.clone()));
                self.repeat_in = button.as_ref().filter(|button| button.repeats).map(|_| REPEAT[0]);
                self.focus.take_if(|_| self.ui.menu_from.is_none());
                if self.held.is_none() {
                    Some(input)
                } else {
                    button.filter(|button| button.repeats).map(|button| button.press)
                }
            }
            Input::Release(at) if self.held.is_some() => {
                // The hold stays, with no button, so that the tap that follows is swallowed too.
                let (pressed, repeated) = (self.held.replace(None).flatten(), self.repeat_in.take().is_some());
                pressed.filter(|press| !repeated && self.button_at(at).is_some_and(|button| button.press == *press))
            }
            Input::Swipe(_) if self.ui.menu_from.is_some() && self.repeat_in.is_none() => {
                self.held = self.held.take().map(|_| None);
                Some(input)
            }
            Input::Drag(_) | Input::Tap(_) | Input::Swipe(_) if self.held.is_some() => None,
            Input::Abort => {
                (self.held, self.repeat_in) = (None, None);
                Some(input)
            }
            other => Some(other),
        }
    }

    fn press_key(&mut self, key: Key) -> Option<Input> {
        if let Some((_, button)) = self.buttons().rfind(|(_, button)| button.key == Some(key)) {
            return button.enabled.then(|| button.press.clone());
        }
        let arrow = match key {
            Key::Arrow(dir) => Some(dir),
            Key::Letter(letter) if !self.ui.typing => "sadw".find(letter).map(|index| Dir::ALL[index]),
            _ => None,
        };
        match (key, arrow, &self.focus) {
            (Key::Letter(_) | Key::Backspace, ..) if self.ui.typing => Some(Input::Key(key)),
            (_, Some(dir), Some(_)) if self.ui.menu_from.is_some() => self.move_focus(dir),
            (_, Some(dir), _) => {
                self.focus = None;
                Some(Input::Arrow(dir))
            }
            (Key::Tab(by), ..) => {
                let presses: Vec<_> =
                    self.buttons().filter(|(_, button)| button.enabled).map(|(_, button)| &button.press).collect();
                let now = presses.iter().position(|&press| Some(press) == self.focus.as_ref());
                let next = now.map_or(by.min(0), |now| now as i32 + by).rem_euclid(presses.len().max(1) as i32);
                self.focus = presses.get(next as usize).copied().cloned();
                None
            }
            (Key::Enter | Key::Letter(' '), _, None) => Some(Input::Confirm),
            (Key::Enter | Key::Letter(' '), _, Some(focus)) => {
                let focus = focus.clone();
                self.buttons().any(|(_, button)| button.press == focus && button.enabled).then_some(focus)
            }
            (Key::Letter('+' | '=' | '-'), ..) => Some(Input::Zoom(if key == Key::Letter('-') { -1 } else { 1 }, None)),
            _ => Some(
                SHORTCUTS
                    .iter()
                    .find(|shortcut| shortcut.0 == key)
                    .map_or(Input::Key(key), |shortcut| Input::Button(shortcut.1)),
            ),
        }
    }

    /// Goes to the nearest button that way. At the edge, the scene gets the arrow.
    fn move_focus(&mut self, dir: Dir) -> Option<Input> {
        let (from, _) = self.reachable().find(|(_, button)| Some(&button.press) == self.focus.as_ref())?;
        let ahead = xy(dir.offset());
        let cost = |to: Rect| {
            let apart = ((to.center() - from.center()).abs() - (to.size() + from.size()) / 2.0).max(Vec2::ZERO);
            let clear =
                (to.center() - from.center()).dot(ahead) >= (to.size() + from.size()).dot(ahead.abs()) / 2.0 - 1.0;
            clear.then(|| {
                (apart.dot(ahead.abs())
                    + 4.0 * apart.dot(ahead.perp().abs())
                    + from.center().distance(to.center()) / 8.0) as i32
            })
        };
        let costs = self
            .reachable()
            .filter(|(_, button)| button.enabled)
            .filter_map(|(area, button)| Some((cost(area)?, button)));
        let Some((_, nearest)) = costs.min_by_key(|(cost, _)| *cost) else { return Some(Input::Arrow(dir)) };
        self.focus = Some(nearest.press.clone());
        None
    }

    pub fn draw(&self, gfx: &mut Gfx, controls: &Controls) {
        let hovered = controls.hover.and_then(|at| self.button_at(at)).map(|button| &button.press);
        let focused = self.focus.as_ref().filter(|_| controls.device == Device::Keyboard);
        draw_list(gfx, &self.ui.list, hovered, self.held.as_ref().and_then(Option::as_ref));
        let Some((area, button)) = self.buttons().rfind(|(_, button)| Some(&button.press) == focused.or(hovered))
        else {
            return;
        };
        if focused.is_some() || (button.face == Face::Bare && button.enabled) {
            gfx.nine_slice(art("focus").frame(0), area.inset(-2.0), WHITE);
        }
        let dismissed = focused.is_none() && hovered == self.clicked.as_ref();
        if button.face == Face::Icon && !button.label.is_empty() && !dismissed {
            let shortcut =
                SHORTCUTS.iter().find(|shortcut| button.press == Input::Button(shortcut.1)).map(|shortcut| shortcut.0);
            let text = button
                .key
                .or(shortcut)
                .and_then(key_name)
                .map_or(button.label.clone(), |key| format!("{} ({key})", button.label));
            let (size, room) = (vec2(font::width(&text) + 8.0, font::LINE + 2.0), gfx.screen.rect());
            let y = if area.y > size.y + GAP { area.y - size.y - GAP } else { area.bottom() + GAP };
            let tip =
                Rect::at(vec2((area.center().x - size.x / 2.0).min(room.w - size.x - 1.0).max(1.0), y).floor(), size);
            gfx.fill(tip, colour::INK);
            gfx.text(&text, tip, Align::Centre, 1.0, colour::PAPER);
        }
    }
}

fn buttons_of(list: &[(Rect, Widget)]) -> impl DoubleEndedIterator<Item = (Rect, &Button)> {
    list.iter()
        .filter_map(|(area, widget)| if let Widget::Button(button) = widget { Some((*area, button)) } else { None })
}

fn key_name(key: Key) -> Option<String> {
    match key {
        Key::Letter(letter) => Some(letter.to_ascii_uppercase().into()),
        Key::Control(letter) => Some(format!("Ctrl+{}", letter.to_ascii_uppercase())),
        Key::Function(number) => Some(format!("F{number}")),
        Key::Escape => Some("Esc".to_owned()),
        _ => None,
    }
}

pub fn draw_list(gfx: &mut Gfx, list: &[(Rect, Widget)], hovered: Option<&Input>, pressed: Option<&Input>) {
    for (area, widget) in list {
        match widget {
            Widget::Panel(source) => gfx.nine_slice(*source, *area, WHITE),
            Widget::Fill(colour) => gfx.fill(*area, *colour),
            Widget::Sprite(source) => gfx.stretch(*source, *area, WHITE),
            Widget::Picture(image, source) => {
                let size = source.size();
                let fit = (area.size() * gfx.screen.scale / size).min_element();
                let shown = size * if fit >= 1.0 { fit.floor() } else { fit } / gfx.screen.scale;
                gfx.image(image, *source, Rect::around(area.center(), shown));
            }
            Widget::Text { text, align, size, colour } => gfx.text(text, *area, *align, *size, *colour),
            Widget::Caption { text, size, colour } => gfx.caption(text, area.center(), *size, *colour),
            Widget::Button(button) if button.face == Face::Bare => {}
            Widget::Button(button) => {
                draw_button(gfx, *area, button, hovered == Some(&button.press), pressed == Some(&button.press))
            }
        }
    }
}

fn draw_button(gfx: &Gfx, area: Rect, button: &Button, hovered: bool, pressed: bool) {
    let frame = [pressed, button.lit && button.enabled, hovered && button.enabled]
        .iter()
        .position(|&is| is)
        .map_or(0, |state| [2, 3, 1][state]);
    gfx.nine_slice(art("button").frame(frame), area, WHITE);
    let strength = if button.enabled { 1.0 } else { 0.3 };
    let mut content =
        Rect::around(area.center() + vec2(0.0, if pressed { 1.0 } else { -1.0 }), vec2(button.content_width(), area.h));
    if let Some(icon) = button.icon {
        gfx.stretch(icon, Rect::around(content.cut_left(icon.w).center(), icon.size()), WHITE.with_alpha(strength));
    }
    if button.face == Face::Label {
        gfx.text(&button.label, content, Align::Right, 1.0, colour::PAPER.with_alpha(strength));
    }
}
