//! Ctrl-C and SIGTERM. SIGHUP is left as it was found, so that `nohup` works.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use drop7_coordinator::Stop;

/// The exit code of a command that SIGTERM cut short, which a scheduler must not count as done.
pub(crate) const TERMINATED: u8 = 143;

static HAS_COME: AtomicBool = AtomicBool::new(false);
static IS_TERMINATED: AtomicBool = AtomicBool::new(false);
/// Whether the command has nothing to do before SIGTERM ends it.
static ENDS_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// Makes SIGTERM end the process, until the command asks to hear of signals. Without a handler,
/// a container's first process would ignore it.
pub(crate) fn exit_on_sigterm() -> std::io::Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register_conditional_shutdown(
        signal_hook::consts::SIGTERM,
        TERMINATED.into(),
        Arc::clone(&ENDS_AT_ONCE),
    )?;
    Ok(())
}

/// Calls `act` at the first signal. A second Ctrl-C ends the process. A second SIGTERM does not,
/// since systemd and `timeout` send it to a process and to its parent, which passes it on.
fn on_signal(act: impl FnOnce() + Send + 'static) -> anyhow::Result<()> {
    let mut act = Some(act);
    let mut was_interrupted = false;
    on_each_signal(move |is_sigterm| {
        if is_sigterm {
            IS_TERMINATED.store(true, Relaxed);
        } else if std::mem::replace(&mut was_interrupted, true) {
            std::process::exit(130);
        }
        HAS_COME.store(true, Relaxed);
        if let Some(act) = act.take() {
            act();
        }
    })?;
    ENDS_AT_ONCE.store(false, Relaxed);
    Ok(())
}

/// `handle` is told whether the signal is SIGTERM.
#[cfg(unix)]
fn on_each_signal(mut handle: impl FnMut(bool) + Send + 'static) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            handle(signal == SIGTERM);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
fn on_each_signal(mut handle: impl FnMut(bool) + Send + 'static) -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(move || handle(false))?)
}

/// Whether a signal has come.
pub(crate) fn has_come() -> bool {
    HAS_COME.load(Relaxed)
}

pub(crate) fn is_terminated() -> bool {
    IS_TERMINATED.load(Relaxed)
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
