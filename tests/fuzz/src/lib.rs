//! What the fuzz targets share. Each feeds a parser, and then uses whatever it accepts.

use std::sync::LazyLock;

use drop7_core::search::engine::{Deepening, Goal, Node, Searcher, Stopped};
use drop7_core::search::{Settings, Table};
use drop7_core::{Kernel, Position};

/// Searches `node` for a moment.
pub fn search_node(goal: &Goal, node: &Node) {
    static TABLE: LazyLock<Table> = LazyLock::new(|| Table::new(1 << 20));
    let mut checks = 0..8;
    let check_stop = &mut || checks.next().map(drop).ok_or(Stopped);
    let _ = Searcher::new(Kernel::best()).evaluate(goal, node, &TABLE, check_stop);
}

/// Starts the search of `position`, unless the settings are refused.
pub fn search(position: &Position, settings: &Settings) {
    let Ok(mut deepening) = Deepening::new(position, settings) else {
        return;
    };
    let round = deepening
        .next_round()
        .expect("a position has a first round");
    search_node(deepening.goal(), &round.nodes[0]);
}

/// Flips the bits of a valid input that `noise` sets, so that fuzzing starts near valid ones.
pub fn disturbed(mut valid: Vec<u8>, noise: &[u8]) -> Vec<u8> {
    for (byte, flips) in valid.iter_mut().zip(noise) {
        *byte ^= flips;
    }
    valid
}
