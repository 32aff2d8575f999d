//! The steps that clear a Brick Pop screenshot, for the page to draw on it.

use std::time::Duration;

use drop7_core::{SIZE, Stop};
use drop7_jobs::long_search::{BeamLimit, solve};
use drop7_jobs::tiles::{TilesJob, TilesProblem};
use drop7_jobs::{Executor, RunError};
use drop7_puzzles::brickpop::{BadScreenshot, Screenshot, Verdict};
use drop7_puzzles::tiles::{Move, Scoring};
use serde_json::{Value, json};

use crate::screen::{Reading, Unreadable};

const THINKING_TIME: Duration = Duration::from_secs(2);

/// A screenshot of Brick Pop.
pub struct BrickPop(Screenshot);

fn is_larger_than_drop7(screenshot: &Screenshot) -> bool {
    let rows = screenshot.board().rows();
    let widths = Vec::from_iter(
        rows.iter()
            .map(|row| row.trim_end_matches('.').len())
            .filter(|&width| width > 0),
    );
    widths.len() > SIZE || widths.iter().any(|&width| width > SIZE)
}

impl BrickPop {
    /// `None` if the picture shows no Brick Pop board, or may show a Drop7 one.
    pub fn read(file: &[u8]) -> Result<Option<Self>, BadScreenshot> {
        let read = match Screenshot::read(file) {
            Err(BadScreenshot::NoBoard) => return Ok(None),
            read => read,
        };
        match Reading::new(file, &[]) {
            Err(Unreadable::NoBoard) => read.map(Self).map(Some),
            // Seven rows of bricks can pass for discs of an unknown look, and such discs for bricks.
            _ => Ok(read.ok().filter(is_larger_than_drop7).map(Self)),
        }
    }

    /// Each step's board, tap and group, with the pixels of the middles of the corner cells.
    pub fn steps(
        &self,
        executor: &mut dyn Executor<TilesJob>,
        stop: &Stop,
    ) -> Result<Value, RunError> {
        let Self(screenshot) = self;
        let problem = TilesProblem {
            board: screenshot.board().clone(),
            scoring: Scoring::BrickPop,
            from: Vec::new(),
        };
        let limit = BeamLimit::Time(THINKING_TIME);
        let line = solve(&problem, limit, executor, stop, &mut |_, _, _| {})?.best;
        let mut board = problem.board.clone();
        let mut steps = Vec::new();
        for &tap in &line.moves {
            steps.push(json!({ "rows": board.rows(), "tap": tap, "group": board.group(tap) }));
            board.play(tap).expect("the line was replayed");
        }
        let (column, row) = board.size();
        Ok(json!({
            "top_left": screenshot.tap(Move { row: 1, column: 1 }),
            "bottom_right": screenshot.tap(Move { row, column }),
            "steps": steps,
            "last_rows": board.rows(),
            "score": line.score,
            "verdict": Verdict::of(&problem.board, &line),
        }))
    }
}
