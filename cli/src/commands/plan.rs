//! `drop7 plan`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use drop7_core::Sequence;
use drop7_jobs::long_search::Finished;
use drop7_jobs::planner::{MAX_PLAN_BYTES, Plan, PlanProblem, read_columns, write_columns};
use drop7_storage::read_text;

use super::long_search::LongSearchFlags;
use crate::failure::bad_input;
use crate::output::{grouped, print, print_json, task_shares};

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
    #[command(flatten)]
    flags: LongSearchFlags<60>,
}

impl PlanCommand {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let problem = self.problem()?;
        let known = problem
            .from
            .as_ref()
            .filter(|best| best.columns().starts_with(problem.played.columns()));
        if self.from.is_some() && known.is_none() {
            return Err(bad_input(
                "the plan in --from does not begin with the columns in --after",
            ));
        }
        let from = self.from.as_deref().map(Path::new);
        let known = known.filter(|_| self.best).cloned();
        self.flags
            .run(&problem, from, known, |planned| match self.flags.json {
                true => print_json(planned),
                false => print(describe(&problem, planned)),
            })
    }

    fn problem(&self) -> anyhow::Result<PlanProblem> {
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
        let from = match &self.from {
            Some(from) => Some(read_plan("--from", from, &deal)?),
            None => self.best.then(Plan::best),
        };
        Ok(PlanProblem { deal, played, from })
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

fn describe(problem: &PlanProblem, planned: &Finished<Plan>) -> String {
    let columns = planned.best.columns();
    let played = problem.played.columns().len();
    let mut text = write_columns(&problem.deal, columns) + "\n";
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
    let score = grouped(planned.best.score() as f64, 0);
    text + &format!("Score: {score} in {} drops{cut_short}", columns.len())
}
