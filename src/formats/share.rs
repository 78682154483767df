//! Share codes: `gc1`, then in URL-safe base64 the length of the rest, its checksum, and deflated bytes.
//! A code holds a whole map or board, never a seed, so that it means the same in every release.

use super::{Fault, fingerprint, read_at_most};
use crate::grid::{Dir, Grid, Pos, pos, positions};
use crate::rules::history::Game;
use crate::rules::island::Island;
use crate::rules::map::{Map, Piece, Role, Shape, Tile};
use crate::rules::slide::Board;
use crate::rules::tactics::{Battle, Order, opponent::Wits};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;
use std::rc::Rc;

const PREFIX: &str = "gc";
const VERSION: char = '1';
/// A longer code is offered as a file, since chat programs and browsers cut such links.
pub const LONGEST_LINK: usize = 2000;
/// The most that a code may hold once it is inflated.
const MAX_CONTENT: usize = 32 << 20;
/// Bytes of the header: four of length, and five of checksum. Nine bytes are twelve letters.
const HEADER: usize = 9;
const MAX_MOVES: usize = 100_000;

/// PNG files by their fingerprints, in base64.
pub type Art = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shared {
    Map(Map),
    /// An Island level, with a solution if its author gave one.
    Level(Map, Vec<Dir>),
    Board(Board, Vec<Dir>),
    /// A skirmish to fight, or with orders a replay.
    Battle(Box<Battle>, Vec<Order>),
}

impl Shared {
    pub fn map(&self) -> Option<&Map> {
        match self {
            Shared::Map(map) | Shared::Level(map, _) => Some(map),
            Shared::Battle(battle, _) => Some(&battle.map),
            Shared::Board(..) => None,
        }
    }

    /// The map with all its pieces on it.
    pub fn to_map(&self) -> Option<Map> {
        if let Shared::Battle(battle, _) = self { Some(battle.to_map()) } else { self.map().cloned() }
    }

    /// Whether it can be played, and its moves do what they claim.
    fn is_sound(&self) -> bool {
        fn replays<G: Game>(mut game: G, moves: &[G::Move], won: impl Fn(&G) -> bool) -> bool {
            moves.is_empty() || (moves.len() <= MAX_MOVES && moves.iter().all(|mv| game.play(mv)) && won(&game))
        }
        self.map().is_none_or(Map::is_sound)
            && match self {
                Shared::Map(_) => true,
                Shared::Level(map, moves) => {
                    Island::new(map.clone()).is_ok_and(|island| replays(island, moves, Island::is_won))
                }
                Shared::Board(board, moves) => board.is_solvable() && replays(board.clone(), moves, Board::is_solved),
                Shared::Battle(battle, orders) => battle.is_sound() && replays((**battle).clone(), orders, |_| true),
            }
    }
}

pub fn write(shared: &Shared, art: &Art) -> String {
    // The short form is used wherever it gives the same thing back.
    let short = pack(shared).filter(|bytes| art.is_empty() && unpack(bytes).as_ref() == Some(shared));
    let content = short.unwrap_or_else(|| serde_json::to_vec(&(shared, art)).expect("it has only plain keys"));
    let mut packer = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
    let packed = packer.write_all(&content).and_then(|()| packer.finish()).expect("memory takes any bytes");
    format!("{PREFIX}{VERSION}{}{}", BASE64.encode(header(&packed)), BASE64.encode(packed))
}

fn header(packed: &[u8]) -> Vec<u8> {
    let checksum = u64::from_str_radix(&fingerprint(packed), 16).expect("a fingerprint is hexadecimal");
    [&(packed.len() as u32).to_le_bytes()[..], &(checksum ^ checksum >> 24).to_le_bytes()[..5]].concat()
}

