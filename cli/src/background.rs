//! A thread that writes to standard error, so that no work waits for a paused terminal or a full pipe.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::time::Duration;

/// Once this many writes are waiting, later ones are dropped.
const MOST_WAITING: usize = 8192;
/// How long a stream that takes nothing is waited for, when the work is over.
const PATIENCE: Duration = Duration::from_secs(2);

type Writing = Box<dyn FnOnce() + Send>;

static QUEUE: LazyLock<SyncSender<Writing>> = LazyLock::new(|| {
    let (queue, waiting) = sync_channel::<Writing>(MOST_WAITING);
    std::thread::spawn(|| waiting.into_iter().for_each(|writing| writing()));
    queue
});

/// Runs `writing` after all that was posted before it.
pub(crate) fn post(writing: impl FnOnce() + Send + 'static) {
    let _ = QUEUE.try_send(Box::new(writing));
}

/// Waits for all that was posted, unless the stream is stuck.
pub(crate) fn flush() {
    let (done, wait) = channel::<()>();
    post(move || drop(done));
    let _ = wait.recv_timeout(PATIENCE);
}

/// Posts each write to a stream that the function gives.
pub(crate) struct Posted<F>(pub(crate) F);

impl<W: Write + Send + 'static, F: Fn() -> W> Write for Posted<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stream = self.0();
        let line = bytes.to_vec();
        post(move || drop(stream.write_all(&line)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
