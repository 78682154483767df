//! The text form of a collection: boards and moves, with notes and titles between them.

use super::{About, Collection, Level, board};
use std::fmt::Write;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Row,
    /// Only floor, which is a row where it lies between rows.
    EmptyRow,
    Moves,
    Note,
}

fn classify(line: &str) -> Line {
    let cells = line.trim_matches(|c: char| " \t-_|()".contains(c) || c.is_ascii_digit());
    let only = |letters: &str| cells.chars().all(|c| c.is_ascii_digit() || letters.contains(c));
    if cells.is_empty() {
        if line.contains(['-', '_']) { Line::EmptyRow } else { Line::Note }
    } else if only("#@+$*.pPbB \t-_|()") && cells.contains(['#', '*']) {
        Line::Row
    } else if only("lurdLURD *()[]") {
        Line::Moves
    } else {
        Line::Note
    }
}

/// A board, or moves, with the text that comes before it.
struct Block<'a> {
    kind: Line,
    before: Vec<&'a str>,
    lines: Vec<&'a str>,
}

/// Splits the lines into blocks. The last block holds only the text at the end.
fn blocks<'a>(lines: &[&'a str]) -> Vec<Block<'a>> {
    let kinds: Vec<_> = lines.iter().map(|line| classify(line)).collect();
    let (mut blocks, mut before, mut at, mut in_comment) = (Vec::new(), Vec::new(), 0, false);
    while let Some(&kind) = kinds.get(at) {
        let run = |inside: &[Line]| kinds[at..].iter().take_while(|kind| inside.contains(kind)).count();
        let length = match kind {
            Line::Row => {
                kinds[at..at + run(&[Line::Row, Line::EmptyRow])].iter().rposition(|&k| k == Line::Row).unwrap_or(0) + 1
            }
            Line::Moves => run(&[Line::Moves]),
            Line::EmptyRow | Line::Note => 1,
        };
        let block = &lines[at..at + length];
        at += length;
        // A rule of `#` or a title such as `#50 (3)` is no board, and no moves come before one.
        let has = |letters: &[char]| block.iter().any(|line| line.contains(letters));
        let is_board = kind == Line::Row
            && has(&['#'])
            && has(&['@', '+', 'p', 'P', '$', 'b', '.'])
            && (length > 1 || has(&['|', '@']));
        if !in_comment && (is_board || (kind == Line::Moves && !blocks.is_empty())) {
            blocks.push(Block { kind, before: std::mem::take(&mut before), lines: block.to_vec() });
            continue;
        }
        before.extend(block);
        match field(block[0]) {
            Some((key, "")) if key == "comment" => in_comment = closes(&lines[at..]),
            Some((key, _)) if key == "commentend" => in_comment = false,
            _ => {}
        }
    }
    blocks.push(Block { kind: Line::Note, before, lines: Vec::new() });
    blocks
}

/// Whether a `Comment:` block that starts here has its `Comment-End:`.
fn closes(lines: &[&str]) -> bool {
    let next = lines.iter().filter_map(|line| field(line)).find(|(key, _)| key == "comment" || key == "commentend");
    next.is_some_and(|(key, _)| key == "commentend")
}

/// Reads `Key: value`, with the key in lower case and without its hyphens.
fn field(line: &str) -> Option<(String, &str)> {
    let (key, value) = bare(line).split_once(':')?;
    Some((key.trim().to_ascii_lowercase().replace(['-', '_'], ""), value.trim()))
}

fn bare(line: &str) -> &str {
    line.trim().trim_start_matches(';').trim()
}

/// Takes the title of what follows out of the text before it: its last line, if that stands apart.
fn take_title(text: &mut Vec<&str>) -> Option<String> {
    let last = text.iter().rposition(|line| !bare(line).is_empty())?;
    // A name in quotes may follow a level's number.
    let first =
        if last > 0 && bare(text[last]).starts_with('\'') && text[last - 1].starts_with(';') { last - 1 } else { last };
    let keyed = field(text[last])
        .is_some_and(|(key, _)| ["title", "author", "collection", "comment", "commentend", "id"].contains(&&*key));
    let apart = first == 0 || bare(text[first - 1]).is_empty();
    (apart && !keyed && classify(text[last]) != Line::EmptyRow)
        .then(|| text.drain(first..=last).map(bare).collect::<Vec<_>>().join(" "))
}

