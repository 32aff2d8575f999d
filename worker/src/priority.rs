//! Makes the worker yield to the machine's owner.

use thread_priority::{ThreadPriority, set_current_thread_priority};
use tracing::debug;

/// Only compute threads yield to the machine's owner. The network thread must still answer pings.
pub fn lower_priority() {
    if let Err(error) = set_current_thread_priority(ThreadPriority::Min) {
        debug!(%error, "cannot lower a compute thread's priority");
    }
}
