//! A worker that the system starts at boot.
//!
//! The service runs a copy of this program with a copy of its settings, under an account of few
//! rights. So it goes on whatever becomes of the download, and only an administrator can change it.

mod earlier;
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
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use earlier::Earlier;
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
    /// Windows cannot remove a program while it runs.
    #[error("this is the service's own copy of drop7; run the one that you installed it with")]
    OwnCopy,
    /// Another program has one of the worker's ports.
    #[error("port {0} is in use; stop the program that has it, or choose another")]
    PortInUse(u16),
    /// The address is not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Address(SocketAddr, io::Error),
    /// It was installed, but does not listen.
    #[error(
        "the worker did not start, so nothing was changed; run it without --install to see why"
    )]
    DidNotStart,
    /// An installation failed, and so did putting the earlier service back.
    #[error("{0}. The earlier service could not be put back either: {1}")]
    NotRestored(Box<Self>, Box<Self>),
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
    /// Every address on which the worker will listen.
    pub addresses: Vec<SocketAddr>,
}

impl Installation<'_> {
    /// Replaces any earlier service, and returns once the new one listens. After a failure, the
    /// earlier one runs as it did.
    pub fn install(self) -> Result<(), BootError> {
        // Read first, since this program may be the copy that is about to be moved.
        let program = fs::read(std::env::current_exe()?)?;
        refuse_own_copy()?;
        let mut earlier = Earlier::stop()?;
        let checked = self.addresses.iter().copied().try_for_each(check_free);
        let installed = checked
            .and_then(|()| earlier.set_aside())
            .and_then(|()| self.start(&program));
        let Err(error) = installed else {
            return earlier::discard();
        };
        Err(match earlier.restore() {
            Ok(()) => error,
            Err(second) => BootError::NotRestored(error.into(), second.into()),
        })
    }

    fn start(mut self, program: &[u8]) -> Result<(), BootError> {
        system::write_program(program).map_err(about(system::program()))?;
        self.copy_settings().map_err(about(system::settings()))?;
        self.arguments.push(system::settings().into());
        system::register(self.arguments)?;
        system::start()?;
        comes_true(PATIENCE, || {
            self.addresses.iter().copied().all(is_listening)
        })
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
    refuse_own_copy()?;
    let was_installed = unregister()?;
    folders().iter().try_for_each(|folder| remove(folder))?;
    earlier::discard()?;
    Ok(was_installed)
}

/// Stops the service, and takes it off the system's list. Returns whether it was there.
fn unregister() -> Result<bool, BootError> {
    let was_installed = system::stop()?;
    if was_installed {
        system::unregister()?;
    }
    Ok(was_installed)
}

/// The service's folders. On Windows the first lies within the second.
fn folders() -> [PathBuf; 2] {
    let mut program_folder = system::program();
    program_folder.pop();
    [system::settings(), program_folder]
}

fn remove(folder: &Path) -> Result<(), BootError> {
    change(folder, || fs::remove_dir_all(folder))
}

/// Does `act` to a folder, if that exists.
fn change(folder: &Path, act: impl Fn() -> io::Result<()>) -> Result<(), BootError> {
    // Windows holds a program's file for a moment after it has ended.
    if !comes_true(PATIENCE, || !folder.exists() || act().is_ok()) {
        act().map_err(about(folder.into()))?;
    }
    Ok(())
}

fn refuse_own_copy() -> Result<(), BootError> {
    if cfg!(windows) && std::env::current_exe()? == system::program() {
        return Err(BootError::OwnCopy);
    }
    Ok(())
}

fn check_free(address: SocketAddr) -> Result<(), BootError> {
    // A service that was just stopped may need a moment to let go.
    if !comes_true(Duration::from_secs(3), || !is_listening(address)) {
        return Err(BootError::PortInUse(address.port()));
    }
    TcpListener::bind(address)
        .map(drop)
        .map_err(|error| BootError::Address(address, error))
}

fn about(path: PathBuf) -> impl FnOnce(io::Error) -> BootError {
    |error| BootError::File(path, error)
}

fn is_listening(mut address: SocketAddr) -> bool {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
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
