//! The puzzles that ship: Hardcore positions with one clearly best column, which a simple player misses.

use std::sync::LazyLock;

use drop7_core::search::{Advice, Verdict};
use drop7_core::{Column, Position};
use serde::{Deserialize, Serialize};

use super::Drill;
use crate::Pattern;

/// The least lead of each difficulty's best column, as a share of the points to come.
const LEAST_LEADS: [(Difficulty, f64); 3] = [
    (Difficulty::Easy, 0.08),
    (Difficulty::Medium, 0.04),
    (Difficulty::Hard, 0.02),
];
/// With fewer points to come, the game is as good as lost, and a large share is a small matter.
const LEAST_TO_COME: f64 = 150_000.0;

/// How hard a puzzle is: the narrower the best column's lead, the harder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    /// Every other column is a blunder.
    Easy,
    /// The best leads by 4% of the points to come.
    Medium,
    /// It leads by 2%.
    Hard,
}

impl Drill {
    /// `None` unless one column leads all others, and a simple player has `played` an error.
    pub fn puzzle(position: &Position, advice: &Advice, played: Column) -> Option<Self> {
        let others = Column::ALL
            .into_iter()
            .filter(|&own| own != advice.best_column);
        let lead = others
            .filter_map(|own| advice.loss(own))
            .min_by(f64::total_cmp)?;
        let to_come = Some(advice.best_value()).filter(|&own| own >= LEAST_TO_COME)?;
        let &(difficulty, _) = LEAST_LEADS
            .iter()
            .find(|(_, least)| lead >= least * to_come)?;
        let drill = Self::new(position, advice, played)?;
        let is_clear =
            matches!(advice.verdict, Verdict::Clear | Verdict::Likely) && drill.answers.len() == 1;
        is_clear.then_some(Self {
            difficulty: Some(difficulty),
            points_lost: None,
            ..drill
        })
    }

    /// What puzzles are chosen by.
    pub fn category(&self) -> (Option<Pattern>, Option<Difficulty>) {
        (self.pattern, self.difficulty)
    }
}

/// The `make_puzzles` example writes their file.
pub fn puzzles() -> &'static [Drill] {
    static PUZZLES: LazyLock<Vec<Drill>> = LazyLock::new(|| {
        let lines = include_str!("../../data/puzzles.jsonl").lines();
        lines
            .map(|line| serde_json::from_str(line).expect("a test reads them"))
            .collect()
    });
    &PUZZLES
}
