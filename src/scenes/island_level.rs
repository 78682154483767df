//! Playing one level of Island, with hints, the mark of a dead end, and a ghost to race.

use super::{Next, Route, Scene};
use crate::formats::share::Shared;
use crate::formats::sokoban;
use crate::kit::layout::Layout;
use crate::kit::pieces::chip_art;
use crate::kit::prelude::*;
use crate::kit::reel::Picture;
use crate::kit::shelf::{self, BESTS, Best, Bests, Shelf};
use crate::kit::walker::Walker;
use crate::kit::workshop;
use crate::rules::chips::Chip;
use crate::rules::island::Island;
use crate::rules::island::solver::{Advice, Hint, Outcome, Plan, Solver, first_act};
use std::rc::Rc;

/// The work spent after each push on proving that the level is lost.
const DEAD_END_WORK: u64 = 150_000;

enum Coaching {
    None,
    Thinking(Box<Hint>),
    Given(Advice),
}

pub struct Level {
    shelf: Rc<Shelf>,
    index: usize,
    walker: Walker,
    best: Option<Best>,
    par: Option<u32>,
    /// Known ways to win: the one that came with the level, and the last hint's.
    plans: Vec<Plan>,
    coaching: Coaching,
    watch: Option<Solver>,
    lost: bool,
    /// The author's solution, which takes a step for each of the player's.
    ghost: Option<Island>,
    /// The win has been seen and recorded.
    celebrated: bool,
}

impl Level {
    pub fn new(shelf: Rc<Shelf>, index: usize, cx: &mut Cx) -> Level {
        let (start, id) = (shelf.island(index).expect("only sound levels are entered"), shelf.level_id(index));
        let plans = Vec::from_iter(shelf.solution(index).map(|moves| (start.clone(), moves)));
        let mut walker = Walker::new(Some(format!("island.play.{id}")), start, cx);
        if walker.now().is_won() {
            cx.silently(|cx| walker.update(&Input::Button(Word::Restart), cx));
        }
        if !shelf.is_single() {
            cx.store.save(shelf::PLACE, &(&shelf.id, index));
        }
        let (best, par) = (cx.store.load::<Bests>(BESTS).and_then(|bests| bests.get(&id).copied()), shelf.par(index));
        let mut level = Level {
            shelf,
            index,
            walker,
            best,
            par,
            plans,
            coaching: Coaching::None,
            watch: None,
            lost: false,
            ghost: None,
            celebrated: false,
        };
        level.changed(true, cx);
        level
    }

    fn moves(&self) -> Vec<Dir> {
        self.walker.history.moves().copied().collect()
    }

    /// `pushed` is false if the hero only walked, which cannot save a lost level.
    fn changed(&mut self, pushed: bool, cx: &mut Cx) {
        let now = self.walker.now();
        (self.coaching, self.celebrated) = (Coaching::None, false);
        if pushed {
            self.lost = false;
            self.watch =
                (cx.settings.dead_ends && now.has_aim() && now.pushes > 0).then(|| Solver::new(now, DEAD_END_WORK));
        }
        if let (Some(ghost), Some((start, moves))) = (&mut self.ghost, self.plans.first()) {
            *ghost = start.clone();
            moves.iter().take(now.moves as usize).for_each(|dir| _ = ghost.play(dir));
        }
        if now.is_won() && now.moves > 0 {
            let (id, best) = (self.shelf.level_id(self.index), Best { moves: now.moves, pushes: now.pushes });
            let solution = Vec::from_iter(self.walker.history.start().notation(&self.moves()));
            cx.store.update(&shelf::solutions_key(&id), |solutions| shelf::keep_best(solutions, &solution));
            self.best = cx.store.update(BESTS, |bests| shelf::add_best(bests, &id, best)).get(&id).copied();
        }
    }

    fn hint(&mut self, cx: &mut Cx) {
        match std::mem::replace(&mut self.coaching, Coaching::None) {
            Coaching::Thinking(_) => {}
            Coaching::Given(Advice::Go(moves)) => {
                let steps = first_act(self.walker.now(), &moves);
                self.walker.play(steps, cx);
                self.changed(true, cx);
            }
            Coaching::Given(Advice::Undo(steps)) => {
                (0..steps).for_each(|_| _ = self.walker.update(&Input::Button(Word::Undo), cx));
                self.changed(true, cx);
            }
            _ if self.walker.now().has_aim() && !self.walker.now().is_won() => {
                self.coaching = Coaching::Thinking(Hint::new(&self.walker.history, self.plans.clone()).into());
            }
            _ => {}
        }
    }

    fn think(&mut self, cx: &mut Cx) {
        if let Coaching::Thinking(hint) = &mut self.coaching {
            if let Some(advice) = slice(|| hint.advance()) {
                if let Advice::Go(moves) = &advice {
                    self.plans.truncate(self.par.is_some().into());
                    self.plans.push((self.walker.now().clone(), moves.clone()));
                }
                cx.sound("hint");
                self.coaching = Coaching::Given(advice);
            }
        } else if let Some(outcome) = self.watch.as_mut().and_then(|solver| slice(|| solver.advance())) {
            (self.lost, self.watch) = (outcome == Outcome::Unsolvable, None);
        }
    }

