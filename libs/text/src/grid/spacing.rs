//! Rows in which a space is an empty cell, so that only a sign's place tells its column.

use super::Unclear;
use super::clean::inside_frame;

/// The cells of each line, if the spaces in them stand for empty cells.
pub(super) fn by_position(
    lines: &[&str],
    width: usize,
) -> Result<Option<Vec<Vec<String>>>, Unclear> {
    let lines: Vec<Vec<char>> =
        lines.iter().map(|line| inside_frame(line).unwrap_or(line).chars().collect()).collect();
    let places = |line: &Vec<char>| Vec::from_iter((0..line.len()).filter(|&at| line[at] != ' '));
    let rows: Vec<Vec<usize>> = lines.iter().map(places).filter(|row| !row.is_empty()).collect();
    let all = || rows.iter().flatten().copied();
    let (Some(first), Some(last)) = (all().min(), all().max()) else { return Ok(None) };
    let stride = all().fold(0, |stride, at| common_divisor(stride, at - first)).max(1);
    // No board is this large, and padding it could take gigabytes.
    if lines.len() * width > 1 << 16 {
        return Ok(None);
    }
    let is_padded = lines.iter().all(|line| line.len() == lines[0].len());
    let has_holes = rows.iter().any(|row| row[row.len() - 1] - first != stride * (row.len() - 1));
    let ends_blank =
        lines.iter().any(|line| line.len() > last && line[last] == ' ' || line.len() > last + 1);
    // With no space where a cell would be, a short row is a slip.
    if !(has_holes || is_padded && ends_blank) {
        return Ok(None);
    }
    let (start, stride) = match (lines[0].len() + 1) / width {
        _ if (last - first) / stride + 1 == width => (first, stride),
        stride @ 1..=4 if is_padded && lines[0].len() <= stride * width + stride / 2 => {
            (first % stride, stride)
        }
        _ => return Err(Unclear::Spaces),
    };
    if all().any(|at| (at - start) % stride != 0 || (at - start) / stride >= width) {
        return Err(Unclear::Spaces);
    }
    let cell = |line: &Vec<char>, x: usize| {
        line.get(start + x * stride).filter(|&&sign| sign != ' ').map(char::to_string)
    };
    Ok(Some(
        lines
            .iter()
            .map(|line| (0..width).map(|x| cell(line, x).unwrap_or_default()).collect())
            .collect(),
    ))
}

/// Whether every line has one gap far wider than its others.
pub(super) fn are_side_by_side(lines: &[&str]) -> bool {
    let has_wide_gap = |line: &&str| {
        let gaps = line.trim().split(|sign| sign != ' ').map(str::len).filter(|&gap| gap > 0);
        let (widest, wide) =
            (gaps.clone().max().unwrap_or(0), gaps.clone().filter(|&gap| gap >= 3).count());
        widest >= 3 && wide == 1 && line.chars().filter(|&sign| sign != ' ').count() >= 6
    };
    lines.len() > 1 && lines.iter().all(has_wide_gap)
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
