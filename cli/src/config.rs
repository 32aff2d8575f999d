//! Where settings are stored.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Context;
use drop7_coordinator::household::{self, CodeFile};
use drop7_proto::{JoinCode, Token};
use drop7_session::library::Library;
use drop7_storage::{Claim, Document};
use serde::{Deserialize, Serialize};

use crate::failure::bad_input;

/// Holds the secret of the link at which browsers lend their cores.
pub(crate) const BROWSERS_LINK_FILE: &str = "browsers-link.json";

static SERVICE_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Keeps this process's settings in `folder`, since a service has no account's folder.
pub(crate) fn use_folder(folder: &Path) {
    SERVICE_FOLDER.get_or_init(|| folder.into());
}

/// The settings folder, if there is one.
pub(crate) fn known_folder() -> Option<PathBuf> {
    SERVICE_FOLDER
        .get()
        .cloned()
        .or_else(household::settings_folder)
}

fn folder() -> anyhow::Result<PathBuf> {
    known_folder().context("this account has no settings folder; set DROP7_CONFIG_DIR")
}

/// The path of the settings file called `name`.
pub(crate) fn path(name: &str) -> anyhow::Result<PathBuf> {
    Ok(folder()?.join(name))
}

/// The player's games.
pub(crate) fn library() -> anyhow::Result<Library> {
    Ok(Library::new(folder()?))
}

/// Codes are parsed here rather than by clap, whose errors would repeat a nearly right one.
pub(crate) fn code(flag: Option<&str>) -> anyhow::Result<Option<JoinCode>> {
    match flag {
        Some(code) => code.parse().map(Some).map_err(bad_input),
        None => household::code(known_folder().as_deref()).map_err(bad_input),
    }
}

const UNWRITABLE: &str = "cannot store the join code; set DROP7_CONFIG_DIR to a writable folder";

/// Replaces whatever is stored, since that is the way out of a damaged file.
pub(crate) fn store_code(code: &JoinCode) -> anyhow::Result<()> {
    Claim::wait(&path(CodeFile::FILE_NAME)?, CodeFile::IS_PRIVATE)
        .and_then(|claim| CodeFile(code.clone()).save_claimed(&claim))
        .context(UNWRITABLE)
}

/// Makes and stores a code, unless another process has just done so.
pub(crate) fn first_code() -> anyhow::Result<JoinCode> {
    let claim =
        Claim::wait(&path(CodeFile::FILE_NAME)?, CodeFile::IS_PRIVATE).context(UNWRITABLE)?;
    if let Some(code) = household::stored_code(&folder()?).map_err(bad_input)? {
        return Ok(code);
    }
    let file = CodeFile(JoinCode::generate()?);
    file.save_claimed(&claim).context(UNWRITABLE)?;
    Ok(file.0)
}

#[derive(Serialize, Deserialize)]
struct TokenFile(Token);

impl Document for TokenFile {
    const VERSION: u32 = 1;
    const NAME: &str = "secret of a link";
    const MARK: &str = "secret";
    const MAX_BYTES: usize = 4096;
    const IS_PRIVATE: bool = true;
}

/// The secret of a link, which is kept in the file called `name`. The first call makes it, and so
/// does one that `replaces` it.
pub(crate) fn token(name: &str, replaces: bool) -> anyhow::Result<Token> {
    const UNWRITABLE: &str =
        "cannot store the link's secret; set DROP7_CONFIG_DIR to a writable folder";
    let path = path(name)?;
    let claim = Claim::wait(&path, TokenFile::IS_PRIVATE).context(UNWRITABLE)?;
    if !replaces && path.exists() {
        let TokenFile(token) = TokenFile::load(&path)
            .map_err(|error| bad_input(format!("{error}; --new-link makes another")))?;
        return Ok(token);
    }
    let file = TokenFile(Token::generate()?);
    file.save_claimed(&claim).context(UNWRITABLE)?;
    Ok(file.0)
}

/// Writes all the settings that a worker needs to `folder`.
pub(crate) fn export(folder: &Path, code: JoinCode, browsers: Option<Token>) -> anyhow::Result<()> {
    CodeFile(code).save(&folder.join(CodeFile::FILE_NAME))?;
    if let Some(token) = browsers {
        TokenFile(token).save(&folder.join(BROWSERS_LINK_FILE))?;
    }
    Ok(())
}
