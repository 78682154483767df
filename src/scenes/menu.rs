//! The first screen: a moving picture of each game.

use super::{Next, Route, Scene};
use crate::formats::{chapter, sketch};
use crate::kit::battle_view::BattleView;
use crate::kit::board_view::BoardView;
use crate::kit::court_view::CourtView;
use crate::kit::font::{self, LINE};
use crate::kit::gallery;
use crate::kit::island_view::IslandView;
use crate::kit::layout::Layout;
use crate::kit::prelude::*;
use crate::kit::progress::{MEDALS, Medals, medal_frame};
use crate::kit::projection::Projection;
use crate::kit::reel::Reel;
use crate::platform::CAN_QUIT;
use crate::rules::builder::Brush;
use crate::rules::island::Island;
use crate::rules::map::{Map, Role};
use crate::rules::pong::opponent::{Opponent, SKILLS};
use crate::rules::pong::{Match, lawn};
use crate::rules::slide::Board;
use crate::rules::tactics::Battle;
use crate::rules::tactics::opponent::{Wits, next_orders};

/// The demonstrations take a step this often.
const BEAT: f32 = 0.3;
const LARGEST_CARD: Vec2 = vec2(190.0, 126.0);

pub struct Menu {
    medals: Medals,
    clock: f32,
    beats: usize,
    island: (IslandView, Island, Vec<Dir>),
    slide: (BoardView, Board, Reel),
    tactics: (BattleView, Battle),
    /// The map as far as it has been built, and the whole of it.
    builder: (Map, Map),
    pong: (CourtView, [Opponent; 2]),
}

impl Menu {
    pub fn new(cx: &mut Cx) -> Menu {
        let mut sketches = sketch::read_all(include_str!("../../assets/maps/menu.txt"));
        let mut next = || sketches.next().expect("the menu has three maps");
        let (level, battle, built) = (next(), chapter::read(&next()).battle, next().map);
        let moves = crate::formats::sokoban::moves(level.note("solution")).unwrap_or_default();
        let (island, mut board) =
            (Island::new(level.map).expect("the menu's level is sound"), Board::solved(pos(4, 4)));
        "rrddlurdrul".chars().filter_map(Dir::from_letter).for_each(|dir| _ = board.play(&dir));
        let mut menu = Menu {
            medals: cx.store.load(MEDALS).unwrap_or_default(),
            clock: 0.0,
            beats: 0,
            island: (IslandView::new(&island), island, moves),
            slide: (BoardView::new(&board), board, Reel::scene("harbour", cx)),
            tactics: (BattleView::new(&battle), battle),
            builder: (built.clone(), built),
            pong: (
                CourtView::new(Match::arcade(lawn::plain())),
                [0, 1].map(|side| Opponent::new(side, SKILLS[2], side as u64)),
            ),
        };
        menu.pong.0.game.wait = 1;
        menu
    }

    fn demonstrate(&mut self, seconds: f32, cx: &mut Cx) {
        self.clock += seconds;
        if self.clock >= BEAT {
            (self.clock, self.beats) = (0.0, self.beats + 1);
            self.beat(cx);
        }
        self.island.0.advance(seconds, cx);
        self.slide.0.advance(seconds);
        self.slide.2.advance(seconds, cx).expect("a scene cannot fail");
        self.tactics.0.advance(seconds, cx);
        let (court, players) = &mut self.pong;
        court.advance(seconds, cx, |game| players.each_mut().map(|player| player.steer(game)));
        if court.game.winner().is_some() {
            court.game.score = [0; 2];
        }
    }

