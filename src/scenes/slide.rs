//! Playing Slide: the shuffle, the tiles under the finger, the timer and the coach.

use super::{Next, Route, Scene};
use crate::formats::share::Shared;
use crate::formats::{fingerprint, save};
use crate::kit::board_view::{BoardView, SlideChoice, clock};
use crate::kit::effects::Effects;
use crate::kit::gallery;
use crate::kit::input::Key;
use crate::kit::prelude::*;
use crate::kit::progress::SLIDE_RECORDS;
use crate::kit::projector::Projector;
use crate::kit::reel::{Picture, has_twins};
use crate::rules::slide::coach::Coach;
use crate::rules::slide::records::{Records, Solve};
use crate::rules::slide::{Board, Shuffle};
use serde::{Deserialize, Serialize};

/// The whole picture is seen for a moment, and then the shuffle, slowly at first.
const SHOW_WHOLE: f32 = 0.9;
const SHUFFLE_SECONDS: f32 = 1.5;
const DEMONSTRATION_STEP: f32 = 0.14;
/// How far a dragged tile must go to stay there, in cells.
const COMMITTED: f32 = 0.3;
/// Times on 4×4, in milliseconds, that earn the silver and the gold medal.
const MEDAL_TIMES: [u32; 2] = [180_000, 60_000];

/// One try at one shuffle.
#[derive(Clone, Serialize, Deserialize)]
struct Attempt {
    id: u64,
    start: Board,
    seconds: f64,
    /// It is an unhelped try at a full shuffle of the player's own, so it counts as a record.
    fair: bool,
    /// The coach has played its solution, or a part of it, since the first move.
    #[serde(default)]
    shown: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    history: History<Board>,
    /// This one last, after the one that Undo can still return to.
    attempts: Vec<Attempt>,
}

#[derive(Clone, Copy, PartialEq)]
enum Coaching {
    Off,
    Hint(Option<Dir>),
    /// It plays the solution, with this long until the next move.
    Showing(f32),
}

pub struct Slide {
    key: String,
    saved: Saved,
    /// A board from elsewhere keeps its shuffle, and may bring its author's solution to race.
    challenge: Option<Vec<Dir>>,
    view: BoardView,
    projector: Projector,
    effects: Effects,
    coach: Coach,
    coaching: Coaching,
    shuffle: Option<(Shuffle, f32)>,
    /// The cell that a press began on, and where.
    grip: Option<(Pos, Vec2)>,
    area: Rect,
    running: bool,
    peeking: bool,
    covered: bool,
}

impl Slide {
    pub fn new(challenge: Option<(Board, Vec<Dir>)>, picture: Option<Picture>, cx: &mut Cx) -> Slide {
        let key = challenge
            .as_ref()
            .map_or("slide.game".to_owned(), |(board, _)| format!("slide.game.{}", fingerprint(&save::write(board))));
        let stored = cx.store.load::<Saved>(&key).map(|saved| Saved { history: saved.history.verified(), ..saved });
        let (is_new, start) = (
            stored.is_none(),
            challenge.as_ref().map_or(Board::solved(SlideChoice::load(cx).size), |(board, _)| board.clone()),
        );
        let saved = stored.unwrap_or_else(|| Saved { history: History::new(start), attempts: Vec::new() });
        let mut slide = Slide {
            key,
            view: BoardView::new(saved.history.now()),
            saved,
            challenge: challenge.map(|(_, ghost)| ghost),
            projector: Projector::new(picture, cx),
            effects: Effects::new(1.0),
            coach: Coach::default(),
            coaching: Coaching::Off,
            shuffle: None,
            grip: None,
            area: Rect::default(),
            running: false,
            peeking: false,
            covered: false,
        };
        if is_new && slide.challenge.is_none() {
            slide.begin(cx);
            slide.saved.history = History::new(slide.board().clone());
            cx.store.save(&slide.key, &slide.saved);
        }
        slide.attempt();
        slide
    }

    fn board(&self) -> &Board {
        self.saved.history.now()
    }

    fn moves(&self) -> Vec<Dir> {
        self.saved.history.moves().copied().collect()
    }

    fn attempt(&mut self) -> &mut Attempt {
        let (start, attempts) = (self.saved.history.start(), &mut self.saved.attempts);
        let known = attempts.iter().rposition(|attempt| attempt.start == *start).map(|index| attempts.remove(index));
        attempts.push(known.unwrap_or_else(|| Attempt {
            id: 0,
            start: start.clone(),
            seconds: 0.0,
            fair: false,
            shown: false,
        }));
        attempts.last_mut().expect("it was just pushed")
    }

    fn milliseconds(&self) -> u32 {
        self.saved.attempts.last().map_or(0, |attempt| (attempt.seconds * 1000.0) as u32)
    }

