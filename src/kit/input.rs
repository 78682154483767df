//! The one input layer: the window's ordered events become taps, swipes and repeating keys.

use super::reel::Picture;
use super::words::Word;
use crate::grid::{Dir, pos};
use crate::rules::builder::{Brush, Edit};
use macroquad::math::Vec2;

const REPEAT_DELAY: f32 = 0.2;
const REPEAT_EVERY: f32 = 0.1;
/// A pointer that strays further than this, in pixels of the interface, has not tapped.
const TAP_SLOP: f32 = 6.0;
/// The travel of the first swipe of a drag, and of each further one.
const SWIPE_TRAVEL: [f32; 2] = [12.0, 36.0];
/// How much two fingers spread for one step of zoom.
const PINCH_STEP: f32 = 1.3;
/// A wheel reports a notch as 1 or as over 100. A trackpad sends a stream of amounts between,
/// which make a step no more often than this.
const TRACKPAD_SECONDS: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Keyboard,
    Mouse,
    Touch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Arrow(Dir),
    /// By what it types, in lower case, so that shortcuts follow the keyboard's layout.
    Letter(char),
    Control(char),
    Enter,
    Escape,
    /// Android's.
    Back,
    Backspace,
    Tab(i32),
    Page(i32),
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointer {
    Mouse,
    /// The right or the middle button.
    OtherButton,
    Finger(u64),
}

/// What the window reports. Positions are in pixels of the interface.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    KeyDown(Key),
    KeyUp(Key),
    Typed(char),
    Down(Pointer, Vec2),
    Move(Pointer, Vec2),
    Up(Pointer, Vec2),
    /// The system took a touch for itself.
    Lost,
    Wheel(f32),
    Hidden,
    Shown,
}

/// What a scene is told.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// Seconds have passed. It comes once a frame, after the frame's other input.
    Tick(f32),
    /// A button was pressed, or its shortcut.
    Button(Word),
    /// An item of a list was picked, or a number was stepped.
    Pick(Word, i32),
    Arrow(Dir),
    Confirm,
    /// A key that is no shortcut.
    Key(Key),
    Typed(char),
    /// Text from a dialog, or from the clipboard.
    Text(Word, String),
    /// From one of Builder's dialogs.
    Edit(Edit),
    Brush(Brush),
    /// From Slide's list of pictures.
    Picture(Box<Picture>),
    Hover(Vec2),
    Press(Vec2),
    Drag(Vec2),
    Release(Vec2),
    /// Follows the `Release` of a pointer that stayed where it was.
    Tap(Vec2),
    Swipe(Dir),
    /// The press is off, because a second finger came down or the window lost it.
    Abort,
    /// A right click.
    Cancel,
    Pan(Vec2),
    Zoom(i32, Option<Vec2>),
    /// The scene has been covered, or the window hidden.
    Leave,
    /// The scene is about to be drawn under a dialog, and may lay itself out.
    Covered,
    /// The scene is on top again.
    Return,
}

#[derive(Clone, Copy)]
struct Contact {
    pointer: Pointer,
    at: Vec2,
    /// Where it came down, or where its last swipe ended.
    anchor: Vec2,
    strayed: bool,
    swiped: bool,
}

#[derive(Default)]
pub struct Controls {
    pub device: Device,
    /// Where the mouse is, if it was used last.
    pub hover: Option<Vec2>,
    held: Vec<Key>,
    repeat: Option<(Key, f32)>,
    contacts: Vec<Contact>,
    /// The spread of two fingers at the last step of zoom. It stays until every finger is up.
    pinch: Option<f32>,
    wheel_rest: f32,
}

impl Controls {
    pub fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// Where each finger, or the held mouse, is.
    pub fn contacts(&self) -> impl Iterator<Item = Vec2> {
        self.contacts.iter().map(|contact| contact.at)
    }

    /// Whether the press that is going on has become a drag.
    pub fn has_strayed(&self) -> bool {
        self.contacts.iter().any(|contact| contact.strayed)
    }

    pub fn is_repeating(&self) -> bool {
        self.repeat.is_some() || self.wheel_rest > 0.0
    }

    /// A key that is down stops repeating, so that it cannot spill into the next screen.
    pub fn stop_repeat(&mut self) {
        self.repeat = None;
    }

    /// The held key, when it is due to repeat.
    pub fn advance(&mut self, seconds: f32) -> Option<Key> {
        self.wheel_rest -= seconds;
        let (key, wait) = self.repeat.as_mut()?;
        *wait -= seconds;
        (*wait <= 0.0).then(|| {
            *wait = (*wait + REPEAT_EVERY).max(0.0);
            *key
        })
    }

