//! Makes a table like `tests/data/close-calls.tsv`: close calls from self-play, with their columns valued
//! by long searched rollouts. `reference MODE FIRST COUNT` prints those rows, counted from 0.

use std::error::Error;

use drop7_core::search::parts::{Block, BlockParts, Decision, Goal, Node, Searcher};
use drop7_core::search::{Advice, Budget, Objective, Settings, Solver, Table};
use drop7_core::{Column, Game, Kernel, Mode, Position};

/// No game that trains a network or measures a player has these seeds.
const FIRST_GAME: u64 = 7_000_000;
/// Advice draws its rollouts from seeds below this.
const FIRST_SEED: u64 = 1 << 62;
const HORIZON: u32 = 10;
/// The second move of a rollout is searched at budget 64, the third at 32, and so on.
const SEARCH_DOUBLINGS: u32 = 6;
const ROLLOUTS_A_BLOCK: u32 = 7;
/// A column gets no more rollouts once it is this many standard errors behind.
const DECISIVE: f64 = 4.0;

/// The gaps, by a search at budget 256, that choose the calls and their columns.
struct Gaps {
    /// In a close call, the best two moves are within this many points.
    close: f64,
    /// A column that is further behind than this is not valued.
    hopeless: f64,
}

impl Gaps {
    /// A move matters less in Normal, whose levels are long.
    fn of(mode: Mode) -> Self {
        let (close, hopeless) = match mode {
            Mode::Hardcore => (8_000.0, 20_000.0),
            _ => (2_000.0, 5_000.0),
        };
        Self { close, hopeless }
    }
}

/// Normal gets fewer, since its network takes longer over a board.
fn most_passes(mode: Mode) -> u64 {
    if mode == Mode::Hardcore { 24 } else { 12 }
}

fn solver(doublings: u32) -> Solver {
    let mut settings = Settings::default();
    settings.budget = Budget::from_doublings(doublings);
    settings.skips_risk = true;
    Solver::new(settings)
}

/// The columns that are not hopeless, each with its gap to the best, and best first. Of those that
/// leave the same boards, and so have the same value, only one is given.
fn candidates(mode: Mode, advice: &Advice) -> Vec<(Column, f64)> {
    let gaps = advice
        .columns
        .iter()
        .filter_map(|c| Some((c.column, advice.best_value() - c.value?)));
    let mut gaps = Vec::from_iter(gaps.filter(|&(_, gap)| gap < Gaps::of(mode).hopeless));
    gaps.sort_by(|a, b| a.1.total_cmp(&b.1));
    gaps.dedup_by_key(|&mut (_, gap)| gap);
    gaps
}

/// Every thirteenth move is looked at, so that the calls have little in common.
fn close_calls(mode: Mode) -> impl Iterator<Item = (Position, Advice)> {
    let mut player = solver(4);
    let mut judge = solver(8);
    (FIRST_GAME..).flat_map(move |seed| {
        let mut game = Game::new(mode.into(), seed);
        let mut calls = Vec::new();
        while let Some(&position) = game.position() {
            if game.moves() % 13 == 7 {
                calls.push((position, judge.advise(&position).unwrap()));
            }
            game.drop_disc(player.advise(&position).unwrap().best_column)
                .unwrap();
        }
        calls.retain(|(_, advice)| {
            candidates(mode, advice)
                .get(1)
                .is_some_and(|&(_, gap)| gap < Gaps::of(mode).close)
        });
        calls
    })
}

/// The mean points of each block of one column, by slice.
#[derive(Default)]
struct Samples([Vec<f64>; Block::SLICES as usize]);

impl Samples {
    fn mean(&self) -> f64 {
        self.0.iter().map(|slice| mean(slice)).sum::<f64>() / f64::from(Block::SLICES)
    }

    fn std_error(&self) -> f64 {
        let variance = |slice: &Vec<f64>| {
            let squares = slice.iter().map(|points| (points - mean(slice)).powi(2));
            squares.sum::<f64>() / (slice.len() * (slice.len() - 1)) as f64
        };
        self.0.iter().map(variance).sum::<f64>().sqrt() / f64::from(Block::SLICES)
    }
}

fn mean(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn value_columns(position: &Position, columns: &[Column]) -> Vec<Samples> {
    let goal = Goal::new(Objective::Game, position.rules(), None);
    let mut searcher = Searcher::new(Kernel::best());
    let table = Table::new(Table::DEFAULT_BYTES);
    let budget = Budget::from_doublings(SEARCH_DOUBLINGS).unwrap();
    let mut samples = Vec::from_iter(columns.iter().map(|_| Samples::default()));
    let mut open = Vec::from_iter(0..columns.len());
    for pass in 0..most_passes(position.rules().mode()) {
        for &at in &open {
            let node = Node::root(&Decision::from(position), columns[at], HORIZON, budget);
            for (slice, means) in (0..).zip(&mut samples[at].0) {
                let seed = FIRST_SEED + pass;
                let parts = BlockParts {
                    seed,
                    slice,
                    rollouts: ROLLOUTS_A_BLOCK,
                    plays_to_rise: false,
                };
                let block = Block::new(node, parts).unwrap();
                let sums = searcher
                    .roll_out(&goal, &block, &table, &mut || Ok(()))
                    .unwrap();
                means.push(sums.points * goal.gain() / f64::from(ROLLOUTS_A_BLOCK));
            }
        }
        if pass > 0 {
            let best = samples
                .iter()
                .max_by(|a, b| a.mean().total_cmp(&b.mean()))
                .unwrap();
            let error = |own: &Samples| own.std_error().hypot(best.std_error());
            open.retain(|&at| best.mean() - samples[at].mean() <= DECISIVE * error(&samples[at]));
        }
        if open.len() < 2 {
            break;
        }
    }
    samples
}

fn row(position: &Position, advice: &Advice) -> String {
    let mode = position.rules().mode();
    let (columns, gaps): (Vec<Column>, Vec<f64>) = candidates(mode, advice).into_iter().unzip();
    let samples = value_columns(position, &columns);
    let cells = advice.columns.map(|column| {
        let gap = column.value.map(|value| advice.best_value() - value);
        match gaps.iter().position(|&valued| Some(valued) == gap) {
            Some(at) => format!("{:.0}\t{:.0}", samples[at].mean(), samples[at].std_error()),
            None => "-\t-".into(),
        }
    });
    let board = position.board().grid().digits();
    format!(
        "{board}\t{}\t{}\t{}\t{mode}\t{}",
        position.disc(),
        position.clock().drops_left(),
        position.clock().level(),
        cells.join("\t")
    )
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut next = || arguments.next().ok_or("usage: reference MODE FIRST COUNT");
    let (mode, first, count): (Mode, usize, usize) =
        (next()?.parse()?, next()?.parse()?, next()?.parse()?);
    if first == 0 {
        let columns = Column::ALL.map(|column| format!("c{column}\te{column}"));
        println!(
            "board\tdisc\tdrops_left\tlevel\tmode\t{}",
            columns.join("\t")
        );
    }
    for (position, advice) in close_calls(mode).skip(first).take(count) {
        println!("{}", row(&position, &advice));
    }
    Ok(())
}