    /// The player's best solutions and the one that came with the level, where they still win.
    fn solutions(&self, cx: &mut Cx) -> Vec<(Word, Vec<Dir>)> {
        let own: Vec<String> =
            cx.store.load(&shelf::solutions_key(&self.shelf.level_id(self.index))).unwrap_or_default();
        let own = [Word::FewestMoves, Word::FewestPushes]
            .into_iter()
            .zip(own)
            .filter_map(|(name, text)| Some((name, sokoban::moves(&text)?)));
        let mut all: Vec<_> =
            own.chain(self.shelf.solution(self.index).map(|moves| (Word::AuthorsSolution, moves))).collect();
        all.retain(|(_, moves)| self.walker.history.start().is_solved_by(moves));
        all.dedup_by(|later, first| later.1 == first.1);
        all
    }

    fn command(&mut self, word: Word, cx: &mut Cx) -> Next {
        let start = self.walker.history.start().clone();
        let mut map = start.to_map();
        map.name = self.shelf.level_title(self.index);
        match word {
            Word::Hint => self.hint(cx),
            Word::Ghost if self.par.is_some() => {
                self.ghost = self.ghost.is_none().then_some(start);
                self.changed(false, cx);
            }
            Word::Copy => {
                let (board, moves) =
                    (sokoban::rows_of(&start).unwrap_or_default(), start.notation(&self.moves()).unwrap_or_default());
                cx.requests.push(Request::Copy(if moves.is_empty() || board.is_empty() {
                    board + &moves
                } else {
                    format!("{board}\n{moves}\n")
                }));
                cx.say(Word::Copied.text());
            }
            Word::CopyMoves => {
                cx.requests.push(Request::Copy(start.notation(&self.moves()).unwrap_or_default()));
                cx.say(Word::Copied.text());
            }
            Word::Replay => {
                return Some(self.solutions(cx))
                    .filter(|all| !all.is_empty())
                    .map_or(Next::Stay, |all| Next::Go(Route::Replay(start, all)));
            }
            Word::Share => {
                let own = self.solutions(cx).into_iter().find(|(name, _)| *name != Word::AuthorsSolution);
                return Next::Go(Route::Share(Shared::Level(map, own.map(|(_, moves)| moves).unwrap_or_default())));
            }
            Word::EditCopy => return Next::Go(Route::Builder(workshop::add(map, cx))),
            Word::AsPicture => return Next::Go(Route::Slide(Some(Picture::Level(start, self.moves())))),
            Word::About => cx.say(self.shelf.credits(self.index).chars().take(400).collect::<String>()),
            Word::Next => {
                let next = self.shelf.next_unsolved(&cx.store.load(BESTS).unwrap_or_default(), Some(self.index));
                return next.map_or(Next::Back(None), |next| Next::Swap(Route::Level(self.shelf.clone(), next)));
            }
            _ => {}
        }
        Next::Stay
    }

    fn tip(&self, device: Device) -> Option<String> {
        let now = self.walker.now();
        Some(match &self.coaching {
            Coaching::Thinking(_) => Word::Thinking.text().to_owned(),
            Coaching::Given(Advice::Go(_)) => Word::HintGo.on(device).to_owned(),
            Coaching::Given(Advice::Undo(steps)) => Word::HintUndo.with(&[steps]),
            Coaching::Given(Advice::Unsolvable) => Word::HintUnsolvable.text().to_owned(),
            Coaching::Given(Advice::TooHard) => Word::HintTooHard.text().to_owned(),
            _ if self.walker.picked() == Some(Chip::Barrel) => Word::TipBarrel.text().to_owned(),
            _ if self.walker.picked().is_some() && self.index < 2 => Word::TipHaul.text().to_owned(),
            _ if self.lost && self.index < 4 => Word::TipLost.text().to_owned(),
            _ if now.moves > 0 => return None,
            _ if self.shelf.is_single() => Word::SolvableIn.with(&[&self.plans.first()?.1.len()]),
            _ if self.index == 0 => {
                if now.goals().is_empty() { Word::TipExit } else { Word::TipPush }.on(device).to_owned()
            }
            _ => return None,
        })
    }

