//! A column for each drop, with the score that the array rules give it.

use std::sync::{Arc, LazyLock};

use drop7_core::kernel::KnownPlayer;
use drop7_core::{Column, Deal, Game, Grid, IllegalMove, Mode, Sequence};
use serde::Serialize;

use super::frontier::trajectory;
use super::notation::read_columns;

/// Legal drops from the start of a deal. The only way to make one is to replay them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Plan {
    score: u64,
    columns: Vec<Column>,
    #[serde(skip)]
    clears: Vec<usize>,
}

/// The drop with this number, from 1, cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("drop {0} cannot be played: {1}")]
pub struct IllegalDrop(pub usize, pub IllegalMove);

impl Plan {
    /// Plays `columns` on the array rules.
    pub fn replay(deal: &Arc<Sequence>, columns: Vec<Column>) -> Result<Self, IllegalDrop> {
        let mut game = Game::new(Mode::Sequence.into(), Deal::Known(Arc::clone(deal)));
        let mut clears = Vec::new();
        for (number, &column) in (1..).zip(&columns) {
            game.drop_disc(column)
                .map_err(|error| IllegalDrop(number, error))?;
            if *game.board().grid() == Grid::EMPTY {
                clears.push(number);
            }
        }
        Ok(Self {
            score: game.score(),
            columns,
            clears,
        })
    }

    /// The best plan known for [the real deal](Sequence::real).
    pub fn best() -> Self {
        static BEST: LazyLock<Plan> = LazyLock::new(|| {
            let columns =
                read_columns(include_str!("../../data/best-plan.txt")).expect("a test reads it");
            Plan::replay(&Sequence::real(), columns).expect("a test replays it")
        });
        BEST.clone()
    }

    /// What it scores.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// A column for each drop.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The counts of drops after which the board is empty. Another game that clears the board at
    /// the same drop can go on as this one does.
    pub fn clears(&self) -> &[usize] {
        &self.clears
    }

    /// The clears that come after `drop`.
    pub(crate) fn clears_after(&self, drop: usize) -> &[usize] {
        &self.clears[self.clears.partition_point(|&clear| clear <= drop)..]
    }

    /// Whether it scores more than `other`, or as much in more drops.
    pub(crate) fn beats(&self, other: &Self) -> bool {
        (self.score, self.columns.len()) > (other.score, other.columns.len())
    }

    /// Wherever this and `other` have the same board before the same drop, a plan can change from
    /// one to the other. Returns the best columns so made that keep this one's first `fixed`.
    pub(crate) fn spliced(
        &self,
        other: &Self,
        fixed: usize,
        deal: &Sequence,
        player: &mut KnownPlayer,
    ) -> Vec<Column> {
        let plans = [self, other];
        let trajectories = plans.map(|plan| trajectory(deal, &plan.columns, player));
        let shared = fixed..trajectories[0].len().min(trajectories[1].len());
        let joints = Vec::from_iter(
            shared.filter(|&drop| trajectories[0][drop].0 == trajectories[1][drop].0),
        );
        let mut columns =
            self.columns[..joints.first().copied().unwrap_or(self.columns.len())].to_vec();
        for (at, &start) in joints.iter().enumerate() {
            let end = joints.get(at + 1).copied();
            let gain = |own: usize| {
                let after = end.map_or(plans[own].score, |end| trajectories[own][end].1.into());
                after.saturating_sub(trajectories[own][start].1.into())
            };
            let better = &plans[usize::from(gain(1) > gain(0))].columns;
            columns.extend(&better[start..end.unwrap_or(better.len())]);
        }
        columns
    }
}
