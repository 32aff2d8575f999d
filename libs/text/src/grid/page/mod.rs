//! The shape of a whole text: titles, perhaps a size and a ruler, the rows, and then footers.

mod extent;
mod labels;
mod width;

use std::collections::{BTreeMap, BTreeSet};

use super::clean::is_rule;
use super::grammar::{DELIMITERS, Grammar, is_empty_sign, is_word_for_a_cell, signs};
use super::{Block, Format, Reading, TextLine, Unclear, places, prose};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Blank or ruled.
    Gap,
    /// It cannot be a row.
    Skipped,
    Row,
    /// A row only if it is mistyped.
    Fault,
}

struct PageLine<'a> {
    number: usize,
    text: &'a str,
    kind: Kind,
    /// `None` if it is not written in the page's grammar.
    cells: Option<Vec<String>>,
}

impl PageLine<'_> {
    /// A line in another grammar has no cells.
    fn cells(&self) -> &[String] {
        self.cells.as_deref().unwrap_or_default()
    }

    fn cell_count(&self) -> Option<usize> {
        self.cells.as_ref().map(Vec::len)
    }

    fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Fault)
    }

    /// A spreadsheet may have rows with nothing in them.
    fn is_filled_row(&self) -> bool {
        self.is_row()
            && self
                .cells
                .as_ref()
                .is_none_or(|cells| !cells.iter().all(String::is_empty))
    }

    fn is_as_long_as(&self, width: usize) -> bool {
        let cells = self.cell_count().unwrap_or_else(|| signs(self.text).len());
        cells.abs_diff(width) <= 1
    }
}

struct Page<'a> {
    grammar: Grammar,
    format: Format,
    lines: Vec<PageLine<'a>>,
    width: usize,
    /// For each sign in lower case, the lines like rows that have it.
    alphabet: BTreeMap<String, BTreeSet<usize>>,
    doubt: Option<Unclear>,
}

/// Reads `lines` in one grammar. `None` if none is written in it.
pub(super) fn read<'a>(lines: &'a [TextLine], grammar: Grammar, format: Format) -> Option<Reading> {
    let split = |line: &'a TextLine| PageLine {
        number: line.number,
        text: &line.text,
        kind: Kind::Gap,
        cells: grammar.cells(&line.text, format),
    };
    let mut page = Page {
        grammar,
        format,
        lines: lines.iter().map(split).collect(),
        width: 0,
        alphabet: BTreeMap::new(),
        doubt: None,
    };
    page.measure()?;
    for at in 0..lines.len() {
        page.lines[at].kind = page.kind_of(at);
    }
    page.skip_named_figures();
    page.skip_labels();
    page.skip_spare_lines();
    page.check_is_one_board();
    page.into_reading()
}

