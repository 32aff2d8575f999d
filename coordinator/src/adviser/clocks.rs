//! Advice for a player who has not said how many drops are left.

use drop7_core::Position;
use drop7_core::search::parts::ClockSearch;
use drop7_core::search::{Advice, Budget, Settings, solve};
use serde::Serialize;
use tracing::debug;

use crate::{Adviser, Answer, RunError, SolveError, Stop, Update};

/// After Ctrl-C, a budget of 2 to this power answers for the rest, in a few milliseconds each.
const HURRIED_DOUBLINGS: u32 = 5;

/// The advice for some of the values that the drops left may have.
#[derive(Clone, Debug, Serialize)]
pub struct ClockAdvice {
    /// The value that was searched.
    pub drops_left: u32,
    /// The least value that it stands for.
    pub from: u32,
    /// The greatest value that it stands for.
    pub to: u32,
    /// The advice.
    #[serde(flatten)]
    pub advice: Advice,
}

impl ClockAdvice {
    /// Whether the best column is not the same for them all.
    pub fn column_depends(clocks: &[Self]) -> bool {
        clocks
            .iter()
            .any(|own| own.advice.best_column != clocks[0].advice.best_column)
    }

    fn new(search: &ClockSearch, advice: Advice) -> Self {
        Self {
            drops_left: search.position.clock().drops_left(),
            from: *search.drops_left.start(),
            to: *search.drops_left.end(),
            advice,
        }
    }
}

impl Adviser {
    /// Advises on `position`, which has a full level to go, and then on the same board with fewer
    /// drops left. The answer's time and tasks are those of all the searches.
    pub fn solve_each_clock(
        &mut self,
        position: &Position,
        settings: &Settings,
        stop: &Stop,
        watch: &mut dyn FnMut(Update<'_>),
    ) -> Result<(Answer, Vec<ClockAdvice>), SolveError> {
        let searches = ClockSearch::each(position, settings);
        let (full_level, others) = searches.split_last().expect("a level has drops");
        loop {
            let mut answer = self.solve(position, &full_level.settings, stop, watch)?;
            let mut clocks = Vec::new();
            for search in others {
                debug!(
                    drops_left = search.position.clock().drops_left(),
                    "now with another number of drops left"
                );
                let advice = match self.solve(&search.position, &search.settings, stop, watch) {
                    Ok(other) => {
                        answer.add_work(&other);
                        other.advice
                    }
                    Err(SolveError::Halt(RunError::Stopped)) => {
                        answer.interrupted = true;
                        hurried(search)?
                    }
                    Err(SolveError::Halt(RunError::NoWorkers)) if settings.time.is_some() => {
                        hurried(search)?
                    }
                    Err(error) => return Err(error),
                };
                clocks.push(ClockAdvice::new(search, advice));
            }
            clocks.push(ClockAdvice::new(full_level, answer.advice.clone()));
            // A worker that one of the searches caught may have helped with those before.
            if !self.take_taint() {
                return Ok((answer, clocks));
            }
        }
    }
}

fn hurried(search: &ClockSearch) -> Result<Advice, SolveError> {
    let mut quick = search.settings.clone();
    quick.budget = Budget::from_doublings(HURRIED_DOUBLINGS);
    Ok(solve(&search.position, &quick)?)
}
