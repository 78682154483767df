//! A computer player that reacts late and misjudges, as people do.

use super::{BALL, Match, Style};
use crate::rules::rng::Rng;

/// The classic racket is over twice as long and its ball is slow, so a miss takes a worse guess.
const CLASSIC_ERROR: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Skill {
    /// Ticks from one look at the ball to the next.
    pub reaction: u32,
    /// The share of the racket's top speed that it uses.
    pub pace: f32,
    /// How far it can misjudge a ball, in pixels for each pixel a tick of the ball's speed.
    pub error: f32,
    /// How far from its middle it tries to take the ball, to angle it, as a share of the racket.
    pub daring: f32,
}

/// The three opponents, easiest first.
pub const SKILLS: [Skill; 3] = [
    Skill { reaction: 30, pace: 0.45, error: 15.0, daring: 0.0 },
    Skill { reaction: 19, pace: 0.7, error: 6.0, daring: 0.15 },
    Skill { reaction: 12, pace: 1.0, error: 3.6, daring: 0.25 },
];

pub struct Opponent {
    side: usize,
    skill: Skill,
    rng: Rng,
    /// The rally count and direction of the shot that it last saw struck.
    shot: (u32, usize),
    /// How wrong it is about this shot, from -1 to 1.
    bias: f32,
    next_look: u32,
    aim: Option<f32>,
}

impl Opponent {
    pub fn new(side: usize, skill: Skill, seed: u64) -> Opponent {
        Opponent { side, skill, rng: Rng::new(seed), shot: (u32::MAX, 0), bias: 0.0, next_look: 0, aim: None }
    }

    /// Its steering for the next tick.
    pub fn steer(&mut self, game: &Match) -> f32 {
        let shot = (game.rally, game.ball.target());
        if shot != self.shot {
            (self.shot, self.next_look) = (shot, self.skill.reaction);
            self.bias = (self.rng.signed() + self.rng.signed()) / 2.0;
        }
        if self.next_look == 0 {
            (self.aim, self.next_look) = (Some(self.judge(game)), self.skill.reaction);
        }
        self.next_look -= 1;
        self.aim.map_or(0.0, |aim| game.steer_toward(self.side, aim).clamp(-self.skill.pace, self.skill.pace))
    }

    /// Where it thinks its racket should be. It follows the ball off the walls, but cannot read spin.
    fn judge(&self, game: &Match) -> f32 {
        let (figures, ball) = (game.style.figures(), &game.ball);
        let middle = game.court()[1] / 2.0;
        if ball.target() != self.side {
            return middle;
        }
        let straight = ball.at[1] + (game.racket_x(self.side) - ball.at[0]) * ball.heading[1] / ball.heading[0];
        let span = game.court()[1] - BALL;
        let arrival = BALL / 2.0 + span - ((straight - BALL / 2.0).rem_euclid(2.0 * span) - span).abs();
        let error = self.skill.error * if game.style == Style::Classic { CLASSIC_ERROR } else { 1.0 };
        let away_from_rival = (game.rackets[1 - self.side] - middle).signum() * self.skill.daring * figures.racket[1];
        arrival + self.bias * error * ball.speed + away_from_rival
    }
}