impl Page<'_> {
    /// Whether `cell` is a sign of the game, or else of a row other than the line `at`.
    fn is_sign(&self, cell: &str, at: usize) -> bool {
        match self.format {
            Format::Square(_, is_sign) => is_sign(cell),
            _ => {
                let lines = self.alphabet.get(&cell.to_lowercase());
                is_empty_sign(cell)
                    || lines.is_some_and(|lines| lines.iter().any(|&other| other != at))
            }
        }
    }

    /// How many of a line's different cells are no signs.
    fn foreign(&self, at: usize) -> usize {
        let cells = BTreeSet::from_iter(self.lines[at].cells());
        cells
            .into_iter()
            .filter(|cell| !self.is_sign(cell, at))
            .count()
    }

    fn is_sound(&self, cells: &[String], at: usize) -> bool {
        let may_be_new = |cell: &str| {
            cell.chars().count() == 1 || cell.parse::<i8>().is_ok() || is_word_for_a_cell(cell)
        };
        let is_cell =
            |cell: &String| self.is_sign(cell, at) || !self.format.is_square() && may_be_new(cell);
        // Several rows may be typed without a break, as in the 49-digit form.
        let is_several = self.format.is_square() && cells.len().is_multiple_of(self.width);
        let fits = cells.len() == self.width || is_several || self.grammar == Grammar::Places;
        fits && cells.iter().all(is_cell)
    }

    fn kind_of(&mut self, at: usize) -> Kind {
        let text = self.lines[at].text;
        let cells = self.lines[at].cells();
        let is_blank = text
            .chars()
            .all(|sign| sign == ' ' || DELIMITERS.contains(&sign));
        if is_rule(text) || is_blank && cells.len() != self.width {
            return Kind::Gap;
        }
        let is_sign = &|cell: &str| self.is_sign(cell, at);
        let is_sound = !cells.is_empty() && self.is_sound(cells, at);
        // One word as long as a row may be a row of new colours.
        let is_one_word = !text.trim().contains([' ', ':']) && self.grammar != Grammar::Places;
        if is_sound && (is_one_word || self.foreign(at) == 0 || self.grammar == Grammar::Words) {
            return Kind::Row;
        }
        if let Some(row) = self.before_caption(at) {
            self.lines[at].cells = Some(row);
            return Kind::Row;
        }
        match prose::is_prose(text, self.width, is_sign) {
            true => Kind::Skipped,
            false if is_sound => Kind::Row,
            false => Kind::Fault,
        }
    }

    /// The whole row in a line that has words to its right.
    fn before_caption(&self, at: usize) -> Option<Vec<String>> {
        let text = self.lines[at].text;
        let word = prose::first_word(text, &|cell| self.is_sign(cell, at))?;
        let row = pattern!(r"^(.*?\S)[ ,;\t]+(<-+|#|//|\()? *$").captures(&text[..word])?;
        let mut cells = self.grammar.cells(&row[1], self.format)?;
        if cells.len() == self.width + 2 && cells[0].is_empty() && cells.pop()?.is_empty() {
            cells.remove(0);
        }
        (cells.len() == self.width && cells.iter().all(|cell| self.is_sign(cell, at)))
            .then_some(cells)
    }

    /// The places of the lines that pass `test`.
    fn places_where(&self, test: impl Fn(&PageLine) -> bool) -> Vec<usize> {
        (0..self.lines.len())
            .filter(|&at| test(&self.lines[at]))
            .collect()
    }

    fn filled_rows(&self) -> Vec<usize> {
        self.places_where(|own| own.is_filled_row())
    }

    fn object(&mut self, at: usize, cause: fn(usize) -> Unclear) {
        self.doubt.get_or_insert(cause(self.lines[at].number));
    }

    fn into_reading(mut self) -> Option<Reading> {
        let places = self.places_where(|own| own.is_row());
        let mut faults = self.places_where(|own| own.kind == Kind::Fault).len();
        let mut rows = Vec::new();
        for &at in &places {
            let text = self.lines[at].text;
            let is_a_row_in = |grammar: Grammar| {
                grammar
                    .cells(text, self.format)
                    .is_some_and(|cells| cells.len() == self.width)
            };
            if self.lines[at].cells.is_none()
                && (signs(text).len() == self.width || Grammar::ALL.into_iter().any(is_a_row_in))
            {
                self.object(at, Unclear::Mixed);
            }
            let cells = self.lines[at].cells.take().unwrap_or_else(|| signs(text));
            match self.format.side() {
                Some(side) if cells.len() >= 2 * side && places.len() == 1 => {
                    rows.extend(cells.chunks(side).map(Vec::from))
                }
                _ => rows.push(cells),
            }
        }
        if self.grammar == Grammar::Places {
            let texts = Vec::from_iter(places.iter().map(|&at| self.lines[at].text));
            match places::cells(&texts, self.format)? {
                Ok(cells) => rows = cells,
                Err(cause) => {
                    self.doubt.get_or_insert(cause);
                    faults = faults.max(places.len() - 1);
                }
            }
        }
        let skipped = self.lines.iter().filter(|own| own.kind == Kind::Skipped);
        let mut skipped = Vec::from_iter(skipped.map(|own| own.number));
        skipped.dedup();
        Some(Reading {
            block: Block { rows, skipped },
            places,
            faults,
            doubt: self.doubt,
        })
    }
}
