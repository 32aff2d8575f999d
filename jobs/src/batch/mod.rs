//! Advice as a kind of work: a task is a few whole positions.

use std::time::Duration;

use drop7_core::search::parts::{Searcher, Stopped, Unanswered, advise_with};
use drop7_core::search::{Advice, Budget, Objective, Settings, Table, TimeManager};
use drop7_core::{Clock, Column, Disc, Kernel, Mode, Position};
use drop7_proto::v1::{self, job, result, task};
use serde::{Deserialize, Serialize};

use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// Positions share nothing, and one search under `game` fits in this. A larger table only misses
/// the cache.
const OWN_TABLE_BYTES: usize = 4 << 20;

/// Searches whole positions at one fixed effort. The settings have no time.
#[derive(Clone, Debug)]
pub struct AdviceJob(pub Settings);

/// The advice on one position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedAdvice {
    /// The processor time that it took.
    pub time: Duration,
    /// The advice.
    pub advice: Advice,
}

impl AdviceJob {
    /// The most positions in one task.
    pub const MOST_POSITIONS: usize = 256;

    fn decode_position(&self, message: &v1::Position) -> Result<Position, BadMessage> {
        let rules = wire::decode_rules(message.rules)?;
        self.0.check(rules.mode()).map_err(bad)?;
        let disc = Disc::from_digit(message.disc).ok_or_else(|| bad("there is no such disc"))?;
        let clock = Clock::new(rules.mode(), message.level, Some(message.drops_left));
        let board = message.board.parse().map_err(bad)?;
        Position::new(board, disc, clock.map_err(bad)?, rules).map_err(bad)
    }
}

fn encode_position(position: &Position) -> v1::Position {
    v1::Position {
        board: position.board().grid().digits(),
        disc: position.disc().digit(),
        level: position.clock().level(),
        drops_left: position.clock().drops_left(),
        rules: Some(wire::encode_rules(position.rules())),
    }
}

/// Whether advice from another machine has the shape that the position gives it.
fn suits(advice: &Advice, position: &Position) -> bool {
    let is_open = |column| position.board().is_open(column);
    is_open(advice.best_column)
        && advice.rival.is_none_or(is_open)
        && advice.margin.is_none_or(f64::is_finite)
        && Column::ALL
            .iter()
            .zip(&advice.columns)
            .all(|(&column, own)| {
                let figures = [own.value, own.std_error, own.game_over, own.levels_left];
                own.column == column
                    && own.value.is_some() == is_open(column)
                    && figures.into_iter().flatten().all(f64::is_finite)
            })
}

impl Job for AdviceJob {
    const KIND: &str = "batch";
    const DESCRIPTION: &str = "a batch of positions";

    type Task = Vec<Position>;
    type Output = Vec<TimedAdvice>;
    type Scratch = (Searcher, Table);

    fn scratch(kernel: Kernel) -> Self::Scratch {
        (Searcher::new(kernel), Table::new(OWN_TABLE_BYTES))
    }

    fn run(
        &self,
        positions: &Vec<Position>,
        (searcher, own_table): &mut Self::Scratch,
        context: Context<'_, '_>,
    ) -> Result<Vec<TimedAdvice>, Stopped> {
        let is_small = self.0.objective == Objective::Game && self.0.budget != Some(Budget::EXACT);
        let table = if is_small { own_table } else { context.table };
        let mut began = (context.stopwatch)();
        let advise = |position| {
            let manager = &mut TimeManager::for_one_move();
            let advised = advise_with(
                searcher,
                table,
                position,
                &self.0,
                manager,
                context.stopwatch,
                context.check_stop,
            );
            let advice = match advised {
                Ok(advice) => advice,
                Err(Unanswered::Stopped(stopped)) => return Err(stopped),
                Err(Unanswered::Settings(error)) => panic!("the settings were checked: {error}"),
            };
            let before = std::mem::replace(&mut began, (context.stopwatch)());
            let time = began.saturating_sub(before);
            Ok(TimedAdvice { time, advice })
        };
        positions.iter().map(advise).collect()
    }

    fn fits(&self, positions: &Vec<Position>, answers: &Vec<TimedAdvice>) -> bool {
        let mut pairs = positions.iter().zip(answers);
        positions.len() == answers.len()
            && pairs.all(|(position, own)| suits(&own.advice, position))
    }

    fn agree(first: &Vec<TimedAdvice>, second: &Vec<TimedAdvice>) -> bool {
        first
            .iter()
            .map(|own| &own.advice)
            .eq(second.iter().map(|own| &own.advice))
    }

    fn encode(&self) -> v1::Job {
        let kind = job::Kind::Batch(v1::Batch {
            objective: wire::encode_objective(self.0.objective),
            depth: self.0.depth,
            budget: self.0.budget.map(Budget::doublings),
            skips_risk: self.0.skips_risk,
        });
        v1::Job {
            rules: None,
            ..wire::encode_job(Mode::default().into(), self.0.network.as_ref(), kind)
        }
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Batch(batch)) = message.kind else {
            return Ok(None);
        };
        let mut settings =
            Settings::new(wire::decode_objective(batch.objective)?.unwrap_or_default());
        settings.depth = batch.depth;
        settings.budget = batch.budget.map(wire::decode_budget).transpose()?;
        settings.skips_risk = batch.skips_risk;
        settings.network = wire::decode_network(message)?;
        Ok(Some(Self(settings)))
    }

    fn encode_task(positions: &Vec<Position>) -> task::Kind {
        let positions = positions.iter().map(encode_position).collect();
        task::Kind::Positions(v1::Positions { positions })
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Vec<Position>>, BadMessage> {
        const MOST: usize = AdviceJob::MOST_POSITIONS;
        let task::Kind::Positions(v1::Positions { positions }) = message else {
            return Ok(None);
        };
        if positions.len() > MOST {
            return Err(bad(format!("`positions` holds at most {MOST}")));
        }
        let positions = positions.iter().map(|own| self.decode_position(own));
        positions.collect::<Result<_, _>>().map(Some)
    }

    fn encode_output(answers: Vec<TimedAdvice>) -> result::Kind {
        result::Kind::Advice(postcard::to_allocvec(&answers).expect("advice has a known length"))
    }

    fn decode_output(&self, message: result::Kind) -> Option<Vec<TimedAdvice>> {
        let result::Kind::Advice(bytes) = message else {
            return None;
        };
        postcard::from_bytes(&bytes).ok()
    }
}
