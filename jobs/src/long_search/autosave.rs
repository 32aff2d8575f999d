//! Keeps a long search's best result in a file, and never loses what the file held.

use std::path::{Path, PathBuf};
use std::time::Duration;

use drop7_core::hash::mix;
use drop7_storage::{Claim, Document, StorageError};
use tracing::{info, warn};
use web_time::Instant;

use super::Problem;

/// The result of a shorter search is saved only if a flag asks.
const WORTH_SAVING: Duration = Duration::from_secs(10);

/// What a file holds, to a search that would write it.
pub enum Held<P: Problem> {
    /// Nothing worth keeping.
    Nothing,
    /// A result for the same problem.
    Rival(P::Best),
    /// A result for another problem.
    Other(P, P::Best),
}

/// Why a result cannot be kept in a file.
#[derive(Debug, thiserror::Error)]
pub enum CannotKeep {
    /// The file cannot be written, or is of another format.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// A solver's line may replace only another.
    #[error("{0:?} holds a game that was played; choose another --save")]
    Played(PathBuf),
    /// Another result would be lost.
    #[error("{0:?} holds another result, and there is no settings folder to move it to")]
    NoFolder(PathBuf),
}

/// Eight hexadecimal digits that tell deals, or other texts, apart.
pub fn fingerprint(text: &impl ToString) -> String {
    let hash = text
        .to_string()
        .bytes()
        .fold(0, |hash, byte| mix(hash ^ u64::from(byte)));
    format!("{:08x}", hash as u32)
}

/// The file that keeps the best result yet.
pub struct Autosave<'a, P: Problem> {
    problem: &'a P,
    /// The settings folder, which has a file for each problem.
    folder: Option<PathBuf>,
    /// The file that the user chose, instead of that one.
    chosen: Option<PathBuf>,
    due: Instant,
    /// The last result that was offered to the file.
    offered: Option<P::Best>,
    is_announced: bool,
}

impl<'a, P: Problem> Autosave<'a, P> {
    /// Fails now if the file to `save` in cannot be written. Without one, a saved result that the
    /// search goes on `from` is improved in place.
    pub fn new(
        problem: &'a P,
        save: Option<&Path>,
        from: Option<&Path>,
        folder: Option<PathBuf>,
    ) -> Result<Self, CannotKeep> {
        if let Some(path) = save {
            held(problem, path)?;
            Claim::wait(path, P::Saved::IS_PRIVATE)?;
        }
        let has_rival = |path: &&Path| matches!(held(problem, path), Ok(Held::Rival(_)));
        let is_asked_for = save.or(from).is_some();
        Ok(Self {
            problem,
            folder,
            chosen: save.or(from.filter(has_rival)).map(Path::to_owned),
            due: Instant::now()
                + if is_asked_for {
                    Duration::ZERO
                } else {
                    WORTH_SAVING
                },
            offered: None,
            is_announced: false,
        })
    }

    /// Saves `best` if it is new. A failure does not end the search.
    pub fn offer(&mut self, best: &P::Best) {
        if Instant::now() >= self.due && self.offered.as_ref() != Some(best) {
            self.offered = Some(best.clone());
            if let Err(error) = self.save(best) {
                warn!("{error}");
            }
        }
    }

    /// Saves the search's result. Fails only if a file that the user chose cannot be written.
    pub fn finish(&mut self, best: &P::Best) -> Result<(), CannotKeep> {
        if self.chosen.is_some() {
            return self.save(best);
        }
        // The last try may have failed.
        self.offered = None;
        self.offer(best);
        Ok(())
    }

    fn save(&mut self, best: &P::Best) -> Result<(), CannotKeep> {
        let Some(path) = self
            .chosen
            .clone()
            .or_else(|| self.usual_path(self.problem))
        else {
            return Ok(());
        };
        let claim = Claim::wait(&path, P::Saved::IS_PRIVATE || self.chosen.is_none())?;
        let held = held(self.problem, &path)?;
        if let Held::Other(other, result) = &held {
            self.set_aside(other, result, &path)?;
        }
        write_if_better(self.problem, best, &held, &claim)?;
        if !std::mem::replace(&mut self.is_announced, true) {
            info!(
                "the best {} yet is kept in {path:?}; --from goes on from it",
                P::NOUN
            );
        }
        Ok(())
    }

    /// Copies what the file at `path` holds for another problem to that problem's usual file.
    fn set_aside(&self, other: &P, result: &P::Best, path: &Path) -> Result<(), CannotKeep> {
        let aside = self
            .usual_path(other)
            .ok_or_else(|| CannotKeep::NoFolder(path.into()))?;
        let claim = Claim::wait(&aside, true)?;
        write_if_better(other, result, &held(other, &aside)?, &claim)?;
        info!(
            "the {} that was in the file is another search's, and is now in {aside:?}",
            P::NOUN
        );
        Ok(())
    }

    fn usual_path(&self, problem: &P) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(problem.file_name()))
    }
}

fn held<P: Problem>(problem: &P, path: &Path) -> Result<Held<P>, CannotKeep> {
    match P::Saved::load_to_replace(path)? {
        Some(saved) => problem.held(saved, path),
        None => Ok(Held::Nothing),
    }
}

fn write_if_better<P: Problem>(
    problem: &P,
    best: &P::Best,
    held: &Held<P>,
    claim: &Claim,
) -> Result<(), StorageError> {
    match held {
        Held::Rival(kept) if problem.beats(kept, best) => Ok(()),
        _ => problem.saved(best).save_claimed(claim),
    }
}
