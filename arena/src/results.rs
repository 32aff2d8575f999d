//! The games of one arena, however many runs and machines played them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use drop7_storage::{Claim, Document, StorageError};
use serde::{Deserialize, Serialize};

use crate::game::Record;

/// The most games in one arena.
pub const MAX_GAMES: u64 = 1_000_000;

/// What must be equal for two sets of games to belong together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The player and the rules, in words.
    pub player: String,
    /// The search's signature in hexadecimal, and for an engine the checksums of its files.
    pub signature: String,
    /// Game n has this seed plus n.
    pub seed: u64,
    /// Games in all shards together.
    pub planned: u64,
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            player,
            signature,
            seed,
            planned,
        } = self;
        write!(
            f,
            "{planned} games from seed {seed} by {player:?} with signature {signature:?}"
        )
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

    fn holds(self, game: u64) -> bool {
        game % self.count == self.index
    }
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
            (Ok(index), Ok(count @ 1..)) if index <= count => Ok(Self {
                index: index % count,
                count,
            }),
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
    /// They are by a program that has since changed, or that plays at random.
    #[error("the engine no longer plays the games in {0:?} as it did; choose another --save")]
    ProgramChanged(PathBuf),
    /// Both hold the same game.
    #[error("{0:?}: game {1} is in two files; give each shard once")]
    Repeated(PathBuf, u64),
}

/// Finished games. A [`Summary`](crate::Summary) gives their figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub(crate) setup: Setup,
    pub(crate) records: BTreeMap<u64, Record>,
    /// A second player's games, on the same deals. Format 1 has none.
    pub(crate) versus: Option<Box<Results>>,
}

impl Document for Results {
    const VERSION: u32 = 2;
    const NAME: &str = "file of an arena's games";
    const MARK: &str = "records";
    const MAX_BYTES: usize = 1 << 30;
    const IS_PRIVATE: bool = false;
}

impl Results {
    /// No games yet, of one player or of one `versus` another.
    pub fn new(setup: Setup, versus: Option<Setup>) -> Self {
        Self {
            setup,
            records: BTreeMap::new(),
            versus: versus.map(|own| Box::new(Self::new(own, None))),
        }
    }

    /// Each game's score and moves, in the order of the games.
    pub fn games(&self) -> impl ExactSizeIterator<Item = (u64, u32)> {
        self.records
            .values()
            .map(|record| (record.score, record.moves))
    }

    /// How many games were planned, in all shards together.
    pub fn planned(&self) -> u64 {
        self.setup.planned
    }

    /// Each finished game by its number.
    pub fn records(&self) -> &BTreeMap<u64, Record> {
        &self.records
    }

    /// Adds the game of that number.
    pub fn insert(&mut self, game: u64, record: Record) {
        self.records.insert(game, record);
    }

    /// The numbers of the games in `shard` that are still to play.
    pub fn unplayed(&self, shard: Shard) -> Vec<u64> {
        (0..self.setup.planned.min(MAX_GAMES))
            .filter(|game| shard.holds(*game) && !self.records.contains_key(game))
            .collect()
    }

    /// The games of the first player, or else of the second.
    pub fn player(&mut self, index: usize) -> &mut Self {
        if index == 0 {
            self
        } else {
            self.versus.as_mut().expect("there are two players")
        }
    }

    /// Leaves out a second player that was only in the file.
    pub fn with_players(self, count: usize) -> Self {
        Self {
            versus: self.versus.filter(|_| count > 1),
            ..self
        }
    }

    /// Forgets these games of these players.
    pub fn withdraw(&mut self, games: &[(usize, u64)]) {
        for (player, game) in games {
            self.player(*player).records.remove(game);
        }
    }

    /// Adds the games of `other` that are new here, and returns the first that is not.
    fn absorb(&mut self, other: Self, path: &Path) -> Result<Option<u64>, BadResults> {
        if other.setup != self.setup {
            return Err(BadResults::OtherSetup(
                path.into(),
                other.setup.into(),
                self.setup.clone().into(),
            ));
        }
        let mut repeated = other
            .records
            .keys()
            .copied()
            .find(|game| self.records.contains_key(game));
        match (&mut self.versus, other.versus) {
            (Some(own), Some(versus)) => repeated = repeated.or(own.absorb(*versus, path)?),
            (own @ None, versus) => *own = versus,
            (Some(_), None) => {}
        }
        for (game, record) in other.records {
            self.records.entry(game).or_insert(record);
        }
        Ok(repeated)
    }

    /// Adds the games of `shard` to the file, and takes all others from it. Both lose the `spoiled`.
    pub fn synchronise(
        &mut self,
        path: &Path,
        shard: Shard,
        spoiled: &[(usize, u64)],
    ) -> Result<(), BadResults> {
        let claim = Claim::wait(path, Self::IS_PRIVATE)?;
        let mut other_rival = None;
        if let Some(saved) = Self::load_to_replace(path)? {
            // A file has room for one second player. The first can meet others, whose games go beside it.
            other_rival = self.versus.take_if(|own| {
                saved
                    .versus
                    .as_ref()
                    .is_some_and(|saved| saved.setup != own.setup)
            });
            // Another shard may have withdrawn games since they were read.
            self.records.retain(|&game, _| shard.holds(game));
            if let Some(versus) = &mut self.versus {
                versus.records.retain(|&game, _| shard.holds(game));
            }
            self.absorb(saved, path)?;
        }
        self.withdraw(&Vec::from_iter(
            spoiled
                .iter()
                .copied()
                .filter(|&(player, _)| player == 0 || other_rival.is_none()),
        ));
        self.save_claimed(&claim)?;
        if let Some(mut rival) = other_rival {
            let name = format!(
                "versus-{:08x}",
                crc32fast::hash(rival.setup.to_string().as_bytes())
            );
            let spoiled = spoiled
                .iter()
                .filter(|&&(player, _)| player == 1)
                .map(|&(_, game)| (0, game));
            rival.synchronise(
                &path.with_added_extension(name),
                shard,
                &Vec::from_iter(spoiled),
            )?;
            self.versus = Some(rival);
        }
        Ok(())
    }

    /// The second player's games.
    pub fn versus(&self) -> Option<&Self> {
        self.versus.as_deref()
    }

    /// The games of several files of one arena, which are added to those in `save`.
    pub fn merge(
        first: &Path,
        others: &[PathBuf],
        save: Option<&Path>,
    ) -> Result<Self, BadResults> {
        let mut all = Self::load(first)?;
        for path in others {
            if let Some(game) = all.absorb(Self::load(path)?, path)? {
                return Err(BadResults::Repeated(path.clone(), game));
            }
        }
        if let Some(path) = save {
            all.clone().synchronise(path, Shard::WHOLE, &[])?;
        }
        Ok(all)
    }
}
