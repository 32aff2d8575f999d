//! The games of one arena, however many runs and machines played them.

use std::collections::BTreeMap;
use std::str::FromStr;

use drop7_core::arena::{Player, Record};
use drop7_core::search::SIGNATURE;
use drop7_core::storage::Document;
use serde::{Deserialize, Serialize};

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
    pub fn new(player: &Player, seed: u64, planned: u64) -> Self {
        Self { player: player.to_string(), signature: format!("{SIGNATURE:016x}"), seed, planned }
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

/// Why results cannot be put together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadResults {
    /// They are from different arenas.
    #[error("these games are from another arena: {0:?}, not {1:?}")]
    OtherSetup(Box<Setup>, Box<Setup>),
    /// Both hold the same game.
    #[error("game {0} is in two files; give each shard once")]
    Repeated(u64),
}

/// Finished games, by their number from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// The arena that they belong to.
    pub setup: Setup,
    /// The games.
    pub records: BTreeMap<u64, Record>,
}

impl Document for Results {
    const VERSION: u32 = 1;
    const MAX_BYTES: usize = 1 << 30;
    const IS_PRIVATE: bool = false;
}

impl Results {
    /// No games yet.
    pub fn new(setup: Setup) -> Self {
        Self { setup, records: BTreeMap::new() }
    }

    /// The numbers of the games in `shard` that are still to play.
    pub fn unplayed(&self, shard: Shard) -> Vec<u64> {
        let games =
            (0..self.setup.planned.min(MAX_GAMES)).filter(|game| game % shard.count == shard.index);
        games.filter(|game| !self.records.contains_key(game)).collect()
    }

    /// Adds the games of another run of the same arena.
    pub fn merge(&mut self, other: Self) -> Result<(), BadResults> {
        if other.setup != self.setup {
            return Err(BadResults::OtherSetup(other.setup.into(), self.setup.clone().into()));
        }
        if let Some(&game) = other.records.keys().find(|game| self.records.contains_key(game)) {
            return Err(BadResults::Repeated(game));
        }
        self.records.extend(other.records);
        Ok(())
    }
}