    fn beat(&mut self, cx: &mut Cx) {
        let (view, start, moves) = &mut self.island;
        match self.beats % (moves.len() + 6) {
            0 => view.jump_to(start),
            beat => view.show(moves.get(beat - 1..beat).unwrap_or_default(), cx),
        }
        let (view, board, _) = &mut self.slide;
        // The gap wanders over the middle rows, which are the ones that a wide card shows.
        let wander =
            Dir::from_letter(b"lldrrulurd"[self.beats / 2 % 10].into()).filter(|_| self.beats.is_multiple_of(2));
        if wander.is_some_and(|dir| board.play(&dir)) {
            view.show(board);
        }
        let (view, start) = &mut self.tactics;
        if view.shown.winner().is_some() && !view.is_moving() {
            view.jump_to(start);
        } else if !view.is_busy() {
            let mut after = view.shown.clone();
            let events = next_orders(&view.shown, Wits::Keen)
                .into_iter()
                .flat_map(|order| after.give(order).unwrap_or_default())
                .collect();
            view.show(events, &after);
        }
        let (shown, whole) = &mut self.builder;
        let cells: Vec<_> = crate::grid::positions(whole.size()).collect();
        // It starts whole, so that the first picture is a finished one.
        let built = 2 * (self.beats + cells.len() / 2) % (cells.len() + 16);
        *shown = whole.clone();
        for brush in [Brush::Erase, Brush::Tile(Role::Water.into()), Brush::Raise(-8)] {
            shown.paint(cells.get(built..).unwrap_or_default(), brush, None);
        }
    }
}

/// The logo's place, the cards', and the row of buttons'.
fn places(screen: &Screen) -> (Rect, Vec<Rect>, Rect) {
    let mut room = screen.rect().inset(GAP + 1.0);
    let (rows, low): (&[usize], _) = (if screen.is_portrait() { &[1, 2, 2] } else { &[3, 2] }, room.h < 260.0);
    let rows = if low { &[5][..] } else { rows };
    let (gap, logo_height) = (if room.w > 500.0 { 10.0 } else { 5.0 }, if low { 38.0 } else { 46.0 });
    let height = ((room.h - logo_height - screen.button) / rows.len() as f32 - gap).min(LARGEST_CARD.y).floor();
    room.cut_top(((room.h - logo_height - screen.button - (height + gap) * rows.len() as f32) / 2.0).floor());
    let (logo, mut cards) = (room.cut_top(logo_height), Vec::new());
    for &count in rows {
        let across = if screen.is_portrait() { count } else { rows[0] } as f32;
        let width = ((room.w + gap) / across - gap)
            .min(LARGEST_CARD.x * if count == 1 { 2.0 } else { 1.0 } + if count == 1 { gap } else { 0.0 })
            .floor();
        let mut row = Rect::around(room.cut_top(height).center(), vec2((width + gap) * count as f32 - gap, height));
        cards.extend((0..count).map(|_| Rect { w: width, ..row.cut_left(width + gap) }));
        room.cut_top(gap);
    }
    let buttons = room.cut_top(screen.button);
    (logo, cards, Rect::around(buttons.center(), vec2(buttons.w.min(390.0), buttons.h)))
}

/// Whether a card is too narrow for the longest name beside its medals, which then go under it.
fn is_narrow(card: Rect) -> bool {
    Title::ALL.iter().any(|game| font::width(game.word().text()) + 46.0 > card.w)
}

fn picture_of(mut card: Rect) -> Rect {
    card.cut_bottom(if is_narrow(card) { 2.0 * LINE } else { LINE } + GAP);
    card.inset(GAP)
}

impl Scene for Menu {
    fn update(&mut self, input: &Input, cx: &mut Cx) -> Next {
        self.pong.0.upright = cx.screen.is_low();
        match *input {
            Input::Tick(seconds) if cx.settings.motion => cx.silently(|cx| self.demonstrate(seconds, cx)),
            Input::Return => self.medals = cx.store.load(MEDALS).unwrap_or_default(),
            Input::Button(Word::Today) => return Next::Go(Route::Today),
            _ => {}
        }
        Next::Stay
    }

