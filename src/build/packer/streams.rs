//! Sorts a WebAssembly module's bytes into streams of like with like, which pack a tenth smaller.

#[derive(Clone, Copy)]
pub enum Stream {
    Data,
    Opcodes,
    Branches,
    Calls,
    Reads,
    Writes,
    Offsets,
    Integers,
    Others,
}

pub const STREAMS: usize = Stream::Others as usize + 1;

/// Calls `next` for each byte of a module, with the stream that it belongs to, until there is none.
/// Packing and unpacking take the same walk, so an opcode that it misreads costs only space.
pub fn walk(next: impl FnMut(Stream) -> Option<u8>) -> Option<()> {
    const CODE: u8 = 10;
    let mut walk = Walk { next, at: 0 };
    walk.bytes(Stream::Data, 8)?;
    loop {
        let (section, size) = (walk.byte(Stream::Data)?, walk.number(Stream::Data)?);
        if section == CODE {
            (0..walk.number(Stream::Others)?).try_for_each(|_| walk.function())?;
        } else {
            walk.bytes(Stream::Data, size)?;
        }
    }
}

struct Walk<F> {
    next: F,
    at: usize,
}

impl<F: FnMut(Stream) -> Option<u8>> Walk<F> {
    fn function(&mut self) -> Option<()> {
        let end = self.number(Stream::Others)?.saturating_add(self.at);
        let kinds_of_local = self.number(Stream::Others)?;
        self.numbers(Stream::Others, kinds_of_local.saturating_mul(2))?;
        while self.at < end {
            match self.byte(Stream::Opcodes)? {
                0x0c | 0x0d => self.numbers(Stream::Branches, 1),
                0x0e => self.number(Stream::Others).and_then(|cases| self.numbers(Stream::Branches, cases + 1)),
                0x10 => self.numbers(Stream::Calls, 1),
                0x20 => self.numbers(Stream::Reads, 1),
                0x21 | 0x22 => self.numbers(Stream::Writes, 1),
                0x28..=0x3e => self.byte(Stream::Opcodes).and_then(|_alignment| self.numbers(Stream::Offsets, 1)),
                0x41 => self.numbers(Stream::Integers, 1),
                0x42 => self.numbers(Stream::Others, 1),
                0x43 => self.bytes(Stream::Others, 4),
                0x44 => self.bytes(Stream::Others, 8),
                0x02..=0x04 | 0x11 | 0x23 | 0x24 | 0xfc => self.numbers(Stream::Opcodes, 1),
                _ => Some(()),
            }?;
        }
        Some(())
    }

    fn byte(&mut self, stream: Stream) -> Option<u8> {
        self.at += 1;
        (self.next)(stream)
    }

    fn bytes(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.byte(stream).map(drop))
    }

    /// Seven bits a byte, the lowest first.
    fn number(&mut self, stream: Stream) -> Option<usize> {
        let byte = usize::from(self.byte(stream)?);
        Some(if byte < 0x80 { byte } else { self.number(stream)? << 7 | byte & 0x7f })
    }

    fn numbers(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number(stream).map(drop))
    }
}
