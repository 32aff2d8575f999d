//! Messages between machines: jobs, tasks, results and requests for advice.
#![no_main]

use std::fmt::Debug;
use std::sync::LazyLock;

use drop7_core::search::parts::{Block, BlockParts, Rounds, Stopped};
use drop7_core::search::{Objective, Settings, Table};
use drop7_core::{Kernel, Mode, Sequence};
use drop7_jobs::Context;
use drop7_jobs::Job;
use drop7_jobs::arena::ArenaJob;
use drop7_jobs::batch::AdviceJob;
use drop7_jobs::planner::{Island, PlanJob};
use drop7_jobs::search::SearchJob;
use drop7_jobs::search::SearchTask;
use drop7_jobs::tiles::TilesJob;
use drop7_jobs::trainer::SelfPlayJob;
use drop7_proto::v1;
use drop7_puzzles::tiles;
use prost::Message;

/// Searches, each with a task that suits it.
static VALID: LazyLock<Vec<(SearchJob, Vec<u8>)>> = LazyLock::new(|| {
    let mut valid = Vec::new();
    for mode in [Mode::Hardcore, Mode::Normal] {
        for objective in [Objective::Average, Objective::Points, Objective::Game] {
            let position = drop7_jobs::benchmark::positions(mode.into())[valid.len()];
            let mut plan = drop7_fuzz::plan(&position, &Settings::new(objective)).unwrap();
            let task = SearchJob::encode_task(&first_task(&mut *plan, mode));
            let encoded = v1::Task {
                id: 1,
                kind: Some(task),
            }
            .encode_to_vec();
            valid.push((plan.goal().clone().into(), encoded));
        }
    }
    valid
});

/// A block of rollouts for `game` in Hardcore, and otherwise the first round's nodes.
fn first_task(plan: &mut dyn Rounds, mode: Mode) -> SearchTask {
    let round = plan.next_round().unwrap();
    let (column, nodes) = (round.columns[0], round.nodes);
    let parts = BlockParts {
        seed: 1,
        slice: 3,
        rollouts: 2,
        plays_to_rise: true,
    };
    match (plan.goal().objective(), mode) {
        (Objective::Game, Mode::Hardcore) => {
            SearchTask::Block(column, Block::new(nodes[0], parts).unwrap())
        }
        _ => SearchTask::Nodes(column, nodes.into_iter().take(7).collect()),
    }
}

/// Reads `bytes` as each message of one kind of work. What is accepted must survive another trip.
fn try_messages<J: Job<Task: PartialEq + Debug, Output: Clone>>(job: &J, bytes: &[u8]) {
    if let Ok(v1::Task {
        kind: Some(kind), ..
    }) = v1::Task::decode(bytes)
        && let Ok(Some(task)) = job.decode_task(&kind)
    {
        assert_eq!(
            job.decode_task(&J::encode_task(&task)),
            Ok(Some(task.clone()))
        );
        let kernel = Kernel::best();
        let table = &Table::new(1 << 20);
        let mut checks = 0..50;
        let check_stop = &mut || checks.next().map(drop).ok_or(Stopped);
        let _ = job.run(
            &task,
            &mut J::scratch(kernel),
            Context {
                kernel,
                stopwatch: || std::time::Duration::ZERO,
                clock: || std::time::Duration::ZERO,
                table,
                check_stop,
            },
        );
    }
    if let Ok(Ok(Some(job))) = v1::Job::decode(bytes).map(|job| J::decode(&job)) {
        assert!(matches!(J::decode(&job.encode()), Ok(Some(_))));
    }
    if let Ok(v1::Result {
        kind: Some(kind), ..
    }) = v1::Result::decode(bytes)
        && let Some(output) = job.decode_output(kind)
    {
        let again = job.decode_output(J::encode_output(output.clone()));
        assert!(again.is_some_and(|again| J::agree(&again, &output)));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let (search, task) = &VALID[usize::from(choice) % VALID.len()];
    try_messages(search, bytes);
    try_messages(search, &drop7_fuzz::disturbed(task.clone(), bytes));
    try_messages(&ArenaJob::new(Mode::Hardcore.into(), None).unwrap(), bytes);
    let batch = AdviceJob(Settings::default());
    let positions = v1::Task {
        id: 1,
        kind: Some(AdviceJob::encode_task(&drop7_jobs::benchmark::positions(
            Mode::Normal.into(),
        ))),
    };
    try_messages(
        &batch,
        &drop7_fuzz::disturbed(positions.encode_to_vec(), bytes),
    );
    let island = PlanJob::encode_task(&Island::opening(&Sequence::real(), 2, 8));
    let island = v1::Task {
        id: 1,
        kind: Some(island),
    }
    .encode_to_vec();
    try_messages(&PlanJob(Sequence::real()), bytes);
    try_messages(
        &PlanJob(Sequence::real()),
        &drop7_fuzz::disturbed(island, bytes),
    );
    for is_timed in [false, true] {
        let board = tiles::Board::random(5, 4, 3, 1).unwrap();
        let scoring = tiles::Scoring::Standard;
        let job = TilesJob {
            board,
            scoring,
            is_timed,
        };
        let pass = v1::task::Kind::Pass(v1::TilePass {
            opening: vec![4, 1],
            budget: 9,
            ..Default::default()
        });
        let pass = v1::Task {
            id: 1,
            kind: Some(pass),
        }
        .encode_to_vec();
        try_messages(&job, bytes);
        try_messages(&job, &drop7_fuzz::disturbed(pass, bytes));
    }
    let self_play = v1::job::Kind::SelfPlay(v1::SelfPlay::default());
    let self_play = SelfPlayJob::decode(&v1::Job {
        kind: Some(self_play),
        ..Default::default()
    });
    try_messages(&self_play.unwrap().unwrap(), bytes);
    if let Ok(request) = v1::SolveRequest::decode(bytes)
        && let Ok((position, settings)) =
            drop7_web::decode_request(&request, &Settings::new(Objective::Game))
    {
        drop7_fuzz::search(&position, &settings);
    }
});