    fn begin(&mut self, cx: &mut Cx) {
        let (SlideChoice { size, light }, id) = (SlideChoice::load(cx), cx.rng.bits());
        let shuffle = Shuffle::new(size, light, id);
        let start = shuffle.clone().finished();
        let (played, attempts) = (self.saved.history.can_restart(), &mut self.saved.attempts);
        attempts.drain(..attempts.len().saturating_sub(if played { 1 } else { 3 }));
        attempts.push(Attempt { id, start: start.clone(), seconds: 0.0, fair: !light, shown: false });
        self.saved.history.begin(start);
        self.changed(cx);
        (self.view, self.shuffle, self.running) = (BoardView::new(&shuffle.board), Some((shuffle, -SHOW_WHOLE)), false);
        self.offer_numbers(cx);
    }

    fn offer_numbers(&self, cx: &mut Cx) {
        let is_own = !matches!(self.projector.reel.picture, Picture::Scene(_));
        if is_own
            && !cx.settings.numbers
            && self.projector.reel.glimpse().is_some_and(|glimpse| has_twins(&glimpse, self.board().size()))
        {
            cx.say(Word::TilesAlike.text());
        }
    }

    fn changed(&mut self, cx: &mut Cx) {
        self.attempt();
        self.view.show(self.saved.history.now());
        (self.shuffle, self.view.whole) = (None, self.board().is_solved());
        self.running = !self.view.whole && self.milliseconds() > 0;
        if self.view.whole || matches!(self.coaching, Coaching::Hint(_)) {
            self.coaching = Coaching::Off;
        }
        cx.store.save(&self.key, &self.saved);
    }

    fn slide(&mut self, moves: &[Dir], cx: &mut Cx) -> Next {
        if self.board().is_solved() || moves.is_empty() {
            return Next::Stay;
        } else if !self.saved.history.play(moves) {
            cx.sound("bump");
            return Next::Stay;
        }
        cx.sound("slide");
        let (showing, is_first) = (matches!(self.coaching, Coaching::Showing(_)), self.moves().len() == moves.len());
        self.attempt().shown = showing || (self.attempt().shown && !is_first);
        self.changed(cx);
        self.running = !self.view.whole;
        if !self.view.whole {
            return Next::Stay;
        }
        cx.sound("win");
        self.effects.confetti(self.area.center());
        let (size, milliseconds, moves) = (self.board().size(), self.milliseconds(), self.moves().len() as u32);
        let Attempt { id, fair, shown, .. } = *self.attempt();
        if fair {
            let solve = Solve { id, when: crate::platform::now() as u64, size, milliseconds, moves };
            cx.store.update(SLIDE_RECORDS, |records: &mut Records| records.add([solve]));
            let earned = [size.x * size.y >= 9]
                .into_iter()
                .chain(MEDAL_TIMES.map(|limit| size == pos(4, 4) && milliseconds < limit));
            earned.enumerate().filter(|(_, earned)| *earned).for_each(|(tier, _)| cx.award(Title::Slide, tier));
        }
        if shown { Next::Stay } else { Next::Tell(Input::Pick(Word::Solved, moves as i32)) }
    }

    /// The moves of the run that is gripped, and how far the pointer has taken it, in cells.
    fn dragged(&self, to: Vec2) -> Option<(Vec<Dir>, f32)> {
        let (cell, from) = self.grip?;
        let run = self.board().run(cell);
        let travel = ((to - from) / self.area.size() * xy(self.board().size())).dot(xy(run.first()?.offset()));
        Some((run, travel.clamp(0.0, 1.0)))
    }

    fn cell_at(&self, at: Vec2) -> Pos {
        let cell = ((at - self.area.point()) / self.area.size() * xy(self.board().size())).floor();
        pos(cell.x as i32, cell.y as i32)
    }

    fn tick(&mut self, seconds: f32, cx: &mut Cx) -> Next {
        if self.projector.advance(seconds, cx) {
            self.offer_numbers(cx);
        }
        self.effects.motion = cx.settings.motion;
        self.effects.advance(seconds);
        self.view.advance(seconds);
        let held = cx.controls.contacts().next().is_some() && self.peeking;
        (self.peeking, self.view.numbers) = (held || cx.controls.is_held(Key::Letter('p')), cx.settings.numbers);
        if self.running {
            self.attempt().seconds += f64::from(seconds);
        }
        if let Some((shuffle, age)) = &mut self.shuffle {
            if (*age..*age + seconds).contains(&0.0) {
                cx.sound("shuffle");
            }
            *age += seconds;
            let part = (*age / SHUFFLE_SECONDS).clamp(0.0, 1.0);
            shuffle.advance_to((part * 14.0 + part.powi(12) * shuffle.length as f32) as usize);
            self.view.show(&shuffle.board);
            self.view.whole = *age < 0.0;
            if part == 1.0 {
                self.shuffle = None;
                self.view.show(self.saved.history.now());
            }
        }
        let board = self.saved.history.now();
        match &mut self.coaching {
            Coaching::Hint(hint @ None) => {
                *hint = slice(|| self.coach.solve(board)).and_then(|moves| moves.first().copied())
            }
            Coaching::Showing(wait) if *wait > 0.0 => *wait -= seconds,
            Coaching::Showing(wait) => {
                let Some(moves) = slice(|| self.coach.solve(board)) else { return Next::Stay };
                *wait = DEMONSTRATION_STEP * (40.0 / moves.len() as f32).min(1.0);
                return self.slide(&moves[..1], cx);
            }
            _ => {}
        }
        Next::Stay
    }

