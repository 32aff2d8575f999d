//! The networks that ship, in a browser, which downloads each only when it is needed.

use std::sync::OnceLock;

use super::Network;
use super::shape::CacheLine;

/// By family.
static INSTALLED: [OnceLock<Network>; 2] = [const { OnceLock::new() }; 2];

impl Network {
    /// Makes it the [embedded](Self::embedded) network of its modes, which must not be asked for before.
    pub fn install(self) {
        let _ = INSTALLED[self.header().family as usize % 2].set(self);
    }
}

pub(super) fn lines(family: u32) -> &'static [CacheLine] {
    let network = INSTALLED[family as usize].get();
    network.expect("the mode's network is installed").lines()
}
