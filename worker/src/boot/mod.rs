//! A worker that the system starts at boot.
//!
//! The service runs a copy of this program with a copy of its settings, under an account of few
//! rights. So it goes on whatever becomes of the download, and only an administrator can change it.

#[cfg(target_os = "macos")]
#[path = "launchd.rs"]
mod system;
#[cfg(all(unix, not(target_os = "macos")))]
#[path = "systemd.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

#[cfg(windows)]
pub use system::report_to_service_manager;
#[cfg(unix)]
pub use unix::is_root;

/// How long a service has to start, or to stop.
const PATIENCE: Duration = Duration::from_secs(15);

/// Why a service could not be installed or removed.
#[derive(Debug, thiserror::Error)]
pub enum BootError {
    /// Linux with another init system, or a container.
    #[error("this system does not run systemd; have it start `drop7 worker` in its own way")]
    NoSystemd,
    /// Windows refused.
    #[error(
        "this needs an administrator: right-click the terminal and choose Run as administrator"
    )]
    NotAdministrator,
    /// Another program has the worker's port.
    #[error("port {0} is in use; stop the worker that is running here, or give --listen")]
    PortInUse(u16),
    /// It was installed, but does not listen.
    #[error(
        "the worker did not start, so it was removed again; run it without --install to see why"
    )]
    DidNotStart,
    /// A file of the service's could not be changed.
    #[error("cannot change {0:?}: {1}")]
    File(PathBuf, io::Error),
    /// The service manager, or another of the system's tools, failed.
    #[error("the system refused: {0}")]
    System(#[from] io::Error),
}

/// What to install.
pub struct Installation<'a> {
    /// A folder of settings, which the service gets a copy of.
    pub settings: &'a Path,
    /// The program's arguments. The path of that copy is added as the last.
    pub arguments: Vec<OsString>,
    /// Where the worker will listen.
    pub address: SocketAddr,
}

impl Installation<'_> {
    /// Replaces any earlier service, and returns once the new one listens.
    pub fn install(self) -> Result<(), BootError> {
        // Read first, since this program may be the copy that is about to be removed.
        let program = fs::read(std::env::current_exe()?)?;
        uninstall()?;
        if !comes_true(Duration::from_secs(2), || !is_listening(self.address)) {
            return Err(BootError::PortInUse(self.address.port()));
        }
        let started = self.start(&program);
        if started.is_err() {
            // The first failure is the one to report.
            let _ = uninstall();
        }
        started
    }

    fn start(mut self, program: &[u8]) -> Result<(), BootError> {
        system::write_program(program).map_err(about(system::program()))?;
        self.copy_settings().map_err(about(system::settings()))?;
        self.arguments.push(system::settings().into());
        system::register(self.arguments)?;
        comes_true(PATIENCE, || is_listening(self.address))
            .then_some(())
            .ok_or(BootError::DidNotStart)
    }

    fn copy_settings(&self) -> io::Result<()> {
        system::make_settings_folder()?;
        for file in fs::read_dir(self.settings)? {
            let file = file?;
            system::write_setting(
                &system::settings().join(file.file_name()),
                &fs::read(file.path())?,
            )?;
        }
        Ok(())
    }
}

/// Stops and removes the service and its files. Returns whether there was one.
pub fn uninstall() -> Result<bool, BootError> {
    let was_installed = system::unregister()?;
    let program = system::program();
    let program_folder = program.parent().expect("it is in a folder");
    for folder in [&system::settings(), program_folder] {
        // Windows holds a program's file for a moment after it has ended.
        if !comes_true(PATIENCE, || {
            !folder.exists() || fs::remove_dir_all(folder).is_ok()
        }) {
            fs::remove_dir_all(folder).map_err(about(folder.into()))?;
        }
    }
    Ok(was_installed)
}

fn about(path: PathBuf) -> impl FnOnce(io::Error) -> BootError {
    |error| BootError::File(path, error)
}

fn is_listening(mut address: SocketAddr) -> bool {
    match address {
        SocketAddr::V4(_) if address.ip().is_unspecified() => {
            address.set_ip(Ipv4Addr::LOCALHOST.into())
        }
        SocketAddr::V6(_) if address.ip().is_unspecified() => {
            address.set_ip(Ipv6Addr::LOCALHOST.into())
        }
        _ => {}
    }
    TcpStream::connect_timeout(&address, Duration::from_millis(500)).is_ok()
}

fn comes_true(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let deadline = Instant::now() + patience;
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    true
}
