//! Fighting a battle: picking units, previewing orders, and the computer's turn.

use super::{Next, Route, Scene};
use crate::formats::chapter;
use crate::formats::share::Shared;
use crate::grid::Grid;
use crate::kit::battle_panels;
use crate::kit::fight::{self, Fight, Theatre};
use crate::kit::input::Key;
use crate::kit::layout::Layout;
use crate::kit::prelude::*;
use crate::kit::progress::CAMPAIGN;
use crate::kit::reel::Picture;
use crate::rules::ordered::sort_by_rank;
use crate::rules::tactics::campaign::{Campaign, Chapter, Difficulty, Victory};
use crate::rules::tactics::opponent::{best_stand, next_orders};
use crate::rules::tactics::{Action, Battle, Order, Side, UnitId};

/// How fast the computer's turn is shown, and how fast once the player hurries it.
const FOE_PACE: f32 = 1.4;
const HURRIED: f32 = 6.0;

/// What choosing a cell would do.
struct Preview {
    cell: Pos,
    orders: Vec<Order>,
    stand: Pos,
    route: Vec<Dir>,
    /// The battle just after the action, if there is one.
    after: Option<Battle>,
}

pub struct Battlefield {
    fight: Fight,
    chapter: Option<(usize, Chapter)>,
    history: History<Battle>,
    theatre: Theatre,
    picked: Option<UnitId>,
    /// The action that is being aimed. With none, a cell is a move and an enemy an attack.
    aiming: Option<Action>,
    /// The cells that it can be aimed at this turn.
    targets: Vec<Pos>,
    cursor: Option<Pos>,
    preview: Option<Preview>,
    danger: Option<Grid<bool>>,
    dragging: Option<Vec2>,
    /// The end has been seen, with what it earned in the campaign.
    ended: Option<Option<Victory>>,
}

impl Battlefield {
    pub fn new(fight: Fight, cx: &mut Cx) -> Battlefield {
        let mut history = History::new(fight.start.clone());
        if fight.replay.is_empty() {
            history = cx.store.resume(&fight.key(), || fight.start.clone());
            if fight.chapter.is_some() || fight.start.map.name.is_empty() {
                cx.store.save(fight::PLACE, &fight);
            }
        }
        let named =
            |name: &String| chapter::campaign().into_iter().enumerate().find(|(_, chapter)| chapter.titles[0] == *name);
        let (chapter, theatre) =
            (fight.chapter.as_ref().and_then(|(name, ..)| named(name)), Theatre::new(history.now(), cx));
        let (picked, aiming, targets, cursor, preview, danger, dragging, ended) = Default::default();
        Battlefield {
            fight,
            chapter,
            history,
            theatre,
            picked,
            aiming,
            targets,
            cursor,
            preview,
            danger,
            dragging,
            ended,
        }
    }

    fn battle(&self) -> &Battle {
        self.history.now()
    }

    fn takes_orders(&self) -> bool {
        self.fight.replay.is_empty() && !self.battle().is_computers_turn() && self.battle().winner().is_none()
    }

    /// Picks a unit, or none, and works out what depends on that.
    fn pick(&mut self, unit: Option<UnitId>, aiming: Option<Action>) {
        let battle = self.history.now();
        (self.picked, self.aiming) = (unit.filter(|&id| battle.check(Order::Wait(id)).is_ok()), aiming);
        self.targets = self.picked.map(|id| targets(battle, id, aiming.unwrap_or(Action::Attack))).unwrap_or_default();
        if self.danger.is_some() {
            let threats: Vec<_> = battle
                .on_field()
                .filter(|(_, unit)| unit.side != self.player())
                .map(|(id, _)| battle.threat(id))
                .collect();
            self.danger = Some(Grid::from_fn(battle.map.size(), |at| threats.iter().any(|cells| cells[at])));
        }
        self.preview = None;
    }

    /// The side that the screen is on.
    fn player(&self) -> Side {
        if self.battle().opponent.is_some() { Side::Ally } else { self.battle().side }
    }

    fn point_at(&mut self, cell: Pos) {
        self.cursor = Some(cell).filter(|&cell| self.battle().map.contains(cell));
        if self.preview.as_ref().is_none_or(|preview| preview.cell != cell) {
            self.preview = self.picked.and_then(|id| self.foresee(id, cell));
        }
    }

