//! How far a longer search may move a value, and so whether a choice is settled.

use super::{Advice, Node, Objective, Value};

/// The doubt in a one-ply value, as a part of it, and what each doubling of the budget leaves of
/// that. Both are fitted to how gaps between columns moved in searches of self-play positions.
const FIRST_DOUBT: f64 = 0.035;
const LEFT_BY_DOUBLING: f64 = 0.87;

/// A column's value, and how much of it is in doubt.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    points: f64,
    /// What a far longer search seldom adds to it, against the other columns.
    doubt: f64,
}

impl Estimate {
    pub(super) fn new(objective: Objective, node: &Node, value: Value, gain: f64) -> Self {
        let points = value.points() * gain;
        let doubt = match objective {
            _ if value.is_exact() => 0.0,
            Objective::Game => {
                // A depth limit leaves the rest of a budget unspent.
                let doublings = node.budget.doublings().min(3 * u32::from(node.depth) - 2);
                let first = (points + 100_000.0) * FIRST_DOUBT;
                (0..doublings).fold(first, |doubt, _| doubt * LEFT_BY_DOUBLING)
            }
            _ => points / node.budget.weight().sqrt(),
        };
        Self { points, doubt }
    }

    /// Whether `rival` is unlikely to prove better by more than a tie.
    pub(super) fn holds_against(self, rival: Self) -> bool {
        // Equal values come from drops that lead to the same boards, so they move together.
        self.points == rival.points
            || self.points - rival.points + Advice::TIE >= self.doubt.midpoint(rival.doubt)
    }
}