    fn marks(&self, layout: &mut Layout) {
        let now = self.walker.now();
        if let Coaching::Given(Advice::Go(moves)) = &self.coaching {
            let (mut walked, steps) = (now.clone(), first_act(now, moves));
            for dir in &steps[..steps.len().saturating_sub(1)] {
                walked.play(dir);
                layout.overlay("dot", walked.hero, colour::GOLD);
            }
            for &dir in steps.last().into_iter() {
                let nudge = 1.0 + 0.1 * ((layout.time * 4.0) as usize % 2) as f32;
                layout
                    .figure(art("arrow").frame(dir as usize), xy(walked.hero) + xy(dir.offset()) * nudge, 4.0)
                    .depth = i64::MAX;
            }
        }
        if self.lost {
            layout.figure(art("cross").frame(0), self.walker.stand.view.hero_cell(), 20.0).depth = i64::MAX;
        }
        if let Some(ghost) = &self.ghost {
            for (at, chip) in ghost
                .field
                .chips
                .iter()
                .filter_map(|(at, chip)| Some((at, (*chip)?)))
                .filter(|&(at, _)| now.field.chip(at).is_none())
            {
                layout.figure(chip_art(chip, layout.view.is_isometric()).frame(0), xy(at), 0.0).tint =
                    colour::SKY.with_alpha(0.4);
            }
            layout.character(art("hero_down").frame(0), xy(ghost.hero), 1.0).tint = colour::SKY.with_alpha(0.6);
        }
    }
}

impl Scene for Level {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let pushes = self.walker.now().pushes;
        if self.walker.update(input, cx) {
            self.changed(pushes != self.walker.now().pushes || matches!(input, Input::Button(_)), cx);
        }
        match input {
            Input::Button(word) => return self.command(*word, cx),
            Input::Text(_, text) => {
                // Pasted moves go on from here if they can, and otherwise from the start.
                let moves = sokoban::moves(text).unwrap_or_default();
                if self.walker.now().notation(&moves).is_none()
                    && self.walker.history.start().notation(&moves).is_some()
                {
                    self.walker.update(&Input::Button(Word::Restart), cx);
                }
                if !self.walker.play(&moves, cx) {
                    cx.say(Word::MovesDoNotFit.text());
                }
                self.changed(true, cx);
            }
            Input::Tick(_) => self.think(cx),
            _ => {}
        }
        let (now, view) = (self.walker.history.now(), &mut self.walker.stand.view);
        if now.is_won() && !view.is_busy() && !std::mem::replace(&mut self.celebrated, true) {
            cx.sound("win");
            view.effects.confetti(view.hero());
            return Next::Tell(Input::Pick(Word::Solved, now.pushes as i32));
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let (now, history) = (self.walker.now(), &self.walker.history);
        hud::top(
            ui,
            Word::Pause,
            &self.shelf.level_title(self.index),
            &Word::MovesAndPushes.with(&[&now.moves, &now.pushes]),
        );
        if self.celebrated {
            let mut rows = vec![Row::Figure(
                Word::Pushes.text().to_owned(),
                self.par.map_or(now.pushes.to_string(), |par| Word::WithPar.with(&[&now.pushes, &par])),
            )];
            rows.extend(self.best.map(|best| {
                Row::Figure(Word::Best.text().to_owned(), Word::MovesAndPushes.with(&[&best.moves, &best.pushes]))
            }));
            let tools = [
                (Word::Restart, "restart"),
                (Word::Replay, "film"),
                (Word::Share, "share"),
                (Word::AsPicture, "picture"),
            ];
            let next = Button::new(Word::Next).icon("next").lit(true);
            rows.push(Row::Buttons(
                tools.map(|(word, icon)| Button::tool(word, icon)).into_iter().chain([next]).collect(),
            ));
            ui.subject = self.walker.stand.camera.to_screen(self.walker.stand.view.hero());
            ui.banner(
                if self.par.is_some_and(|par| now.pushes <= par) { Word::Perfect } else { Word::Solved }.text(),
                rows,
            );
            return;
        }
        let mut tools = hud::undo_redo(history);
        tools[0].lit = self.lost;
        tools.push(Button::tool(Word::Restart, "restart").enabled(history.can_restart()));
        tools.push(
            Button::tool(Word::Hint, "hint").enabled(now.has_aim()).lit(!matches!(self.coaching, Coaching::None)),
        );
        tools.extend(
            (self.shelf.is_single() && self.par.is_some())
                .then(|| Button::tool(Word::Ghost, "players").key('g').lit(self.ghost.is_some())),
        );
        hud::tools(ui, tools);
        self.tip(ui.device).into_iter().for_each(|tip| hud::tip(ui, &tip));
        if self.walker.stand.view.view.is_isometric() {
            hud::compass(ui);
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        self.walker.draw(gfx, &|layout| self.marks(layout));
    }

    fn is_moving(&self) -> bool {
        self.walker.is_moving() || self.watch.is_some() || matches!(self.coaching, Coaching::Thinking(_))
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        let mut items = vec![
            Button::new(Word::Replay).icon("film").enabled(self.best.is_some() || self.par.is_some()),
            Button::new(Word::Share).icon("share"),
            Button::new(Word::Copy)
                .label(Word::CopyLevel.text())
                .enabled(sokoban::rows_of(self.walker.history.start()).is_some()),
            Button::new(Word::CopyMoves).enabled(self.walker.now().moves > 0),
            Button::new(Word::PasteHere).icon("paste"),
            Button::new(Word::EditCopy).icon("brush"),
        ];
        items.extend((!self.shelf.credits(self.index).is_empty()).then(|| Button::new(Word::About)));
        Some(items)
    }
}
