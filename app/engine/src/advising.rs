//! Advice from several Web Workers. They share no memory and none can wait for another, so this one
//! runs a search's rounds, and then hands out its race's blocks through the page.

use std::collections::HashMap;
use std::time::Duration;

use drop7_core::search::parts::{
    BlockId, End, Executor, Goal, Race, Round, Rounds, Searcher, Value, deepen,
};
use drop7_core::search::{BadSettings, Settings, Table, TimeManager};
use drop7_core::{Kernel, Position};
use drop7_jobs::search::{SearchJob, SearchOutput, SearchTask};
use drop7_jobs::{Job, wire};
use drop7_proto::v1;
use drop7_session::{LONGER_THINK, Session, advice_reply};
use serde::Deserialize;
use serde_json::json;

use crate::{Failure, Host, TABLE_BYTES};

#[derive(Deserialize)]
pub(crate) struct SolveRequest {
    session: Session,
    longer: bool,
}

#[derive(Deserialize)]
pub(crate) struct RaceRequest {
    /// The number that `solve` gave.
    race: u32,
    results: Vec<String>,
    /// How many more tasks there is room for.
    room: usize,
}

pub(crate) struct Advising {
    host: Host,
    searcher: Searcher,
    table: Table,
    started: Duration,
    /// Counts searches, so that a late result of one is not taken for the next one's.
    number: u32,
    position: Option<Position>,
    running: Option<RunningRace>,
}

struct RunningRace {
    race: Race,
    job: SearchJob,
    deadline: Option<Duration>,
    /// By task id.
    blocks: HashMap<u64, BlockId>,
    next_id: u64,
}

impl Advising {
    pub(crate) fn new(host: Host) -> Self {
        Self {
            host,
            searcher: Searcher::new(Kernel::best()),
            table: Table::new(TABLE_BYTES),
            started: Duration::ZERO,
            number: 0,
            position: None,
            running: None,
        }
    }

    /// Gives the `reply` so far and, if a race is needed, its number and its `job`.
    pub(crate) fn begin(&mut self, request: SolveRequest) -> Result<serde_json::Value, Failure> {
        let position = request.session.position()?;
        let mut settings = Settings::default();
        settings.time = request.longer.then_some(LONGER_THINK);
        self.started = (self.host.stopwatch)();
        self.number += 1;
        self.position = Some(position);
        self.running = None;
        let advice = deepen(&position, &settings, &mut TimeManager::for_one_move(), self)?;
        let job = self
            .running
            .as_ref()
            .map(|running| wire::to_text(&running.job.encode()));
        let reply = advice_reply(&position, &advice, job.is_none());
        Ok(json!({ "reply": reply, "race": self.number, "job": job }))
    }

    /// Takes results. Gives more `tasks`, and a `reply` if the advice has changed or is final.
    pub(crate) fn go_on(&mut self, request: RaceRequest) -> Result<serde_json::Value, Failure> {
        let elapsed = self.elapsed();
        let current = self
            .running
            .as_mut()
            .zip(self.position)
            .filter(|_| request.race == self.number);
        let (
            RunningRace {
                race,
                job,
                deadline,
                blocks,
                next_id,
            },
            position,
        ) = current.ok_or("that race is over")?;
        let mut has_news = false;
        for result in &request.results {
            let v1::Result { id, kind } = wire::from_text(result)?;
            let output = kind.and_then(|kind| job.decode_output(kind));
            if let (Some(block), Some(SearchOutput::Sums(sums))) = (blocks.remove(&id), output) {
                has_news |= race.record(block, sums);
            }
        }
        let is_over = race.is_over() || deadline.is_some_and(|deadline| elapsed > deadline);
        let mut tasks = Vec::new();
        while !is_over
            && tasks.len() < request.room
            && let Some((id, block)) = race.next_block()
        {
            *next_id += 1;
            blocks.insert(*next_id, id);
            let kind = Some(SearchJob::encode_task(&SearchTask::Block(
                id.column(),
                block,
            )));
            tasks.push(wire::to_text(&v1::Task { id: *next_id, kind }));
        }
        let reply = (has_news || is_over).then(|| advice_reply(&position, &race.advice(), is_over));
        Ok(json!({ "reply": reply, "tasks": tasks }))
    }
}

impl Executor for Advising {
    type Error = BadSettings;

    fn elapsed(&self) -> Duration {
        (self.host.stopwatch)() - self.started
    }

    fn searcher(&mut self) -> (&mut Searcher, impl Fn() -> Duration) {
        let stopwatch = self.host.stopwatch;
        let started = self.started;
        (&mut self.searcher, move || stopwatch() - started)
    }

    /// Under `game` the rounds are over in a moment, so they need no deadline.
    fn run_round(
        &mut self,
        plan: &dyn Rounds,
        round: &Round,
        _: Option<Duration>,
    ) -> Result<End<Vec<Value>>, BadSettings> {
        let evaluate = |node| {
            self.searcher
                .evaluate(plan.goal(), node, &self.table, &mut || Ok(()))
                .expect("nothing stops it")
        };
        Ok(End::Done(round.nodes.iter().map(evaluate).collect()))
    }

    /// Only keeps the race, for [`go_on`](Self::go_on) to run.
    fn run_race(
        &mut self,
        goal: &Goal,
        race: &mut Race,
        deadline: Option<Duration>,
    ) -> Result<End<()>, BadSettings> {
        self.running = Some(RunningRace {
            race: race.clone(),
            job: goal.clone().into(),
            deadline,
            blocks: HashMap::new(),
            next_id: 0,
        });
        Ok(End::Abandoned)
    }
}
