//! A game's file, and the file of a whole library.

use drop7_storage::Document;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Entry, Session};

/// A game's file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    /// The game, to its last input.
    #[serde(flatten)]
    pub session: Session,
    /// What the page knows of it. From format 5.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    pub record: Record,
}

/// What the page keeps with a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Names the game in its library.
    pub id: Option<String>,
    /// Changes with each save.
    pub revision: Option<String>,
    /// When it was last played, in milliseconds since 1970.
    pub saved: Option<u64>,
    /// Its score.
    pub score: Option<u64>,
    /// How many inputs lead to the position that was on screen.
    shown: Option<usize>,
    /// The page's link to that position.
    link: Option<String>,
    /// The whole game as it was, before another line replaced its end.
    shelved: Option<Vec<Entry>>,
    /// What a review found.
    rating: Option<Value>,
}

impl Record {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl SavedGame {
    /// Whether it has a move, on its own line or on a shelved one.
    pub fn has_moves(&self) -> bool {
        let mut entries = self
            .session
            .inputs
            .iter()
            .chain(self.record.shelved.iter().flatten());
        entries.any(|entry| entry.input.column().is_some())
    }

    /// The file for `session`, which goes on from this game away from the page.
    pub fn continued_as(self, mut session: Session) -> Self {
        // The terminal records no hints.
        session.helped = session.helped.filter(|&was_helped| was_helped);
        let record = Record {
            shelved: self.record.shelved,
            rating: self.record.rating,
            ..Record::default()
        };
        Self { session, record }
    }
}

impl From<Session> for SavedGame {
    fn from(session: Session) -> Self {
        Self {
            session,
            record: Record::default(),
        }
    }
}

impl Document for SavedGame {
    const VERSION: u32 = Session::FORMAT;
    const NAME: &str = "saved Drop7 game";
    const MARK: &str = "inputs";
    const MAX_BYTES: usize = 1 << 20;
    const IS_PRIVATE: bool = true;
}

/// Every game of a library, as the page exports them.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExportedLibrary {
    /// The games.
    pub games: Vec<SavedGame>,
}

impl Document for ExportedLibrary {
    const VERSION: u32 = 1;
    const NAME: &str = "library of Drop7 games";
    const MARK: &str = "games";
    const MAX_BYTES: usize = 128 << 20;
    const IS_PRIVATE: bool = true;
}
