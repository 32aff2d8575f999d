//! What a release promised, and drop7 itself does not use.

use std::fmt;

use crate::search::{Budget, Settings};

/// The flags that give these settings, with a network's checksum for its file.
impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--objective {}", self.objective)?;
        self.depth.map_or(Ok(()), |depth| write!(f, " --depth {depth}"))?;
        self.time.map_or(Ok(()), |time| write!(f, " --time {time:?}"))?;
        match self.budget {
            Some(Budget::EXACT) => write!(f, " --exact")?,
            Some(budget) => write!(f, " --budget {}", 1_u64 << budget.doublings())?,
            None => {}
        }
        self.network
            .as_ref()
            .map_or(Ok(()), |network| write!(f, " --network {:08x}", network.checksum()))
    }
}
