//! Watching a solution, with a scrubber.

use super::{Next, Scene};
use crate::kit::prelude::*;
use crate::kit::walker::Stand;
use crate::rules::island::Island;

const STEP_SECONDS: f32 = 0.16;

pub struct Replay {
    start: Island,
    solutions: Vec<(Word, Vec<Dir>)>,
    chosen: usize,
    /// The solution, one move to a step.
    history: History<Island>,
    stand: Stand,
    /// Seconds until the next move, while it plays by itself.
    wait: Option<f32>,
    scrubbing: bool,
}

impl Replay {
    pub fn new(start: Island, solutions: Vec<(Word, Vec<Dir>)>, cx: &mut Cx) -> Replay {
        let (history, stand) = (History::new(start.clone()), Stand::new(&start, cx));
        let mut replay = Replay { start, solutions, chosen: 0, history, stand, wait: None, scrubbing: false };
        replay.choose(0);
        replay
    }

    fn moves(&self) -> &[Dir] {
        &self.solutions[self.chosen].1
    }

    fn choose(&mut self, index: usize) {
        (self.chosen, self.history) = (index, History::new(self.start.clone()));
        self.solutions[index].1.iter().for_each(|dir| _ = self.history.play(&[*dir]));
        self.go_to(0);
        self.wait = Some(4.0 * STEP_SECONDS);
    }

    fn made(&self) -> usize {
        (self.history.now().moves - self.start.moves) as usize
    }

    fn go_to(&mut self, moves: usize) {
        self.history.seek(moves);
        self.stand.view.jump_to(self.history.now());
        self.wait = None;
    }

    fn step(&mut self, cx: &mut Cx) -> bool {
        let next = self.moves().get(self.made()).copied();
        next.inspect(|&dir| self.stand.view.show(&[dir], cx)).is_some() && self.history.redo()
    }
}

/// The scrubber's place, clear of the board's: under it, above it or beside it.
fn scrubber(screen: &Screen, board: Rect) -> Rect {
    let mut free = hud::area(screen);
    if screen.is_portrait() {
        free.inset(GAP).cut_bottom(screen.button)
    } else if board.y < free.y {
        hud::margin(screen).inset(GAP).cut_top(screen.button)
    } else {
        Rect { y: GAP, h: screen.button, ..free.cut_right(free.w * 0.6) }
    }
}

impl Scene for Replay {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.stand.update(input, cx);
        let bar = scrubber(&cx.screen, self.stand.camera.area);
        if let Input::Press(at) = *input {
            self.scrubbing = bar.contains(at);
        }
        match *input {
            Input::Press(at) | Input::Drag(at) if self.scrubbing => {
                self.go_to((((at.x - bar.x) / bar.w).clamp(0.0, 1.0) * self.moves().len() as f32).round() as usize)
            }
            Input::Button(Word::Undo) | Input::Arrow(Dir::Left) => self.go_to(self.made().saturating_sub(1)),
            Input::Button(Word::Redo) | Input::Arrow(Dir::Right) => (self.wait, _) = (None, self.step(cx)),
            Input::Button(Word::Restart) | Input::Arrow(Dir::Up) => self.go_to(0),
            Input::Arrow(Dir::Down) => self.go_to(self.moves().len()),
            Input::Button(Word::Play) | Input::Confirm if self.wait.is_some() => self.wait = None,
            Input::Button(Word::Play) | Input::Confirm => {
                self.go_to(self.made() % self.moves().len().max(1));
                self.wait = Some(0.0);
            }
            Input::Button(Word::Next) => self.choose((self.chosen + 1) % self.solutions.len()),
            Input::Button(Word::Copy) => {
                cx.requests.push(Request::Copy(self.start.notation(self.moves()).unwrap_or_default()));
                cx.say(Word::Copied.text());
            }
            Input::Tick(seconds) => match self.wait.map(|wait| wait - seconds) {
                Some(wait) if wait <= 0.0 && !self.stand.view.is_busy() => {
                    self.wait = self.step(cx).then_some(STEP_SECONDS)
                }
                wait => self.wait = wait,
            },
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        hud::top(
            ui,
            Word::Back,
            self.solutions[self.chosen].0.text(),
            &Word::MoveOf.with(&[&self.made(), &self.moves().len()]),
        );
        let bar = scrubber(&ui.screen, self.stand.camera.area);
        let (track, share) =
            (Rect::around(bar.center(), vec2(bar.w, 6.0)), self.made() as f32 / self.moves().len().max(1) as f32);
        let knob = Rect::around(vec2(track.x + track.w * share, track.center().y), vec2(6.0, 14.0));
        let fills = [
            (track.inset(-1.0), colour::INK),
            (Rect { w: knob.center().x - track.x, ..track }, colour::GOLD),
            (knob.inset(-1.0), colour::INK),
            (knob, colour::PAPER),
        ];
        fills.into_iter().for_each(|(area, colour)| ui.add(area, Widget::Fill(colour)));
        let mut buttons = vec![
            Button::tool(Word::Restart, "first"),
            Button::tool(Word::Undo, "back").label(Word::StepBack.text()),
            Button::tool(Word::Play, if self.wait.is_some() { "pause" } else { "play" }).lit(true),
            Button::tool(Word::Redo, "next").label(Word::StepOn.text()),
            Button::tool(Word::Copy, "copy"),
        ];
        buttons.extend((self.solutions.len() > 1).then(|| {
            Button::tool(Word::Next, "list").label(self.solutions[(self.chosen + 1) % self.solutions.len()].0.text())
        }));
        hud::tools(ui, buttons);
    }

    fn draw(&self, gfx: &mut Gfx) {
        self.stand.draw(gfx, &|_| {});
    }

    fn is_moving(&self) -> bool {
        self.wait.is_some() || self.stand.is_moving()
    }
}
