//! Checks a map for each game, and plays it there.

use super::{Next, Route, Scene};
use crate::formats::Fault;
use crate::formats::share::Shared;
use crate::kit::fight::Fight;
use crate::kit::input::Key;
use crate::kit::prelude::*;
use crate::kit::reel::Picture;
use crate::kit::shelf::Shelf;
use crate::kit::words::explain;
use crate::rules::check::{self, Finding};
use crate::rules::island::Island;
use crate::rules::island::solver::{Outcome, Solver};
use crate::rules::map::Map;
use crate::rules::pong::lawn;
use crate::rules::tactics::Battle;

const CHECK_WORK: u64 = 5_000_000;

pub struct PlayMap {
    map: Map,
    island: Result<Island, Finding>,
    battle: Result<Battle, Finding>,
    solver: Option<Solver>,
    outcome: Option<Outcome>,
    /// If only one game fits the map and the key was pressed, it starts at once.
    eager: bool,
}

impl PlayMap {
    pub fn new(map: Map, cx: &Cx) -> PlayMap {
        let (island, battle) = (check::island(&map), check::battle(&map));
        let solver =
            island.as_ref().ok().filter(|island| island.has_aim()).map(|island| Solver::new(island, CHECK_WORK));
        PlayMap {
            eager: island.is_ok() != battle.is_ok() && cx.controls.is_held(Key::Function(5)),
            map,
            island,
            battle,
            solver,
            outcome: None,
        }
    }

    fn solution(&self) -> Option<Vec<Dir>> {
        if let Some(Outcome::Solved(moves)) = &self.outcome { Some(moves.clone()) } else { None }
    }

    fn play(&self, game: Title, cx: &mut Cx) -> Next {
        match route_for(game, &self.map, self.solution()) {
            Ok(route) => {
                cx.award(Title::Builder, 1);
                Next::Swap(route)
            }
            Err(finding) => {
                cx.say(describe(finding));
                Next::Back(finding.cell().map(|at| Input::Pick(Word::Check, at.y * self.map.size().x + at.x)))
            }
        }
    }
}

/// The scene that plays a map in a game, or what keeps it from being played there.
pub fn route_for(game: Title, map: &Map, solution: Option<Vec<Dir>>) -> Result<Route, Finding> {
    match game {
        Title::Island => check::island(map).map(|island| Route::Level(Shelf::single(island, solution), 0)),
        Title::Tactics => check::battle(map).map(|battle| Route::Battle(Fight::skirmish(battle))),
        Title::Pong => Ok(Route::Pong(Some(lawn::from_map(map)))),
        Title::Slide | Title::Builder => Ok(Route::Slide(Some(Picture::Map(map.clone())))),
    }
}

fn describe(finding: Finding) -> String {
    let at = finding.cell().map(|at| format!("{}, {}", at.x, at.y)).unwrap_or_default();
    match finding {
        Finding::Level(flaw, _) => Word::NotALevel.with(&[&explain(&Fault::Level(flaw))]),
        Finding::CannotStand(_) => Word::CannotStand.with(&[&at]),
        Finding::SealedOff(_) => Word::SealedOff.with(&[&at]),
        Finding::NeedsArmies => Word::NeedsArmies.text().to_owned(),
        Finding::NoBattlefield => Word::NoBattlefield.text().to_owned(),
        Finding::Staggered => Word::Staggered.text().to_owned(),
    }
}

impl Scene for PlayMap {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        match *input {
            Input::Tick(_) if self.eager => {
                return self.play(if self.island.is_ok() { Title::Island } else { Title::Tactics }, cx);
            }
            Input::Tick(_) => {
                self.outcome =
                    self.outcome.take().or_else(|| self.solver.as_mut().and_then(|solver| slice(|| solver.advance())));
                self.solver.take_if(|_| self.outcome.is_some());
            }
            Input::Pick(Word::Play, game) => return self.play(Title::ALL[game as usize], cx),
            Input::Button(Word::Share) => {
                return Next::Swap(Route::Share(Shared::Level(self.map.clone(), self.solution().unwrap_or_default())));
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let button = |game: Title, ready: bool| {
            Button::pick(Word::Play, game as i32, game.word().text())
                .icon(if ready { "play" } else { "danger" })
                .lit(ready)
        };
        let island = match (&self.island, &self.outcome) {
            (Err(finding), _) => describe(*finding),
            (Ok(island), Some(Outcome::Solved(moves))) => {
                let pushes = island.notation(moves).unwrap_or_default().bytes().filter(u8::is_ascii_uppercase).count();
                Word::CheckSolved.with(&[&moves.len(), &pushes])
            }
            (_, Some(Outcome::Unsolvable)) => Word::HintUnsolvable.text().to_owned(),
            (_, Some(Outcome::GaveUp)) => Word::CheckGaveUp.text().to_owned(),
            _ if self.solver.is_some() => Word::Thinking.text().to_owned(),
            _ => Word::CheckWalk.text().to_owned(),
        };
        let share = self.solution().map(|_| Button::tool(Word::Share, "share"));
        let rows = vec![
            Row::Buttons([button(Title::Island, self.island.is_ok())].into_iter().chain(share).collect()),
            Row::Text(island),
            button(Title::Tactics, self.battle.is_ok()).into(),
            Row::Text(
                self.battle
                    .as_ref()
                    .map_or_else(|finding| describe(*finding), |battle| Word::CheckBattle.with(&[&battle.units.len()])),
            ),
            Row::Buttons([Title::Pong, Title::Slide].map(|game| button(game, true).lit(false)).to_vec()),
        ];
        ui.dialog(Word::PlayIt.text(), rows);
    }

    fn is_moving(&self) -> bool {
        self.solver.is_some()
    }
}
