//! Columns as text: plain digits, the lines that `drop7 plan` prints, or its JSON.

use std::fmt::Write;

use drop7_core::{Column, Game, Sequence};
use drop7_text::printable;
use serde::Deserialize;

/// The version of the saved plan that this release writes.
pub(crate) const FORMAT: u32 = 1;

/// The most text that is read.
pub const MAX_PLAN_BYTES: usize = 1 << 20;

/// Why the text is no list of columns.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadColumns {
    /// It is over a limit.
    #[error("a plan has at most 20,000 drops, in at most 1 MiB of text")]
    TooLarge,
    /// It starts like JSON.
    #[error("it is not the JSON of a plan: {0}")]
    Json(String),
    /// This line, from 1, has this sign among its columns.
    #[error("line {0}: `{1}` is not a column; write each as a digit from 1 to 7")]
    Sign(usize, String),
    /// A level's line is missing or out of order.
    #[error("line {0}: level {1} should come here")]
    Level(usize, usize),
    /// There is text, and no columns.
    #[error("it has no columns; write each as a digit from 1 to 7, such as 1332355")]
    NoColumns,
}

fn is_separator(sign: char) -> bool {
    sign.is_whitespace() || ",;|-/[]\"\u{feff}".contains(sign)
}

/// Reads columns. Lines of words above or below them are skipped.
pub fn read_columns(text: &str) -> Result<Vec<Column>, BadColumns> {
    if text.len() > MAX_PLAN_BYTES {
        return Err(BadColumns::TooLarge);
    }
    let is_json = text.trim_start_matches(is_separator).starts_with('{');
    let columns = if is_json {
        read_json(text)?
    } else {
        read_lines(text)?
    };
    if columns.len() > Game::MAX_MOVES as usize {
        Err(BadColumns::TooLarge)
    } else {
        Ok(columns)
    }
}

fn read_json(text: &str) -> Result<Vec<Column>, BadColumns> {
    #[derive(Deserialize)]
    struct Any {
        #[serde(default)]
        version: u32,
        columns: Vec<Column>,
    }
    let plan: Any = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| BadColumns::Json(printable(&error.to_string(), 200)))?;
    if plan.version > FORMAT {
        return Err(BadColumns::Json(format!(
            "it has format version {}; update drop7",
            plan.version
        )));
    }
    Ok(plan.columns)
}

/// The number and the rest of a line such as `Level 3: 1332`.
fn labelled(line: &str) -> Option<(usize, &str)> {
    let (label, rest) = line.split_once(':')?;
    let label = label.trim_matches(is_separator).to_ascii_lowercase();
    Some((
        label
            .strip_prefix("level")?
            .trim_matches(is_separator)
            .parse()
            .ok()?,
        rest,
    ))
}

fn read_lines(text: &str) -> Result<Vec<Column>, BadColumns> {
    let lines = Vec::from_iter((1..).zip(text.lines().flat_map(|line| line.split('\r'))));
    let mut rows = Vec::new();
    for (number, (level, rest)) in lines
        .iter()
        .filter_map(|&(number, line)| Some((number, labelled(line)?)))
    {
        if level != rows.len() + 1 {
            return Err(BadColumns::Level(number, rows.len() + 1));
        }
        rows.push((number, rest));
    }
    if rows.is_empty() {
        // A line with one slip in it is still mostly digits, and a title is not.
        let is_words = |&(_, line): &(usize, &str)| {
            let letters = line.chars().filter(|sign| sign.is_alphabetic()).count();
            line.trim_start().starts_with('#')
                || letters > 2
                || !line.contains(|sign: char| sign.is_numeric())
        };
        let first = lines.iter().position(|line| !is_words(line));
        let last = lines.iter().rposition(|line| !is_words(line));
        rows = match first.zip(last) {
            Some((first, last)) => lines[first..=last].to_vec(),
            None if text.chars().all(is_separator) => Vec::new(),
            None => return Err(BadColumns::NoColumns),
        };
    }
    let column = |(number, sign): (usize, char)| {
        let column = sign
            .to_digit(10)
            .and_then(|digit| Column::try_from(digit).ok());
        column.ok_or_else(|| BadColumns::Sign(number, printable(&sign.to_string(), 8)))
    };
    let signs = rows
        .iter()
        .flat_map(|&(number, row)| row.chars().map(move |sign| (number, sign)));
    signs
        .filter(|&(_, sign)| !is_separator(sign))
        .map(column)
        .collect()
}

/// A line for each level, with its columns in fives.
pub fn write_columns(deal: &Sequence, columns: &[Column]) -> String {
    let mut text = String::new();
    let levels = (0..).map_while(|level| {
        deal.drops_of(level)
            .filter(|drops| drops.start < columns.len())
    });
    for (level, drops) in (1..).zip(levels) {
        let fives = columns[drops.start..drops.end.min(columns.len())].chunks(5);
        let fives =
            Vec::from_iter(fives.map(|five| String::from_iter(five.iter().map(Column::to_string))));
        let _ = writeln!(text, "Level {level:>2}: {}", fives.join(" "));
    }
    text
}
