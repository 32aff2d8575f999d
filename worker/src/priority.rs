//! Makes the worker yield to the machine's owner.

use thread_priority::{ThreadPriority, set_current_thread_priority};
use tracing::debug;

/// Only compute threads yield to the machine's owner. The network thread must still answer pings.
pub fn lower_priority() {
    if let Err(error) = set_current_thread_priority(ThreadPriority::Min) {
        debug!(%error, "cannot lower a compute thread's priority");
    }
}

/// Linux shares the processor equally among terminals and logins, whatever their threads' priorities,
/// so the worker's group is lowered too. Dropping this raises it again.
pub(crate) struct LoweredGroup {
    nice: String,
}

const AUTOGROUP: &str = "/proc/self/autogroup";

impl LoweredGroup {
    /// `None` where there are no such groups.
    pub(crate) fn new() -> Option<Self> {
        let nice = std::fs::read_to_string(AUTOGROUP).ok()?.split_whitespace().last()?.to_owned();
        // Another worker in this terminal may have lowered it, and will raise it.
        (nice != "19" && set_group_nice("19")).then(|| Self { nice })
    }
}

impl Drop for LoweredGroup {
    fn drop(&mut self) {
        set_group_nice(&self.nice);
    }
}

fn set_group_nice(nice: &str) -> bool {
    // The kernel takes one change every 100 ms, from all users together.
    (0..5).any(|attempt| {
        std::thread::sleep(std::time::Duration::from_millis(attempt * 60));
        std::fs::write(AUTOGROUP, nice).is_ok()
    })
}
