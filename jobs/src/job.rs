//! The one trait that a kind of work implements.

use std::time::Duration;

use drop7_core::search::parts::{StopCheck, Stopped};
use drop7_core::search::{Stopwatch, Table};
use drop7_core::{Kernel, Mode};
use drop7_proto::v1;

use crate::wire::BadMessage;

/// What many tasks have in common, such as a search's objective or an arena's player.
///
/// A coordinator can spread any job over a cluster. A worker takes the kinds that
/// this crate lists.
pub trait Job: Sized + Send + Sync + 'static {
    /// What logs call this kind of work.
    const KIND: &str;
    /// What a browser that lends its cores says it is working on.
    const DESCRIPTION: &str;

    /// Whether some of the workers' results are computed again, to catch one that is wrong.
    const NEEDS_SPOT_CHECKS: bool = true;

    /// One piece of the job.
    type Task: Clone + Send + 'static;
    /// What a task gives.
    type Output: Clone + PartialEq + Send + 'static;
    /// Working memory that a thread keeps from task to task.
    type Scratch: 'static;

    /// Fresh working memory.
    fn scratch(kernel: Kernel) -> Self::Scratch;

    /// Runs one task.
    fn run(
        &self,
        task: &Self::Task,
        scratch: &mut Self::Scratch,
        context: Context<'_, '_>,
    ) -> Result<Self::Output, Stopped>;

    /// Roughly how long a task takes, if that is known. Short ones are sent further ahead.
    fn duration(&self, _: &Self::Task) -> Option<Duration> {
        None
    }

    /// The task, cut short to take at most `time`, if it is one that has a time.
    fn within(&self, task: &Self::Task, _time: Duration) -> Self::Task {
        task.clone()
    }

    /// Whether a well-formed output from another machine can be this task's.
    fn fits(&self, _: &Self::Task, _: &Self::Output) -> bool {
        true
    }

    /// Whether a task always gives the same output, so that another machine can check it.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// Whether two runs of one task gave the same result.
    fn agree(first: &Self::Output, second: &Self::Output) -> bool {
        first == second
    }

    /// Some results under the rules of `mode`, as words, which go into the [signature](crate::signature).
    fn sample_in(_mode: Mode, _: Kernel) -> Vec<u64> {
        Vec::new()
    }

    /// Some results that depend on no mode, which also go into the signature.
    fn sample(_: Kernel) -> Vec<u64> {
        Vec::new()
    }

    /// The job's message.
    fn encode(&self) -> v1::Job;
    /// Checks a job's message. `None` if it is of another kind.
    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage>;

    /// A task's message.
    fn encode_task(task: &Self::Task) -> v1::task::Kind;
    /// Checks a task's message. `None` if it is for another kind of job.
    fn decode_task(&self, message: &v1::task::Kind) -> Result<Option<Self::Task>, BadMessage>;

    /// An output's message.
    fn encode_output(output: Self::Output) -> v1::result::Kind;
    /// `None` unless the message is well formed. Whether it is right is for spot checks to say.
    fn decode_output(&self, message: v1::result::Kind) -> Option<Self::Output>;
}

/// What the machine lends to a task.
pub struct Context<'a, 'b> {
    /// The instruction set to use.
    pub kernel: Kernel,
    /// The transposition table that all its threads share.
    pub table: &'a Table,
    /// The time that this thread has spent computing.
    pub stopwatch: Stopwatch,
    /// Wall-clock time, from any fixed moment.
    pub clock: Stopwatch,
    /// To be called every millisecond or sooner. It also shows that the task is alive.
    pub check_stop: &'a mut StopCheck<'b>,
}
