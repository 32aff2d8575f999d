//! What a board is worth by looking ahead from it: the figure that the network learns to give at once.

use drop7_core::kernel::Planes;
use drop7_core::search::parts::{Draws, Drops, Goal, Node, Stopped};
use drop7_core::{Clock, Disc};

use super::self_play::SelfPlay;
use super::{Recipe, SelfPlayJob};
use crate::Context;

/// The most successors weighed for each drop. With fewer, the best column is too often the one
/// with the luckiest sample.
const SUCCESSORS: f64 = 16.0;
/// Enough for every pair of numbers that two unknown discs can show.
const REVEALS: f64 = 36.0;

impl SelfPlay {
    /// The label of a board with unknown discs: the mean estimate once they show.
    pub(crate) fn label_unseen(&mut self, goal: &Goal, unseen: &Planes, clock: Clock) -> f64 {
        self.lookahead
            .mean_once_revealed(goal.network(), unseen, clock, REVEALS)
    }

    /// The label of a board with every number showing: the best drop's value, as a mean over the
    /// next disc. The drops of the first of `draws` stay evaluated.
    pub(crate) fn label_shown(
        &mut self,
        job: &SelfPlayJob,
        planes: &Planes,
        clock: Clock,
        draws: Draws,
        context: &mut Context<'_, '_>,
    ) -> Result<f64, Stopped> {
        let goal = &job.goal;
        let rules = goal.rules();
        let drawn = |index| {
            (
                draws.get(index, planes, rules).1,
                1.0 / f64::from(draws.count),
            )
        };
        let chances: Vec<(Disc, f64)> = match draws.count {
            _ if job.budget.is_some() => vec![drawn(0)],
            count @ ..Recipe::EVERY_DISC => (0..count).map(drawn).collect(),
            _ => rules
                .discs()
                .iter()
                .map(|&disc| (disc, rules.chance_of(disc)))
                .collect(),
        };
        // A disc that was drawn twice is tried once.
        let mut tried = rules.discs().to_vec();
        tried.retain(|disc| chances.iter().any(|(drawn, _)| drawn == disc));
        let drops = Drops {
            planes,
            clock,
            mode: rules.mode(),
            discs: &tried,
            column: None,
            budget: SUCCESSORS,
        };
        self.lookahead.evaluate_drops(goal.network(), &drops);
        if let Some(budget) = job.budget {
            let node = Node::before_deal(*planes, clock, budget);
            return Ok(self
                .searcher
                .evaluate(goal, &node, context.table, context.check_stop)?
                .points());
        }
        let weighted = |(disc, chance)| self.lookahead.best(planes, disc).1 * chance;
        Ok(chances.into_iter().map(weighted).sum())
    }
}
