//! Sorts lines into rows and others, and checks that the rows are one board.

use super::cells::{Cells, Style, is_empty_sign};
use super::clean::is_rule;
use super::layout::Layout;
use super::{Block, Format, Line, Unclear, labels, prose, spacing};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Blank or ruled.
    Gap,
    /// It cannot be a row.
    Skipped,
    Row,
    /// A row only if it is mistyped, or if spaces are cells.
    Doubtful,
}

struct Sorted<'a> {
    line: &'a Line,
    kind: Kind,
    cells: Cells,
}

impl Sorted<'_> {
    fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row | Kind::Doubtful)
    }

    /// A spreadsheet's row with nothing in it.
    fn is_blank_row(&self) -> bool {
        self.is_row() && self.cells.cells.iter().all(String::is_empty)
    }

    fn is_filled_row(&self) -> bool {
        self.is_row() && !self.is_blank_row()
    }
}

pub(super) fn find(lines: &[Line], layout: &Layout) -> Result<Block, Unclear> {
    let mut lines: Vec<Sorted<'_>> = lines.iter().map(|line| sort(line, layout)).collect();
    skip_headed_figures(&mut lines, layout)?;
    skip_labels(&mut lines, layout)?;
    drop_spare_rows(&mut lines, layout);
    read_spaces(&mut lines, layout)?;
    skip_around_full_board(&mut lines, layout);
    skip_heading_set_apart(&mut lines, layout);
    check_is_one_board(&lines, layout)?;
    let mut block = Block::default();
    for Sorted { line, kind, cells: Cells { cells, .. } } in lines {
        match (kind, layout.format.side()) {
            (Kind::Gap, _) => {}
            (Kind::Skipped, _) => block.skipped.push(line.number),
            // Several rows typed without a break, as in the 49-digit form.
            (_, Some(side)) if cells.len() >= 2 * side => {
                block.rows.extend(cells.chunks(side).map(Vec::from))
            }
            _ => block.rows.push(cells),
        }
    }
    block.skipped.dedup();
    Ok(block)
}

fn sort<'a>(line: &'a Line, layout: &Layout) -> Sorted<'a> {
    let mut cells = layout.split(&line.text);
    let is_wide = cells.cells.len() == layout.width;
    let is_blank = cells.cells.iter().all(String::is_empty);
    let is_plain = is_wide && layout.foreign(&cells) == 0;
    let kind = if is_rule(&line.text) || is_blank && !is_wide {
        Kind::Gap
    } else if is_plain {
        Kind::Row
    } else if let Some(row) =
        prose::before_caption(&line.text, layout).or_else(|| after_name(&line.text, layout))
    {
        cells.cells = row;
        Kind::Row
    } else if prose::is_prose(&line.text, &cells, layout) {
        Kind::Skipped
    } else {
        if is_wide && layout.format.side().is_none() { Kind::Row } else { Kind::Doubtful }
    };
    Sorted { line, kind, cells }
}

/// A whole board after its name, as in `board: 0000…`.
fn after_name(line: &str, layout: &Layout) -> Option<Vec<String>> {
    let (side, cells) = (layout.format.side()?, layout.split(line.split_once([':', '='])?.1).cells);
    (cells.len() == side * side && cells.iter().all(|cell| layout.is_sign(cell, 0)))
        .then_some(cells)
}

