//! Flat-topped hexes in columns. Even columns, counting from 1, sit half a cell lower.

use std::str::FromStr;
use std::sync::Arc;

use drop7_text::grid::Format;
use fastrand::Rng;
use serde::{Serialize, Serializer};

use super::sequence::COLOURS;
use crate::text::{BadText, rectangle, slip};

pub(super) const PAM: char = 'P';
const NO_CELL: char = '.';

/// A cell, counted from 1 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hex {
    /// Its line in the grid's text.
    pub row: usize,
    /// Its place in that line.
    pub column: usize,
}

/// A built-in outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(&'static str);

impl Shape {
    /// The shape with 7, 19 or 45 cells.
    pub fn with_cells(cells: usize) -> Option<Self> {
        let outlines = [
            ".r.\nrrr\nrrr",
            ".rrr.\nrrrrr\nrrrrr\nrrrrr\n..r..",
            "rrrrrrrrr\nrrrrrrrrr\nrrrrrrrrr\nrrrrrrrrr\nrrrrrrrrr",
        ];
        outlines
            .into_iter()
            .find(|outline| outline.matches('r').count() == cells)
            .map(Self)
    }
}

/// A grid of colours and PAMs. In JSON it is a list of rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    width: usize,
    /// In reading order.
    pub(super) signs: Vec<char>,
    /// For each cell, its neighbours that have a colour. Refills change none, so clones share them.
    pub(super) neighbours: Arc<[Vec<usize>]>,
}

impl Grid {
    fn new(width: usize, signs: Vec<char>) -> Self {
        let around = |at: usize| {
            let y = (at / width) as isize;
            let x = (at % width) as isize;
            let lean = if x % 2 == 1 { 1 } else { -1 };
            let cells = [
                (y - 1, x),
                (y + 1, x),
                (y, x - 1),
                (y, x + 1),
                (y + lean, x - 1),
                (y + lean, x + 1),
            ];
            let inside = cells
                .into_iter()
                .filter(|&(y, x)| y >= 0 && (0..width as isize).contains(&x));
            inside
                .map(|(y, x)| y as usize * width + x as usize)
                .filter(|&at| signs.get(at).is_some_and(|sign| COLOURS.contains(sign)))
                .collect()
        };
        Self {
            width,
            neighbours: (0..signs.len()).map(around).collect(),
            signs,
        }
    }

    /// Random colours, with a PAM for about every nine cells.
    pub fn random(shape: Shape, seed: u64) -> Self {
        let outline = shape.0.parse::<Self>().expect("the outlines are valid");
        let mut random = Rng::with_seed(seed);
        let mut cells: Vec<usize> = (0..outline.signs.len())
            .filter(|&at| outline.signs[at] != NO_CELL)
            .collect();
        random.shuffle(&mut cells);
        let mut signs = outline.signs;
        for (place, &at) in cells.iter().enumerate() {
            signs[at] = if place < (cells.len() / 9).max(1) {
                PAM
            } else {
                COLOURS[random.usize(..4)]
            };
        }
        Self::new(outline.width, signs)
    }

    /// Gives new colours to the coloured cells of `path`. PAMs stay.
    pub(super) fn refill(&mut self, path: &[usize], random: &mut Rng) {
        for &at in &path[1..] {
            self.signs[at] = COLOURS[random.usize(..4)];
        }
    }

    /// The rows as text, top first.
    pub fn rows(&self) -> Vec<String> {
        self.signs
            .chunks(self.width)
            .map(String::from_iter)
            .collect()
    }

    pub(super) fn pams(&self) -> Vec<usize> {
        (0..self.signs.len())
            .filter(|&at| self.signs[at] == PAM)
            .collect()
    }

    pub(super) fn hex(&self, at: usize) -> Hex {
        Hex {
            row: at / self.width + 1,
            column: at % self.width + 1,
        }
    }

    /// Like `parse`, and also gives the lines, from 1, that were skipped as titles, rulers or captions.
    pub fn read(text: &str) -> Result<(Self, Vec<usize>), BadText> {
        let (rows, skipped) = rectangle(text, Format::Free)?;
        let width = rows[0].len();
        let read = |(at, cell): (usize, &String)| match cell.to_ascii_lowercase().parse() {
            _ if cell.is_empty() => Ok(NO_CELL),
            Ok('p') => Ok(PAM),
            Ok(sign) if COLOURS.contains(&sign) => Ok(sign),
            _ => {
                let sign: String = cell.chars().take(12).collect();
                Err(slip(
                    at / width,
                    at % width,
                    format!("unknown sign {sign:?}; use r, g, b, y, P, or . for no cell"),
                ))
            }
        };
        let signs = rows
            .iter()
            .flatten()
            .enumerate()
            .map(read)
            .collect::<Result<_, _>>()?;
        Ok((Self::new(width, signs), skipped))
    }
}

impl FromStr for Grid {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        Self::read(text).map(|(grid, _)| grid)
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.rows().serialize(serializer)
    }
}
