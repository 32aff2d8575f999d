//! One drop of look-ahead with the network at the horizon.

use super::tally::{Sum, slot};
use crate::hash::mix;
use crate::kernel::{Cascade, Falling, Keep, Kernel, Launch, Planes};
use crate::network::{Afterstate, Evaluator, Network};
use crate::{Clock, Column, Disc, Mode};

/// A way that a drop can end with the game still on.
pub(crate) struct Prospect {
    /// The disc and column, as a [`slot`].
    pub(crate) slot: usize,
    pub(crate) chance: f64,
    pub(crate) planes: Planes,
    /// What the network expects from there.
    pub(crate) estimate: f64,
}

/// The value of each drop on one board, and the prospects behind the values.
pub(crate) struct Outlook {
    kernel: Kernel,
    cascade: Cascade,
    evaluator: Evaluator,
    afterstates: Vec<Afterstate>,
    estimates: Vec<f64>,
    pub(crate) prospects: Vec<Prospect>,
    pub(crate) sums: [Sum; 64],
    pub(crate) is_sampled: bool,
}

/// The drops to look at.
pub(crate) struct Drops<'a> {
    pub(crate) planes: &'a Planes,
    pub(crate) clock: Clock,
    pub(crate) mode: Mode,
    pub(crate) discs: &'a [Disc],
    /// `None` is every open column.
    pub(crate) column: Option<Column>,
    /// The most prospects that one drop may have.
    pub(crate) budget: f64,
}

impl Outlook {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            cascade: Cascade::new(kernel),
            evaluator: Evaluator::new(kernel),
            afterstates: Vec::new(),
            estimates: Vec::new(),
            prospects: Vec::new(),
            sums: [Sum::ZERO; 64],
            is_sampled: false,
        }
    }

    pub(crate) fn survey(&mut self, network: &Network, drops: &Drops<'_>) {
        let &Drops { planes, clock, mode, discs, column, budget } = drops;
        self.cascade.restart(mode, Keep::Boards);
        let hash = planes.hash();
        for &disc in discs {
            self.cascade.launch(Launch {
                planes: *planes,
                disc: Falling::Known(disc),
                column,
                rise_is_due: clock.rise_is_due(),
                budget,
                seed: mix(hash.wrapping_add(disc.digit().into())),
                shares_samples: true,
            });
        }
        self.prospects.clear();
        self.afterstates.clear();
        (self.sums, self.is_sampled) = ([Sum::ZERO; 64], false);
        let next = clock.tick(mode).earliest_alike(mode);
        while self.cascade.run() {
            self.kernel.compiled_for(
                #[inline(always)]
                || self.take_landings(drops, next),
            );
        }
        self.evaluator.evaluate(network, &self.afterstates, &mut self.estimates);
        for (prospect, &estimate) in self.prospects.iter_mut().zip(&self.estimates) {
            prospect.estimate = estimate;
            self.sums[prospect.slot] += Sum::of_points(estimate, prospect.chance);
        }
    }

    #[inline(always)]
    fn take_landings(&mut self, drops: &Drops<'_>, next: Clock) {
        for landing in self.cascade.landings() {
            let slot = slot(drops.discs[landing.launch()], landing.column_index());
            let chance = landing.weight() / drops.budget;
            self.sums[slot] += Sum::of_landing(&landing, chance);
            self.is_sampled |= landing.is_sampled();
            if !landing.is_game_over() {
                let planes = landing.planes();
                self.afterstates.push(Afterstate::new(&planes, next));
                self.prospects.push(Prospect { slot, chance, planes, estimate: 0.0 });
            }
        }
    }

    /// What the network expects after `planes`, with `clock` set for the next drop.
    pub(crate) fn estimate(&mut self, network: &Network, planes: &Planes, clock: Clock) -> f64 {
        self.evaluator.evaluate(network, &[Afterstate::new(planes, clock)], &mut self.estimates);
        self.estimates[0]
    }

    /// The surveyed column that is best for `disc`, and its value.
    pub(crate) fn best(&self, planes: &Planes, disc: Disc) -> (Column, f64) {
        let open = Column::CENTRE_FIRST.into_iter().rev().filter(|&column| planes.is_open(column));
        let valued = open.map(|column| (column, self.sums[slot(disc, column.index())]));
        let (column, sum) = valued.max_by_key(|&(_, sum)| sum).expect("the game is not over");
        (column, sum.points())
    }
}
