//! An Android phone or emulator, through the `adb` program.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use drop7_picture::{MAX_FILE_BYTES, is_picture};
use drop7_text::printable;

const PATIENCE: Duration = Duration::from_secs(30);

/// Why the phone cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PhoneError {
    /// The program is missing.
    #[error("adb is not installed, or not on the PATH; it comes with Android's platform tools")]
    NoAdb,
    /// Nothing is connected.
    #[error(
        "adb sees no device; connect the phone by USB and turn on USB debugging, or start an emulator"
    )]
    NoDevice,
    /// The serial number is not among these.
    #[error("adb sees no device {0}; it sees {1}")]
    NoSuchDevice(String, String),
    /// These are all connected.
    #[error("adb sees several devices: {0}; choose one with --serial")]
    SeveralDevices(String),
    /// The phone has not trusted this machine.
    #[error("device {0} is unauthorised; unlock it, and allow USB debugging when it asks")]
    Unauthorised(String),
    /// The device is in this other state.
    #[error("device {0} is not ready: adb says \"{1}\"; unplug it and plug it in again")]
    NotReady(String, String),
    /// A command failed, for this reason.
    #[error("`adb {0}` failed: {1}")]
    Failed(String, String),
}

/// One device that is ready.
#[derive(Clone, Debug)]
pub struct Phone {
    serial: String,
}

/// Returns what `adb` printed.
fn adb(arguments: &[&str]) -> Result<Vec<u8>, PhoneError> {
    let failed = |why: &str| {
        PhoneError::Failed(printable(&arguments.join(" "), 200), printable(why.trim(), 300))
    };
    let mut command = Command::new("adb");
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => PhoneError::NoAdb,
        _ => failed(&error.to_string()),
    })?;
    let drain = |pipe: Option<Box<dyn Read + Send>>| {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            let _ = pipe.map(|pipe| pipe.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes));
            sender.send(bytes)
        });
        receiver
    };
    let output = drain(child.stdout.take().map(|pipe| Box::new(pipe) as _));
    let errors = drain(child.stderr.take().map(|pipe| Box::new(pipe) as _));
    let output = output.recv_timeout(PATIENCE).ok().filter(|output| output.len() < MAX_FILE_BYTES);
    if output.is_none() {
        let _ = child.kill();
    }
    let status = child.wait().map_err(|error| failed(&error.to_string()))?;
    match output {
        Some(output) if status.success() => Ok(output),
        Some(_) => Err(failed(&String::from_utf8_lossy(
            &errors.recv_timeout(PATIENCE).unwrap_or_default(),
        ))),
        None => Err(failed("it gave no answer in 30 s, or one of over 32 MiB")),
    }
}

impl Phone {
    /// The device with that serial number, or else the only one.
    pub fn connect(serial: Option<&str>) -> Result<Self, PhoneError> {
        let listing = String::from_utf8_lossy(&adb(&["devices"])?).into_owned();
        let devices =
            Vec::from_iter(listing.lines().filter_map(|line| line.trim().split_once('\t')));
        let all =
            printable(&Vec::from_iter(devices.iter().map(|&(serial, _)| serial)).join(", "), 300);
        let &(serial, state) = match (serial, &devices[..]) {
            (_, []) => return Err(PhoneError::NoDevice),
            (None, [only]) => only,
            (None, _) => return Err(PhoneError::SeveralDevices(all)),
            (Some(wanted), _) => (devices.iter().find(|&&(serial, _)| serial == wanted))
                .ok_or_else(|| PhoneError::NoSuchDevice(printable(wanted, 100), all))?,
        };
        match state {
            "device" => Ok(Self { serial: serial.into() }),
            "unauthorized" => Err(PhoneError::Unauthorised(printable(serial, 100))),
            _ => Err(PhoneError::NotReady(printable(serial, 100), printable(state, 200))),
        }
    }

    /// The screen, as a PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>, PhoneError> {
        let mut output = adb(&["-s", &self.serial, "exec-out", "screencap", "-p"])?;
        // A device with several displays prints a warning first.
        let start = output.windows(4).take(4096).position(|bytes| bytes == b"\x89PNG");
        output.drain(..start.unwrap_or_default());
        if is_picture(&output) {
            return Ok(output);
        }
        let said = printable(&String::from_utf8_lossy(&output), 200);
        Err(PhoneError::Failed(
            "exec-out screencap -p".into(),
            format!("it gave no picture, but \"{said}\""),
        ))
    }

    /// Touches that pixel of the screen.
    pub fn tap(&self, [x, y]: [u32; 2]) -> Result<(), PhoneError> {
        adb(&["-s", &self.serial, "shell", "input", "tap", &x.to_string(), &y.to_string()])
            .map(drop)
    }
}
