//! Board text of all four games. What is read must read back the same from its own print.
#![no_main]

use drop7_core::search::{Objective, Settings};
use drop7_core::{Board, Clock, Disc, Mode, Position};
use drop7_puzzles::{crunch, tiles};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(board) = Board::from_bytes(bytes) {
        assert_eq!(board.grid().to_string().parse(), Ok(board));
        let clock = Clock::start(Mode::Normal);
        if let Ok(position) = Position::new(board, Disc::Solid, clock, Mode::Normal.into()) {
            drop7_fuzz::search(&position, &Settings::new(Objective::Game));
        }
    }
    let text = drop7_text::decode(bytes);
    if let Ok(board) = text.parse::<tiles::Board>() {
        assert_eq!(tiles::Board::try_from(board.rows()).as_ref(), Ok(&board));
        board.groups();
    }
    if let Ok(grid) = text.parse::<crunch::Grid>() {
        let reread = grid.rows().join("\n").parse::<crunch::Grid>();
        assert!(reread.iter().all(|reread| reread.rows() == grid.rows()));
    }
});
