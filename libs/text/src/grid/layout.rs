//! What the rows of one text have in common: their width, their style and their signs.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{self, Cells, Style, is_empty_sign};
use super::clean::is_rule;
use super::{Format, Line};

pub(super) struct Layout {
    pub(super) format: Format,
    pub(super) width: usize,
    pub(super) style: Style,
    has_words: bool,
    /// The blank fields before a delimited row's first cell.
    margin: usize,
    /// Where the game has no signs of its own: in how many lines as wide as a row each occurs.
    signs: BTreeMap<String, usize>,
}

/// A colour by name, or in hexadecimal.
pub(super) fn is_colour(token: &str) -> bool {
    const NAMES: &str =
        "red green blue yellow purple orange pink teal cyan magenta brown gray grey white black";
    let digits = token.trim_start_matches('#').trim_start_matches("0x");
    let is_hex = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    let is_marked = digits != token
        || digits.contains(char::is_numeric) && digits.contains(char::is_alphabetic);
    is_hex && is_marked || NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(token))
}

impl Layout {
    /// `None` if no line has any cell.
    pub(super) fn of(lines: &[Line], format: Format) -> Option<Self> {
        let texts = lines
            .iter()
            .map(|line| &*line.text)
            .filter(|text| !text.trim().is_empty() && !is_rule(text));
        let texts: Vec<&str> = texts.collect();
        let has_words = format.side().is_none() && has_words(&texts);
        let split: Vec<Cells> = texts.iter().map(|text| cells::split(text, has_words)).collect();
        let model = model_row(&split, format)?;
        let alike: Vec<&Cells> = split
            .iter()
            .filter(|row| row.style == model.style && row.cells.len() == model.cells.len())
            .collect();
        let (margin, width) = extent(&alike, format);
        let mut signs = BTreeMap::new();
        for row in &alike {
            for sign in BTreeSet::from_iter(&row.cells) {
                *signs.entry(sign.clone()).or_default() += 1;
            }
        }
        Some(Self { format, width, style: model.style, has_words, margin, signs })
    }

    /// A line's cells, without the blank fields that stand outside the board.
    pub(super) fn split(&self, line: &str) -> Cells {
        let Cells { mut cells, style } = cells::split(line, self.has_words);
        let tokens = line.split_whitespace().count();
        if style == Style::Packed && tokens == self.width && self.format.side().is_some() {
            return cells::split(line, true);
        }
        if let Style::Delimiter(delimiter) = style {
            let has_bars = delimiter == '|' && cells.len() == self.width + 2;
            let margin = if style == self.style { self.margin } else { usize::from(has_bars) };
            if cells.len() > margin && cells[..margin].iter().all(String::is_empty) {
                cells.drain(..margin);
            }
            // In a row that spells out its empty cells, a last comma ends the row and adds no cell.
            let (last, inner) = cells.split_last().expect("a split has a field");
            let spells_empties = delimiter == ','
                && last.is_empty()
                && !inner.iter().any(String::is_empty)
                && inner
                    .iter()
                    .any(|cell| is_empty_sign(cell) || cell == "0" && self.format.side().is_some());
            cells.truncate(cells.len() - usize::from(spells_empties));
            while cells.len() > self.width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
        Cells { cells, style }
    }

    /// Whether `cell` is a sign of the game, or else occurs in more than `own` lines like rows.
    pub(super) fn is_sign(&self, cell: &str, own: usize) -> bool {
        match self.format {
            Format::Square(_, is_sign) => is_sign(cell),
            _ => is_empty_sign(cell) || self.signs.get(cell).is_some_and(|&lines| lines > own),
        }
    }

    /// How many of a line's different cells no other row has.
    pub(super) fn foreign(&self, line: &Cells) -> usize {
        let own = usize::from(line.style == self.style && line.cells.len() == self.width);
        BTreeSet::from_iter(&line.cells).into_iter().filter(|cell| !self.is_sign(cell, own)).count()
    }
}

/// Whether tokens of several signs are cells: they are colours or numbers, or recur as colours do.
fn has_words(lines: &[&str]) -> bool {
    let counts = lines.iter().map(|line| line.split_whitespace().count());
    let Some(count) = commonest(counts).filter(|&count| count > 1) else { return false };
    let rows = lines.iter().filter(|line| line.split_whitespace().count() == count);
    let tokens: Vec<&str> = rows.flat_map(|line| line.split_whitespace()).collect();
    let long: Vec<&&str> = tokens.iter().filter(|token| token.chars().count() > 1).collect();
    let are_numbers =
        tokens.iter().all(|token| token.parse::<u8>().is_ok()) && long.len() < tokens.len();
    let recur =
        long.len() == tokens.len() && 3 * BTreeSet::from_iter(&tokens).len() <= tokens.len();
    are_numbers || recur || tokens.iter().all(|token| is_colour(token) || is_empty_sign(token))
}

/// The width that covers the most cells.
fn commonest(widths: impl Iterator<Item = usize>) -> Option<usize> {
    let mut cells = BTreeMap::<usize, usize>::new();
    for width in widths {
        *cells.entry(width).or_default() += width;
    }
    cells.into_iter().max_by_key(|&(_, cells)| cells).map(|(width, _)| width)
}

/// The lowest line that is surely a row. On a board at rest none is fuller.
fn model_row(lines: &[Cells], format: Format) -> Option<&Cells> {
    let mut lines_with = BTreeMap::<&String, usize>::new();
    for cell in lines.iter().flat_map(|line| BTreeSet::from_iter(&line.cells)) {
        *lines_with.entry(cell).or_default() += 1;
    }
    let is_usual = |cell: &String| match format {
        Format::Square(_, is_sign) => is_sign(cell),
        _ => lines_with[cell] > 1 && cell != ":",
    };
    let is_plain = |line: &&Cells| {
        let filled = line.cells.iter().filter(|cell| !cell.is_empty());
        let usual = filled.clone().filter(|cell| is_usual(cell)).count();
        3 * usual > 2 * filled.count() && !line.cells.iter().any(|cell| cell == ":")
    };
    let plain = lines.iter().filter(is_plain);
    let least = format.side().or(commonest(plain.clone().map(|line| line.cells.len())));
    let wide = plain.clone().rfind(|line| Some(line.cells.len()) >= least);
    wide.or(plain.clone().next_back()).or(lines.iter().rfind(|line| !line.cells.is_empty()))
}

/// The blank fields to the left of the board, and its width. `rows` have equally many fields.
fn extent(rows: &[&Cells], format: Format) -> (usize, usize) {
    let (fields, style) = (rows[0].cells.len(), rows[0].style);
    let is_used = |x: usize| rows.iter().any(|row| !row.cells[x].is_empty());
    let first = (0..fields).find(|&x| is_used(x)).unwrap_or(0);
    let end = (0..fields).rfind(|&x| is_used(x)).map_or(fields, |last| last + 1);
    let has_bars = style == Style::Delimiter('|');
    match format {
        Format::Square(side, _) if has_bars && fields == side + 2 => (1, side),
        Format::Square(side, _) => {
            (if end > side && end - first == side { first } else { 0 }, side)
        }
        _ if has_bars => {
            let margin = first.min(1);
            (margin, (fields - usize::from(end < fields)).saturating_sub(margin).max(1))
        }
        _ => {
            // One blank field after rows that have no other is a last delimiter.
            let is_full = rows.iter().all(|row| !row.cells[..end].iter().any(String::is_empty));
            (0, if is_full && end + 1 == fields && style != Style::Brackets { end } else { fields })
        }
    }
}
