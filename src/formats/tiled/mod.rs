//! Tiled's maps. Both `.tmx` and `.tmj` go through one tree, which has the shape of the JSON.

mod read;
mod tree;
mod write;

pub use read::{Imported, read};
pub use write::{Baked, Stamp, write};

/// The property that marks a tileset which Builder made, and that says what each tile stands for.
const STAMP: &str = "gridcade";

pub fn is_map(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    (text.starts_with('<') && text.contains("<map")) || (text.starts_with('{') && text.contains("\"layers\""))
}
