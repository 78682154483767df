//! The loop: it feeds the stage with the window's events, draws it, and does what it asks for.

use crate::kit::input::{Event, Key, Pointer};
use crate::kit::prelude::*;
use crate::kit::sound::Jukebox;
use crate::kit::sprites::SHEET;
use crate::kit::store::Store;
use crate::platform::{self, Storage};
use crate::scenes::Stage;
use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase};

/// After a stall the games go on from where they were, and do not leap ahead.
const LONGEST_FRAME: f64 = 0.25;
/// A frame that has taken this many seconds has no room for making music.
const FULL_FRAME: f64 = 0.005;

/// Opens the window and runs until it closes. `start` may take the stage somewhere first.
pub fn run(start: impl FnOnce(&mut Stage) + 'static) {
    macroquad::Window::from_config(configuration(), async {
        let screen = || Screen::new(miniquad::window::screen_size().into(), platform::density());
        let mut stage = Stage::new(Cx::new(screen(), Store::new(Storage::open()), platform::now().to_bits()));
        start(&mut stage);
        // Textures must not be freed once the window's context has gone, so these never are.
        let gfx = Box::leak(Box::new(Gfx::load(screen())));
        let (mut jukebox, mut listener, subscriber) =
            (Jukebox::default(), Listener::default(), register_input_subscriber());
        macroquad::input::simulate_mouse_with_touch(false);
        let (mut last_frame, mut frames) = (None, 0_u64);
        loop {
            platform::pace_frame();
            let now = platform::now();
            stage.cx.screen = screen();
            listener.scale = stage.cx.screen.scale;
            repeat_all_miniquad_input(&mut listener, subscriber);
            listener.events.drain(..).for_each(|event| stage.event(&event));
            platform::arrivals().into_iter().for_each(|arrival| stage.arrive(arrival));
            stage.tick(last_frame.map_or(0.0, |last: f64| (now - last).clamp(0.0, LONGEST_FRAME) as f32));
            gfx.begin_frame(stage.cx.screen);
            stage.draw(gfx);

            let asked = !stage.cx.requests.is_empty();
            for request in std::mem::take(&mut stage.cx.requests) {
                serve(request, &mut jukebox, &stage.cx);
            }
            // The first picture does not wait for the music.
            let silent = frames == 0 || stage.is_hidden() || !platform::has_surface();
            let loudness = if silent { 0 } else { stage.cx.settings.music };
            let full = platform::now() - now > FULL_FRAME;
            let composing = jukebox.hum(stage.game().map_or("tune_menu", Title::tune), loudness, full);
            let awake = stage.is_moving() || asked || composing || frames == 0;
            (last_frame, frames) = (awake.then_some(now), frames + 1);
            platform::end_frame(awake);
            macroquad::window::next_frame().await;
        }
    });
}

fn serve(request: Request, jukebox: &mut Jukebox, cx: &Cx) {
    match request {
        Request::Sound(name) => jukebox.play(name, &cx.settings),
        Request::PickFiles => platform::pick_files(),
        Request::Export(files) => platform::export(&files),
        Request::Copy(text) => platform::copy(&text),
        Request::Paste => platform::paste(),
        Request::AskText(prompt, text) => platform::ask_text(&prompt, &text),
        Request::FullScreen => platform::toggle_fullscreen(),
        Request::Quit => platform::quit(),
    }
}

fn configuration() -> Conf {
    let platform = miniquad::conf::Platform {
        // The loop sleeps until there is input, unless a frame has asked for another.
        blocking_event_loop: true,
        linux_wm_class: "gridcade",
        ..Default::default()
    };
    let icon = miniquad::conf::Icon { small: icon(), medium: icon(), big: icon() };
    let (window_title, icon) = ("Gridcade".to_owned(), Some(icon));
    Conf {
        miniquad_conf: miniquad::conf::Conf {
            window_title,
            window_width: 1280,
            window_height: 720,
            high_dpi: true,
            sample_count: 0,
            icon,
            platform,
            ..Default::default()
        },
        update_on: Some(UpdateTrigger {
            key_down: true,
            mouse_down: true,
            mouse_up: true,
            mouse_motion: true,
            mouse_wheel: true,
            touch: true,
            specific_key: None,
        })
        .filter(|_| platform::INPUT_WAKES_LOOP),
        draw_call_vertex_capacity: 4000,
        draw_call_index_capacity: 6000,
        ..Default::default()
    }
}

/// The square icon as `N` bytes of RGBA.
fn icon<const N: usize>() -> [u8; N] {
    let (source, side) = (art("app_icon").frame(0), (N / 4).isqrt());
    let along = |start: f32, index: usize| start as u32 + (index * source.w as usize / side) as u32;
    std::array::from_fn(|byte| {
        SHEET.image[(along(source.x, byte / 4 % side), along(source.y, byte / 4 / side))][byte % 4]
    })
}

/// Turns miniquad's events, in the order that they came, into ours.
#[derive(Default)]
struct Listener {
    events: Vec<Event>,
    scale: f32,
    /// A key's code and what it types come as two events, in an order that varies by platform.
    code: Option<KeyCode>,
    typed: Option<Key>,
    down: Vec<(KeyCode, Key)>,
}

