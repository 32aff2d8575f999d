//! The message that tells workers of the job, made once for them all.

use drop7_proto::v1;
use drop7_work::patch;

#[derive(Default)]
pub(super) struct Announcement {
    /// Counts the jobs, from 1.
    serial: u64,
    whole: Option<v1::Job>,
    /// For a worker that was told of the job before: that job's network, until the patch is made.
    last_network: Vec<u8>,
    patched: Option<v1::Job>,
}

impl Announcement {
    pub(super) fn next_job(&mut self) {
        let last_network = self.whole.take().map(|job| job.network).unwrap_or_default();
        *self = Self { serial: self.serial + 1, whole: None, last_network, patched: None };
    }

    /// What to send to a worker that was last `told` of that job, or of none if it is 0.
    pub(super) fn message(
        &mut self,
        told: &mut u64,
        encode: impl FnOnce() -> v1::Job,
    ) -> Option<v1::Job> {
        let last = std::mem::replace(told, self.serial);
        if last == self.serial {
            return None;
        }
        let whole = self.whole.get_or_insert_with(encode);
        if last == 0 || last + 1 != self.serial {
            return Some(whole.clone());
        }
        if let Some(network_patch) =
            patch::between(&std::mem::take(&mut self.last_network), &whole.network)
        {
            tracing::debug!(bytes = network_patch.len(), of = whole.network.len(), "network patch");
            self.patched = Some(v1::Job { network: Vec::new(), network_patch, ..whole.clone() });
        }
        Some(self.patched.as_ref().unwrap_or(whole).clone())
    }
}
