//! The service on Windows, and its firewall rule.

use std::ffi::{OsStr, OsString};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{fs, io};

use tracing::{error, warn};
use windows_service::service::{
    Service, ServiceAccess, ServiceAction, ServiceActionType, ServiceControl, ServiceControlAccept,
    ServiceErrorControl, ServiceExitCode, ServiceFailureActions, ServiceFailureResetPeriod,
    ServiceInfo, ServiceStartType, ServiceState, ServiceStatus, ServiceType,
};
use windows_service::service_control_handler::{
    self, ServiceControlHandlerResult, ServiceStatusHandle,
};
use windows_service::service_dispatcher;
use windows_service::service_manager::{ServiceManager, ServiceManagerAccess};

use super::{BootError, PATIENCE, comes_true};

const NAME: &str = "drop7-worker";
const FIREWALL_RULE: &str = r#"name="drop7 worker""#;
const ERROR_SERVICE_DOES_NOT_EXIST: i32 = 1060;
/// The system, the administrators and Local Service, by number since their names are translated.
const OWNERS: [&str; 3] = ["*S-1-5-18", "*S-1-5-32-544", "*S-1-5-19"];

impl From<windows_service::Error> for BootError {
    fn from(error: windows_service::Error) -> Self {
        match error {
            windows_service::Error::Winapi(error)
                if error.kind() == io::ErrorKind::PermissionDenied =>
            {
                Self::NotAdministrator
            }
            windows_service::Error::Winapi(error) => Self::System(error),
            _ => Self::System(io::Error::other(error)),
        }
    }
}

fn known_folder(variable: &str, usual: &str) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| usual.into(), PathBuf::from)
}

fn home() -> PathBuf {
    known_folder("ProgramFiles", r"C:\Program Files").join("drop7 worker")
}

pub(super) fn program() -> PathBuf {
    home().join("drop7.exe")
}

pub(super) fn settings() -> PathBuf {
    home().join("settings")
}

pub(super) fn write_program(bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(home())?;
    fs::write(program(), bytes)
}

pub(super) fn make_settings_folder() -> io::Result<()> {
    fs::create_dir_all(settings())?;
    let grants = OWNERS.map(|owner| format!("{owner}:(OI)(CI)F"));
    run(tool("icacls.exe")
        .arg(settings())
        .args(["/inheritance:r", "/grant"])
        .args(grants))
    .map(drop)
}

pub(super) fn write_setting(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)
}

fn manager() -> Result<ServiceManager, BootError> {
    let access = ServiceManagerAccess::CONNECT | ServiceManagerAccess::CREATE_SERVICE;
    Ok(ServiceManager::local_computer(None::<&str>, access)?)
}

