//! Keeps other people's text from controlling a terminal.

/// At most `most` characters of `text`, with `?` for any that could move or restyle a log's text.
pub fn printable(text: &str, most: usize) -> String {
    let is_plain = |sign: char| sign.is_alphanumeric() || sign.is_ascii_graphic() || sign == ' ';
    text.chars()
        .take(most)
        .map(|sign| if is_plain(sign) { sign } else { '?' })
        .collect()
}
