//! What a battle says in words and numbers: commands, a cell's figures, forecasts and the result.

use super::brushes::{chip_word, role_word};
use super::fight::{COMMANDS_WIDTH, class_word, unit_name};
use super::font::{self, LINE};
use super::prelude::*;
use crate::rules::tactics::campaign::{Chapter, Victory};
use crate::rules::tactics::{Action, Battle, Class, Item, Side, Unit};

fn item_word(item: Item) -> Word {
    [Word::Potion, Word::Bomb, Word::Tonic][item as usize]
}

fn skill_word(class: Class) -> Word {
    [Word::Whirl, Word::Shove, Word::Lance, Word::Pin, Word::Rouse][class as usize]
}

/// What a skill or an item does.
pub fn describe(unit: &Unit, action: Action) -> Option<&'static str> {
    let word = match action {
        Action::Attack => return None,
        Action::Skill => {
            [Word::WhirlHelp, Word::ShoveHelp, Word::LanceHelp, Word::PinHelp, Word::RouseHelp][unit.class as usize]
        }
        Action::Item => [Word::PotionHelp, Word::BombHelp, Word::TonicHelp][unit.item? as usize],
    };
    Some(word.text())
}

/// Adds End turn to the bar of tools. On an upright screen it has no room there for its name, and
/// stands above. Returns the room that it leaves in its row.
pub fn tools(ui: &mut Ui, mut tools: Vec<Button>, end_turn: Button) -> Rect {
    let mut row = hud::area(&ui.screen).cut_bottom(ui.screen.button);
    if ui.screen.is_portrait() {
        ui.button(row.cut_right(end_turn.content_width() + 8.0), end_turn);
        row.cut_right(GAP);
    } else {
        tools.push(end_turn);
    }
    hud::tools(ui, tools);
    row
}

/// The picked unit's commands: down the left of a wide screen, or in `row` and off the bottom of `room`.
pub fn commands(ui: &mut Ui, room: &mut Rect, row: Rect, unit: &Unit, aiming: Option<Action>, usable: [bool; 3]) {
    let attack = if unit.class == Class::Healer {
        Button::new(Word::Attack).label(Word::Heal.text()).icon("heart")
    } else {
        Button::new(Word::Attack).icon("attack")
    };
    let skill = Button::new(Word::Skill).label(skill_word(unit.class).text()).icon("star");
    let actions =
        Action::ALL.into_iter().zip([attack.key('f'), skill.key('k'), Button::new(Word::Item).icon("item").key('i')]);
    let mut buttons = vec![Button::new(Word::Move).icon("move").key('m').enabled(!unit.moved).lit(aiming.is_none())];
    buttons.extend(actions.map(|(action, button)| button.enabled(usable[action as usize]).lit(aiming == Some(action))));
    buttons.push(Button::new(Word::Wait).icon("wait").key('q'));
    if ui.screen.is_portrait() {
        ui.buttons(row, buttons.split_off(3));
        ui.buttons(room.cut_bottom(row.h), buttons);
        room.cut_bottom(GAP);
    } else {
        let mut column = Rect { w: COMMANDS_WIDTH, ..hud::margin(&ui.screen) };
        let step = (row.h + GAP).min((column.h / 5.0).floor());
        buttons.into_iter().for_each(|button| ui.button(Rect { h: row.h, ..column.cut_top(step) }, button));
    }
}

/// Lines on a plate, taken off the top of `room`. On a low screen they run on, to keep off the map.
fn plate(ui: &mut Ui, room: &mut Rect, lines: Vec<(String, Color)>) {
    let (mut pen, mut size, mut places) = (Vec2::ZERO, Vec2::ZERO, Vec::new());
    for (text, _) in &lines {
        let width = font::width(text).min(room.w - 10.0);
        if pen.x > 0.0 && (!ui.screen.is_low() || pen.x + width > room.w - 10.0) {
            pen = vec2(0.0, pen.y + LINE);
        }
        places.push(Rect::at(pen, vec2(width, LINE)));
        size = size.max(pen + vec2(width + 10.0, LINE + 2.0));
        pen.x += width + 9.0;
    }
    let mut strip = room.cut_top(size.y);
    let area = if ui.screen.is_portrait() { strip.cut_left(size.x) } else { strip.cut_right(size.x) };
    room.cut_top(GAP);
    ui.add(area, Widget::Fill(colour::INK.with_alpha(0.8)));
    for ((text, colour), place) in lines.iter().zip(places) {
        ui.text(place.offset(area.point() + vec2(5.0, 1.0)), text, Align::Left, *colour);
    }
}

fn side_colour(side: Side) -> Color {
    if side == Side::Ally { colour::SKY } else { colour::ORANGE }
}

