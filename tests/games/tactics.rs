use crate::support::*;
use gridcade::formats::{chapter, sketch};
use gridcade::kit::fight::{Fight, Theatre};
use gridcade::kit::input::{Event as Raw, Key, Pointer};
use gridcade::kit::prelude::*;
use gridcade::rules::map::{Map, Role};
use gridcade::rules::rng::Rng;
use gridcade::rules::tactics::campaign::{Difficulty, FIRST_PARTY};
use gridcade::rules::tactics::opponent::{Outlook, Wits, next_orders};
use gridcade::rules::tactics::range::{Range, digits};
use gridcade::rules::tactics::{Action, Battle, Event, Order, Refusal, Side, UnitId, skirmish};
use gridcade::scenes::Route;

fn range(map: &Map, from: Pos, points: i32) -> Range {
    Range::new(map.size(), from, points, |_, to| (!matches!(map.role(to), Role::Water | Role::Mountain)).then_some(1))
}

/// Rows that are separated by spaces, and then notes that are separated by `;`.
fn battle(rows: &str, notes: &str) -> Battle {
    let text = format!("{}\nswift: 1\n{}", rows.replace(' ', "\n"), notes.replace("; ", "\n"));
    chapter::read(&sketch::read(&text)).battle
}

fn healths(battle: &Battle) -> Vec<i32> {
    battle.units.iter().map(|unit| unit.health).collect()
}

fn play_out(mut battle: Battle, mut allies: impl FnMut(&Battle) -> Vec<Order>) -> Battle {
    while battle.winner().is_none() {
        assert!(battle.turn < 80, "the battle has stalled");
        let orders =
            if battle.is_computers_turn() { next_orders(&battle, battle.opponent.unwrap()) } else { allies(&battle) };
        orders.into_iter().for_each(|order| _ = battle.give(order).unwrap());
    }
    battle
}

#[test]
fn routes_and_ranges_are_those_of_the_rules() {
    let (open, home) = (Map::new(pos(16, 16), Role::Grass), crate::island::bare_home().map().clone());
    let mut hill = open.clone();
    hill.set_role(pos(3, 8), Role::Mountain);
    let routes = [
        (&hill, pos(3, 7), pos(3, 9), "4226"),
        (&hill, pos(3, 9), pos(3, 7), "4886"),
        (&hill, pos(2, 8), pos(4, 8), "2668"),
        (&open, pos(5, 5), pos(7, 7), "2266"),
        (&open, pos(5, 5), pos(3, 3), "4488"),
        (&home, pos(8, 8), pos(9, 4), "4888866"),
    ];
    routes.into_iter().for_each(|(map, from, to, route)| assert_eq!(digits(&range(map, from, 9).route(to)), route));
    assert_eq!(range(&open, pos(8, 8), 4).cells().count(), 41);
    assert_eq!([3, 4, 5].map(|points| range(&home, pos(8, 8), points).cells().count()), [24, 37, 50]);
    assert_eq!(
        [pos(3, 7), pos(3, 8), pos(2, 8)].map(|at| range(&hill, pos(3, 7), 4).points_left(at)),
        [Some(4), None, Some(2)]
    );
}

#[test]
fn enemies_and_cliffs_block_and_friends_are_passed() {
    let battle = battle("..... ^^^^.", "ally: blade 0,0; ally: guard 1,0; foe: blade 3,0");
    assert_eq!(battle.stops(UnitId(0)), [pos(0, 0), pos(2, 0)]);
    assert_eq!(battle.check(Order::Move(UnitId(2), pos(4, 0))), Err(Refusal::NotItsTurn));
    assert_eq!(
        self::battle(".... heights: 0130", "ally: blade 0,0; foe: blade 3,0").stops(UnitId(0)),
        [pos(0, 0), pos(1, 0)]
    );
}

#[test]
fn height_and_cover_count_in_a_blow_and_its_counter() {
    let mut battle = battle(".T heights: 10", "ally: blade 0,0; foe: blade 1,0");
    battle.give(Order::Act(UnitId(0), Action::Attack, pos(1, 0))).unwrap();
    assert_eq!(healths(&battle), [14 - 6, 14 - 5]);
}

