//! The build script: what keeps the packages small, and the icon for Windows.

mod windows_icon;

use flate2::{Compression, write::DeflateEncoder};
use std::{env, fs, io::Write, path::Path};

const SPRITES: [&str; 6] = ["top", "iso", "units", "ui", "pong", "scenery"];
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
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::best());
    for source in sources {
        println!("cargo::rerun-if-changed={source}");
        packer.write_all(&fs::read(source).expect("the asset is there")).expect("memory takes any bytes");
    }
    fs::write(path, packer.finish().expect("memory takes any bytes")).expect("the build folder can be written");
}
