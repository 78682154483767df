//! Linux, Windows and macOS.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(target_os = "windows", path = "waveout.rs")]
#[cfg_attr(target_os = "macos", path = "audio_queue.rs")]
mod output;

pub(super) use output::Output;

use super::{deliver, write_files};
use crate::platform::Arrival;
use macroquad::miniquad::window;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs};

pub const CAN_QUIT: bool = true;
pub const INPUT_WAKES_LOOP: bool = true;

static STARTED: AtomicBool = AtomicBool::new(false);

pub(super) fn data_folder() -> PathBuf {
    let from = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let home = env::home_dir().unwrap_or_default();
    if cfg!(target_os = "windows") {
        from("APPDATA").unwrap_or(home).join("Gridcade")
    } else if cfg!(target_os = "macos") {
        home.join("Library/Application Support/Gridcade")
    } else {
        from("XDG_DATA_HOME").unwrap_or_else(|| home.join(".local/share")).join("gridcade")
    }
}

/// On the desktop a file's source is its path.
pub(super) fn open_source(source: &str) -> io::Result<fs::File> {
    fs::File::open(source)
}

pub(super) fn source_name(source: &str) -> String {
    Path::new(source).file_name().map_or(source.into(), |name| name.to_string_lossy()).into_owned()
}

pub(super) fn lasting_source(source: &str) -> String {
    std::path::absolute(source).map_or_else(|_| source.to_owned(), |path| source_of(&path))
}

fn source_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// macroquad reports no drops on Windows, so this watches miniquad's own list there.
pub(super) fn look_for_arrivals() {
    static SEEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let paths: Vec<_> = (0..window::dropped_file_count()).filter_map(window::dropped_file_path).collect();
    let changed = std::mem::replace(&mut *SEEN.lock().unwrap(), paths.clone()) != paths;
    if !paths.is_empty() && (changed || !macroquad::input::get_dropped_files().is_empty()) {
        deliver(Arrival::Files(paths.iter().map(|path| source_of(path)).collect()));
    }
}

/// Shows a dialog. rfd gives the same answer for Cancel as for no dialog, but nobody cancels so fast.
fn ask<T>(dialog: impl FnOnce(rfd::FileDialog) -> Option<T>) -> Option<T> {
    let asked = Instant::now();
    let answer = dialog(rfd::FileDialog::new());
    if answer.is_none() && asked.elapsed() < Duration::from_millis(250) {
        deliver(Arrival::NoFileDialog);
    }
    answer
}

pub fn pick_files() {
    if let Some(paths) = ask(rfd::FileDialog::pick_files) {
        deliver(Arrival::Files(paths.iter().map(|path| source_of(path)).collect()));
    }
}

/// Lets the player save the first file where they like, and puts the rest beside it.
pub fn export(files: &[(String, Vec<u8>)]) {
    if let Some(path) = ask(|dialog| dialog.set_file_name(&files[0].0).save_file()) {
        deliver(
            write_files(&path, files)
                .map_or_else(|error| Arrival::ExportFailed(error.to_string()), |()| Arrival::Exported),
        );
    }
}

/// Such as `ja-JP`.
pub fn locale() -> Option<String> {
    sys_locale::get_locale()
}

/// Asks for a line of text in the system's own dialog, where there is no keyboard. Here there is.
pub fn ask_text(_prompt: &str, _text: &str) {}

/// A Windows program with no console of its own prints in the terminal that started it.
pub fn attach_terminal() {
    #[cfg(windows)]
    {
        unsafe extern "system" {
            safe fn AttachConsole(process: u32) -> i32;
        }
        const PARENT_PROCESS: u32 = u32::MAX;
        AttachConsole(PARENT_PROCESS);
    }
}

/// miniquad panics where it cannot open a window. Until the first frame, that gets a plain message.
pub fn explain_missing_display() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |info| {
        if STARTED.load(Ordering::Relaxed) || !info.location().is_some_and(|place| place.file().contains("miniquad")) {
            return report(info);
        }
        eprintln!("gridcade: cannot open a window. It needs a display with OpenGL; solve, convert and share do not.");
        std::process::exit(1);
    }));
}

pub fn copy(text: &str) {
    window::clipboard_set(&text.replace('\0', ""));
}

pub fn paste() {
    deliver(Arrival::Pasted(window::clipboard_get().unwrap_or_default()));
}

pub fn quit() {
    window::order_quit();
}

pub fn toggle_fullscreen() {
    static FULL: Mutex<bool> = Mutex::new(false);
    let mut full = FULL.lock().unwrap();
    *full = !*full;
    window::set_fullscreen(*full);
}

pub fn has_surface() -> bool {
    true
}

/// Device pixels to one of the pixels that sizes are given in.
pub fn density() -> f32 {
    window::dpi_scale()
}

/// Asks for another frame, if `wanted`.
pub fn end_frame(wanted: bool) {
    STARTED.store(true, Ordering::Relaxed);
    if wanted {
        window::schedule_update();
    }
}
