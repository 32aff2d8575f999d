//! Finds the one rectangle of cells in text, however a person or a program laid it out.
//!
//! Decoration is stripped, each line is split into cells, and the lines that cannot be rows are set
//! aside. A line that might be a mistyped row stays one, for the game to refuse by its own signs.

mod block;
mod cells;
mod clean;
mod colours;
mod labels;
mod layout;
mod lists;
mod prose;
mod spacing;

pub use cells::is_empty_sign;
use layout::Layout;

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
        if let Self::Square(side, _) = self { Some(side) } else { None }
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
    /// Nothing shows where the columns are.
    #[error("the spaces do not show which column is which; use . for an empty cell")]
    Spaces,
}

/// A line, or a part of one that a bracket or a slash sets apart.
#[derive(Clone, Debug)]
struct Line {
    number: usize,
    text: String,
}

/// Reads the rows of a board. There may be none.
pub fn read(text: &str, format: Format) -> Result<Block, Unclear> {
    if text.contains('\0') {
        return Err(Unclear::NotText);
    }
    let mut lines = lists::split(clean::lines(text), format);
    labels::strip_index(&mut lines, format)?;
    let Some(layout) = Layout::of(&lines, format) else { return Ok(Block::default()) };
    let block = block::find(&lines, &layout)?;
    colours::check(text, &block)?;
    Ok(block)
}
