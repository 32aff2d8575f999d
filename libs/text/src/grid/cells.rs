//! Splits one line into cells.

pub(super) const OPENERS: [char; 4] = ['[', '{', '(', '<'];
pub(super) const CLOSERS: [char; 4] = [']', '}', ')', '>'];
pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// What sets a line's cells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Brackets,
    Delimiter(char),
    Spaces,
    /// Nothing: each sign is a cell.
    Packed,
}

#[derive(Clone, Debug)]
pub(super) struct Cells {
    pub(super) cells: Vec<String>,
    pub(super) style: Style,
}

/// Whether a cell is one of the usual ways to write an empty one. What a number means is for the
/// game to say.
pub fn is_empty_sign(cell: &str) -> bool {
    const WORDS: [&str; 9] =
        ["none", "null", "nil", "nan", "na", "undefined", "empty", "blank", "nothing"];
    cell.chars().all(|sign| ".-_·∙⋅".contains(sign))
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A number as programs print one, if it is whole: `5`, `-1`, `5.`, `5.0` or `5.000e+00`.
pub(super) fn whole_number(token: &str) -> Option<i64> {
    let starts_with_digit =
        token.trim_start_matches('-').starts_with(|sign: char| sign.is_ascii_digit());
    // A colour such as 14e902 is no number.
    let is_plain = !token.contains(['e', 'E']) || token.contains(['+', '.']);
    let number: f64 = token.parse().ok().filter(|_| starts_with_digit && is_plain)?;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

/// `has_words` says that spaces set cells apart even where they are longer than one sign.
pub(super) fn split(line: &str, has_words: bool) -> Cells {
    if let Some(cells) = bracketed(line) {
        return Cells { cells: cells.into_iter().map(cell).collect(), style: Style::Brackets };
    }
    let line = super::clean::inside_frame(line).unwrap_or(line);
    // A packed row may be indented with a tab, or stand alone in a spreadsheet's first column.
    let bare = line.trim().trim_end_matches(DELIMITERS);
    let is_alone = !bare.contains(DELIMITERS) && bare.chars().count() > 2 && !is_one_cell(bare);
    if let Some(delimiter) = DELIMITERS.into_iter().find(|&mark| !is_alone && line.contains(mark)) {
        let cells = line.split(delimiter).map(cell).collect();
        return Cells { cells, style: Style::Delimiter(delimiter) };
    }
    let tokens: Vec<&str> = bare.split_whitespace().collect();
    let is_cell = |token: &&str| token.chars().count() == 1 || is_one_cell(token);
    if tokens.len() > 1 && (has_words || tokens.iter().all(is_cell)) {
        return Cells { cells: tokens.into_iter().map(cell).collect(), style: Style::Spaces };
    }
    Cells { cells: tokens.concat().chars().map(String::from).collect(), style: Style::Packed }
}

/// Whether a token of several signs can only be one cell.
fn is_one_cell(token: &str) -> bool {
    let unsigned = token.trim_start_matches('-');
    let is_short = unsigned.find(['.', 'e', 'E']).unwrap_or(unsigned.len()) == 1;
    is_short && whole_number(token).is_some()
        || token.starts_with(char::is_alphabetic) && is_empty_sign(token)
}

fn cell(field: &str) -> String {
    let field = field.trim();
    whole_number(field)
        .filter(|_| field.contains(['.', '+']))
        .map_or(field.into(), |number| number.to_string())
}

/// The cells of a line like `[ ][7][X]`, which has nothing else but spaces and commas.
pub(super) fn bracketed(line: &str) -> Option<Vec<&str>> {
    let (mut rest, mut cells) = (line.trim(), Vec::new());
    while !rest.is_empty() {
        let (inside, after) = rest.strip_prefix(OPENERS)?.split_once(CLOSERS)?;
        if inside.trim().chars().count() > 1 && !is_one_cell(inside.trim()) {
            return None;
        }
        cells.push(inside);
        rest = after.trim_start_matches([' ', ',']);
    }
    (cells.len() > 1).then_some(cells)
}