    fn foresee(&self, id: UnitId, cell: Pos) -> Option<Preview> {
        let (battle, action) = (self.battle(), self.aiming.unwrap_or(Action::Attack));
        let (stand, orders, after) = if self.targets.contains(&cell) {
            let stand = best_stand(battle, id, action, cell)?;
            (stand, battle.orders(id, stand, Some((action, cell))), Some(battle.foresee(id, stand, action, cell)))
        } else {
            battle.check(Order::Move(id, cell)).ok().filter(|()| self.aiming.is_none())?;
            (cell, vec![Order::Move(id, cell)], None)
        };
        Some(Preview { cell, orders, stand, route: battle.range(id).route(stand), after })
    }

    /// A click or a tap on a cell. A finger's first tap only previews.
    fn choose(&mut self, cell: Pos, cx: &mut Cx) {
        let seen = self.preview.as_ref().is_some_and(|preview| preview.cell == cell);
        self.point_at(cell);
        match self.preview.as_ref().map(|preview| preview.orders.clone()) {
            Some(orders) if seen || cx.controls.device != Device::Touch => self.give(&orders, cx),
            Some(_) => cx.sound("click"),
            None => {
                let unit = self.battle().unit_at(cell).filter(|&id| Some(id) != self.picked);
                self.pick(unit, None);
                cx.sound(if self.picked.is_some() { "select" } else { "click" });
            }
        }
    }

    fn give(&mut self, orders: &[Order], cx: &mut Cx) {
        let mut after = self.battle().clone();
        let done: Vec<_> = orders.iter().map_while(|&order| Some((order, after.give(order).ok()?))).collect();
        let (orders, events): (Vec<_>, Vec<_>) = done.into_iter().unzip();
        if self.history.play(&orders) {
            self.theatre.view.show(events.concat(), &after);
            self.changed(cx);
        }
    }

    fn changed(&mut self, cx: &mut Cx) {
        self.ended = None;
        self.pick(self.picked.filter(|&id| self.battle().unit(id).moved), None);
        if self.fight.replay.is_empty() {
            cx.store.save(&self.fight.key(), &self.history);
        }
    }

    /// Undo and Redo pass over the computer's turn. `again` says whether to go further still.
    fn travel(&mut self, word: Word, again: impl Fn(&Battle) -> bool, cx: &mut Cx) {
        let picked = self.picked;
        if cx.time_travel(word, &mut self.history) {
            while (self.battle().is_computers_turn() || again(self.battle())) && cx.time_travel(word, &mut self.history)
            {
            }
            self.theatre.view.jump_to(self.history.now());
            self.changed(cx);
            self.pick(picked, None);
        }
    }

    fn command(&mut self, word: Word, cx: &mut Cx) -> Next {
        let orders: Vec<_> = self.history.moves().copied().collect();
        match (word, self.picked) {
            (Word::Undo | Word::Redo | Word::Restart, _) => self.travel(word, |_| false, cx),
            (Word::Rewind, _) => {
                self.travel(Word::Undo, |battle| battle.units.iter().any(|unit| unit.moved || unit.acted), cx)
            }
            (Word::Danger, _) => {
                self.danger = self.danger.is_none().then(|| Grid::new(pos(1, 1), false));
                self.pick(self.picked, self.aiming);
            }
            (Word::Share, _) => {
                let replay = if self.battle().winner().is_some() { orders } else { Vec::new() };
                return Next::Go(Route::Share(Shared::Battle(self.history.start().clone().into(), replay)));
            }
            (Word::AsPicture, _) => {
                return Next::Go(Route::Slide(Some(Picture::Battle(self.history.start().clone(), orders))));
            }
            (Word::Play, _) => return Next::Swap(Route::Battle(Fight::skirmish(self.fight.start.clone()))),
            (Word::Next, _) => {
                [self.fight.key(), fight::PLACE.to_owned()].iter().for_each(|key| cx.store.put_bytes(key, None));
                let won = self
                    .chapter
                    .as_ref()
                    .zip(self.fight.chapter.as_ref())
                    .filter(|_| self.battle().winner() == Some(Side::Ally));
                return won.map_or(Next::Back(None), |((chapter, _), (_, difficulty, _))| {
                    Next::Swap(Route::Story { chapter: *chapter, difficulty: *difficulty, after: true })
                });
            }
            _ if !self.takes_orders() => {}
            (Word::EndTurn, _) => self.give(&[Order::EndTurn], cx),
            (Word::NextUnit, picked) => {
                let ready: Vec<_> = self.battle().ready().collect();
                let next =
                    ready.iter().find(|id| picked.is_some_and(|picked| id.0 > picked.0)).or(ready.first()).copied();
                self.pick(next, None);
                self.look(next.map(|id| self.battle().unit(id).at));
                cx.sound("select");
            }
            (Word::Move, picked) => self.pick(picked, None),
            (Word::Wait, Some(id)) => self.give(&[Order::Wait(id)], cx),
            (Word::Attack | Word::Skill | Word::Item, Some(id)) => {
                let action =
                    Action::ALL[[Word::Attack, Word::Skill].iter().position(|&other| other == word).unwrap_or(2)];
                // The button again confirms what it has shown.
                match self
                    .preview
                    .as_ref()
                    .filter(|_| self.aiming == Some(action))
                    .map(|preview| preview.orders.clone())
                {
                    Some(orders) => self.give(&orders, cx),
                    None => {
                        self.pick(Some(id), Some(action));
                        self.look(self.targets.first().copied());
                    }
                }
            }
            (Word::Cancel, Some(id)) if self.aiming.is_some() => self.pick(Some(id), None),
            (Word::Cancel, Some(id)) if matches!(orders.last(), Some(&Order::Move(mover, _)) if mover == id) => {
                self.travel(Word::Undo, |_| false, cx)
            }
            (Word::Cancel, _) => self.pick(None, None),
            _ => {}
        }
        Next::Stay
    }

