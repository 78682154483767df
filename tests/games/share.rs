use crate::support::*;
use gridcade::formats::share::{self, Shared};
use gridcade::formats::{Fault, chapter};
use gridcade::kit::input::Key;
use gridcade::kit::prelude::*;
use gridcade::kit::progress::{Days, date};
use gridcade::kit::shelf::Shelf;
use gridcade::kit::workshop;
use gridcade::rules::daily::{Daily, LEAST_PUSHES};
use gridcade::rules::slide::{Board, Shuffle, coach::Coach};
use gridcade::rules::tactics::campaign::{Difficulty, FIRST_PARTY};
use gridcade::rules::tactics::opponent::{Wits, next_orders};
use gridcade::rules::tactics::{Battle, skirmish};

fn code(shared: &Shared) -> String {
    share::write(shared, &Default::default())
}

fn samples() -> Vec<Shared> {
    let (shelf, battle) = (Shelf::built_in(), chapter::campaign()[0].begin(&FIRST_PARTY, Difficulty::Easy));
    vec![
        Shared::Map(crate::island::bare_home().to_map()),
        Shared::Level(shelf.island(39).unwrap().to_map(), shelf.solution(39).unwrap()),
        Shared::Board(Shuffle::new(pos(10, 7), false, 1).finished(), Vec::new()),
        Shared::Battle(Battle::new(skirmish::generate(5, 12, 5), Some(Wits::Keen)).into(), Vec::new()),
        Shared::Battle(battle.clone().into(), next_orders(&battle, Wits::Keen)),
    ]
}

#[test]
fn everything_comes_back_from_its_code_even_through_a_chat_program() {
    for shared in samples() {
        let code = code(&shared);
        let wrapped =
            code.as_bytes().chunks(20).map(|line| String::from_utf8_lossy(line)).collect::<Vec<_>>().join("\r\n> ");
        for text in [code.clone(), format!("try <https://example.org/gc2/#{wrapped}>, it is good")] {
            assert_eq!(share::read(&text).unwrap().0, shared);
        }
    }
}

#[test]
fn a_16_by_16_map_takes_under_200_letters() {
    for map in [crate::island::bare_home().to_map(), skirmish::generate(3, 16, 2)] {
        assert!(code(&Shared::Map(map.clone())).len() < 200, "{}", code(&Shared::Map(map)).len());
    }
}

#[test]
fn a_code_that_is_cut_short_or_altered_is_refused() {
    let code = code(&samples()[1]);
    for at in 3..code.len() {
        let altered = format!("{}{}{}", &code[..at], if &code[at..=at] == "A" { "B" } else { "A" }, &code[at + 1..]);
        assert_eq!((share::read(&code[..at]), share::read(&altered)), (Err(Fault::BadCode), Err(Fault::BadCode)));
    }
    assert_eq!(share::read(&code.replacen("gc1", "gc2", 1)), Err(Fault::Newer));
    assert_eq!(share::read(&self::code(&Shared::Level(map("P$.o"), dirs("r")))), Err(Fault::BadCode));
}

/// Players hold codes and saves like these, so they must open in every later release.
#[test]
fn the_codes_and_saves_of_version_1_still_open() {
    let kinds = include_str!("../data/codes-1.txt").lines().map(|code| share::read(code).unwrap().0);
    let sizes: Vec<_> = kinds.map(|shared| shared.to_map().map(|map| (map.size(), map.pieces.len()))).collect();
    assert_eq!(
        sizes,
        [Some((pos(16, 16), 1)), Some((pos(11, 10), 8)), None, Some((pos(12, 12), 10)), Some((pos(9, 9), 5))]
    );
    let mut player = Player::new();
    player.open("old.gridcade", include_bytes!("../data/saves-1.gridcade"));
    for (game, text) in Title::ALL.into_iter().zip(["2 moves", "2 moves", "Turn 2/15", "Kept", "Rookie"]) {
        player.stage.play(game);
        player.expect(text);
    }
    assert!(!player.sees("set aside"));
}

#[test]
fn a_solved_level_is_shared_with_its_solution_and_raced() {
    let mut author = Player::new();
    author.open("one.xsb", "######\n#@$ .#\n######");
    author.arrows("rr");
    author.wait_for("Solved!");
    [Word::Share, Word::Copy].into_iter().for_each(|word| author.press(word));
    let mut friend = Player::new();
    friend.paste(&author.copied());
    friend.expect("Can be solved in 2 moves");
    friend.press(Word::Ghost);
    friend.arrows("rr");
    friend.wait_for("Solved at par!");
    friend.press(Word::AsPicture);
    friend.wait(5.0);
    friend.expect("Slide 4×4");
}

