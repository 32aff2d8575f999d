//! Three small solvers. SameGame and Brick Pop share [`tiles`]; CRISPR Crunch stands alone.
//!
//! ```
//! use std::time::Duration;
//!
//! use drop7_puzzles::tiles::{Board, Effort, Scoring, solve};
//! use drop7_puzzles::{brickpop, crunch};
//!
//! let effort = Effort::new(Duration::from_secs(10));
//! let board: Board = "ABB\nAAB".parse()?;
//! assert_eq!(solve(&board, Scoring::Squares, effort).score, 18);
//!
//! let line = solve(&board, Scoring::BrickPop, effort);
//! assert_eq!(brickpop::Verdict::of(&board, &line), brickpop::Verdict::Cleared);
//!
//! let grid = crunch::Grid::random(crunch::Shape::with_cells(19).unwrap(), 1);
//! let puzzle = crunch::Generator::new(grid, 4, "easy".parse()?, 1).puzzle()?;
//! assert_eq!(crunch::cost(&puzzle.grid, &puzzle.sequence)?, puzzle.cost);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod brickpop;
pub mod crunch;
pub mod samegame;
mod text;
pub mod tiles;

pub use text::{BadText, MAX_SIDE, MAX_TEXT_BYTES};
