//! The service on macOS.

use std::ffi::OsString;
use std::os::unix::fs::chown;
use std::path::{Path, PathBuf};
use std::{fs, io};

use service_manager::{
    LaunchdServiceManager, ServiceManager, ServiceStartCtx, ServiceStopCtx, ServiceUninstallCtx,
};

use super::BootError;
pub(super) use super::unix::{Definition, program, write_program};
use super::unix::{definition_in, label, make_private_folder, service};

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
    Ok(LaunchdServiceManager::system().install(service)?)
}

fn property_list() -> PathBuf {
    format!("/Library/LaunchDaemons/{}.plist", label()).into()
}

pub(super) fn definition() -> io::Result<Option<Definition>> {
    definition_in(&property_list())
}

pub(super) fn register_again(properties: Definition) -> Result<(), BootError> {
    let mut service = service(Vec::new());
    service.contents = Some(properties);
    Ok(LaunchdServiceManager::system().install(service)?)
}

pub(super) fn start() -> Result<(), BootError> {
    Ok(LaunchdServiceManager::system().start(ServiceStartCtx { label: label() })?)
}

/// Returns whether there is a service.
pub(super) fn stop() -> Result<bool, BootError> {
    // It fails if the service is not loaded.
    let _ = LaunchdServiceManager::system().stop(ServiceStopCtx { label: label() });
    Ok(property_list().exists())
}

pub(super) fn unregister() -> Result<(), BootError> {
    Ok(LaunchdServiceManager::system().uninstall(ServiceUninstallCtx { label: label() })?)
}