    fn look(&mut self, cell: Option<Pos>) {
        if let Some(cell) = cell.filter(|&cell| self.battle().map.contains(cell)) {
            self.point_at(cell);
            self.theatre.look_at = Some(self.theatre.view.top(cell));
        }
    }

    /// Once all has been shown: the next order of the computer or of a replay, or the end.
    fn go_on(&mut self, cx: &mut Cx) -> Next {
        let battle = self.history.now();
        if let Some(&order) = self.fight.replay.get(self.history.moves().count()) {
            self.give(&[order], cx);
        } else if let Some(wits) =
            battle.opponent.filter(|_| battle.is_computers_turn() && self.fight.replay.is_empty())
        {
            self.theatre.view.pace = self.theatre.view.pace.max(FOE_PACE);
            self.give(&next_orders(battle, wits), cx);
        } else if self.ended.is_none() && !self.takes_orders() {
            let (won, turn) = (battle.winner() == Some(self.player()), battle.turn);
            cx.sound(if won { "win" } else { "lose" });
            self.ended = Some(if won { self.record(cx) } else { None });
            if won && self.fight.replay.is_empty() {
                self.theatre.view.effects.confetti(self.theatre.camera.centre);
                return Next::Tell(Input::Pick(Word::Solved, turn as i32));
            }
        } else {
            self.theatre.view.pace = 1.0;
        }
        Next::Stay
    }

    fn record(&self, cx: &mut Cx) -> Option<Victory> {
        let ((_, chapter), (name, difficulty, party)) = (self.chapter.as_ref()?, self.fight.chapter.as_ref()?);
        let victory = chapter.victory(*party, *difficulty, self.battle());
        let campaign = cx.store.update(CAMPAIGN, |campaign: &mut Campaign| campaign.record(name, victory.clone()));
        let all: Option<Vec<_>> =
            chapter::campaign().iter().map(|chapter| campaign.won(chapter).map(|won| won.difficulty)).collect();
        let earned = [true, all.is_some(), all.is_some_and(|all| all.iter().all(|&level| level == Difficulty::Hard))];
        (0..3).filter(|&tier| earned[tier]).for_each(|tier| cx.award(Title::Tactics, tier));
        Some(victory)
    }

    /// The first battle teaches the game, a line at a time.
    fn lesson(&self) -> Option<Word> {
        let battle = self.battle();
        let first = self.chapter.as_ref().is_some_and(|(index, _)| *index == 0)
            && self.takes_orders()
            && self.preview.is_none();
        let lesson = match self.picked.map(|id| battle.unit(id)) {
            None if battle.turn == 1 && battle.units.iter().all(|unit| !unit.acted) => Word::LessonPick,
            None if battle.turn == 1 => Word::LessonEndTurn,
            None if battle.turn == 2 => Word::LessonDanger,
            Some(_) if battle.turn > 2 => return None,
            Some(_) if !self.targets.is_empty() => Word::LessonAttack,
            Some(unit) if unit.moved => Word::LessonWait,
            Some(_) => Word::LessonMove,
            None => return None,
        };
        first.then_some(lesson)
    }

