use crate::support::*;
use gridcade::kit::input::{Event, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::kit::reel::{Reel, has_twins, scene_names};
use gridcade::rules::slide::coach::{Coach, Review};
use gridcade::rules::slide::records::{Records, average};
use gridcade::rules::slide::{Board, SIDES, Shuffle, cut};
use std::collections::{HashMap, VecDeque};

fn solve(coach: &mut Coach, board: &Board) -> Vec<Dir> {
    std::iter::repeat_with(|| coach.solve(board)).flatten().next().unwrap()
}

fn solves(board: &Board, moves: &[Dir]) -> bool {
    let mut board = board.clone();
    moves.iter().all(|dir| board.play(dir)) && board.is_solved()
}

#[test]
fn cuts_lose_no_pixel_and_double_none() {
    assert_eq!([0, 1, 2, 3, 4].map(|index| cut(350, 4, index)), [0, 87, 175, 262, 350]);
}

#[test]
fn every_shuffle_is_solvable_and_none_is_solved() {
    for size in SIDES.flat_map(|x| SIDES.map(move |y| pos(x, y))) {
        let (light, full) = (if size.x == size.y { 10_000 } else { 300 }, 4000 / (size.x * size.y).pow(2) as u64 + 1);
        for (light, seed) in (0..light).map(|seed| (true, seed)).chain((0..full).map(|seed| (false, seed))) {
            let board = Shuffle::new(size, light, seed).finished();
            assert!(board.is_solvable() && !board.is_solved(), "{size:?} {seed}");
        }
    }
    assert!(!Board::new(pos(2, 2), &[2, 1, 3, 0]).unwrap().is_solvable());
}

#[test]
fn a_full_shuffle_makes_every_board_as_likely() {
    let mut counts = HashMap::new();
    (0..359 * 20).for_each(|seed| *counts.entry(Shuffle::new(pos(3, 2), false, seed).finished()).or_insert(0.0) += 1.0);
    let chi_square: f64 = counts.values().map(|count: &f64| (count - 20.0).powi(2) / 20.0).sum();
    // 358 degrees of freedom pass 446 once in a thousand.
    assert!(counts.len() == 359 && chi_square < 446.0, "{} boards, {chi_square}", counts.len());
}

#[test]
fn the_coach_is_shortest_where_every_distance_is_known() {
    for size in [pos(2, 2), pos(3, 2), pos(2, 4), pos(3, 3)] {
        let (mut distances, mut queue, mut coach) =
            (HashMap::new(), VecDeque::from([(Board::solved(size), 0)]), Coach::default());
        while let Some((board, distance)) = queue.pop_front() {
            if let std::collections::hash_map::Entry::Vacant(entry) = distances.entry(board.clone()) {
                queue.extend(Dir::ALL.iter().filter_map(|dir| {
                    Some(board.clone()).and_then(|mut next| next.play(dir).then_some((next, distance + 1)))
                }));
                entry.insert(distance);
            }
        }
        for board in (0..60).map(|seed| Shuffle::new(size, false, seed).finished()) {
            let moves = solve(&mut coach, &board);
            assert!(solves(&board, &moves) && moves.len() == distances[&board]);
        }
    }
}

#[test]
fn the_coach_solves_boards_of_other_shapes() {
    for size in [pos(4, 3), pos(2, 10), pos(10, 2), pos(3, 7), pos(5, 5), pos(9, 4), pos(10, 10)] {
        let board = Shuffle::new(size, false, 3).finished();
        assert!(solves(&board, &solve(&mut Coach::default(), &board)), "{size:?}");
    }
}

#[test]
fn the_review_shows_where_moves_were_lost() {
    let (mut review, mut coach) = (Review::new(&Board::solved(pos(3, 3)), dirs("ldul")), Coach::default());
    while !review.advance(&mut coach) {}
    assert_eq!(review.distances(), Some(vec![2, 1, 2, 1, 0]));
}

#[test]
fn an_average_leaves_out_the_best_and_the_worst() {
    assert_eq!((average(&[1, 90, 10, 20, 30, 5], 5), average(&[1, 2], 5)), (Some(20), None));
}

#[test]
fn each_scene_differs_in_every_tile_and_a_plain_picture_does_not() {
    let mut player = Player::new();
    for name in scene_names() {
        let glimpse = Reel::scene(name, &mut player.stage.cx).glimpse().unwrap();
        assert!((3..=10).all(|side| !has_twins(&glimpse, pos(side, side))), "{name}");
    }
    assert!(has_twins(
        &image::RgbaImage::from_fn(90, 90, |x, y| image::Rgba([if y < 30 { 0 } else { x as u8 * 2 }, 0, 0, 255])),
        pos(3, 3)
    ));
}

pub fn board(player: &mut Player) -> Board {
    let saved: serde_json::Value = player.saved("slide.game");
    serde_json::from_value(saved["history"]["now"].clone()).unwrap()
}

fn full_three_by_three() -> Player {
    let mut player = Player::of(Title::Slide);
    player.press(Word::NewBoard);
    player.send(Input::Pick(Word::Size, 3));
    player.press(Word::FullShuffle);
    player.press(Word::Start);
    player.wait(3.0);
    player
}

#[test]
fn a_solve_is_timed_and_recorded_once_however_often_it_is_undone() {
    let mut player = full_three_by_three();
    player.expect("0:00.0");
    let moves = solve(&mut Coach::default(), &board(&mut player));
    for &dir in &moves {
        player.key(Key::Arrow(dir));
        player.wait(0.1);
    }
    player.expect(&format!("and {} moves!", moves.len()));
    player.letters("z");
    player.key(Key::Arrow(moves[moves.len() - 1]));
    let records: Records = player.saved("slide.records");
    assert!(
        records.0.len() == 1 && records.0[0].milliseconds.abs_diff(100 * (moves.len() as u32 - 1)) < 20,
        "{records:?}"
    );
    player.press(Word::Records);
    player.wait_for("Fewest possible");
}

#[test]
fn following_hints_wins_and_sets_no_record() {
    let mut player = full_three_by_three();
    player.letters("h");
    while !player.sees("Solved in") {
        player.wait_for("Show me");
        player.letters("h");
    }
    assert!(player.stage.cx.store.bytes("slide.records").is_none());
}

#[test]
fn show_me_plays_the_solution() {
    let mut player = full_three_by_three();
    player.key(Key::Escape);
    player.press(Word::ShowMe);
    player.wait_for("Shown in");
}

#[test]
fn a_tap_or_a_drag_slides_a_whole_run_and_a_short_drag_springs_back() {
    let mut player = Player::new();
    let start = Board::new(pos(3, 3), &[0, 1, 2, 4, 5, 3, 7, 8, 6]).unwrap();
    player.stage.enter(vec![gridcade::scenes::Route::SlideChallenge(start, Vec::new())]);
    let cell = |x: f32, y: f32| vec2(320.0, 180.0) + (vec2(x, y) - 1.0) * 90.0;
    player.drag(Pointer::Finger(0), &[cell(2.0, 0.0), cell(1.85, 0.0)]);
    player.expect("0 moves");
    player.drag(Pointer::Finger(0), &[cell(2.0, 0.0), cell(1.4, 0.0)]);
    player.tap(cell(2.0, 2.0));
    player.expect("and 4 moves!");
}

#[test]
fn the_timer_stops_while_hidden_and_a_new_board_can_be_undone() {
    let mut player = full_three_by_three();
    player.arrows("ud");
    player.wait(1.0);
    player.stage.event(&Event::Hidden);
    player.wait(30.0);
    player.press(Word::Resume);
    player.expect("0:01.0");
    let before = board(&mut player);
    player.press(Word::NewBoard);
    player.press(Word::Start);
    let mut player = player.relaunch(Title::Slide);
    assert_ne!(board(&mut player), before);
    player.letters("z");
    player.expect("0:01.0");
    assert_eq!(board(&mut player), before);
}

#[test]
fn two_launches_get_different_boards() {
    let boards = [1, 2].map(|seed| {
        let mut player = Player::at(Scratch::new().into(), DESKTOP, 1.0, seed);
        player.stage.play(Title::Slide);
        board(&mut player)
    });
    assert_ne!(boards[0], boards[1]);
}

#[test]
#[ignore = "needs the public data"]
fn korfs_boards_are_solved_at_their_known_lengths() {
    let mut coach = Coach::default();
    for line in std::fs::read_to_string(public("sliding/korf100.txt").unwrap()).unwrap().lines() {
        let numbers: Vec<u8> = line.split_whitespace().map(|number| number.parse().unwrap()).collect();
        let board = Board::new(pos(4, 4), &numbers[..16]).unwrap();
        let moves = solve(&mut coach, &board);
        assert!(solves(&board, &moves) && moves.len() == usize::from(numbers[16]), "{line}");
    }
}
