//! Android. The other half is `assets/android/MainActivity.java`.

mod aaudio;

pub(super) use aaudio::Output;

use super::deliver;
use crate::platform::Arrival;
use macroquad::miniquad::native::android::{ACTIVITY, attach_jni_env, ndk_sys};
use macroquad::miniquad::window;
use std::os::fd::FromRawFd;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex};
use std::time::Duration;
use std::{fs, io};

pub const CAN_QUIT: bool = false;
/// Here miniquad draws a frame for every request, so a drag would pile them up. `wake` asks instead.
pub const INPUT_WAKES_LOOP: bool = false;

/// How long the Activity's thread waits for the last frame. Android gives up on an app after 5 s.
const LAST_FRAME_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    /// A frame that is asked for now makes miniquad spin.
    Absent,
    Present,
    /// The game may see the events that are left, and gets no frames of its own.
    Leaving,
}

/// What the Activity's thread and the game's share.
struct State {
    surface: Surface,
    density: f32,
    started: bool,
    /// Requests in miniquad's queue. Each is a frame that later input has to wait behind.
    frames_due: u32,
    /// A frame sees only what was queued before its request, so what came later needs another.
    again: bool,
    /// The Activity has called since arrivals were last looked for.
    news: bool,
}

static STATE: Mutex<State> = Mutex::new(State {
    surface: Surface::Absent,
    density: 1.0,
    started: false,
    frames_due: 0,
    again: false,
    news: true,
});
static FRAME_ENDED: Condvar = Condvar::new();

fn wake(state: &mut State) {
    state.again = !state.started || state.surface == Surface::Absent || state.frames_due > 0;
    if !state.again {
        state.frames_due = 1;
        window::schedule_update();
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_org_gridcade_MainActivity_changed(
    _: *mut ndk_sys::JNIEnv,
    _: ndk_sys::jobject,
    has_surface: u8,
    density: f32,
) {
    let mut state = STATE.lock().unwrap();
    let surface = match state.surface {
        _ if has_surface != 0 => Surface::Present,
        Surface::Present => Surface::Leaving,
        _ => Surface::Absent,
    };
    (state.surface, state.density, state.news) = (surface, density, true);
    wake(&mut state);
    if surface == Surface::Leaving {
        // It takes a frame to stop the music, and none may be drawn once the surface has gone.
        let drawing = |state: &mut State| !state.started || state.frames_due > 0;
        state = FRAME_ENDED.wait_timeout_while(state, LAST_FRAME_WAIT, drawing).unwrap().0;
        (state.surface, state.frames_due) = (Surface::Absent, 0);
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_org_gridcade_MainActivity_expectFrame(_: *mut ndk_sys::JNIEnv, _: ndk_sys::jobject) {
    STATE.lock().unwrap().frames_due += 1;
}

pub fn end_frame(wanted: bool) {
    let mut state = STATE.lock().unwrap();
    // The first frame alone answers any number of requests.
    state.frames_due = if state.started { state.frames_due.saturating_sub(1) } else { 0 };
    state.started = true;
    if state.again || (wanted && state.surface == Surface::Present) {
        wake(&mut state);
    }
    FRAME_ENDED.notify_one();
}

/// Without one, no frame may come that could stop the music.
pub fn has_surface() -> bool {
    STATE.lock().unwrap().surface == Surface::Present
}

pub fn density() -> f32 {
    STATE.lock().unwrap().density
}

/// Calls `MainActivity.serve` from the game's thread. Text crosses as UTF-8 bytes, since JNI's own
/// strings spell some letters differently.
fn call(verb: &str, first: &str, second: &[u8]) -> Option<String> {
    // SAFETY: this follows the JNI specification, and the local frame frees every reference made.
    unsafe {
        let env = attach_jni_env();
        let jni = &**env;
        jni.PushLocalFrame?(env, 8);
        let array = |bytes: &[u8]| {
            let array = jni.NewByteArray?(env, bytes.len() as i32);
            jni.SetByteArrayRegion?(env, array, 0, bytes.len() as i32, bytes.as_ptr().cast());
            Some(array)
        };
        let method =
            jni.GetMethodID?(env, jni.GetObjectClass?(env, ACTIVITY), c"serve".as_ptr(), c"([B[B[B)[B".as_ptr());
        let answer = jni.CallObjectMethod?(
            env,
            ACTIVITY,
            method,
            array(verb.as_bytes())?,
            array(first.as_bytes())?,
            array(second)?,
        );
        let mut bytes = vec![0_u8; if answer.is_null() { 0 } else { jni.GetArrayLength?(env, answer) as usize }];
        if !answer.is_null() {
            jni.GetByteArrayRegion?(env, answer, 0, bytes.len() as i32, bytes.as_mut_ptr().cast());
        }
        jni.PopLocalFrame?(env, std::ptr::null_mut());
        String::from_utf8(bytes).ok().filter(|_| !answer.is_null())
    }
}

pub(super) fn data_folder() -> PathBuf {
    PathBuf::from(call("folder", "", &[]).unwrap_or_default()).join("saves")
}

/// Here a file's source is its content address.
pub(super) fn open_source(source: &str) -> io::Result<fs::File> {
    let answer = call("open", source, &[]).unwrap_or_default();
    // SAFETY: a number is a descriptor that the Activity has just handed over.
    answer.parse().map(|descriptor| unsafe { fs::File::from_raw_fd(descriptor) }).map_err(|_| io::Error::other(answer))
}

pub(super) fn source_name(source: &str) -> String {
    call("name", source, &[]).unwrap_or_default()
}

pub(super) fn lasting_source(source: &str) -> String {
    source.to_owned()
}

pub(super) fn look_for_arrivals() {
    let news = std::mem::take(&mut STATE.lock().unwrap().news);
    while let Some(arrival) = news.then(|| call("arrival", "", &[])).flatten() {
        let (kind, text) = arrival.split_once('\n').unwrap_or_default();
        deliver(match kind {
            "files" => Arrival::Files(text.lines().map(str::to_owned).collect()),
            "pasted" => Arrival::Pasted(text.to_owned()),
            "typed" => Arrival::Typed(text.to_owned()),
            "exported" => Arrival::Exported,
            _ => Arrival::ExportFailed(text.to_owned()),
        });
    }
}

pub fn pick_files() {
    call("pick", "", &[]);
}

/// The system asks where each file goes, one after the other.
pub fn export(files: &[(String, Vec<u8>)]) {
    files.iter().for_each(|(name, bytes)| drop(call("export", name, bytes)));
}

pub fn copy(text: &str) {
    call("copy", text, &[]);
}

pub fn paste() {
    call("paste", "", &[]);
}

pub fn ask_text(prompt: &str, text: &str) {
    call("ask", prompt, text.as_bytes());
}

pub fn toggle_fullscreen() {
    call("fullscreen", "", &[]);
}

/// Back on the menu leaves the app, as it does in any other.
pub fn quit() {
    call("leave", "", &[]);
}

pub fn locale() -> Option<String> {
    call("locale", "", &[])
}
