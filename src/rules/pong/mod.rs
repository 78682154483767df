//! Pong, in fixed ticks so that a match is the same at any frame rate. `y` grows downward.

pub mod lawn;
pub mod opponent;

use super::chips::{self, Field};
use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: f32 = 60.0;
pub const WINNING_SCORE: u32 = 11;
/// Ticks for which the ball waits at the centre.
pub const SERVE_PAUSE: u32 = 60;
pub const BALL: f32 = 8.0;
/// The gap between a racket and its end of the court.
pub const INSET: f32 = 10.0;
/// After this many ticks untouched, the ball flies over all obstacles, so that every point ends.
const LONGEST_ADRIFT: u32 = 480;
/// How much of its spin the ball keeps from one tick to the next.
const SPIN_KEPT: f32 = 0.975;
/// The steepest that spin can bend the ball, as sideways against forward.
const STEEPEST: f32 = 1.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Style {
    #[default]
    Arcade,
    Classic,
}

/// Lengths are in court pixels and speeds in pixels a tick.
pub struct Figures {
    pub racket: [f32; 2],
    pub racket_speed: f32,
    pub serve_speed: f32,
    pub speed_gain: f32,
    pub top_speed: f32,
    /// The sideways part, against a forward part of 1, across the whole racket.
    pub spread: f32,
    /// The bend that a racket at full speed puts on the ball, each tick.
    pub spin: f32,
}

const CLASSIC_COURT: [f32; 2] = [500.0, 200.0];
/// The middle of a classic racket whose foot is 50 above the bottom.
const CLASSIC_START: f32 = 110.0;

const CLASSIC: Figures = Figures {
    racket: [10.0, 80.0],
    racket_speed: 3.0,
    serve_speed: 2.0,
    speed_gain: 0.0,
    top_speed: 2.0,
    spread: 1.0,
    spin: 0.0,
};

const ARCADE: Figures = Figures {
    racket: [8.0, 36.0],
    racket_speed: 3.5,
    serve_speed: 2.6,
    speed_gain: 0.3,
    top_speed: 8.0,
    spread: 1.6,
    spin: 0.012,
};

