//! Messages between machines: jobs, tasks, results and requests for advice.
#![no_main]

use std::sync::LazyLock;

use drop7_core::arena::Player;
use drop7_core::search::{Deepening, Objective, Settings};
use drop7_core::work::{Job, Task};
use drop7_core::{Kernel, Mode, bench};
use drop7_proto::{convert, v1};
use prost::Message;

/// Jobs, each with a task that suits it.
static VALID: LazyLock<Vec<(Job, Vec<u8>)>> = LazyLock::new(|| {
    let mut valid = Vec::new();
    for mode in [Mode::Hardcore, Mode::Normal] {
        for objective in [Objective::Average, Objective::Points, Objective::Game] {
            let position = bench::positions(mode.into())[valid.len()];
            let mut deepening = Deepening::new(&position, &Settings::new(objective)).unwrap();
            let task = Task::Node(deepening.next_round().unwrap().nodes[0]);
            let encoded = convert::encode_task(1, &task).encode_to_vec();
            valid.push((Job::Search(deepening.goal().clone()), encoded));
        }
    }
    valid.push((Job::Arena(Player::new(Mode::Hardcore.into(), None, false).unwrap()), Vec::new()));
    valid
});

fn try_task(job: &Job, bytes: &[u8]) {
    let Ok(message) = v1::Task::decode(bytes) else { return };
    let Ok(task) = convert::decode_task(&message, job) else { return };
    assert_eq!(convert::decode_task(&convert::encode_task(1, &task), job).as_ref(), Ok(&task));
    match (job, task) {
        (Job::Search(goal), Task::Node(node)) => drop7_fuzz::search_node(goal, &node),
        (Job::Arena(player), Task::Game(deal)) => {
            player.play(&deal, Kernel::best(), &mut || Ok(())).expect("nothing stops it");
        }
        _ => unreachable!("a task is of its job's kind"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let (job, task) = &VALID[usize::from(choice) % VALID.len()];
    try_task(job, bytes);
    try_task(job, &drop7_fuzz::disturbed(task.clone(), bytes));
    if let Ok(Ok(job)) = v1::Job::decode(bytes).map(|job| convert::decode_job(&job)) {
        assert!(convert::decode_job(&convert::encode_job(&job)).is_ok());
    }
    if let Ok(Ok(outcome)) = v1::Result::decode(bytes).map(convert::decode_outcome) {
        assert_eq!(
            convert::decode_outcome(convert::encode_outcome(1, outcome.clone())),
            Ok(outcome)
        );
    }
    if let Ok(request) = v1::SolveRequest::decode(bytes)
        && let Ok((position, settings)) =
            convert::decode_request(&request, &Settings::new(Objective::Game))
    {
        drop7_fuzz::search(&position, &settings);
    }
});