#[test]
fn chips_act_in_battle_by_islands_rules() {
    let mut battle = battle(".$~. .... .BB.", "ally: blade 0,0; ally: archer 1,0; ally: archer 0,1; foe: guard 3,2");
    battle.units.remove(1);
    battle.give(Order::Act(UnitId(0), Action::Attack, pos(1, 0))).unwrap();
    assert_eq!(battle.field.ground(pos(2, 0)), Role::Bridge);
    battle.give(Order::Act(UnitId(1), Action::Attack, pos(1, 2))).unwrap();
    assert_eq!(healths(&battle), [14, 10 - 6, 16 - 6]);
}

#[test]
fn each_class_has_its_skill() {
    let after = |rows, notes, at| {
        let mut battle = battle(rows, notes);
        battle.units[1].acted = battle.units[1].side == Side::Ally;
        battle.give(Order::Act(UnitId(0), Action::Skill, at)).unwrap();
        battle
    };
    assert_eq!(healths(&after("...", "ally: blade 1,0; foe: blade 0,0; foe: blade 2,0", pos(0, 0))), [14, 10, 10]);
    assert_eq!(healths(&after("...", "ally: rider 0,0; foe: blade 1,0; foe: blade 2,0", pos(1, 0))), [13, 9, 9]);
    assert_eq!(after("..~", "ally: guard 0,0; foe: guard 1,0", pos(1, 0)).winner(), Some(Side::Ally));
    assert_eq!(after("....", "ally: archer 0,0; foe: blade 2,0", pos(2, 0)).stops(UnitId(1)), [pos(2, 0)]);
    assert!(after("...", "ally: healer 0,0; ally: blade 1,0; foe: blade 2,0", pos(1, 0)).ready().eq([UnitId(1)]));
}

#[test]
fn blocked_enemies_come_as_near_as_they_can_and_their_turn_ends() {
    let mut battle =
        battle("~~~~~~~ .=..... ~~~~~~~", "ally: guard 1,1; foe: blade 4,1; foe: blade 5,1; foe: blade 6,1");
    battle.give(Order::EndTurn).unwrap();
    while battle.side == Side::Foe {
        next_orders(&battle, Wits::Keen).into_iter().for_each(|order| _ = battle.give(order).unwrap());
    }
    let mut columns: Vec<_> = battle.units[1..].iter().map(|unit| unit.at.x).collect();
    columns.sort();
    assert_eq!(columns, [2, 3, 4]);
}

#[test]
fn forecasts_routes_and_rewinds_are_exact_in_random_battles() {
    let mut rng = Rng::new(2);
    for seed in 0..25 {
        let mut history = History::new(Battle::new(skirmish::generate(seed, skirmish::SIDE, skirmish::ARMY), None));
        let mut earlier = Vec::new();
        while history.now().winner().is_none() && history.now().turn < 9 {
            let before = history.now().clone();
            let id = rng.pick(&before.ready().collect::<Vec<_>>());
            for stop in before.stops(id).into_iter().filter(|&stop| stop != before.unit(id).at) {
                let (range, events) = (before.range(id), before.clone().give(Order::Move(id, stop)).unwrap());
                assert_eq!(events, [Event::Walked { unit: id, route: range.route(stop) }]);
                let walked = range.route(stop).iter().fold((before.unit(id).at, 0), |(at, cost), &dir| {
                    (at + dir, cost + before.step_cost(at, at + dir).unwrap())
                });
                assert_eq!(walked, (stop, before.unit(id).stride - range.points_left(stop).unwrap()));
            }
            let plans = Outlook::new(&before, Wits::Keen).plans(id);
            let plan = (0..8).map(|_| rng.pick(&plans)).max_by_key(|plan| plan.worth).unwrap();
            assert!(history.play(&before.orders(id, plan.stand, plan.act)));
            if let Some((action, at)) = plan.act {
                let forecast = before.foresee(id, plan.stand, action, at);
                assert_eq!((healths(&forecast), &forecast.field), (healths(history.now()), &history.now().field));
            }
            earlier.push(before);
        }
        earlier.iter().rev().for_each(|before| assert!(history.undo() && history.now() == before));
    }
}

