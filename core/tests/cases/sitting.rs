use drop7_core::sitting::{Input, MAX_INPUTS, Prompt, Refusal, Sitting};
use drop7_core::{Column, Disc, Event, Grid, Mode, Number};

fn board(text: &str) -> Grid {
    Grid::try_from(text.to_owned()).unwrap()
}

#[test]
fn a_followed_move_waits_for_its_gray_and_then_rises() {
    let mut sitting = Sitting::new(Mode::Hardcore.into(), None);
    sitting.enter(Input::Board(board("*X....."))).unwrap();
    sitting.enter(Input::Clock { level: 1, drops_left: Some(1) }).unwrap();
    assert_eq!(sitting.enter(Input::Column(Column::ALL[0])), Err(Refusal::OutOfTurn(Prompt::Disc)));
    sitting.enter(Input::Disc("2".parse().unwrap())).unwrap();
    assert_eq!(sitting.enter(Input::Column(Column::ALL[0])).unwrap().len(), 2);
    assert_eq!(
        sitting.view().unwrap().prompt.to_string(),
        "Which number shows at row 7, column 1?"
    );

    let rest = sitting.enter(Input::Number(Number::ALL[4])).unwrap();
    let view = sitting.view().unwrap();
    assert_eq!(rest.iter().map(|step| &step.event).collect::<Vec<_>>(), [&Event::Rise]);
    assert_eq!(
        (view.grid, view.score, view.clock.drops_left()),
        (board("5X...../XXXXXXX"), 17_007, 5)
    );
    sitting.undo();
    assert!(matches!(sitting.view().unwrap().prompt, Prompt::Number { .. }));
}

#[test]
fn a_dealt_game_cannot_be_edited() {
    let mut sitting = Sitting::new(Mode::Normal.into(), Some(1));
    assert!(
        sitting.enter(Input::Board(Grid::EMPTY)).is_err()
            && sitting.enter(Input::Disc(Disc::Solid)).is_err()
    );
    sitting.enter(Input::Column(Column::ALL[3])).unwrap();
    assert_eq!(sitting.moves().unwrap().len(), 1);
}

#[test]
fn a_sitting_past_its_limit_is_refused() {
    let inputs = vec![serde_json::json!({"disc": "1"}); MAX_INPUTS + 1];
    let sitting: Sitting =
        serde_json::from_value(serde_json::json!({"mode": "hardcore", "inputs": inputs})).unwrap();
    assert_eq!(sitting.view().err(), Some(Refusal::TooLong));
}
