//! `drop7 pair`

use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::household;
use drop7_proto::JoinCode;
use drop7_storage::{self as storage, FileKind, StorageError};

use crate::config;
use crate::failure::bad_input;
use crate::flags::named_file;
use crate::output::{print, print_json};

/// Show this household's join code, making one if there is none
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 pair")]
pub(crate) struct Pair {
    /// Make a new code. Workers with the old one can no longer be used
    #[arg(long)]
    replace: bool,
    /// Also write ca.pem, cert.pem and key.pem here, for other gRPC clients
    #[arg(long, value_name = "FOLDER", value_parser = named_file())]
    certificates: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Pair {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let code = if self.replace {
            if household::code_from_environment()
                .map_err(bad_input)?
                .is_some()
            {
                tracing::warn!("DROP7_CODE is set, and beats the new code until it is unset");
            }
            let code = JoinCode::generate()?;
            config::store_code(&code)?;
            code
        } else {
            config::code(None)?.map_or_else(config::first_code, Ok)?
        };
        if let Some(folder) = &self.certificates {
            let paths = ["ca.pem", "cert.pem", "key.pem"].map(|name| folder.join(name));
            // These are common names, and somebody's own key cannot be made again.
            let are_ours = storage::read_text(&paths[0], 1 << 16)
                .is_ok_and(|pem| JoinCode::is_authority(&pem));
            if let Some(taken) = paths.iter().find(|path| path.exists() && !are_ours) {
                return Err(StorageError::Foreign(taken.clone(), "file of `drop7 pair`").into());
            }
            for (path, pem) in paths.iter().zip(code.pem()) {
                storage::write(path, FileKind::PEM, pem.as_bytes())?;
            }
        }
        let code = code.reveal();
        if self.json {
            return print_json(&serde_json::json!({ "code": code }));
        }
        print(format!(
            "Join code: {code}\n\nKeep it private. Run this on each spare machine, and add --install\n\
             to start it at every boot:\n\n    drop7 worker --code {code}"
        ))
    }
}
