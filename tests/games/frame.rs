//! What all the games share: the history, saves, input, bad files and the layout of every screen.

use crate::support::*;
use gridcade::kit::input::{Controls, Event, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::rules::island::Island;
use gridcade::rules::rng::Rng;

#[test]
fn the_history_matches_a_plain_list_of_positions_through_any_steps_and_a_save() {
    let (mut rng, start) = (Rng::new(1), level(".... .P$. .B.. ...."));
    let (mut history, mut positions, mut at) = (History::new(start.clone()), vec![start.clone()], 0);
    for _ in 0..9000 {
        let dice = rng.below(100);
        if dice < 25 {
            at -= usize::from(history.undo());
        } else if dice < 35 {
            at += usize::from(history.redo());
        } else if if dice == 35 { history.restart() } else { history.play(&[rng.pick(&Dir::ALL)]) } {
            at += 1;
            positions.splice(at.., [history.now().clone()]);
        }
        assert_eq!(history.now(), &positions[at]);
    }
    let mut loaded: History<Island> =
        serde_json::from_str::<History<Island>>(&serde_json::to_string(&history).unwrap()).unwrap().verified();
    positions[..at].iter().rev().for_each(|position| assert!(loaded.undo() && loaded.now() == position));
}

#[test]
fn a_save_whose_moves_no_longer_fit_keeps_its_position() {
    let mut history = History::new(level("P.. ..."));
    history.play(&dirs("rr"));
    let changed = serde_json::to_string(&history).unwrap().replace("\"Right\"", "\"Up\"");
    let loaded = serde_json::from_str::<History<Island>>(&changed).unwrap().verified();
    assert_eq!((loaded.now(), loaded.can_undo()), (history.now(), false));
}

#[test]
fn a_save_that_is_cut_short_or_newer_is_set_aside_and_the_rest_is_untouched() {
    for (damage, cause) in [
        ((|text| text[..text.len() / 2].to_owned()) as fn(String) -> String, "cut short"),
        (|text| text.replacen('1', "2", 1), "newer"),
    ] {
        let mut player = Player::of(Title::Slide);
        player.stage.play(Title::Island);
        player.arrows("r");
        player.flush();
        let (slide, path) = (player.stage.cx.store.bytes("slide.game"), player.folder.path("saves/island.home"));
        let damaged = damage(std::fs::read_to_string(&path).unwrap());
        std::fs::write(&path, &damaged).unwrap();
        let mut player = player.relaunch(Title::Island);
        player.expect(cause);
        player.arrows("l");
        let store = &mut player.stage.cx.store;
        let aside = store.storage.keys().into_iter().find(|key| key.starts_with("aside.island.home")).unwrap();
        assert_eq!((store.bytes(&aside), store.bytes("slide.game")), (Some(damaged.into_bytes()), slide));
    }
}

#[test]
fn a_save_that_fails_is_said_and_is_made_once_it_can_be() {
    let mut player = Player::of(Title::Island);
    player.flush();
    let blocker = player.folder.0.join("saves/island.home/in the way");
    std::fs::create_dir_all(&blocker).unwrap();
    player.arrows("r");
    player.wait_for("Progress cannot be saved");
    std::fs::remove_dir_all(blocker.parent().unwrap()).unwrap();
    player.arrows("r");
    assert_eq!(player.relaunch(Title::Island).saved::<History<Island>>("island.home").now().hero, pos(10, 8));
}

#[test]
fn two_windows_add_to_each_others_progress() {
    let mut first = Player::of(Title::Island);
    first.flush();
    let mut second = Player::at(first.folder.clone(), DESKTOP, 1.0, 2);
    second.stage.play(Title::Island);
    for turn in 0..4 {
        let player = if turn % 2 == 0 { &mut first } else { &mut second };
        player.arrows("r");
        player.flush();
    }
    assert_eq!(first.saved::<History<Island>>("island.home").now().hero, pos(12, 8));
}

#[test]
fn a_bad_file_gets_its_cause_and_the_game_goes_on() {
    let mut player = Player::new();
    player.open("room.xsb", "#######\n#@ $ .#\n#######");
    player.arrows("r");
    let files: [(&[u8], &str); 7] = [
        (b"", "is empty"),
        (b"Dear diary", "no level, map or share code"),
        (b"MZ\0\0\x01", "no level, map, video or picture"),
        (b"\xff\xfe#\0#\0", "UTF-8"),
        (b"<SokobanLevels><Level>", "cut short"),
        (b"#####\n# $.#\n#####", "no start"),
        (b"gridcade backup\nxx", "damaged"),
    ];
    for (bytes, cause) in files {
        player.open("bad", bytes);
        player.expect(cause);
    }
    std::fs::File::create(player.folder.path("huge")).unwrap().set_len(33 << 20).unwrap();
    for (name, cause) in [("huge", "32 MB"), ("missing", "cannot be read"), ("saves", "cannot be read")] {
        player.stage.open(&[player.folder.path(name)], None);
        player.expect(cause);
    }
    player.expect("1 move, 0 pushes");
}

#[test]
fn a_wheel_notch_is_one_step_and_a_held_key_repeats_after_200_ms() {
    let mut controls = Controls::default();
    [1.0, 114.0, 120.0]
        .into_iter()
        .for_each(|notch| assert_eq!(controls.read(&Event::Wheel(notch)), [Input::Zoom(1, None)]));
    controls.read(&Event::KeyDown(Key::Letter('z')));
    assert_eq!([0.19, 0.02, 0.05, 0.05].map(|seconds| controls.advance(seconds).is_some()), [false, true, false, true]);
}

#[test]
fn the_loop_rests_after_ten_seconds_and_at_once_when_hidden() {
    let mut player = Player::of(Title::Island);
    player.wait(9.0);
    player.flush();
    assert!(player.stage.is_moving());
    player.wait(1.1);
    assert!(!player.stage.is_moving());
    player.arrows("r");
    player.stage.event(&Event::Hidden);
    assert!(!player.stage.is_moving());
}

#[test]
fn back_goes_up_one_screen_at_a_time() {
    let mut player = Player::of(Title::Island);
    player.arrows("ddr");
    player.key(Key::Enter);
    player.key(Key::Escape);
    for text in ["Washed Ashore", "0/40 solved", "Today"] {
        player.key(Key::Back);
        player.expect(text);
    }
    player.key(Key::Back);
    assert!(player.stage.cx.requests.contains(&Request::Quit));
}

/// Random input in every scene, at each size and in each language. `GRIDCADE_SOAK` gives the
/// minutes of play for each.
#[test]
fn random_input_never_panics_and_every_button_stays_on_the_screen() {
    let minutes: usize = std::env::var("GRIDCADE_SOAK").map_or(2, |minutes| minutes.parse().unwrap());
    let sizes = [
        (1280.0, 720.0, 1.0),
        (390.0, 844.0, 1.0),
        (844.0, 390.0, 1.0),
        (800.0, 600.0, 1.0),
        (1920.0, 1080.0, 1.0),
        (1080.0, 2200.0, 3.0),
    ];
    for (seed, (width, height, density)) in (0..).zip(sizes) {
        let (mut player, mut rng) =
            (Player::at(Scratch::new().into(), vec2(width, height), density, seed), Rng::new(seed));
        player.stage.cx.change_settings(|settings| settings.language = Some(seed as usize % 3));
        let screen = player.stage.cx.screen.rect();
        for step in 0..minutes * 600 {
            let mut point = || (vec2(rng.signed(), rng.signed()) + 1.0) / 2.0 * screen.size();
            let (from, to) = (point(), point());
            let buttons: Vec<_> = player.stage.widgets.buttons().map(|(area, _)| area).collect();
            match rng.below(12) {
                _ if step % 240 == 0 => player.stage.play(Title::ALL[step / 240 % 5]),
                0..=3 => player.tap(rng.pick(&buttons).center()),
                4..=5 => player.click(from),
                6 => player.drag(rng.pick(&[Pointer::Finger(0), Pointer::OtherButton]), &[from, to]),
                7..=8 => player.key(Key::Arrow(rng.pick(&Dir::ALL))),
                9 => player.key(rng.pick(&[Key::Enter, Key::Tab(1), Key::Escape, Key::Control('c'), Key::Function(5)])),
                10 => player.letters(&char::from(b'a' + rng.below(26) as u8).to_string()),
                _ => player.stage.event(&Event::Wheel(rng.pick(&[-1.0, 1.0]))),
            }
            player.stage.tick(0.1);
            player.stage.cx.requests.clear();
            for (area, button) in player.stage.widgets.buttons() {
                assert!(
                    screen.combine_with(area) == screen,
                    "{:?} at {area:?} is off {screen:?}: {}",
                    button.press,
                    player.texts()
                );
            }
        }
    }
}
