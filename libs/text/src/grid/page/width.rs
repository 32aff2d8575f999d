//! What the rows of one text have in common: their width and their signs.

use std::collections::BTreeMap;

use super::Page;
use crate::grid::clean::is_rule;
use crate::grid::grammar::Grammar;

impl Page<'_> {
    /// Finds the width and the alphabet from the lines that are most like rows.
    pub(super) fn measure(&mut self) -> Option<()> {
        let mut votes = BTreeMap::<usize, (usize, usize, usize)>::new();
        for (at, own) in self.lines.iter().enumerate() {
            let count = own.cell_count().unwrap_or(0);
            if count == 0 || is_rule(own.text) {
                continue;
            }
            let is_sentence = self.grammar != Grammar::Words
                && pattern!(r":|[A-Za-z]{3} \w|\w [A-Za-z]{3}").is_match(own.text);
            let (plain, all, lowest) = votes.entry(count).or_default();
            *plain += usize::from(!is_sentence);
            *all += 1;
            *lowest = at;
        }
        let fields = *votes.iter().max_by_key(|&(_, votes)| votes)?.0;
        self.width = self.format.side().unwrap_or(fields);
        if let Grammar::Fields(delimiter) = self.grammar {
            self.cut_margins(fields, delimiter);
        }
        let is_title = |text: &str| {
            self.grammar == Grammar::Places && pattern!("[A-Z][a-z]{3}").is_match(text)
                || text.contains(':')
        };
        for (at, own) in self.lines.iter().enumerate() {
            let fits = own.cell_count() == Some(self.width) || self.grammar == Grammar::Places;
            if fits && !is_title(own.text) {
                for cell in own.cells() {
                    self.alphabet
                        .entry(cell.to_lowercase())
                        .or_default()
                        .insert(at);
                }
            }
        }
        if self.grammar == Grammar::Places && !self.format.is_square() {
            let rows = (0..self.lines.len()).filter(|&at| self.foreign(at) < 3);
            self.width = rows.filter_map(|at| self.lines[at].cell_count()).max()?;
        }
        Some(())
    }

    /// Drops the blank fields that stand outside the board. Most rows have that many `fields`.
    fn cut_margins(&mut self, fields: usize, delimiter: char) {
        let rows = self.lines.iter().filter_map(|own| own.cells.as_ref());
        let rows = Vec::from_iter(rows.filter(|cells| cells.len() == fields));
        let is_used = |x: &usize| rows.iter().any(|row| !row[*x].is_empty());
        let first = (0..fields).find(is_used).unwrap_or(0);
        let end = (0..fields).rfind(is_used).map_or(fields, |last| last + 1);
        // One blank field after rows that have no other is a last delimiter.
        let is_full = || {
            rows.iter()
                .all(|row| !row[..end].iter().any(String::is_empty))
        };
        let margin = match self.format.side() {
            Some(side) if delimiter == '|' && fields == side + 2 => 1,
            Some(side) if end > side && end - first == side => first,
            None if delimiter == '|' => first.min(1),
            _ => 0,
        };
        if !self.format.is_square() {
            let has_closer = end < fields && (delimiter == '|' || end + 1 == fields && is_full());
            self.width = (fields - margin - usize::from(has_closer)).max(1);
        }
        for cells in self.lines.iter_mut().filter_map(|own| own.cells.as_mut()) {
            if cells.iter().take(margin).all(String::is_empty) {
                cells.drain(..margin.min(cells.len()));
            }
            // In a row that spells out its empty cells, a last comma adds no cell.
            let spells = |cell: &String| !cell.is_empty() && self.format.means_empty(cell);
            let blanks = cells.iter().filter(|cell| cell.is_empty()).count();
            if delimiter == ',' && blanks == 1 && cells.iter().any(spells) {
                cells.pop_if(|cell| cell.is_empty());
            }
            while cells.len() > self.width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        }
    }
}
