//! `drop7 samegame`

mod compare;
mod play;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, Subcommand, value_parser};
use drop7_puzzles::MAX_SIDE;
use drop7_puzzles::samegame::{self, Horizon};
use drop7_puzzles::tiles::{Board, Scoring};

use super::tiles::{SolveFlags, steps};
use crate::failure::bad_input;
use crate::flags::parse_time;
use crate::input::read_puzzle;
use crate::interrupt;
use crate::output::{print, print_json};

/// Play and solve SameGame
#[derive(Subcommand)]
#[command(
    after_help = "A board is a letter or digit for each tile, top row first, with . for empty.\n\nExample:\n  drop7 samegame play"
)]
pub(crate) enum SameGame {
    Solve(Solve),
    Hint(Hint),
    Play(play::Play),
    Compare(compare::Compare),
}

impl SameGame {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Hint(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Compare(command) => command.run(),
        }
    }
}

#[derive(Args)]
struct ScoringFlags {
    /// squares: n² a group; standard: (n−2)², 1,000 for clearing, and less for what is left [default: squares]
    #[arg(long)]
    scoring: Option<Scoring>,
}

impl ScoringFlags {
    fn scoring(&self) -> Scoring {
        self.scoring.unwrap_or(Scoring::Squares)
    }
}

#[derive(Args)]
struct ShapeFlags {
    /// A seeded board's columns [default: 10]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Its rows [default: 10]
    #[arg(long, value_name = "N")]
    height: Option<usize>,
    /// Its colours [default: 4]
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
}

impl ShapeFlags {
    /// Whether `board` has all that was given.
    fn describe(&self, board: &Board) -> bool {
        let (width, height) = board.size();
        self.width.is_none_or(|given| given == width)
            && self.height.is_none_or(|given| given == height)
            && self
                .colours
                .is_none_or(|given| given == board.colours().len())
    }

    fn board(&self, seed: u64) -> anyhow::Result<Board> {
        let width = self.width.unwrap_or(10);
        let height = self.height.unwrap_or(10);
        Board::random(width, height, self.colours.unwrap_or(4), seed).ok_or_else(|| {
            bad_input(format!(
                "a board is 1 to {MAX_SIDE} tiles a side, in 1 to 26 colours"
            ))
        })
    }
}

/// Find the highest-scoring line
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 samegame solve board.txt --scoring standard --time 10s")]
pub(crate) struct Solve {
    /// The board, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    rules: ScoringFlags,
    #[command(flatten)]
    flags: SolveFlags,
}

impl Solve {
    fn run(&self) -> anyhow::Result<()> {
        let board = read_puzzle(&self.file, Board::read)?;
        self.flags.solve(&board, self.rules.scoring(), |solved| {
            if self.flags.search.json {
                return print_json(solved);
            }
            let best = &solved.line.best;
            let cleared = if best.cleared {
                " The board is cleared."
            } else {
                ""
            };
            let proved = if best.exhausted {
                " No line scores more."
            } else {
                ""
            };
            let steps = steps(solved, |_| String::new())?;
            print(format!("{steps}\nScore {}.{cleared}{proved}", best.score))
        })
    }
}

/// Suggest the next move
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 samegame hint board.txt --estimate groups --depth 3")]
pub(crate) struct Hint {
    /// The board, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    rules: ScoringFlags,
    /// A board's worth at the horizon: none, the squares of its groups, or the squares of its colours' counts
    #[arg(long, value_name = "none|groups|colours", default_value_t = Horizon::Groups)]
    estimate: Horizon,
    /// Look at most this many moves ahead
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=500))]
    depth: Option<u32>,
    /// Deepen for at most this long [default: 1s, unless a depth is given]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Hint {
    fn run(&self) -> anyhow::Result<()> {
        let board = read_puzzle(&self.file, Board::read)?;
        let stop = interrupt::stop_flag()?;
        let started = Instant::now();
        let time = self
            .time
            .or(self.depth.is_none().then_some(Duration::from_secs(1)));
        let is_stopped = &|| stop.is_raised() || time.is_some_and(|time| started.elapsed() > time);
        let hint = samegame::hint(
            &board,
            self.rules.scoring(),
            self.estimate,
            self.depth.unwrap_or(u32::MAX),
            is_stopped,
        )
        .ok_or_else(|| bad_input("the game is over: no group of two or more is left"))?;
        if self.json {
            return print_json(&hint);
        }
        let verdict = if hint.to_the_end {
            "Searched to the end: the best score is".into()
        } else {
            format!("At depth {}, its value is", hint.depth)
        };
        print(format!(
            "{}\n\nPlay row {}, column {}. {verdict} {}.",
            board.rows().join("\n"),
            hint.cell.row,
            hint.cell.column,
            hint.value
        ))
    }
}
