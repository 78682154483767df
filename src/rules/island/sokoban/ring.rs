//! What the eight cells round a box say about the player's ways past it.

use crate::grid::{Pos, pos};

/// Clockwise from the top. A ring's mask has a bit for each of these that is solid.
pub const RING: [Pos; 8] =
    [pos(0, -1), pos(1, -1), pos(1, 0), pos(1, 1), pos(0, 1), pos(-1, 1), pos(-1, 0), pos(-1, -1)];
/// The index in `Dir::ALL` of every second cell of `RING`.
const SIDES: [usize; 4] = [3, 2, 0, 1];

/// A set of sides is a bit for each index in `Dir::ALL`.
#[derive(Clone, Copy)]
pub struct Ring {
    pub open: u8,
    /// How many runs of open sides there are, between which the player cannot walk within the ring.
    pub runs: u8,
    /// By run, clockwise: its sides, and the place in `RING` of something solid that ends it.
    pub sides: [u8; 4],
    pub ends: [u8; 4],
    /// Whether a box here would complete a square of four solid cells.
    pub squares: bool,
}

/// By mask.
pub static RINGS: [Ring; 256] = {
    let mut rings = [Ring::of(0); 256];
    let mut mask = 0;
    while mask < 256 {
        rings[mask] = Ring::of(mask as u8);
        mask += 1;
    }
    rings
};

impl Ring {
    const fn of(mask: u8) -> Ring {
        let mut ring = Ring { open: 0, runs: 0, sides: [0; 4], ends: [0; 4], squares: false };
        let (mut run, mut quarter) = (0, 0);
        while quarter < 4 {
            // A side, the corner after it, and the next side.
            let solid = mask.rotate_right(2 * quarter as u32) & 0b111;
            ring.squares |= solid == 0b111;
            if solid & 1 == 0 {
                run |= 1 << SIDES[quarter];
                ring.open |= run;
                if solid != 0 {
                    ring.sides[ring.runs as usize] = run;
                    ring.ends[ring.runs as usize] = (2 * quarter as u8 + solid.trailing_zeros() as u8) % 8;
                    (ring.runs, run) = (ring.runs + 1, 0);
                }
            }
            quarter += 1;
        }
        // The last run goes on into the first.
        ring.sides[0] |= run;
        ring
    }
}
