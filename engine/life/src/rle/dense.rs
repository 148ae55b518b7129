//! This is the fast path for reading the RLE of dense, random patterns.

use super::{MAX_EXTENT, Reader};

pub const DENSE_WORDS: usize = 132;

/// This says what one byte means to `read_dense`.
#[derive(Clone, Copy)]
#[repr(align(8))]
struct Dense {
    /// These give the length of the run whose letter comes next, as a number and as a row of ones.
    count: u8,
    cells: u16,
    /// `letter` is all ones if the byte ends a run, and `alive` if that run is alive.
    letter: u8,
    alive: u16,
    /// `is` holds `COUNT` or `OTHER`. `refuses` holds those of the two that this byte may not follow.
    is: u8,
    refuses: u8,
}

impl Dense {
    const COUNT: u8 = 1;
    const OTHER: u8 = 2;
    const BLANK: Self = Self { count: 1, cells: 1, letter: 0, alive: 0, is: Self::OTHER, refuses: Self::COUNT };
}

const DENSE_BYTES: [Dense; 256] = {
    let mut bytes = [Dense { refuses: Dense::COUNT | Dense::OTHER, ..Dense::BLANK }; 256];
    let mut count = 1;
    while count < 10 {
        bytes[(b'0' + count) as usize] = Dense { count, cells: (1 << count) - 1, is: Dense::COUNT, ..Dense::BLANK };
        count += 1;
    }
    bytes[b'\n' as usize] = Dense::BLANK;
    bytes[b'\r' as usize] = Dense::BLANK;
    bytes[b'b' as usize] = Dense { letter: u8::MAX, refuses: 0, ..Dense::BLANK };
    bytes[b'o' as usize] = Dense { alive: u16::MAX, ..bytes[b'b' as usize] };
    bytes
};

impl Reader<'_> {
    /// Reads on through the stretch of a two-state pattern that most files are made of: letters, one-digit counts and
    /// line breaks within one row. Gives the column and row where it started, and how many words of `cells` it has
    /// filled, the first of which starts `skip` cells earlier. It stops before anything else, which `next` then reads.
    ///
    /// In a random pattern no byte can be predicted, so this has no branch that depends on the cells.
    pub(crate) fn read_dense(
        &mut self,
        skip: impl Fn(u64) -> u64,
        cells: &mut [u16; DENSE_WORDS],
    ) -> (u64, u64, usize) {
        let start = self.x;
        let first = skip(self.x) as u32;
        let bytes = if start < MAX_EXTENT / 2 { &self.text.as_bytes()[self.offset..] } else { &[] };
        let mut filled = 0;
        let mut bits = 0u64;
        let mut x = first;
        let mut before = Dense::BLANK;
        let mut taken = 0;
        for &byte in bytes {
            let dense = DENSE_BYTES[usize::from(byte)];
            if dense.refuses & before.is != 0 {
                break;
            }
            bits |= u64::from(before.cells & dense.alive) << x;
            x += u32::from(before.count & dense.letter);
            before = dense;
            taken += 1;
            if x >= 48 {
                cells[filled..][..3].copy_from_slice(&[bits as u16, (bits >> 16) as u16, (bits >> 32) as u16]);
                filled += 3;
                bits >>= 48;
                x -= 48;
                if filled + 6 > DENSE_WORDS {
                    break;
                }
            }
        }
        cells[filled..][..3].copy_from_slice(&[bits as u16, (bits >> 16) as u16, (bits >> 32) as u16]);
        // A count whose letter was not reached is left for `next`.
        self.offset += taken - usize::from(before.is == Dense::COUNT);
        self.x += 16 * filled as u64 + u64::from(x) - u64::from(first);
        (start, self.y, filled + x.div_ceil(16) as usize)
    }
}
