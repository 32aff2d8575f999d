//! Ctrl-C and SIGTERM. SIGHUP is left as it was found, so that `nohup` works.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use drop7_coordinator::Stop;

use crate::failure::Terminated;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static IS_TERMINATED: AtomicBool = AtomicBool::new(false);

/// Calls `act` at the first signal. A second ends the process.
fn on_signal(act: impl FnOnce() + Send + 'static) -> anyhow::Result<()> {
    let mut act = Some(act);
    on_each_signal(move || match act.take() {
        Some(act) => {
            HAS_COME.store(true, Relaxed);
            act();
        }
        None => std::process::exit(130),
    })
}

#[cfg(unix)]
fn on_each_signal(mut handle: impl FnMut() + Send + 'static) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            IS_TERMINATED.fetch_or(signal == SIGTERM, Relaxed);
            handle();
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
fn on_each_signal(handle: impl FnMut() + Send + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(handle)?)
}

/// Whether a signal has come.
pub(crate) fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}

/// For unfinished work. A person's Ctrl-C is no failure, but a scheduler's SIGTERM must be one.
pub(crate) fn fail_if_terminated() -> anyhow::Result<()> {
    if IS_TERMINATED.load(Relaxed) {
        Err(Terminated.into())
    } else {
        Ok(())
    }
}

/// A flag that a signal raises.
pub(crate) fn stop_flag() -> anyhow::Result<Stop> {
    let stop = Stop::default();
    let raised = stop.clone();
    on_signal(move || raised.raise())?;
    Ok(stop)
}

/// Runs a server until it fails or its future argument completes, which a signal makes it do.
pub(crate) fn serve<F: Future>(
    server: impl FnOnce(tokio::sync::oneshot::Receiver<()>) -> F,
) -> anyhow::Result<F::Output> {
    let (signal, signalled) = tokio::sync::oneshot::channel();
    on_signal(move || signal.send(()).unwrap_or_default())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let output = runtime.block_on(server(signalled));
    runtime.shutdown_background();
    Ok(output)
}
