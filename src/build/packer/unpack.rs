//! What the page downloads: the program, packed, and the code that unpacks it.

mod lzma;
mod streams;

use lzma_rust2::{LzmaReader, Read};

const PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/packed"));

/// The program's address and its length.
#[unsafe(no_mangle)]
extern "C" fn unpack() -> &'static [usize; 2] {
    let program = program().expect("the packed program is whole").leak();
    Box::leak(Box::new([program.as_ptr() as usize, program.len()]))
}

fn program() -> Option<Vec<u8>> {
    let mut reader =
        LzmaReader::new(PACKED, u64::MAX, lzma::CONTEXT_BITS, 0, 0, lzma::WINDOW, Some(&lzma::dictionary())).ok()?;
    let mut streams = Vec::new();
    for _ in 0..streams::STREAMS {
        let mut length = [0; 4];
        reader.read_exact(&mut length).ok()?;
        let mut stream = vec![0; u32::from_le_bytes(length) as usize];
        reader.read_exact(&mut stream).ok()?;
        streams.push(stream.into_iter());
    }
    let mut program = Vec::new();
    streams::walk(|stream| streams[stream as usize].next().inspect(|&byte| program.push(byte)));
    Some(program)
}
