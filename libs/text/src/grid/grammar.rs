//! The ways in which a row is written.

use super::Format;

pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

/// One family of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    /// `..55...` or `. . 5 5 . . .`
    Signs,
    /// `None -1 5.0 red`
    Words,
    /// `,,5,5,,,` with this delimiter.
    Fields(char),
    /// `[ ][ ][5][5][ ][ ][ ]`
    Brackets,
    /// `  55`, where a space is an empty cell and a sign's [place](super::places) gives its column.
    Places,
}

impl Grammar {
    /// Of two that fit a mistyped text equally, the first names the slip.
    pub(super) const ALL: [Self; 8] = [
        Self::Signs,
        Self::Words,
        Self::Fields(','),
        Self::Fields(';'),
        Self::Fields('|'),
        Self::Fields('\t'),
        Self::Brackets,
        Self::Places,
    ];

    /// The cells of `line`, if it is written this way.
    pub(super) fn cells(self, line: &str, format: Format) -> Option<Vec<String>> {
        let inside = inside_frame(line);
        // A row may be indented with a tab, or stand alone in a spreadsheet's first column.
        let bare = inside.trim().trim_end_matches(DELIMITERS);
        let tokens = Vec::from_iter(bare.split_whitespace());
        let is_spaced = !bare.contains(DELIMITERS) && !is_bracketed(line);
        let is_sign = |token: &&str| token.chars().count() == 1;
        let has_words = tokens.len() > 1
            && tokens
                .iter()
                .any(|token| !is_sign(token) && is_word_for_a_cell(token));
        match self {
            Self::Signs => {
                // Where any width will do, `10 2 3` may be three cells.
                let is_mixed = !format.is_square()
                    && tokens.iter().any(is_sign)
                    && !tokens.iter().all(is_sign);
                (is_spaced && !has_words && !is_mixed).then(|| signs(bare))
            }
            Self::Words => {
                (is_spaced && tokens.len() > 1).then(|| tokens.into_iter().map(cell).collect())
            }
            Self::Fields(delimiter) => {
                let fields = if delimiter == '|' && !inside.contains('|') {
                    line
                } else {
                    inside
                };
                fields
                    .contains(delimiter)
                    .then(|| fields.split(delimiter).map(cell).collect())
            }
            Self::Brackets => is_bracketed(line).then(|| {
                pattern!(r"[\[({<](.*?)[\])}>]")
                    .captures_iter(line)
                    .map(|found| cell(&found[1]))
                    .collect()
            }),
            Self::Places => {
                let signs = signs(bare);
                let has_empty = signs.iter().any(|sign| format.means_empty(sign));
                (is_spaced && !has_words && !has_empty).then_some(signs)
            }
        }
    }
}

/// Each character but the spaces, as a cell.
pub(super) fn signs(line: &str) -> Vec<String> {
    line.chars()
        .filter(|sign| !sign.is_whitespace())
        .map(String::from)
        .collect()
}

/// What stands between the one pair of bars or brackets around a line, or else all of it.
pub(super) fn inside_frame(line: &str) -> &str {
    let framed = pattern!(r"^\s*(?:\|([^|]*)\||[\[({]([^\[\](){}]*)[\])}],?)\s*$").captures(line);
    framed
        .and_then(|found| found.get(1).or(found.get(2)))
        .map_or(line, |inside| inside.as_str())
}

pub(super) fn is_bracketed(line: &str) -> bool {
    pattern!(r"^\s*([\[({<] *(\S|-\d|\d\.0*|[A-Za-z]+)? *[\])}>][ ,]*){2,}$").is_match(line)
}

/// Whether a cell is one of the usual ways to write an empty one. What a number means is for the
/// game to say.
pub fn is_empty_sign(cell: &str) -> bool {
    const WORDS: [&str; 9] = [
        "none",
        "null",
        "nil",
        "nan",
        "na",
        "undefined",
        "empty",
        "blank",
        "nothing",
    ];
    cell.chars().all(|sign| ".-_·∙⋅".contains(sign))
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a token can only be one cell: a digit as programs print it, a word for nothing, or a
/// colour by name or in hexadecimal.
pub(super) fn is_word_for_a_cell(token: &str) -> bool {
    let digit = pattern!(r"^-?\d(\.0*([eE]\+0+)?)?$");
    let name = pattern!(
        r"(?i)^(red|green|blue|yellow|purple|orange|pink|teal|cyan|magenta|brown|gr[ae]y|white|black)$"
    );
    let is_hex = pattern!(r"(?i)^(#|0x)?[\da-f]{6}$").is_match(token)
        && pattern!(r"(?i)^#|\d[a-fx]|[a-f]\d").is_match(token);
    digit.is_match(token)
        || name.is_match(token)
        || is_hex
        || token.starts_with(char::is_alphabetic) && is_empty_sign(token)
}

/// A whole number loses its fraction: `5.`, `5.0` and `5.000e+00` are all `5`.
fn cell(field: &str) -> String {
    pattern!(r"^(-?\d+)\.0*([eE]\+0+)?$")
        .replace(field.trim(), "$1")
        .into()
}