fn add_notes(about: &mut About, text: &[&str]) {
    let (mut titled, mut in_comment) = (false, false);
    for (index, line) in text.iter().enumerate().filter(|(_, line)| !bare(line).is_empty()) {
        match field(line).as_ref().map(|(key, value)| (key.as_str(), *value)) {
            Some(("commentend", _)) => in_comment = false,
            _ if in_comment => about.comments.push(line.trim().to_owned()),
            Some(("comment", "")) => in_comment = closes(&text[index + 1..]),
            Some(("title" | "collection", title)) if !titled => (about.title, titled) = (title.to_owned(), true),
            Some(("author", author)) if about.author.is_empty() => about.author = author.to_owned(),
            _ => about.comments.push(bare(line).to_owned()),
        }
    }
}

pub fn read(text: &str) -> Collection {
    let text = text.replace("\r\n", "\n").replace('\u{a0}', " ");
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('>').trim_end());
    let lines: Vec<_> = lines.filter(|line| !line.starts_with("::")).collect();
    let mut blocks = blocks(&lines);
    // Where the last board has no `Title:` after it but the first has one, titles come first.
    let is_title = |line: &&str| field(line).is_some_and(|(key, _)| key == "title");
    let last_board = blocks.iter().rposition(|block| block.kind == Line::Row).unwrap_or(0);
    let leading = |block: &Block| block.before.iter().rev().take_while(|line| !line.is_empty()).any(is_title);
    let titles_lead = leading(&blocks[0])
        && leading(&blocks[last_board])
        && !blocks[last_board + 1..].iter().any(|b| b.before.iter().any(is_title));
    let mut collection = Collection::default();
    for Block { kind, before, lines } in &mut blocks {
        let mut about = About::default();
        if *kind == Line::Row && titles_lead {
            let start = before.iter().rposition(|line| line.is_empty()).map_or(0, |blank| blank + 1);
            add_notes(&mut about, &before.split_off(start));
        } else if *kind != Line::Note {
            // A line that clings to the board above it and not to this one is that board's note.
            let clings =
                !collection.levels.is_empty() && before.len() > 1 && before[1..].iter().all(|line| line.is_empty());
            about.title = if clings { None } else { take_title(before) }.unwrap_or_default();
        }
        add_notes(collection.levels.last_mut().map_or(&mut collection.about, |level| &mut level.about), before);
        match (*kind, collection.levels.last_mut()) {
            (Line::Row, _) => collection.levels.push(Level { about, board: lines.join("\n"), games: Vec::new() }),
            (Line::Moves, Some(level)) => level.games.push((about.title, lines.concat())),
            _ => {}
        }
    }
    if collection.about.title.is_empty() && !collection.about.comments.is_empty() {
        collection.about.title = collection.about.comments.remove(0);
    }
    collection
}

/// Writes a collection with no run lengths, as the current version of the format asks.
pub fn write(collection: &Collection) -> String {
    let mut out = String::new();
    write_notes(&mut out, "Collection", &collection.about);
    for level in &collection.levels {
        out.push('\n');
        // A row with no wall would not be read as a row on a line of its own.
        let rows = board::rows(&level.board)
            .filter(|rows| rows.iter().all(|row| row.is_empty() || row.contains(&b'#')))
            .map(|rows| rows.iter().map(|row| String::from_utf8_lossy(row).into_owned()).collect());
        for row in rows.unwrap_or_else(|| vec![level.board.clone()]) {
            let _ = writeln!(out, "{}", if row.is_empty() { "-" } else { &row });
        }
        write_notes(&mut out, "Title", &level.about);
        for (title, moves) in &level.games {
            let plain = board::moves(moves)
                .and_then(|dirs| level.island().ok()?.notation(&dirs))
                .filter(|_| !moves.contains('*'));
            let _ = write!(
                out,
                "\n{}\n{}\n",
                if title.is_empty() { "Solution" } else { title },
                plain.as_ref().unwrap_or(moves)
            );
        }
    }
    out
}

fn write_notes(out: &mut String, title_key: &str, about: &About) {
    for (key, value) in
        [(title_key, &about.title), ("Author", &about.author)].into_iter().filter(|(_, value)| !value.is_empty())
    {
        let _ = writeln!(out, "{key}: {value}");
    }
    // The block keeps a comment from being read back as a title, a board or moves.
    if !about.comments.is_empty() {
        let _ = writeln!(out, "Comment:\n{}\nComment-End:", about.comments.join("\n"));
    }
}