pub(super) fn register(arguments: Vec<OsString>) -> Result<(), BootError> {
    let info = ServiceInfo {
        name: NAME.into(),
        display_name: "drop7 worker".into(),
        service_type: ServiceType::OWN_PROCESS,
        start_type: ServiceStartType::AutoStart,
        error_control: ServiceErrorControl::Ignore,
        executable_path: program(),
        launch_arguments: arguments,
        dependencies: Vec::new(),
        account_name: Some(r"NT AUTHORITY\LocalService".into()),
        account_password: None,
    };
    let service =
        manager()?.create_service(&info, ServiceAccess::CHANGE_CONFIG | ServiceAccess::START)?;
    service.update_failure_actions(ServiceFailureActions {
        reset_period: ServiceFailureResetPeriod::Never,
        reboot_msg: None,
        command: None,
        actions: Some(vec![ServiceAction {
            action_type: ServiceActionType::Restart,
            delay: Duration::from_secs(5),
        }]),
    })?;
    run(firewall("add")
        .raw_arg(format!(r#"program="{}""#, program().display()))
        .args(["dir=in", "action=allow", "profile=private"]))?;
    warn_of_public_networks();
    Ok(())
}

pub(super) fn start() -> Result<(), BootError> {
    let service = manager()?.open_service(NAME, ServiceAccess::START)?;
    Ok(service.start::<&OsStr>(&[])?)
}

/// `None` if there is no service.
fn installed(access: ServiceAccess) -> Result<Option<Service>, BootError> {
    match manager()?.open_service(NAME, access) {
        Err(windows_service::Error::Winapi(error))
            if error.raw_os_error() == Some(ERROR_SERVICE_DOES_NOT_EXIST) =>
        {
            Ok(None)
        }
        opened => Ok(Some(opened?)),
    }
}

/// The service's arguments.
pub(super) type Definition = Vec<OsString>;

pub(super) fn definition() -> Result<Option<Definition>, BootError> {
    let Some(service) = installed(ServiceAccess::QUERY_CONFIG)? else {
        return Ok(None);
    };
    let command_line = service.query_config()?.executable_path;
    let words = winsplit::split(&command_line.to_string_lossy());
    Ok(Some(
        words.into_iter().skip(1).map(OsString::from).collect(),
    ))
}

pub(super) fn register_again(arguments: Definition) -> Result<(), BootError> {
    register(arguments)
}

/// Returns whether there is a service.
pub(super) fn stop() -> Result<bool, BootError> {
    let Some(service) = installed(ServiceAccess::STOP)? else {
        return Ok(false);
    };
    // It fails if the service has stopped, or stops before it has answered.
    let _ = service.stop();
    Ok(true)
}

pub(super) fn unregister() -> Result<(), BootError> {
    // It fails if there is no such rule.
    let _ = run(&mut firewall("delete"));
    let manager = manager()?;
    manager
        .open_service(NAME, ServiceAccess::DELETE)?
        .delete()?;
    // The name stays taken until the process has ended.
    comes_true(PATIENCE, || {
        manager
            .open_service(NAME, ServiceAccess::QUERY_STATUS)
            .is_err()
    });
    Ok(())
}

/// The firewall rule is for private networks, and Windows takes a new network for a public one.
fn warn_of_public_networks() {
    // An execution policy applies to script files, and not to a command.
    let query = [
        "-NoProfile",
        "-Command",
        "(Get-NetConnectionProfile).NetworkCategory",
    ];
    let categories = run(tool(r"WindowsPowerShell\v1.0\powershell.exe").args(query));
    if categories.is_ok_and(|categories| categories.lines().any(|line| line.trim() == "Public")) {
        warn!(
            "this network's profile is Public, so the firewall keeps other machines from this worker. \
             If it is your home's, choose Private under Settings > Network & internet > Properties"
        );
    }
}

fn firewall(verb: &str) -> Command {
    let mut netsh = tool("netsh.exe");
    netsh
        .args(["advfirewall", "firewall", verb, "rule"])
        .raw_arg(FIREWALL_RULE);
    netsh
}

/// By its whole path, since a bare name would first be sought in the folder of downloads.
fn tool(name: &str) -> Command {
    Command::new(
        known_folder("SystemRoot", r"C:\Windows")
            .join("System32")
            .join(name),
    )
}

fn run(command: &mut Command) -> io::Result<String> {
    let output = command.output()?;
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    if output.status.success() {
        return Ok(text);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let program = command.get_program().display();
    Err(io::Error::other(format!(
        "{program} failed: {}",
        (text + &complaint).trim()
    )))
}

/// Tells Windows that the service runs, and ends the process when Windows asks. Any other end
/// counts as a failure, after which Windows starts it again.
pub fn report_to_service_manager() {
    std::thread::spawn(|| {
        if let Err(error) = service_dispatcher::start(NAME, service_main) {
            error!(%error, "Windows did not start this process as a service");
            std::process::exit(1);
        }
        std::process::exit(0);
    });
}

extern "system" fn service_main(_count: u32, _arguments: *mut *mut u16) {
    static HANDLE: OnceLock<ServiceStatusHandle> = OnceLock::new();

    fn report(current_state: ServiceState) {
        let _ = HANDLE.wait().set_service_status(ServiceStatus {
            service_type: ServiceType::OWN_PROCESS,
            current_state,
            controls_accepted: ServiceControlAccept::STOP,
            exit_code: ServiceExitCode::NO_ERROR,
            checkpoint: 0,
            wait_hint: Duration::ZERO,
            process_id: None,
        });
    }

    let registered = service_control_handler::register(NAME, |control| match control {
        ServiceControl::Interrogate => ServiceControlHandlerResult::NoError,
        ServiceControl::Stop => {
            report(ServiceState::Stopped);
            ServiceControlHandlerResult::NoError
        }
        _ => ServiceControlHandlerResult::NotImplemented,
    });
    if let Ok(handle) = registered {
        HANDLE.get_or_init(|| handle);
        report(ServiceState::Running);
    }
}
