//! A batch's lines of output, which are also the file that it resumes from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use drop7_coordinator::Answer;
use drop7_core::Column;
use drop7_core::search::{Objective, Settings};
use drop7_jobs::arena::search_flags;
use drop7_session::Grade;
use drop7_session::batch_input::{Line, MAX_LINE_BYTES, Query};
use drop7_storage::{Claim, StorageError};
use serde::{Deserialize, Serialize};

use crate::commands::solve::report::Report;
use crate::failure::bad_input;

const VERSION: u32 = 1;
const KIND_NAME: &str = "file of a batch's answers";

#[derive(Serialize)]
struct OutputLine<'a> {
    version: u32,
    line: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    answered: Option<Answered<'a>>,
}

#[derive(Serialize)]
struct Answered<'a> {
    checksum: u32,
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(flatten)]
    graded: Option<GradedMove>,
}

#[derive(Serialize)]
struct GradedMove {
    column: Column,
    loss: Option<f64>,
    grade: Option<Grade>,
}

/// What resuming reads of a saved line. One with an error has no checksum.
#[derive(Deserialize)]
struct SavedLine {
    version: u32,
    checksum: Option<u32>,
    #[serde(default)]
    workers: Vec<SavedShare>,
}

#[derive(Deserialize)]
struct SavedShare {
    name: String,
}

/// Writes the lines for one search.
pub(super) struct LineWriter {
    /// Covers the search's flags.
    checksum: crc32fast::Hasher,
}

impl LineWriter {
    pub(super) fn new(settings: &Settings) -> Self {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(search_flags(settings).as_bytes());
        checksum.update(&[settings.skips_risk.into()]);
        Self { checksum }
    }

    /// Covers all that the answer depends on, so that no other batch resumes from it.
    fn checksum_of(&self, query: &Query) -> u32 {
        let position = &query.position;
        let mut checksum = self.checksum.clone();
        checksum.update(position.board().grid().digits().as_bytes());
        checksum.update(&position.rules().gray_chance().to_le_bytes());
        let clock = position.clock();
        let mode = position.rules().mode() as u32;
        for figure in [
            position.disc().digit(),
            clock.level(),
            clock.drops_left(),
            mode,
            query.column.map_or(0, u32::from),
        ] {
            checksum.update(&figure.to_le_bytes());
        }
        checksum.finalize()
    }

    /// A line with a query comes with its `answer`.
    pub(super) fn write(&self, out: &mut Vec<u8>, line: &Line, answer: Option<&Answer>) {
        let answered = line
            .query
            .as_ref()
            .ok()
            .zip(answer)
            .map(|(query, answer)| Answered {
                checksum: self.checksum_of(query),
                report: Report::new(&query.position, answer, !query.knows_drops, None),
                graded: query.column.map(|column| GradedMove {
                    column,
                    loss: answer.advice.loss(column),
                    grade: Grade::of(&answer.advice, column)
                        .filter(|_| answer.advice.objective == Objective::Game),
                }),
            });
        let output = OutputLine {
            version: VERSION,
            line: line.number,
            error: line.query.as_ref().err().map(String::as_str),
            answered,
        };
        serde_json::to_writer(&mut *out, &output).expect("memory takes any JSON");
        out.push(b'\n');
    }
}

/// The file that `--save` names. It is only ever added to, or cut back to a line's end.
pub(super) struct SavedAnswers {
    claim: Claim,
    file: File,
}

impl SavedAnswers {
    pub(super) fn open(path: &Path) -> Result<Self, StorageError> {
        let claim = Claim::take(path, false)?;
        let file = File::options()
            .append(true)
            .create(true)
            .open(path)
            .map_err(|error| StorageError::Write(path.into(), error))?;
        Ok(Self { claim, file })
    }

    /// Takes the lines that are answered already from `input`, and returns how many those are.
    pub(super) fn resume(
        &mut self,
        input: &mut impl Iterator<Item = io::Result<Line>>,
        writer: &LineWriter,
    ) -> anyhow::Result<u64> {
        let path = self.claim.path();
        let mut answered = 0;
        self.keep_while(|saved| {
            answered += 1;
            let asked = input.next().transpose()?;
            let checksum = asked.map(|own| own.query.ok().map(|own| writer.checksum_of(&own)));
            if checksum == Some(saved.checksum) {
                return Ok(true);
            }
            Err(bad_input(format!(
                "line {answered} of {path:?} answers another position, or a search with other flags; to resume, give the same file and flags, or else save to a new file"
            )))
        })?;
        Ok(answered)
    }

    /// Removes every line from the first by one of these workers. Returns whether there was one.
    pub(super) fn cut_at_first_by(&mut self, workers: &[String]) -> anyhow::Result<bool> {
        let mut is_found = false;
        self.keep_while(|saved| {
            is_found = saved
                .workers
                .iter()
                .any(|share| workers.contains(&share.name));
            Ok(!is_found)
        })?;
        Ok(is_found)
    }

    /// Cuts the file before the first line that is not `is_kept`, or that an interruption left unfinished.
    fn keep_while(
        &self,
        mut is_kept: impl FnMut(SavedLine) -> anyhow::Result<bool>,
    ) -> anyhow::Result<()> {
        let path = self.claim.path();
        if !path.is_file() {
            return Ok(());
        }
        check_start(path)?;
        let unreadable = |error| StorageError::Read(path.into(), error);
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let mut kept_bytes = 0;
        loop {
            let mut text = Vec::new();
            let mut limited = (&mut file).take(MAX_LINE_BYTES as u64);
            limited.read_until(b'\n', &mut text).map_err(unreadable)?;
            // A power cut can leave zeros where the last lines were.
            if !text.ends_with(b"\n") || text.contains(&0) {
                break;
            }
            let line: SavedLine = serde_json::from_slice(&text)
                .map_err(|_| StorageError::Foreign(path.into(), KIND_NAME))?;
            if line.version > VERSION {
                return Err(StorageError::Version(path.into(), line.version).into());
            }
            if !is_kept(line)? {
                break;
            }
            kept_bytes += text.len() as u64;
        }
        File::options()
            .write(true)
            .open(path)
            .and_then(|file| file.set_len(kept_bytes))
            .map_err(|error| self.unwritable(error))
    }

    pub(super) fn add(&mut self, lines: &[u8]) -> anyhow::Result<()> {
        self.file
            .write_all(lines)
            .map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: io::Error) -> anyhow::Error {
        anyhow::anyhow!(
            "cannot write {:?}: {error}; the same command resumes",
            self.claim.path()
        )
    }
}

/// Fails unless the file starts as a batch's does, as far as it goes.
fn check_start(path: &Path) -> Result<(), StorageError> {
    const START: &[u8] = br#"{"version":1,"line":"#;

    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(START.len() as u64).read_to_end(&mut start))
        .map_err(|error| StorageError::Read(path.into(), error))?;
    let fits =
        |(byte, own): (&u8, &u8)| byte == own || (byte.is_ascii_digit() && own.is_ascii_digit());
    match start.iter().zip(START).all(fits) {
        true => Ok(()),
        false => Err(StorageError::Foreign(path.into(), KIND_NAME)),
    }
}
