//! Rates a player by what their moves give away.

use std::time::Duration;

use drop7_core::search::Settings;
use drop7_core::{Mode, Rules};
use serde::{Deserialize, Serialize};

use crate::ReviewedMove;

/// A shallow review misses the errors that it would make itself. They are a small part of the
/// errors only of a player under this rating.
const HIGHEST_SHALLOW_RATING: f64 = 200_000.0;
const FEWEST_MOVES: usize = 20;

/// How a mode's rating falls as the mean error grows. Each is fitted to simulated players.
struct RatingCurve {
    /// What the adviser itself scores. Agreeing with it shows no more than that.
    faultless_score: f64,
    /// The mean error that halves that score.
    halving_error: f64,
    steepness: f64,
    /// Tells how long a game of a given score is.
    points_a_move: f64,
}

impl RatingCurve {
    /// An error is a share of the points to come, which is like that chance of losing at once. It adds
    /// to the chance that a faultless player runs, and a game's length is the inverse of their sum.
    const HARDCORE: Self = Self {
        faultless_score: 700_000.0,
        halving_error: 0.0144,
        steepness: 1.0,
        points_a_move: 3500.0,
    };

    /// An error is in points. Levels shorten until any player loses, so the shares of a game's last
    /// few moves would swamp all the others.
    const NORMAL: Self = Self {
        faultless_score: 640_000.0,
        halving_error: 830.0,
        steepness: 1.25,
        points_a_move: 1200.0,
    };

    fn rating(&self, mean_error: f64) -> f64 {
        let fall = (mean_error / self.halving_error).powf(self.steepness);
        self.faultless_score / (1.0 + fall)
    }

    /// Errors come late in a game, so a rating takes half the moves of the game that it predicts.
    fn moves_needed(&self, rating: f64) -> usize {
        ((rating / self.points_a_move / 2.0) as usize).max(FEWEST_MOVES)
    }
}

/// How well a game, or several, were played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The player's own moves that were graded.
    pub rated_moves: usize,
    /// The share of the points to come that the average one of them gave away.
    pub error_rate: Option<f64>,
    /// The average that a player who errs as much would score.
    pub rating: Option<f64>,
    /// If there is no rating, a sentence on why.
    pub why_unrated: Option<&'static str>,
}

impl Rating {
    /// Sums up moves that are all of one mode.
    pub fn of_moves<'a>(moves: impl IntoIterator<Item = &'a ReviewedMove>) -> Self {
        let rated = Vec::from_iter(moves.into_iter().filter(|own| own.rated));
        let rules = || rated.iter().map(|reviewed| reviewed.own.position.rules());
        let mode = rules().next().map_or(Mode::Hardcore, Rules::mode);
        let unusual_rules = rules().find(|&rules| rules != mode.into());
        let request = RatingRequest {
            mode,
            gray_chance: unusual_rules.map(Rules::gray_chance),
            shares: rated.iter().map(|own| own.share_lost).collect(),
            losses: rated.iter().map(|own| own.loss).collect(),
            shallow: rated.iter().any(|own| own.shallow),
        };
        request.answer()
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

/// What a rating takes from a review.
#[derive(Deserialize)]
pub struct RatingRequest {
    mode: Mode,
    /// `None` is the mode's usual chance.
    gray_chance: Option<f64>,
    /// What each rated move gave away, as a share of the points to come.
    shares: Vec<f64>,
    /// The same in points.
    #[serde(default)]
    losses: Vec<f64>,
    #[serde(default)]
    shallow: bool,
}

impl RatingRequest {
    /// The rating.
    pub fn answer(&self) -> Rating {
        let rating = self.rating();
        Rating {
            rated_moves: self.shares.len(),
            error_rate: (!self.shares.is_empty()).then(|| self.error_rate()),
            rating: rating.ok(),
            why_unrated: rating.err(),
        }
    }

    fn error_rate(&self) -> f64 {
        mean(self.shares.iter().map(|share| share.clamp(0.0, 1.0)))
    }

    fn rating(&self) -> Result<f64, &'static str> {
        if self.shares.is_empty() {
            return Err("There is no graded move of your own to rate.");
        }
        let (curve, mean_error) = match self.mode {
            Mode::Hardcore => (RatingCurve::HARDCORE, self.error_rate()),
            Mode::Normal => (RatingCurve::NORMAL, self.mean_loss_in_normal()?),
            _ => return Err("Only Hardcore and Normal have a rating."),
        };
        let rating = curve.rating(mean_error);
        if self.shares.len() < curve.moves_needed(rating) {
            return Err("These are too few moves for a rating.");
        }
        if self.shallow && rating > HIGHEST_SHALLOW_RATING {
            return Err("This review is too shallow to rate such play; give it no limit.");
        }
        Ok(rating)
    }

    fn mean_loss_in_normal(&self) -> Result<f64, &'static str> {
        let usual = Rules::from(Mode::Normal).gray_chance();
        if self.gray_chance.is_some_and(|chance| chance != usual) {
            return Err("Normal has a rating only at its usual chance of a gray.");
        }
        if self.losses.len() != self.shares.len() {
            return Err("A rating in Normal needs the loss of each move.");
        }
        Ok(mean(self.losses.iter().map(|loss| loss.max(0.0))))
    }
}

