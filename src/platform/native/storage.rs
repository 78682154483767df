//! Storage as one file for each key, written by a thread so that it never holds a frame.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::{fs, thread};

/// Rewritten with every change, so that another window can tell that there was one.
const STAMP: &str = ".stamp";

const DRAFT: &str = ".draft-";

/// New content for a key, or none to remove it.
type Change = Option<Arc<[u8]>>;

#[derive(Default)]
struct Shared {
    /// Changes that are not on disk yet. One that fails stays here, and is tried with the next.
    pending: BTreeMap<String, Change>,
    failure: Option<String>,
    stamp: Option<Vec<u8>>,
    busy: bool,
}

pub struct Storage {
    folder: PathBuf,
    shared: Arc<Mutex<Shared>>,
    writer: Option<(mpsc::Sender<()>, thread::JoinHandle<()>)>,
}

impl Storage {
    /// The player's own storage.
    pub fn open() -> Storage {
        Storage::at(super::data_folder())
    }

    pub fn at(folder: PathBuf) -> Storage {
        let shared = Shared { stamp: fs::read(folder.join(STAMP)).ok(), ..Shared::default() };
        Storage { folder, shared: Arc::new(Mutex::new(shared)), writer: None }
    }

    pub fn read(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        if let Some(change) = self.shared.lock().unwrap().pending.get(key) {
            return Ok(change.as_deref().map(<[u8]>::to_vec));
        }
        match fs::read(self.folder.join(key)) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn keys(&self) -> Vec<String> {
        let shared = self.shared.lock().unwrap();
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok()).filter(|name| !name.starts_with('.'));
        let written = shared.pending.iter().filter(|(_, change)| change.is_some()).map(|(key, _)| key.clone());
        names.filter(|name| !shared.pending.contains_key(name)).chain(written).collect()
    }

    pub fn write(&mut self, key: &str, bytes: Option<Vec<u8>>) {
        let mut shared = self.shared.lock().unwrap();
        shared.pending.insert(key.to_owned(), bytes.map(Arc::from));
        shared.busy = true;
        let (wake, _) = self.writer.get_or_insert_with(|| {
            let (wake, woken) = mpsc::channel();
            let (folder, shared) = (self.folder.clone(), self.shared.clone());
            let writer = thread::spawn(move || {
                sweep_drafts(&folder);
                woken.iter().for_each(|()| write_pending(&folder, &shared));
            });
            (wake, writer)
        });
        let _ = wake.send(());
    }

    /// Whether writes are under way, whose failure has yet to be known.
    pub fn is_busy(&self) -> bool {
        let shared = self.shared.lock().unwrap();
        shared.busy || shared.failure.is_some()
    }

    pub fn take_failure(&mut self) -> Option<String> {
        self.shared.lock().unwrap().failure.take()
    }

    /// Whether another window has written since this was last asked.
    pub fn changed_elsewhere(&mut self) -> bool {
        let mut shared = self.shared.lock().unwrap();
        let stamp = fs::read(self.folder.join(STAMP)).ok();
        !shared.busy && std::mem::replace(&mut shared.stamp, stamp.clone()) != stamp
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Some((wake, writer)) = self.writer.take() {
            drop(wake);
            let _ = writer.join();
        }
    }
}

fn write_pending(folder: &Path, shared: &Mutex<Shared>) {
    let changes = shared.lock().unwrap().pending.clone();
    // Removals come last, so that what is moved to another key is never missing from both.
    let (writes, removals): (Vec<_>, Vec<_>) = changes.iter().partition(|(_, change)| change.is_some());
    let mut failed = false;
    for (key, change) in writes.into_iter().chain(removals) {
        let result = fs::create_dir_all(folder).and_then(|()| match change {
            Some(bytes) => write_atomically(&folder.join(key), bytes),
            None if failed || !folder.join(key).exists() => Ok(()),
            None => fs::remove_file(folder.join(key)),
        });
        let mut shared = shared.lock().unwrap();
        match result {
            Err(error) => (shared.failure, failed) = (Some(error.to_string()), true),
            Ok(()) if shared.pending.get(key) == Some(change) && (change.is_some() || !failed) => {
                drop(shared.pending.remove(key))
            }
            Ok(()) => {}
        }
    }
    let stamp = unique_name().into_bytes();
    let stamped = !changes.is_empty() && fs::write(folder.join(STAMP), &stamp).is_ok();
    let mut shared = shared.lock().unwrap();
    if stamped {
        shared.stamp = Some(stamp);
    }
    shared.busy = !failed && !shared.pending.is_empty();
}

/// Writes the first file to `path`, after the others have been put beside it under their own names.
pub fn write_files(path: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    files[1..].iter().try_for_each(|(name, bytes)| write_atomically(&path.with_file_name(name), bytes))?;
    write_atomically(path, &files[0].1)
}

/// Writes beside `path` and then renames, so that a crash or a full disk leaves the old file whole.
fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_file_name(format!("{DRAFT}{}", unique_name()));
    let written = fs::File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_data()));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Removes the drafts that a kill left behind. A new one may be another window's.
fn sweep_drafts(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
        if file.file_name().to_string_lossy().starts_with(DRAFT) && age().is_some_and(|age| age.as_secs() > 3600) {
            let _ = fs::remove_file(file.path());
        }
    }
}

fn unique_name() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    format!("{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}
