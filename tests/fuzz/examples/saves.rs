//! Saved games of Drop7 and SameGame, libraries, arena files and scripted rounds.
#![no_main]

use drop7_arena::Comparison;
use drop7_arena::Results;
use drop7_arena::Summary;
use drop7_arena::tournament::Histogram;
use drop7_core::{Column, Deal, Game, Mode, Script};
use drop7_puzzles::samegame;
use drop7_session::Session;
use drop7_session::library::{ExportedLibrary, SavedGame};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    if let Ok(session) = serde_json::from_slice::<Session>(json) {
        assert_eq!(session.view().is_ok(), session.moves().is_ok());
        let _ = session.clone().lose(&Column::ALL, 0.0);
    }
    let library = serde_json::from_slice::<ExportedLibrary>(json).map(|own| own.games);
    let single = serde_json::from_slice::<SavedGame>(json);
    for game in library.into_iter().flatten().chain(single) {
        let written = serde_json::to_string(&game).expect("a game can be written");
        let reread: SavedGame = serde_json::from_str(&written).expect("it was just written");
        assert_eq!((reread.session, reread.record), (game.session, game.record));
    }
    if let Ok(game) = serde_json::from_slice::<samegame::Game>(json) {
        let _ = game.state();
    }
    if let Ok(results) = serde_json::from_slice::<Results>(json) {
        assert_eq!(
            Summary::of(&results).is_some(),
            Comparison::of(&results, &results).is_some()
        );
        Histogram::of(&results).svg();
    }
    if let Ok(script) = serde_json::from_slice::<Script>(json) {
        let mut game = Game::new(Mode::Hardcore.into(), Deal::Scripted(script.into()));
        for column in Column::ALL.into_iter().cycle().take(50) {
            let _ = game.drop_disc(column);
        }
    }
});
