//! The file that keeps the best plan yet.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::Sequence;
use drop7_jobs::planner::{Plan, Request, saved};
use drop7_storage::Claim;
use tracing::info;

use crate::config::{self, WORTH_SAVING};

pub(super) struct Checkpoint {
    path: Option<PathBuf>,
    deal: Arc<Sequence>,
    played: Plan,
    due: Instant,
    /// The score that the file was last found to hold, or to beat.
    kept: Option<u64>,
}

impl Checkpoint {
    /// Fails now if a `named` file could not be written. A run that `improves` a plan is always saved.
    pub(super) fn new(
        named: Option<&Path>,
        request: &Request,
        improves: bool,
    ) -> anyhow::Result<Self> {
        let Request { deal, played, .. } = request;
        if let Some(path) = named {
            saved::load(path, deal)?;
            Claim::wait(path, true)?;
        }
        let wait = if named.is_some() || improves {
            Duration::ZERO
        } else {
            WORTH_SAVING
        };
        Ok(Self {
            path: named
                .map(Path::to_owned)
                .or_else(|| usual_path(deal, played).ok()),
            deal: Arc::clone(deal),
            played: played.clone(),
            due: Instant::now() + wait,
            kept: None,
        })
    }

    pub(super) fn keep(&mut self, plan: &Plan) -> anyhow::Result<()> {
        let is_due = Instant::now() >= self.due && self.kept != Some(plan.score());
        let Some(path) = self.path.as_deref().filter(|_| is_due) else {
            return Ok(());
        };
        saved::save(path, &self.deal, plan, &self.played, |other| {
            self.set_aside(other)
        })?;
        if self.kept.replace(plan.score()).is_none() {
            info!("the best plan yet is kept in {path:?}; --from goes on from it");
        }
        Ok(())
    }

    /// Keeps a plan that begins otherwise than this run's must, in a file that nothing replaces.
    fn set_aside(&self, other: &Plan) -> anyhow::Result<()> {
        let path = usual_path(&self.deal, other)?;
        saved::save(&path, &self.deal, other, other, |_| anyhow::Ok(()))?;
        info!("the plan that was in the file begins otherwise, and is now in {path:?}");
        Ok(())
    }
}

/// The settings folder has a file for each deal and each beginning.
fn usual_path(deal: &Sequence, played: &Plan) -> anyhow::Result<PathBuf> {
    let deal = saved::fingerprint(deal);
    let columns = String::from_iter(played.columns().iter().map(ToString::to_string));
    config::path(&match &*columns {
        "" => format!("plan-{deal}.json"),
        _ => format!("plan-{deal}-after-{}.json", saved::fingerprint(&columns)),
    })
}
