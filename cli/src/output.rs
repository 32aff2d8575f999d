//! Results, on standard output.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use drop7_coordinator::Share;
use drop7_storage::{FileKind, StorageError};
pub(crate) use drop7_text::grouped;
use serde::Serialize;
use textwrap::{Options, WordSplitter};

/// `None` unless the stream is a terminal.
pub(crate) fn terminal_width(stream: &impl IsTerminal) -> Option<usize> {
    const USUAL: usize = 80;

    stream
        .is_terminal()
        .then(|| match crossterm::terminal::size() {
            Ok((columns @ 1.., _)) => columns.into(),
            _ => USUAL,
        })
}

/// On a terminal, breaks long lines between words. A link or a board stays whole.
pub(crate) fn wrapped(text: &str, stream: &impl IsTerminal) -> String {
    let Some(width) = terminal_width(stream) else {
        return text.into();
    };
    let options = Options::new(width)
        .break_words(false)
        .word_splitter(WordSplitter::NoHyphenation);
    let wrap = |line: &str| match line.chars().count() > width {
        true => textwrap::fill(line, &options),
        false => line.into(),
    };
    Vec::from_iter(text.lines().map(wrap)).join("\n")
}

/// Unlike `println!`, reports a closed pipe or a full disk.
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    print_as_is(&wrapped(&text.to_string(), &std::io::stdout()))
}

fn print_as_is(text: &str) -> anyhow::Result<()> {
    let mut out = std::io::stdout().lock();
    writeln!(out, "{}", text.trim_end_matches('\n'))
        .and_then(|()| out.flush())
        .context("cannot write the result")
}

pub(crate) fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print_as_is(&serde_json::to_string(value)?)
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

/// Like [`task_shares`], but leaves out the machines that did no task.
pub(crate) fn busy_shares(shares: &[Share]) -> Option<String> {
    task_shares(&Vec::from_iter(
        shares.iter().filter(|share| share.tasks > 0).cloned(),
    ))
}

/// Who did how many tasks, unless this machine did them all.
pub(crate) fn task_shares(shares: &[Share]) -> Option<String> {
    let listed = Vec::from_iter(shares.iter().map(ToString::to_string));
    let has_workers = shares.iter().any(|share| !share.is_local());
    has_workers.then(|| format!("Tasks: {}.", listed.join(", ")))
}
