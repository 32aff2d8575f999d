//! The games of one arena, however many runs and machines played them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use drop7_storage::{Document, StorageError};
use drop7_work::SIGNATURE;
use serde::{Deserialize, Serialize};

use crate::game::Record;

/// The most games in one arena.
pub const MAX_GAMES: u64 = 1_000_000;

/// What must be equal for two sets of games to belong together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The player and the rules, in words.
    pub player: String,
    /// The search's signature, in hexadecimal.
    pub signature: String,
    /// Game n has this seed plus n.
    pub seed: u64,
    /// Games in all shards together.
    pub planned: u64,
}

impl Setup {
    /// `planned` games by `player`, from `seed` up.
    pub(crate) fn new(player: String, seed: u64, planned: u64) -> Self {
        Self { player, signature: format!("{SIGNATURE:016x}"), seed, planned }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, signature, seed, planned } = self;
        write!(f, "{planned} games from seed {seed} by {player:?} with signature {signature:?}")
    }
}

/// Every Nth game, starting from game I.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// All the games.
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

/// The text names no shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is I/N, such as 0/8; count I from 0 or from 1, since N/N is 0/N")]
pub struct BadShard;

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (index, count) = text.split_once('/').ok_or(BadShard)?;
        match (index.parse::<u64>(), count.parse()) {
            (Ok(index), Ok(count @ 1..)) if index <= count => {
                Ok(Self { index: index % count, count })
            }
            _ => Err(BadShard),
        }
    }
}

/// Why a file's games cannot join the others.
#[derive(Debug, thiserror::Error)]
pub enum BadResults {
    /// It cannot be read.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// They are from different arenas.
    #[error("{0:?} is from another arena: {1}, not {2}")]
    OtherSetup(PathBuf, Box<Setup>, Box<Setup>),
    /// Both hold the same game.
    #[error("{0:?}: game {1} is in two files; give each shard once")]
    Repeated(PathBuf, u64),
}

/// Finished games. A [`Summary`](crate::Summary) gives their figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub(crate) setup: Setup,
    pub(crate) records: BTreeMap<u64, Record>,
}

impl Document for Results {
    const VERSION: u32 = 1;
    const MAX_BYTES: usize = 1 << 30;
    const IS_PRIVATE: bool = false;
}

impl Results {
    /// No games yet.
    pub(crate) fn new(setup: Setup) -> Self {
        Self { setup, records: BTreeMap::new() }
    }

    /// Each game's score and moves, in the order of the games.
    pub fn games(&self) -> impl ExactSizeIterator<Item = (u64, u32)> {
        self.records.values().map(|record| (record.score, record.moves))
    }

    /// How many games were planned, in all shards together.
    pub fn planned(&self) -> u64 {
        self.setup.planned
    }

    /// The numbers of the games in `shard` that are still to play.
    pub(crate) fn unplayed(&self, shard: Shard) -> Vec<u64> {
        let games =
            (0..self.setup.planned.min(MAX_GAMES)).filter(|game| game % shard.count == shard.index);
        games.filter(|game| !self.records.contains_key(game)).collect()
    }

    /// Adds the games that another run of the same arena saved.
    #[doc(hidden)]
    pub fn merge_file(&mut self, path: &Path) -> Result<(), BadResults> {
        let other = Self::load(path)?;
        if other.setup != self.setup {
            return Err(BadResults::OtherSetup(
                path.into(),
                other.setup.into(),
                self.setup.clone().into(),
            ));
        }
        if let Some(&game) = other.records.keys().find(|game| self.records.contains_key(game)) {
            return Err(BadResults::Repeated(path.into(), game));
        }
        self.records.extend(other.records);
        Ok(())
    }
}
