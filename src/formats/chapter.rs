//! The campaign's battles: sketches whose notes give the units, the aim and the story.

use super::sketch::{self, Sketch, cell, named};
use crate::grid::positions;
use crate::rules::map::Role;
use crate::rules::tactics::campaign::{Beat, Chapter};
use crate::rules::tactics::{Aim, Battle, Class, Item, Side, Unit, range};

pub fn campaign() -> Vec<Chapter> {
    sketch::read_all(include_str!("../../assets/maps/battles.txt")).map(|sketch| read(&sketch)).collect()
}

pub fn read(sketch: &Sketch) -> Chapter {
    let flag =
        || positions(sketch.map.size()).find(|&at| sketch.map.role(at) == Role::Exit).expect("this aim needs a flag");
    let aim = match sketch.note("aim") {
        "seize" => Aim::Seize(flag()),
        "escort" => Aim::Escort(flag()),
        "hold" => Aim::Hold(flag()),
        _ => Aim::Rout,
    };
    let units = units(sketch);
    let beats = |key| sketch.notes(key).map(|text| beat(text, &units)).collect();
    let reward =
        |text: &str| text.split_once(' ').map(|(class, item)| (named(&Class::ALL, class), named(&Item::ALL, item)));
    Chapter {
        titles: sketch::languages(&sketch.map.name),
        story: beats("story"),
        afterword: beats("after"),
        swift: sketch.note("swift").parse().expect("the turn for the medal"),
        rewards: sketch.notes("reward").filter_map(reward).collect(),
        battle: Battle {
            units,
            aim,
            last_turn: sketch.note("turns").parse().ok(),
            ..Battle::new(sketch.map.clone(), None)
        },
    }
}

pub(super) fn units(sketch: &Sketch) -> Vec<Unit> {
    Side::BOTH
        .into_iter()
        .zip(["ally", "foe"])
        .flat_map(|(side, key)| sketch.notes(key).map(move |text| unit(side, text)))
        .collect()
}

/// Reads `guard 7,3 level=2 posted chief arrives=3 potion`. All after the cell may be left out.
fn unit(side: Side, text: &str) -> Unit {
    let words: Vec<_> = text.split_whitespace().collect();
    let number = |key| words.iter().find_map(|word| word.strip_prefix(key)?.parse::<u32>().ok());
    Unit {
        item: Item::ALL.into_iter().find(|item| words.contains(&format!("{item:?}").to_ascii_lowercase().as_str())),
        chief: words.contains(&"chief"),
        posted: words.contains(&"posted"),
        arrives: number("arrives=").unwrap_or(0),
        ..Unit::new(side, named(&Class::ALL, words[0]), number("level=").unwrap_or(1) as i32, cell(words[1]))
    }
}

/// Reads `2,7 walks 6688` or `2,7 says Hello`, where the cell is the one that a unit starts on.
fn beat(text: &str, units: &[Unit]) -> Beat {
    let [at, verb, rest] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("no story: {text}") };
    let unit = units.iter().position(|unit| unit.at == cell(at)).unwrap_or_else(|| panic!("nobody there: {text}"));
    if verb == "walks" { Beat::Walk(unit, range::from_digits(rest)) } else { Beat::Say(unit, sketch::languages(rest)) }
}