    fn marks(&self, layout: &mut Layout) {
        let battle = self.battle();
        for unit in battle.units.iter().filter(|unit| (1..=battle.turn + 1).contains(&unit.arrives)) {
            layout.overlay("outline", unit.at, colour::ORANGE);
            layout.figure(art("pointer").frame(0), xy(unit.at), 6.0).tint = colour::ORANGE;
        }
        if self.theatre.view.is_busy() || !self.takes_orders() {
            return;
        }
        let inspected = self
            .cursor
            .and_then(|cell| battle.unit_at(cell))
            .filter(|&id| self.picked.is_none() && battle.unit(id).side != battle.side);
        for cells in
            inspected.map(|id| battle.threat(id)).iter().chain(self.danger.iter().filter(|_| inspected.is_none()))
        {
            cells
                .iter()
                .filter(|&(at, threatened)| *threatened && battle.cost(at).is_some())
                .for_each(|(at, _)| layout.overlay("target", at, colour::RED.with_alpha(0.85)));
        }
        for stop in self
            .picked
            .filter(|&id| self.aiming.is_none() && !battle.unit(id).moved)
            .into_iter()
            .flat_map(|id| battle.stops(id))
        {
            layout.overlay("fill", stop, colour::BLUE.with_alpha(0.8));
            layout.overlay("outline", stop, colour::PAPER.with_alpha(0.6));
        }
        for &target in &self.targets {
            layout.overlay("fill", target, colour::ORANGE.with_alpha(0.75));
            layout.overlay("outline", target, colour::GOLD);
            if battle.unit_at(target).is_some() {
                layout.bracket(target, colour::GOLD);
            }
        }
        if let Some(unit) = self.picked.map(|id| battle.unit(id)) {
            layout.overlay("cursor", unit.at, colour::GOLD);
            if let Some(preview) = &self.preview {
                preview
                    .route
                    .iter()
                    .scan(unit.at, |at, &dir| Some(*at + dir).inspect(|next| *at = *next))
                    .for_each(|at| layout.overlay("dot", at, WHITE));
                if preview.stand != unit.at {
                    layout.ghost(|layout| {
                        layout.piece(preview.stand, crate::rules::map::Piece::Soldier(unit.side, unit.class))
                    });
                }
            }
        }
        if let Some(cell) = self.cursor {
            layout.overlay("cursor", cell, WHITE);
            let lift =
                if battle.unit_at(cell).is_some() { 38.0 } else { 14.0 } + ((layout.time * 3.0) as usize % 2) as f32;
            layout.figure(art("pointer").frame(0), xy(cell), lift).depth = i64::MAX;
        }
    }
}

/// The cells that a unit can aim an action at, from any cell that it can still reach.
fn targets(battle: &Battle, id: UnitId, action: Action) -> Vec<Pos> {
    let (unit, stops) = (battle.unit(id), battle.stops(id));
    let mut cells: Vec<_> = stops
        .iter()
        .flat_map(|&stop| battle.targets(id, stop, action).filter(move |&at| at != stop || stop == unit.at))
        .collect();
    sort_by_rank(&mut cells, |&at| {
        [battle.unit_at(at).is_none().into(), at.distance(unit.at), at.x, at.y]
            .into_iter()
            .fold(0, |rank, part| rank * 4096 + i64::from(part))
    });
    cells.dedup();
    cells
}

