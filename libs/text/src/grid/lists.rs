//! Gives each row a line of its own, where a list or a slash holds several.

use super::grammar::{DELIMITERS, is_bracketed, is_word_for_a_cell, signs};
use super::{Format, TextLine};

pub(super) fn split(lines: Vec<TextLine>, format: Format) -> Vec<TextLine> {
    let is_alone = lines
        .iter()
        .filter(|line| !line.text.trim().is_empty())
        .count()
        == 1;
    let mut rows = Vec::new();
    for TextLine { number, text } in unfolded(lines) {
        for part in at_brackets(&text) {
            let parts = game_id(part).or_else(|| packed_rows(part, format, is_alone));
            let parts = parts.unwrap_or(vec![part.into()]);
            rows.extend(parts.into_iter().map(|text| TextLine { number, text }));
        }
    }
    rows
}

/// Puts a list back on one line if it was printed with a cell on each, as indented JSON is.
fn unfolded(lines: Vec<TextLine>) -> Vec<TextLine> {
    let mut unfolded = Vec::<TextLine>::new();
    let mut is_in_list = false;
    for line in lines {
        let item = line.text.trim().trim_end_matches(',');
        is_in_list &= pattern!(r"^[^\[\]{}]$").is_match(item) || is_word_for_a_cell(item);
        match unfolded.last_mut().filter(|_| is_in_list) {
            Some(list) => list.text += line.text.trim(),
            None => {
                is_in_list = item.ends_with(['[', '{']);
                unfolded.push(line);
            }
        }
    }
    unfolded
}

/// Cuts a line at the brackets around its rows. The end of a list of rows leaves a blank line.
fn at_brackets(line: &str) -> Vec<&str> {
    // A list may follow a name, as in `int[][] board = {{` or `array([[`.
    let list = pattern!(
        r"^(?:.*=\s*|[^\[({]*(?::\s*|array)|\s*)([\[({].*|[\])};,]+\s*)$|^(.*\]\]?[,)]*\s*)$"
    );
    let found = list.captures(line).filter(|_| !is_bracketed(line));
    // A list's last line closes more than it opens.
    let closes = |rest: &regex_lite::Match<'_>| !rest.as_str().contains('[');
    let Some(list) = found.and_then(|found| found.get(1).or(found.get(2).filter(closes))) else {
        return vec![line];
    };
    let mut parts = Vec::new();
    for part in list.as_str().split(['[', '(', '{']) {
        let pieces = Vec::from_iter(part.split([']', ')', '}']));
        for &piece in &pieces {
            // Beside the rows, an object may have other fields.
            if piece.contains(':') {
                parts.push(piece.trim_matches([',', ' ']));
            } else if !matches!(piece.trim(), "" | "," | ";") {
                parts.push(piece);
            }
        }
        if pieces.len() > 2 {
            parts.push("");
        }
    }
    parts
}

/// A size and then every cell, as in `5x5c3:3,3,2,…`, the game ID of Simon Tatham's puzzles.
fn game_id(line: &str) -> Option<Vec<String>> {
    let id = pattern!(r"^\s*([1-9]\d?)x(\d\d?)\w*:(.*)$").captures(line)?;
    let width: usize = id[1].parse().ok()?;
    let cells = Vec::from_iter(id[3].split(','));
    (id[2].parse::<usize>().ok()? * width == cells.len())
        .then(|| cells.chunks(width).map(|row| row.join(",")).collect())
}

/// Rows one after another, perhaps after a name: `..55.../.1*266.`, `"..55...", ".1*266."` or the
/// 49-digit form.
fn packed_rows(line: &str, format: Format, is_alone: bool) -> Option<Vec<String>> {
    let rows = line.rsplit([':', '=']).next()?;
    let mark = std::iter::once('/')
        .chain(DELIMITERS)
        .find(|&mark| rows.contains(mark));
    let parts = rows
        .split(|sign| Some(sign) == mark)
        .filter(|part| !part.trim().is_empty());
    let parts = Vec::from_iter(parts.map(String::from));
    let is_row = |part: &String| {
        let signs = signs(part);
        let is_long = match format {
            Format::Square(side, is_sign) => {
                signs.iter().filter(|sign| is_sign(sign)).count() + 1 >= side
            }
            _ => signs.len() > 2 && part.trim().len() == parts[0].trim().len(),
        };
        is_long
            && (mark == Some('/') || !is_word_for_a_cell(part.trim()) && !part.trim().contains(' '))
    };
    let is_list = match (mark, format) {
        (Some('/'), _) if is_alone => true,
        (Some('/'), Format::Square(..)) => parts.iter().any(is_row),
        (None, Format::Square(side, _)) => rows.trim().len() == side * side,
        // Two or three words of one length may well be headings.
        (Some(mark), Format::Stacked | Format::Free)
            if mark != '/' && !is_alone && parts.len() < 4 =>
        {
            false
        }
        _ => parts.len() > 1 && parts.iter().all(is_row),
    };
    is_list.then_some(parts)
}
