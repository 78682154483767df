//! The command line: into the window, or one of the verbs that need no display.

use crate::formats::Fault;
use crate::formats::share::{self, Shared};
use crate::formats::sokoban::{self, About, Collection, Level};
use crate::grid::{Dir, pos};
use crate::kit::export::{Ending, Job};
use crate::kit::opening::{self, Found};
use crate::kit::progress::Title;
use crate::kit::words::{Word, explain, list_omissions};
use crate::kit::workshop;
use crate::platform::{self, Arrival, File};
use crate::rules::island::Island;
use crate::rules::island::solver::{Outcome, Solver};
use crate::rules::slide::Board;
use crate::rules::slide::coach::Coach;
use lexopt::prelude::*;
use std::collections::BTreeMap;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const USAGE: &str = "\
Gridcade: five games in one program.

  gridcade                          the menu
  gridcade GAME [FILE]              straight into play: island, slide, tactics, builder, pong
  gridcade FILE|CODE                open it in the game that it belongs to
  gridcade solve island|slide FILE [--seconds S]
                                    one line a puzzle: NUMBER, RESULT and the moves or the reason
  gridcade convert FILE|CODE OUT    by OUT's ending: .xsb .tmx .tmj .png
  gridcade share FILE               print the share code of FILE's first level or map

  --seconds S    the limit for each puzzle (10 unless given; fractions are fine)
  -h, --help     -V, --version";

type Failure = Box<dyn std::error::Error>;

