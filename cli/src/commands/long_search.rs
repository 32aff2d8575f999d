//! The flags, progress and ending that `plan` and the tile solvers share.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use drop7_jobs::PROGRESS_LOG;
use drop7_jobs::long_search::{Autosave, BeamLimit, CannotKeep, Finished, Problem, solve};
use tracing::{debug, info};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, named_file, parse_time};
use crate::logs::Bar;
use crate::output::grouped;
use crate::{config, interrupt};

const LOG_EVERY: Duration = Duration::from_secs(2);

/// Without a flag, the search takes `SECONDS`.
#[derive(Args)]
pub(super) struct LongSearchFlags<const SECONDS: u64> {
    #[arg(long, value_parser = parse_time)]
    #[arg(help = format!("How long to search, such as 30s or 2h. Ctrl-C prints the best so far [default: {SECONDS}s]"))]
    time: Option<Duration>,
    /// Instead, keep about this many boards at each step. That gives the same result on any machines
    #[arg(long, value_name = "N", conflicts_with = "time")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=BeamLimit::WIDEST as u64))]
    effort: Option<usize>,
    /// Keep the best yet in this file [default: the saved file in --from, or after 10 s in the settings folder]
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl<const SECONDS: u64> LongSearchFlags<SECONDS> {
    /// Searches, and gives the result to `report` even if it could not be saved or was cut short.
    /// A `known` result is searched on only if a flag says how far.
    pub(super) fn run<P: Problem>(
        &self,
        problem: &P,
        from: Option<&Path>,
        known: Option<P::Best>,
        report: impl FnOnce(&Finished<P::Best>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let folder = config::path("").ok();
        let mut autosave =
            Autosave::new(problem, self.save.as_deref(), from, folder).map_err(cannot_keep)?;
        let finished = match known.filter(|_| self.time.is_none() && self.effort.is_none()) {
            Some(best) => Finished {
                best,
                seconds: 0.0,
                workers: Vec::new(),
                interrupted: false,
            },
            None => self.search(problem, &mut autosave)?,
        };
        let kept = autosave.finish(&finished.best);
        report(&finished)?;
        kept.map_err(cannot_keep)?;
        anyhow::ensure!(
            !finished.interrupted || interrupt::has_come(),
            "no worker was left, so this {} had less effort than was asked for",
            P::NOUN
        );
        Ok(())
    }

    fn search<P: Problem>(
        &self,
        problem: &P,
        autosave: &mut Autosave<'_, P>,
    ) -> anyhow::Result<Finished<P::Best>> {
        let time = BeamLimit::Time(self.time.unwrap_or(Duration::from_secs(SECONDS)));
        let limit = self.effort.map_or(time, BeamLimit::Width);
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        debug!(threads = cluster.local_threads(), kernel = %cluster.kernel(), "seeking a {}", P::NOUN);
        let bar = Bar::new();
        let mut logged = Instant::now();
        let mut last_score = None;
        let watch = &mut |best: &P::Best, done: f64, place: &str| {
            let score = P::score(best);
            bar.show(
                (1e3 * done) as u64,
                1000,
                &format!("best so far {}  {place}", grouped(score as f64, 0)),
            );
            if last_score.replace(score).is_some_and(|last| last != score) {
                debug!(score, "better {}", P::NOUN);
            }
            if logged.elapsed() > LOG_EVERY {
                logged = Instant::now();
                let at = Some(place).filter(|place| !place.is_empty());
                info!(target: PROGRESS_LOG, percent = (100.0 * done) as u32, best = score, at, "solving");
            }
            autosave.offer(best);
        };
        Ok(solve(
            problem,
            limit,
            &mut cluster.executor(),
            &stop,
            watch,
        )?)
    }
}

fn cannot_keep(error: CannotKeep) -> anyhow::Error {
    match error {
        CannotKeep::Storage(error) => error.into(),
        _ => bad_input(error),
    }
}
