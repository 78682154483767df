//! The shape of the source, and the assets that it names.

use gridcade::formats::{chapter, sketch};
use gridcade::kit::sound::Score;
use gridcade::kit::sprites::{SHEET, art, find_art};
use gridcade::kit::{font, words};
use gridcade::rules::tactics::campaign::Beat;
use std::path::Path;

/// Each source file's path under `src`, with its text.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let read = |path: &Path| {
        (path.strip_prefix("src").unwrap().to_str().unwrap().replace('\\', "/"), std::fs::read_to_string(path).unwrap())
    };
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![read(&path)] }).collect()
}

#[test]
fn imports_run_one_way() {
    let pure = ["macroquad", "std::fs", "std::time", "crate::kit", "crate::scenes", "crate::platform"];
    for (path, text) in sources(Path::new("src")) {
        let forbidden = match path.split('/').next().unwrap() {
            "grid.rs" => [&pure[..], &["crate::"]].concat(),
            "rules" => [&pure[..], &["crate::formats"]].concat(),
            "formats" => pure.to_vec(),
            "kit" => vec!["crate::scenes"],
            "platform" => vec!["crate::scenes", "crate::kit", "crate::formats", "crate::rules"],
            "scenes" if !path.ends_with("mod.rs") && !path.ends_with("route.rs") => {
                let others = text.lines().filter(|line| {
                    line.contains("super::")
                        && !["use super::{Next, Route, Scene};", "use super::{Next, Scene};"].contains(line)
                });
                assert_eq!(others.count(), 0, "{path} imports another scene");
                vec!["crate::scenes"]
            }
            _ => Vec::new(),
        };
        forbidden.iter().for_each(|word| assert!(!text.contains(word), "{path} uses {word}"));
        let may_ask_the_target = path.starts_with("platform/") || ["main.rs", "lib.rs"].contains(&path.as_str());
        assert!(
            may_ask_the_target || !(text.contains("cfg(") || text.contains("cfg!(")),
            "{path} depends on the target"
        );
        assert!(text.lines().count() <= 500, "{path} has grown past one job");
    }
}

#[test]
fn every_sprite_and_sound_that_the_source_names_is_there() {
    let text: String = sources(Path::new("src")).into_iter().map(|(_, text)| text).collect();
    let named = |call: &'static str| text.split(call).skip(1).map(|rest| rest.split('"').next().unwrap());
    named("art(\"").chain(named("flash(\"")).for_each(|name| assert!(find_art(name).is_some(), "{name}"));
    named(".icon(\"").for_each(|name| assert!(find_art(&format!("icon_{name}")).is_some(), "{name}"));
    named("sound(\"").for_each(|name| assert!(Score::read(name).is_some(), "{name}"));
    assert!(SHEET.image.height() <= 1024);
}

#[test]
fn every_sound_is_heard_and_none_clips() {
    for name in
        include_str!("../../assets/sounds.txt").lines().filter_map(|line| line.strip_prefix("= ")?.split(' ').next())
    {
        let mut score = Score::read(name).unwrap();
        score.render(usize::MAX);
        let peak = score.samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        assert!((0.03..=1.0).contains(&peak), "{name} peaks at {peak}");
    }
}

#[test]
fn every_phrase_has_each_language_the_same_values_and_all_its_glyphs() {
    let maps = [
        include_str!("../../assets/maps/levels.txt"),
        include_str!("../../assets/maps/courts.txt"),
        include_str!("../../assets/maps/starters.txt"),
        include_str!("../../assets/maps/battles.txt"),
    ];
    let titles = maps.into_iter().flat_map(sketch::read_all).map(|sketch| sketch::languages(&sketch.map.name));
    let beats = chapter::campaign().into_iter().flat_map(|chapter| [chapter.story, chapter.afterword].concat());
    let lines = beats.filter_map(|beat| if let Beat::Say(_, line) = beat { Some(line) } else { None });
    let table = (0..words::TABLE[0].len())
        .map(|word| words::TABLE.each_ref().map(|language| language[word]))
        .chain([words::LANGUAGES.map(|(_, name)| name)])
        .map(|texts| texts.map(str::to_owned).to_vec());
    for texts in titles.chain(lines).chain(table) {
        let shape = |text: &String| {
            (text.matches('|').count(), (0..4).map(|value| text.contains(&format!("{{{value}}}"))).collect::<Vec<_>>())
        };
        assert!(
            texts.len() == words::LANGUAGES.len()
                && texts.iter().all(|text| !text.is_empty() && shape(text) == shape(&texts[0])),
            "{texts:?}"
        );
        assert_eq!(texts.concat().chars().find(|&letter| letter != '\n' && !font::has(letter)), None, "{texts:?}");
    }
}

#[test]
fn the_packages_icon_is_the_sprite() {
    let (icon, sprite) = (image::open("assets/icon.png").unwrap().into_rgba8(), art("app_icon").frame(0));
    assert!(
        icon.width() == 256
            && icon
                .enumerate_pixels()
                .all(|(x, y, pixel)| *pixel == SHEET.image[(sprite.x as u32 + x / 8, sprite.y as u32 + y / 8)])
    );
}
