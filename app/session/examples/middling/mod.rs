//! A middling player, who looks one drop ahead but plays one move in seven at random.

use drop7_core::search::{Settings, Solver};
use drop7_core::{Column, Game, Mode, Position};

const CARELESS_SHARE: f64 = 0.15;

/// Each position of the game of `seed`, with the column that was played.
pub(crate) fn game(mode: Mode, seed: u64) -> impl Iterator<Item = (Position, Column)> {
    let mut settings = Settings::default();
    settings.depth = Some(1);
    settings.skips_risk = true;
    let mut solver = Solver::new(settings);
    let mut random = fastrand::Rng::with_seed(seed);
    let mut game = Game::new(mode.into(), seed);
    std::iter::from_fn(move || {
        let position = *game.position()?;
        let column = match random.f64() < CARELESS_SHARE {
            true => random.choice(Vec::from_iter(position.board().open_columns()))?,
            false => solver.advise(&position).ok()?.best_column,
        };
        game.drop_disc(column).ok()?;
        Some((position, column))
    })
}