    fn command(&mut self, word: Word, cx: &mut Cx) -> Next {
        match word {
            Word::Hint | Word::ShowMe if !self.board().is_solved() => {
                self.attempt().fair = false;
                self.coaching = match (word, self.coaching) {
                    (Word::Hint, Coaching::Hint(Some(dir))) => {
                        let next = self.slide(&[dir], cx);
                        self.coaching = if self.view.whole { Coaching::Off } else { Coaching::Hint(None) };
                        return next;
                    }
                    (Word::Hint, Coaching::Off) => Coaching::Hint(None),
                    (Word::ShowMe, Coaching::Off | Coaching::Hint(_)) => Coaching::Showing(0.0),
                    _ => Coaching::Off,
                };
            }
            Word::Peek => self.peeking = true,
            Word::Numbers => cx.change_settings(|now| now.numbers ^= true),
            Word::Start if self.challenge.is_none() => self.begin(cx),
            Word::NewBoard => return Next::Go(Route::SlideSetup),
            Word::Picture => return Next::Go(Route::SlidePictures),
            Word::Records => return Next::Go(Route::SlideRecords(self.board().clone(), self.moves())),
            Word::Share => {
                let solution = Some(self.moves()).filter(|_| self.board().is_solved());
                return Next::Go(Route::Share(Shared::Board(
                    self.saved.history.start().clone(),
                    solution.unwrap_or_default(),
                )));
            }
            _ if cx.time_travel(word, &mut self.saved.history) => {
                self.coaching = Coaching::Off;
                self.changed(cx);
            }
            _ => {}
        }
        Next::Stay
    }

    /// The author's board after as many moves as the player has made, as a small plan.
    fn ghost_widgets(&self, ui: &mut Ui, solution: &[Dir]) {
        let (mut ghost, made) = (self.saved.history.start().clone(), self.moves().len());
        solution.iter().take(made).for_each(|dir| _ = ghost.play(dir));
        let (side, corner) = ((30.0 / xy(ghost.size()).max_element()).floor(), vec2(6.0, 36.0));
        ui.add(Rect::at(corner, xy(ghost.size()) * side - 1.0).inset(-2.0), Widget::Fill(colour::INK));
        for (at, &tile) in ghost.tiles().iter().filter(|(_, tile)| **tile != 0) {
            ui.add(
                Rect::at(corner + xy(at) * side, Vec2::splat(side - 1.0)),
                Widget::Fill(if ghost.home(tile) == at { colour::GOLD } else { colour::SLATE }),
            );
        }
        hud::tip(
            ui,
            &if made == 0 {
                Word::SolvableIn.with(&[&solution.len()])
            } else {
                Word::GhostLeft.with(&[&solution.len().saturating_sub(made)])
            },
        );
    }
}

