//! A batch's file, line by line.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A longer line gets an error.
pub const MAX_LINE_BYTES: usize = 64 << 10;
/// A line that goes on for this long is not looked past.
const HOPELESS_BYTES: usize = 64 << 20;

/// The lines that are not blank, each with its number from 1. One that is too long has no text.
pub(super) struct Lines {
    source: BufReader<Box<dyn Read + Send>>,
    number: u64,
    /// Whether the last line ended with a carriage return, so that a line feed may be its other half.
    follows_return: bool,
}

impl Lines {
    /// The text is UTF-8, or UTF-16 with a byte-order mark.
    pub(super) fn new(source: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Self {
            source: BufReader::with_capacity(MAX_LINE_BYTES, Box::new(decoded)),
            number: 0,
            follows_return: false,
        }
    }

    /// Reads to a line's end, keeping one byte more than the limit at most. Returns false at the file's end.
    fn read_line(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        let mut length = 0;
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok(length > 0);
            }
            if std::mem::take(&mut self.follows_return) && buffer[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
            let part = &buffer[..end.unwrap_or(buffer.len())];
            length += part.len();
            line.extend_from_slice(&part[..part.len().min(MAX_LINE_BYTES + 1 - line.len())]);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.source.consume(used);
            if end.is_some() {
                return Ok(true);
            }
            if length > HOPELESS_BYTES {
                return Err(io::Error::other(format!(
                    "line {} has no end",
                    self.number + 1
                )));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = io::Result<(u64, Option<String>)>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut line = Vec::new();
            match self.read_line(&mut line) {
                Ok(true) => self.number += 1,
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
            let text = (line.len() <= MAX_LINE_BYTES).then(|| String::from_utf8_lossy(&line));
            if text.as_ref().is_none_or(|text| !text.trim().is_empty()) {
                return Some(Ok((self.number, text.map(Into::into))));
            }
        }
    }
}