    pub fn read(&mut self, event: &Event) -> Vec<Input> {
        match *event {
            Event::KeyDown(key) if !self.is_held(key) => {
                (self.device, self.hover, self.repeat) = (Device::Keyboard, None, Some((key, REPEAT_DELAY)));
                self.held.push(key);
                return vec![Input::Key(key)];
            }
            Event::KeyUp(key) => {
                self.held.retain(|&held| held != key);
                self.repeat.take_if(|(repeating, _)| *repeating == key);
            }
            Event::Typed(letter) => return vec![Input::Typed(letter)],
            Event::Down(pointer, at) => return self.press(pointer, at),
            Event::Move(pointer, at) => return self.drag(pointer, at),
            Event::Up(pointer, at) => return self.release(pointer, at),
            Event::Wheel(amount)
                if amount.abs() == 1.0 || amount.abs() >= 50.0 || (amount != 0.0 && self.wheel_rest <= 0.0) =>
            {
                self.wheel_rest = TRACKPAD_SECONDS;
                return vec![Input::Zoom(amount.signum() as i32, self.hover)];
            }
            Event::Lost | Event::Hidden => {
                *self = Controls { device: self.device, ..Controls::default() };
                return if *event == Event::Hidden { vec![Input::Abort, Input::Leave] } else { vec![Input::Abort] };
            }
            Event::KeyDown(_) | Event::Wheel(_) | Event::Shown => {}
        }
        Vec::new()
    }

    fn point(&mut self, pointer: Pointer, at: Vec2) {
        let touch = matches!(pointer, Pointer::Finger(_));
        (self.device, self.hover) = if touch { (Device::Touch, None) } else { (Device::Mouse, Some(at)) };
    }

    fn press(&mut self, pointer: Pointer, at: Vec2) -> Vec<Input> {
        self.point(pointer, at);
        self.contacts.retain(|contact| contact.pointer != pointer);
        self.contacts.push(Contact { pointer, at, anchor: at, strayed: false, swiped: false });
        self.pinch = self.contacts.get(1).map(|second| second.at.distance(self.contacts[0].at));
        match (self.pinch, pointer) {
            (Some(_), _) => vec![Input::Abort],
            (None, Pointer::OtherButton) => Vec::new(),
            (None, _) => vec![Input::Press(at)],
        }
    }

    fn drag(&mut self, pointer: Pointer, at: Vec2) -> Vec<Input> {
        self.point(pointer, at);
        // The mouse moves as one, whichever of its buttons is down.
        let moves = |contact: &&mut Contact| {
            contact.pointer == pointer || (contact.pointer, pointer) == (Pointer::OtherButton, Pointer::Mouse)
        };
        let count = self.contacts.len() as f32;
        let Some(contact) = self.contacts.iter_mut().find(moves) else {
            return self.hover.map(Input::Hover).into_iter().collect();
        };
        let (by, travel) = (at - std::mem::replace(&mut contact.at, at), at - contact.anchor);
        contact.strayed |= travel.length() > TAP_SLOP;
        if self.pinch.is_some() || contact.pointer == Pointer::OtherButton {
            return [Input::Pan(by / count)].into_iter().chain(self.pinch_step()).collect();
        }
        let mut inputs = vec![Input::Drag(at)];
        if travel.abs().max_element() > SWIPE_TRAVEL[usize::from(contact.swiped)] {
            (contact.anchor, contact.swiped) = (at, true);
            inputs.push(Input::Swipe(pos(0, 0).toward(pos(travel.x as i32, travel.y as i32))));
        }
        inputs
    }

    fn pinch_step(&mut self) -> Option<Input> {
        let ([first, second, ..], Some(last)) = (&self.contacts[..], &mut self.pinch) else { return None };
        let spread = first.at.distance(second.at);
        let step = i32::from(spread > *last * PINCH_STEP) - i32::from(spread < *last / PINCH_STEP);
        (step != 0).then(|| {
            *last = spread;
            Input::Zoom(step, Some((first.at + second.at) / 2.0))
        })
    }

    fn release(&mut self, pointer: Pointer, at: Vec2) -> Vec<Input> {
        let Some(index) = self.contacts.iter().position(|contact| contact.pointer == pointer) else {
            return Vec::new();
        };
        let contact = self.contacts.remove(index);
        match (self.pinch, pointer, contact.strayed) {
            (Some(_), ..) | (_, Pointer::OtherButton, true) => Vec::new(),
            (_, Pointer::OtherButton, false) => vec![Input::Cancel],
            (.., true) => vec![Input::Release(at)],
            (.., false) => vec![Input::Release(at), Input::Tap(at)],
        }
    }
}
