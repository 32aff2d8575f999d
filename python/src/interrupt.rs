//! Long work that leaves Python's other threads running, and stops on Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use drop7_core::Stop;
use pyo3::prelude::*;

const SIGNAL_POLL: Duration = Duration::from_millis(25);

/// Runs `work` on a thread of its own, since only the caller's thread can run Python's signal
/// handlers. If one raises, the work is stopped and waited for, and that exception is returned.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send,
) -> PyResult<T> {
    let stop = &Stop::default();
    let (finished, finish) = channel::<()>();
    py.detach(move || {
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                let _closes_at_the_end = finished;
                work(stop)
            })?;
            while finish.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| stop.raise())?;
            }
            worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