/// The version and the letters of the code in some text, which may be a link or a chat message.
fn find(text: &str) -> Option<(char, String)> {
    let starts_word = |at: usize| !text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
    let codes = text.match_indices(PREFIX).filter(|(at, _)| starts_word(*at)).filter_map(|(at, _)| {
        let version = text[at + PREFIX.len()..].chars().next().filter(char::is_ascii_digit)?;
        Some((text[..at].ends_with('#'), version, &text[at + PREFIX.len() + 1..]))
    });
    let (_, version, rest) = codes.take(8).min_by_key(|(in_link, ..)| !in_link)?;
    Some((version, rest.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-' || c == '_').collect()))
}

pub fn is_code(text: &str) -> bool {
    find(text).is_some_and(|(_, letters)| letters.len() >= 4)
}

pub fn read(text: &str) -> Result<(Shared, Art), Fault> {
    let (version, letters) = find(text).ok_or(Fault::BadCode)?;
    if version != VERSION {
        return Err(Fault::Newer);
    }
    let decode = |letters: Option<&str>| letters.and_then(|letters| BASE64.decode(letters).ok()).ok_or(Fault::BadCode);
    let head = decode(letters.get(..HEADER / 3 * 4))?;
    // The length says where the code ends and the words after it begin.
    let length = (u32::from_le_bytes([head[0], head[1], head[2], head[3]]) as usize).min(MAX_CONTENT);
    let packed = decode(letters[HEADER / 3 * 4..].get(..(length * 4).div_ceil(3)))?;
    if header(&packed) != head {
        return Err(Fault::BadCode);
    }
    let content = read_at_most(flate2::read::DeflateDecoder::new(&packed[..]), MAX_CONTENT)?;
    let json = || serde_json::from_str(std::str::from_utf8(&content).ok()?).ok();
    let found = if content.starts_with(b"[") { json() } else { unpack(&content).map(|shared| (shared, Art::new())) };
    found.filter(|(shared, _): &(Shared, Art)| shared.is_sound()).ok_or(Fault::BadCode)
}

/// The short form: a kind, a size, a name, planes of cells, and moves at four to a byte.
fn pack(shared: &Shared) -> Option<Vec<u8>> {
    let (kind, map, moves) = match shared {
        Shared::Board(board, moves) => {
            return Some(
                [&[0, board.size().x as u8, board.size().y as u8], board.tiles().cells(), &pack_moves(moves)].concat(),
            );
        }
        Shared::Map(map) => (2, map.clone(), &[][..]),
        Shared::Level(map, moves) => (4, map.clone(), &moves[..]),
        Shared::Battle(battle, _) => {
            (6 + 2 * battle.opponent.map_or(0, |wits| wits as u8 + 1), battle.to_map(), &[][..])
        }
    };
    let side = |length: i32| u8::try_from(length - 1).ok();
    let mut bytes = vec![
        kind + u8::from(map.shape == Shape::SQUARE),
        side(map.size().x)?,
        side(map.size().y)?,
        map.name.len().try_into().ok()?,
    ];
    bytes.extend(map.name.as_bytes());
    bytes.extend(positions(map.size()).map(|at| (map.tile(0, at).0 | map.tile(1, at).0 << 4) as u8));
    bytes.extend(map.heights.cells());
    bytes.extend(u16::try_from(map.pieces.len()).ok()?.to_le_bytes());
    for &(at, piece) in &map.pieces {
        bytes.extend([at.x as u8, at.y as u8, Piece::all().position(|other| other == piece)? as u8]);
    }
    Some([bytes, pack_moves(moves)].concat())
}

/// The first byte says how many places in the last are unused.
fn pack_moves(moves: &[Dir]) -> Vec<u8> {
    let bytes = moves.chunks(4).map(|four| four.iter().rev().fold(0, |byte, &dir| byte << 2 | dir as u8));
    [(moves.len().wrapping_neg() % 4) as u8].into_iter().chain(bytes).collect()
}

fn unpack_moves(bytes: &[u8]) -> Option<Vec<Dir>> {
    let (&unused, bytes) = bytes.split_first()?;
    let moves = bytes.iter().flat_map(|&byte| [0, 2, 4, 6].map(|shift| Dir::ALL[usize::from(byte >> shift & 3)]));
    Some(moves.take((bytes.len() * 4).checked_sub(unused.into())?).collect())
}

fn unpack(mut bytes: &[u8]) -> Option<Shared> {
    let mut take = |count: usize| bytes.split_off(..count);
    let &[kind, width, height] = take(3)? else { return None };
    if kind == 0 {
        let board =
            Board::new(pos(width.into(), height.into()), take(usize::from(width) * usize::from(height))?).ok()?;
        return Some(Shared::Board(board, unpack_moves(bytes)?));
    }
    let (size, name_length) = (pos(i32::from(width) + 1, i32::from(height) + 1), take(1)?[0]);
    let mut map =
        Map { name: String::from_utf8(take(name_length.into())?.to_vec()).ok()?, ..Map::new(size, Role::Grass) };
    let index = |at: Pos| (at.y * size.x + at.x) as usize;
    let (tiles, heights) = (take(index(pos(0, size.y)))?, take(index(pos(0, size.y)))?);
    for (layer, shift) in map.layers.iter_mut().zip([0, 4]) {
        layer.tiles = Rc::new(Grid::from_fn(size, |at| Tile(u32::from(tiles[index(at)] >> shift & 15))));
    }
    map.heights = Rc::new(Grid::from_fn(size, |at| heights[index(at)]));
    let count = u16::from_le_bytes(take(2)?.try_into().ok()?);
    for &[x, y, piece] in take(3 * usize::from(count))?.as_chunks().0 {
        map.pieces.push((pos(x.into(), y.into()), Piece::all().nth(piece.into())?));
    }
    let map = if kind % 2 == 1 { map.top_down() } else { map };
    match kind / 2 {
        1 => Some(Shared::Map(map)),
        2 => Some(Shared::Level(map, unpack_moves(bytes)?)),
        other => {
            let opponent = *[None, Some(Wits::Simple), Some(Wits::Keen), Some(Wits::Cunning)]
                .get(usize::from(other).checked_sub(3)?)?;
            Some(Shared::Battle(Box::new(Battle::new(map, opponent)), Vec::new()))
        }
    }
}
