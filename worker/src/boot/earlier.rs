//! The service that an installation replaces, which is kept until the new one works.
//!
//! Its folders are only renamed, so putting them back needs no room on the disk.

use std::fs;
use std::path::{Path, PathBuf};

use super::{BootError, change, folders, remove, system, unregister};

pub(super) struct Earlier {
    /// `None` if there was no service.
    definition: Option<system::Definition>,
    /// The folders that are free for the new service, in the order in which they were moved.
    vacated: Vec<PathBuf>,
}

fn aside(folder: &Path) -> PathBuf {
    folder.with_extension("earlier")
}

impl Earlier {
    pub(super) fn stop() -> Result<Self, BootError> {
        let definition = system::definition()?;
        system::stop()?;
        Ok(Self {
            definition,
            vacated: Vec::new(),
        })
    }

    /// Makes way for a new service.
    pub(super) fn set_aside(&mut self) -> Result<(), BootError> {
        discard()?;
        for folder in folders() {
            change(&folder, || fs::rename(&folder, aside(&folder)))?;
            self.vacated.push(folder);
        }
        unregister().map(drop)
    }

    /// Removes whatever has taken its place, and starts it again.
    pub(super) fn restore(self) -> Result<(), BootError> {
        let unregistered = unregister();
        for folder in self.vacated.iter().rev() {
            remove(folder)?;
            change(&aside(folder), || fs::rename(aside(folder), folder))?;
        }
        let Some(definition) = self.definition else {
            return unregistered.map(drop);
        };
        system::register_again(definition)?;
        system::start()
    }
}

/// Removes the folders that were set aside.
pub(super) fn discard() -> Result<(), BootError> {
    folders()
        .iter()
        .try_for_each(|folder| remove(&aside(folder)))
}
