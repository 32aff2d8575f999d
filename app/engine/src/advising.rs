//! Advice from several Web Workers. They share no memory and none can wait for another, so this one
//! keeps the search, runs its slight rounds, and hands out its other tasks through the page.

use std::collections::HashMap;
use std::time::Duration;

use drop7_core::search::parts::{Search, Searcher, TaskId};
use drop7_core::search::{Settings, Table, TimeManager};
use drop7_core::{Kernel, Position};
use drop7_jobs::search::SearchJob;
use drop7_jobs::{Job, wire};
use drop7_proto::v1;
use drop7_session::{MAX_TIME, ServerFlags, Session, advice_reply, longer_think};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Failure, TABLE_BYTES, stopwatch};

#[derive(Deserialize)]
pub(crate) struct SolveRequest {
    session: Session,
    longer: bool,
    #[serde(default)]
    flags: ServerFlags,
}

#[derive(Deserialize)]
pub(crate) struct AdvanceRequest {
    /// The number that `solve` gave.
    search: u32,
    results: Vec<String>,
    /// How many more tasks there is room for.
    room: usize,
}

pub(crate) struct Advising {
    searcher: Searcher,
    table: Table,
    /// Counts searches, so that a late result of one is not taken for the next one's.
    number: u32,
    running: Option<RunningSearch>,
}

struct RunningSearch {
    position: Position,
    settings: Settings,
    search: Search,
    job: SearchJob,
    started: Duration,
    /// The tasks that are with the page, by the ids of their messages.
    given_out: HashMap<u64, TaskId>,
    last_id: u64,
}

impl Advising {
    pub(crate) fn new() -> Self {
        Self {
            searcher: Searcher::new(Kernel::best()),
            table: Table::new(TABLE_BYTES),
            number: 0,
            running: None,
        }
    }

    /// Starts a search. Gives its number, and the `job` that its tasks are of, or null if it is not
    /// to think longer.
    pub(crate) fn begin(&mut self, request: SolveRequest) -> Result<Value, Failure> {
        let position = request.session.position()?;
        let mut settings = Settings::from(request.flags);
        if request.longer {
            let Some(longer) = longer_think(&settings) else {
                return Ok(Value::Null);
            };
            settings = longer;
        }
        let started = stopwatch();
        let elapsed = &|| stopwatch() - started;
        let search = Search::new(
            &position,
            &settings,
            &TimeManager::for_one_move(),
            false,
            &mut self.searcher,
            elapsed,
        )?;
        let job = SearchJob::from(search.goal().clone());
        self.number += 1;
        let reply = json!({ "search": self.number, "job": wire::to_text(&job.encode()) });
        self.running = Some(RunningSearch {
            position,
            settings,
            search,
            job,
            started,
            given_out: HashMap::new(),
            last_id: 0,
        });
        Ok(reply)
    }

    /// Takes results. Gives more `tasks`, and a `reply` if the advice has changed or is final.
    pub(crate) fn advance(&mut self, request: AdvanceRequest) -> Result<Value, Failure> {
        let running = self
            .running
            .as_mut()
            .filter(|_| request.search == self.number);
        let RunningSearch {
            position,
            settings,
            search,
            job,
            started,
            given_out,
            last_id,
        } = running.ok_or("that search is over")?;
        let mut has_news = false;
        for result in &request.results {
            let v1::Result { id, kind } = wire::from_text(result)?;
            if let Some(task) = given_out.remove(&id)
                && let Some(output) = kind.and_then(|kind| job.decode_output(kind))
            {
                has_news |= search.record(task, &output);
            }
        }
        let is_over = loop {
            let elapsed = stopwatch() - *started;
            if elapsed > MAX_TIME && search.advice().is_some() {
                break true;
            }
            let has_stage = search.advance(elapsed);
            if !search.round().is_some_and(|round| round.is_slight) {
                break !has_stage;
            }
            search.run_stage(&mut self.searcher, &self.table, &mut || Ok(()))?;
            has_news = true;
        };

        let room = if is_over { 0 } else { request.room };
        let mut tasks = Vec::new();
        for (id, task) in std::iter::from_fn(|| search.next_task()).take(room) {
            *last_id += 1;
            given_out.insert(*last_id, id);
            let kind = Some(SearchJob::encode_task(&task));
            tasks.push(wire::to_text(&v1::Task { id: *last_id, kind }));
        }
        let advice = (has_news || is_over).then(|| search.advice()).flatten();
        let reply = advice.map(|advice| advice_reply(position, settings, &advice, is_over));
        Ok(json!({ "reply": reply, "tasks": tasks }))
    }
}
