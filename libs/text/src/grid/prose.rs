//! Tells words from a mistyped row. In doubt a line is a row, and so an error.

use std::collections::BTreeSet;

use super::cells::{CLOSERS, Cells, DELIMITERS, OPENERS, Style};
use super::layout::Layout;

/// Whether the line cannot be a row.
pub(super) fn is_prose(line: &str, cells: &Cells, layout: &Layout) -> bool {
    let own = usize::from(cells.style == layout.style && cells.cells.len() == layout.width);
    let is_sign = |cell: &str| layout.is_sign(cell, own);
    let fields: Vec<&str> = match cells.style {
        Style::Packed => line.split_whitespace().collect(),
        _ => cells.cells.iter().map(String::as_str).collect(),
    };
    let words: Vec<&str> = fields
        .iter()
        .copied()
        .filter(|field| longest_word(field) >= 3 && !is_sign(field))
        .collect();
    if fields.len() > 2 && fields.len().abs_diff(layout.width) <= 1 {
        // Fields as many as a row's: words for cells recur, or stand among signs.
        let could_be_cell = |field: &str| {
            is_sign(field) || layout.format.side().is_none() && field.chars().count() == 1
        };
        let signs = fields.iter().filter(|field| !field.is_empty() && could_be_cell(field)).count();
        let is_led_by_words =
            words.first() == fields.first() || cells.style == Style::Packed && words.len() > 1;
        return is_led_by_words
            && (2 * signs < layout.width || words.len() >= 3)
            && BTreeSet::from_iter(&words).len() == words.len();
    }
    let marks: Vec<char> = line.chars().filter(|&mark| !is_gap(mark)).collect();
    let is_sign = |mark: &char| is_sign(mark.encode_utf8(&mut [0; 4]));
    // Signs, a wide gap and then words are a row with a caption.
    let lead = line
        .trim_start()
        .split("  ")
        .take_while(|part| !part.contains(|mark: char| mark.is_alphabetic() && !is_sign(&mark)));
    if lead.flat_map(str::chars).any(|mark| is_sign(&mark)) {
        return false;
    }
    let letters = Vec::from_iter(marks.iter().filter(|mark| mark.is_alphabetic()));
    let foreign = Vec::from_iter(letters.iter().filter(|letter| !is_sign(letter)));
    let kinds = BTreeSet::from_iter(foreign.iter().map(|letter| letter.to_ascii_lowercase())).len();
    let is_row_sized = marks.len().abs_diff(layout.width) <= 1;
    if layout.format.side().is_none() {
        let is_unlike_rows = layout.style != Style::Packed || line.trim().contains([' ', ':']);
        let is_mostly_foreign = 2 * foreign.len() >= letters.len();
        return longest_word(line) >= 3
            && match (is_unlike_rows, is_row_sized) {
                (true, false) => kinds >= 1,
                (true, true) => is_mostly_foreign || kinds >= 2 && marks.len() != layout.width,
                (false, false) => kinds >= 2,
                (false, true) => false,
            };
    }
    let names_a_row =
        ["board", "row", "grid"].iter().any(|word| line.to_lowercase().contains(word));
    let could_be_row = |signs: &[char]| {
        // Rather than a score or a date.
        let others = signs.iter().filter(|sign| !sign.is_ascii_digit() && **sign != '-').count();
        let is_named = names_a_row && signs.len().is_multiple_of(layout.width);
        signs.len() + 1 >= layout.width && (others >= 3 || signs[0] == '0' || is_named)
    };
    if kinds < 2 || marks.split(|mark| !is_sign(mark)).any(could_be_row) {
        return false;
    }
    let is_labelled = line.split_once(':').is_some_and(|(label, _)| longest_word(label) >= 3);
    match is_row_sized {
        _ if is_labelled => true,
        true => {
            2 * foreign.len() > marks.len()
                && kinds >= 3
                && longest_word(line) >= 3
                && !line.contains("..")
        }
        false => longest_word(line) >= 3 || foreign.len() == marks.len() || line.contains(':'),
    }
}

/// The row in a line that has a caption to its right.
pub(super) fn before_caption(line: &str, layout: &Layout) -> Option<Vec<String>> {
    /// No board with a caption is wider.
    const WIDEST: usize = 400;

    let gaps = line
        .char_indices()
        .take(WIDEST)
        .filter(|&(_, sign)| sign == ' ' || DELIMITERS.contains(&sign));
    gaps.map(|(at, _)| (&line[..at], &line[at + 1..])).find_map(|(row, caption)| {
        let word: String = caption
            .trim_start_matches(['<', '-', '#', '/', '(', ' '])
            .chars()
            .take_while(|sign| sign.is_alphabetic())
            .collect();
        let is_word = word.len() >= 3
            && !layout.is_sign(&word, 0)
            && word.chars().any(|letter| !layout.is_sign(&letter.to_string(), 0));
        let row = is_word.then(|| layout.split(row))?;
        (row.cells.len() == layout.width && row.cells.iter().all(|cell| layout.is_sign(cell, 0)))
            .then_some(row.cells)
    })
}

pub(super) fn longest_word(text: &str) -> usize {
    text.split(|sign: char| !sign.is_alphabetic())
        .map(|word| word.chars().count())
        .max()
        .unwrap_or(0)
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || [DELIMITERS, OPENERS, CLOSERS].as_flattened().contains(&mark)
}