/// Skips the figures under headings like `Level,Score,Next`.
fn skip_headed_figures(lines: &mut [Sorted<'_>], layout: &Layout) -> Result<(), Unclear> {
    let filled =
        |line: &Sorted<'_>| Vec::from_iter(line.cells.cells.iter().map(|cell| !cell.is_empty()));
    for at in 1..lines.len() {
        let (heading, figures) = (&lines[at - 1], &lines[at]);
        let words = heading
            .cells
            .cells
            .iter()
            .filter(|cell| cell.len() > 2 && cell.starts_with(char::is_alphabetic));
        let count = filled(heading).into_iter().filter(|&is_filled| is_filled).count();
        let is_heading = heading.kind == Kind::Skipped
            && (2..layout.width).contains(&count)
            && words.count() == count;
        if is_heading && figures.is_row() && filled(heading) == filled(figures) {
            let stands_apart = lines.get(at + 1).is_none_or(|next| !next.is_filled_row());
            if !stands_apart && layout.foreign(&figures.cells) == 0 {
                return Err(Unclear::Title(figures.line.number));
            }
            lines[at].kind = Kind::Skipped;
        }
    }
    Ok(())
}

/// Looks at the outermost rows, which may be a size line, a ruler or a title.
fn skip_labels(lines: &mut [Sorted<'_>], layout: &Layout) -> Result<(), Unclear> {
    let mut rows: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].is_filled_row()).collect();
    let mut figures = Vec::new();
    for count in 1..rows.len().min(3) {
        let Some(more) = labels::size_figures(&lines[rows[count - 1]].line.text) else { break };
        figures.extend(more);
        let below = lines[rows[count]..].iter().filter(|line| line.is_row()).count();
        if layout.format.side().is_none() && labels::gives_size(&figures, below, layout.width) {
            let top = &lines[rows[0]];
            if top.kind == Kind::Row
                && top.cells.style == layout.style
                && layout.foreign(&top.cells) == 0
            {
                return Err(Unclear::Size(top.line.number));
            }
            rows.drain(..count).for_each(|at| lines[at].kind = Kind::Skipped);
            break;
        }
    }
    let ends = if rows.len() > 1 { vec![rows[0], rows[rows.len() - 1]] } else { Vec::new() };
    for at in ends {
        if labels::is_ruler(lines[at].line, layout)? {
            lines[at].kind = Kind::Skipped;
        } else if layout.format.side().is_none() && is_title(&lines[at], lines, layout) {
            return Err(Unclear::Title(lines[at].line.number));
        }
    }
    Ok(())
}

/// A word as long as a row shows itself by a space, or by letters that a board of few colours has
/// nowhere else.
fn is_title(line: &Sorted<'_>, lines: &[Sorted<'_>], layout: &Layout) -> bool {
    let others =
        lines.iter().filter(|other| other.kind == Kind::Row && !std::ptr::eq(*other, line));
    let is_spaced = |line: &Sorted<'_>| line.line.text.trim().contains(' ');
    let tiles = Vec::from_iter(
        others.clone().flat_map(|other| &other.cells.cells).filter(|cell| !is_empty_sign(cell)),
    );
    let has_few_colours = tiles.len() > 3 * std::collections::BTreeSet::from_iter(&tiles).len();
    let foreign = layout.foreign(&line.cells);
    let is_number = |cell: &String| cell.parse::<u8>().is_ok();
    if line.kind == Kind::Row && line.cells.cells.iter().all(is_number) && foreign > 0 {
        // Figures beside rows of letters.
        return others.clone().any(|other| {
            other.cells.cells.iter().all(|cell| cell.starts_with(char::is_alphabetic))
        });
    }
    line.kind == Kind::Row
        && line.cells.style == Style::Packed
        && line.line.text.contains(char::is_alphabetic)
        && (foreign >= 3 && has_few_colours
            || foreign >= 1 && is_spaced(line) && !others.clone().any(is_spaced))
}

/// Blank rows are a spreadsheet's spare ones, unless they are the board's own.
fn drop_spare_rows(lines: &mut [Sorted<'_>], layout: &Layout) {
    let (first, last) = (
        lines.iter().position(Sorted::is_filled_row),
        lines.iter().rposition(Sorted::is_filled_row),
    );
    let (Some(first), Some(last)) = (first, last) else { return };
    let title = lines[..first].iter().rposition(|line| line.kind == Kind::Skipped);
    let rows = lines.iter().filter(|line| line.is_row()).count();
    let uses_dashes = lines[first..=last].iter().any(|line| {
        line.is_row()
            && line
                .cells
                .cells
                .iter()
                .any(|cell| cell.starts_with(['-', '_']) && is_empty_sign(cell))
    });
    for (at, line) in lines.iter_mut().enumerate() {
        let is_spare = match layout.format {
            Format::Square(side, _) => rows != side && (at > last || at < first || rows > side),
            // One blank row sets a title apart.
            _ if at < first => title.is_some_and(|title| at <= title + 1),
            Format::Stacked => true,
            Format::Free => at > last,
        };
        if line.is_blank_row() && is_spare {
            line.kind = Kind::Gap;
        }
        // Over tiles, a line of dashes is an empty row if that is how the board writes them.
        let is_dashes = is_rule(&line.line.text)
            && line.cells.cells.len() == layout.width
            && layout.foreign(&line.cells) == 0;
        if is_dashes && uses_dashes && at < first && layout.format.side().is_none() {
            line.kind = Kind::Row;
        }
    }
}

fn read_spaces(lines: &mut [Sorted<'_>], layout: &Layout) -> Result<(), Unclear> {
    let mut rows: Vec<&mut Sorted<'_>> = lines.iter_mut().filter(|line| line.is_row()).collect();
    let texts: Vec<&str> = rows.iter().map(|row| &*row.line.text).collect();
    let is_drawn = |cell: &String| {
        cell.chars().count() == 1
            && !is_empty_sign(cell)
            && (cell != "0" || layout.format.side().is_none())
    };
    let is_bare = |row: &&mut Sorted<'_>| {
        matches!(row.cells.style, Style::Spaces | Style::Packed)
            && row.cells.cells.iter().all(is_drawn)
    };
    let is_short = |row: &&mut Sorted<'_>| row.cells.cells.len() < layout.width;
    // Signs that no other row has make a short line more likely a heading.
    let is_strange = |row: &&mut Sorted<'_>| {
        layout.format.side().is_none()
            && row.kind == Kind::Doubtful
            && layout.foreign(&row.cells) > 1
    };
    if !(rows.iter().all(is_bare) && rows.iter().any(is_short)) || rows.iter().any(is_strange) {
        let is_doubled = layout
            .format
            .side()
            .is_none_or(|side| rows.iter().any(|row| row.cells.cells.len() >= 2 * side));
        let is_whole = rows.iter().all(|row| {
            row.cells.cells.len() != layout.width
                || layout.split(&row.line.text).cells.len() == layout.width
        });
        return if is_doubled && is_whole && spacing::are_side_by_side(&texts) {
            Err(Unclear::SideBySide)
        } else {
            Ok(())
        };
    }
    for (row, cells) in
        rows.iter_mut().zip(spacing::by_position(&texts, layout.width)?.into_iter().flatten())
    {
        (row.kind, row.cells.cells) = (Kind::Row, cells);
    }
    Ok(())
}

