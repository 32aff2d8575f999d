//! `drop7 solve --batch`

mod output;
mod progress;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use drop7_coordinator::{Batch, BatchError, Cluster, Stop};
use drop7_core::search::Settings;
use drop7_session::Given;
use drop7_session::batch_input::{self, BadBatch, Line};
use drop7_storage::StorageError;
use output::{LineWriter, SavedAnswers};
use progress::BatchProgress;
use tracing::{info, warn};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, is_stream};
use crate::interrupt;

/// A file of positions, and what to do with them.
pub(super) struct BatchRun<'a> {
    pub(super) path: &'a Path,
    pub(super) save: Option<&'a Path>,
    pub(super) defaults: Given,
    pub(super) settings: Settings,
}

impl BatchRun<'_> {
    fn open(&self) -> anyhow::Result<impl Iterator<Item = io::Result<Line>> + use<>> {
        let path = self.path;
        let unreadable = |error| bad_input(StorageError::Read(path.into(), error));
        let source: Box<dyn Read + Send> = match is_stream(path) {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(path).map_err(unreadable)?),
        };
        let lines = batch_input::read(source, self.defaults, self.settings.clone());
        lines.map_err(|error| match error {
            BadBatch::Unreadable(error) => unreadable(error),
            BadBatch::UnknownFormat => bad_input(format!("{path:?} is no batch: {error}")),
        })
    }

    pub(super) fn run(&self, cluster: &ClusterFlags) -> anyhow::Result<()> {
        let mut input = self.open()?;
        let mut saved = self.save.map(SavedAnswers::open).transpose()?;
        let writer = &LineWriter::new(&self.settings);
        if let Some(saved) = &mut saved {
            let answered = saved.resume(&mut input, writer)?;
            if answered > 0 {
                info!(answered, "resuming");
            }
        }
        let stop = &interrupt::stop_flag()?;
        let cluster = &cluster.start()?;
        loop {
            let mut progress = BatchProgress::new(self.path);
            let ended = self.answer(input, writer, saved.as_mut(), cluster, stop, &mut progress)?;
            if let Some(saved) = &mut saved
                && matches!(ended, Err(BatchError::Tainted))
                && self.path.is_file()
            {
                input = self.open()?;
                let answered = saved.resume(&mut input, writer)?;
                warn!(
                    answered,
                    "going back to before the dropped worker's first answer"
                );
                continue;
            }
            progress.log_end();
            return self.explain(ended, cluster);
        }
    }

    /// Fails at once if the input or the output does. The inner result is the batch's own.
    fn answer(
        &self,
        input: impl Iterator<Item = io::Result<Line>> + Send + 'static,
        writer: &LineWriter,
        mut saved: Option<&mut SavedAnswers>,
        cluster: &Cluster,
        stop: &Stop,
        progress: &mut BatchProgress,
    ) -> anyhow::Result<Result<(), BatchError>> {
        let questions = input.map(|line| {
            let query = line.as_ref().ok().and_then(|line| line.query.as_ref().ok());
            let position = query.map(|query| query.position);
            (line, position)
        });
        let mut caught = cluster.caught();
        for answers in Batch::start(cluster, &self.settings, questions, stop)? {
            // An earlier run may have saved a caught worker's answers too.
            let has_new_catch = std::mem::replace(&mut caught, cluster.caught()) != caught;
            if let Some(saved) = &mut saved
                && (has_new_catch || matches!(answers, Err(BatchError::Tainted)))
                && saved.cut_at_first_by(&caught)?
            {
                return Ok(Err(BatchError::Tainted));
            }
            let answers = match answers {
                Ok(answers) => answers,
                Err(error) => return Ok(Err(error)),
            };
            let mut text = Vec::new();
            let read = answers.into_iter().try_for_each(|(line, answer)| {
                let line = line?;
                writer.write(&mut text, &line, answer.as_ref());
                progress.count(&line, answer);
                Ok(())
            });
            match &mut saved {
                Some(saved) => saved.add(&text)?,
                None => crate::logs::aside(|| io::stdout().write_all(&text))
                    .context("cannot write the result")?,
            }
            read.map_err(|error| bad_input(StorageError::Read(self.path.into(), error)))?;
            progress.show();
        }
        Ok(Ok(()))
    }

    fn explain(&self, ended: Result<(), BatchError>, cluster: &Cluster) -> anyhow::Result<()> {
        let caught = cluster.caught().join(" and ");
        match (ended, self.save) {
            (Ok(()), _) => Ok(()),
            (Err(BatchError::Tainted), Some(_)) => anyhow::bail!(
                "{caught} gave a wrong result, so its answers were removed; stop that worker, and give the same input again to resume"
            ),
            (Err(BatchError::Tainted), None) => anyhow::bail!(
                "{caught} gave a wrong result, so do not trust the lines that name it under `workers`; with --save, drop7 redoes those by itself"
            ),
            (Err(error), save) if error.is_stop() => {
                warn!(
                    "interrupted{}",
                    save.map_or("", |_| "; the same command resumes")
                );
                Ok(())
            }
            (Err(error), _) => Err(error.into()),
        }
    }
}
