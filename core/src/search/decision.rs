//! A position in the search's own terms.

use crate::kernel::Planes;
use crate::{Clock, Disc, Position};

/// A disc to drop, on a board with every number showing.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub(super) planes: Planes,
    pub(super) clock: Clock,
    pub(super) disc: Disc,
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
