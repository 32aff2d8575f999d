//! Lines of figures or letters that describe a board instead of filling it.

use std::collections::BTreeSet;

use super::{Kind, Page, PageLine};
use crate::grid::grammar::{DELIMITERS, Grammar, is_empty_sign, signs};
use crate::grid::index::SUSPICIOUS;
use crate::grid::{Format, Unclear, prose};

impl Page<'_> {
    /// Skips the figures under a title like `Score:`. If they could be the top row, nobody can tell.
    pub(super) fn skip_named_figures(&mut self) {
        let rows = self.filled_rows();
        for &at in &rows {
            let title = self.lines[..at]
                .iter()
                .rfind(|own| own.kind != Kind::Gap)
                .filter(|own| own.kind == Kind::Skipped);
            let own = &self.lines[at];
            let Some(is_sure) =
                title.and_then(|title| prose::holds_figures_of(own.text, title.text))
            else {
                continue;
            };
            let has_room = self.format.side().is_none_or(|side| rows.len() <= side);
            let is_over_rows = self.lines[at + 1..]
                .iter()
                .find(|next| next.kind != Kind::Gap)
                .is_some_and(PageLine::is_filled_row);
            if own.kind == Kind::Row && has_room && (is_over_rows || rows.len() == 1) {
                // An empty row is harmless either way.
                if !self.format.is_square()
                    || own.text.contains(|digit| ('1'..='9').contains(&digit))
                {
                    self.object(at, Unclear::Title);
                }
            } else if is_sure || own.kind == Kind::Row || !own.is_as_long_as(self.width) {
                self.lines[at].kind = Kind::Skipped;
            }
        }
    }

    /// Looks at the outermost rows, which may be a size, a ruler or a title.
    pub(super) fn skip_labels(&mut self) {
        let rows = self.filled_rows();
        let size =
            (1..rows.len().min(3)).find(|&count| self.gives_size(&rows[..count], rows[count]));
        let (size, rows) = rows.split_at(size.unwrap_or(0));
        for &at in size {
            if self.lines[at].kind == Kind::Row && self.foreign(at) == 0 {
                self.object(at, Unclear::Size);
            }
            self.lines[at].kind = Kind::Skipped;
        }
        let [first, .., last] = *rows else { return };
        for at in [first, last] {
            if self.is_ruler(at) {
                self.lines[at].kind = Kind::Skipped;
            } else if self.is_like_a_title(at) {
                self.object(at, Unclear::Title);
            }
        }
    }

    /// Whether the `heads` are like `15 15`, `10,10,5` or `15x15`, and give the size of the rest.
    fn gives_size(&self, heads: &[usize], first_row: usize) -> bool {
        let text = String::from_iter(heads.iter().map(|&at| format!("{} ", self.lines[at].text)));
        if self.format.is_square() || !pattern!(r"^\s*(\d\d?[\s,;x×]+){1,3}$").is_match(&text) {
            return false;
        }
        let figures = Vec::from_iter(
            pattern!(r"\d+")
                .find_iter(&text)
                .filter_map(|figure| figure.as_str().parse::<usize>().ok()),
        );
        let rows = self.lines[first_row..]
            .iter()
            .filter(|own| own.is_row())
            .count();
        figures.starts_with(&[rows, self.width])
            || figures.starts_with(&[self.width, rows])
            || rows == self.width && figures[0] == rows
    }

    /// Whether the line numbers the columns, or letters them.
    fn is_ruler(&mut self, at: usize) -> bool {
        let tokens = pattern!(r"[^\s,;|\[\](){}]+").find_iter(self.lines[at].text);
        let mut labels = Vec::from_iter(tokens.map(|token| token.as_str().to_lowercase()));
        if let [packed] = &labels[..] {
            labels = signs(packed);
        } else if labels.len() == self.width + 1 && labels[0].starts_with(char::is_alphabetic) {
            // A corner may hold a word, over the row numbers.
            labels.remove(0);
        }
        let counts_from = |first: usize| {
            labels.iter().zip(first..).all(|(label, count)| {
                let number =
                    label.trim_start_matches(|sign: char| sign.is_alphabetic() || sign == '_');
                number
                    .parse()
                    .is_ok_and(|number: usize| number == count || number == count % 10)
            })
        };
        let spells = labels
            .iter()
            .zip('a'..)
            .all(|(label, letter)| *label == letter.to_string());
        if labels.len() != self.width
            || self.width < 2
            || !(counts_from(0) || counts_from(1) || spells)
        {
            return false;
        }
        // No such row of Drop7 discs is at rest: its last would burst.
        if self.format.is_square() || self.lines[at].kind == Kind::Fault {
            return true;
        }
        let foreign = self.foreign(at);
        if self.width < SUSPICIOUS || spells && foreign < 2 {
            return false;
        }
        if foreign < 2 || spells && foreign < self.width {
            self.object(at, Unclear::Ruler);
        }
        true
    }

    /// Where any sign can be a tile, a title as long as a row shows itself by a space, by digits
    /// beside letters, or by letters that a board of few colours has nowhere else. The more it is
    /// written like a word, the fewer of those it takes.
    fn is_like_a_title(&self, at: usize) -> bool {
        let foreign = self.foreign(at);
        if self.format.is_square() || self.lines[at].kind != Kind::Row || foreign == 0 {
            return false;
        }
        let text = self.lines[at].text.trim();
        let mut others = self.places_where(|own| own.kind == Kind::Row);
        others.retain(|&other| other != at);
        let cells = others.iter().flat_map(|&other| self.lines[other].cells());
        let tiles = Vec::from_iter(cells.filter(|cell| !is_empty_sign(cell)));
        let has_few_colours = tiles.len() > 3 * BTreeSet::from_iter(&tiles).len();
        let is_only_one_spaced = text.contains(' ')
            && self.grammar == Grammar::Signs
            && !others
                .iter()
                .any(|&other| self.lines[other].text.trim().contains(' '));
        let has_capital = |text: &str| text.contains(char::is_uppercase);
        let has_small = |text: &str| text.contains(char::is_lowercase);
        let is_cased_otherwise = (has_capital(text) && !tiles.iter().any(|tile| has_capital(tile)))
            || (has_small(text) && !tiles.iter().any(|tile| has_small(tile)));
        let is_new_vowel = |cell: &String| {
            "aeiou".contains(&cell.to_lowercase()) && !cell.is_empty() && !self.is_sign(cell, at)
        };
        let own = self.lines[at].cells();
        let is_lone = |cell: &String| {
            !self.is_sign(cell, at) && own.iter().filter(|&other| other == cell).count() == 1
        };
        let is_spelt = own.iter().any(is_new_vowel) && own.iter().any(is_lone);
        // Other games give a meaning to a capital, and have few signs of their own.
        let is_like_a_word = matches!(self.format, Format::Stacked)
            && (is_cased_otherwise || (foreign == 2 && is_spelt));
        let has_new_signs = has_few_colours && (foreign >= 3 || is_like_a_word);
        if text.contains(char::is_alphabetic) {
            is_only_one_spaced || has_new_signs && !text.contains(' ') && !text.contains(DELIMITERS)
        } else {
            has_new_signs
                || tiles
                    .iter()
                    .all(|tile| tile.starts_with(char::is_alphabetic))
        }
    }
}
