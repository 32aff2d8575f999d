//! The service on macOS.

use std::ffi::OsString;
use std::os::unix::fs::chown;
use std::path::{Path, PathBuf};
use std::{fs, io};

use service_manager::{
    LaunchdServiceManager, ServiceManager, ServiceStartCtx, ServiceUninstallCtx,
};

use super::BootError;
use super::unix::{label, make_private_folder, service};
pub(super) use super::unix::{program, write_program};

/// Every Mac has this account, for services that need no rights.
const ACCOUNT: &str = "daemon";
const ACCOUNT_ID: u32 = 1;

pub(super) fn settings() -> PathBuf {
    "/Library/Application Support/drop7-worker".into()
}

pub(super) fn make_settings_folder() -> io::Result<()> {
    make_private_folder(&settings())?;
    chown(settings(), Some(ACCOUNT_ID), None)
}

pub(super) fn write_setting(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)?;
    chown(path, Some(ACCOUNT_ID), None)
}

pub(super) fn register(arguments: Vec<OsString>) -> Result<(), BootError> {
    let mut service = service(arguments);
    service.username = Some(ACCOUNT.into());
    let launchd = LaunchdServiceManager::system();
    launchd.install(service)?;
    Ok(launchd.start(ServiceStartCtx { label: label() })?)
}

pub(super) fn unregister() -> Result<bool, BootError> {
    let was_installed = Path::new(&format!("/Library/LaunchDaemons/{}.plist", label())).exists();
    LaunchdServiceManager::system().uninstall(ServiceUninstallCtx { label: label() })?;
    Ok(was_installed)
}
