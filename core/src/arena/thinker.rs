//! Spends a game's thinking time where the choice is close.

use std::time::Duration;

use cpu_time::ThreadTime;

use crate::Position;
use crate::search::{Advice, Deepening, Objective, Pulse, Searcher, Settings, Stopped, Table};

/// The part of the saved time that one move may draw on.
const DRAW: f64 = 0.4;
/// A round takes about as long as all those before it.
const GROWTH: f64 = 2.0;

pub(super) struct Thinker<'a> {
    settings: &'a Settings,
    /// Time that earlier moves left unused.
    saved: Duration,
}

impl<'a> Thinker<'a> {
    pub(super) fn new(settings: &'a Settings) -> Self {
        Self { settings, saved: Duration::ZERO }
    }

    pub(super) fn think(
        &mut self,
        position: &Position,
        searcher: &mut Searcher,
        table: &Table,
        pulse: &mut Pulse<'_>,
    ) -> Result<Advice, Stopped> {
        let started = ThreadTime::now();
        let mut deepening =
            Deepening::new(position, self.settings).expect("the player checked them");
        let allowance = self.settings.time.map(|time| time + self.saved.mul_f64(DRAW));
        // Only `game` has rounds fine enough to plan by. The others run to the deadline.
        let plans_ahead = self.settings.objective == Objective::Game;
        let mut deadline = None;
        while let Some(round) = deepening.next_round() {
            let mut is_late = false;
            let pulse = &mut || {
                is_late = deadline.is_some_and(|deadline| started.elapsed() > deadline);
                if is_late { Err(Stopped) } else { pulse() }
            };
            match deepening.run(&round, searcher, table, pulse) {
                Ok(()) => {}
                Err(Stopped) if is_late => break,
                Err(Stopped) => return Err(Stopped),
            }
            deadline = self.settings.time.map(|time| time + self.saved);
            let deserved = allowance.map(|allowance| allowance.mul_f64(deepening.contest()));
            if plans_ahead && deserved.is_some_and(|time| started.elapsed().mul_f64(GROWTH) > time)
            {
                break;
            }
        }
        if let Some(time) = self.settings.time.filter(|_| plans_ahead) {
            self.saved = (self.saved + time).saturating_sub(started.elapsed());
        }
        Ok(deepening.advice().expect("the first round has no deadline"))
    }
}
