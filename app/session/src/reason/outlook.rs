//! What two columns lead to by the next rise, from rollouts that play both with the same draws.

use drop7_arena::Estimate;
use drop7_core::network::Network;
use drop7_core::{Cell, Column, Disc, Grid, Position, SIZE};

use super::pattern::is_stranded;
use super::rollout::{Rollout, RolloutPlayer};

/// The drops that each column's rollouts play in all, within the bounds on their number.
const DROPS: u32 = 256;
const FEWEST_ROLLOUTS: u32 = 16;
const MOST_ROLLOUTS: u32 = 64;
/// A difference of fewer standard errors may be luck.
const SURE_ERRORS: f64 = 2.5;

/// What one rollout came to.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub(super) grays_opened: usize,
    /// The board once the row has risen and its chain has ended.
    grid: Grid,
}

impl Outlook {
    /// `None` if the game is lost by the rise.
    fn new(start: &Position, rollout: &Rollout) -> Option<Self> {
        let grid = *rollout.end?.board().grid();
        let dropped = rollout.drops.iter().filter(|own| own.disc == Disc::Solid);
        let grays_in_all = grays(start.board().grid()) + dropped.count() + SIZE;
        Some(Self {
            grays_opened: grays_in_all - grays(&grid),
            grid,
        })
    }

    pub(super) fn height(&self) -> usize {
        self.grid.tallest()
    }

    pub(super) fn discs(&self) -> usize {
        Cell::all().filter_map(|cell| self.grid[cell]).count()
    }

    pub(super) fn stranded(&self) -> usize {
        Cell::all()
            .filter(|&cell| is_stranded(&self.grid, cell))
            .count()
    }
}

/// Pairs of rollouts in which both columns survive.
pub(super) struct Outlooks(Vec<[Outlook; 2]>);

impl Outlooks {
    /// With no `network`, the embedded one plays on.
    pub(super) fn new(
        position: &Position,
        columns: [Column; 2],
        network: Option<&Network>,
    ) -> Self {
        let mut player = RolloutPlayer::new(position, network);
        let length = position.clock().drops_left();
        let rollouts = (DROPS / length).clamp(FEWEST_ROLLOUTS, MOST_ROLLOUTS);
        let pair = |seed: u32| {
            let [first, second] = columns.map(|column| {
                let rollout = player.roll_out(position, column, seed.into(), length as usize);
                Outlook::new(position, &rollout)
            });
            Some([first?, second?])
        };
        Self((0..rollouts).filter_map(pair).collect())
    }

    /// Each column's mean of `measure`, if they differ by more than luck explains.
    pub(super) fn difference(&self, measure: fn(&Outlook) -> usize) -> Option<[f64; 2]> {
        if self.0.len() < FEWEST_ROLLOUTS as usize / 2 {
            return None;
        }
        let pairs = self
            .0
            .iter()
            .map(|pair| pair.map(|own| measure(&own) as f64));
        let estimate =
            |of: fn([f64; 2]) -> f64| Estimate::of(&Vec::from_iter(pairs.clone().map(of)));
        let gap = estimate(|[first, second]| first - second);
        let means = [estimate(|pair| pair[0]).mean, estimate(|pair| pair[1]).mean];
        (gap.mean.abs() > SURE_ERRORS * gap.std_error).then_some(means)
    }
}

fn grays(grid: &Grid) -> usize {
    Cell::all()
        .filter(|&cell| matches!(grid[cell], Some(Disc::Solid | Disc::Cracked)))
        .count()
}
