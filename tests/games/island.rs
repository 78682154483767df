use crate::support::*;
use gridcade::formats::sketch;
use gridcade::kit::input::{Event, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::kit::shelf::Shelf;
use gridcade::kit::walker::Stand;
use gridcade::rules::chips::Chip;
use gridcade::rules::island::Island;
use gridcade::rules::island::paths::{Hauls, Walks};
use gridcade::rules::island::search::Search;
use gridcade::rules::island::solver::{Advice, Hint, Outcome, Solver};
use gridcade::rules::map::{Piece, Role};
use gridcade::rules::rng::Rng;

const HOME: &str = "~~~~~~~~~~~~~~~~ ~.~~~~~~~.....~~ ~..~~..........~ ~..............~ ~.^^^..........~ \
    ~...^^..^^^....~ ~...^.....^^...~ ~..^^.......^..~ ~..^....P......~ ~..............~ ~..............~ \
    ~~...^........~~ ~~~..^....~~.~~~ ~~~...^..~~~~~~~ ~~~~..^.~~~~~~~~ ~~~~~~~~~~~~~~~~";

pub fn bare_home() -> Island {
    let mut map = sketch::read_all(include_str!("../../assets/maps/home.txt")).next().unwrap().map;
    map.pieces.retain(|(_, piece)| *piece == Piece::Hero);
    Island::new(map).unwrap()
}

fn after(mut island: Island, moves: &str) -> Island {
    dirs(moves).iter().for_each(|dir| _ = island.play(dir));
    island
}

#[track_caller]
fn check(start: &str, moves: &str, end: &str) {
    let (got, wanted) = (after(level(start), moves), level(end));
    assert_eq!((got.hero, &got.field.chips), (wanted.hero, &wanted.field.chips));
}

#[test]
fn the_home_island_has_its_fixed_shape_and_walks() {
    let (home, fixed) = (bare_home(), map(HOME));
    let kind = |role| [Role::Water, Role::Mountain].iter().position(|&other| other == role);
    assert!(gridcade::grid::positions(pos(16, 16)).all(|at| kind(home.map().role(at)) == kind(fixed.role(at))));
    let walks = Walks::new(&home);
    assert_eq!((walks.cells.len(), walks.cells[140], walks.steps_to(pos(1, 1)).unwrap().len()), (141, pos(1, 1), 14));
    for (dir, end) in [("u", pos(8, 6)), ("d", pos(8, 13)), ("l", pos(4, 8)), ("r", pos(14, 8))] {
        assert_eq!(after(home.clone(), &dir.repeat(20)).hero, end);
    }
    assert_eq!(after(home, "rrrrdddddd").hero, pos(12, 12));
}

#[test]
fn the_edge_blocks_and_crates_move_one_at_a_time() {
    check("P$.", "lurr", ".P$");
    check("P$$.", "r", "P$$.");
}

#[test]
fn a_crate_sinks_into_a_bridge_and_a_barrel_is_lost() {
    check("P$~.", "rrr", "...P");
    check("PB~.", "rrr", ".P~.");
}

#[test]
fn a_blocked_barrel_bursts_in_a_chain_that_spares_keys_and_doors() {
    check("PBR.R .$BkD ...R.", "r", "P...R ...kD .....");
}

#[test]
fn things_slide_on_ice_and_a_sliding_barrel_bursts_on_what_stops_it() {
    check("P///..", "r", "....P.");
    check("P//~", "r", "..P~");
    check("P$//^", "r", ".P.$^");
    check("PB//R", "r", ".P...");
}

#[test]
fn a_key_opens_one_door_and_a_plate_holds_the_gates() {
    check("PkDD.", "rrr", "..PD.");
    check("P.G+", "rr", ".PG+");
    check("P$+ .G. ...", "rdd", "..$ .G. .P.");
}

#[test]
fn every_built_in_level_is_solved_by_its_solution_in_the_fewest_pushes() {
    let shelf = Shelf::built_in();
    assert_eq!(shelf.count(), 40);
    for index in 0..shelf.count() {
        let (island, title) = (shelf.island(index).unwrap(), shelf.level_title(index));
        assert!(island.is_solved_by(&shelf.solution(index).unwrap()), "{title}");
        let mut search = Search::new(&island);
        let Some(Outcome::Solved(moves)) = std::iter::repeat_with(|| search.advance()).flatten().next() else {
            panic!("{title}")
        };
        assert_eq!(
            island.notation(&moves).unwrap().bytes().filter(u8::is_ascii_uppercase).count() as u32,
            shelf.par(index).unwrap(),
            "{title}"
        );
    }
}

#[test]
fn every_end_of_a_haul_is_reached_by_its_steps() {
    let island = level("...... .P$.^. ..../. ~~....");
    let mut hauls = Hauls::new(&island, pos(2, 1));
    while hauls.advance(1) {}
    assert!(hauls.ends().count() > 12 && hauls.ends().any(|end| end == pos(1, 3)));
    for end in hauls.ends() {
        let there = hauls
            .steps_to(end)
            .unwrap()
            .iter()
            .fold(island.clone(), |there, dir| after(there, &dir.letter().to_string()));
        assert!(there.field.chip(end) == Some(Chip::Crate) || there.field.ground(end) == Role::Bridge, "{end:?}");
    }
}

fn advice(history: &History<Island>) -> Advice {
    let mut hint = Hint::new(history, Vec::new());
    std::iter::repeat_with(|| hint.advance()).flatten().next().unwrap()
}

#[test]
fn a_hint_from_any_position_of_any_level_leads_to_the_win() {
    let (shelf, mut rng) = (Shelf::built_in(), Rng::new(4));
    let mut undone = 0;
    for index in 0..shelf.count() {
        let mut history = History::new(shelf.island(index).unwrap());
        (0..40).for_each(|_| _ = !history.now().is_won() && history.play(&[rng.pick(&Dir::ALL)]));
        if let Advice::Undo(steps) = advice(&history) {
            assert_eq!(Solver::new(&history.back(steps - 1), u64::MAX).finish(), Outcome::Unsolvable);
            (0..steps).for_each(|_| _ = history.undo());
            undone += 1;
        }
        assert!(
            matches!(advice(&history), Advice::Go(moves) if history.now().is_solved_by(&moves)),
            "level {}",
            index + 1
        );
    }
    assert!(undone > 5);
}

/// The plain search proves by trying everything, so it is the judge of the Sokoban solver's shortcuts.
#[test]
fn the_sokoban_solver_agrees_with_trying_everything() {
    let (mut rng, mut solvable) = (Rng::new(9), [0; 2]);
    for round in 0..300 {
        let mut cells: Vec<char> = "@$$$...####".chars().chain(std::iter::repeat_n('-', 25)).collect();
        (0..36).for_each(|index| cells.swap(index, index + rng.below(36 - index)));
        let rows: String = cells.chunks(6).map(|row| format!("#{}12#|", String::from_iter(row))).collect();
        // A row of crates that are already home makes a level too large for A*, and so tries the other search.
        let text = format!("19#|{rows}{}19#", ["", "#17*#|"][round % 2]);
        let island = gridcade::formats::sokoban::read(&text).unwrap().levels[0].island().unwrap();
        let mut search = Search::new(&island);
        let judged = matches!(std::iter::repeat_with(|| search.advance()).flatten().next(), Some(Outcome::Solved(_)));
        let outcome = Solver::new(&island, u64::MAX).finish();
        assert!(
            if judged { matches!(outcome, Outcome::Solved(_)) } else { outcome == Outcome::Unsolvable },
            "{text}: {outcome:?}"
        );
        solvable[round % 2] += usize::from(judged);
    }
    assert!(solvable.iter().all(|&count| count > 2), "{solvable:?}");
}

const ROOM: &str = "#######\n#     #\n#@$ . #\n#     #\n#######";

fn in_room() -> Player {
    let mut player = Player::new();
    player.open("room.xsb", ROOM);
    player
}

#[test]
fn the_whole_game_is_played_from_the_home_island_to_the_lighthouse() {
    let (mut player, shelf) = (Player::of(Title::Island), Shelf::built_in());
    player.arrows("ddr");
    player.key(Key::Enter);
    for index in 0..shelf.count() {
        player.expect(&shelf.level_title(index));
        shelf.solution(index).unwrap().into_iter().for_each(|dir| player.key(Key::Arrow(dir)));
        player.wait_for("Solved at par!");
        player.key(Key::Enter);
    }
    player.expect("40/40 solved");
    let mut home = bare_home();
    home.hero = pos(9, 10);
    Walks::new(&home).steps_to(pos(8, 8)).unwrap().iter().for_each(|_| player.letters("z"));
    Walks::new(&bare_home()).steps_to(pos(1, 1)).unwrap().into_iter().for_each(|dir| player.key(Key::Arrow(dir)));
    player.expect("The end.");
}

#[test]
fn presses_within_one_frame_all_count_and_bumps_leave_nothing_to_undo() {
    let mut player = in_room();
    player.arrows("urr");
    player.expect("3 moves");
    player.letters("zz");
    player.arrows("uuuuu");
    player.letters("z");
    player.expect("0 moves");
}

#[test]
fn a_key_held_through_the_win_spills_nowhere() {
    let mut player = in_room();
    player.stage.event(&Event::KeyDown(Key::Arrow(Dir::Right)));
    player.wait(3.0);
    player.expect("2 moves, 2 pushes");
    player.key(Key::Enter);
    player.wait(1.0);
    player.expect("1/1 solved");
}

#[test]
fn undo_and_restart_in_a_chain_of_blasts_restore_settled_positions() {
    let start = level("PBRB. ..B.R ....F");
    let mut player = Player::new();
    player.stage.enter(vec![gridcade::scenes::Route::Level(Shelf::single(start.clone(), None), 0)]);
    for (letter, wanted) in [("z", &start), ("r", &start)] {
        player.arrows("r");
        player.wait(0.1);
        player.letters(letter);
        assert_eq!(player.saved::<History<Island>>("island.play").now(), wanted);
    }
    player.letters("z");
    assert_eq!(*player.saved::<History<Island>>("island.play").now(), after(start, "r"));
}

#[test]
fn taps_walk_and_haul_at_every_display_scale() {
    for density in [1.0, 1.5, 3.0] {
        let mut player = Player::at(Scratch::new().into(), vec2(390.0, 844.0) * density, density, 1);
        player.open("room.xsb", ROOM);
        let cx = &mut player.stage.cx;
        let mut stand = Stand::new(&gridcade::formats::sokoban::read(ROOM).unwrap().levels[0].island().unwrap(), cx);
        stand.update(&Input::Tick(0.0), cx);
        let place = |x, y| stand.camera.to_screen(stand.view.centre(pos(x, y)));
        player.tap(place(5, 3));
        player.expect("5 moves, 0 pushes");
        player.tap(place(2, 2));
        player.wait(0.1);
        player.tap(place(4, 2));
        player.wait_for("Solved!");
    }
}

#[test]
fn a_swipe_steps_and_a_pinch_does_not() {
    let mut player = in_room();
    player.drag(Pointer::Finger(0), &[vec2(300.0, 200.0), vec2(300.0, 180.0)]);
    player.stage.event(&Event::Down(Pointer::Finger(1), vec2(280.0, 200.0)));
    player.drag(Pointer::Finger(2), &[vec2(300.0, 200.0), vec2(400.0, 200.0)]);
    player.stage.event(&Event::Move(Pointer::Finger(1), vec2(200.0, 200.0)));
    player.stage.event(&Event::Up(Pointer::Finger(1), vec2(200.0, 200.0)));
    player.expect("1 move,");
}

#[test]
fn a_dead_end_is_marked_and_the_hint_undoes_it() {
    let mut player = in_room();
    player.arrows("drur");
    player.wait_for("no way on. Undo!");
    player.letters("h");
    player.wait_for("undoes 2 steps");
    player.letters("h");
    player.expect("2 moves, 0 pushes");
    for _ in 0..2 {
        player.letters("h");
        player.wait_for("Follow the arrow");
        player.letters("h");
    }
    player.wait_for("Solved!");
}

#[test]
fn a_hint_on_a_level_that_is_too_hard_can_be_cancelled_and_is_never_called_unsolvable() {
    let row = |y: usize| format!("# {} #\n", if y.is_multiple_of(2) { "$." } else { ".$" }.repeat(8));
    let (wall, open) = ("#".repeat(20), " ".repeat(17));
    let text = format!("{wall}\n#@{open}#\n{}# {open}#\n{wall}", (0..16).map(row).collect::<String>());
    assert_eq!(
        Solver::new(&gridcade::formats::sokoban::read(&text).unwrap().levels[0].island().unwrap(), 2000).finish(),
        Outcome::GaveUp
    );
    let mut player = Player::new();
    player.open("hard.xsb", text);
    player.letters("h");
    player.expect("Thinking");
    player.letters("h");
    assert!(!player.sees("Thinking"));
}

#[test]
fn moves_are_pasted_copied_and_replayed() {
    let mut player = in_room();
    player.paste("ud2R");
    player.wait_for("Solved!");
    player.press(Word::Replay);
    player.wait_for("Move 4/4");
    player.arrows("ll");
    player.expect("Move 2/4");
    player.press(Word::Copy);
    assert_eq!(player.copied(), "udRR");
}

#[test]
fn a_level_resumes_with_its_undo_and_its_collection_stays_in_the_library() {
    let mut player = in_room();
    player.arrows("ur");
    let mut player = player.relaunch(Title::Island);
    player.expect("2 moves");
    player.letters("z");
    player.expect("1 move,");
    (0..2).for_each(|_| player.key(Key::Back));
    player.expect("room");
    player.press(Word::Remove);
    player.send(Input::Pick(Word::Open, 0));
    player.expect("Open or paste any Sokoban file");
    player.press(Word::Undo);
    player.send(Input::Pick(Word::Open, 0));
    player.expect("0/1 solved");
}
