//! What the SameGame and Brick Pop commands share.

mod checkpoint;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use checkpoint::Checkpoint;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use drop7_coordinator::log_targets::PROGRESS_LOG;
use drop7_jobs::tiles::saved::{GivenLine, SavedGame};
use drop7_jobs::tiles::{MAX_EFFORT, Request, Solved};
use drop7_puzzles::tiles::{Board, Budget, Scoring, Solution};
use drop7_storage::{Document, read_text};
use tracing::{debug, info};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, parse_time};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::task_shares;

const LOG_EVERY: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(super) struct SolveFlags {
    /// Search for this long. Ctrl-C prints the best line so far [default: 2s]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Instead, keep about this many boards at each step. That gives the same line on any machines
    #[arg(long, value_name = "N", conflicts_with = "time")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_EFFORT as u64))]
    effort: Option<usize>,
    /// Improve the line in this file, which `solve` saved or printed as JSON
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Keep the best line yet in this file [default: the saved line in --from, or after 10 s in the settings folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl SolveFlags {
    /// Searches, and gives the result to `report` even if it could not be saved or was cut short.
    pub(super) fn solve(
        &self,
        board: &Board,
        scoring: Scoring,
        report: impl FnOnce(&Solved<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let time = Budget::Time(self.time.unwrap_or(Duration::from_secs(2)));
        let from = self.from.as_deref();
        let request = Request {
            board,
            scoring,
            budget: self.effort.map_or(time, Budget::Width),
            from: from
                .map(|path| read_line(path, board, scoring))
                .transpose()?,
        };
        let mut checkpoint = Checkpoint::new(self.save.as_deref(), from, board, scoring)?;
        let solved = self.search(&request, &mut checkpoint)?;
        let kept = checkpoint.keep(&solved.solution);
        report(&solved)?;
        kept?;
        if solved.interrupted && !interrupt::has_come() {
            anyhow::bail!("no worker was left, so this line had less effort than was asked for");
        }
        Ok(())
    }

    fn search<'a>(
        &self,
        request: &Request<'a>,
        checkpoint: &mut Checkpoint,
    ) -> anyhow::Result<Solved<'a>> {
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        let bar = Bar::new();
        let mut logged = Instant::now();
        let mut score = None;
        let watch = &mut |best: &Solution, done: f64| {
            bar.show(
                (1e3 * done) as u64,
                1000,
                &format!("best so far {}", best.score),
            );
            if score
                .replace(best.score)
                .is_some_and(|last| last != best.score)
            {
                debug!(score = best.score, cleared = best.cleared, "better line");
            }
            if logged.elapsed() > LOG_EVERY {
                logged = Instant::now();
                info!(target: PROGRESS_LOG, percent = (100.0 * done) as u32, best = best.score, "solving");
            }
            checkpoint.offer(best);
        };
        Ok(drop7_jobs::tiles::solve(
            request,
            &mut cluster.executor(),
            &stop,
            watch,
        )?)
    }
}

fn read_line(path: &Path, board: &Board, scoring: Scoring) -> anyhow::Result<Solution> {
    let refuse = |why: String| bad_input(format!("--from: {path:?}: {why}"));
    let text = read_text(path, SavedGame::MAX_BYTES).map_err(bad_input)?;
    let given: GivenLine = serde_json::from_str(&text).map_err(|error| {
        refuse(format!(
            "it is no line that `solve` saved or printed as JSON: {error}"
        ))
    })?;
    given
        .replay(board, scoring)
        .map_err(|error| refuse(error.to_string()))
}

/// The board as read, a line for each move that ends with `more` about it, and who did the work.
pub(super) fn steps(solved: &Solved<'_>, more: impl Fn(usize) -> String) -> anyhow::Result<String> {
    let mut text = solved.board.rows().join("\n") + "\n\n";
    let mut board = solved.board.clone();
    for (at, &cell) in solved.solution.moves.iter().enumerate() {
        let sign = board.sign(cell).unwrap_or('.');
        let size = board.play(cell)?;
        text += &format!(
            "{:>3}. row {:>2}, column {:>2}: {size:>2} of {sign}{}\n",
            at + 1,
            cell.row,
            cell.column,
            more(at)
        );
    }
    if let Some(shares) = task_shares(&solved.workers) {
        text += &format!("\n{shares}");
    }
    Ok(text)
}
