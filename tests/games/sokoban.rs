use crate::support::*;
use gridcade::formats::Fault;
use gridcade::formats::sokoban::{self, Collection};
use gridcade::kit::prelude::*;
use gridcade::rules::island::Flaw;
use gridcade::rules::island::solver::{Outcome, Solver};

const PLAIN: &str = "  ####\n###  #\n#+$  #\n#    #\n######\n";

fn titles(collection: &Collection) -> Vec<&str> {
    collection.levels.iter().map(|level| level.about.title.as_str()).collect()
}

#[test]
fn a_player_can_begin_on_a_goal() {
    let collection = sokoban::read("######\n#    #\n#+$  #\n#    #\n######").unwrap();
    assert!(collection.levels[0].island().unwrap().is_solved_by(&dirs("urrdL")));
}

#[test]
fn a_level_is_the_same_however_it_was_saved() {
    let wanted = sokoban::read(PLAIN).unwrap().levels[0].island().unwrap();
    let slc = PLAIN.lines().map(|row| format!("<L>{row}</L>")).collect::<String>();
    let forms = [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', "\r"),
        format!("\u{feff}{}", PLAIN.trim_end()),
        PLAIN.replace(' ', "-"),
        PLAIN.replace(' ', "_").replace('\n', "__\n"),
        PLAIN.replace('+', "P").replace('$', "b"),
        PLAIN.lines().map(|row| format!(">\t{row}  \n")).collect(),
        format!("\n\n{PLAIN}\n\n"),
        "2-4#|3#2-#|#+$2-#|#2(2-)#|6#".to_owned(),
        format!("<?xml version='1.0'?><!DOCTYPE a><SokobanLevels><Level>{slc}</Level></SokobanLevels>"),
    ];
    for form in forms {
        assert_eq!(sokoban::read(&form).unwrap().levels[0].island().as_ref(), Ok(&wanted), "{form:?}");
    }
}

#[test]
fn titles_authors_comments_and_solutions_are_read_and_written_back() {
    let text = format!(
        "My set\nAuthor: Zoë\n\n; One\n\n{PLAIN}\n{PLAIN}Title: 倉庫 섬 <b>&\"\nComment:\n#####\n#@$.#\nComment-End:\n\nBest\nd2ru\nL\n"
    );
    let collection = sokoban::read(&text).unwrap();
    assert_eq!((collection.about.title.as_str(), collection.about.author.as_str()), ("My set", "Zoë"));
    assert_eq!(titles(&collection), ["One", "倉庫 섬 <b>&\""]);
    assert_eq!(collection.levels[1].solution(), Some(dirs("drrul")));
    let again = sokoban::read(&sokoban::write(&collection)).unwrap();
    assert_eq!(
        (&again.about, &again.levels[1].about, again.levels[1].solution()),
        (&collection.about, &collection.levels[1].about, Some(dirs("drrul")))
    );
    assert_eq!(titles(&sokoban::read(&format!("Title: A\n{PLAIN}\nTitle: B\n{PLAIN}")).unwrap()), ["A", "B"]);
}

#[test]
fn a_bad_level_is_named_and_the_rest_still_open() {
    let mut player = Player::new();
    player.open("set.txt", format!("{PLAIN}\n######\n#@$$.#\n######\n\n{PLAIN}"));
    player.send(Input::Pick(Word::Open, 1));
    player.expect("2 boxes, 1 goal");
    player.send(Input::Pick(Word::Open, 2));
    player.expect("0 moves");
}

#[test]
fn levels_play_up_to_256_a_side_and_larger_ones_are_refused() {
    let level = |text: &str| sokoban::read(text).unwrap().levels[0].island().map(|island| island.map().size());
    assert_eq!(level("256#|#@$.251-#|253(#254-#|)256#"), Ok(pos(256, 256)));
    for text in ["257#|#@$.252-#|257#", "5#|#@$.#|255(5#|)", "9999(9999(9999#))|#@$.#"] {
        assert_eq!(level(text), Err(Flaw::TooLarge), "{text}");
    }
    assert_eq!(sokoban::read("Only some words."), Err(Fault::NoLevels));
}

