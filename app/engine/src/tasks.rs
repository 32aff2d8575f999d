//! Runs tasks of any kind. Messages come and go as Base64, which the page only passes on.

use std::any::Any;
use std::time::Duration;

use drop7_core::Kernel;
use drop7_core::search::Table;
use drop7_jobs::{AnyJob, Context, wire};
use drop7_proto::v1;
use serde_json::Value;

use crate::{Emit, Failure, TABLE_BYTES, stopwatch};

/// How often a long task shows that it is alive.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// Reading a browser's clock takes as long as a small step of a search.
const CHECKS_A_READING: u32 = 64;

pub(crate) struct Tasks {
    job: Option<Box<dyn AnyJob>>,
    table: Table,
    scratch: Box<dyn Any>,
}

impl Tasks {
    pub(crate) fn new() -> Self {
        Self {
            job: None,
            table: Table::new(TABLE_BYTES),
            scratch: Box::new(()),
        }
    }

    /// `network` is the one that the job names by its hash, if it names one.
    pub(crate) fn set_job(&mut self, message: &str, network: &[u8]) -> Result<Value, Failure> {
        let job = v1::Job {
            network: network.into(),
            ..wire::from_text(message)?
        };
        self.job = Some(drop7_jobs::decode_job(&job)?);
        Ok(Value::Null)
    }

    pub(crate) fn run(&mut self, message: &str, emit: Emit) -> Result<Value, Failure> {
        let task: v1::Task = wire::from_text(message)?;
        let ready = self
            .job
            .as_ref()
            .ok_or("a task came before any job")?
            .prepare(&task)?;
        let mut checks = 0_u32;
        let mut last_beat = stopwatch();
        let check_stop = &mut || {
            checks = checks.wrapping_add(1);
            if checks.is_multiple_of(CHECKS_A_READING) && stopwatch() - last_beat > HEARTBEAT {
                last_beat = stopwatch();
                emit(&Value::Null);
            }
            Ok(())
        };
        let context = Context {
            kernel: Kernel::best(),
            table: &self.table,
            stopwatch,
            clock: stopwatch,
            check_stop,
        };
        let kind = Some(ready.run(&mut self.scratch, context)?);
        Ok(wire::to_text(&v1::Result { id: task.id, kind }).into())
    }
}
