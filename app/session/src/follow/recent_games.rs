//! Remembers the games of pictures that come with no session, for what they showed of the mode.

use std::collections::VecDeque;

use drop7_core::{Mode, Opening};

use crate::screen::Shown;
use crate::{Given, InputError, Observation, Session, likeliest_first};

/// More than a household plays at once.
const MOST_GAMES: usize = 8;

/// The games last seen, latest first.
#[derive(Debug, Default)]
pub struct RecentGames(VecDeque<Session>);

impl RecentGames {
    /// [Completes](Shown::complete) `given` from a picture, and from earlier ones of its game.
    pub fn complete(&mut self, shown: &Shown, given: Given) -> Given {
        let alone = shown.complete(given);
        match self.follow(shown) {
            Ok(game) if alone.is_mode_assumed && game.mode() != Mode::Hardcore => Given {
                is_mode_assumed: game.is_mode_assumed(),
                ..shown.complete(Given {
                    mode: Some(game.mode()),
                    ..given
                })
            },
            Ok(game) if shown.mode().is_some() => Given {
                is_mode_assumed: alone.is_mode_assumed && game.is_mode_assumed(),
                ..alone
            },
            _ => alone,
        }
    }

    /// Brings the game that `shown` is of up to it. If there is none, the latest suggests the mode.
    fn follow(&mut self, shown: &Shown) -> Result<&Session, InputError> {
        let place = self
            .0
            .iter()
            .position(|game| game.is_continued_by(&shown.grid));
        let own = place.and_then(|place| self.0.remove(place));
        let is_known = own.is_some();
        let mut game = own
            .or_else(|| self.0.front().filter(|_| shown.mode().is_some()).cloned())
            .unwrap_or_else(|| Session::new(Mode::Hardcore.into(), None, Opening::Grays));
        if !is_known {
            game.assume_mode();
        }
        game.take_mode(shown.mode(), Some(&shown.grid))?;
        if !is_known {
            game.inputs.clear();
        }
        if let Ok(seen) = shown.sighting(game.mode())
            && game.observe(&seen, &likeliest_first(None))? == Observation::Unexplained
        {
            game.adopt(&seen)?;
        }
        self.0.push_front(game);
        self.0.truncate(MOST_GAMES);
        Ok(&self.0[0])
    }
}