impl Style {
    pub fn figures(self) -> &'static Figures {
        if self == Style::Classic { &CLASSIC } else { &ARCADE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Serve,
    Wall,
    Chip(chips::Event),
    Hit { side: usize },
    Point { side: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    /// Its centre.
    pub at: [f32; 2],
    /// Of length 1.
    pub heading: [f32; 2],
    pub speed: f32,
    pub spin: f32,
}

impl Ball {
    fn served(style: Style, court: [f32; 2], side: usize) -> Ball {
        let heading = [if side == 0 { -1.0 } else { 1.0 }, 0.0];
        Ball { at: court.map(|length| length / 2.0), heading, speed: style.figures().serve_speed, spin: 0.0 }
    }

    /// The side that it is flying toward.
    pub fn target(&self) -> usize {
        usize::from(self.heading[0] > 0.0)
    }

    fn aim(&mut self, forward: f32, sideways: f32) {
        let length = (1.0 + sideways * sideways).sqrt();
        self.heading = [forward.signum() / length, sideways / length];
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Match {
    pub style: Style,
    /// The arcade court's ground and chips. The classic court has none.
    pub lawn: Option<Field>,
    /// Ticks since a racket hit the ball.
    pub adrift: u32,
    /// The `y` of the middle of the left and the right racket.
    pub rackets: [f32; 2],
    pub ball: Ball,
    pub score: [u32; 2],
    /// Hits since the last serve.
    pub rally: u32,
    /// Ticks until the serve.
    pub wait: u32,
}

impl Match {
    pub fn classic() -> Match {
        let (style, ball) = (Style::Classic, Ball::served(Style::Classic, CLASSIC_COURT, 0));
        Match {
            style,
            lawn: None,
            adrift: 0,
            rackets: [CLASSIC_START; 2],
            ball,
            score: [0; 2],
            rally: 0,
            wait: SERVE_PAUSE,
        }
    }

    pub fn arcade(lawn: Field) -> Match {
        let game = Match { style: Style::Arcade, lawn: Some(lawn), ..Match::classic() };
        Match { rackets: [game.court()[1] / 2.0; 2], ball: Ball::served(game.style, game.court(), 0), ..game }
    }

    pub fn court(&self) -> [f32; 2] {
        self.lawn.as_ref().map_or(CLASSIC_COURT, |lawn| {
            [lawn.chips.size().x, lawn.chips.size().y].map(|cells| cells as f32 * lawn::CELL)
        })
    }

    /// The `x` of the middle of the left (0) or the right (1) racket.
    pub fn racket_x(&self, side: usize) -> f32 {
        let left = INSET + self.style.figures().racket[0] / 2.0;
        if side == 0 { left } else { self.court()[0] - left }
    }

    pub fn winner(&self) -> Option<usize> {
        self.score.iter().position(|&points| points >= WINNING_SCORE)
    }

    /// The steering that takes a racket toward `y` and stops it there.
    pub fn steer_toward(&self, side: usize, y: f32) -> f32 {
        ((y - self.rackets[side]) / self.style.figures().racket_speed).clamp(-1.0, 1.0)
    }

    /// Plays one tick. Each racket is steered from -1 (up at full speed) to 1.
    pub fn tick(&mut self, steering: [f32; 2]) -> Vec<Event> {
        let mut events = Vec::new();
        if self.winner().is_some() {
            return events;
        }
        let court = self.court();
        let swings = [0, 1].map(|side| self.move_racket(side, steering[side]));
        if self.wait > 0 {
            self.wait -= 1;
            events.extend((self.wait == 0).then_some(Event::Serve));
            return events;
        }
        self.adrift += 1;
        let ball = &mut self.ball;
        if ball.spin != 0.0 {
            let sideways = ball.heading[1] / ball.heading[0].abs() + ball.spin;
            ball.aim(ball.heading[0], sideways.clamp(-STEEPEST, STEEPEST));
            ball.spin *= SPIN_KEPT;
        }
        // At most a pixel at a time, so that no speed takes the ball through a racket's corner.
        let parts = ball.speed.ceil();
        for _ in 0..parts as u32 {
            self.fly(self.ball.speed / parts, swings, &mut events);
        }
        if !(-BALL / 2.0..court[0] + BALL / 2.0).contains(&self.ball.at[0]) {
            let side = usize::from(self.ball.at[0] < 0.0);
            self.score[side] += 1;
            (self.ball, self.rally, self.adrift, self.wait) =
                (Ball::served(self.style, court, side), 0, 0, SERVE_PAUSE);
            events.push(Event::Point { side });
        }
        events
    }

    /// Returns how far the racket went, as a share of its top speed.
    fn move_racket(&mut self, side: usize, steering: f32) -> f32 {
        let figures = self.style.figures();
        let (from, reach) = (self.rackets[side], figures.racket[1] / 2.0);
        let to = from + steering.clamp(-1.0, 1.0) * figures.racket_speed;
        self.rackets[side] = to.clamp(reach, self.court()[1] - reach);
        (self.rackets[side] - from) / figures.racket_speed
    }

    fn fly(&mut self, distance: f32, swings: [f32; 2], events: &mut Vec<Event>) {
        let (figures, court, ends) = (self.style.figures(), self.court(), [0, 1].map(|side| self.racket_x(side)));
        let ball = &mut self.ball;
        match &mut self.lawn {
            Some(lawn) if self.adrift < LONGEST_ADRIFT => lawn::fly(ball, distance, lawn, events),
            _ => ball.at = [0, 1].map(|axis| ball.at[axis] + ball.heading[axis] * distance),
        }
        let inside = ball.at[1].clamp(BALL / 2.0, court[1] - BALL / 2.0);
        if inside != ball.at[1] {
            ball.at[1] = 2.0 * inside - ball.at[1];
            ball.heading[1] = -ball.heading[1];
            ball.spin = 0.0;
            events.push(Event::Wall);
        }
        // Only the racket that the ball flies toward can hit it, which makes each hit count once.
        let side = ball.target();
        let apart = [ball.at[0] - ends[side], ball.at[1] - self.rackets[side]];
        if (0..2).all(|axis| apart[axis].abs() <= (figures.racket[axis] + BALL) / 2.0) {
            let place = (apart[1] / figures.racket[1] + 0.5).clamp(0.0, 1.0);
            ball.aim(-ball.heading[0], (place - 0.5) * figures.spread);
            ball.speed = (ball.speed + figures.speed_gain).min(figures.top_speed);
            ball.spin = swings[side] * figures.spin;
            (self.rally, self.adrift) = (self.rally + 1, 0);
            events.push(Event::Hit { side });
        }
    }
}
