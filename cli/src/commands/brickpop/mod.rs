//! `drop7 brickpop`

mod phone;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use drop7_puzzles::MAX_TEXT_BYTES;
use drop7_puzzles::brickpop::{MAX_FILE_BYTES, Screenshot, Tap, Verdict, lone_colour, picture};
use drop7_puzzles::tiles::{Board, Scoring};
use drop7_session::text_within;
use drop7_storage as storage;
use serde::Serialize;

use super::tiles::{SolveFlags, Solved, steps};
use crate::failure::bad_input;
use crate::flags::named_file;
use crate::input::accept;
use crate::output::{print, print_json, write_svg};

const EXAMPLE: &str = "Example:\n  drop7 brickpop solve screenshot.png --svg steps.svg";

/// Clear a Brick Pop board
#[derive(Subcommand)]
#[command(after_help = EXAMPLE)]
pub(crate) enum BrickPop {
    Solve(Solve),
    Phone(phone::PlayOnPhone),
}

/// Clear the board, with the highest score found
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Solve {
    /// A PNG or JPEG screenshot, a text board, or - for standard input
    file: PathBuf,
    /// Draw the steps in this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    svg: Option<PathBuf>,
    #[command(flatten)]
    flags: SolveFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    solved: &'a Solved<'a>,
    verdict: Verdict,
    /// For a screenshot.
    taps: &'a Option<Vec<Tap>>,
}

impl BrickPop {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Phone(command) => command.run(),
        }
    }
}

impl Solve {
    fn run(&self) -> anyhow::Result<()> {
        let bytes = storage::read(&self.file, MAX_FILE_BYTES).map_err(bad_input)?;
        let screenshot = Screenshot::is_picture(&bytes)
            .then(|| Screenshot::read(&bytes))
            .transpose()
            .map_err(bad_input)?;
        let board = match &screenshot {
            Some(screenshot) => screenshot.board().clone(),
            None => {
                let text = text_within(MAX_TEXT_BYTES, &self.file, &bytes).map_err(bad_input)?;
                let read = Board::read(&text);
                accept(read.map_err(|error| format!("not a picture, and as text: {error}")))?
            }
        };
        self.flags.solve(&board, Scoring::BrickPop, |solved| {
            self.report(solved, screenshot)
        })
    }

    fn report(&self, solved: &Solved<'_>, screenshot: Option<Screenshot>) -> anyhow::Result<()> {
        let board = solved.board;
        let moves = &solved.line.best.moves;
        let verdict = Verdict::of(board, &solved.line.best);
        let taps = &screenshot
            .map(|screenshot| Vec::from_iter(moves.iter().map(|&cell| screenshot.tap(cell))));
        let drawn = write_svg(self.svg.as_deref(), || picture(board, moves));
        if self.flags.search.json {
            print_json(&Report {
                solved,
                verdict,
                taps,
            })?;
            return Ok(drawn?);
        }
        let steps = steps(solved, |at| {
            taps.as_ref()
                .map(|taps| format!(", tap x={} y={}", taps[at].x, taps[at].y))
                .unwrap_or_default()
        })?;
        let ending = match verdict {
            Verdict::Cleared => "The board is cleared.".into(),
            Verdict::Unsolvable => match lone_colour(board) {
                Some(sign) => format!("The board is unsolvable: colour {sign} has a lone brick."),
                None => "The board is unsolvable: every line was tried.".into(),
            },
            Verdict::NoneFoundInTime => {
                "Ways to clear it: none found in time; try a longer --time.".into()
            }
        };
        print(format!(
            "{steps}\nScore {}. {ending}",
            solved.line.best.score
        ))?;
        Ok(drawn?)
    }
}
