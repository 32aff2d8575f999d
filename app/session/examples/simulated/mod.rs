//! Simulated players, who stand in for people.

use drop7_core::search::{Objective, Settings, Solver};
use drop7_core::{Column, Game, Mode, Position};

/// A player who follows a short search, but plays some moves at random.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    pub(crate) objective: Objective,
    pub(crate) depth: u32,
    pub(crate) careless_share: f64,
}

impl Player {
    /// Looks one drop ahead, and plays one move in seven at random.
    pub(crate) const MIDDLING: Self = Self {
        objective: Objective::Game,
        depth: 1,
        careless_share: 0.15,
    };

    /// Each position of the game of `seed`, with the column that was played.
    pub(crate) fn game(self, mode: Mode, seed: u64) -> impl Iterator<Item = (Position, Column)> {
        let mut settings = Settings::new(self.objective);
        settings.depth = Some(self.depth);
        settings.skips_risk = true;
        let mut solver = Solver::new(settings);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = Game::new(mode.into(), seed);
        std::iter::from_fn(move || {
            let position = *game.position()?;
            let column = match random.f64() < self.careless_share {
                true => random.choice(Vec::from_iter(position.board().open_columns()))?,
                false => solver.advise(&position).ok()?.best_column,
            };
            game.drop_disc(column).ok()?;
            Some((position, column))
        })
    }
}
