//! Runs the worker in a scheduling group of its own.
//!
//! Linux shares the processor equally among Unix sessions, or on a systemd desktop among scopes, whatever
//! the priorities of their threads. Lowering the terminal's would slow all else that was started
//! there. So the command starts itself again as a child that has its own, and lowers only that.

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{
    Pid, Signal, getpid, getppid, kill_process, set_parent_process_death_signal, setsid,
};
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use tracing::debug;

/// Tells the child that it is one, and whose.
const PARENT: &str = "DROP7_WORKER_PARENT";
const SCOPE: [&str; 6] = [
    "systemd-run",
    "--user",
    "--scope",
    "--quiet",
    "--property=CPUWeight=1",
    "--",
];

/// In the command that the user started, runs the child to its end and returns how it ended.
/// Returns `None` in the process that is to do the work.
pub fn run_apart() -> io::Result<Option<ExitStatus>> {
    let parent = std::env::var(PARENT)
        .ok()
        .and_then(|pid| Pid::from_raw(pid.parse().ok()?));
    if let Some(parent) = parent {
        return start_own_group(parent).map(|()| None);
    }
    let scope = if can_make_scope() { &SCOPE[..] } else { &[] };
    let has_autogroups = std::fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled")
        .is_ok_and(|setting| setting.trim() == "1");
    // A container's first process has a group to itself already.
    if (scope.is_empty() && !has_autogroups) || getpid().is_init() {
        return Ok(None);
    }
    let mut words = scope
        .iter()
        .map(Into::into)
        .chain([std::env::current_exe()?.into_os_string()]);
    let mut child = Command::new(words.next().expect("there is a program"));
    child.args(words).args(std::env::args_os().skip(1));
    supervise(child.env(PARENT, std::process::id().to_string())).map(Some)
}

/// Whether the user's systemd is running, and will make a scope.
fn can_make_scope() -> bool {
    let folder = std::env::var_os("XDG_RUNTIME_DIR");
    let mut probe = Command::new(SCOPE[0]);
    probe
        .args(&SCOPE[1..])
        .arg("true")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    folder.is_some_and(|folder| Path::new(&folder).join("systemd").exists())
        && probe.status().is_ok_and(|status| status.success())
}

/// The terminal's keys no longer reach the child, so their signals are passed on. The child may be
/// sent the same signal directly, so only this process can tell that Ctrl-C was pressed twice.
fn supervise(command: &mut Command) -> io::Result<ExitStatus> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGTSTP, SIGCONT, SIGCHLD])?;
    let mut child = command.spawn()?;
    let pid = Pid::from_child(&child);
    let mut was_interrupted = false;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for signal in signals.wait() {
            match signal {
                SIGINT if std::mem::replace(&mut was_interrupted, true) => std::process::exit(130),
                SIGINT | SIGTERM => kill_process(pid, Signal::TERM)?,
                SIGCONT => kill_process(pid, Signal::CONT)?,
                SIGTSTP => {
                    kill_process(pid, Signal::STOP)?;
                    kill_process(getpid(), Signal::STOP)?;
                }
                _ => {}
            }
        }
    }
}

fn start_own_group(parent: Pid) -> io::Result<()> {
    set_parent_process_death_signal(Some(Signal::KILL))?;
    if getppid() != Some(parent) {
        return Err(io::Error::other(
            "the command that started this worker has ended",
        ));
    }
    setsid()?;
    // The kernel takes one change every 100 ms, from all users together.
    std::thread::spawn(|| {
        let lower = || std::fs::write("/proc/self/autogroup", "19");
        while lower()
            .inspect_err(|error| debug!(%error, "cannot lower the scheduling group yet"))
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        {
            std::thread::sleep(Duration::from_millis(100));
        }
    });
    Ok(())
}