pub fn inspect(ui: &mut Ui, room: &mut Rect, battle: &Battle, cell: Pos, named: bool) {
    let mut lines = Vec::new();
    let arriving = || battle.units.iter().find(|unit| unit.at == cell && (1..=battle.turn + 1).contains(&unit.arrives));
    if let Some(unit) = battle.unit_at(cell).map(|id| battle.unit(id)).or_else(arriving) {
        let name = [unit_name(unit, named), class_word(unit.class).text()];
        let name = if name[0] == name[1] { name[0].to_owned() } else { name.join(" ") };
        lines.push((
            Word::UnitHead.with(&[&name, &unit.level, &unit.health, &unit.full_health]),
            side_colour(unit.side),
        ));
        let reach = if unit.reach.0 == unit.reach.1 {
            unit.reach.0.to_string()
        } else {
            format!("{}-{}", unit.reach.0, unit.reach.1)
        };
        lines.push((Word::UnitFigures.with(&[&unit.power, &unit.armour, &unit.stride, &reach]), colour::PAPER));
        let skill = if unit.rest == 0 {
            skill_word(unit.class).text().to_owned()
        } else {
            Word::SkillIn.with(&[&skill_word(unit.class).text(), &unit.rest])
        };
        let notes = [
            unit.item.map(item_word),
            unit.posted.then_some(Word::Posted),
            (unit.arrives > 0).then_some(Word::Arriving),
        ];
        lines.push((
            notes.into_iter().flatten().fold(skill, |line, word| format!("{line}, {}", word.text())),
            colour::PEBBLE,
        ));
    }
    let ground = battle.field.chip(cell).map_or(role_word(battle.field.ground(cell)), chip_word).text();
    let figures = match battle.cost(cell).filter(|_| battle.field.chip(cell).is_none()) {
        Some(cost) => Word::GroundFigures.with(&[&ground, &cost, &battle.cover(cell), &battle.map.height(cell)]),
        None => Word::Blocks.with(&[&ground]),
    };
    lines.push((figures, colour::LIME));
    plate(ui, room, lines);
}

/// Exactly what an action will leave of everyone whom it touches, the counter-attack included.
pub fn forecast(ui: &mut Ui, room: &mut Rect, before: &Battle, after: &Battle, named: bool) {
    let changed = before.units.iter().zip(&after.units).filter(|(old, new)| old.health != new.health);
    let line = |(old, new): (&Unit, &Unit)| {
        let word = if new.health == 0 { Word::ForecastFalls } else { Word::ForecastHealth };
        (word.with(&[&unit_name(old, named), &old.health, &new.health]), side_colour(old.side))
    };
    plate(ui, room, [(Word::Forecast.text().to_owned(), colour::GOLD)].into_iter().chain(changed.map(line)).collect());
}

pub fn announce(ui: &mut Ui, battle: &Battle, side: Side) {
    let words =
        if battle.opponent.is_some() { [Word::YourTurn, Word::EnemyTurn] } else { [Word::BlueTurn, Word::RedTurn] };
    let band = Rect::around(ui.screen.rect().center(), vec2(ui.screen.rect().w + 2.0, 34.0));
    ui.add(band, Widget::Fill(colour::INK.with_alpha(0.75)));
    ui.add(
        band,
        Widget::Text {
            text: words[side as usize].text().to_owned(),
            align: Align::Centre,
            size: 2.0,
            colour: side_colour(side),
        },
    );
}

pub fn result(ui: &mut Ui, battle: &Battle, earned: Option<(&Victory, &Chapter)>, is_replay: bool) {
    let (won, alone) = (battle.winner() == Some(Side::Ally), battle.opponent.is_some());
    let mut rows = vec![Row::Figure(Word::Turns.text().to_owned(), battle.turn.to_string())];
    if let Some((victory, chapter)) = earned {
        let medal =
            |text: String, won: bool| Row::Figure(text, if won { Word::Medal } else { Word::Missed }.text().to_owned());
        rows.extend([
            medal(Word::SwiftAim.with(&[&chapter.swift]), victory.swift),
            medal(Word::WholeAim.text().to_owned(), victory.whole),
        ]);
        let gifts = chapter.rewards.iter().map(|(_, item)| item_word(*item).text());
        rows.push(Row::Text(gifts.fold(Word::LevelUp.text().to_owned(), |line, item| format!("{line} +{item}"))));
    }
    let mut buttons = vec![Button::tool(Word::Restart, "restart"), Button::tool(Word::Share, "share")];
    buttons.extend(match (is_replay, won || !alone) {
        (true, _) => [Button::tool(Word::AsPicture, "picture"), Button::new(Word::Play).icon("play").lit(true)],
        (_, true) => [Button::tool(Word::AsPicture, "picture"), Button::new(Word::Next).icon("next").lit(true)],
        (_, false) => [Button::tool(Word::Back, "back"), Button::new(Word::Rewind).icon("rewind").lit(true)],
    });
    rows.push(Row::Buttons(buttons));
    ui.banner(
        if alone { [Word::Defeat, Word::Victory] } else { [Word::RedWins, Word::BlueWins] }[usize::from(won)].text(),
        rows,
    );
}
