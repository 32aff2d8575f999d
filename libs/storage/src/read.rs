//! Reading, with a limit.

use std::io::{self, Read};
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::StorageError;

/// Reads a file of at most `limit` bytes. The path `-` is standard input.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, StorageError> {
    let failed = |error| StorageError::Read(path.into(), error);
    let too_large = || StorageError::TooLarge(path.into(), limit);
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ if path.metadata().is_ok_and(|file| file.len() > limit as u64) => return Err(too_large()),
        _ => Box::new(std::fs::File::open(path).map_err(failed)?),
    };
    let mut bytes = Vec::new();
    source
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    if bytes.len() > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Reads a file as text.
pub fn read_text(path: &Path, limit: usize) -> Result<String, StorageError> {
    Ok(encoding_rs::UTF_8
        .decode(&read(path, limit)?)
        .0
        .into_owned())
}

/// Reads a JSON file that another program wrote.
pub fn read_json<T: DeserializeOwned>(path: &Path, limit: usize) -> Result<T, StorageError> {
    parse(path, &read_text(path, limit)?)
}

pub(crate) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, StorageError> {
    serde_json::from_str(text).map_err(|error| {
        // The message may quote the file, which must not control a terminal.
        let mut plain = error
            .to_string()
            .replace(|sign| !(' '..='~').contains(&sign), "?");
        plain.truncate(300);
        StorageError::Malformed(path.into(), plain)
    })
}
