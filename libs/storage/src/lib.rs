//! Files that are read with a limit, and written whole, by one process at a time, over nothing
//! but their own kind.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod claim;
mod document;
mod read;

use std::io;
use std::path::PathBuf;

pub use claim::{Claim, FileKind, write};
pub use document::Document;
pub use read::{read, read_json, read_text};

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
    /// Writing would destroy a file of another kind.
    #[error("{0:?} exists and is no {1}; choose another name, or delete it first")]
    Foreign(PathBuf, &'static str),
    /// Another process has claimed it.
    #[error("{0:?} is in use by another drop7; stop that one, or choose another file")]
    InUse(PathBuf),
}
