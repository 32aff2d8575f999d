//! Plays an arena's games with another program, on this machine.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use drop7_arena::GameError;
use drop7_arena::d7p::{Program, ProgramCommand};
use drop7_arena::tournament::{Conditions, Record, play_game};
use drop7_core::{Deal, Kernel, Stop};
use drop7_text::printable;
use parking_lot::Mutex;

use super::{PlayError, Runner};
use crate::{Author, RunError};

/// Plays a program's games, with a copy of it for each thread. Workers are never sent a command.
pub struct ProgramRunner {
    command: ProgramCommand,
    conditions: Conditions,
    kernel: Kernel,
    threads: usize,
    /// The copies that are running and between games.
    idle: Mutex<Vec<Program>>,
}

impl ProgramRunner {
    /// Starts nothing yet.
    pub fn new(
        command: ProgramCommand,
        conditions: Conditions,
        kernel: Kernel,
        threads: usize,
    ) -> Self {
        Self {
            command,
            conditions,
            kernel,
            threads: threads.max(1),
            idle: Mutex::default(),
        }
    }

    fn play_one(&self, deal: &Deal, stop: &Stop) -> Result<Record, GameError> {
        let idle = self.idle.lock().pop();
        let mut program = idle
            .map_or_else(|| Program::start(&self.command, stop), Ok)
            .map_err(GameError::Player)?;
        let meter = self.conditions.meter(self.kernel);
        let mut record = play_game(
            &mut program,
            self.conditions.game(deal),
            meter,
            drop7_core::stopwatch::thinking_time,
        )?;
        program.check_in_step().map_err(GameError::Player)?;
        record.cpu_seconds = program.thought.as_secs_f64();
        self.idle.lock().push(program);
        Ok(record)
    }
}

impl Runner for ProgramRunner {
    fn name(&self) -> String {
        self.conditions
            .name(&format!("--engine {:?}", self.command.words.join(" ")))
    }

    /// The checksum of the files that its command names, or nothing if it names none.
    fn version(&self) -> Option<String> {
        const MOST_BYTES: usize = 1 << 30;
        let paths = self
            .command
            .words
            .iter()
            .map(Path::new)
            .filter(|path| path.is_file());
        let files = paths.filter_map(|path| drop7_storage::read(path, MOST_BYTES).ok());
        Some(
            files
                .map(|bytes| format!("-{:08x}", crc32fast::hash(&bytes)))
                .collect(),
        )
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError> {
        let done = AtomicUsize::new(0);
        let failure = OnceLock::new();
        let deals = deals.iter().take_while(|_| failure.get().is_none());
        let records = drop7_learning::threads::map(self.threads, deals, |deal| {
            let record = self
                .play_one(deal, stop)
                .map_err(|error| failure.set(error));
            watch(done.fetch_add(1, Relaxed) + 1);
            Some((Author::default(), record.ok()?))
        });
        match failure.into_inner() {
            Some(_) if stop.is_raised() => Err(RunError::Stopped.into()),
            Some(error) => Err(PlayError::Program(
                printable(&self.command.words.join(" "), 200),
                error,
            )),
            None => Ok(records.into_iter().flatten().collect()),
        }
    }
}
