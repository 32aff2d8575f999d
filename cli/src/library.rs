//! Saved games. Earlier ones are kept in the settings folder, each in a file of its own.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Context;
use drop7_session::Session;
use drop7_storage::Document;
use serde::{Deserialize, Serialize};

use crate::config;

/// A session's file.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGame(pub(crate) Session);

impl Document for SavedGame {
    const VERSION: u32 = Session::FORMAT;
    const NAME: &str = "saved Drop7 game";
    const MARK: &str = "inputs";
    const MAX_BYTES: usize = 1 << 20;
    const IS_PRIVATE: bool = true;
}

/// Copies the game in `path` to the library, before another takes its place, and returns where.
/// A game with no move is not worth it. A file that cannot be read as a game is kept as it is.
pub(crate) fn shelve(path: &Path) -> anyhow::Result<Option<PathBuf>> {
    let is_empty = || SavedGame::load(path).is_ok_and(|game| game.0.columns().is_empty());
    if !path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0)
        || is_empty()
    {
        return Ok(None);
    }
    let folder = config::path("games")?;
    let time = humantime::format_rfc3339_micros(SystemTime::now())
        .to_string()
        .replace(':', "-");
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let kept = folder.join(format!("{time}-{name}.json"));
    let copied = std::fs::create_dir_all(&folder).and_then(|()| std::fs::copy(path, &kept));
    copied.with_context(|| format!("cannot keep the last game in {folder:?}"))?;
    Ok(Some(kept))
}
