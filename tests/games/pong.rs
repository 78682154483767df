use crate::support::*;
use gridcade::kit::court_view::courts;
use gridcade::kit::input::{Event as Raw, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::rules::chips;
use gridcade::rules::pong::opponent::{Opponent, SKILLS, Skill};
use gridcade::rules::pong::{Event, Match, lawn};

fn until(game: &mut Match, steering: [f32; 2], wanted: Event) {
    assert!((0..2000).any(|_| game.tick(steering).contains(&wanted)), "{wanted:?} never came");
}

/// The heading after a level ball meets the left racket whose middle is at `y`.
fn return_from(y: f32) -> [f32; 2] {
    let mut game = Match::classic();
    game.rackets[0] = y;
    until(&mut game, [0.0; 2], Event::Hit { side: 0 });
    game.ball.heading
}

#[test]
fn the_classic_court_is_as_the_rules_say() {
    let mut game = Match::classic();
    assert_eq!(
        (game.court(), game.rackets, game.racket_x(0), game.racket_x(1)),
        ([500.0, 200.0], [110.0; 2], 15.0, 485.0)
    );
    until(&mut game, [0.0; 2], Event::Serve);
    game.tick([-1.0, 1.0]);
    assert_eq!((game.ball.at, game.rackets), ([248.0, 100.0], [107.0, 113.0]));
    let opening = return_from(110.0);
    assert!((opening[0] - 0.99228).abs() < 1e-5 && (opening[1].abs() - 0.12403).abs() < 1e-5);
    assert_eq!(return_from(100.0), [1.0, 0.0]);
    let tip = return_from(57.0);
    assert!((tip[1].atan2(tip[0]).to_degrees() - 26.57).abs() < 0.01);
    until(&mut game, [-1.0, 1.0], Event::Point { side: 1 });
    assert_eq!(
        (game.score, game.rackets, game.ball.at, game.ball.heading),
        ([0, 1], [40.0, 160.0], [250.0, 100.0], [1.0, 0.0])
    );
}

#[test]
fn a_rackets_corner_or_end_gives_one_bounce_at_any_speed() {
    let hits = |at: [f32; 2], speed: f32, steering: f32| {
        let mut game = Match { wait: 0, ..Match::arcade(lawn::plain()) };
        (game.ball.at, game.ball.speed) = (at, speed);
        (0..30).flat_map(|_| game.tick([steering, 0.0])).filter(|event| matches!(event, Event::Hit { .. })).count()
    };
    (0..16).for_each(|start| assert_eq!(hits([60.0 + start as f32 / 2.0, 88.0 + 21.9], 8.0, 0.0), 1));
    assert_eq!((hits([60.0, 88.0 + 22.1], 8.0, 0.0), hits([17.0, 88.0 + 24.0], 2.0, 1.0)), (0, 1));
}

/// How many of twenty matches the left player wins.
fn wins(start: &Match, left: Skill, right: Skill) -> usize {
    let won = |&seed: &u64| {
        let (mut game, mut players) =
            (start.clone(), [Opponent::new(0, left, seed), Opponent::new(1, right, seed + 99)]);
        for _ in 0..60 * 60 * 60 {
            game.tick(players.each_mut().map(|player| player.steer(&game)));
            if let Some(winner) = game.winner() {
                return winner == 0;
            }
        }
        panic!("no end within an hour: {:?}", game.score)
    };
    (0..20).filter(won).count()
}

/// The people are modelled: a newcomer looks again every 0.4 s and misjudges by up to 20 pixels at the serve.
#[test]
fn a_newcomer_beats_the_first_opponent_and_only_an_expert_the_third() {
    let (newcomer, expert) = (
        Skill { reaction: 24, pace: 1.0, error: 8.0, daring: 0.0 },
        Skill { reaction: 11, pace: 1.0, error: 3.0, daring: 0.2 },
    );
    for start in [Match::arcade(lawn::plain()), Match::classic()] {
        let counts = [
            wins(&start, newcomer, SKILLS[0]),
            wins(&start, newcomer, SKILLS[2]),
            wins(&start, expert, SKILLS[1]),
            wins(&start, expert, SKILLS[2]),
        ];
        assert!(
            counts[0] >= 15 && counts[1] <= 1 && counts[2] >= 17 && counts[3] >= 10,
            "{:?}: {counts:?}",
            start.style
        );
    }
}

#[test]
fn matches_end_on_every_court_and_the_ball_moves_the_chips() {
    assert_eq!(courts().count(), 5);
    for court in courts().chain([map("^^^^^ ^...^ ^...^ ^...^ ^^^^^")]) {
        wins(&Match::arcade(lawn::from_map(&court)), SKILLS[0], SKILLS[1]);
    }
    let events = |rows| {
        let mut game = Match::arcade(lawn::from_map(&map(rows)));
        (0..100).flat_map(|_| game.tick([0.0; 2])).collect::<Vec<_>>()
    };
    assert!(events("^.......").contains(&Event::Wall));
    assert!(events("$.......").iter().any(|event| matches!(event, Event::Chip(chips::Event::Slid { .. }))));
    assert!(events("B.......").iter().any(|event| matches!(event, Event::Chip(chips::Event::Destroyed { .. }))));
}

fn saved(player: &mut Player) -> Match {
    serde_json::from_value(player.saved::<serde_json::Value>("pong.match")["now"].clone()).unwrap()
}

#[test]
fn the_same_inputs_give_the_same_match_at_any_frame_rate() {
    let ends = [30, 60, 144, 1000].map(|rate| {
        let mut player = Player::of(Title::Pong);
        for half_second in 0..80 {
            let key = Key::Arrow([Dir::Up, Dir::Down, Dir::Left][half_second * 7 % 3]);
            player.stage.event(&Raw::KeyDown(key));
            (0..rate / 2).for_each(|_| player.stage.tick(1.0 / rate as f32));
            player.stage.event(&Raw::KeyUp(key));
        }
        // A point is saved at the end of its frame, by when the player's own racket may have moved on.
        let end = saved(&mut player);
        (end.score, end.rackets[1])
    });
    assert!(ends[0].0 != [0; 2] && ends.iter().all(|end| *end == ends[0]), "{ends:?}");
}

#[test]
fn a_match_pauses_when_hidden_resumes_ends_and_is_played_again() {
    let mut player = Player::of(Title::Pong);
    player.stage.event(&Raw::KeyDown(Key::Arrow(Dir::Up)));
    player.wait(9.0);
    let score = saved(&mut player).score;
    player.stage.event(&Raw::Hidden);
    assert!(!player.stage.cx.controls.is_held(Key::Arrow(Dir::Up)));
    player.wait(30.0);
    player.expect("Paused");
    let mut player = player.relaunch(Title::Pong);
    assert!(score != [0; 2] && saved(&mut player).score == score);
    player.arrows("u");
    player.wait_for("You lose");
    player.key(Key::Enter);
    assert_eq!(saved(&mut player).score, [0; 2]);
}

#[test]
fn two_fingers_steer_two_rackets_on_an_upright_screen() {
    let mut player = Player::at(Scratch::new().into(), vec2(390.0, 844.0), 1.0, 1);
    player.stage.play(Title::Pong);
    [Word::NewMatch, Word::TwoPlayers, Word::Start].into_iter().for_each(|word| player.press(word));
    player.stage.event(&Raw::Down(Pointer::Finger(0), vec2(20.0, 330.0)));
    player.stage.event(&Raw::Down(Pointer::Finger(1), vec2(180.0, 80.0)));
    player.wait(3.0);
    assert_eq!(saved(&mut player).rackets, [18.0, 158.0]);
}
