//! Tells words from a mistyped row. In doubt a line is a row, and so an error.

use std::collections::BTreeSet;

use super::grammar::{DELIMITERS, signs};

/// The names of figures that games print beside a board.
const FIGURES: &str = "score|points|best|total|time|moves?|level|next|seed|date";

fn names_a_figure(line: &str) -> bool {
    pattern!(&format!(r"(?i)\b({FIGURES})\b")).is_match(line)
}

/// Where the first word starts: three letters or more, of which one is no sign.
pub(super) fn first_word(line: &str, is_sign: &dyn Fn(&str) -> bool) -> Option<usize> {
    let is_word = |word: &&str| {
        word.chars().count() > 2
            && !is_sign(word)
            && !signs(word).iter().all(|letter| is_sign(letter))
    };
    let word = line
        .split(|sign: char| !sign.is_alphabetic())
        .find(is_word)?;
    line.find(word)
}

/// Whether a line is a title or a footer, beside rows of `width` cells.
pub(super) fn is_prose(line: &str, width: usize, is_sign: &dyn Fn(&str) -> bool) -> bool {
    let Some(word) = first_word(line, is_sign) else {
        return false;
    };
    // Only bullets, short words, and a number or a date may come first.
    let lead = pattern!(
        r"^[\s|,;]*([#>*=/-]{1,4} |[#/\[(]+)?(\d[\d:/-]*[a-z]{0,2}[.)]? )?([A-Za-z]{1,2}\d*[ .-]+)*[\[(]?$"
    );
    // A figure with its name, or a date, is no row, however long.
    let rest = pattern!(&format!(
        r"(?i)\b({FIGURES})[ :=]*[\d,]+( |$)|\d+-\d\d-\d\d"
    ))
    .replace_all(line, " ");
    let is_row = |token: &str| {
        token.chars().count() + 1 >= width.max(4) && signs(token).iter().all(|sign| is_sign(sign))
    };
    let mut tokens = rest.split(|sign: char| " :=".contains(sign) || DELIMITERS.contains(&sign));
    let cells = tokens
        .clone()
        .filter(|token| token.chars().count() == 1)
        .count();
    if !lead.is_match(&line[..word]) || tokens.any(is_row) || cells + 1 >= width.max(3) {
        return false;
    }
    let marks = signs(line);
    let foreign = Vec::from_iter(
        marks
            .iter()
            .filter(|mark| mark.starts_with(char::is_alphabetic) && !is_sign(mark)),
    );
    let kinds = BTreeSet::from_iter(foreign.iter().map(|letter| letter.to_lowercase())).len();
    if line.contains(':') || line.contains(DELIMITERS) {
        true
    } else if marks.len() > width + 1 || line.trim().contains(' ') && names_a_figure(line) {
        kinds >= 2
    } else {
        kinds >= 3 && (2 * foreign.len() > marks.len() || line.trim().contains(' '))
    }
}

/// Whether `line` may be the figures that the `title` above it names, as under `Score:` or
/// `Level,Next`. If so, whether the title surely names a figure.
pub(super) fn holds_figures_of(line: &str, title: &str) -> Option<bool> {
    let is_bare = !pattern!(r"(?i)\d|board|grid|position|state|puzzle|rows|layout").is_match(title);
    let is_sure = names_a_figure(title);
    let names = pattern!(r"[^\s,;|:]+").find_iter(title).count();
    let figures = pattern!(r"\d+(,\d{3})*").find_iter(line).count();
    let fits = pattern!(r"^[\d\s,;|]+$").is_match(line) && (1..=names).contains(&figures);
    (is_bare && fits && (is_sure || title.trim_end().ends_with(':'))).then_some(is_sure)
}
