//! A kind of work that the coordinator has never heard of.

use std::sync::Arc;

use drop7_coordinator::{Cluster, DiscoveryOptions, RunError, Stop};
use drop7_core::Kernel;
use drop7_core::search::parts::Stopped;
use drop7_jobs::wire::BadMessage;
use drop7_jobs::{Context, Executor, Job, Limits};
use drop7_proto::v1::{self, result, task};

/// Divides by each task.
struct Divide(u64);

impl Job for Divide {
    const KIND: &str = "division";
    const DESCRIPTION: &str = "sums";

    type Task = u64;
    type Output = u64;
    type Scratch = ();

    fn scratch(_: Kernel) {}

    fn run(&self, divisor: &u64, (): &mut (), _: Context<'_, '_>) -> Result<u64, Stopped> {
        Ok(self.0 / divisor)
    }

    fn encode(&self) -> v1::Job {
        unreachable!("there are no workers")
    }

    fn decode(_: &v1::Job) -> Result<Option<Self>, BadMessage> {
        Ok(None)
    }

    fn encode_task(_: &u64) -> task::Kind {
        unreachable!("there are no workers")
    }

    fn decode_task(&self, _: &task::Kind) -> Result<Option<u64>, BadMessage> {
        Ok(None)
    }

    fn encode_output(_: u64) -> result::Kind {
        unreachable!("there are no workers")
    }

    fn decode_output(&self, _: result::Kind) -> Option<u64> {
        None
    }
}

#[test]
fn a_panic_in_a_task_is_an_error_and_the_threads_go_on() {
    let cluster = Cluster::start(1, Kernel::best(), 0, DiscoveryOptions::default()).unwrap();
    let mut dispatcher = cluster.executor();
    let job = Arc::new(Divide(12));
    let stop = Stop::default();
    let mut run =
        |tasks: &[u64]| dispatcher.run(&job, tasks, Limits::new(&stop, None), &mut |_| {});
    assert!(matches!(run(&[3, 0]), Err(RunError::Panicked(why)) if why.contains("divide by zero")));
    assert_eq!(
        Vec::from_iter(
            run(&[3, 4, 6])
                .unwrap()
                .into_iter()
                .map(|(_, quotient)| quotient)
        ),
        [4, 3, 2]
    );
}
