//! A position in the search's own terms.

use crate::kernel::Planes;
use crate::{Clock, Column, Disc, Position};

/// A disc to drop, on a board with every number showing.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub(crate) planes: Planes,
    pub(crate) clock: Clock,
    pub(crate) disc: Disc,
}

impl Decision {
    /// In the order in which they win ties.
    pub(crate) fn open_columns(&self) -> impl Iterator<Item = Column> {
        let columns = Column::CENTRE_FIRST.into_iter();
        columns.filter(|&column| self.planes.is_open(column))
    }
}

impl From<&Position> for Decision {
    fn from(position: &Position) -> Self {
        Self {
            planes: Planes::from(position.board()),
            clock: position.clock().earliest_alike(position.rules().mode()),
            disc: position.disc(),
        }
    }
}
