//! What would burst if one column gained or lost a disc: the start of every chain.

use crate::SIZE;
use crate::kernel::{CELLS, Digits, FLOOR, Lanes, MAX_LANES, hits};

/// The cells of each column, a column to a lane.
const COLUMNS: [u64; MAX_LANES] =
    [0x7f, 0x7f << 8, 0x7f << 16, 0x7f << 24, 0x7f << 32, 0x7f << 40, 0x7f << 48, 0];

/// What one kind of change does, for each column in which it could happen.
pub(super) struct Triggers {
    /// The discs that would burst.
    pub(super) bursts: [u64; MAX_LANES],
    /// The grays that those would hit.
    pub(super) hits: [u64; MAX_LANES],
}

impl Triggers {
    /// Those of a drop, whatever its number, and those in other columns of a fall by one row.
    #[inline(always)]
    pub(super) fn of<L: Lanes>(simd: L::Simd, [a, b, c, d]: [u64; 4]) -> [Self; 2] {
        let board =
            Digits([L::fill(simd, a), L::fill(simd, b), L::fill(simd, c), L::fill(simd, d)]);
        let (filled, grays) = (board.filled(), L::fill(simd, d & !b));
        let all = filled.constant(u64::MAX);
        let mut both = [const { Self { bursts: [0; MAX_LANES], hits: [0; MAX_LANES] } }; 2];
        for first in (0..SIZE).step_by(L::COUNT) {
            let column = L::load(simd, &COLUMNS[first..]);
            let above = filled.plus(filled.constant(FLOOR));
            let grown = filled | (above & column & filled.constant(CELLS));
            let shrunk = filled & !(above.right(1) & column);
            let bursts = [board.bursts(grown), board.bursts(shrunk) & !column];
            for change in 0..2 {
                bursts[change].store_kept(all, &mut both[change].bursts[first..]);
                (hits(bursts[change]).0 & grays).store_kept(all, &mut both[change].hits[first..]);
            }
        }
        both
    }

    /// The numbers that a change to another column would burst, and the grays that any would hit.
    #[inline(always)]
    pub(super) fn affected(&self) -> u64 {
        (0..SIZE).fold(0, |cells, x| cells | self.bursts[x] & !COLUMNS[x] | self.hits[x])
    }

    /// Column `x`'s bursts and hits, each counted up to `most`, as one index.
    #[inline(always)]
    pub(super) fn class(&self, x: usize, most: u32) -> u64 {
        let count = |cells: u64| cells.count_ones().min(most);
        u64::from(count(self.bursts[x]) * (most + 1) + count(self.hits[x]))
    }
}
