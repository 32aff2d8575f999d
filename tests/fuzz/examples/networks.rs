//! Network files: as they come, and with a fuzzed header and weights under a true checksum.
#![no_main]

use drop7_core::Mode;
use drop7_core::network::Network;
use drop7_core::search::{Objective, Settings};

const CHECKSUM: std::ops::Range<usize> = 12..16;
const HEADER_BYTES: usize = 64;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(
        Network::from_bytes(bytes).is_err(),
        "no network is this short"
    );

    let (noise, weights) = bytes.split_at(bytes.len().min(HEADER_BYTES));
    // Only Normal's sees chains.
    let mode = [Mode::Hardcore, Mode::Normal][bytes.len() % 2];
    let mut file = drop7_fuzz::disturbed(Network::embedded(mode).as_bytes().into(), noise);
    if !weights.is_empty() {
        let pattern = weights.repeat(file.len() / weights.len() + 1);
        let end = file.len();
        file[HEADER_BYTES..].copy_from_slice(&pattern[HEADER_BYTES..end]);
    }
    let checksum = crc32fast::hash(&file[CHECKSUM.end..]);
    file[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    if let Ok(network) = Network::from_bytes(&file) {
        let mut settings = Settings::new(Objective::Game);
        settings.network = Some(network);
        drop7_fuzz::search(&drop7_jobs::benchmark::positions(mode.into())[0], &settings);
    }
});
