//! What two columns lead to by the next rise, from rollouts that play both with the same draws.

use drop7_core::hash::{below, fraction, hash_words};
use drop7_core::kernel::Planes;
use drop7_core::network::Network;
use drop7_core::search::parts::{Drops, Lookahead};
use drop7_core::{Cell, Column, Disc, Ending, Grid, Kernel, Number, Position, Rules, SIZE, Turn};

/// The drops that each column's rollouts play in all, within the bounds on their number.
const DROPS: u32 = 256;
const FEWEST_ROLLOUTS: u32 = 16;
const MOST_ROLLOUTS: u32 = 64;
/// The ways of ending that a rollout weighs for each drop.
const SUCCESSORS: f64 = 8.0;
/// A difference of fewer standard errors may be luck.
const SURE_ERRORS: f64 = 2.5;

/// What one rollout came to.
#[derive(Clone, Copy)]
pub(crate) struct Outlook {
    pub(crate) grays_opened: usize,
    /// The board once the row has risen and its chain has ended.
    pub(crate) grid: Grid,
}

impl Outlook {
    pub(crate) fn height(&self) -> usize {
        let heights = Column::ALL.map(|column| self.grid.height(column));
        heights.into_iter().max().unwrap_or(0)
    }

    pub(crate) fn discs(&self) -> usize {
        Cell::all().filter_map(|cell| self.grid[cell]).count()
    }

    /// The discs whose column and run are both longer than their number, so that no drop can burst them.
    pub(crate) fn stranded(&self) -> usize {
        let is_stranded = |&cell: &Cell| match self.grid[cell] {
            Some(Disc::Numbered(number)) => {
                number.get() < self.grid.height(cell.column()).min(self.grid.run(cell))
            }
            _ => false,
        };
        Cell::all().filter(is_stranded).count()
    }
}

/// Pairs of rollouts in which both columns survive.
pub(crate) struct Comparison(Vec<[Outlook; 2]>);

impl Comparison {
    /// With no `network`, the embedded one plays on.
    pub(crate) fn new(
        position: &Position,
        columns: [Column; 2],
        network: Option<&Network>,
    ) -> Self {
        let rules = position.rules();
        let network = network
            .cloned()
            .unwrap_or_else(|| Network::embedded(rules.mode()));
        let mut player = one_ply_player(network.under(rules), rules);
        let rollouts =
            (DROPS / position.clock().drops_left()).clamp(FEWEST_ROLLOUTS, MOST_ROLLOUTS);
        let pair = |seed: u32| {
            let [first, second] =
                columns.map(|column| roll_out(*position, column, seed.into(), &mut player));
            Some([first?, second?])
        };
        Self((0..rollouts).filter_map(pair).collect())
    }

    /// Each column's mean of `measure`, if they differ by more than luck explains.
    pub(crate) fn difference(&self, measure: fn(&Outlook) -> usize) -> Option<[f64; 2]> {
        let pairs = Vec::from_iter(
            self.0
                .iter()
                .map(|pair| pair.map(|own| measure(&own) as f64)),
        );
        let count = pairs.len() as f64;
        let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
        let gap = means[0] - means[1];
        let squares: f64 = pairs
            .iter()
            .map(|[first, second]| (first - second - gap).powi(2))
            .sum();
        let error = (squares / (count - 1.0) / count).sqrt();
        (count >= f64::from(FEWEST_ROLLOUTS / 2) && gap.abs() > SURE_ERRORS * error)
            .then_some(means)
    }
}

/// Plays the column that the network likes best.
fn one_ply_player(network: Network, rules: Rules) -> impl FnMut(&Position) -> Column {
    let mut lookahead = Lookahead::new(Kernel::best());
    move |position| {
        let planes = &Planes::from(position.board());
        let drops = Drops {
            planes,
            clock: position.clock(),
            mode: rules.mode(),
            discs: &[position.disc()],
            column: None,
            budget: SUCCESSORS,
        };
        lookahead.evaluate_drops(&network, &drops);
        lookahead.best(planes, position.disc()).0
    }
}

fn grays(grid: &Grid) -> usize {
    Cell::all()
        .filter(|&cell| matches!(grid[cell], Some(Disc::Solid | Disc::Cracked)))
        .count()
}

/// `None` if the game is lost by the rise.
fn roll_out(
    mut position: Position,
    mut column: Column,
    seed: u64,
    player: &mut impl FnMut(&Position) -> Column,
) -> Option<Outlook> {
    let rules = position.rules();
    let mut grays_in_all = grays(position.board().grid()) + SIZE;
    loop {
        let clock = position.clock();
        let draw = |purpose: usize| hash_words([seed, clock.drops_left().into(), purpose as u64]);
        let numbers: [Number; SIZE * (SIZE + 1)] =
            std::array::from_fn(|at| Number::ALL[below(draw(1 + at), SIZE)]);
        grays_in_all += usize::from(position.disc() == Disc::Solid);
        let Ending::Settled(board) = Turn::play(&position, column, &numbers).ok()?.ending else {
            return None;
        };
        if clock.drops_left() == 1 {
            let grid = *board.grid();
            return Some(Outlook {
                grays_opened: grays_in_all - grays(&grid),
                grid,
            });
        }
        let disc = match fraction(draw(0)) < rules.chance_of(Disc::Solid) {
            true => Disc::Solid,
            false => Disc::Numbered(Number::ALL[below(draw(numbers.len() + 1), SIZE)]),
        };
        position = Position::new(board, disc, clock.tick(rules.mode()), rules).ok()?;
        column = player(&position);
    }
}
