//! When two columns are one move.

use crate::Column;
use crate::search::Decision;

impl Decision {
    /// The open columns that are another move than `best`, left to right. On a symmetric board, a
    /// column and its mirror image are one move.
    pub(crate) fn rivals(&self, best: Column) -> impl DoubleEndedIterator<Item = Column> {
        let mirror = (self.planes == self.planes.mirrored()).then(|| best.mirrored());
        let open = self.planes.open_columns();
        open.filter(move |&column| column != best && Some(column) != mirror)
    }
}

/// Whether two columns with these values are twins: mirror images, or drops that leave the same
/// boards. A node's value depends on the node alone, so twins are equal to the last bit, and the
/// gap between them has no error.
pub(crate) fn are_twins(first: f64, second: f64) -> bool {
    first == second
}
