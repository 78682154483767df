//! The player's maps and their art, as they are stored.

use super::context::Cx;
use super::layout::MapArt;
use super::store::Store;
use super::words::Word;
use crate::formats::share::Art;
use crate::formats::{Fault, fingerprint, picture};
use crate::rules::history::History;
use crate::rules::map::{Map, Tileset};
use crate::rules::ordered::gather;
use base64::{Engine, prelude::BASE64_STANDARD};
use std::collections::BTreeMap;

/// The ids of the maps, with the one that was edited last first.
pub const MAPS: &str = "builder.maps";
/// Up to this many tiles, a map is saved whole at every edit. A larger one saves only its edits
/// until it is closed, so that saving never stalls a stroke.
const SAVED_WHOLE: usize = 2 * 64 * 64;

pub fn map_key(id: &str) -> String {
    format!("builder.map.{id}")
}

pub fn journal_key(id: &str) -> String {
    format!("builder.edits.{id}")
}

pub fn art_key(fingerprint: &str) -> String {
    format!("art.{fingerprint}")
}

/// Stores a map as a new one, so that it replaces nothing, and returns its id.
pub fn add(map: Map, cx: &mut Cx) -> String {
    let id = format!("{:016x}", cx.rng.bits());
    save(&id, &History::new(map), true, &mut cx.store);
    put_first(&id, &mut cx.store);
    id
}

pub fn put_first(id: &str, store: &mut Store) {
    store.update(MAPS, |maps: &mut Vec<String>| {
        maps.retain(|other| other != id);
        maps.insert(0, id.to_owned());
    });
}

pub fn load(id: &str, store: &mut Store) -> Option<History<Map>> {
    let mut history: History<Map> = store.load(&map_key(id))?;
    match store.load(&journal_key(id)) {
        Some(journal) => history.catch_up(journal),
        None => history = history.verified(),
    }
    Some(history)
}

pub fn save(id: &str, history: &History<Map>, whole: bool, store: &mut Store) {
    if whole || history.now().layers.len() * history.now().heights.cells().len() <= SAVED_WHOLE {
        store.save(&map_key(id), history);
        store.put_bytes(&journal_key(id), None);
    } else {
        store.save(&journal_key(id), &history.journal());
    }
}

/// Saves a large map whole, if it has edits that were only saved apart.
pub fn fold_journal(id: &str, history: &History<Map>, store: &mut Store) {
    if store.bytes(&journal_key(id)).is_some() {
        save(id, history, true, store);
    }
}

pub fn title(map: &Map) -> &str {
    if map.name.is_empty() { Word::Untitled.text() } else { &map.name }
}

/// Decodes and packs a map's sheets. `png` gives a sheet's file by its fingerprint.
pub fn pack_art(map: &Map, png: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Result<MapArt, Fault> {
    let area: i64 = map.tilesets.iter().map(|set| i64::from(set.cut.sheet.x) * i64::from(set.cut.sheet.y)).sum();
    if area > i64::from(picture::MAX_SHEET.x * picture::MAX_SHEET.y) {
        return Err(Fault::PictureTooLarge);
    }
    let sheets = map.tilesets.iter().map(|set| {
        let bytes = png(&set.art).ok_or_else(|| Fault::Missing(vec![set.name.clone()]))?;
        let sheet = (picture::measure(&bytes)? == set.cut.sheet).then(|| picture::read(&bytes, set.cut.key));
        sheet
            .unwrap_or(Err(Fault::damaged("its size has changed")))
            .map_err(|fault| Fault::In(set.name.clone(), fault.into()))
    });
    MapArt::pack(&sheets.collect::<Result<Vec<_>, _>>()?).ok_or(Fault::PictureTooLarge)
}

/// Whether one more sheet can be packed with those of the map that is being edited.
pub fn has_room(set: &Tileset, png: &[u8], store: &mut Store) -> bool {
    let Some(history) = store.load::<Vec<String>>(MAPS).and_then(|maps| load(maps.first()?, store)) else {
        return true;
    };
    let mut map = history.now().clone();
    map.tilesets.push(set.clone());
    let packed =
        pack_art(&map, &mut |art| if art == set.art { Some(png.to_vec()) } else { store.bytes(&art_key(art)) });
    !matches!(packed, Err(Fault::PictureTooLarge))
}

/// A stored map's art. If that has been lost, the player is told and the map shows without it.
pub fn art_of(map: &Map, cx: &mut Cx) -> MapArt {
    pack_art(map, &mut |art| cx.store.bytes(&art_key(art))).unwrap_or_else(|fault| {
        cx.say(Word::CannotOpen.with(&[&map.name, &super::words::explain(&fault)]));
        MapArt::default()
    })
}

/// Stores the sheets that came with a map, once they are known to work.
pub fn keep_art(map: &Map, sheets: BTreeMap<String, Vec<u8>>, store: &mut Store) -> Result<(), Fault> {
    // A sheet is only believed under its own fingerprint, so that none can replace another.
    let sheets: BTreeMap<_, _> = gather(sheets.into_values().map(|bytes| (fingerprint(&bytes), bytes)));
    pack_art(map, &mut |art| sheets.get(art).cloned())?;
    for (art, bytes) in sheets {
        if store.bytes(&art_key(&art)).is_none() {
            store.put_bytes(&art_key(&art), Some(bytes));
        }
    }
    Ok(())
}

pub fn encode_art(map: Option<&Map>, mut png: impl FnMut(&str) -> Option<Vec<u8>>) -> Art {
    let sets = map.into_iter().flat_map(|map| &map.tilesets);
    gather(sets.filter_map(|set| Some((set.art.clone(), BASE64_STANDARD.encode(png(&set.art)?)))))
}

pub fn decode_art(art: Art) -> BTreeMap<String, Vec<u8>> {
    gather(art.into_iter().filter_map(|(name, text)| Some((name, BASE64_STANDARD.decode(text).ok()?))))
}
