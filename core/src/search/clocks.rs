//! The searches for a player who has not said how many drops are left.

use std::ops::RangeInclusive;

use super::Settings;
use crate::{Clock, Position};

/// The nearer the rise, the more one drop matters, so only longer waits are grouped.
const GROUPS: [RangeInclusive<u32>; 8] =
    [1..=1, 2..=2, 3..=3, 4..=4, 5..=5, 6..=10, 11..=20, 21..=30];

/// A search that stands for some of the values that the drops left may have.
pub struct ClockSearch {
    /// The values that it stands for.
    pub drops_left: RangeInclusive<u32>,
    /// The position with one of them.
    pub position: Position,
    /// The settings, with its share of any time.
    pub settings: Settings,
}

impl ClockSearch {
    /// A search for each group of values, up to the full level that `position` has to go. The last
    /// is of `position` itself. It gets half of any time, and the others share the rest.
    pub fn each(position: &Position, settings: &Settings) -> Vec<Self> {
        let (rules, full_level) = (position.rules(), position.clock());
        let groups = groups(full_level.drops_left());
        let others = groups.len() as u32 - 1;
        let search = |(drops_left, searched)| {
            let clock = Clock::new(rules.mode(), full_level.level(), Some(searched)).ok()?;
            let parts = if clock == full_level { 2 } else { 2 * others };
            Some(Self {
                drops_left,
                position: Position::new(*position.board(), position.disc(), clock, rules).ok()?,
                settings: Settings {
                    time: settings.time.map(|time| time / parts),
                    ..settings.clone()
                },
            })
        };
        groups.into_iter().filter_map(search).collect()
    }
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
