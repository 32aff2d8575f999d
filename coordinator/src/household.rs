//! What this account has stored about its household: the join code, and the workers' addresses.
//! It serves drop7's own programs, and may change in any release.

use std::path::{Path, PathBuf};

use drop7_proto::{BadJoinCode, JoinCode};
use drop7_storage::{Document, StorageError};
use serde::{Deserialize, Serialize};

use crate::DiscoveryOptions;

/// The stored join code.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct CodeFile(pub JoinCode);

impl CodeFile {
    /// Its name in the settings folder.
    pub const FILE_NAME: &str = "join-code.json";
}

impl Document for CodeFile {
    const VERSION: u32 = 1;
    const NAME: &str = "join code";
    const MARK: &str = "code";
    const MAX_BYTES: usize = 4096;
    const IS_PRIVATE: bool = true;
}

/// Why the household's code cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum UnusableCode {
    /// The one in the environment is mistyped.
    #[error("DROP7_CODE: {0}")]
    Environment(BadJoinCode),
    /// The stored one cannot be read.
    #[error("{0}; `drop7 pair --replace` makes a new code")]
    Stored(StorageError),
}

/// The environment variable called `name`, unless it is empty.
pub fn variable(name: &str) -> Option<std::ffi::OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// Where this account keeps drop7's settings, if it has such a place.
pub fn settings_folder() -> Option<PathBuf> {
    variable("DROP7_CONFIG_DIR")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::config_dir()?.join("drop7")))
}

/// The code in `DROP7_CODE`, if that is set.
pub fn code_from_environment() -> Result<Option<JoinCode>, UnusableCode> {
    variable("DROP7_CODE")
        .map(|code| code.to_string_lossy().parse())
        .transpose()
        .map_err(UnusableCode::Environment)
}

/// The code that is stored in the settings `folder`, if any is.
pub fn stored_code(folder: &Path) -> Result<Option<JoinCode>, UnusableCode> {
    let file = CodeFile::load_if_present(&folder.join(CodeFile::FILE_NAME));
    Ok(file
        .map_err(UnusableCode::Stored)?
        .map(|CodeFile(code)| code))
}

/// The code in the environment, or else the stored one.
pub fn code(folder: Option<&Path>) -> Result<Option<JoinCode>, UnusableCode> {
    match (code_from_environment()?, folder) {
        (None, Some(folder)) => stored_code(folder),
        (code, _) => Ok(code),
    }
}

/// Looks for the workers with these `names`, or with none for all that have the `code`.
pub fn discovery(
    names: Vec<String>,
    code: Option<JoinCode>,
    folder: Option<&Path>,
) -> DiscoveryOptions {
    DiscoveryOptions {
        names,
        code,
        address_book: folder.map(|folder| folder.join("workers.json")),
    }
}
