//! `drop7 site`

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use drop7_web::page::LISTING;

use crate::failure::bad_input;
use crate::flags::named_file;
use crate::output::print;

/// Write the page as static files, which advise with no server
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 site public")]
pub(crate) struct Site {
    /// A new or empty folder, or one that holds an earlier site and nothing else
    #[arg(value_parser = named_file())]
    folder: PathBuf,
}

/// How a site's listing starts.
const LISTING_START: &str = r#"{"drop7":"#;

/// The files of the site that is in `folder`, if one is. If a full disk cut its listing short, they
/// are taken to have today's `names`.
fn earlier_files(folder: &Path, names: Vec<String>) -> Option<Vec<String>> {
    let text = drop7_storage::read_text(&folder.join(LISTING), 1 << 16).ok()?;
    let Ok(listing) = serde_json::from_str::<serde_json::Value>(&text) else {
        let is_cut_short = text.starts_with(LISTING_START) || LISTING_START.starts_with(&text);
        return is_cut_short.then_some(names);
    };
    listing.get("drop7")?;
    let small = listing["small"]
        .as_array()?
        .iter()
        .filter_map(|name| name.as_str());
    let large = listing["large"].as_object()?.keys().map(String::as_str);
    Some(
        small
            .chain(large)
            .chain([LISTING])
            .map(String::from)
            .collect(),
    )
}

impl Site {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let folder = &self.folder;
        let unwritable = || format!("cannot write the site in {folder:?}");
        if folder.exists() && !folder.is_dir() {
            return Err(bad_input(format!("{folder:?} is a file; name a folder")));
        }
        std::fs::create_dir_all(folder).with_context(unwritable)?;
        let mut files = Vec::from_iter(drop7_web::page::site());
        let names = files.iter().map(|(name, _)| name.to_string()).collect();
        let earlier = earlier_files(folder, names).unwrap_or_default();
        let present: Vec<_> = folder
            .read_dir()
            .and_then(Iterator::collect)
            .with_context(unwritable)?;
        let is_other =
            |entry: &&std::fs::DirEntry| !earlier.iter().any(|name| entry.file_name() == **name);
        if let Some(other) = present.iter().find(is_other) {
            return Err(bad_input(format!(
                "{folder:?} holds other files, such as {:?}; name a new or empty folder",
                other.file_name()
            )));
        }
        // The listing goes last and comes first, so that a run which breaks off can be repeated.
        for entry in present.iter().filter(|entry| entry.file_name() != LISTING) {
            std::fs::remove_file(entry.path()).with_context(unwritable)?;
        }
        files.sort_by_key(|(name, _)| name != LISTING);
        for (name, bytes) in files {
            std::fs::write(folder.join(&*name), bytes).with_context(unwritable)?;
        }
        print(format!(
            "The site is in {folder:?}. Copy it to any web host."
        ))
    }
}
