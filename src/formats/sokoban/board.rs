//! The letters of a board and of its moves.

use crate::grid::{Dir, Grid, Pos, pos, positions};
use crate::rules::chips::Chip;
use crate::rules::island::{Flaw, Island, MAX_SIDE};
use crate::rules::map::{Map, Piece, Role};

/// The most moves in one stored game.
const MAX_MOVES: usize = 1_000_000;
const MAX_LETTERS: usize = (MAX_SIDE as usize + 2) * MAX_SIDE as usize;

/// Writes out run lengths such as `2(3#-)`, unless they are malformed or give more than `limit`.
fn expand(text: &str, limit: usize) -> Option<Vec<u8>> {
    let (mut out, mut groups, mut count) = (Vec::new(), Vec::new(), None::<usize>);
    for byte in text.bytes() {
        let (start, times) = match byte {
            b'0'..=b'9' => {
                count = Some(count.unwrap_or(0).checked_mul(10)?.checked_add(usize::from(byte - b'0'))?);
                continue;
            }
            b'(' => {
                groups.push((out.len(), count.take().unwrap_or(1)));
                continue;
            }
            b')' => groups.pop()?,
            _ => {
                out.push(byte);
                (out.len() - 1, count.take().unwrap_or(1))
            }
        };
        let length = (out.len() - start).checked_mul(times)?.checked_add(start).filter(|&length| length <= limit)?;
        while out.len() < length {
            out.extend_from_within(start..out.len().min(start + length - out.len()));
        }
        out.truncate(length);
    }
    groups.is_empty().then_some(out)
}

/// Reads LURD. The marks for the current position and for spacing are passed over.
pub fn moves(text: &str) -> Option<Vec<Dir>> {
    let letters: String = text.chars().filter(|&c| !c.is_whitespace() && c != '*').collect();
    let moves: Option<Vec<_>> = expand(&letters, MAX_MOVES)?.into_iter().map(|b| Dir::from_letter(b.into())).collect();
    moves.filter(|moves| !moves.is_empty())
}

/// The rows of a board, with run lengths written out and the common indent taken off.
pub(super) fn rows(board: &str) -> Option<Vec<Vec<u8>>> {
    let letters = expand(&board.replace("|\n", "\n"), MAX_LETTERS)?;
    let floor = |b: &u8| matches!(b, b' ' | b'-' | b'_' | b'\t');
    let rows = letters.split(|b| matches!(b, b'\n' | b'|'));
    let mut rows: Vec<_> = rows.map(|row| &row[..row.iter().rposition(|b| !floor(b)).map_or(0, |i| i + 1)]).collect();
    while rows.pop_if(|row| row.is_empty()).is_some() {}
    let indent = rows.iter().filter_map(|row| row.iter().position(|b| !floor(b))).min().unwrap_or(0);
    let plain = |b: &u8| b"pPbB".iter().position(|x| x == b).map_or(if floor(b) { b' ' } else { *b }, |i| b"@+$*"[i]);
    Some(rows.iter().skip_while(|row| row.is_empty()).map(|row| row.iter().skip(indent).map(plain).collect()).collect())
}

pub(super) fn island(board: &str, name: &str) -> Result<Island, Flaw> {
    let rows = rows(board).ok_or(Flaw::TooLarge)?;
    let size = pos(rows.iter().map(Vec::len).max().unwrap_or(0) as i32, rows.len() as i32);
    if size.x.max(size.y) > MAX_SIDE {
        return Err(Flaw::TooLarge);
    }
    let letters = Grid::from_fn(size, |at| rows[at.y as usize].get(at.x as usize).copied().unwrap_or(b' '));
    let indoors = indoors(&letters);
    let mut map = Map { name: name.to_owned(), ..Map::new(size, Role::Floor).top_down() };
    for (at, &letter) in letters.iter() {
        match letter {
            b'#' => map.set_role(at, Role::Wall),
            b'.' | b'*' | b'+' => map.set_role(at, Role::Goal),
            b' ' if !indoors[at] => map.set_role(at, Role::Water),
            _ => {}
        }
        match letter {
            b'$' | b'*' => map.pieces.push((at, Piece::Chip(Chip::Crate))),
            b'@' | b'+' => map.pieces.push((at, Piece::Hero)),
            _ => {}
        }
    }
    let island = Island::new(map)?;
    let (crates, goals) = (island.crates(), island.goals().len());
    if crates == goals && goals > 0 { Ok(island) } else { Err(Flaw::Counts { crates, goals }) }
}

/// The cells that are joined to the player. All other floor is only scenery, and becomes sea.
fn indoors(letters: &Grid<u8>) -> Grid<bool> {
    let mut seen = Grid::new(letters.size(), false);
    let mut stack: Vec<Pos> = letters.iter().filter(|(_, b)| matches!(b, b'@' | b'+')).map(|(at, _)| at).collect();
    while let Some(at) = stack.pop() {
        if letters.get(at).is_some_and(|&b| b != b'#') && !std::mem::replace(&mut seen[at], true) {
            stack.extend(Dir::ALL.map(|dir| at + dir));
        }
    }
    seen
}

/// The board of a position that is plain Sokoban.
pub fn rows_of(island: &Island) -> Option<String> {
    let mut board = String::new();
    for at in positions(island.map().size()) {
        let shore = || {
            Dir::ALL.iter().any(|&dir| {
                !matches!(island.field.ground(at + dir), Role::Water | Role::Wall | Role::Mountain | Role::Forest)
            })
        };
        board.push(match (island.field.ground(at), island.field.chip(at), at == island.hero) {
            (Role::Ice | Role::Plate | Role::Gate | Role::Exit, ..) => return None,
            (_, Some(chip), _) if chip != Chip::Crate => return None,
            (Role::Water, ..) if shore() => return None,
            (Role::Wall | Role::Mountain | Role::Forest, ..) => '#',
            (Role::Goal, Some(_), _) => '*',
            (Role::Goal, _, true) => '+',
            (Role::Goal, ..) => '.',
            (_, Some(_), _) => '$',
            (_, _, true) => '@',
            _ => ' ',
        });
        if at.x + 1 == island.map().size().x {
            board.push('\n');
        }
    }
    self::island(&board, "").is_ok().then_some(board)
}
