//! Finds the one rectangle of cells in text, however a person or a program laid it out.
//!
//! Once decoration is stripped, a text must be a [page](page): titles, rows and footers. Its rows must
//! all be written in one [grammar](grammar). Each grammar gives a reading, and the text is accepted
//! if those that fit it best agree. A line that might be a mistyped row stays one, for the game to
//! refuse by its own signs.

/// A regular expression, compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($source).expect("it is valid"));
        &*PATTERN
    }};
}

mod clean;
mod colours;
mod grammar;
mod index;
mod lists;
mod page;
mod places;
mod prose;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use grammar::Grammar;
pub use grammar::is_empty_sign;

/// What a game's boards are like.
#[derive(Clone, Copy)]
pub enum Format {
    /// This many columns and at most as many rows, of cells that pass the test.
    Square(usize, fn(&str) -> bool),
    /// Any size and any signs, with nothing over an empty row.
    Stacked,
    /// Any size and any signs, anywhere.
    Free,
}

impl Format {
    fn side(self) -> Option<usize> {
        if let Self::Square(side, _) = self {
            Some(side)
        } else {
            None
        }
    }

    fn is_square(self) -> bool {
        self.side().is_some()
    }

    /// Whether `cell` stands for an empty one. A zero does so only on a square board.
    fn means_empty(self, cell: &str) -> bool {
        is_empty_sign(cell) || cell == "0" && self.is_square()
    }
}

/// The cells that were found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// Top first. Mistyped rows may differ in length. A blank cell is an empty string, and a whole
    /// number has no fraction.
    pub rows: Vec<Vec<String>>,
    /// The lines, from 1, that held more than decoration and are no rows.
    pub skipped: Vec<usize>,
}

/// Why text has no single reading. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unclear {
    /// It holds control bytes.
    #[error(
        "this is a picture or another binary file, not text; type the board, or save it as UTF-8"
    )]
    NotText,
    /// Rows stand apart from one another.
    #[error(
        "line {0} seems to start a second board; give one board, with no blank line or other text among its rows"
    )]
    SeveralBoards(usize),
    /// Rows have a wide gap in the middle.
    #[error("there seem to be two boards side by side; give one board")]
    SideBySide,
    /// A line counts up as column numbers do.
    #[error(
        "line {0} could be a row or a header of column numbers; delete it, or use letters for the tiles"
    )]
    Ruler(usize),
    /// A column counts as row numbers do.
    #[error(
        "the outer column could be tiles or an index of row numbers; delete it, or use letters for the tiles"
    )]
    Index,
    /// A line gives the size of the rest, and is as long as a row.
    #[error("line {0} could be a row or the board's size; delete it, or use letters for the tiles")]
    Size(usize),
    /// A line could be words, or the figures under a heading.
    #[error("line {0} looks like a title or a caption, but is as long as a row; delete it")]
    Title(usize),
    /// Colour carries a meaning that the signs do not.
    #[error(
        "the sign {0:?} is printed in several colours, which may mean different things; give each its own sign"
    )]
    Colours(char),
    /// Colour is all that there is of the cells.
    #[error("the cells are spaces that differ only in colour; give each colour its own letter")]
    ColouredSpaces,
    /// A line is split in another way than the rows are.
    #[error(
        "line {0} is written in another way than the other rows; write it as they are, or delete it if it is a title or a caption"
    )]
    Mixed(usize),
    /// Two grammars give two boards.
    #[error("the text can be split into cells in two ways; put a comma between them")]
    Cells,
    /// Nothing shows where the columns are.
    #[error("the spaces do not show which column is which; use . for an empty cell")]
    Spaces,
}

/// A line, or a part of one that a bracket or a slash sets apart.
#[derive(Clone, Debug)]
struct TextLine {
    number: usize,
    text: String,
}

/// What one grammar makes of a text.
#[derive(Default)]
struct Reading {
    block: Block,
    /// The place of each row among the text's lines.
    places: Vec<usize>,
    /// The rows that the grammar does not give as many sound cells as the others.
    faults: usize,
    /// Why the text cannot be accepted, even if this reading fits it best.
    doubt: Option<Unclear>,
}

impl Reading {
    fn fit(&self) -> (usize, Reverse<usize>) {
        (self.places.len() - self.faults, Reverse(self.faults))
    }

    fn is_sound(&self) -> bool {
        self.faults == 0 && !self.places.is_empty()
    }

    /// The reading by the grammars that fit best.
    fn of(lines: &[TextLine], format: Format) -> Self {
        let mut readings = Vec::from_iter(
            Grammar::ALL
                .into_iter()
                .filter_map(|grammar| page::read(lines, grammar, format)),
        );
        readings.sort_by_key(|reading| Reverse(reading.fit()));
        let mut readings = readings.into_iter();
        let mut best = readings.next().unwrap_or_default();
        for rival in readings.filter(Self::is_sound) {
            if rival.fit() == best.fit() && rival.block.rows != best.block.rows {
                best.doubt.get_or_insert(Unclear::Cells);
            }
        }
        best
    }
}

/// Fails if `text` was decoded from a binary file.
pub fn check_is_text(text: &str) -> Result<(), Unclear> {
    /// What a terminal's transcript may hold, and the mark that ends a DOS file.
    const HARMLESS: &str = "\x07\x08\x0e\x0f\x1b\x1a";

    let is_binary =
        |sign: char| sign.is_ascii_control() && !sign.is_whitespace() && !HARMLESS.contains(sign);
    match text.contains(is_binary) {
        true => Err(Unclear::NotText),
        false => Ok(()),
    }
}

/// Reads the rows of a board. There may be none.
pub fn read(text: &str, format: Format) -> Result<Block, Unclear> {
    check_is_text(text)?;
    let lines = lists::split(clean::lines(text), format);
    let reading = index::read(&lines, &index::Side::BOTH, format);
    colours::check_spaces(text, &reading.block)?;
    reading.doubt.map_or(Ok(()), Err)?;
    colours::check(text, &reading.block)?;
    Ok(reading.block)
}
