//! What would burst if one column gained or lost a disc: the start of every chain.

use crate::SIZE;
use crate::kernel::{CELLS, Digits, FLOOR, Lanes, hits};

/// What one kind of change does.
#[derive(Clone, Copy)]
pub(super) struct Triggers<L> {
    /// The numbers that a change to another column would burst, and the grays that any would hit.
    pub(super) affected: L,
    /// For a change to each column, its bursts and its hits, as one index.
    pub(super) classes: [L; SIZE],
}

impl<L: Lanes> Triggers<L> {
    /// The triggers of a drop, whatever its number, and those in other columns of a fall by one row.
    #[inline(always)]
    pub(super) fn of(board: &Digits<L>) -> [Self; 2] {
        let filled = board.filled();
        let grays = board.0[3] & !board.0[1];
        let zero = filled.constant(0);
        let above = filled.plus(filled.constant(FLOOR));
        let [mut drop, mut fall] = [Self {
            affected: zero,
            classes: [zero; SIZE],
        }; 2];
        for x in 0..SIZE {
            let column = filled.constant(0x7f << (8 * x));
            let grown = filled | (above & column & filled.constant(CELLS));
            let shrunk = filled & !(above.right(1) & column);
            drop.note::<3>(x, column, board.bursts(grown), grays);
            fall.note::<2>(x, column, board.bursts(shrunk) & !column, grays);
        }
        [drop, fall]
    }

    /// Bursts and hits are each counted up to `MOST`.
    #[inline(always)]
    fn note<const MOST: u64>(&mut self, x: usize, column: L, bursts: L, grays: L) {
        let hits = hits(bursts).0 & grays;
        self.affected = self.affected | bursts & !column | hits;
        self.classes[x] = count::<L, MOST>(bursts)
            .times(hits.constant(MOST + 1))
            .plus(count::<L, MOST>(hits));
    }
}

/// How many `cells` there are, up to `MOST`.
#[inline(always)]
fn count<L: Lanes, const MOST: u64>(mut cells: L) -> L {
    let mut count = cells.constant(MOST);
    for _ in 0..MOST {
        // A mask is -1.
        count = count.plus(cells.is_zero());
        cells = cells & cells.minus(cells.constant(1));
    }
    count
}
