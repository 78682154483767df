//! The home island, which is the map of the levels: walk to a stone to play its puzzle.

use super::{Next, Route, Scene};
use crate::formats::sketch::{self, cell};
use crate::kit::layout::{Layout, scatter};
use crate::kit::prelude::*;
use crate::kit::shelf::{self, BESTS, Bests, Shelf};
use crate::kit::walker::Walker;
use crate::rules::island::Island;
use std::rc::Rc;

const AREAS: [Word; 5] = [Word::Shore, Word::Quarry, Word::Glacier, Word::Woods, Word::Ruins];
/// A boat comes home for each area that is finished.
const MOORINGS: [Pos; 5] = [pos(11, 13), pos(14, 12), pos(15, 3), pos(5, 1), pos(1, 13)];
/// How many solved levels earn each medal.
const MEDALS_AT: [usize; 3] = [8, 24, 40];

struct Stone {
    at: Pos,
    open: bool,
    solved: bool,
}

pub struct Home {
    walker: Walker,
    shelf: Rc<Shelf>,
    stones: Vec<Stone>,
    lighthouse: Pos,
    /// A stone was tapped, and is entered once the hero is seen to reach it.
    entering: bool,
}

impl Home {
    pub fn new(cx: &mut Cx) -> Home {
        let sketch =
            sketch::read_all(include_str!("../../assets/maps/home.txt")).next().expect("there is a home island");
        let stones = sketch.notes("stones").flat_map(str::split_whitespace).map(|at| Stone {
            at: cell(at),
            open: false,
            solved: false,
        });
        let (shelf, lighthouse) = (Shelf::built_in(), cell(sketch.note("lighthouse")));
        let stones = stones.take(shelf.count()).collect();
        let mut walker =
            Walker::new(Some("island.home".to_owned()), Island::new(sketch.map).expect("it has a hero"), cx);
        walker.stand.least_zoom = 1.0;
        // The lighthouse stands on the top row, and reaches far above it.
        walker.stand.bounds.cut_top(-art("lighthouse").size().y / 2.0);
        let mut home = Home { walker, shelf, stones, lighthouse, entering: false };
        home.look_up_progress(cx);
        home
    }

    fn look_up_progress(&mut self, cx: &mut Cx) {
        let bests: Bests = cx.store.load(BESTS).unwrap_or_default();
        for (index, stone) in self.stones.iter_mut().enumerate() {
            (stone.open, stone.solved) =
                (self.shelf.is_open(&bests, index), bests.contains_key(&self.shelf.level_id(index)));
        }
        (0..3).filter(|&tier| self.solved() >= MEDALS_AT[tier]).for_each(|tier| cx.award(Title::Island, tier));
    }

    fn solved(&self) -> usize {
        self.stones.iter().filter(|stone| stone.solved).count()
    }

    fn is_lit(&self) -> bool {
        self.solved() == self.stones.len()
    }

    fn stone_at(&self, at: Pos) -> Option<usize> {
        self.stones.iter().position(|stone| stone.at == at && stone.open)
    }

    fn decorate(&self, layout: &mut Layout) {
        for (index, stone) in self.stones.iter().enumerate().filter(|(_, stone)| stone.open) {
            for near in stone.at.around().filter(|&near| stone.solved && scatter(near).is_multiple_of(2)) {
                if layout.map.role(near).is_ground() && layout.map.role(near) != crate::rules::map::Role::Water {
                    layout.mark(art("flowers").frame(scatter(near) / 2), near, WHITE);
                }
            }
            layout.mark(art("marker").frame(stone.solved.into()), stone.at, WHITE);
            let number = (index + 1).to_string();
            for (place, digit) in number.bytes().enumerate() {
                let sprite = layout.mark(art("digits").frame((digit - b'0').into()), stone.at, colour::NIGHT);
                sprite.dest =
                    sprite.dest.offset(vec2(4.0 * place as f32 - 2.0 * (number.len() - 1) as f32 - 1.0, -6.0));
            }
        }
        if let Some(next) =
            self.stones.iter().find(|stone| !stone.solved).filter(|next| next.at != self.walker.now().hero)
        {
            layout.figure(art("arrow").frame(0), xy(next.at), 14.0 + (layout.time * 3.0) as usize as f32 % 2.0);
        }
        for (area, mooring) in self.stones.chunks(8).zip(MOORINGS) {
            if area.iter().all(|stone| stone.solved) {
                layout.figure(art("boat").frame((layout.time * 1.5) as usize + scatter(mooring)), xy(mooring), 0.0);
            }
        }
        layout.figure(art("lighthouse").frame(self.is_lit().into()), xy(self.lighthouse) - vec2(0.0, 0.3), 0.0);
    }
}

impl Scene for Home {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        let moved = self.walker.update(input, cx);
        let (hero, arrived) = (self.walker.now().hero, !self.walker.stand.view.is_busy());
        match *input {
            Input::Return => {
                cx.store.put_bytes(shelf::PLACE, None);
                self.look_up_progress(cx);
            }
            Input::Tap(at) => self.entering = self.walker.stand.cell_at(at) == hero,
            Input::Button(Word::Levels) => return Next::Go(Route::Levels(self.shelf.clone())),
            Input::Button(Word::Library) => return Next::Go(Route::Library),
            _ if moved => self.entering = false,
            _ => {}
        }
        if moved && hero == self.lighthouse && self.is_lit() {
            cx.sound("win");
            let top = self.walker.stand.view.centre(hero) - vec2(0.0, 28.0);
            self.walker.stand.view.effects.confetti(top);
        }
        let enters = matches!(input, Input::Confirm | Input::Button(Word::Play))
            || (arrived && std::mem::take(&mut self.entering));
        self.stone_at(hero)
            .filter(|_| enters)
            .map_or(Next::Stay, |index| Next::Go(Route::Level(self.shelf.clone(), index)))
    }

    fn widgets(&self, ui: &mut Ui) {
        let (hero, solved) = (self.walker.now().hero, self.solved());
        hud::top(ui, Word::Pause, Word::Island.text(), &Word::SolvedOf.with(&[&solved, &self.stones.len()]));
        let mut tools = hud::undo_redo(&self.walker.history);
        tools.push(Button::tool(Word::Restart, "restart").enabled(self.walker.history.can_restart()));
        tools.extend([Button::tool(Word::Levels, "grid").key('l'), Button::tool(Word::Library, "open")]);
        tools.push(Button::tool(Word::Play, "play").enabled(self.stone_at(hero).is_some()).lit(true));
        hud::tools(ui, tools);
        let tip = match self.stone_at(hero) {
            Some(index) => format!(
                "{}: {}\n{}",
                AREAS[index / 8].text(),
                self.shelf.level_title(index),
                Word::TipEnter.on(ui.device)
            ),
            None if hero == self.lighthouse && self.is_lit() => Word::Ending.text().to_owned(),
            None if hero == self.lighthouse => Word::LighthouseDark.with(&[&(self.stones.len() - solved)]),
            None if self.is_lit() => Word::TipLighthouse.text().to_owned(),
            None if solved == 0 => Word::TipWalk.on(ui.device).to_owned(),
            None => return,
        };
        hud::tip(ui, &tip);
    }

    fn draw(&self, gfx: &mut Gfx) {
        self.walker.draw(gfx, &|layout| self.decorate(layout));
    }

    fn is_moving(&self) -> bool {
        self.walker.is_moving() || self.entering
    }

    fn pause_items(&self) -> Option<Vec<Button>> {
        Some(vec![Button::new(Word::Levels).icon("grid"), Button::new(Word::Library).icon("open")])
    }
}
