//! The build script: what keeps the packages small, and the icon for Windows.

mod windows_icon;

use flate2::{Compression, write::DeflateEncoder};
use std::{env, fs, io::Write, path::Path};

const SPRITES: [&str; 6] = ["top", "iso", "units", "ui", "pong", "scenery"];
/// How the lines start that the game has no use for: comments, and a glyph's name and its width in print.
const UNREAD: [&str; 3] = ["#", "STARTCHAR", "SWIDTH"];
/// The linker pads every number to five bytes unless it is asked not to, and growing the memory holds a frame.
const WEB_LINKING: [&str; 3] = ["--compress-relocations", "--strip-debug", "--initial-heap=33554432"];

fn main() {
    let out = &env::var_os("OUT_DIR").expect("cargo sets it");
    let out = Path::new(out);
    // The art and the font are kept as text, which deflates to a seventh.
    deflate(&SPRITES.map(|name| format!("assets/sprites/{name}.txt")), &out.join("sprites"));
    deflate(&["assets/font/galmuri9.bdf".into()], &out.join("font"));
    // Only the stock linkers are sure to read a script.
    let stock_linker = setting("RUSTC_LINKER").is_empty() && !setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    match (setting("CARGO_CFG_TARGET_OS").as_str(), setting("PROFILE") == "release") {
        ("windows", _) => windows_icon::link(out),
        ("linux", true) if stock_linker => drop_unwinding_tables(&out.join("small.ld")),
        ("unknown", true) => WEB_LINKING.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}")),
        _ => {}
    }
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// A release has no symbols and aborts on a panic, so nothing reads these 300 KB.
fn drop_unwinding_tables(script: &Path) {
    let rule = "SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .bss;";
    fs::write(script, rule).expect("the build folder can be written");
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
}

fn deflate(sources: &[String], path: &Path) {
    // The page is packed whole, which does better on plain text.
    let level = if setting("CARGO_CFG_TARGET_FAMILY") == "wasm" { Compression::none() } else { Compression::best() };
    let mut packer = DeflateEncoder::new(Vec::new(), level);
    for source in sources {
        println!("cargo::rerun-if-changed={source}");
        let text = fs::read_to_string(source).expect("the asset is there");
        for line in text.lines().filter(|line| !UNREAD.iter().any(|start| line.starts_with(start))) {
            writeln!(packer, "{line}").expect("memory takes any bytes");
        }
    }
    fs::write(path, packer.finish().expect("memory takes any bytes")).expect("the build folder can be written");
}
