//! Reads a rectangle of signs as people type or save it.

use rustc_hash::FxHashSet;

/// The most text that is read as a board.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;
/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 31;

/// Leaves room for a title, and for a spreadsheet's spare rows.
const MAX_LINES: usize = 1100;

const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// Why text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadText {
    /// Nothing in it looks like a row.
    #[error("found no rows; type one sign for each cell, top row first")]
    NoRows,
    /// It is over a limit.
    #[error("a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns")]
    TooLarge,
    /// One cell is wrong.
    #[error("row {row}, column {column}: {why}")]
    Slip {
        /// From 1 at the top.
        row: usize,
        /// From 1 at the left.
        column: usize,
        /// What is wrong there.
        why: String,
    },
}

/// Takes places that count from 0.
pub(crate) fn slip(row: usize, column: usize, why: impl Into<String>) -> BadText {
    BadText::Slip { row: row + 1, column: column + 1, why: why.into() }
}

/// Rows of equal length, top first. A blank field is a `.`.
pub(crate) fn rectangle(text: &str) -> Result<Vec<Vec<char>>, BadText> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(BadText::TooLarge);
    }
    let text = text.replace("\r\n", "\n").replace(['"', '\''], "");
    let mut lines: Vec<&str> = text
        .split(['\n', '\r'])
        .filter(|line| !line.starts_with("```") && !line.starts_with("sep="))
        .collect();
    // One blank line says as much as many.
    lines.dedup_by(|line, last| line.trim_matches(' ').is_empty() && line == last);
    if lines.len() > MAX_LINES {
        return Err(BadText::TooLarge);
    }
    let mut rows: Vec<Vec<&str>> = without_title(&lines)
        .iter()
        .map(|line| fields(line))
        .filter(|row| !row.is_empty())
        .collect();
    while rows.len() > 1 && rows.last().is_some_and(|row| row.iter().all(|field| field.is_empty()))
    {
        rows.pop();
    }
    let width = rows.last().ok_or(BadText::NoRows)?.len();
    let read = |(y, row): (usize, &Vec<&str>)| {
        let sign = |(x, field): (usize, &&str)| match field.chars().collect::<Vec<_>>()[..] {
            [] => Ok('.'),
            [sign] => Ok(sign),
            _ => Err(slip(y, x, "a cell holds one sign")),
        };
        let signs: Vec<char> = row.iter().enumerate().map(sign).collect::<Result<_, _>>()?;
        if signs.len() != width {
            return Err(slip(
                y,
                signs.len().min(width),
                format!("this row has {} cells, but the last has {width}", signs.len()),
            ));
        }
        Ok(signs)
    };
    let rows: Vec<Vec<char>> = rows.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    if rows.len().max(width) > MAX_SIDE { Err(BadText::TooLarge) } else { Ok(rows) }
}

fn fields(line: &str) -> Vec<&str> {
    let framed = line.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    let line = framed.unwrap_or(line);
    let bare = line.trim().trim_end_matches(DELIMITERS);
    match DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter)) {
        Some(delimiter) if bare.contains(delimiter) || bare.len() < 2 => {
            line.split(delimiter).map(str::trim).collect()
        }
        _ => bare.split_inclusive(|_| true).filter(|sign| !sign.trim().is_empty()).collect(),
    }
}

/// Any word could be a row, so a title must show itself: by words that are neither spaced nor
/// lettered like the rows below, or by being the only line set apart from the rest.
fn without_title<'a>(mut lines: &'a [&'a str]) -> &'a [&'a str] {
    let Some(&bottom) = lines.iter().rfind(|line| !line.trim().is_empty()) else { return lines };
    // Tabs alone can be a row of empty cells.
    let is_blank =
        |line: &str| line.trim().is_empty() && fields(line).len() != fields(bottom).len();
    while let [line, rest @ ..] = lines {
        let blocks = rest.split(|line| is_blank(line)).filter(|block| !block.is_empty());
        let is_apart = rest.first().is_some_and(|next| is_blank(next)) && blocks.count() == 1;
        let is_row_sized = fields(line).len().abs_diff(fields(bottom).len()) <= 1;
        if !(is_blank(line) || is_prose(line, rest) || (is_apart && !is_row_sized)) {
            break;
        }
        // In a spreadsheet, the line that sets a title apart is a row of blank fields.
        let is_gap = |next: &&str| fields(next).iter().all(|field| field.is_empty());
        lines = &rest[usize::from(!is_blank(line) && rest.first().is_some_and(is_gap))..];
    }
    lines
}

fn is_prose(line: &str, below: &[&str]) -> bool {
    let has_word =
        |line: &str| line.split(|sign: char| !sign.is_alphabetic()).any(|word| word.len() > 1);
    let is_spaced = |line: &str| line.trim().contains(' ') && has_word(line);
    let rows = below.iter().filter(|row| !is_spaced(row)).flat_map(|row| row.trim().chars());
    let signs: FxHashSet<char> = rows.map(|sign| sign.to_ascii_lowercase()).collect();
    let letters = line.chars().filter(|sign| sign.is_alphabetic());
    let foreign = letters.clone().filter(|letter| !signs.contains(&letter.to_ascii_lowercase()));
    // Words in one field, beside others that hold cells, are a slip in a row.
    let cells = fields(line).iter().filter(|field| field.len() == 1).count();
    let is_row = cells >= 2 && fields(line).iter().any(|field| field.chars().count() > 1);
    is_spaced(line) && !is_row && !signs.is_empty() && 2 * foreign.count() >= letters.count()
}
