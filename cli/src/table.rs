//! Figures in columns.

use comfy_table::{CellAlignment, Row, Table, presets};

/// `rows` under `headings`, of which there may be none. The columns numbered in `words`, from 0, are
/// set left, and the others right. Each line ends with a line feed.
pub(crate) fn table(
    headings: &[&str],
    words: &[usize],
    rows: impl IntoIterator<Item = impl Into<Row>>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    if !headings.is_empty() {
        table.set_header(headings);
    }
    table.add_rows(rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if !words.contains(&at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
