//! Gridcade: five games in one program.
//!
//! Imports run one way: `scenes` → `kit` → `formats` → `rules` → `grid`, and `kit` → `platform`.

pub mod formats;
pub mod grid;
pub mod kit;
pub mod platform;
pub mod rules;
pub mod scenes;
pub mod window;

#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
pub mod cli;

/// miniquad calls this when Android has created the Activity.
#[cfg(target_os = "android")]
#[unsafe(no_mangle)]
extern "C" fn quad_main() {
    window::run(|_| {});
}
