//! A library in a folder of its own.

use drop7_core::{Column, Mode};
use drop7_session::Session;
use drop7_session::library::{Library, LibraryError, SavedGame, Slot};
use drop7_storage::{Claim, Document};
use serde_json::{Value, from_value, json};
use tempfile::TempDir;

fn library() -> (TempDir, Library) {
    let folder = TempDir::new().unwrap();
    let library = Library::new(folder.path().into());
    (folder, library)
}

fn game(id: &str, revision: &str) -> SavedGame {
    let record = json!({"id": id, "revision": revision, "saved": 5});
    from_value(json!({"mode": "hardcore", "seed": 1, "inputs": [{"column": 4}], "record": record}))
        .unwrap()
}

fn revisions(library: &Library) -> Vec<String> {
    let games = library.games().into_iter();
    games.filter_map(|(_, game)| game.record.revision).collect()
}

#[test]
fn a_game_is_replaced_or_deleted_only_by_one_who_has_its_latest_revision() {
    let (_folder, library) = library();
    assert!(library.put(&game("1-2", "a"), None).unwrap().is_none());
    assert!(library.put(&game("1-2", "b"), Some("a")).unwrap().is_none());
    for base in [None, Some("a")] {
        let held = library.put(&game("1-2", "c"), base).unwrap().unwrap();
        assert_eq!(held.record.revision.unwrap(), "b");
    }
    library.delete("1-2", "a").unwrap();
    assert_eq!(revisions(&library), ["b"]);
    library.delete("1-2", "b").unwrap();
    assert!(library.games().is_empty());
}

#[test]
fn an_id_names_no_file_but_a_games() {
    let (_folder, library) = library();
    assert!(
        library
            .put(&game("00.5Z-my game", "a"), Some("deleted"))
            .unwrap()
            .is_none()
    );
    for id in ["../join-code", "@join-code", "/tmp/a", "", "a\\b"] {
        assert!(
            matches!(library.put(&game(id, "a"), None), Err(LibraryError::BadId)),
            "{id}"
        );
        assert!(
            matches!(library.delete(id, "a"), Err(LibraryError::BadId)),
            "{id}"
        );
    }
}

#[test]
fn a_slots_game_is_listed_and_is_safe_while_it_is_played_and_keeps_its_date_on_the_shelf() {
    let (_folder, library) = library();
    let path = library.path_of(Slot::Dealt(Mode::Hardcore));
    let claim = Claim::take(&path, true).unwrap();
    SavedGame::from(game("", "").session)
        .save_claimed(&claim)
        .unwrap();
    let record = library.games().remove(0).1.record;
    let change = game(record.id.as_ref().unwrap(), "b");
    assert!(
        library
            .put(&change, record.revision.as_deref())
            .unwrap()
            .is_some()
    );

    library.shelve(&path).unwrap();
    let dates = library
        .games()
        .into_iter()
        .map(|(_, game)| game.record.saved);
    assert_eq!(Vec::from_iter(dates), [record.saved; 2]);
    drop(claim);
    assert!(
        library
            .put(&change, record.revision.as_deref())
            .unwrap()
            .is_none()
    );
}

#[test]
fn a_sequence_correction_outlasts_games_of_other_modes_and_other_peoples_links() {
    let (_folder, library) = library();
    let sequence = |id: &str, saved: u64, by: Value, corrections: Value| {
        let inputs = json!([{"column": Column::ALL[0], "by": by}]);
        let record = json!({"id": id, "saved": saved});
        let game = json!({"mode": "sequence", "seed": 0, "real_deal": true, "corrections": corrections, "inputs": inputs, "record": record});
        from_value(game).unwrap()
    };
    let correction = |drop| json!([{"place": {"drop": drop}, "number": 7}]);
    let learned = sequence("1", 1, Value::Null, correction(241));
    let linked = sequence("2", 2, json!("link"), correction(5));
    let unaware = sequence("4", 4, Value::Null, json!([]));
    for later in [learned, linked, unaware, game("3", "a")] {
        library.put(&later, None).unwrap();
    }
    let mut next = Session::real_sequence();
    library.pass_on_corrections(&mut next);
    assert_eq!(json!(next.corrections()), correction(241));
}

#[test]
fn a_game_whose_only_moves_are_on_a_shelved_line_is_worth_keeping() {
    let (_folder, library) = library();
    let path = library.path_of(Slot::Phone);
    for (shelved, is_kept) in [(json!([]), false), (json!([{"column": 4}]), true)] {
        let game =
            json!({"mode": "hardcore", "seed": 1, "inputs": [], "record": {"shelved": shelved}});
        from_value::<SavedGame>(game).unwrap().save(&path).unwrap();
        assert_eq!(library.shelve(&path).unwrap().is_some(), is_kept);
    }
}
