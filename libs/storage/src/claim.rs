//! The sole right to write a file.
//!
//! A claim is a lock on a hidden file beside it, and new contents go to a second one before they
//! replace the old. Both have fixed names, so the next claim clears what a killed process left.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::StorageError;

/// Long enough for another process to merge and write the largest file.
const PATIENCE: Duration = Duration::from_secs(30);

/// A kind of file, known by how it starts.
#[derive(Clone, Copy, Debug)]
pub struct FileKind {
    /// What a message calls it.
    pub name: &'static str,
    /// The bytes that every such file starts with.
    pub magic: &'static [u8],
    /// Whether it is a setting or a secret: only its owner may read it, and its folder is made.
    pub is_private: bool,
}

impl FileKind {
    /// A picture.
    pub const SVG: Self = Self {
        name: "SVG picture",
        magic: b"<svg xmlns",
        is_private: false,
    };
    /// A certificate or a key.
    pub const PEM: Self = Self {
        name: "PEM file",
        magic: b"-----BEGIN ",
        is_private: true,
    };

    /// Fails if writing `path` would destroy another kind of file.
    pub fn check(self, path: &Path) -> Result<(), StorageError> {
        let mut start = Vec::new();
        if path.is_file() {
            let read = File::open(path)
                .and_then(|file| file.take(self.magic.len() as u64).read_to_end(&mut start));
            read.map_err(|error| StorageError::Read(path.into(), error))?;
        }
        if start.is_empty() || start == self.magic {
            Ok(())
        } else {
            Err(StorageError::Foreign(path.into(), self.name))
        }
    }
}

/// Replaces a file of that kind in one step.
pub fn write(path: &Path, kind: FileKind, bytes: &[u8]) -> Result<(), StorageError> {
    Claim::wait(path, kind.is_private)?.write(kind, |file| file.write_all(bytes))
}

/// Held until it is dropped, or the process dies.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    /// Where `path` leads, since a rename would replace a link.
    target: PathBuf,
    is_private: bool,
    /// A device or a pipe has none, and is written as it is.
    lock: Option<File>,
}

impl Claim {
    /// For a process that keeps the file for as long as it runs. Fails at once if another has it.
    pub fn take(path: &Path, is_private: bool) -> Result<Self, StorageError> {
        Self::within(Duration::ZERO, path, is_private)
    }

    /// For one change. Waits for other processes' changes.
    pub fn wait(path: &Path, is_private: bool) -> Result<Self, StorageError> {
        Self::within(PATIENCE, path, is_private)
    }

    fn within(patience: Duration, path: &Path, is_private: bool) -> Result<Self, StorageError> {
        let failed = |error| StorageError::Write(path.into(), error);
        let started = Instant::now();
        if is_private && let Some(folder) = path.parent() {
            fs::create_dir_all(folder).map_err(failed)?;
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let mut claim = Self {
            path: path.into(),
            target,
            is_private,
            lock: None,
        };
        if path.metadata().is_ok_and(|file| !file.is_file()) {
            return Ok(claim);
        }
        loop {
            claim.lock = try_lock(&claim.beside("lock")).map_err(failed)?;
            if claim.lock.is_some() {
                return Ok(claim);
            } else if started.elapsed() >= patience {
                return Err(StorageError::InUse(path.into()));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file of that kind with what `fill` writes.
    pub fn write(
        &self,
        kind: FileKind,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StorageError> {
        kind.check(&self.path)?;
        self.replace(fill)
    }

    pub(crate) fn replace(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), StorageError> {
        let attempt = || {
            if self.lock.is_none() {
                return fill(&mut File::create(&self.path)?);
            }
            let partial = self.beside("partial");
            let mut options = File::options();
            let _ = fs::remove_file(&partial);
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if self.is_private { 0o600 } else { 0o666 },
            );
            let mut file = BufWriter::new(options.write(true).create_new(true).open(&partial)?);
            if !self.is_private
                && let Ok(old) = self.target.metadata()
            {
                file.get_ref().set_permissions(old.permissions())?;
            }
            fill(&mut file)?;
            file.into_inner()?.sync_all()?;
            retry_while_busy(|| fs::rename(&partial, &self.target))
        };
        attempt().map_err(|error| StorageError::Write(self.path.clone(), error))
    }

    fn beside(&self, purpose: &str) -> PathBuf {
        let name = self
            .target
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        self.target
            .with_file_name(format!(".{name}.drop7-{purpose}"))
    }
}

/// Windows refuses to replace a file while a virus scanner or an indexer has it open, which they
/// do for a moment after every write.
fn retry_while_busy(mut act: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    const PAUSES_MS: [u64; 7] = [10, 20, 40, 80, 160, 320, 640];

    let is_busy = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || (cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for pause in PAUSES_MS {
        match act() {
            Err(error) if is_busy(&error) => std::thread::sleep(Duration::from_millis(pause)),
            ended => return ended,
        }
    }
    act()
}

/// `None` if another process holds the lock.
fn try_lock(path: &Path) -> io::Result<Option<File>> {
    loop {
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Some network drives have no locks, and are still worth writing to.
            Err(TryLockError::Error(_)) => return Ok(Some(file)),
            // Its last holder may have removed it since it was opened.
            Ok(())
                if Handle::from_path(path).ok() == Some(Handle::from_file(file.try_clone()?)?) =>
            {
                return Ok(Some(file));
            }
            Ok(()) => {}
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_file(self.beside("partial"));
            let _ = fs::remove_file(self.beside("lock"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_a_claim_clears_what_a_killed_one_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.svg");
        for left in [".a.svg.drop7-partial", ".a.svg.drop7-lock"] {
            fs::write(folder.path().join(left), "junk").unwrap();
        }
        write(&path, FileKind::SVG, b"<svg xmlns old").unwrap();
        let claim = Claim::take(&path, false).unwrap();
        assert!(matches!(
            Claim::take(&path, false),
            Err(StorageError::InUse(_))
        ));
        let fails = |file: &mut dyn Write| {
            file.write_all(&[0; 100_000])
                .and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(claim.write(FileKind::SVG, fails).is_err());
        drop(claim);
        assert_eq!(fs::read(&path).unwrap(), b"<svg xmlns old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_busy_file_is_tried_again_and_a_missing_one_is_not() {
        let tries_after = |kind: io::ErrorKind, failures: u32| {
            let mut tries = 0;
            let ended = retry_while_busy(|| {
                tries += 1;
                if tries > failures {
                    Ok(())
                } else {
                    Err(kind.into())
                }
            });
            (ended.is_ok(), tries)
        };
        assert_eq!(tries_after(io::ErrorKind::PermissionDenied, 3), (true, 4));
        assert_eq!(
            tries_after(io::ErrorKind::PermissionDenied, u32::MAX),
            (false, 8)
        );
        assert_eq!(tries_after(io::ErrorKind::NotFound, 3), (false, 1));
    }

    #[test]
    fn changes_made_under_claims_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("count");
        let add_one = || {
            let claim = Claim::wait(&path, false).unwrap();
            let longer = fs::read_to_string(&path).unwrap_or_default() + "1";
            claim
                .replace(|file| file.write_all(longer.as_bytes()))
                .unwrap();
        };
        std::thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(|| (0..10).for_each(|_| add_one()))))
        });
        assert_eq!(fs::read(&path).unwrap().len(), 40);
    }
}
