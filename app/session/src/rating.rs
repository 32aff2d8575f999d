//! Rates a player by the share of the points to come that their moves give away.

use std::time::Duration;

use drop7_core::Mode;
use drop7_core::search::Settings;
use serde::{Deserialize, Serialize};

use crate::ReviewedMove;

/// The curve from error rate to rating, fitted to simulated players.
const FAULTLESS_SCORE: f64 = 800_000.0;
const HALVING_RATE: f64 = 0.0139;
/// What the adviser itself scores. Agreeing with it shows no more than that.
const HIGHEST_RATING: f64 = 690_000.0;
/// A shallow review misses the errors that it would make itself. They are a small part of the
/// errors only of a player under this rating.
const HIGHEST_SHALLOW_RATING: f64 = 200_000.0;
/// Errors come late in a game, so a rating takes half the moves of the game that it predicts.
const POINTS_A_MOVE: f64 = 3500.0;
const FEWEST_MOVES: usize = 20;

/// How well a game, or several, were played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The player's own moves that were graded.
    pub rated_moves: usize,
    /// The share of the points to come that the average one of them gave away.
    pub error_rate: Option<f64>,
    /// The average that a player who errs at this rate would score.
    pub rating: Option<f64>,
    /// If there is no rating, a sentence on why.
    pub why_unrated: Option<&'static str>,
}

impl Rating {
    /// From the share that each of the player's graded moves gave away.
    ///
    /// Giving away a share of the points to come is like that chance of losing at once. It adds to the
    /// chance that a faultless player runs, and a game's length is the inverse of their sum.
    pub fn new(mode: Mode, shares: &[f64], is_shallow: bool) -> Self {
        // An empty sum of floats is minus zero.
        let total = shares
            .iter()
            .fold(0.0, |sum, share| sum + share.clamp(0.0, 1.0));
        let error_rate = total / shares.len().max(1) as f64;
        let rating = (FAULTLESS_SCORE / (1.0 + error_rate / HALVING_RATE)).min(HIGHEST_RATING);
        let moves_needed = ((rating / POINTS_A_MOVE / 2.0) as usize).max(FEWEST_MOVES);
        let why_unrated = if shares.is_empty() {
            Some("There is no graded move of your own to rate.")
        } else if mode != Mode::Hardcore {
            // In the other modes, players who err alike score far apart.
            Some("Only Hardcore has a rating.")
        } else if shares.len() < moves_needed {
            Some("These are too few moves for a rating.")
        } else if is_shallow && rating > HIGHEST_SHALLOW_RATING {
            Some("This review is too shallow to rate such play; give it no limit.")
        } else {
            None
        };
        Self {
            rated_moves: shares.len(),
            error_rate: (!shares.is_empty()).then_some(error_rate),
            rating: why_unrated.is_none().then_some(rating),
            why_unrated,
        }
    }

    /// Sums up moves that are all of one mode.
    pub fn of_moves<'a>(moves: impl IntoIterator<Item = &'a ReviewedMove>) -> Self {
        let rated = Vec::from_iter(moves.into_iter().filter(|own| own.rated));
        let mode = rated.first().map(|first| first.own.position.rules().mode());
        Self::new(
            mode.unwrap_or(Mode::Hardcore),
            &Vec::from_iter(rated.iter().map(|own| own.share_lost)),
            rated.iter().any(|own| own.shallow),
        )
    }
}

/// Whether a search with `settings` plays clearly worse than the adviser does with no limit.
pub(crate) fn is_shallow(settings: &Settings) -> bool {
    settings.depth.is_some_and(|depth| depth < 3)
        || settings.budget.is_some_and(|budget| budget.doublings() < 6)
        || settings
            .time
            .is_some_and(|time| time < Duration::from_millis(10))
}

/// What the page sends to have a review rated.
#[derive(Deserialize)]
pub struct RatingRequest {
    mode: Mode,
    shares: Vec<f64>,
    #[serde(default)]
    shallow: bool,
}

impl RatingRequest {
    /// The rating.
    pub fn answer(&self) -> Rating {
        Rating::new(self.mode, &self.shares, self.shallow)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rating(share: f64, moves: usize, is_shallow: bool) -> Option<f64> {
        Rating::new(Mode::Hardcore, &vec![share; moves], is_shallow).rating
    }

    #[test]
    fn more_errors_rate_lower_and_none_rate_as_the_adviser() {
        assert!(rating(0.01, 200, false) > rating(0.1, 200, false));
        assert_eq!(rating(0.0, 200, false), Some(HIGHEST_RATING));
    }

    #[test]
    fn a_higher_rating_takes_more_moves_and_a_deeper_review() {
        assert!(rating(0.0, 1, false).is_none() && rating(1.0, 1, false).is_none());
        assert!(rating(0.1, 25, true).is_some() && rating(0.005, 25, false).is_none());
        assert!(rating(0.005, 200, false).is_some() && rating(0.005, 200, true).is_none());
        assert_eq!(Rating::new(Mode::Hardcore, &[], false).error_rate, None);
    }
}
