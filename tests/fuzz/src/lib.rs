//! What the fuzz targets share. Each feeds a parser, and then uses whatever it accepts.

use std::sync::LazyLock;

use drop7_core::search::parts::{Deepening, Goal, Node, Rounds, Sampling, Searcher, Stopped};
use drop7_core::search::{Objective, Settings, Table};
use drop7_core::{Kernel, Position};

/// Searches `node` for a moment.
pub fn search_node(goal: &Goal, node: &Node) {
    static TABLE: LazyLock<Table> = LazyLock::new(|| Table::new(1 << 20));
    let mut checks = 0..8;
    let check_stop = &mut || checks.next().map(drop).ok_or(Stopped);
    let _ = Searcher::new(Kernel::best()).evaluate(goal, node, &TABLE, check_stop);
}

/// The plan of a search, unless the settings are refused.
pub fn plan(position: &Position, settings: &Settings) -> Option<Box<dyn Rounds>> {
    Some(match settings.objective {
        Objective::Game => Box::new(Deepening::new(position, settings)),
        _ => Box::new(Sampling::new(position, settings, None)),
    })
}

/// Starts the search of `position`, unless the settings are refused.
pub fn search(position: &Position, settings: &Settings) {
    if let Some(mut plan) = plan(position, settings) {
        let round = plan.next_round().expect("a position has a first round");
        search_node(plan.goal(), &round.nodes[0]);
    }
}

/// Flips the bits of a valid input that `noise` sets, so that fuzzing starts near valid ones.
pub fn disturbed(mut valid: Vec<u8>, noise: &[u8]) -> Vec<u8> {
    for (byte, flips) in valid.iter_mut().zip(noise) {
        *byte ^= flips;
    }
    valid
}