impl Listener {
    fn press(&mut self, code: KeyCode, key: Key) {
        if self.down.iter().all(|down| down.0 != code) {
            self.down.push((code, key));
            self.events.push(Event::KeyDown(key));
        }
    }

    fn pair(&mut self) {
        if let (Some(code), Some(key)) = (self.code, self.typed) {
            (self.code, self.typed) = (None, None);
            // On a layout without Latin letters, shortcuts go by the key's place.
            let latin =
                char::from_u32(code as u32).filter(char::is_ascii_uppercase).map(|letter| letter.to_ascii_lowercase());
            self.press(
                code,
                match (key, latin) {
                    (Key::Letter(letter), Some(latin)) if !letter.is_ascii() => Key::Letter(latin),
                    (Key::Control(letter), Some(latin)) if !letter.is_ascii() => Key::Control(latin),
                    _ => key,
                },
            );
        }
    }

    fn point(&mut self, event: fn(Pointer, Vec2) -> Event, pointer: Pointer, x: f32, y: f32) {
        self.events.push(event(pointer, vec2(x, y) / self.scale));
    }
}

fn named_key(code: KeyCode, modifiers: KeyMods) -> Option<Key> {
    Some(match code {
        KeyCode::Up => Key::Arrow(Dir::Up),
        KeyCode::Down => Key::Arrow(Dir::Down),
        KeyCode::Left => Key::Arrow(Dir::Left),
        KeyCode::Right => Key::Arrow(Dir::Right),
        KeyCode::Enter | KeyCode::KpEnter => Key::Enter,
        KeyCode::Escape => Key::Escape,
        KeyCode::Back => Key::Back,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Tab => Key::Tab(if modifiers.shift { -1 } else { 1 }),
        KeyCode::PageUp => Key::Page(-1),
        KeyCode::PageDown => Key::Page(1),
        KeyCode::F1 => Key::Function(1),
        KeyCode::F5 => Key::Function(5),
        KeyCode::F11 => Key::Function(11),
        _ => return None,
    })
}

fn pointer_of(button: MouseButton) -> Pointer {
    if button == MouseButton::Left { Pointer::Mouse } else { Pointer::OtherButton }
}

impl EventHandler for Listener {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, _repeat: bool) {
        use KeyCode::{LeftAlt, LeftControl, LeftShift, LeftSuper, RightAlt, RightControl, RightShift, RightSuper};
        if let Some(key) = named_key(code, modifiers) {
            (self.code, self.typed) = (None, None);
            self.press(code, key);
        } else if ![
            LeftShift,
            RightShift,
            LeftControl,
            RightControl,
            LeftAlt,
            RightAlt,
            LeftSuper,
            RightSuper,
            KeyCode::CapsLock,
        ]
        .contains(&code)
        {
            self.code = Some(code);
            self.pair();
        }
    }

    fn char_event(&mut self, letter: char, modifiers: KeyMods, _repeat: bool) {
        let lower = letter.to_lowercase().next().unwrap_or(letter);
        self.typed = match letter {
            // Windows and the page send Ctrl with a letter as a control character.
            '\u{1}'..='\u{1a}' if self.code.is_some() => Some(Key::Control(char::from(letter as u8 + b'a' - 1))),
            _ if letter.is_control() || ('\u{f700}'..='\u{f8ff}').contains(&letter) => None,
            _ if (modifiers.ctrl && !modifiers.alt) || modifiers.logo => Some(Key::Control(lower)),
            _ => {
                self.events.push(Event::Typed(letter));
                Some(Key::Letter(lower))
            }
        };
        self.pair();
    }

    fn key_up_event(&mut self, code: KeyCode, _modifiers: KeyMods) {
        (self.code, self.typed) = (None, None);
        // macOS never reports the release of a key that was pressed with Command.
        let command = matches!(code, KeyCode::LeftSuper | KeyCode::RightSuper);
        let released =
            self.down.extract_if(.., |down| down.0 == code || (command && matches!(down.1, Key::Control(_))));
        self.events.extend(released.map(|(_, key)| Event::KeyUp(key)));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.point(Event::Move, Pointer::Mouse, x, y);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.point(Event::Down, pointer_of(button), x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.point(Event::Up, pointer_of(button), x, y);
    }

    fn mouse_wheel_event(&mut self, _x: f32, y: f32) {
        self.events.push(Event::Wheel(y));
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        match phase {
            TouchPhase::Started => self.point(Event::Down, Pointer::Finger(id), x, y),
            TouchPhase::Moved => self.point(Event::Move, Pointer::Finger(id), x, y),
            TouchPhase::Ended => self.point(Event::Up, Pointer::Finger(id), x, y),
            TouchPhase::Cancelled => self.events.push(Event::Lost),
        }
    }

    fn window_minimized_event(&mut self) {
        self.down.clear();
        self.events.push(Event::Hidden);
    }

    fn window_restored_event(&mut self) {
        self.events.push(Event::Shown);
    }
}
