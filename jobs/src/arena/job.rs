//! The arena as a kind of work: a task is a deal, and gives the record of its game.

use std::time::Duration;

use drop7_arena::GameError;
use drop7_arena::tournament::{Conditions, Record, play_game};
use drop7_core::search::parts::Stopped;
use drop7_core::search::{BadSettings, Budget, Settings};
use drop7_core::{Deal, Kernel, Mode, Opening, Player};
use drop7_proto::v1::{self, job, result, task};

use super::messages::{decode_record, decode_script, encode_script};
use super::players::{RandomPlayer, SearchPlayer};
use crate::signature::sample_output;
use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// A built-in player, and the conditions of its games.
#[derive(Clone, Debug)]
pub struct ArenaJob {
    conditions: Conditions,
    search: Option<Settings>,
}

impl ArenaJob {
    /// With no `search`, plays at random. A search's time is counted as processor time.
    pub fn new(conditions: Conditions, search: Option<Settings>) -> Result<Self, BadSettings> {
        if let Some(settings) = &search {
            settings.check(conditions.rules.mode())?;
        }
        Ok(Self { conditions, search })
    }

    pub(crate) fn name(&self) -> String {
        self.conditions
            .name(&self.search.as_ref().map_or("--random".into(), search_flags))
    }
}

/// The flags that give `settings`, with a network's checksum for its file.
pub fn search_flags(settings: &Settings) -> String {
    let flags = [
        Some(format!("--objective {}", settings.objective)),
        settings.depth.map(|depth| format!("--depth {depth}")),
        settings.time.map(|time| format!("--time {time:?}")),
        settings.budget.map(|budget| match budget {
            Budget::EXACT => "--exact".into(),
            _ => format!("--budget {}", 1_u64 << budget.doublings()),
        }),
        settings
            .network
            .as_ref()
            .map(|network| format!("--network {:08x}", network.checksum())),
    ];
    flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Job for ArenaJob {
    const KIND: &str = "arena";
    const DESCRIPTION: &str = "an arena's games";

    type Task = Deal;
    type Output = Record;
    type Scratch = ();

    fn scratch(_: Kernel) {}

    fn run(&self, deal: &Deal, (): &mut (), context: Context<'_, '_>) -> Result<Record, Stopped> {
        let game = self.conditions.game(deal);
        let meter = self.conditions.meter(context.kernel);
        let stopwatch = context.stopwatch;
        let player: &mut dyn Player = match &self.search {
            Some(settings) => &mut SearchPlayer::new(settings.clone(), context),
            None => &mut RandomPlayer {
                game: game.clone(),
                context,
            },
        };
        play_game(player, game, meter, stopwatch).map_err(|error| match error {
            GameError::Player(_) => Stopped,
            _ => panic!("a built-in player chose badly: {error}"),
        })
    }

    fn is_repeatable(&self) -> bool {
        self.search
            .as_ref()
            .is_none_or(|search| search.time.is_none())
    }

    fn agree(first: &Record, second: &Record) -> bool {
        *first
            == Record {
                cpu_seconds: first.cpu_seconds,
                ..second.clone()
            }
    }

    fn sample_in(mode: Mode, kernel: Kernel) -> Vec<u64> {
        let mut search = Settings::default();
        search.depth = Some(1);
        let play = |(search, opening)| {
            let conditions = Conditions {
                rules: mode.into(),
                opening,
                measures_luck: true,
            };
            sample_output(&Self { conditions, search }, &Deal::Seeded(1), kernel)
        };
        [(Some(search), Opening::Grays), (None, Opening::Scattered)]
            .into_iter()
            .flat_map(play)
            .collect()
    }

    fn encode(&self) -> v1::Job {
        let search = self.search.clone().unwrap_or_default();
        let player = v1::Player {
            objective: self
                .search
                .as_ref()
                .map_or(0, |search| wire::encode_objective(search.objective)),
            depth: search.depth,
            microseconds: search.time.map(|time| time.as_micros() as u64),
            budget: search.budget.map(Budget::doublings),
            measures_luck: self.conditions.measures_luck,
            opens_scattered: self.conditions.opening == Opening::Scattered,
        };
        wire::encode_job(
            self.conditions.rules,
            search.network.as_ref(),
            job::Kind::Arena(player),
        )
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Arena(player)) = message.kind else {
            return Ok(None);
        };
        let budget = player.budget.map(wire::decode_budget).transpose()?;
        let network = wire::decode_network(message)?;
        let search = wire::decode_objective(player.objective)?.map(|objective| {
            let mut settings = Settings::new(objective);
            settings.depth = player.depth;
            settings.budget = budget;
            settings.network = network;
            settings.time = player.microseconds.map(Duration::from_micros);
            settings
        });
        let rules = wire::decode_rules(message.rules)?;
        let opening = if player.opens_scattered {
            Opening::Scattered
        } else {
            Opening::Grays
        };
        let conditions = Conditions {
            rules,
            opening,
            measures_luck: player.measures_luck,
        };
        Self::new(conditions, search).map(Some).map_err(bad)
    }

    fn encode_task(deal: &Deal) -> task::Kind {
        match deal {
            Deal::Seeded(seed) => task::Kind::GameSeed(*seed),
            Deal::Scripted(script) => task::Kind::Script(encode_script(script)),
            _ => unreachable!("the arena deals from a seed or a script"),
        }
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Deal>, BadMessage> {
        Ok(match message {
            task::Kind::GameSeed(seed) => Some(Deal::Seeded(*seed)),
            task::Kind::Script(script) => Some(Deal::Scripted(decode_script(script)?.into())),
            _ => None,
        })
    }

    fn encode_output(record: Record) -> result::Kind {
        result::Kind::Game(v1::GameRecord {
            score: record.score,
            moves: record.moves,
            cpu_seconds: record.cpu_seconds,
            luck: record.luck,
            forecasts: record.forecasts.concat(),
            survival: record.survival.concat(),
            columns: record.columns,
        })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Record> {
        let result::Kind::Game(record) = message else {
            return None;
        };
        decode_record(record)
    }
}
