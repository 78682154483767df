//! Wraps `assets/icon.png` as the executable's icon resource, in a COFF object that every linker
//! takes, so that no resource compiler has to be installed.

use std::{env, fs, path::Path};

const RT_ICON: u32 = 3;
const RT_GROUP_ICON: u32 = 14;
const ENGLISH: u32 = 1033;
/// Set in the offset of a directory's entry that leads to another directory.
const SUBDIRECTORY: u32 = 1 << 31;

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn halves(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A resource directory whose entries are ids with offsets.
fn directory(entries: &[[u32; 2]]) -> Vec<u8> {
    [words(&[0; 3]), halves(&[0, entries.len() as u16]), words(entries.as_flattened())].concat()
}

pub fn link(out: &Path) {
    println!("cargo::rerun-if-changed=assets/icon.png");
    // The machine's number, and its kind of relocation for an address within the image.
    let (machine, relocation) = match env::var("CARGO_CFG_TARGET_ARCH").as_deref() {
        Ok("x86_64") => (0x8664, 3),
        Ok("aarch64") => (0xaa64, 2),
        _ => (0x014c, 7),
    };
    let png = fs::read("assets/icon.png").expect("the icon is there");
    // One icon of 256×256, which is written as 0×0, with 32 bits a pixel and the id 1.
    let group = [halves(&[0, 1, 1, 0, 0, 1, 32]), words(&[png.len() as u32]), halves(&[1, 0, 0])].concat();
    // The tree goes by type, id and language. Its leaves are at 128 and 144, and their data follows.
    let mut section = [
        directory(&[[RT_ICON, SUBDIRECTORY | 32], [RT_GROUP_ICON, SUBDIRECTORY | 56]]),
        directory(&[[1, SUBDIRECTORY | 80]]),
        directory(&[[1, SUBDIRECTORY | 104]]),
        directory(&[[ENGLISH, 128]]),
        directory(&[[ENGLISH, 144]]),
        words(&[160 + group.len() as u32, png.len() as u32, 0, 0]),
        words(&[160, 20, 0, 0]),
        group,
        png,
    ]
    .concat();
    section.resize(section.len().next_multiple_of(8), 0);
    let (start, length, name) = (60, section.len() as u32, b".rsrc\0\0\0".to_vec());
    let object = [
        // The file's header: one section, and one symbol after the two relocations.
        [halves(&[machine, 1]), words(&[0, start + length + 20, 1]), halves(&[0, 0])].concat(),
        // The section's header: readable, initialised data.
        [name.clone(), words(&[0, 0, length, start, start + length, 0]), halves(&[2, 0]), words(&[0x4000_0040])]
            .concat(),
        section,
        [words(&[128, 0]), halves(&[relocation]), words(&[144, 0]), halves(&[relocation])].concat(),
        // The section's own symbol, and an empty table of strings.
        [name, words(&[0]), halves(&[1, 0]), vec![3, 0], words(&[4])].concat(),
    ];
    let path = out.join("icon.obj");
    fs::write(&path, object.concat()).expect("the build folder can be written");
    println!("cargo::rustc-link-arg-bins={}", path.display());
}
