//! JSON files of drop7's own.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::read::{parse, read_text};
use crate::{Claim, StorageError};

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
    /// What a message calls it.
    const NAME: &str;
    /// A field that every version has, and that tells it from drop7's other files.
    const MARK: &str;
    /// The most that is read.
    const MAX_BYTES: usize;
    /// Whether it is a setting: only its owner may read it, and its folder is made if need be.
    const IS_PRIVATE: bool;

    /// Reads the file.
    fn load(path: &Path) -> Result<Self, StorageError> {
        Self::from_text(path, &read_text(path, Self::MAX_BYTES)?)
    }

    /// Reads the `text` that came from the file.
    fn from_text(path: &Path, text: &str) -> Result<Self, StorageError> {
        let Versioned { version, body } =
            parse::<Versioned<BTreeMap<String, IgnoredAny>>>(path, text)?;
        // Each kind of file counts its own versions.
        if !body.is_empty() && !body.contains_key(Self::MARK) {
            let why = format!("it is no {}", Self::NAME);
            Err(StorageError::Malformed(path.into(), why))
        } else if (1..=Self::VERSION).contains(&version) {
            parse(path, text)
        } else {
            Err(StorageError::Version(path.into(), version))
        }
    }

    /// Whether `text` is of this kind, where a file may be of several.
    fn is_marked_in(text: &str) -> bool {
        serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text)
            .is_ok_and(|fields| fields.contains_key(Self::MARK))
    }

    /// Reads the file, if there is one.
    fn load_if_present(path: &Path) -> Result<Option<Self>, StorageError> {
        path.exists().then(|| Self::load(path)).transpose()
    }

    /// Reads the file that is about to be replaced, if it holds anything. Fails if that is of another
    /// format.
    fn load_to_replace(path: &Path) -> Result<Option<Self>, StorageError> {
        if !path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
        {
            return Ok(None);
        }
        Self::load(path).map(Some).map_err(|error| match error {
            StorageError::Malformed(..) | StorageError::TooLarge(..) => {
                StorageError::Foreign(path.into(), Self::NAME)
            }
            _ => error,
        })
    }

    /// Writes the file, unless that would destroy one of another format.
    fn save(&self, path: &Path) -> Result<(), StorageError> {
        let claim = Claim::wait(path, Self::IS_PRIVATE)?;
        Self::load_to_replace(path)?;
        self.save_claimed(&claim)
    }

    /// Writes a file that the caller has claimed, and knows to be replaceable.
    fn save_claimed(&self, claim: &Claim) -> Result<(), StorageError> {
        claim.replace(|file| {
            serde_json::to_writer(
                &mut *file,
                &Versioned {
                    version: Self::VERSION,
                    body: self,
                },
            )?;
            file.write_all(b"\n")
        })
    }
}
