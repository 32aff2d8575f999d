//! `drop7 brickpop phone`

use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::Args;
use drop7_puzzles::brickpop::{Screenshot, Verdict};
use drop7_puzzles::tiles::{Board, Scoring};

use crate::adb::Phone;
use crate::commands::phone::DeviceFlags;
use crate::commands::tiles::{SolveFlags, Solved};
use crate::interrupt;
use crate::output::{print, print_json};

/// The longest that bricks take to come to rest.
const PATIENCE: Duration = Duration::from_secs(6);

/// Clear the board on an Android phone or emulator, by tapping it through adb
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 brickpop phone --time 5s")]
pub(crate) struct PlayOnPhone {
    #[command(flatten)]
    device: DeviceFlags,
    #[command(flatten)]
    flags: SolveFlags,
}

/// Waits for the screen to show `board`.
fn await_board(phone: &Phone, first: &Screenshot, board: &Board) -> anyhow::Result<()> {
    let began = Instant::now();
    loop {
        match first.is_followed_by(&phone.screenshot(&interrupt::has_come)?, board) {
            Ok(true) => return Ok(()),
            _ if began.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(50)),
            Ok(false) => bail!(
                "the screen is not what the rules allow, which is\n{}",
                board.rows().join("\n")
            ),
            Err(error) => bail!("the phone's screen no longer shows the game: {error}"),
        }
    }
}

impl PlayOnPhone {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let phone = self.device.connect()?;
        let first = Screenshot::read(&phone.screenshot(&interrupt::has_come)?)
            .context("the phone's screen does not show a game of Brick Pop")?;
        self.flags
            .solve(first.board(), Scoring::BrickPop, |solved| {
                self.play(solved, &phone, &first)
            })
    }

    fn play(&self, solved: &Solved<'_>, phone: &Phone, first: &Screenshot) -> anyhow::Result<()> {
        if Verdict::of(first.board(), &solved.line.best) != Verdict::Cleared {
            bail!(
                "no way to clear the board was found, so nothing was tapped; try a longer --time"
            );
        }
        let mut board = first.board().clone();
        let moves = &solved.line.best.moves;
        for (number, &cell) in (1..).zip(moves) {
            if interrupt::has_come() {
                bail!("stopped before tap {number}");
            }
            await_board(phone, first, &board)?;
            let tap = first.tap(cell);
            phone.tap([tap.x, tap.y])?;
            board.play(cell)?;
            if !self.flags.search.json {
                print(format!(
                    "Tap {number} of {}: row {}, column {}",
                    moves.len(),
                    cell.row,
                    cell.column
                ))?;
            }
        }
        if self.flags.search.json {
            print_json(solved)
        } else {
            print(format!(
                "Score {}. The board is cleared.",
                solved.line.best.score
            ))
        }
    }
}
