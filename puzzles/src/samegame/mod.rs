//! SameGame beyond [`solve`](crate::tiles::solve): hints, played games, and a comparison of players.

mod compare;
mod game;
mod hint;

pub use compare::{Contest, Standing, standings_of_games};
pub use game::{Game, Help};
pub use hint::{BadHorizon, Hint, Horizon, hint};