/// A board that has all its rows leaves no room for the lines around it to be more.
fn skip_around_full_board(lines: &mut [Sorted<'_>], layout: &Layout) {
    let good: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].kind == Kind::Row).collect();
    if layout.format.side() == Some(good.len()) {
        let inside = good[0]..=good[good.len() - 1];
        for (at, line) in
            lines.iter_mut().enumerate().filter(|(_, line)| line.kind == Kind::Doubtful)
        {
            let is_row_sized = line.cells.cells.len().abs_diff(layout.width) <= 1;
            if !inside.contains(&at) && !is_row_sized {
                line.kind = Kind::Skipped;
            }
        }
    }
}

/// Any sign can be a tile, so a heading may show itself only by its length and the gap under it.
fn skip_heading_set_apart(lines: &mut [Sorted<'_>], layout: &Layout) {
    let first = lines.iter().position(Sorted::is_row).filter(|_| layout.format.side().is_none());
    if let Some([heading, gap, rest @ ..]) = first.map(|first| &mut lines[first..])
        && heading.kind == Kind::Doubtful
        && heading.cells.cells.len().abs_diff(layout.width) > 1
        && gap.kind == Kind::Gap
        && rest.windows(2).any(|pair| pair.iter().all(Sorted::is_row))
    {
        heading.kind = Kind::Skipped;
    }
}

fn check_is_one_board(lines: &[Sorted<'_>], layout: &Layout) -> Result<(), Unclear> {
    let (first, last) = (
        lines.iter().position(Sorted::is_filled_row),
        lines.iter().rposition(Sorted::is_filled_row),
    );
    let (Some(first), Some(last)) = (first, last) else { return Ok(()) };
    let is_empty_row = |line: &&Sorted<'_>| line.cells.cells == vec![""; layout.width];
    let empty_cells = layout.width * lines[..first].iter().filter(is_empty_row).count();
    let lines = &lines[first..=last];
    if let Some(text) = lines.iter().position(|line| line.kind == Kind::Skipped) {
        let next = lines[text..].iter().find(|line| line.is_row()).expect("the last is a row");
        return Err(Unclear::SeveralBoards(next.line.number));
    }
    // A stray blank line, or one after every row, parts no boards.
    let groups = lines.split(|line| line.kind == Kind::Gap);
    let tall: Vec<&[Sorted<'_>]> = groups
        .filter(|group| {
            group.len() > 1 || group.iter().any(|line| line.cells.cells.len() >= 2 * layout.width)
        })
        .collect();
    let cells: usize =
        lines.iter().filter(|line| line.is_row()).map(|line| line.cells.cells.len()).sum();
    // Nor does any gap among just the rows that fill a frame.
    let fills_frame = |side: usize| (cells..=cells + empty_cells).contains(&(side * side));
    match tall[..] {
        [_, second, ..] if !layout.format.side().is_some_and(fills_frame) => {
            Err(Unclear::SeveralBoards(second[0].line.number))
        }
        _ => Ok(()),
    }
}
