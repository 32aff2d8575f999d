//! `drop7 plan`

mod checkpoint;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use checkpoint::Checkpoint;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use drop7_coordinator::log_targets::PROGRESS_LOG;
use drop7_core::Sequence;
use drop7_jobs::planner::{
    Effort, MAX_EFFORT, MAX_PLAN_BYTES, Plan, Planned, Request, Status, read_columns, saved,
    write_columns,
};
use drop7_storage::read_text;
use tracing::{info, warn};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, parse_time};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{grouped, print, print_json, task_shares};

const LOG_EVERY: Duration = Duration::from_secs(2);

/// Plan a whole game of Sequence mode, in which the discs are the same every time
#[derive(Args)]
#[command(after_help = "Examples:
  drop7 plan --best
  drop7 plan --time 10m --save mine.json
  drop7 plan --after 1332355 --time 20s")]
pub(crate) struct PlanCommand {
    /// Plan this deal instead of the app's: a line for each level, such as `1 6457513 2 1 g6 4`
    #[arg(long, value_name = "FILE")]
    deal: Option<PathBuf>,
    /// The columns already played, such as 1332355. The plan begins with them
    #[arg(long, value_name = "COLUMNS")]
    after: Option<String>,
    /// Improve this plan: a file that `plan` wrote or printed, or its columns
    #[arg(long, value_name = "PLAN")]
    from: Option<String>,
    /// Print the best plan known. With --time or --effort, try to improve it
    #[arg(long, conflicts_with_all = ["deal", "from"])]
    best: bool,
    /// How long to search, such as 30s or 2h [default: 60s]
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Instead, keep this many boards at each drop. That gives the same plan on any machines
    #[arg(long, value_name = "N", conflicts_with = "time")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_EFFORT as u64))]
    effort: Option<usize>,
    /// Keep the best plan yet in this file [default: the saved plan in --from, or after 10 s in the settings folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl PlanCommand {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let request = self.request()?;
        let is_known = |best: &&Plan| best.columns().starts_with(request.played.columns());
        let known = request.from.as_ref().filter(is_known);
        if self.from.is_some() && known.is_none() {
            return Err(bad_input(
                "the plan in --from does not begin with the columns in --after",
            ));
        }
        let is_limited = self.time.is_some() || self.effort.is_some();
        let improved = self.from.as_deref().map(Path::new);
        let improved =
            improved.filter(|path| matches!(saved::load(path, &request.deal), Ok(Some(_))));
        let mut checkpoint = Checkpoint::new(
            self.save.as_deref().or(improved),
            &request,
            self.from.is_some(),
        )?;
        let planned = match known.filter(|_| self.best && !is_limited) {
            Some(best) => Planned {
                plan: best.clone(),
                seconds: 0.0,
                workers: Vec::new(),
                interrupted: false,
            },
            None => self.search(&request, &mut checkpoint)?,
        };
        let kept = checkpoint.keep(&planned.plan);
        if self.json {
            print_json(&planned)?;
        } else {
            print(describe(&request, &planned))?;
        }
        kept?;
        match planned.interrupted {
            true if interrupt::has_come() => interrupt::fail_if_terminated(),
            true => {
                anyhow::bail!("no worker was left, so this plan had less effort than was asked for")
            }
            false => Ok(()),
        }
    }

    fn request(&self) -> anyhow::Result<Request> {
        let deal = match &self.deal {
            Some(path) => {
                let text = read_text(path, Sequence::MAX_BYTES).map_err(bad_input)?;
                Arc::new(
                    text.parse()
                        .map_err(|error| bad_input(format!("{path:?}: {error}")))?,
                )
            }
            None => Sequence::real(),
        };
        let played = read_plan("--after", self.after.as_deref().unwrap_or_default(), &deal)?;
        let from = self
            .from
            .as_deref()
            .map(|from| read_plan("--from", from, &deal))
            .transpose()?;
        let time = Effort::Time(self.time.unwrap_or(Duration::from_mins(1)));
        let effort = self.effort.map_or(time, Effort::Width);
        Ok(Request {
            deal,
            played,
            from: from.or_else(|| self.best.then(Plan::best)),
            effort,
        })
    }

    fn search(&self, request: &Request, checkpoint: &mut Checkpoint) -> anyhow::Result<Planned> {
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        let drops = request.deal.discs().len();
        info!(drops, threads = cluster.local_threads(), kernel = %cluster.kernel(), "planning");
        let bar = Bar::new();
        let mut logged = Instant::now();
        let watch = &mut |Status {
                              best,
                              drop,
                              width,
                              done,
                          }: Status<'_>| {
            let score = grouped(best.score() as f64, 0);
            bar.show(
                (1e3 * done) as u64,
                1000,
                &format!("drop {drop} of {drops}; best so far {score}"),
            );
            if logged.elapsed() > LOG_EVERY {
                logged = Instant::now();
                info!(target: PROGRESS_LOG, drop, of = drops, width, best = best.score(), "planning");
            }
            if let Err(error) = checkpoint.keep(best) {
                warn!("{error}");
            }
        };
        Ok(drop7_jobs::planner::plan(
            request,
            &mut cluster.executor(),
            &stop,
            watch,
        )?)
    }
}

/// `argument` is a file, `-` or the columns themselves.
fn read_plan(flag: &str, argument: &str, deal: &Arc<Sequence>) -> anyhow::Result<Plan> {
    let path = Path::new(argument);
    let is_file = argument == "-" || path.is_file() || argument.contains('.');
    let text = if is_file {
        read_text(path, MAX_PLAN_BYTES).map_err(bad_input)?
    } else {
        argument.into()
    };
    if is_file && text.trim().is_empty() {
        return Err(bad_input(format!("{flag}: {path:?} is empty")));
    }
    let columns = read_columns(&text).map_err(|error| bad_input(format!("{flag}: {error}")))?;
    Plan::replay(deal, columns).map_err(|error| bad_input(format!("{flag}: {error}")))
}

fn describe(request: &Request, planned: &Planned) -> String {
    let columns = planned.plan.columns();
    let played = request.played.columns().len();
    let mut text = write_columns(&request.deal, columns) + "\n";
    if let Some(shares) = task_shares(&planned.workers) {
        text += &format!("{shares}\n");
    }
    if let Some(next) = columns.get(played).filter(|_| played > 0) {
        text += &format!("Next is drop {}: play column {next}.\n", played + 1);
    }
    let cut_short = if planned.interrupted {
        ", interrupted"
    } else {
        ""
    };
    let score = grouped(planned.plan.score() as f64, 0);
    text + &format!("Score: {score} in {} drops{cut_short}", columns.len())
}