    fn widgets(&self, ui: &mut Ui) {
        ui.begin_menu();
        let (logo, cards, row) = places(&ui.screen);
        ui.sprite(art("logo").frame(0), logo.center() - vec2(0.0, 2.0));
        for (game, card) in Title::ALL.into_iter().zip(cards) {
            let (name, picture) = (game.word().text(), picture_of(card));
            let mut strip = Rect::new(card.x + 6.0, picture.bottom() + 1.0, card.w - 10.0, LINE + 2.0);
            let medals = if is_narrow(card) { Rect { y: strip.y + LINE, w: 33.0, ..strip } } else { strip };
            for tier in 0..3 {
                ui.sprite(
                    art("medal").frame(medal_frame(&self.medals, game, tier)),
                    vec2(medals.right() - 28.0 + 11.0 * tier as f32, medals.center().y),
                );
            }
            ui.text(strip.cut_left(strip.w), name, Align::Left, colour::PAPER);
            ui.button(
                card,
                Button::pick(Word::Menu, game as i32, name).face(Face::Bare).key(char::from(b'1' + game as u8)),
            );
        }
        let face = if row.w > 340.0 { Face::Label } else { Face::Icon };
        let mut buttons = vec![Button::new(Word::Today).icon("star")];
        buttons.extend(
            [(Word::Open, "open"), (Word::Paste, "paste"), (Word::Settings, "settings")]
                .map(|(word, icon)| Button::tool(word, icon).face(face)),
        );
        buttons.extend(CAN_QUIT.then(|| Button::tool(Word::Quit, "quit")));
        ui.buttons(row, buttons);
    }

    fn draw(&self, gfx: &mut Gfx) {
        gallery::draw_sea(gfx);
        let (screen, cards) = (gfx.screen, places(&gfx.screen).1);
        for &card in &cards {
            gfx.fill(card.offset(vec2(1.0, 3.0)), colour::SHADOW);
            gfx.nine_slice(art("panel").frame(0), card, WHITE);
            gfx.fill(picture_of(card), colour::SEA);
        }
        let areas: Vec<_> = cards.into_iter().map(picture_of).collect();
        // Each world is shown as large as lets a part of it, `core` pixels of art across, stay in sight.
        let look = |area: Rect, centre: Vec2, core: Vec2, grain: f32| {
            Camera::free(
                centre,
                area,
                &screen,
                (area.size() * screen.scale / core).min_element().floor().max(1.0) / grain,
            )
        };
        let (island, time) = (&self.island.0, gfx.time);
        let camera = look(areas[0], island.view.land(island.shown.map()).center(), vec2(128.0, 72.0), 1.0);
        gfx.window(&camera, areas[0], |gfx| island.draw(gfx, camera.sees(areas[0]), &|_| {}));

        let (board, _, reel) = &self.slide;
        let side = (areas[1].size().max_element() * screen.scale / reel.size().x).ceil() * reel.size().x / screen.scale;
        // A small card shows the whole picture, of which a part would be only scraps.
        let side = if screen.is_low() { areas[1].size().max_element() } else { side };
        let camera = Camera::free(areas[1].center(), areas[1], &screen, screen.scale);
        gfx.window(&camera, areas[1], |gfx| {
            board.draw(gfx, reel, Rect::around(areas[1].center(), Vec2::splat(side)), false)
        });

        let view = Projection::ISOMETRIC;
        let camera = look(areas[2], view.land(&self.tactics.1.map).center(), vec2(128.0, 84.0), view.grain());
        gfx.window(&camera, areas[2], |gfx| self.tactics.0.draw(gfx, camera.sees(areas[2]), None, &|_| {}));

        let camera = look(areas[3], view.land(&self.builder.1).center(), vec2(128.0, 84.0), view.grain());
        let mut layout = Layout::new(&self.builder.0, view, time);
        layout.cells(camera.sees(areas[3]));
        layout.pieces(camera.sees(areas[3]));
        gfx.window(&camera, areas[3], |gfx| gfx.placed(None, &layout.finish()));

        let court = &self.pong.0;
        let mut camera = look(areas[4], court.court().center(), court.court().size(), 1.0);
        if court.upright {
            camera.zoom = (areas[4].h * screen.scale / court.court().h).min(camera.zoom);
        } else {
            camera.follow(court.game.ball.at.into(), court.court().inset(-4.0), f32::INFINITY);
        }
        court.draw(gfx, &camera, areas[4]);
    }
}
