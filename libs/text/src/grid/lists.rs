//! Gives each row a line of its own, where a list or a slash holds several.

use super::cells::{self, CLOSERS, DELIMITERS, OPENERS, Style};
use super::{Format, Line};

pub(super) fn split(lines: Vec<Line>, format: Format) -> Vec<Line> {
    let is_alone = lines.iter().filter(|line| !line.text.trim().is_empty()).count() == 1;
    let mut rows = Vec::new();
    for Line { number, text } in unfolded(lines) {
        for part in at_brackets(&text) {
            let parts = sized(part).or_else(|| at_slashes(part, format, is_alone));
            let parts = parts.or_else(|| listed_rows(part, format)).unwrap_or(vec![part.into()]);
            rows.extend(parts.into_iter().map(|text| Line { number, text }));
        }
    }
    rows
}

/// Puts a list back on one line if it was printed with an item on each, as indented JSON is.
fn unfolded(lines: Vec<Line>) -> Vec<Line> {
    let (mut unfolded, mut is_in_list) = (Vec::<Line>::new(), false);
    for line in lines {
        let item = line.text.trim().trim_end_matches(',');
        let is_cell = item.chars().count() == 1
            || cells::split(&format!("{item} 1"), false).style == Style::Spaces;
        is_in_list &=
            is_cell && !item.contains(' ') && !item.contains(OPENERS) && !item.contains(CLOSERS);
        match unfolded.last_mut().filter(|_| is_in_list) {
            Some(list) => list.text.push_str(line.text.trim()),
            None => {
                is_in_list = item.ends_with(OPENERS);
                unfolded.push(line);
            }
        }
    }
    unfolded
}

/// Cuts a line at the brackets around its rows. The end of a list of rows leaves a blank line.
fn at_brackets(line: &str) -> Vec<&str> {
    let Some(first) = line.find(OPENERS).or(line.find(CLOSERS)) else { return vec![line] };
    let (name, list) = line.split_at(first);
    let is_named =
        name.trim_end().ends_with(['=', ':']) || name.ends_with("array") || list.starts_with("[]");
    let only_closes = list.starts_with(CLOSERS)
        && list.trim_matches(|sign| CLOSERS.contains(&sign) || ",; ".contains(sign)).is_empty();
    // Brackets round some cells and not others mean something, and so they stay.
    let marks_a_cell = |inside: &str| {
        inside.split_once(CLOSERS).is_some_and(|(cell, after)| {
            cell.trim().chars().count() == 1 && !after.trim().is_empty()
        })
    };
    let is_list = (name.trim().is_empty() || is_named || only_closes)
        && !list.split(OPENERS).any(marks_a_cell);
    if !is_list || cells::bracketed(line).is_some() {
        return vec![line];
    }
    let start =
        line.find('=').filter(|_| is_named).map_or(if is_named { first } else { 0 }, |at| at + 1);
    let mut parts = Vec::new();
    for part in line[start..].split(OPENERS) {
        let pieces: Vec<&str> = part.split(CLOSERS).collect();
        let filled = pieces.iter().filter(|piece| !matches!(piece.trim(), "" | "," | ";"));
        // Beside the rows, an object may have other fields.
        parts.extend(filled.map(|&piece| {
            if piece.contains(':') { piece.trim_matches([',', ' ']) } else { piece }
        }));
        parts.extend((pieces.len() > 2).then_some(""));
    }
    parts
}

fn at_slashes(line: &str, format: Format, is_alone: bool) -> Option<Vec<String>> {
    let rows = line.rsplit([':', '=']).next().filter(|rows| rows.contains('/'))?;
    let parts: Vec<&str> = rows.split('/').filter(|part| !part.trim().is_empty()).collect();
    let widths: Vec<usize> =
        parts.iter().map(|part| cells::split(part, false).cells.len()).collect();
    let is_board = match format {
        Format::Square(side, is_sign) => {
            let signs = |part: &&str| {
                cells::split(part, false).cells.iter().filter(|cell| is_sign(cell)).count()
            };
            parts.iter().any(|part| signs(part) + 1 >= side)
        }
        _ => widths.iter().all(|&width| width > 2 && width == widths[0]),
    };
    (is_alone || is_board).then(|| parts.into_iter().map(String::from).collect())
}

/// A size and then every cell, as in `5x5c3:3,3,2,…`, the game ID of Simon Tatham's puzzles.
fn sized(line: &str) -> Option<Vec<String>> {
    let (head, body) = line.trim().split_once(':')?;
    let (width, rest) = head.split_once('x')?;
    let height = rest.split(|sign: char| !sign.is_ascii_digit()).next()?;
    let (width, height): (usize, usize) = (width.parse().ok()?, height.parse().ok()?);
    let cells = cells::split(body, false).cells;
    let fits = width > 0 && width.checked_mul(height) == Some(cells.len());
    fits.then(|| cells.chunks(width).map(|row| row.join(",")).collect())
}

/// Packed rows one after another, as in `"..55...", ".1*266."`.
fn listed_rows(line: &str, format: Format) -> Option<Vec<String>> {
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| line.contains(delimiter))?;
    let fields: Vec<&str> =
        line.split(delimiter).map(str::trim).filter(|field| !field.is_empty()).collect();
    let is_row = |field: &&str| match format {
        Format::Square(side, is_sign) => {
            field.chars().filter(|sign| is_sign(&sign.to_string())).count() + 2 >= side
                && !is_sign(field)
        }
        _ => field.len() > 2 && field.len() == fields[0].len() && !super::layout::is_colour(field),
    };
    let is_list =
        fields.len() > 1 && fields.iter().all(|field| is_row(field) && !field.contains(' '));
    let is_cell = |field: &&str| cells::split(&format!("{field} 1"), false).style == Style::Spaces;
    (is_list && !fields.iter().any(is_cell)).then(|| fields.into_iter().map(String::from).collect())
}