#[test]
fn codes_never_replace_the_players_own_work() {
    let mut player = Player::of(Title::Slide);
    let own = player.stage.cx.store.bytes("slide.game");
    player.stage.play(Title::Builder);
    for shared in samples() {
        player.paste(&code(&shared));
        player.arrows("ud");
        player.wait(2.0);
    }
    assert_eq!(
        (player.stage.cx.store.bytes("slide.game"), player.saved::<Vec<String>>(workshop::MAPS).len()),
        (own, 2)
    );
}

#[test]
fn the_days_three_are_the_same_for_everyone_and_never_trivial() {
    let make = |day| {
        let mut daily = Daily::new(day, "");
        while !daily.advance() {}
        (daily.puzzle().cloned().unwrap(), daily.board, daily.battle)
    };
    assert!(make(20_820) == make(20_820) && make(20_820).1 != make(20_821).1);
    for ((island, moves), ..) in (20_820..20_828).map(make) {
        assert!(
            island.is_solved_by(&moves)
                && island.notation(&moves).unwrap().bytes().filter(u8::is_ascii_uppercase).count()
                    >= LEAST_PUSHES as usize
        );
    }
    assert_eq!([0, 19_782, 20_820].map(date), ["1970-01-01", "2024-02-29", "2027-01-02"]);
    let days = Days([5, 7, 8].map(|day| (day, [Some(1); 3])).into());
    assert_eq!([8, 9, 10].map(|today| days.streak(today)), [2, 2, 0]);
}

#[derive(serde::Deserialize)]
struct SlideGame {
    history: History<Board>,
}

#[test]
fn solving_one_of_todays_three_without_being_shown_starts_a_streak_and_gives_a_line_to_copy() {
    let mut player = Player::new();
    player.press(Word::Today);
    player.send(Input::Pick(Word::Open, 1));
    player.key(Key::Escape);
    player.press(Word::ShowMe);
    player.wait_for("Shown in");
    player.letters("z");
    let finish = |player: &mut Player| {
        let (mut coach, board) = (Coach::default(), player.saved::<SlideGame>("slide.game.").history.now().clone());
        let moves = std::iter::repeat_with(|| coach.solve(&board)).flatten().next().unwrap();
        moves.into_iter().for_each(|dir| player.key(Key::Arrow(dir)));
        player.key(Key::Back);
    };
    finish(&mut player);
    player.expect("Streak: 0");
    player.send(Input::Pick(Word::Open, 1));
    player.press(Word::Restart);
    finish(&mut player);
    player.press(Word::Copy);
    assert!(player.copied().contains("moves, Tactics -. Streak: 1 day"), "{}", player.copied());
}

#[test]
fn a_code_that_would_be_refused_is_not_saved() {
    let (mut player, mut map) = (Player::new(), map("..."));
    map.layers[0].name = "a".repeat(gridcade::formats::MAX_FILE as usize);
    player.stage.enter(vec![gridcade::scenes::Route::Share(Shared::Map(map))]);
    player.press(Word::SaveFile);
    player.expect("too large for Gridcade");
    assert!(player.exported().is_none());
}

fn solve_level(player: &mut Player, index: usize) {
    let shelf = Shelf::built_in();
    player.stage.enter(vec![gridcade::scenes::Route::Level(shelf.clone(), index)]);
    shelf.solution(index).unwrap().into_iter().for_each(|dir| player.key(Key::Arrow(dir)));
}

#[test]
fn a_backup_merges_and_never_erases_and_a_reset_can_be_undone() {
    let (mut phone, mut laptop) = (Player::of(Title::Builder), Player::at(Scratch::new().into(), DESKTOP, 1.0, 2));
    laptop.stage.play(Title::Builder);
    solve_level(&mut phone, 0);
    solve_level(&mut laptop, 1);
    phone.stage.enter(Vec::new());
    phone.press(Word::Settings);
    phone.send(Input::Pick(Word::Page, 2));
    phone.press(Word::ExportAll);
    (0..2).for_each(|_| laptop.open("progress.gridcade", &phone.exported().unwrap()[0].1));
    assert_eq!(laptop.saved::<Vec<String>>(workshop::MAPS).len(), 2);
    laptop.press(Word::Settings);
    laptop.send(Input::Pick(Word::Page, 2));
    (0..2).for_each(|_| laptop.press(Word::Reset));
    assert!(
        laptop.stage.cx.store.bytes("island.bests").is_none() && laptop.stage.cx.store.bytes(workshop::MAPS).is_some()
    );
    laptop.press(Word::Undo);
    laptop.stage.enter(vec![gridcade::scenes::Route::Home]);
    laptop.expect("2/40 solved");
    laptop.open("bad.gridcade", gridcade::formats::save::write_bundle(&[("../island.x".to_owned(), vec![1])].into()));
    laptop.expect("no save");
}

#[test]
fn a_map_that_is_opened_from_a_game_plays_there_if_it_can() {
    for (game, text) in [(Title::Island, "0 moves"), (Title::Tactics, "4×1")] {
        let mut player = Player::of(game);
        player.open("map.txt", code(&Shared::Map(map("P$.o"))));
        player.expect(text);
    }
}
