//! A player's games, each in a file of its own in the settings folder.
//!
//! `play` and `phone` keep their latest games in slots. A game that another replaces there moves to
//! `games`, where the page's games are too.

mod saved_game;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use drop7_core::Mode;
use drop7_storage::{Claim, Document, StorageError};
pub use saved_game::{ExportedLibrary, Record, SavedGame};

use crate::{InputError, Session};

/// The most games that the page may add.
const MAX_GAMES: usize = 20_000;
/// Starts the id of the game in a slot.
const SLOT_MARK: char = '@';

/// Where a command keeps its latest game.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// `play`
    Dealt(Mode),
    /// `play --follow`
    Followed(Mode),
    /// `phone`
    Phone,
}

impl Slot {
    fn all() -> impl Iterator<Item = Self> {
        let modes = [Mode::Hardcore, Mode::Normal, Mode::Sequence].into_iter();
        modes
            .flat_map(|mode| [Self::Dealt(mode), Self::Followed(mode)])
            .chain([Self::Phone])
    }

    fn name(self) -> String {
        match self {
            Self::Dealt(mode) => format!("game-{mode}"),
            Self::Followed(mode) => format!("followed-{mode}"),
            Self::Phone => "phone".into(),
        }
    }

    fn id(self) -> String {
        format!("{SLOT_MARK}{}", self.name())
    }
}

/// Why a library cannot take a change.
#[derive(Debug, thiserror::Error)]
pub enum LibraryError {
    /// A file cannot be used.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The rules do not allow the game.
    #[error(transparent)]
    Game(#[from] InputError),
    /// The id would name no file of the library.
    #[error("a game's id must be a plain file name of up to 200 bytes")]
    BadId,
    /// It is at its limit.
    #[error("the library holds {MAX_GAMES} games, which is its limit; delete some")]
    Full,
}

/// The games in one settings folder.
#[derive(Clone, Debug)]
pub struct Library {
    settings: PathBuf,
}

impl Library {
    /// The library in that folder, which need not exist yet.
    pub fn new(settings: PathBuf) -> Self {
        Self { settings }
    }

    /// A slot's file.
    pub fn path_of(&self, slot: Slot) -> PathBuf {
        self.settings.join(format!("{}.json", slot.name()))
    }

    fn shelf(&self) -> PathBuf {
        self.settings.join("games")
    }

    /// The id and the file of each game.
    fn files(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let entries = fs::read_dir(self.shelf()).into_iter().flatten().flatten();
        let shelved = entries.filter_map(|entry| {
            let id = entry
                .file_name()
                .to_str()?
                .strip_suffix(".json")?
                .to_owned();
            Some((id, entry.path()))
        });
        Slot::all()
            .map(|slot| (slot.id(), self.path_of(slot)))
            .chain(shelved)
    }

    /// The file of the game with that id, or else where a new one would go.
    fn file_for(&self, id: &str) -> Result<PathBuf, LibraryError> {
        if let Some(slot) = Slot::all().find(|slot| slot.id() == id) {
            return Ok(self.path_of(slot));
        }
        let is_unsafe = |sign: char| sign.is_control() || "/\\:".contains(sign);
        if !(1..=200).contains(&id.len())
            || id.starts_with(['.', SLOT_MARK])
            || id.contains(is_unsafe)
        {
            return Err(LibraryError::BadId);
        }
        Ok(self.shelf().join(format!("{id}.json")))
    }

    /// Each game that can be read, with its file, latest first.
    pub fn games(&self) -> Vec<(PathBuf, SavedGame)> {
        let readable = self.files().filter_map(|(id, path)| {
            let game = load(id, &path).ok()?;
            Some((path, game))
        });
        let mut games = Vec::from_iter(readable);
        games.sort_by_key(|(_, game)| std::cmp::Reverse(game.record.saved));
        games
    }

