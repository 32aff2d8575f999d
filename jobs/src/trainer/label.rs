//! What a board is worth by looking ahead from it: the figure that the network learns to give at once.

use drop7_core::kernel::Planes;
use drop7_core::search::parts::{Draws, Drops, Goal, Lookahead, Node, Searcher, Stopped};
use drop7_core::{Clock, Disc, Kernel};

use crate::Context;
use crate::trainer::{Recipe, SelfPlayJob};

/// The most successors weighed for each drop. With fewer, the best column is too often the one
/// with the luckiest sample.
const SUCCESSORS: f64 = 16.0;
/// Enough for every pair of numbers that two unknown discs can show.
const REVEALS: f64 = 36.0;

/// One thread's working memory for labels.
pub(crate) struct Labeller {
    pub(crate) lookahead: Lookahead,
    searcher: Searcher,
}

impl Labeller {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            lookahead: Lookahead::new(kernel),
            searcher: Searcher::new(kernel),
        }
    }

    /// The label of a board with unknown discs: the mean estimate once they show.
    pub(crate) fn unseen(&mut self, goal: &Goal, unseen: &Planes, clock: Clock) -> f64 {
        self.lookahead
            .mean_once_revealed(goal.network(), unseen, clock, REVEALS)
    }

    /// The label of a board with every number showing: the best drop's value, as a mean over the
    /// next disc. The drops of the first of `draws` stay evaluated.
    pub(crate) fn shown(
        &mut self,
        job: &SelfPlayJob,
        planes: &Planes,
        clock: Clock,
        draws: Draws,
        context: &mut Context<'_, '_>,
    ) -> Result<f64, Stopped> {
        let goal = &job.goal;
        let rules = job.goal.rules();
        let drawn = |index| {
            (
                draws.get(index, planes, rules).1,
                1.0 / f64::from(draws.count),
            )
        };
        let (discs, chances): (Vec<Disc>, Vec<f64>) = match draws.count {
            _ if job.budget.is_some() => [drawn(0)].into_iter().unzip(),
            count @ ..Recipe::EVERY_DISC => (0..count).map(drawn).unzip(),
            _ => rules
                .discs()
                .iter()
                .map(|&disc| (disc, rules.chance_of(disc)))
                .unzip(),
        };
        // A disc that was drawn twice is tried once.
        let tried = Vec::from_iter(
            rules
                .discs()
                .iter()
                .copied()
                .filter(|disc| discs.contains(disc)),
        );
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
        let best = |&disc| self.lookahead.best(planes, disc).1;
        Ok(discs
            .iter()
            .map(best)
            .zip(chances)
            .map(|(value, chance)| value * chance)
            .sum())
    }
}
