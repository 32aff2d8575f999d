//! D7P lines, from a client and from an engine.
#![no_main]

use drop7_arena::d7p::{Reply, read_reply, serve};
use drop7_core::Position;
use drop7_core::search::{Objective, Settings};

libfuzzer_sys::fuzz_target!(|lines: &[u8]| {
    let choose = |position: &Position, _| {
        drop7_fuzz::search(position, &Settings::new(Objective::Points));
        std::io::Result::Ok(
            position
                .board()
                .open_columns()
                .next()
                .expect("a move is left"),
        )
    };
    serve(lines, choose, |_| Ok(())).expect("a slice can be read");
    if let Some(Reply::Move(Err(said))) = read_reply(&mut &*lines) {
        assert!(said.chars().count() < 50 && !said.contains(char::is_control));
    }
});
