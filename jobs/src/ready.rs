//! A task with its kind erased, so that one queue can hold any.

use std::any::Any;
use std::sync::Arc;

use drop7_core::search::parts::Stopped;

use crate::{Context, Job};

type Run<R> = dyn FnOnce(&mut Box<dyn Any>, Context<'_, '_>) -> Result<R, Stopped> + Send;

/// A task and its job, which give an `R`.
pub struct ReadyTask<R>(Box<Run<R>>);

impl<R: 'static> ReadyTask<R> {
    /// `convert` is given the task's output.
    pub fn new<J: Job>(job: &Arc<J>, task: J::Task, convert: fn(J::Output) -> R) -> Self {
        let job = Arc::clone(job);
        Self(Box::new(move |scratch, context| {
            (context.check_stop)()?;
            if !scratch.is::<J::Scratch>() {
                *scratch = Box::new(J::scratch(context.kernel));
            }
            let scratch = scratch.downcast_mut().expect("it was just made");
            job.run(&task, scratch, context).map(convert)
        }))
    }
}

impl<R> ReadyTask<R> {
    /// Runs it with whatever `scratch` memory the thread last had, which it replaces if that is
    /// another kind's.
    pub fn run(self, scratch: &mut Box<dyn Any>, context: Context<'_, '_>) -> Result<R, Stopped> {
        self.0(scratch, context)
    }
}
