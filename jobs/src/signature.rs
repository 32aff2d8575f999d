//! A hash of results that machines must agree on before they work together.

use std::time::Duration;

use drop7_core::hash::mix;
use drop7_core::search::Table;
use drop7_core::{Kernel, Mode};
use drop7_proto::v1;
use prost::Message;

use crate::{Context, Job, KINDS};

/// What `drop7 bench --signature` gives, which a test pins. Any change to the rules, a deal, the
/// search, self-play or an embedded network moves it, and machines that differ refuse each other.
pub const SIGNATURE: u64 = 0xaeb9_60e4_6ec5_2acc;

/// Runs every kind's samples, and hashes what they give.
pub fn signature(kernel: Kernel) -> u64 {
    let in_mode = |mode| {
        KINDS
            .iter()
            .flat_map(move |kind| (kind.sample_in)(mode, kernel))
    };
    let in_any = KINDS.iter().flat_map(|kind| (kind.sample)(kernel));
    let words = [Mode::Hardcore, Mode::Normal]
        .into_iter()
        .flat_map(in_mode)
        .chain(in_any);
    words.fold(0, |hash, word| mix(hash ^ word))
}

/// The message that `task` gives when no time passes, a byte to a word.
pub(crate) fn sample_output<J: Job>(job: &J, task: &J::Task, kernel: Kernel) -> Vec<u64> {
    let context = Context {
        kernel,
        stopwatch: || Duration::ZERO,
        clock: || Duration::ZERO,
        table: &Table::new(0),
        check_stop: &mut || Ok(()),
    };
    let output = job.run(task, &mut J::scratch(kernel), context);
    let kind = Some(J::encode_output(output.expect("nothing stops it")));
    let message = v1::Result { id: 0, kind }.encode_to_vec();
    message.into_iter().map(u64::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_gives_the_pinned_signature() {
        for kernel in Kernel::available() {
            assert_eq!(
                format!("{:016x}", signature(kernel)),
                format!("{SIGNATURE:016x}"),
                "{kernel}"
            );
        }
    }
}
