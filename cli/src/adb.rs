//! An Android phone or emulator, through the `adb` program.

use std::cell::RefCell;
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use drop7_picture::{MAX_FILE_BYTES, png_start};
use drop7_text::printable;

const PATIENCE: Duration = Duration::from_secs(30);
/// A cable is nudged, or `screencap` prints nothing. A look is tried again for this long.
const RETRY_FOR: Duration = Duration::from_secs(10);
const BETWEEN_TRIES: Duration = Duration::from_millis(250);

/// Why the phone cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PhoneError {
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
    /// This account may not open the device.
    #[error(
        "adb has no permission to use device {0}; add a udev rule for the phone, or join the plugdev group, and plug it in again"
    )]
    NoPermission(String),
    /// The phone refuses taps from `adb`.
    #[error(
        "the phone refuses taps over USB; on Xiaomi, Redmi and Poco phones, turn on \"USB debugging (Security settings)\" in Developer options"
    )]
    TapsForbidden,
    /// The device is in this other state.
    #[error("device {0} is not ready: adb says \"{1}\"; unplug it and plug it in again")]
    NotReady(String, String),
    /// A command failed, for this reason.
    #[error("`adb {0}` failed: {1}")]
    Failed(String, String),
}

/// One device that is ready.
pub(crate) struct Phone {
    serial: String,
    /// On a device with several, the display that was lit, and the size of its picture.
    display: RefCell<Option<(String, usize)>>,
}

/// Reads `pipe` to its end, or to the limit, on another thread.
fn drain(pipe: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|pipe| pipe.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}

/// Returns what `adb` printed. Old devices report a failure with a status of success.
fn adb(arguments: &[&str]) -> Result<Vec<u8>, PhoneError> {
    let failed = |why: &str| {
        PhoneError::Failed(
            printable(&arguments.join(" "), 200),
            printable(why.trim(), 300),
        )
    };
    let mut child = Command::new("adb")
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => PhoneError::NoAdb,
            _ => failed(&error.to_string()),
        })?;
    let output = drain(child.stdout.take());
    let errors = drain(child.stderr.take());
    let output = output
        .recv_timeout(PATIENCE)
        .ok()
        .filter(|output| output.len() < MAX_FILE_BYTES);
    if output.is_none() {
        let _ = child.kill();
    }
    let status = child.wait().map_err(|error| failed(&error.to_string()))?;
    let output =
        output.ok_or_else(|| failed("it gave no answer in 30 s, or one of over 32 MiB"))?;
    // A server that `adb` has just started may keep the pipe open.
    let errors = errors.recv_timeout(BETWEEN_TRIES).unwrap_or_default();
    let said = String::from_utf8_lossy(&[&errors, &output[..output.len().min(1024)]].concat())
        .into_owned();
    if arguments.contains(&"tap") && said.contains("SecurityException") {
        return Err(PhoneError::TapsForbidden);
    }
    if status.success() {
        Ok(output)
    } else {
        Err(failed(&said))
    }
}

impl Phone {
    /// The device with that serial number, or else the only one that is not offline.
    pub(crate) fn connect(serial: Option<&str>) -> Result<Self, PhoneError> {
        let listing = String::from_utf8_lossy(&adb(&["devices"])?).into_owned();
        let mut devices = Vec::from_iter(
            listing
                .lines()
                .filter_map(|line| line.trim().split_once('\t')),
        );
        // An emulator or a wireless connection that has gone stays in the list.
        if serial.is_none() && devices.iter().any(|&(_, state)| state != "offline") {
            devices.retain(|&(_, state)| state != "offline");
        }
        let all = printable(
            &Vec::from_iter(devices.iter().map(|&(serial, _)| serial)).join(", "),
            300,
        );
        let &(serial, state) = match (serial, &devices[..]) {
            (_, []) => return Err(PhoneError::NoDevice),
            (None, [only]) => only,
            (None, _) => return Err(PhoneError::SeveralDevices(all)),
            (Some(wanted), _) => (devices.iter().find(|&&(serial, _)| serial == wanted))
                .ok_or_else(|| PhoneError::NoSuchDevice(printable(wanted, 100), all))?,
        };
        let name = printable(serial, 100);
        match state {
            "device" => Ok(Self {
                serial: serial.into(),
                display: RefCell::default(),
            }),
            "unauthorized" => Err(PhoneError::Unauthorised(name)),
            _ if state.starts_with("no permissions") => Err(PhoneError::NoPermission(name)),
            _ => Err(PhoneError::NotReady(name, printable(state, 200))),
        }
    }

    /// A foldable has two displays, of which one is dark. That one's picture is far smaller.
    fn capture_lit_display(&self) -> Result<Vec<u8>, PhoneError> {
        let known = self.display.take();
        let (picture, has_warning) = self.capture(known.as_ref().map(|(id, _)| &**id))?;
        let is_lit = known
            .as_ref()
            .map_or(!has_warning, |(_, size)| picture.len() > size / 4);
        if is_lit {
            self.display.replace(known);
            return Ok(picture);
        }
        let listing = adb(&[
            "-s",
            &self.serial,
            "shell",
            "dumpsys",
            "SurfaceFlinger",
            "--display-id",
        ]);
        let listing = String::from_utf8_lossy(&listing.unwrap_or_default()).into_owned();
        let ids = listing
            .lines()
            .filter_map(|line| line.strip_prefix("Display ")?.split(' ').next());
        let ids = ids.filter(|id| id.parse::<u64>().is_ok()).take(8);
        let mut pictures =
            Vec::from_iter(ids.filter_map(|id| Some((id, self.capture(Some(id)).ok()?.0))));
        pictures.sort_by_key(|(_, own)| own.len());
        let Some((id, lit)) = pictures.pop() else {
            return Ok(picture);
        };
        // While all are dark, as when the phone is locked, none is chosen for good.
        let stands_out = pictures
            .last()
            .is_none_or(|(_, next)| 2 * next.len() < lit.len());
        self.display
            .replace(stands_out.then(|| (id.into(), lit.len())));
        Ok(lit)
    }

    /// Also returns whether text came before the picture.
    fn capture(&self, display: Option<&str>) -> Result<(Vec<u8>, bool), PhoneError> {
        let mut arguments = vec!["-s", &self.serial, "exec-out", "screencap", "-p"];
        if let Some(id) = display {
            arguments.extend(["-d", id]);
        }
        let mut output = adb(&arguments)?;
        match png_start(&output)
            .filter(|_| output.windows(4).rev().take(64).any(|end| end == b"IEND"))
        {
            Some(start) => Ok((output.split_off(start), start > 0)),
            None => {
                let said = printable(&String::from_utf8_lossy(&output), 200);
                let why = format!("it gave no whole picture, but \"{said}\"");
                Err(PhoneError::Failed("exec-out screencap -p".into(), why))
            }
        }
    }

    /// The screen as a picture file.
    pub(crate) fn screenshot(&self, is_stopped: &dyn Fn() -> bool) -> Result<Vec<u8>, PhoneError> {
        let began = Instant::now();
        loop {
            match self.capture_lit_display() {
                Err(PhoneError::Failed(..)) if began.elapsed() < RETRY_FOR && !is_stopped() => {
                    std::thread::sleep(BETWEEN_TRIES);
                }
                ended => return ended,
            }
        }
    }

    /// Touches that pixel of the screen.
    pub(crate) fn tap(&self, [x, y]: [u32; 2]) -> Result<(), PhoneError> {
        adb(&[
            "-s",
            &self.serial,
            "shell",
            "input",
            "tap",
            &x.to_string(),
            &y.to_string(),
        ])?;
        Ok(())
    }
}
