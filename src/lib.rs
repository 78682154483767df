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

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
