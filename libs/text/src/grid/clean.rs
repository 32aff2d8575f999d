//! Strips what only dresses a line: colour codes, quotes, box drawing and captions.

use super::TextLine;

const QUOTES: &str = "\"'`‘’“”";
const UPRIGHTS: &str = "│┃║┆┊¦";

pub(super) fn lines(text: &str) -> Vec<TextLine> {
    // A Markdown fence, or a spreadsheet's note of its separator.
    let markup = pattern!(r"^\s*((```|~~~)([a-wyz][a-z]*)?|sep=.*)\s*$");
    let text = anstream::adapter::strip_str(text)
        .to_string()
        .replace("\r\n", "\n");
    let lines = text
        .split(['\n', '\r'])
        .zip(1..)
        .filter(|(line, _)| !markup.is_match(line));
    lines
        .map(|(line, number)| TextLine {
            number,
            text: without_caption(tidied(line)),
        })
        .collect()
}

fn tidied(line: &str) -> String {
    let mut text = String::new();
    for sign in line.chars() {
        match sign {
            // Word processors turn three dots into one character.
            '…' => text += "...",
            '−' | '–' | '—' => text.push('-'),
            '\u{feff}' | '\u{200b}' | '\u{fe0f}' => {}
            // The full-width forms of East Asian keyboards.
            '！'..='～' => text.push(char::from((u32::from(sign) - 0xfee0) as u8)),
            _ if QUOTES.contains(sign) => {}
            _ if UPRIGHTS.contains(sign) => text.push('|'),
            '\u{2500}'..='\u{257f}' => text.push('='),
            _ if sign.is_whitespace() && sign != '\t' => text.push(' '),
            _ => text.push(sign),
        }
    }
    text
}

/// Cuts off a side panel such as `   Next: 4`.
fn without_caption(line: String) -> String {
    pattern!(r"^(.*?\S.*?)  [A-Za-z]{3,}( [A-Za-z]+)* ?:.*$")
        .replace(&line, "$1")
        .into()
}

/// Whether the line is only ruled, as a frame's edge or a table's divider is.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains(['-', '=', '_', '~']) && line.chars().all(|sign| "-=_~+|: \t".contains(sign))
}
