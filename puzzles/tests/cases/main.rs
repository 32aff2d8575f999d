//! The three solvers, from outside.

mod brickpop;
mod crunch;
mod tiles;

use std::path::PathBuf;
use std::time::Duration;

use drop7_puzzles::tiles::{Board, Effort, Scoring, Solution, solve};

fn solve_for(board: &Board, scoring: Scoring, milliseconds: u64) -> Solution {
    let mut effort = Effort::new(Duration::from_millis(milliseconds));
    effort.threads = 2;
    solve(board, scoring, effort)
}

/// A file that is other people's, and so is not in the repository.
fn outside(path: &str) -> PathBuf {
    PathBuf::from(std::env::var("DROP7_OUTSIDE_DATA").expect("DROP7_OUTSIDE_DATA names the folder"))
        .join(path)
}
