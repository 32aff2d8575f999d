//! Results, on standard output.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anyhow::Context;
use drop7_coordinator::Share;
use drop7_storage::{FileKind, StorageError};
pub(crate) use drop7_text::grouped;
use serde::Serialize;

/// Unlike `println!`, reports a closed pipe or a full disk.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    let text = text.to_string();
    writeln!(out, "{}", text.trim_end_matches('\n'))
        .and_then(|()| out.flush())
        .context("cannot write the result")
}

pub(crate) fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(serde_json::to_string(value)?)
}

/// Writes the picture, if a file was asked for. Call it before printing, and report its failure
/// after, so that neither result is lost for want of the other.
pub(crate) fn write_svg(
    path: Option<&Path>,
    draw: impl FnOnce() -> String,
) -> Result<(), StorageError> {
    path.map_or(Ok(()), |path| {
        drop7_storage::write(path, FileKind::SVG, draw().as_bytes())
    })
}

/// Who did how many tasks, unless this machine did them all.
pub(crate) fn task_shares(shares: &[Share]) -> Option<String> {
    let listed = Vec::from_iter(shares.iter().map(ToString::to_string));
    let has_workers = shares.iter().any(|share| !share.is_local());
    has_workers.then(|| format!("Tasks: {}.", listed.join(", ")))
}