#[test]
fn the_cunning_opponent_beats_a_simple_player_on_fair_maps() {
    let mut won = 0;
    for seed in 0..100 {
        let map = skirmish::generate(seed, skirmish::SIDE, skirmish::ARMY);
        let turned = |at: Pos| pos(skirmish::SIDE - 1 - at.x, skirmish::SIDE - 1 - at.y);
        assert!(
            gridcade::grid::positions(map.size())
                .all(|at| (map.role(at), map.height(at)) == (map.role(turned(at)), map.height(turned(at))))
        );
        for (allies, foes, side) in
            [(Wits::Cunning, Wits::Simple, Side::Ally), (Wits::Simple, Wits::Cunning, Side::Foe)]
        {
            won += usize::from(
                play_out(Battle::new(map.clone(), Some(foes)), |battle| next_orders(battle, allies)).winner()
                    == Some(side),
            );
        }
    }
    assert!(won >= 170, "{won} of 200");
}

fn stored_win(difficulty: Difficulty, number: usize) -> Vec<Order> {
    let head = format!("{difficulty:?} {number}: ");
    let line = include_str!("../data/campaign-wins.txt").lines().find_map(|line| line.strip_prefix(&head)).unwrap();
    let order = |text: &str| {
        let (verb, rest) = text.split_once(' ').unwrap_or((text, "0"));
        match (verb, &rest.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<i32>>()[..]) {
            ("end", _) => Order::EndTurn,
            ("wait", &[unit]) => Order::Wait(UnitId(unit as usize)),
            ("move", &[unit, x, y]) => Order::Move(UnitId(unit as usize), pos(x, y)),
            (action, &[unit, x, y]) => {
                Order::Act(UnitId(unit as usize), sketch::named(&Action::ALL, action), pos(x, y))
            }
            _ => panic!("no order: {text}"),
        }
    };
    line.split(", ").map(order).collect()
}

#[test]
fn the_campaign_is_won_at_each_difficulty_and_lost_by_waiting_or_by_simple_play() {
    let chapters = chapter::campaign();
    assert_eq!(chapters.len(), 10);
    for difficulty in Difficulty::ALL {
        let mut party = FIRST_PARTY;
        for (number, chapter) in (1..).zip(&chapters) {
            let (start, mut orders) = (chapter.begin(&party, difficulty), stored_win(difficulty, number).into_iter());
            assert_eq!(
                play_out(start.clone(), |_| vec![Order::EndTurn]).winner(),
                Some(Side::Foe),
                "{difficulty:?} {number}"
            );
            let end = play_out(start.clone(), |_| vec![orders.next().unwrap()]);
            assert_eq!(end.winner(), Some(Side::Ally), "{difficulty:?} {number}");
            let victory = chapter.victory(party, difficulty, &end);
            if difficulty == Difficulty::Normal {
                assert!(victory.swift && victory.whole, "{number}");
                assert_eq!(
                    play_out(start, |battle| next_orders(battle, Wits::Simple)).winner() == Some(Side::Ally),
                    number == 1,
                    "{number}"
                );
            }
            party = victory.party;
        }
    }
}

fn now(player: &mut Player) -> Battle {
    let fight: Fight = player.saved("tactics.place");
    player.stage.cx.store.resume(&fight.key(), || fight.start.clone()).now().clone()
}

