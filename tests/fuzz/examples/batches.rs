//! The input of `solve --batch`: JSON lines and tables.
#![no_main]

use std::io::Cursor;

use drop7_core::search::Settings;
use drop7_session::{Given, batch_input};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Box::new(Cursor::new(bytes.to_vec()));
    let Ok(lines) = batch_input::read(source, Given::default(), Settings::default()) else {
        return;
    };
    let mut last_number = 0;
    for line in lines.map_while(Result::ok) {
        assert!(line.number > last_number);
        last_number = line.number;
        match line.query {
            Ok(query) => {
                let board = query.position.board();
                assert!(query.column.is_none_or(|column| board.is_open(column)));
            }
            Err(why) => assert!(!why.contains(char::is_control), "{why:?}"),
        }
    }
});
