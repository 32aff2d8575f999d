//! The rules, written plainly.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{BadText, MAX_SIDE, slip};

/// A cell, counted from 1 at the top left. Playing it removes its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    /// From the top of the frame.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

/// The cell is empty or has no neighbour of its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {}, column {} is in no group of two or more", .0.row, .0.column)]
pub struct IllegalMove(pub Move);

/// Tiles at rest in a frame that never changes size. In JSON it is a list of rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Board {
    width: usize,
    height: usize,
    /// Each column's signs from the floor up. None is empty.
    pub(crate) stacks: Vec<Vec<u8>>,
}

impl Board {
    /// A full board of the first `colours` letters, unless a size is out of range.
    pub fn random(width: usize, height: usize, colours: usize, seed: u64) -> Option<Self> {
        let fits = |side| (1..=MAX_SIDE).contains(&side);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut stack = |_| {
            (0..height)
                .map(|_| b'A' + random.u8(..colours as u8))
                .collect()
        };
        (fits(width) && fits(height) && (1..=26).contains(&colours)).then(|| Self {
            width,
            height,
            stacks: (0..width).map(&mut stack).collect(),
        })
    }

    /// The frame's columns and rows.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The sign of the tile in `cell`, if there is one.
    pub fn sign(&self, cell: Move) -> Option<char> {
        self.sign_at(
            cell.column.checked_sub(1)?,
            self.height.checked_sub(cell.row)?,
        )
    }

    /// The rows as text, top first.
    pub fn rows(&self) -> Vec<String> {
        let row = |row| {
            (1..=self.width)
                .map(|column| self.sign(Move { row, column }).unwrap_or('.'))
                .collect()
        };
        (1..=self.height).map(row).collect()
    }

    /// Whether no tile is left.
    pub fn is_cleared(&self) -> bool {
        self.stacks.is_empty()
    }

    /// Each colour that is on the board, with its count.
    pub fn colours(&self) -> Vec<(char, usize)> {
        let mut counts = [0; 128];
        for &sign in self.stacks.iter().flatten() {
            counts[usize::from(sign)] += 1;
        }
        ('\0'..)
            .zip(counts)
            .filter(|&(_, count)| count > 0)
            .collect()
    }

    /// The count of each colour that is on the board.
    pub(crate) fn counts(&self) -> impl Iterator<Item = usize> {
        self.colours().into_iter().map(|(_, count)| count)
    }

    /// Counts from 0 at the bottom left.
    pub(super) fn sign_at(&self, x: usize, y: usize) -> Option<char> {
        self.stacks.get(x)?.get(y).map(|&sign| sign.into())
    }

    pub(super) fn cell(&self, x: usize, y: usize) -> Move {
        Move {
            row: self.height - y,
            column: x + 1,
        }
    }

    /// The tiles that playing `cell` removes: none, or two or more.
    pub fn group(&self, cell: Move) -> Vec<Move> {
        self.flood(cell, &mut [0; MAX_SIDE + 1])
    }

    /// `seen` has a word for each column, and a bit for each row.
    fn flood(&self, cell: Move, seen: &mut [u32; MAX_SIDE + 1]) -> Vec<Move> {
        let Some(sign) = self.sign(cell) else {
            return Vec::new();
        };
        let mut is_new = |Move { row, column }| {
            let before = seen[column];
            seen[column] |= 1 << row;
            before != seen[column]
        };
        let mut group = Vec::from_iter(is_new(cell).then_some(cell));
        let mut next = 0;
        while let Some(&Move { row, column }) = group.get(next) {
            let around = [
                (row - 1, column),
                (row + 1, column),
                (row, column - 1),
                (row, column + 1),
            ];
            let alike = around
                .into_iter()
                .map(|(row, column)| Move { row, column })
                .filter(|&cell| self.sign(cell) == Some(sign));
            group.extend(alike.filter(|&cell| is_new(cell)));
            next += 1;
        }
        if group.len() < 2 { Vec::new() } else { group }
    }

