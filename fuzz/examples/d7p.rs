//! D7P lines.
#![no_main]

use drop7_core::d7p::Request;
use drop7_core::search::{Objective, Settings};

libfuzzer_sys::fuzz_target!(|line: &str| {
    if let Ok(Request::Position(Some(position))) = Request::parse(line) {
        drop7_fuzz::search(&position, &Settings::new(Objective::Points));
    }
});
