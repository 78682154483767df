//! What packing and unpacking agree on.

pub const WINDOW: u32 = 1 << 20;
/// Within a stream, a byte depends little on the one before it.
pub const CONTEXT_BITS: u32 = 1;

/// What both sides know beforehand: the 16 KB of CRC-32 tables that PNG brings, which would not pack.
pub fn dictionary() -> Vec<u8> {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    (0..16 * 256).flat_map(|at| (0..8 * (at / 256 + 1)).fold(at % 256, shift).to_le_bytes()).collect()
}