impl Scene for Battlefield {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.theatre.update(input, cx);
        match *input {
            Input::Tick(_) if !self.theatre.view.is_busy() => return self.go_on(cx),
            Input::Button(word) => return self.command(word, cx),
            Input::Cancel => return self.command(Word::Cancel, cx),
            Input::Press(at) => self.dragging = Some(at),
            Input::Drag(to) => {
                let by = self.dragging.filter(|from| cx.controls.has_strayed() && *from != to).map(|from| to - from);
                self.dragging = self.dragging.map(|from| if by.is_some() { to } else { from });
                by.into_iter().for_each(|by| self.theatre.update(&Input::Pan(by), cx));
            }
            Input::Tap(_) | Input::Confirm if !self.takes_orders() || self.theatre.view.shown.is_computers_turn() => {
                self.theatre.view.pace = HURRIED
            }
            Input::Hover(at) => self.point_at(self.theatre.cell_at(at)),
            Input::Tap(at) => {
                self.theatre.view.advance(f32::INFINITY, cx);
                self.choose(self.theatre.cell_at(at), cx);
            }
            Input::Confirm => match self.cursor {
                Some(cell) => self.choose(cell, cx),
                None => return self.command(Word::NextUnit, cx),
            },
            Input::Arrow(dir) => {
                let first = self.battle().ready().next().map(|id| self.battle().unit(id).at);
                self.look(self.cursor.map(|cell| cell + dir).or(first));
            }
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        let (battle, view, named) = (self.battle(), &self.theatre.view, self.chapter.is_some());
        let shown = &view.shown;
        let turn = shown.last_turn.map_or(shown.turn.to_string(), |last| format!("{}/{last}", shown.turn.min(last)));
        hud::top(ui, Word::Pause, fight::aim_word(battle).text(), &Word::TurnNumber.with(&[&turn]));
        if let Some(victory) = &self.ended {
            ui.subject = battle.on_field().next().map_or(Vec2::ZERO, |(_, unit)| self.theatre.on_screen(unit.at));
            return battle_panels::result(
                ui,
                battle,
                victory.as_ref().zip(self.chapter.as_ref().map(|(_, chapter)| chapter)),
                !self.fight.replay.is_empty(),
            );
        }
        self.theatre.point_out(ui, if self.player() == Side::Ally { Side::Foe } else { Side::Ally });
        let mut tools = hud::undo_redo(&self.history);
        tools.extend([
            Button::tool(Word::Rewind, "rewind").enabled(self.history.can_undo()),
            Button::tool(Word::NextUnit, "player").key('n').enabled(self.takes_orders()),
            Button::new(Word::Danger).icon("danger").key('t').lit(self.danger.is_some()),
        ]);
        let end_turn = Button::new(Word::EndTurn).icon("end_turn").key('e').enabled(self.takes_orders());
        let row = battle_panels::tools(ui, tools, end_turn);
        if let Some(side) = view.banner() {
            return battle_panels::announce(ui, battle, side);
        }
        let upright = ui.screen.is_portrait();
        let mut room = if upright { hud::area(&ui.screen) } else { hud::beside_title(ui) };
        room.cut_bottom(row.h + GAP);
        if let Some(id) = self.picked {
            let usable = |action| !targets(battle, id, action).is_empty();
            battle_panels::commands(ui, &mut room, row, battle.unit(id), self.aiming, Action::ALL.map(usable));
            ui.button(Rect::default(), Button { key: Some(Key::Escape), ..Button::new(Word::Cancel).face(Face::Bare) });
        }
        let lesson = self.lesson().map(|lesson| lesson.on(ui.device));
        let again = self.preview.as_ref().filter(|_| ui.device == Device::Touch).map(|_| Word::TapAgain.text());
        let advice =
            self.picked.zip(self.aiming).and_then(|(id, action)| battle_panels::describe(battle.unit(id), action));
        match (&self.preview, self.cursor) {
            (Some(Preview { after: Some(after), .. }), _) => {
                battle_panels::forecast(ui, &mut room, battle, after, named)
            }
            (_, Some(cell)) if !view.is_busy() => battle_panels::inspect(ui, &mut room, battle, cell, named),
            _ => {}
        }
        advice.or(again).or(lesson).into_iter().for_each(|text| ui.note(room, upright.into(), text, colour::PAPER));
        if view.view.is_isometric() {
            hud::compass(ui);
        }
    }

    fn draw(&self, gfx: &mut Gfx) {
        let after =
            self.preview.as_ref().and_then(|preview| preview.after.as_ref()).filter(|_| !self.theatre.view.is_busy());
        self.theatre.draw(gfx, after, &|layout| self.marks(layout));
    }

    fn is_moving(&self) -> bool {
        self.theatre.is_moving() || (!self.takes_orders() && self.ended.is_none())
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        Some(vec![
            Button::new(Word::Restart).icon("restart").enabled(self.history.can_restart()),
            Button::new(Word::Share).icon("share"),
        ])
    }
}
