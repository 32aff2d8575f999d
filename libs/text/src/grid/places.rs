//! Rows in which a space is an empty cell, so that only a sign's place tells its column.

use super::grammar::inside_frame;
use super::{Format, Unclear};

/// No board is this large, and padding one could take gigabytes.
const MOST_CELLS: usize = 1 << 16;

/// The cells of each line. `None` unless the spaces look like empty cells.
pub(super) fn cells(lines: &[&str], format: Format) -> Option<Result<Vec<Vec<String>>, Unclear>> {
    let lines = Vec::from_iter(
        lines
            .iter()
            .map(|line| Vec::from_iter(inside_frame(line).chars())),
    );
    let places = |line: &Vec<char>| Vec::from_iter((0..line.len()).filter(|&at| line[at] != ' '));
    let rows = Vec::from_iter(lines.iter().map(places));
    let all = || rows.iter().flatten().copied();
    let first = all().min()?;
    let stride = all()
        .fold(0, |stride, at| common_divisor(stride, at - first))
        .max(1);
    let span = (all().max()? - first) / stride + 1;
    let width = format.side().unwrap_or(span);
    let short_rows = rows.iter().filter(|row| row.len() < width).count();
    let has_holes = rows.iter().any(|row| {
        row.last()
            .is_some_and(|last| last - first != stride * (row.len() - 1))
    });
    let length = lines[0].len();
    let is_padded = lines.iter().all(|line| line.len() == length);
    // One short row, with no space where a cell would be, is more likely a slip.
    let is_ragged = !format.is_square() && short_rows > 1;
    let ends_blank = is_padded && lines.iter().any(|line| line.last() == Some(&' '));
    if short_rows == 0
        || !(has_holes || is_ragged || ends_blank)
        || lines.len() * width > MOST_CELLS
    {
        return None;
    }
    let (start, stride) = match (length + 1) / width {
        _ if span == width => (first, stride),
        stride @ 1..=4 if is_padded && length <= stride * width + stride / 2 => {
            (first % stride, stride)
        }
        _ => return Some(Err(Unclear::Spaces)),
    };
    if all().any(|at| (at - start) % stride != 0 || (at - start) / stride >= width) {
        return Some(Err(Unclear::Spaces));
    }
    let cell = |line: &Vec<char>, x: usize| match line.get(start + x * stride) {
        None | Some(' ') => String::new(),
        Some(sign) => sign.to_string(),
    };
    let cells = Vec::from_iter(
        lines
            .iter()
            .map(|line| Vec::from_iter((0..width).map(|x| cell(line, x)))),
    );
    // Tiles rest on others and leave no column empty, so such a gap is only for the eye.
    let is_stacked = |x: usize| cells.iter().is_sorted_by_key(|row| !row[x].is_empty());
    let is_used = |x: usize| cells.iter().any(|row| !row[x].is_empty());
    let fits = match format {
        Format::Square(..) => true,
        Format::Stacked => (0..width).all(|x| is_used(x) && is_stacked(x)),
        Format::Free => (0..width).all(is_used),
    };
    fits.then_some(Ok(cells))
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
