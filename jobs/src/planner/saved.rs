//! A file that keeps the best plan yet for one deal.

use std::path::Path;
use std::sync::Arc;

use drop7_core::hash::mix;
use drop7_core::{Column, Sequence};
use drop7_storage::{Claim, Document, StorageError};
use serde::{Deserialize, Serialize};

use crate::planner::Plan;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPlan {
    /// The deal's [`fingerprint`].
    deal: String,
    score: u64,
    columns: Vec<Column>,
}

impl Document for SavedPlan {
    const VERSION: u32 = crate::planner::notation::FORMAT;
    const NAME: &str = "saved plan";
    const MAX_BYTES: usize = crate::planner::MAX_PLAN_BYTES;
    const IS_PRIVATE: bool = true;
}

/// Eight hexadecimal digits that tell deals, or other texts, apart.
pub fn fingerprint(text: &impl ToString) -> String {
    let hash = text
        .to_string()
        .bytes()
        .fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
    format!("{:08x}", hash as u32)
}

/// The plan in the file, if there is one. Fails if the file holds anything else.
pub fn load(path: &Path, deal: &Arc<Sequence>) -> Result<Option<Plan>, StorageError> {
    SavedPlan::check_replaceable(path)?;
    if !path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        return Ok(None);
    }
    let saved = SavedPlan::load(path)?;
    let plan = Plan::replay(deal, saved.columns)
        .ok()
        .filter(|_| saved.deal == fingerprint(deal));
    plan.map(Some)
        .ok_or_else(|| StorageError::Foreign(path.into(), "saved plan for this deal"))
}

/// Writes `plan`, unless the file has one that begins with `played` too and scores more. One that
/// begins otherwise is first given to `set_aside`. Returns whether the file now has `plan`.
pub fn save<E: From<StorageError>>(
    path: &Path,
    deal: &Arc<Sequence>,
    plan: &Plan,
    played: &Plan,
    set_aside: impl FnOnce(&Plan) -> Result<(), E>,
) -> Result<bool, E> {
    let claim = Claim::wait(path, SavedPlan::IS_PRIVATE)?;
    match load(path, deal)? {
        Some(kept) if !kept.columns().starts_with(played.columns()) => set_aside(&kept)?,
        Some(kept) if kept.score() > plan.score() => return Ok(false),
        _ => {}
    }
    let score = plan.score();
    let columns = plan.columns().to_vec();
    SavedPlan {
        deal: fingerprint(deal),
        score,
        columns,
    }
    .save_claimed(&claim)?;
    Ok(true)
}
