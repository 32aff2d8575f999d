//! The service on Linux.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use service_manager::{
    ServiceManager, ServiceStartCtx, ServiceStopCtx, ServiceUninstallCtx, SystemdServiceManager,
};

use super::BootError;
pub(super) use super::unix::{Definition, program, write_program};
use super::unix::{definition_in, label, make_private_folder, service};

const UNIT: &str = include_str!("drop7-worker.service");
/// systemd leaves a link to the settings here.
const SETTINGS_LINK: &str = "/var/lib/drop7";

/// The unit's `StateDirectory`, which systemd hands to the service's account at each start.
pub(super) fn settings() -> PathBuf {
    "/var/lib/private/drop7".into()
}

pub(super) fn make_settings_folder() -> io::Result<()> {
    make_private_folder(&settings())
}

pub(super) fn write_setting(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)
}

fn unit_file() -> PathBuf {
    let unit = format!("{}.service", label().to_script_name());
    service_manager::systemd_global_dir_path().join(unit)
}

pub(super) fn definition() -> io::Result<Option<Definition>> {
    definition_in(&unit_file())
}

pub(super) fn register(arguments: Vec<OsString>) -> Result<(), BootError> {
    let command = Vec::from_iter(service(arguments).cmd_iter().map(quoted)).join(" ");
    register_again(UNIT.replace("COMMAND", &command))
}

pub(super) fn register_again(unit: Definition) -> Result<(), BootError> {
    let mut service = service(Vec::new());
    service.contents = Some(unit);
    Ok(SystemdServiceManager::system().install(service)?)
}

pub(super) fn start() -> Result<(), BootError> {
    Ok(SystemdServiceManager::system().start(ServiceStartCtx { label: label() })?)
}

/// Returns whether there is a service.
pub(super) fn stop() -> Result<bool, BootError> {
    if !Path::new("/run/systemd/system").exists() {
        return Err(BootError::NoSystemd);
    }
    let is_installed = unit_file().exists();
    if is_installed {
        SystemdServiceManager::system().stop(ServiceStopCtx { label: label() })?;
    }
    Ok(is_installed)
}

pub(super) fn unregister() -> Result<(), BootError> {
    SystemdServiceManager::system().uninstall(ServiceUninstallCtx { label: label() })?;
    if Path::new(SETTINGS_LINK).is_symlink() {
        fs::remove_file(SETTINGS_LINK)?;
    }
    Ok(())
}

/// One word of `ExecStart`, in which `%` and `$` would otherwise be expanded.
fn quoted(word: &OsStr) -> String {
    let mut quoted = String::from('"');
    for letter in word.to_string_lossy().chars() {
        match letter {
            '%' | '$' => quoted.extend([letter, letter]),
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if letter.is_ascii_control() => quoted += &format!("\\x{:02x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word_of_one_line() {
        let name = OsStr::new("den \"%h\" $HOME\\\nUser=root");
        assert_eq!(quoted(name), r#""den \"%%h\" $$HOME\\\x0aUser=root""#);
    }
}