impl Scene for Slide {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let room = hud::board_area(&cx.screen, self.projector.reel.size()).inset(GAP);
        self.area = Rect::around(room.center(), self.projector.reel.fit(room.size(), cx.screen.scale));
        match *input {
            Input::Tick(seconds) => return self.tick(seconds, cx),
            Input::Button(word) => return self.command(word, cx),
            Input::Picture(ref picture) => self.projector.show((**picture).clone(), true, cx),
            Input::Return => (self.covered, self.running) = (false, self.milliseconds() > 0 && !self.view.whole),
            Input::Leave if self.running => {
                (self.running, self.covered) = (false, true);
                cx.store.save(&self.key, &self.saved);
                return Next::Go(Route::Pause { items: self.pause_items().unwrap_or_default(), nested: false });
            }
            // The first input during the shuffle only ends it, since the board was not yet to be seen.
            Input::Arrow(_) | Input::Press(_) if self.shuffle.is_some() => self.changed(cx),
            Input::Arrow(dir) => {
                self.coaching = Coaching::Off;
                return self.slide(&[if cx.settings.arrows_move_gap { dir.opposite() } else { dir }], cx);
            }
            Input::Press(at) if !self.view.whole => {
                (self.grip, self.coaching) = (Some((self.cell_at(at), at)), Coaching::Off)
            }
            Input::Drag(to) => {
                self.view.held = self.dragged(to).map(|(run, travel)| {
                    let cells = std::iter::successors(Some(self.board().gap()), |&cell| Some(cell - run[0]))
                        .skip(1)
                        .take(run.len());
                    (cells.map(|cell| self.board().tiles()[cell]).collect(), xy(run[0].offset()) * travel)
                });
            }
            Input::Release(to) => {
                let tapped = self.grip.is_some_and(|(_, from)| from.distance(to) < 6.0);
                let run = self.dragged(to).filter(|(_, travel)| tapped || *travel > COMMITTED);
                (self.grip, self.view.held) = (None, None);
                return self.slide(&run.map(|(run, _)| run).unwrap_or_default(), cx);
            }
            Input::Abort => (self.grip, self.view.held) = (None, None),
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let (size, moves, own) = (self.board().size(), self.moves().len(), self.challenge.is_none());
        let status = format!("{}  {}", clock(self.milliseconds()), Word::MoveCount.with(&[&moves]));
        hud::top(ui, Word::Pause, &format!("{} {}×{}", Word::Slide.text(), size.x, size.y), &status);
        let mut tools = vec![Button::tool(Word::Undo, "undo").enabled(self.saved.history.can_undo())];
        if self.board().is_solved() {
            tools.extend([
                Button::tool(Word::Records, "chart"),
                Button::tool(Word::Share, "share"),
                Button::tool(Word::Picture, "picture"),
            ]);
            tools.push(if own {
                Button::tool(Word::NewBoard, "shuffle").key('n').lit(true)
            } else {
                Button::tool(Word::Restart, "restart")
            });
            hud::tools(ui, tools);
            if self.saved.attempts.last().is_some_and(|attempt| attempt.shown) {
                return hud::tip(ui, &Word::ShownIn.with(&[&moves]));
            }
            return hud::tip(ui, &Word::SolvedIn.with(&[&clock(self.milliseconds()), &moves]));
        }
        tools.push(Button { repeats: true, ..Button::tool(Word::Peek, "eye").key('p') });
        tools.push(Button::tool(Word::Numbers, "numbers").key('t').lit(self.view.numbers));
        tools.push(Button::tool(Word::Hint, "hint").lit(self.coaching != Coaching::Off));
        tools.push(Button::tool(Word::Picture, "picture"));
        tools.push(if own {
            Button::tool(Word::NewBoard, "shuffle").key('n')
        } else {
            Button::tool(Word::Restart, "restart")
        });
        hud::tools(ui, tools);
        match (self.coaching, &self.challenge) {
            _ if self.projector.is_opening() => hud::tip(ui, Word::Opening.text()),
            (Coaching::Hint(None), _) => hud::tip(ui, Word::Thinking.text()),
            (Coaching::Hint(Some(dir)), _) => {
                let cell = (xy(self.board().gap() - dir) + 0.5) * self.area.size() / xy(size);
                ui.add(
                    Rect::around(self.area.point() + cell, art("arrow").size() * 2.0),
                    Widget::Sprite(art("arrow").frame(dir as usize)),
                );
                let place = hud::area(&ui.screen).cut_bottom(ui.screen.button);
                ui.button(Rect { w: 70.0, ..place }, Button::new(Word::ShowMe).key('m'));
            }
            (_, Some(solution)) if !solution.is_empty() => self.ghost_widgets(ui, solution),
            _ if moves == 0 && self.shuffle.is_none() && !self.saved.history.can_undo() => {
                hud::tip(ui, Word::TipSlide.on(ui.device))
            }
            _ => {}
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
        gfx.fill(self.area.inset(-3.0).offset(vec2(2.0, 4.0)), colour::SHADOW);
        gfx.nine_slice(art("frame").frame(0), self.area.inset(-4.0), WHITE);
        if self.covered {
            gfx.fill(self.area, colour::NIGHT);
        } else {
            self.view.draw(gfx, &self.projector.reel, self.area, self.peeking);
        }
        self.effects.draw(gfx);
    }

    fn is_moving(&self) -> bool {
        let coaching = !matches!(self.coaching, Coaching::Off | Coaching::Hint(Some(_)));
        self.running
            || self.peeking
            || coaching
            || self.shuffle.is_some()
            || self.projector.is_moving()
            || self.view.is_moving()
            || self.effects.is_moving()
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        Some(vec![
            Button::new(Word::Restart).icon("restart").enabled(self.saved.history.can_restart()),
            Button::new(Word::ShowMe).icon("hint").enabled(!self.board().is_solved()),
            Button::new(Word::Records).icon("chart"),
            Button::new(Word::Share).icon("share"),
        ])
    }
}