#[test]
fn no_damage_to_a_collection_panics_or_changes_when_it_is_written_back() {
    let text = format!(
        "Set\n\n; 1\n{PLAIN}Title: a\n\nSolution\nd2ruL\n\n2-4#|3#2-#|#+$2-#|#2(2-)#|6#\nComment:\nb\nComment-End:\n"
    );
    for bytes in mutations(text.as_bytes(), 4000) {
        let Ok(collection) = sokoban::read(&String::from_utf8_lossy(&bytes)) else { continue };
        let fields = |collection: &Collection| {
            collection
                .levels
                .iter()
                .filter_map(|level| Some((level.island().ok()?.field, level.solution())))
                .collect::<Vec<_>>()
        };
        let again = sokoban::read(&sokoban::write(&collection)).unwrap_or_default();
        assert_eq!(fields(&again), fields(&collection), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

fn collection(name: &str) -> Option<Collection> {
    Some(sokoban::read(&String::from_utf8_lossy(&std::fs::read(public(&format!("sokoban/{name}"))?).unwrap())).unwrap())
}

#[test]
#[ignore = "needs the public data"]
fn public_collections_open_whole_and_their_solutions_win() {
    let counts = [
        ("Microban.txt", 155),
        ("Sasquatch.txt", 50),
        ("XSokoban_90.xsb", 90),
        ("Original-plaintext.slc", 90),
        ("Sokoban1.slc", 10),
        ("SokEvo.sok", 107),
        ("YASGen.sok", 28),
        ("Zone_26.sok", 117),
        ("dh5.sok", 20),
    ];
    for (name, count) in counts {
        let collection = collection(&format!("collections/{name}")).unwrap();
        assert_eq!(
            (collection.levels.len(), collection.levels.iter().filter(|level| level.island().is_ok()).count()),
            (count, count),
            "{name}"
        );
        assert_eq!(titles(&sokoban::read(&sokoban::write(&collection)).unwrap()), titles(&collection), "{name}");
    }
    for (name, solutions) in [
        ("Microban.txt", "Microban"),
        ("Microban.txt", "Microban.push-optimal"),
        ("Sasquatch.txt", "Sasquatch"),
        ("XSokoban_90.xsb", "XSokoban_90"),
    ] {
        let levels = collection(&format!("collections/{name}")).unwrap().levels;
        for line in
            std::fs::read_to_string(public(&format!("sokoban/solutions/{solutions}.tsv")).unwrap()).unwrap().lines()
        {
            let fields: Vec<_> = line.split('\t').collect();
            let (mut island, moves) =
                (levels[fields[0].parse::<usize>().unwrap() - 1].island().unwrap(), sokoban::moves(fields[3]).unwrap());
            assert!(island.is_solved_by(&moves), "{name} {}", fields[0]);
            // No position on the way to a win may ever be called lost.
            for (index, dir) in moves.iter().enumerate() {
                island.play(dir);
                assert!(
                    index % 211 > 0 || Solver::new(&island, 4000).finish() != Outcome::Unsolvable,
                    "{name} {} move {index}",
                    fields[0]
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the public data"]
fn all_of_microban_is_solved_and_its_first_levels_are_played_from_the_file() {
    for (number, level) in (1..).zip(collection("collections/Microban.txt").unwrap().levels) {
        assert!(matches!(Solver::new(&level.island().unwrap(), 3_000_000).finish(), Outcome::Solved(_)), "{number}");
    }
    let mut player = Player::new();
    player.open("Microban.txt", std::fs::read(public("sokoban/collections/Microban.txt").unwrap()).unwrap());
    player.key(gridcade::kit::input::Key::Enter);
    for line in std::fs::read_to_string(public("sokoban/solutions/Microban.tsv").unwrap()).unwrap().lines().take(5) {
        player.arrows(line.rsplit('\t').next().unwrap());
        player.wait_for("Solved!");
        player.press(Word::Next);
    }
}