    /// Every group that can be removed.
    pub fn groups(&self) -> Vec<Vec<Move>> {
        let mut seen = [0; MAX_SIDE + 1];
        let cells = self
            .stacks
            .iter()
            .enumerate()
            .flat_map(|(x, stack)| (0..stack.len()).map(move |y| self.cell(x, y)));
        cells
            .map(|cell| self.flood(cell, &mut seen))
            .filter(|group| !group.is_empty())
            .collect()
    }

    /// Removes the group at `cell`, and returns its size.
    pub fn play(&mut self, cell: Move) -> Result<usize, IllegalMove> {
        let group = self.group(cell);
        for tile in &group {
            self.stacks[tile.column - 1][self.height - tile.row] = 0;
        }
        self.stacks.retain_mut(|stack| {
            stack.retain(|&sign| sign != 0);
            !stack.is_empty()
        });
        if group.is_empty() {
            Err(IllegalMove(cell))
        } else {
            Ok(group.len())
        }
    }

    pub(crate) fn from_signs(rows: &[Vec<char>]) -> Result<Self, BadText> {
        let width = rows[0].len();
        let height = rows.len();
        // Letter case does not make another colour. Each keeps its first spelling.
        let spelling = |sign: char| {
            rows.iter()
                .flatten()
                .find(|first| first.eq_ignore_ascii_case(&sign))
                .map_or(sign, |&first| first)
        };
        let mut stacks: Vec<Vec<u8>> = Vec::new();
        for x in 0..width {
            for (floor, row) in rows.iter().rev().enumerate() {
                let sign = row[x];
                let refuse = |why: &str| Err(slip(height - 1 - floor, x, why));
                if sign == '.' {
                    continue;
                }
                if !sign.is_ascii_alphanumeric() {
                    return refuse(&format!(
                        "unknown sign {sign:?}; use a letter or digit, or . for empty"
                    ));
                }
                if floor == 0 {
                    stacks.push(Vec::new());
                }
                match stacks.get_mut(x) {
                    Some(stack) if stack.len() == floor => stack.push(spelling(sign) as u8),
                    None if floor == 0 => {
                        return refuse(
                            "an empty column is left of this tile, and would have closed",
                        );
                    }
                    _ => return refuse("this tile has nothing under it"),
                }
            }
        }
        Ok(Self {
            width,
            height,
            stacks,
        })
    }

    /// Whether it is `other`, apart from what the colours are called.
    pub fn has_pattern_of(&self, other: &Self) -> bool {
        let first_alike = |board: &Self| {
            let signs = board.rows().concat();
            Vec::from_iter(
                signs
                    .chars()
                    .map(|sign| signs.find(sign).filter(|_| sign != '.')),
            )
        };
        self.size() == other.size() && first_alike(self) == first_alike(other)
    }
}

impl FromStr for Board {
    type Err = BadText;

    fn from_str(text: &str) -> Result<Self, BadText> {
        Self::read(text).map(|(board, _)| board)
    }
}

/// A stored board has nothing but its signs, so nothing in it is taken for a label.
impl TryFrom<Vec<String>> for Board {
    type Error = BadText;

    fn try_from(rows: Vec<String>) -> Result<Self, BadText> {
        let signs = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.chars())));
        let is_plain = |row: &Vec<char>| {
            (1..=MAX_SIDE).contains(&row.len())
                && row.len() == signs[0].len()
                && row
                    .iter()
                    .all(|&sign| sign == '.' || sign.is_ascii_alphanumeric())
        };
        match (1..=MAX_SIDE).contains(&signs.len()) && signs.iter().all(is_plain) {
            true => Self::from_signs(&signs),
            false => rows.join("\n").parse(),
        }
    }
}

impl From<Board> for Vec<String> {
    fn from(board: Board) -> Self {
        board.rows()
    }
}
