//! Tells words above a board from a mistyped row. In doubt a line is a row, and so an error.

use super::read_sign;
use super::rows::{CLOSERS, DELIMITERS, OPENERS};
use crate::SIZE;

pub(super) fn is_title(line: &str) -> bool {
    let marks: Vec<char> = line.chars().filter(|&mark| !is_gap(mark)).collect();
    let letters: Vec<char> =
        marks.iter().copied().filter(|&mark| mark.is_alphabetic() && !is_sign(mark)).collect();
    let signs = marks.iter().filter(|&&mark| is_sign(mark)).count();
    if kinds(&letters) < 2 || marks.split(|&mark| !is_sign(mark)).any(could_be_row) {
        return false;
    }
    if !(SIZE - 1..=SIZE + 1).contains(&marks.len()) {
        return letters.len() > signs || letters.len() >= 4;
    }
    // As long as a row, so it must be mostly letters, and varied as a word's are.
    2 * letters.len() > marks.len() && kinds(&letters) >= 3
}

/// Whether signs side by side look more like cells than like a score or a date.
fn could_be_row(signs: &[char]) -> bool {
    let others = signs.iter().filter(|sign| !sign.is_ascii_digit()).count();
    let has_empties = signs.len().is_multiple_of(SIZE) && signs.contains(&'0');
    signs.len() >= SIZE - 1 && (others >= 3 || signs[0] == '0' || has_empties)
}

fn kinds(letters: &[char]) -> usize {
    letters.iter().map(char::to_ascii_lowercase).collect::<std::collections::HashSet<_>>().len()
}

fn is_sign(mark: char) -> bool {
    read_sign(mark.encode_utf8(&mut [0; 4])).is_some()
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || [DELIMITERS, OPENERS, CLOSERS].as_flattened().contains(&mark)
}
