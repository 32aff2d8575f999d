//! Where the board begins and ends, and that there is only one.

use super::{Kind, Page, PageLine};
use crate::grid::grammar::{Grammar, is_empty_sign, signs};
use crate::grid::{Format, Unclear};

impl Page<'_> {
    /// Sets aside a spreadsheet's spare rows, and lines for which the board leaves no room.
    pub(super) fn skip_spare_lines(&mut self) {
        let filled = self.filled_rows();
        let (Some(&first), Some(&last)) = (filled.first(), filled.last()) else {
            return;
        };
        let title = self.lines[..first]
            .iter()
            .rposition(|own| own.kind == Kind::Skipped);
        let rows = self.lines.iter().filter(|own| own.is_row()).count();
        let sound = self.places_where(|own| own.kind == Kind::Row);
        let is_dash = |cell: &String| cell.starts_with(['-', '_']) && is_empty_sign(cell);
        let uses_dashes = sound
            .iter()
            .flat_map(|&at| self.lines[at].cells())
            .any(is_dash);
        // Any sign can be a tile, so a heading may show itself only by its length and the gap under it.
        let is_set_apart = filled.len() > 2 && filled[1] > first + 1 && filled[2] == filled[1] + 1;
        for (at, own) in self.lines.iter_mut().enumerate() {
            let is_spare = match self.format {
                Format::Square(side, _) => rows != side && (at > last || at < first || rows > side),
                // One blank row sets a title apart.
                _ if at < first => title.is_some_and(|title| at <= title + 1),
                Format::Stacked => true,
                Format::Free => at > last,
            };
            let is_outside = match self.format.side() {
                Some(side) => sound.len() == side && !(sound[0]..sound[side - 1]).contains(&at),
                None => at == first && is_set_apart,
            };
            let is_dashes = own.cell_count() == Some(self.width) && own.cells().iter().all(is_dash);
            if own.is_row() && !own.is_filled_row() && is_spare {
                own.kind = Kind::Gap;
            } else if own.kind == Kind::Fault && is_outside && !own.is_as_long_as(self.width) {
                own.kind = Kind::Skipped;
            } else if is_dashes && uses_dashes && at < first && !self.format.is_square() {
                // Over tiles, it is an empty row if that is how the board writes them.
                own.kind = Kind::Row;
            }
        }
    }

    pub(super) fn check_is_one_board(&mut self) {
        let rows = self.filled_rows();
        let [first, .., last] = rows[..] else { return };
        if let Some(text) = (first..last).find(|&at| self.lines[at].kind == Kind::Skipped) {
            let next = rows[rows.partition_point(|&at| at < text)];
            self.object(next, Unclear::SeveralBoards);
        }
        // A stray blank line, or one after every row, parts no boards. Nor does any in a full frame.
        let is_joined = |&a: &usize, &b: &usize| (a..b).all(|at| self.lines[at].kind != Kind::Gap);
        let second = rows
            .chunk_by(is_joined)
            .filter(|group| group.len() > 1)
            .nth(1);
        let is_empty_row = |own: &&PageLine<'_>| own.cells == Some(vec![String::new(); self.width]);
        let height = rows.len() + self.lines[..first].iter().filter(is_empty_row).count();
        let fills_frame = self
            .format
            .side()
            .is_some_and(|side| (rows.len()..=height).contains(&side));
        if let Some(second) = second.filter(|_| !fills_frame) {
            self.object(second[0], Unclear::SeveralBoards);
        }
        let has_one_wide_gap = |&at: &usize| {
            let text = self.lines[at].text.trim();
            pattern!(" {3,}").find_iter(text).count() == 1 && signs(text).len() >= 6
        };
        let is_double = |&at: &usize| self.lines[at].cell_count() >= Some(2 * self.width);
        let may_be_spaced =
            !self.format.is_square() && matches!(self.grammar, Grammar::Signs | Grammar::Words);
        if rows
            .iter()
            .all(|at| is_double(at) || may_be_spaced && has_one_wide_gap(at))
        {
            let is_whole =
                |&at: &usize| self.lines[at].cell_count() == Some(self.width * self.width);
            match rows.iter().all(is_whole) {
                true => self.object(rows[1], Unclear::SeveralBoards),
                false => self.doubt = Some(Unclear::SideBySide),
            }
        }
    }
}
