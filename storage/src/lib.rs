//! Files that are read with a limit and written whole or not at all.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use drop7_text::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StorageError {
    /// The system refused to read it.
    #[error("cannot read {0:?}: {1}")]
    Read(PathBuf, io::Error),
    /// The system refused to write it. What it held before is unchanged.
    #[error("cannot write {0:?}: {1}")]
    Write(PathBuf, io::Error),
    /// It is over its limit.
    #[error("{0:?} is too large: the limit for this kind of file is {1} bytes")]
    TooLarge(PathBuf, usize),
    /// It does not hold what it should.
    #[error("{0:?} is damaged or is another kind of file: {1}")]
    Malformed(PathBuf, String),
    /// A later release wrote it.
    #[error("{0:?} has format version {1}, which this drop7 cannot read; update drop7")]
    Version(PathBuf, u32),
}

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
    source.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a file as text.
pub fn read_text(path: &Path, limit: usize) -> Result<String, StorageError> {
    Ok(drop7_text::decode(&read(path, limit)?).into_owned())
}

/// Reads a JSON file that another program wrote.
pub fn read_json<T: DeserializeOwned>(path: &Path, limit: usize) -> Result<T, StorageError> {
    parse(path, &read_text(path, limit)?)
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, StorageError> {
    // The message may quote the file.
    serde_json::from_str(text)
        .map_err(|error| StorageError::Malformed(path.into(), printable(&error.to_string(), 300)))
}

/// Replaces a file in one step.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    write_with(path, bytes, &AtomicWriteFile::options())
}

/// Like [`write()`], for a file that only its owner may read. Makes the folder if need be.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<(), StorageError> {
    let folder = path.parent().map(std::fs::create_dir_all).transpose();
    folder.map_err(|error| StorageError::Write(path.into(), error))?;
    let options = &mut AtomicWriteFile::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::OpenOptionsExt as _;

        use atomic_write_file::unix::OpenOptionsExt as _;
        options.preserve_mode(false).mode(0o600);
    }
    write_with(path, bytes, options)
}

fn write_with(
    path: &Path,
    bytes: &[u8],
    options: &atomic_write_file::OpenOptions,
) -> Result<(), StorageError> {
    let attempt = || {
        // A rename would replace a device or a pipe instead of writing to it.
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return std::fs::write(path, bytes);
        }
        // It would replace a link too, so it is done where the link leads.
        let mut file = options.open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|error| StorageError::Write(path.into(), error))
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    body: T,
}

/// A JSON file of ours, which carries its format's version.
pub trait Document: Serialize + DeserializeOwned {
    /// The format that this release writes. It reads every earlier one too.
    const VERSION: u32;
    /// The most that is read.
    const MAX_BYTES: usize;
    /// Whether it is a setting: only its owner may read it, and its folder is made if need be.
    const IS_PRIVATE: bool;

    /// Reads the file.
    fn load(path: &Path) -> Result<Self, StorageError> {
        #[derive(Deserialize)]
        struct Stamp {
            version: u32,
        }
        let text = read_text(path, Self::MAX_BYTES)?;
        match parse::<Stamp>(path, &text)?.version {
            version if (1..=Self::VERSION).contains(&version) => parse(path, &text),
            version => Err(StorageError::Version(path.into(), version)),
        }
    }

    /// Reads the file, if there is one.
    fn load_if_present(path: &Path) -> Result<Option<Self>, StorageError> {
        path.exists().then(|| Self::load(path)).transpose()
    }

    /// Writes the file.
    fn save(&self, path: &Path) -> Result<(), StorageError> {
        let json = serde_json::to_string(&Versioned { version: Self::VERSION, body: self });
        let json = json.map_err(|error| StorageError::Write(path.into(), error.into()))? + "\n";
        if Self::IS_PRIVATE {
            write_private(path, json.as_bytes())
        } else {
            write(path, json.as_bytes())
        }
    }
}