fn mean(numbers: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = numbers.len() as f64;
    numbers.sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(mode: Mode, share: f64, loss: f64, moves: usize) -> RatingRequest {
        RatingRequest {
            mode,
            gray_chance: None,
            shares: vec![share; moves],
            losses: vec![loss; moves],
            shallow: false,
        }
    }

    fn hardcore(share: f64, moves: usize, shallow: bool) -> Option<f64> {
        let request = RatingRequest {
            shallow,
            ..request(Mode::Hardcore, share, 0.0, moves)
        };
        request.answer().rating
    }

    fn normal(loss: f64, moves: usize) -> Option<f64> {
        request(Mode::Normal, 0.01, loss, moves).answer().rating
    }

    #[test]
    fn more_errors_rate_lower_and_none_rate_as_the_adviser() {
        assert!(hardcore(0.01, 200, false).unwrap() > hardcore(0.1, 200, false).unwrap());
        assert_eq!(
            hardcore(0.0, 200, false),
            Some(RatingCurve::HARDCORE.faultless_score)
        );
        assert!(normal(500.0, 400).unwrap() > normal(5000.0, 400).unwrap());
        assert_eq!(normal(0.0, 400), Some(RatingCurve::NORMAL.faultless_score));
    }

    #[test]
    fn a_higher_rating_takes_more_moves_and_a_deeper_review() {
        assert!(hardcore(0.0, 1, false).is_none() && hardcore(1.0, 1, false).is_none());
        assert!(hardcore(0.1, 25, true).is_some() && hardcore(0.005, 25, false).is_none());
        assert!(hardcore(0.005, 200, false).is_some() && hardcore(0.005, 200, true).is_none());
        assert!(normal(9000.0, 60).is_some() && normal(500.0, 60).is_none());
        let empty = request(Mode::Hardcore, 0.0, 0.0, 0);
        assert_eq!(empty.answer().error_rate, None);
    }

    #[test]
    fn play_that_no_curve_fits_has_an_error_rate_and_says_why_it_has_no_rating() {
        let with_fewer_grays = RatingRequest {
            gray_chance: Some(0.125),
            ..request(Mode::Normal, 0.25, 5000.0, 400)
        };
        let without_losses = RatingRequest {
            losses: Vec::new(),
            ..request(Mode::Normal, 0.25, 5000.0, 400)
        };
        for (request, cause) in [
            (with_fewer_grays, "gray"),
            (without_losses, "loss"),
            (request(Mode::Sequence, 0.25, 5000.0, 400), "Only"),
        ] {
            let answer = request.answer();
            assert_eq!((answer.rating, answer.error_rate), (None, Some(0.25)));
            assert!(answer.why_unrated.unwrap().contains(cause));
        }
    }
}
