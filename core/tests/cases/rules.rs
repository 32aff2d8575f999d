use drop7_core::{
    BadPosition, Clock, Column, Disc, Ending, Event, Hidden, Mode, Number, Position, Turn,
};

use crate::{Row, outside, position, position_in, rows};

fn column(number: u32) -> Column {
    Column::try_from(number).unwrap()
}

/// Returns whether the game ended.
fn replay(row: &Row<'_>, position: &Position) -> bool {
    let number =
        |field: &str, at: usize| Number::try_from(row.get(field)?.as_bytes()[at] - b'0').ok();
    let mut hidden = Hidden {
        board: std::array::from_fn(|at| number("hidden", at)),
        in_hand: number("disc_hidden", 0),
        rising: std::array::from_fn(|at| number("next_row", at)),
    };
    let turn = hidden
        .play(position, column(row["column"].parse().unwrap()), &[])
        .unwrap();
    let waves = turn.steps.iter().filter_map(|step| match &step.event {
        Event::Wave { bursts, .. } => Some(bursts.len().to_string()),
        _ => None,
    });
    assert_eq!(
        waves.collect::<Vec<_>>().join(","),
        row["waves"].trim_matches('-'),
        "{row:?}"
    );
    assert_eq!(
        turn.steps.last().unwrap().grid.digits(),
        row["board_after"],
        "{row:?}"
    );
    assert_eq!(turn.points().to_string(), row["points"], "{row:?}");
    matches!(turn.ending, Ending::GameOver(_))
}

#[test]
fn every_recorded_hardcore_move_replays_exactly() {
    let rows = rows(include_str!("../data/moves.tsv"));
    assert_eq!(rows.len(), 1900);
    for row in rows {
        assert_eq!(
            replay(&row, &position_in(&row)),
            row["game_over"] == "1",
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "reads outside data"]
fn a_sequence_game_from_the_real_app_replays_exactly() {
    let table = outside("drop7/sequence-game.tsv");
    let mut clock = Clock::start(Mode::Sequence);
    for row in rows(&table) {
        assert_eq!(
            [clock.level(), clock.drops_left()].map(|count| count.to_string()),
            [row["level"], row["drops_left"]]
        );
        let disc = Disc::from_digit(row["disc"].parse().unwrap()).unwrap();
        assert!(!replay(
            &row,
            &Position::new(
                row["board"].parse().unwrap(),
                disc,
                clock,
                Mode::Sequence.into()
            )
            .unwrap()
        ));
        clock = clock.tick(Mode::Sequence);
    }
    assert_eq!(clock.level(), 3);
}

#[test]
fn a_drop_that_empties_the_board_is_paid_before_the_rise() {
    let turn = Turn::play(&position(".......", "1", 1, Mode::Hardcore), column(4), &[]).unwrap();
    assert_eq!(
        turn.steps
            .iter()
            .map(|step| step.points)
            .collect::<Vec<_>>(),
        [0, 7, 70_000, 17_000]
    );
}

#[test]
fn a_move_waits_for_the_number_under_a_gray_that_opens() {
    let position = position("*X.....", "2", 5, Mode::Hardcore);
    let play = |shown: &[Number]| Turn::play(&position, column(1), shown).unwrap();
    assert!(
        matches!(play(&[]).ending, Ending::Waiting(cell) if cell.to_string() == "row 7, column 1")
    );
    assert_eq!(
        play(&[Number::ALL[4]]).ending,
        Ending::Settled("5X.....".parse().unwrap())
    );
}

#[test]
fn normal_levels_shrink_from_thirty_drops_to_five() {
    assert_eq!(
        [1, 2, 26, 27, 500].map(|level| Mode::Normal.drops_in(level)),
        [30, 29, 5, 5, 5]
    );
    assert_eq!(
        Clock::new(Mode::Normal, 2, Some(30)),
        Err(BadPosition::DropsLeft { most: 29 })
    );
}
