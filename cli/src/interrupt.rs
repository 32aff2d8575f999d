//! Ctrl-C and SIGTERM.

use drop7_coordinator::Stop;

/// Calls `act` at the first signal. A second ends the process.
pub(crate) fn on_signal(act: impl FnOnce() + Send + 'static) -> anyhow::Result<()> {
    let mut act = Some(act);
    Ok(ctrlc::set_handler(move || match act.take() {
        Some(act) => act(),
        None => std::process::exit(130),
    })?)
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
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let output = runtime.block_on(server(signalled));
    runtime.shutdown_background();
    Ok(output)
}
