//! All progress and maps in one file, and that file merged into another device's.

use super::context::Cx;
use super::progress::{CAMPAIGN, DAYS, Days, LONGEST_RALLY, MEDALS, Medals, SLIDE_RECORDS};
use super::shelf::{self, BESTS, Bests, LIBRARY, Listing};
use super::store::{ASIDE, Store};
use super::workshop::{self, MAPS};
use crate::formats::Fault;
use crate::formats::save::{self, Bundle};
use crate::rules::history::History;
use crate::rules::map::Map;
use crate::rules::slide::records::Records;
use crate::rules::tactics::campaign::Campaign;
use serde::{Serialize, de::DeserializeOwned};

/// Whether a key is progress, and not a setting or something that the player made or brought.
pub fn is_progress(key: &str) -> bool {
    let kept = [Cx::SETTINGS, ASIDE, "builder.", "art.", "island.text.", LIBRARY, "slide.picture", "slide.recent"];
    !kept.iter().any(|kept| key.starts_with(kept))
}

pub fn export(store: &mut Store) -> Vec<u8> {
    // Settings and the places of a player's videos belong to one device.
    let travels =
        |key: &String| is_progress(key) || ["builder.", "art.", "island."].iter().any(|start| key.starts_with(start));
    let keys = store.storage.keys().into_iter().filter(travels);
    save::write_bundle(&store.bundle(keys))
}

/// Adds what is new and keeps the better of each record. Nothing that is here is erased.
pub fn import(bundle: &Bundle, cx: &mut Cx) -> Result<(), Fault> {
    for (key, bytes) in bundle {
        let store = &mut cx.store;
        match key.as_str() {
            MEDALS => merge(store, key, bytes, |ours: &mut Medals, theirs| ours.extend(theirs))?,
            LONGEST_RALLY => merge(store, key, bytes, |ours: &mut u32, theirs| *ours = theirs.max(*ours))?,
            SLIDE_RECORDS => merge(store, key, bytes, |ours: &mut Records, theirs| ours.add(theirs.0))?,
            BESTS => merge(store, key, bytes, |ours: &mut Bests, theirs| {
                theirs.iter().for_each(|(level, best)| shelf::add_best(ours, level, *best))
            })?,
            CAMPAIGN => merge(store, key, bytes, |ours: &mut Campaign, theirs| {
                theirs.0.into_iter().for_each(|(name, won)| ours.record(&name, won))
            })?,
            DAYS => merge(store, key, bytes, |ours: &mut Days, theirs| {
                for (day, scores) in theirs.0 {
                    (0..3)
                        .filter_map(|game| Some((game, scores[game]?)))
                        .for_each(|(game, score)| ours.add(day, game, score));
                }
            })?,
            LIBRARY => merge(store, key, bytes, |ours: &mut Vec<Listing>, mut theirs| {
                theirs.retain(|listing| ours.iter().all(|ours| ours.id != listing.id));
                ours.extend(theirs);
            })?,
            MAPS => save::read::<Vec<String>>(bytes)?.iter().rev().try_for_each(|id| import_map(id, bundle, cx))?,
            _ if key.starts_with(&shelf::solutions_key("")) => {
                merge(store, key, bytes, |ours, theirs: Vec<String>| shelf::keep_best(ours, &theirs))?
            }
            _ if key.starts_with("builder.") || store.bytes(key).is_some() => {}
            _ => store.put_bytes(key, Some(bytes.clone())),
        }
    }
    Ok(())
}

fn merge<T: Serialize + DeserializeOwned + Default>(
    store: &mut Store,
    key: &str,
    theirs: &[u8],
    join: impl FnOnce(&mut T, T),
) -> Result<(), Fault> {
    let theirs = save::read(theirs)?;
    store.update(key, |ours| join(ours, theirs));
    Ok(())
}

/// A map that was changed on both devices is kept twice.
fn import_map(id: &str, bundle: &Bundle, cx: &mut Cx) -> Result<(), Fault> {
    let Some(bytes) = bundle.get(&workshop::map_key(id)) else { return Ok(()) };
    let mut theirs: History<Map> = save::read(bytes)?;
    if let Some(journal) = bundle.get(&workshop::journal_key(id)) {
        theirs.catch_up(save::read(journal)?);
    }
    let copy = crate::formats::fingerprint(&save::write(theirs.now()));
    let ours = [id, &copy].map(|id| workshop::load(id, &mut cx.store));
    if ours.iter().flatten().all(|ours| ours.now() != theirs.now()) {
        let fresh = format!("{:016x}", cx.rng.bits());
        let id = ours.iter().position(Option::is_none).map_or(&*fresh, |free| [id, &copy][free]);
        workshop::save(id, &theirs, true, &mut cx.store);
        workshop::put_first(id, &mut cx.store);
    }
    Ok(())
}
