//! A session, from outside.

use drop7_core::{Column, Disc, Event, Grid, Mode, Number, Opening};
use drop7_session::{Input, InputError, MAX_INPUTS, Prompt, Session};

fn board(text: &str) -> Grid {
    Grid::try_from(text.to_owned()).unwrap()
}

#[test]
fn a_followed_move_waits_for_its_gray_and_then_rises() {
    let mut session = Session::new(Mode::Hardcore.into(), None, Opening::Grays);
    session.enter(Input::Board(board("*X....."))).unwrap();
    session.enter(Input::Clock { level: 1, drops_left: Some(1) }).unwrap();
    assert_eq!(
        session.enter(Input::Column(Column::ALL[0])),
        Err(InputError::OutOfTurn(Prompt::Disc))
    );
    session.enter(Input::Disc("2".parse().unwrap())).unwrap();
    assert_eq!(session.enter(Input::Column(Column::ALL[0])).unwrap().len(), 2);
    assert_eq!(
        session.view().unwrap().prompt.to_string(),
        "Which number shows at row 7, column 1?"
    );

    let rest = session.enter(Input::Number(Number::ALL[4])).unwrap();
    let view = session.view().unwrap();
    assert_eq!(rest.iter().map(|step| &step.event).collect::<Vec<_>>(), [&Event::Rise]);
    assert_eq!(
        (view.grid, view.score, view.clock.drops_left()),
        (board("5X...../XXXXXXX"), 17_007, 5)
    );
    session.undo();
    assert!(matches!(session.view().unwrap().prompt, Prompt::Number { .. }));
}

#[test]
fn a_dealt_game_cannot_be_edited() {
    let mut session = Session::new(Mode::Normal.into(), Some(1), Opening::Scattered);
    assert_eq!(session.view().unwrap().grid, *Opening::Scattered.board(1).grid());
    assert!(
        session.enter(Input::Board(Grid::EMPTY)).is_err()
            && session.enter(Input::Disc(Disc::Solid)).is_err()
    );
    session.enter(Input::Column(Column::ALL[3])).unwrap();
    assert_eq!(session.moves().unwrap().len(), 1);
}

#[test]
fn a_session_past_its_limit_is_refused() {
    let inputs = vec![serde_json::json!({"disc": "1"}); MAX_INPUTS + 1];
    let session: Session =
        serde_json::from_value(serde_json::json!({"mode": "hardcore", "inputs": inputs})).unwrap();
    assert_eq!(session.view().err(), Some(InputError::TooLong));
}
