//! Who did the work.

use std::fmt;

use serde::Serialize;

/// One worker's part of the work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Share {
    /// "local", or the worker's name and address.
    pub name: String,
    /// Its results that were used.
    pub tasks: u64,
}

impl Share {
    /// The name of this machine. No worker has it, since theirs end with an address.
    pub const LOCAL: &str = "local";

    /// Whether it is this machine's.
    pub fn is_local(&self) -> bool {
        self.name == Self::LOCAL
    }

    /// Adds it to the same machine's share, or else to the list.
    pub fn add_to(self, shares: &mut Vec<Self>) {
        match shares.iter_mut().find(|share| share.name == self.name) {
            Some(share) => share.tasks += self.tasks,
            None => shares.push(self),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.tasks, self.name)
    }
}

/// The machine that gave a result, by the id that it gave itself. This one has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Author(pub Option<u64>);

impl Author {
    /// Whether it is this machine.
    pub fn is_local(self) -> bool {
        self.0.is_none()
    }
}
