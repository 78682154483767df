//! Saves by key. A save that cannot be read is set aside, never overwritten.

use super::words::{Word, explain};
use crate::formats::{Fault, fingerprint, save};
use crate::platform::Storage;
use crate::rules::history::{Game, History};
use crate::rules::ordered::gather;
use serde::{Serialize, de::DeserializeOwned};

/// Starts the key of a save that was set aside.
pub const ASIDE: &str = "aside.";

pub struct Store {
    pub storage: Storage,
    /// Keys whose files are there but could not even be copied. They are left alone.
    frozen: Vec<String>,
    problems: Vec<String>,
    last_failure: Option<String>,
}

impl Store {
    pub fn new(storage: Storage) -> Store {
        Store { storage, frozen: Vec::new(), problems: Vec::new(), last_failure: None }
    }

    pub fn bytes(&mut self, key: &str) -> Option<Vec<u8>> {
        self.storage.read(key).unwrap_or_else(|error| {
            if !self.frozen.iter().any(|frozen| frozen == key) {
                self.frozen.push(key.to_owned());
                self.problems.push(Word::SetAside.with(&[&key, &explain(&error.into())]));
            }
            None
        })
    }

    /// The files of those of `keys` that are there.
    pub fn bundle(&mut self, keys: impl IntoIterator<Item = String>) -> save::Bundle {
        gather(keys.into_iter().filter_map(|key| self.bytes(&key).map(|bytes| (key, bytes))))
    }

    pub fn put_bytes(&mut self, key: &str, bytes: Option<Vec<u8>>) {
        if !self.frozen.iter().any(|frozen| frozen == key) {
            self.storage.write(key, bytes);
        }
    }

    pub fn load<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        let bytes = self.bytes(key)?;
        save::read(&bytes).map_err(|fault| self.set_aside(key, bytes, fault)).ok()
    }

    fn set_aside(&mut self, key: &str, bytes: Vec<u8>, fault: Fault) {
        let fault = if fault == Fault::Unknown { Fault::damaged("no header") } else { fault };
        self.problems.push(Word::SetAside.with(&[&key, &explain(&fault)]));
        self.storage.write(&format!("{ASIDE}{key}.{}", fingerprint(&bytes)), Some(bytes));
        self.storage.write(key, None);
    }

    pub fn save<T: Serialize>(&mut self, key: &str, value: &T) {
        self.put_bytes(key, Some(save::write(value)));
    }

    /// The game that was left under `key`, or else a new one.
    pub fn resume<G: Game>(&mut self, key: &str, start: impl FnOnce() -> G) -> History<G> {
        self.load(key).map_or_else(|| History::new(start()), History::verified)
    }

    /// Changes a record as it is stored now, so that what another window added to it is kept.
    pub fn update<T: Serialize + DeserializeOwned + Default>(&mut self, key: &str, change: impl FnOnce(&mut T)) -> T {
        let mut value = self.load(key).unwrap_or_default();
        change(&mut value);
        self.save(key, &value);
        value
    }

    /// What has gone wrong since this was last asked. The same failure to write is told once.
    pub fn take_problems(&mut self) -> Vec<String> {
        if let Some(failure) = self.storage.take_failure().filter(|failure| self.last_failure.as_ref() != Some(failure))
        {
            self.problems.push(Word::SaveFailed.with(&[&failure]));
            self.last_failure = Some(failure);
        }
        std::mem::take(&mut self.problems)
    }
}
