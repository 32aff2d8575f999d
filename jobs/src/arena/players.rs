//! The built-in players, which stop when their task is cancelled.

use drop7_core::hash::{below, hash_words, mix};
use drop7_core::kernel::Planes;
use drop7_core::search::{ColumnAdvice, Settings, Solver};
use drop7_core::{Column, Game, Player, PlayerError, Position};

use crate::Context;

/// Each game has its own table, so that no game's time depends on another's.
const TABLE_BYTES: usize = 32 << 20;

pub(super) struct SearchPlayer<'a, 'b> {
    solver: Solver,
    context: Context<'a, 'b>,
}

impl<'a, 'b> SearchPlayer<'a, 'b> {
    pub(super) fn new(settings: Settings, context: Context<'a, 'b>) -> Self {
        let bytes = TABLE_BYTES.min(context.table.limit());
        Self {
            solver: Solver::with_stopwatch(settings, context.kernel, bytes, context.stopwatch),
            context,
        }
    }
}

impl Player for SearchPlayer<'_, '_> {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        Ok(self
            .solver
            .choose_until(position, self.context.check_stop)?)
    }

    fn forecast(&mut self) -> Option<ColumnAdvice> {
        self.solver.forecast()
    }
}

/// Draws its columns from what a player can see, so that a game repeats.
pub(super) struct RandomPlayer<'a, 'b> {
    /// A copy of the game, for its score and its count of moves.
    pub(super) game: Game,
    pub(super) context: Context<'a, 'b>,
}

impl Player for RandomPlayer<'_, '_> {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        (self.context.check_stop)()?;
        let board = Planes::from(position.board()).hash();
        let disc = position.disc().digit();
        let seen = hash_words([
            board,
            disc.into(),
            self.game.moves().into(),
            self.game.score(),
        ]);
        let open: Vec<_> = position.board().open_columns().collect();
        let column = open[below(mix(seen), open.len())];
        self.game.drop_disc(column)?;
        Ok(column)
    }
}
