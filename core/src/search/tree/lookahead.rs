//! One drop of look-ahead with the network at the horizon.

use std::cmp::Reverse;

use super::value::{Sum, slot};
use crate::hash::mix;
use crate::kernel::{Cascade, DropRequest, Falling, Keep, Kernel, Planes, even_reveals};
use crate::network::{Afterstate, Evaluator, Network};
use crate::{Clock, Column, Disc, Mode};

/// A way that a drop can end with the game still on.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    /// The disc and column, as a [`slot`].
    pub(crate) slot: usize,
    pub(crate) chance: f64,
    pub(crate) planes: Planes,
    /// What the network expects from there.
    pub(crate) estimate: f64,
}

/// The value of each drop on one board, and the successors behind the values.
pub struct Lookahead {
    kernel: Kernel,
    cascade: Cascade,
    evaluator: Evaluator,
    afterstates: Vec<Afterstate>,
    estimates: Vec<f64>,
    pub(crate) successors: Vec<Successor>,
    pub(crate) sums: [Sum; 64],
    pub(crate) is_sampled: bool,
}

/// The drops to look at.
#[derive(Clone, Copy)]
pub struct Drops<'a> {
    /// The board, with every number showing.
    pub planes: &'a Planes,
    /// The clock for these drops.
    pub clock: Clock,
    /// The mode.
    pub mode: Mode,
    /// The discs to try.
    pub discs: &'a [Disc],
    /// `None` is every open column.
    pub column: Option<Column>,
    /// The most successors that one drop may have.
    pub budget: f64,
}

impl Drops<'_> {
    #[inline(always)]
    fn request(&self, disc: Disc, budget: f64, seed: u64) -> DropRequest {
        DropRequest {
            planes: *self.planes,
            disc: Falling::Known(disc),
            column: self.column,
            rise_is_due: self.clock.rise_is_due(),
            budget,
            seed,
            shares_samples: true,
        }
    }
}