    /// Stores `game` under its id, if the game there is still at the revision `base` and nothing is
    /// playing it. Otherwise returns that game.
    pub fn put(
        &self,
        game: &SavedGame,
        base: Option<&str>,
    ) -> Result<Option<SavedGame>, LibraryError> {
        game.session.view()?;
        let id = game.record.id.clone().ok_or(LibraryError::BadId)?;
        let path = self.file_for(&id)?;
        let claim = match claim(&id, &path) {
            Err(StorageError::InUse(_)) if path.exists() => return Ok(Some(load(id, &path)?)),
            claim => claim?,
        };
        if path.exists() {
            let held = load(id, &path)?;
            if held.record.revision.as_deref() != base {
                return Ok(Some(held));
            }
        } else if self.files().count() >= MAX_GAMES {
            return Err(LibraryError::Full);
        }
        game.save_claimed(&claim)?;
        Ok(None)
    }

    /// Deletes the game with that id, unless it has changed since `revision`.
    pub fn delete(&self, id: &str, revision: &str) -> Result<(), LibraryError> {
        let path = self.file_for(id)?;
        let _claim = claim(id, &path)?;
        if path.exists() && load(id.into(), &path)?.record.revision.as_deref() == Some(revision) {
            fs::remove_file(&path).map_err(|error| StorageError::Write(path, error))?;
        }
        Ok(())
    }

    /// Copies the game in `path` to the library, before another takes its place, and returns where.
    /// A game with no move is not worth it. A file that cannot be read as a game is kept as it is.
    pub fn shelve(&self, path: &Path) -> Result<Option<PathBuf>, StorageError> {
        let is_empty = || SavedGame::load(path).is_ok_and(|game| !game.has_moves());
        let holds_something = path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0);
        if !holds_something || is_empty() {
            return Ok(None);
        }
        let shelf = self.shelf();
        let copy = || -> io::Result<PathBuf> {
            let modified = path.metadata()?.modified()?;
            let time = humantime::format_rfc3339_micros(modified.max(UNIX_EPOCH))
                .to_string()
                .replace(':', "-");
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let kept = shelf.join(format!("{time}-{name}.json"));
            fs::create_dir_all(&shelf)?;
            fs::copy(path, &kept)?;
            // It is the game's date. A file that will not take it still has the game.
            let _ = File::options()
                .write(true)
                .open(&kept)
                .and_then(|file| file.set_modified(modified));
            Ok(kept)
        };
        copy()
            .map(Some)
            .map_err(|error| StorageError::Write(shelf.clone(), error))
    }

    /// Gives a game of the app's Sequence deal what the player last learned of it.
    pub fn pass_on_corrections(&self, session: &mut Session) {
        if !session.has_real_deal() || session.knows_the_deal() {
            return;
        }
        let mut earlier = self.games().into_iter().map(|(_, game)| game.session);
        if let Some(last) = earlier.find(Session::knows_the_deal) {
            session.inherit(&last);
        }
    }
}

/// A command holds its slot for as long as it runs, so there is no waiting for that.
fn claim(id: &str, path: &Path) -> Result<Claim, StorageError> {
    match id.starts_with(SLOT_MARK) {
        true => Claim::take(path, SavedGame::IS_PRIVATE),
        false => Claim::wait(path, SavedGame::IS_PRIVATE),
    }
}

/// The game in `path`. Where the page did not write its record, the file gives it.
fn load(id: String, path: &Path) -> Result<SavedGame, StorageError> {
    let SavedGame {
        session,
        mut record,
    } = SavedGame::load(path)?;
    let modified = path.metadata().and_then(|file| file.modified());
    let since_1970 = modified
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    record.id = Some(id);
    record.saved.get_or_insert(since_1970.as_millis() as u64);
    record
        .revision
        .get_or_insert_with(|| format!("{}-{}", since_1970.as_nanos(), session.inputs.len()));
    record.score = record.score.or_else(|| Some(session.view().ok()?.score));
    Ok(SavedGame { session, record })
}
