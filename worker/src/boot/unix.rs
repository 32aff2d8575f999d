//! What systemd and launchd have in common.

use std::ffi::OsString;
use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use service_manager::{RestartPolicy, ServiceInstallCtx, ServiceLabel};

/// The text of a service's unit or property list.
pub(super) type Definition = String;

pub(super) fn definition_in(file: &Path) -> io::Result<Option<Definition>> {
    file.exists().then(|| fs::read_to_string(file)).transpose()
}

/// Whether this process may install a service.
pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(super) fn program() -> PathBuf {
    "/usr/local/libexec/drop7/drop7".into()
}

/// The modes are set outright, since a strict umask would hide the program from the service.
pub(super) fn write_program(bytes: &[u8]) -> io::Result<()> {
    let program = program();
    let missing = Vec::from_iter(program.ancestors().take_while(|path| !path.exists()));
    fs::create_dir_all(program.parent().expect("it is in a folder"))?;
    fs::write(&program, bytes)?;
    missing
        .into_iter()
        .try_for_each(|path| fs::set_permissions(path, Permissions::from_mode(0o755)))
}

pub(super) fn make_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub(super) fn label() -> ServiceLabel {
    "drop7.worker".parse().expect("any text is a label")
}

pub(super) fn service(arguments: Vec<OsString>) -> ServiceInstallCtx {
    ServiceInstallCtx {
        label: label(),
        program: program(),
        args: arguments,
        contents: None,
        username: None,
        working_directory: None,
        environment: None,
        autostart: true,
        restart_policy: RestartPolicy::default(),
    }
}