impl Lookahead {
    /// A look-ahead that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            cascade: Cascade::new(kernel),
            evaluator: Evaluator::new(kernel),
            afterstates: Vec::new(),
            estimates: Vec::new(),
            successors: Vec::new(),
            sums: [Sum::ZERO; 64],
            is_sampled: false,
        }
    }

    /// Values each of `drops`, in place of those before.
    pub fn evaluate_drops(&mut self, network: &Network, drops: &Drops<'_>) {
        self.evaluate_drops_with_seed(network, drops, drops.planes.hash());
    }

    /// The same, where `seed` draws the successors of a drop that has too many.
    pub(crate) fn evaluate_drops_with_seed(
        &mut self,
        network: &Network,
        drops: &Drops<'_>,
        seed: u64,
    ) {
        self.cascade.restart(drops.mode, Keep::Boards);
        for &disc in drops.discs {
            let seed = mix(seed.wrapping_add(disc.digit().into()));
            self.cascade.submit(drops.request(disc, drops.budget, seed));
        }
        self.successors.clear();
        self.afterstates.clear();
        self.sums = [Sum::ZERO; 64];
        self.is_sampled = false;
        let next = drops.clock.next_alike(drops.mode);
        while self.cascade.run() {
            self.kernel.compiled_for(
                #[inline(always)]
                || self.take_outcomes(drops, next),
            );
        }
        self.evaluator
            .evaluate(network, &self.afterstates, &mut self.estimates);
        for (successor, &estimate) in self.successors.iter_mut().zip(&self.estimates) {
            successor.estimate = estimate;
            self.sums[successor.slot] += Sum::of_points(estimate, successor.chance);
        }
    }

    #[inline(always)]
    fn take_outcomes(&mut self, drops: &Drops<'_>, next: Clock) {
        for outcome in self.cascade.outcomes() {
            let slot = slot(drops.discs[outcome.request()], outcome.column_index());
            let chance = outcome.weight() / drops.budget;
            self.sums[slot] += Sum::of_outcome(&outcome, chance);
            self.is_sampled |= outcome.is_sampled();
            if !outcome.is_game_over() {
                let planes = outcome.planes();
                self.afterstates.push(Afterstate::new(&planes, next));
                self.successors.push(Successor {
                    slot,
                    chance,
                    planes,
                    estimate: 0.0,
                });
            }
        }
    }

    /// What the network expects after `planes`, with `clock` set for the next drop.
    pub fn estimate(&mut self, network: &Network, planes: &Planes, clock: Clock) -> f64 {
        self.estimate_each(network, [Afterstate::new(planes, clock)])[0]
    }

    /// What the network expects after each of `boards`. Together they take far less time.
    pub(crate) fn estimate_each(
        &mut self,
        network: &Network,
        boards: impl IntoIterator<Item = Afterstate>,
    ) -> &[f64] {
        self.afterstates.clear();
        self.afterstates.extend(boards);
        self.evaluator
            .evaluate(network, &self.afterstates, &mut self.estimates);
        &self.estimates
    }

    /// The mean [`estimate`](Self::estimate) of about `boards` of the ways that the unknown discs
    /// of `unseen` can turn out.
    pub fn mean_once_revealed(
        &mut self,
        network: &Network,
        unseen: &Planes,
        clock: Clock,
        boards: f64,
    ) -> f64 {
        self.mean_once_revealed_with_seed(network, unseen, clock, boards as usize, unseen.hash())
    }

    /// The same, where `seed` draws the sample.
    pub(crate) fn mean_once_revealed_with_seed(
        &mut self,
        network: &Network,
        unseen: &Planes,
        clock: Clock,
        boards: usize,
        seed: u64,
    ) -> f64 {
        let shown = even_reveals(unseen, boards, seed);
        let estimates = self.estimate_each(
            network,
            shown.iter().map(|shown| Afterstate::new(shown, clock)),
        );
        estimates.iter().sum::<f64>() / shown.len() as f64
    }

    /// The value of an evaluated drop.
    pub fn value(&self, disc: Disc, column: Column) -> f64 {
        self.sums[slot(disc, column.index())].points()
    }

    /// The value of the one drop that was evaluated, if the network is shown about `boards` of
    /// the ways that each successor's unknown discs can turn out.
    pub fn value_once_revealed(&mut self, network: &Network, next: Clock, boards: f64) -> f64 {
        // Kernels list successors in different orders, so these are sums in fixed point.
        let mut hidden = Sum::ZERO;
        let mut revealed = Sum::ZERO;
        for at in 0..self.successors.len() {
            let Successor {
                planes,
                chance,
                estimate,
                ..
            } = self.successors[at];
            hidden += Sum::of_points(estimate, chance);
            revealed += Sum::of_points(
                self.mean_once_revealed(network, &planes, next, boards),
                chance,
            );
        }
        self.sums.iter().map(|sum| sum.points()).sum::<f64>() - hidden.points() + revealed.points()
    }

    /// Plays the first of `drops` once, as `seed` decides. Returns its points, and the board
    /// after it unless the game is over.
    pub fn sample(&mut self, drops: &Drops<'_>, seed: u64) -> (u32, Option<Planes>) {
        self.cascade.restart(drops.mode, Keep::Boards);
        self.cascade
            .submit(drops.request(drops.discs[0], 1.0, seed));
        self.cascade.run();
        let outcome = self
            .cascade
            .outcomes()
            .next()
            .expect("a budget of 1 has one outcome");
        (
            outcome.points(),
            (!outcome.is_game_over()).then(|| outcome.planes()),
        )
    }

    /// The evaluated column that is best for `disc`, and its value. More points are better, and then
    /// less risk.
    pub fn best(&self, planes: &Planes, disc: Disc) -> (Column, f64) {
        let open = Column::CENTRE_FIRST
            .into_iter()
            .rev()
            .filter(|&column| planes.is_open(column));
        let valued = open.map(|column| (column, self.sums[slot(disc, column.index())]));
        let (column, sum) = valued
            .max_by_key(|(_, sum)| (sum.points, Reverse(sum.game_over)))
            .expect("the game is not over");
        (column, sum.points())
    }
}
