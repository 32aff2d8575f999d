//! Advice for a player who has not said how many drops are left.

use std::ops::RangeInclusive;

use drop7_coordinator::{Answer, RunError, SolveError};
use drop7_core::search::{Advice, Budget, Settings, solve};
use drop7_core::{Clock, Position};
use serde::Serialize;
use tracing::debug;

/// The nearer the rise, the more one drop matters, so only longer waits are grouped.
const GROUPS: [RangeInclusive<u32>; 8] =
    [1..=1, 2..=2, 3..=3, 4..=4, 5..=5, 6..=10, 11..=20, 21..=30];
/// After Ctrl-C, a budget of 2 to this power answers for the rest, in a few milliseconds each.
const HURRIED_DOUBLINGS: u32 = 5;

/// The advice for some of the values that the drops left may have.
#[derive(Serialize)]
pub(super) struct ClockAdvice {
    /// The value that was searched.
    pub(super) drops_left: u32,
    /// The values that it stands for.
    pub(super) from: u32,
    pub(super) to: u32,
    #[serde(flatten)]
    pub(super) advice: Advice,
}

/// Searches a position for some time.
pub(super) type Think<'a> = dyn FnMut(&Position, &Settings) -> Result<Answer, SolveError> + 'a;

/// Advises on `position`, which has a full level to go, and then on the same board with fewer drops
/// left. The full level gets half of any time, and the others share the rest. The answer's time and
/// tasks are those of all the searches.
pub(super) fn advise_on_each(
    position: &Position,
    settings: &Settings,
    think: &mut Think<'_>,
) -> anyhow::Result<(Answer, Vec<ClockAdvice>)> {
    let groups = groups(position.clock().drops_left());
    let with_time_over = |parts: usize| {
        let mut share = settings.clone();
        share.time = settings.time.map(|time| time / parts as u32);
        share
    };
    let mut answer = think(position, &with_time_over(2))?;
    let others = with_time_over(2 * (groups.len() - 1));
    let mut all = Vec::new();
    for (group, drops_left) in groups {
        let advice = if drops_left == position.clock().drops_left() {
            answer.advice.clone()
        } else {
            debug!(drops_left, "now with another number of drops left");
            let rules = position.rules();
            let clock = Clock::new(rules.mode(), position.clock().level(), Some(drops_left))?;
            let other = Position::new(*position.board(), position.disc(), clock, rules)?;
            advise_also(&other, &others, think, &mut answer)?
        };
        all.push(ClockAdvice {
            drops_left,
            from: *group.start(),
            to: *group.end(),
            advice,
        });
    }
    Ok((answer, all))
}

/// Searches once more, and adds what that took to `answer`.
fn advise_also(
    position: &Position,
    settings: &Settings,
    think: &mut Think<'_>,
    answer: &mut Answer,
) -> Result<Advice, SolveError> {
    match think(position, settings) {
        Ok(other) => {
            answer.add_work(&other);
            Ok(other.advice)
        }
        Err(SolveError::Halt(RunError::Stopped)) => {
            answer.interrupted = true;
            hurried(position, settings)
        }
        Err(SolveError::Halt(RunError::NoWorkers)) if settings.time.is_some() => {
            hurried(position, settings)
        }
        Err(error) => Err(error),
    }
}

fn hurried(position: &Position, settings: &Settings) -> Result<Advice, SolveError> {
    let mut quick = settings.clone();
    quick.budget = Budget::from_doublings(HURRIED_DOUBLINGS);
    Ok(solve(position, &quick)?)
}

/// Each group of values up to a full level, with the one that is searched.
fn groups(full_level: u32) -> Vec<(RangeInclusive<u32>, u32)> {
    let possible = GROUPS
        .into_iter()
        .filter(|group| *group.start() <= full_level);
    let searched = |group: RangeInclusive<u32>| match group.contains(&full_level) {
        true => (*group.start()..=full_level, full_level),
        false => (group.clone(), group.start().midpoint(*group.end())),
    };
    possible.map(searched).collect()
}

/// Whether the best column is not the same for them all.
pub(super) fn column_depends(clocks: &[ClockAdvice]) -> bool {
    clocks
        .iter()
        .any(|own| own.advice.best_column != clocks[0].advice.best_column)
}

#[cfg(test)]
mod tests {
    use super::groups;

    #[test]
    fn every_number_of_drops_is_in_one_group_and_a_full_level_is_searched() {
        for full_level in 5..=30 {
            let groups = groups(full_level);
            assert!(
                groups
                    .iter()
                    .flat_map(|(group, _)| group.clone())
                    .eq(1..=full_level)
            );
            assert!(
                groups
                    .iter()
                    .all(|(group, searched)| group.contains(searched))
            );
            assert_eq!(groups.last().unwrap().1, full_level);
        }
    }
}
