//! How the columns stand against each other under `game`, and how sure that is.

use super::root::Root;
use crate::search::advice::same_move::are_twins;
use crate::search::{Budget, Node};
use crate::{Column, SIZE};

/// A figure in points, with its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gap {
    pub(crate) points: f64,
    pub(crate) std_error: f64,
}

/// A column was last compared with `rival`, and was then this far behind it.
#[derive(Clone, Copy, Debug)]
struct Link {
    rival: Column,
    rival_points: f64,
    gap: Gap,
}

/// The leader's value, and a chain of comparisons from every other column to the leader. A column
/// that leaves the race keeps its last comparison, and so moves in proportion with the rival that
/// beat it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standings {
    pub(crate) leader: Column,
    pub(crate) leader_points: f64,
    comparisons: [Option<Link>; SIZE],
}

impl Standings {
    /// The search's view, once it has had a round.
    pub(crate) fn of_search(root: &Root) -> Option<Self> {
        let (leader, leader_points) = root.best()?;
        let (leader_node, _) = root.searched(leader)?;
        let mut standings = Self {
            leader,
            leader_points,
            comparisons: [None; SIZE],
        };
        for (column, node, value) in root.columns().filter(|&(column, ..)| column != leader) {
            let twin = root
                .columns()
                .find(|&(.., other)| are_twins(other.points(), value.points()));
            match twin.filter(|&(twin, ..)| twin != column) {
                Some((twin, ..)) => standings.compare(column, twin, Gap::default()),
                None => {
                    let points = leader_points - value.points();
                    let std_error = search_error([&leader_node, &node], points, root);
                    standings.compare(column, leader, Gap { points, std_error });
                }
            }
        }
        Some(standings)
    }

    /// Notes that `column` is that far behind `rival`.
    pub(crate) fn compare(&mut self, column: Column, rival: Column, gap: Gap) {
        let rival_points = self.leader_points - self.gap(rival).points;
        self.comparisons[column.index()] = Some(Link {
            rival,
            rival_points,
            gap,
        });
    }

    /// Makes `column` the leader. The last one must then be [compared](Self::compare) with it.
    pub(crate) fn lead(&mut self, column: Column, points: f64) {
        self.leader = column;
        self.leader_points = points;
        self.comparisons[column.index()] = None;
    }

    /// Whether `column` leaves the same boards as another, which stands for both.
    pub(crate) fn is_twin(&self, column: Column) -> bool {
        self.comparisons[column.index()].is_some_and(|last| last.gap == Gap::default())
    }

    /// The column that stands for `column`: itself, unless it is a [twin](Self::is_twin).
    pub(crate) fn original(&self, column: Column) -> Column {
        match self.comparisons[column.index()] {
            Some(link) if self.is_twin(column) => link.rival,
            _ => column,
        }
    }

    /// How far an open column is behind the leader.
    pub(crate) fn gap(&self, column: Column) -> Gap {
        let Some(link) = self.comparisons[column.index()] else {
            return Gap::default();
        };
        let rest = self.gap(link.rival);
        let scale = (self.leader_points - rest.points).max(1.0) / link.rival_points.max(1.0);
        Gap {
            points: scale * link.gap.points + rest.points,
            std_error: combined(link.gap.std_error, rest.std_error),
        }
    }
}

/// The standard error of a sum of two figures. `f64::hypot` differs between platforms.
pub(crate) fn combined(first: f64, second: f64) -> f64 {
    (first * first + second * second).sqrt()
}

/// Of a [one-ply gap's error](Root::typical_error), the part that no budget takes away, and the
/// part that falls as the root of the budget. These and the next are fitted to
/// `tests/data/close-calls.tsv`.
const LASTING_ERROR: f64 = 0.17;
const PASSING_ERROR: f64 = 0.55;
/// A column that is far behind is hardly searched. Its gap is wrong by about this part of all that
/// is beyond a one-ply gap's error, up to twice that error.
const ERROR_A_POINT: f64 = 0.3;

/// The standard error of a gap that the search found between two nodes.
fn search_error(nodes: [&Node; 2], gap: f64, root: &Root) -> f64 {
    let typical_error = root.typical_error;
    let [first, second] = nodes.map(|node| {
        // A depth limit leaves the rest of a budget unspent.
        let spent = node.budget.min(Budget::for_depth(node.depth.into()));
        root.error_persistence * LASTING_ERROR + PASSING_ERROR / spent.weight().sqrt()
    });
    let noise = typical_error * combined(first, second) * std::f64::consts::FRAC_1_SQRT_2;
    let neglect = root.error_persistence * ERROR_A_POINT * (gap - typical_error).max(0.0);
    combined(noise, neglect.min(2.0 * typical_error))
}