pub fn main() -> ExitCode {
    platform::attach_terminal();
    run().inspect_err(|failure| eprintln!("gridcade: {failure}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), Failure> {
    let (mut parser, mut words, mut limit) = (lexopt::Parser::from_env(), Vec::new(), Duration::from_secs(10));
    while let Some(argument) = parser.next()? {
        match argument {
            Short('h') | Long("help") => return say(USAGE),
            Short('V') | Long("version") => return say(&format!("gridcade {}", env!("CARGO_PKG_VERSION"))),
            Long("seconds") => {
                limit = Duration::try_from_secs_f64(parser.value()?.parse()?)
                    .or(Err("--seconds takes a number from 0 up"))?
            }
            Value(word) => words.push(word.string()?),
            other => return Err(other.unexpected().into()),
        }
    }
    let game = words
        .first()
        .and_then(|word| Title::ALL.into_iter().find(|game| format!("{game:?}").eq_ignore_ascii_case(word)));
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["solve", "island", file] => solve_island(file, limit),
        ["solve", "slide", file] => solve_slide(file, limit),
        ["convert", input, out] => convert(input, Path::new(out)),
        ["share", input] => {
            let (shared, sheets) = first_shared(input)?;
            let code = share::write(&shared, &workshop::encode_art(shared.map(), |art| sheets.get(art).cloned()));
            if code.len() > share::LONGEST_LINK {
                eprintln!("gridcade: this code is too long for most chats; send it as a file");
            }
            say(&opening::link(&code))
        }
        ["solve" | "convert" | "share", ..] => Err(format!("these arguments do not fit\n\n{USAGE}").into()),
        _ => play(game, words.split_off(game.is_some().into())),
    }
}

/// Prints a line. A closed pipe ends the program with an error, and not with a panic.
fn say(line: &str) -> Result<(), Failure> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

fn is_code(word: &str) -> bool {
    !Path::new(word).exists() && share::is_code(word)
}

fn play(game: Option<Title>, inputs: Vec<String>) -> Result<(), Failure> {
    if let Some((input, error)) =
        inputs.iter().filter(|input| !is_code(input)).find_map(|input| Some((input, File::open(input).err()?)))
    {
        return Err(format!("{input}: {error}").into());
    }
    platform::explain_missing_display();
    crate::window::run(move |stage| {
        game.into_iter().for_each(|game| stage.play(game));
        match &inputs[..] {
            [] => {}
            [code] if is_code(code) => stage.arrive(Arrival::Pasted(code.clone())),
            files => stage.open(files, game),
        }
    });
    Ok(())
}

fn blame(input: &str) -> impl Fn(Fault) -> Failure {
    move |fault| format!("{}: {}", if is_code(input) { "the code" } else { input }, explain(&fault)).into()
}

fn find(input: &str) -> Result<Found, Failure> {
    let found = if is_code(input) { opening::identify_text(input) } else { opening::identify(&[input.to_owned()]).1 };
    if let Ok(Found::Levels { garbled: true, .. }) = found {
        eprintln!("gridcade: {}", Word::Garbled.with(&[&input]));
    }
    found.map_err(blame(input))
}

/// The first level or map in a file or a code, with its sheets.
fn first_shared(input: &str) -> Result<(Shared, BTreeMap<String, Vec<u8>>), Failure> {
    match find(input)? {
        Found::Shared(shared, sheets) => Ok((shared, sheets)),
        Found::Levels { text, .. } => {
            let level = &sokoban::read(&text).map_err(blame(input))?.levels[0];
            let island = level.island().map_err(Fault::Level).map_err(blame(input))?;
            Ok((Shared::Level(island.to_map(), level.solution().unwrap_or_default()), BTreeMap::new()))
        }
        Found::Picture(..) | Found::Backup(_) => Err(format!("{input}: it holds no level and no map").into()),
    }
}

fn convert(input: &str, out: &Path) -> Result<(), Failure> {
    let ending = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if out.canonicalize().is_ok_and(|out| Path::new(input).canonicalize().is_ok_and(|input| input == out)) {
        return Err(format!("{input}: it would be overwritten; give another OUT").into());
    }
    let files = match Ending::ALL.into_iter().find(|known| known.text() == ending) {
        Some(ending) => {
            let (shared, sheets) = first_shared(input)?;
            let map = &shared.to_map().ok_or("a Slide board is no map")?;
            list_omissions(map)
                .filter(|_| ending != Ending::Png)
                .into_iter()
                .for_each(|note| eprintln!("gridcade: {input}: {note}"));
            let art = workshop::pack_art(map, &mut |art| sheets.get(art).cloned()).map_err(blame(input))?;
            let mut job = Job::new(ending, map, &art).map_err(blame(input))?;
            let step = || {
                let done = job.step(map, &art);
                if std::io::stderr().is_terminal() {
                    eprint!(
                        "{}\r",
                        if done.is_some() { "    ".to_owned() } else { format!("{:3.0}%", job.progress() * 100.0) }
                    );
                }
                done
            };
            let done = std::iter::repeat_with(step).flatten().next().expect("an export ends");
            done.files(map, ending, |art| sheets[art].clone())
        }
        None if ending == "xsb" => vec![(String::new(), sokoban::write(&collection(input)?).into_bytes())],
        None => return Err(format!("{}: OUT must end in .xsb, .tmx, .tmj or .png", out.display()).into()),
    };
    platform::write_files(out, &files).map_err(|error| format!("{}: {error}", out.display()).into())
}

fn collection(input: &str) -> Result<Collection, Failure> {
    if let Found::Levels { text, .. } = find(input)? {
        let collection = sokoban::read(&text).map_err(blame(input))?;
        for (number, flaw) in
            (1..).zip(&collection.levels).filter_map(|(number, level)| Some((number, level.island().err()?)))
        {
            eprintln!("gridcade: {input}: level {number}: {}", explain(&Fault::Level(flaw)));
        }
        return Ok(collection);
    }
    let (shared, _) = first_shared(input)?;
    let island =
        Island::new(shared.to_map().ok_or("a Slide board is no level")?).map_err(Fault::Level).map_err(blame(input))?;
    let board = sokoban::rows_of(&island)
        .ok_or_else(|| format!("{input}: .xsb holds only walls and a goal for each box, and this map differs"))?;
    let solution = if let Shared::Level(_, moves) = &shared {
        island.notation(moves).filter(|text| !text.is_empty())
    } else {
        None
    };
    let level = Level {
        about: About { title: island.map().name.clone(), ..About::default() },
        board,
        games: Vec::from_iter(solution.map(|moves| (String::new(), moves))),
    };
    Ok(Collection { about: About::default(), levels: vec![level] })
}

/// Runs a job until it ends or its time is up.
fn within<T>(limit: Duration, mut step: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    std::iter::repeat_with(&mut step).find(|result| result.is_some() || started.elapsed() >= limit)?
}

fn solve_island(input: &str, limit: Duration) -> Result<(), Failure> {
    let islands: Box<dyn Iterator<Item = _>> = match find(input)? {
        Found::Levels { text, .. } => {
            Box::new(sokoban::read(&text).map_err(blame(input))?.levels.into_iter().map(|level| level.island()))
        }
        _ => {
            Box::new(std::iter::once(Island::new(first_shared(input)?.0.to_map().ok_or("a Slide board is no level")?)))
        }
    };
    for (number, island) in (1..).zip(islands) {
        let (result, detail) = match island {
            Err(flaw) => ("invalid", explain(&Fault::Level(flaw))),
            Ok(island) => {
                let mut solver = Solver::new(&island, u64::MAX);
                match within(limit, || solver.advance()) {
                    Some(Outcome::Solved(moves)) => ("solved", island.notation(&moves).unwrap_or_default()),
                    Some(Outcome::Unsolvable) => ("unsolvable", "every way was tried or ruled out".to_owned()),
                    Some(Outcome::GaveUp) => ("gave-up", "memory limit".to_owned()),
                    None => ("gave-up", "time limit".to_owned()),
                }
            }
        };
        say(&format!("{number}\t{result}\t{detail}"))?;
    }
    Ok(())
}

fn solve_slide(input: &str, limit: Duration) -> Result<(), Failure> {
    let bytes =
        File::open(input).map_err(Fault::from).and_then(|file| opening::read_whole(&file)).map_err(blame(input))?;
    let (text, mut coach) = (String::from_utf8_lossy(&bytes), Coach::default());
    let lines = text
        .trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    for (number, line) in (1..).zip(lines) {
        let (result, detail) = match read_board(line) {
            Err(reason) => ("invalid", reason.to_owned()),
            Ok(board) if !board.is_solvable() => ("unsolvable", "two tiles are swapped".to_owned()),
            Ok(board) => match within(limit, || coach.solve(&board)) {
                Some(moves) => ("solved", moves.into_iter().map(Dir::letter).collect::<String>().to_uppercase()),
                None => ("gave-up", "time limit".to_owned()),
            },
        };
        say(&format!("{number}\t{result}\t{detail}"))?;
    }
    Ok(())
}

/// A square board's tiles, row by row. Up to two more numbers may follow, such as a known length.
fn read_board(line: &str) -> Result<Board, &'static str> {
    let numbers = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(str::parse::<u32>);
    let numbers = numbers.collect::<Result<Vec<_>, _>>().or(Err("it has something that is no whole number"))?;
    let side = numbers.len().isqrt();
    let tiles: Vec<_> = numbers[..side * side].iter().map(|&tile| tile.min(255) as u8).collect();
    match Board::new(pos(side as i32, side as i32), &tiles) {
        Ok(board) if numbers.len() <= side * side + 2 => Ok(board),
        Err(crate::rules::slide::Flaw::Tiles) if numbers.len() <= side * side + 2 => {
            Err("the tiles are not each of 0 to the last exactly once")
        }
        _ => Err("the count of tiles is no square from 2×2 to 10×10"),
    }
}
