//! CRISPR Crunch: how hard it is to find a sequence of colours on a hex grid, and puzzles of a
//! chosen difficulty.

mod cost;
mod generate;
mod grid;
mod picture;
mod sequence;

pub use cost::{Cost, TooHard, cost, simulate};
pub use generate::{BadDifficulty, Difficulty, Generator, NoPuzzle, Puzzle};
pub use grid::{Grid, Hex, Shape};
pub use picture::picture;
pub use sequence::{BadSequence, MAX_LENGTH, Sequence};
