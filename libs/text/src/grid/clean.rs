//! Strips what only dresses a line: colour codes, quotes and frames.

use super::Line;
use super::colours::plain_signs;

const QUOTES: [char; 7] = ['"', '\'', '`', '‘', '’', '“', '”'];
const UPRIGHTS: [char; 6] = ['│', '┃', '║', '┆', '┊', '¦'];

pub(super) fn lines(text: &str) -> Vec<Line> {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).zip(1..).filter(|(line, _)| !is_markup(line));
    lines.map(|(line, number)| Line { number, text: without_caption(tidied(line)) }).collect()
}

/// A Markdown fence, or a spreadsheet's note of its separator.
fn is_markup(line: &str) -> bool {
    let line = line.trim();
    let is_language =
        |word: &str| word.chars().all(|sign| sign.is_ascii_lowercase()) && !word.starts_with("xx");
    let is_fence = |mark: &str| line.strip_prefix(mark).is_some_and(is_language);
    is_fence("```") || is_fence("~~~") || line.starts_with("sep=")
}

fn tidied(line: &str) -> String {
    let mut text = String::new();
    for (sign, _) in plain_signs(line) {
        match sign {
            // Word processors turn three dots into one character.
            '…' => text += "...",
            '−' | '–' | '—' => text.push('-'),
            '\u{feff}' | '\u{200b}' | '\u{fe0f}' => {}
            // The full-width forms of East Asian keyboards.
            '！'..='～' => text.push(char::from((u32::from(sign) - 0xfee0) as u8)),
            _ if QUOTES.contains(&sign) => {}
            _ if UPRIGHTS.contains(&sign) => text.push('|'),
            '\u{2500}'..='\u{257f}' => text.push('='),
            _ if sign.is_whitespace() && sign != '\t' => text.push(' '),
            _ => text.push(sign),
        }
    }
    text
}

/// Cuts off a side panel such as `   Next: 4`.
fn without_caption(mut line: String) -> String {
    let row_before = |(colon, _): (usize, &str)| {
        let (row, label) = line[..colon].rsplit_once("  ")?;
        let is_label =
            label.len() > 2 && label.chars().all(|sign| sign.is_alphabetic() || sign == ' ');
        (is_label && !row.trim().is_empty()).then_some(row.len())
    };
    // The first colon may be a row number's.
    if let Some(end) = line.match_indices(':').take(2).find_map(row_before) {
        line.truncate(end);
    }
    line
}

/// What stands between a line's only two bars, if it opens with one. What follows them is a caption.
pub(super) fn inside_frame(line: &str) -> Option<&str> {
    match line.trim_start().split('|').collect::<Vec<_>>()[..] {
        ["", inside, after]
            if after.trim().is_empty() || after.starts_with("  ") && inside.len() > 2 =>
        {
            Some(inside)
        }
        _ => None,
    }
}

/// Whether the line is only ruled, as a frame's edge or a table's divider is.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains(['-', '=', '_', '~']) && line.chars().all(|sign| "-=_~+|: \t".contains(sign))
}