/// Points at a cell and picks it, as a player with a device would.
fn choose(player: &mut Player, device: Device, cursor: &mut Option<Pos>, cell: Pos, confirm: bool) {
    let battle = now(player);
    let mut theatre = Theatre::new(&battle, &mut player.stage.cx);
    theatre.update(&Input::Tick(0.0), &mut player.stage.cx);
    // A unit's body can hide the middle of the cell behind it.
    let points = [0.0, -20.0, 20.0].map(|x| theatre.camera.to_screen(theatre.view.top(cell) + vec2(x, -2.0)));
    let at = points.into_iter().find(|&at| theatre.cell_at(at) == cell).unwrap();
    match device {
        Device::Mouse => player.click(at),
        Device::Touch => (0..=usize::from(confirm)).for_each(|_| player.tap(at)),
        Device::Keyboard => {
            let mut from = cursor.unwrap();
            while from != cell {
                player.key(Key::Arrow(from.toward(cell)));
                from = from + from.toward(cell);
            }
            player.key(Key::Enter);
        }
    }
    *cursor = Some(cell);
}

#[test]
fn the_first_battle_is_won_by_mouse_by_keyboard_and_by_touch() {
    for device in [Device::Mouse, Device::Keyboard, Device::Touch] {
        let mut player = Player::of(Title::Tactics);
        while !player.sees("Rout the foe") {
            player.key(Key::Enter);
        }
        player.arrows("d");
        let mut cursor = Some(now(&mut player).units[0].at);
        while now(&mut player).winner().is_none() {
            let battle = now(&mut player);
            for order in next_orders(&battle, Wits::Simple) {
                let (Order::Move(id, _) | Order::Act(id, ..) | Order::Wait(id)) = order else { unreachable!() };
                if !now(&mut player).unit(id).moved {
                    choose(&mut player, device, &mut cursor, battle.unit(id).at, false);
                }
                match order {
                    Order::Move(_, cell) | Order::Act(_, _, cell) => {
                        choose(&mut player, device, &mut cursor, cell, true)
                    }
                    _ if device == Device::Keyboard => player.letters("q"),
                    _ => player.press(Word::Wait),
                }
                player.wait(1.0);
            }
            player.wait(8.0);
            assert_ne!(now(&mut player), battle, "{device:?}");
        }
        player.wait_for("Victory!");
        player.press(Word::Next);
        player.press(Word::Skip);
        player.expect("1/10 won");
    }
}

fn in_skirmish() -> Player {
    let mut player = Player::new();
    let start = Battle {
        opponent: Some(Wits::Keen),
        ..battle("...... ...... heights: 000000 000000", "ally: archer 0,0; foe: guard 5,1")
    };
    player.stage.enter(vec![Route::Campaign, Route::Battle(Fight::skirmish(start))]);
    player
}

#[test]
fn a_battle_is_lost_rewound_and_resumed() {
    let mut player = in_skirmish();
    while !player.sees("Defeat") {
        player.letters("e");
        player.wait(6.0);
    }
    player.press(Word::Rewind);
    let rewound = now(&mut player);
    assert!(rewound.winner().is_none() && rewound.side == Side::Ally && rewound.turn > 1);
    let mut player = player.relaunch(Title::Tactics);
    player.expect(&format!("Turn {}", rewound.turn));
    player.letters("z");
    player.expect(&format!("Turn {}", rewound.turn - 1));
}

#[test]
fn a_first_tap_previews_a_right_click_takes_the_move_back_and_two_fingers_give_no_order() {
    let (mut player, mut cursor) = (in_skirmish(), None);
    choose(&mut player, Device::Touch, &mut cursor, pos(0, 0), false);
    choose(&mut player, Device::Touch, &mut cursor, pos(5, 1), false);
    player.expect("Guard  16 → 13");
    player.stage.event(&Raw::Down(Pointer::Finger(7), vec2(100.0, 100.0)));
    choose(&mut player, Device::Touch, &mut cursor, pos(5, 1), true);
    player.stage.event(&Raw::Up(Pointer::Finger(7), vec2(100.0, 100.0)));
    assert_eq!(now(&mut player).units[0].at, pos(0, 0));
    choose(&mut player, Device::Mouse, &mut cursor, pos(1, 1), true);
    assert_eq!(now(&mut player).units[0].at, pos(1, 1));
    player.drag(Pointer::OtherButton, &[vec2(100.0, 100.0)]);
    assert_eq!(now(&mut player).units[0].at, pos(0, 0));
}
