//! The packer's build script: it packs the program, for `unpack.rs` to hold.

mod lzma;
mod streams;

use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::{self, Write};
use std::{env, fs, path::Path};

fn main() -> io::Result<()> {
    // An editor's check of the workspace names no program.
    let path = env::var("PROGRAM").ok();
    println!("cargo::rerun-if-env-changed=PROGRAM");
    path.iter().for_each(|path| println!("cargo::rerun-if-changed={path}"));
    let mut program = path.map(fs::read).transpose()?.unwrap_or_default().into_iter();
    let mut streams = [const { Vec::new() }; streams::STREAMS];
    streams::walk(|stream| program.next().inspect(|&byte| streams[stream as usize].push(byte)));

    let mut sorted = Vec::new();
    for stream in streams {
        sorted.extend((stream.len() as u32).to_le_bytes());
        sorted.extend(stream);
    }
    let options = LzmaOptions {
        dict_size: lzma::WINDOW,
        lc: lzma::CONTEXT_BITS,
        lp: 0,
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        preset_dict: Some(lzma::dictionary()),
        ..LzmaOptions::with_preset(9)
    };
    let mut packer = LzmaWriter::new_no_header(Vec::new(), &options, true)?;
    packer.write_all(&sorted)?;
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("packed"), packer.finish()?)
}
