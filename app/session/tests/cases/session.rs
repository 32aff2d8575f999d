//! A session, from outside.

use drop7_core::search::{Objective, Settings, solve};
use drop7_core::{Column, Disc, Event, Grid, Mode, Number, Opening};
use drop7_session::{
    Input, InputError, MAX_INPUTS, Observation, Preview, Prompt, Review, ReviewedMove, Session,
    Sighting,
};

fn board(text: &str) -> Grid {
    Grid::try_from(text.to_owned()).unwrap()
}

#[test]
fn a_followed_move_waits_for_its_gray_and_then_rises() {
    let mut session = Session::new(Mode::Hardcore.into(), None, Opening::Grays);
    session.enter(Input::Board(board("*X....."))).unwrap();
    session
        .enter(Input::Clock {
            level: 1,
            drops_left: Some(1),
        })
        .unwrap();
    assert_eq!(
        session.enter(Input::Column(Column::ALL[0])),
        Err(InputError::OutOfTurn(Prompt::Disc))
    );
    session.enter(Input::Disc("2".parse().unwrap())).unwrap();
    assert_eq!(
        session.enter(Input::Column(Column::ALL[0])).unwrap().len(),
        2
    );
    assert_eq!(
        session.view().unwrap().prompt.to_string(),
        "Which number shows at row 7, column 1?"
    );

    let rest = session.enter(Input::Number(Number::ALL[4])).unwrap();
    let view = session.view().unwrap();
    assert_eq!(
        rest.iter().map(|step| &step.event).collect::<Vec<_>>(),
        [&Event::Rise]
    );
    assert_eq!(
        (view.grid, view.score, view.clock.drops_left()),
        (board("5X...../XXXXXXX"), 17_007, 5)
    );
    session.undo();
    assert!(matches!(
        session.view().unwrap().prompt,
        Prompt::Number { .. }
    ));
}

#[test]
fn a_dealt_game_cannot_be_edited() {
    let mut session = Session::new(Mode::Normal.into(), Some(1), Opening::Scattered);
    assert_eq!(
        session.view().unwrap().grid,
        *Opening::Scattered.board(1).grid()
    );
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

fn followed(text: &str, disc: &str) -> Session {
    let mut session = Session::new(Mode::Hardcore.into(), None, Opening::Grays);
    session.adopt(&sighting(text, disc)).unwrap();
    session
}

fn sighting(text: &str, disc: &str) -> Sighting {
    Sighting {
        board: text.parse().unwrap(),
        disc: disc.parse().unwrap(),
        clock: None,
    }
}

#[test]
fn a_gray_that_opens_and_bursts_unread_needs_no_number() {
    let mut session = followed("*XXXXXX", "2");
    let preview = Preview::new(&session.view().unwrap().position().unwrap(), Column::ALL[0]);
    let endings = preview.unwrap().endings;
    let bottom_rows = Vec::from_iter(endings.iter().map(|ending| &ending.grid[42..]));
    assert_eq!(bottom_rows, ["?888888", "0988888"]);
    assert!(
        (endings[1].chance - 2.0 / 7.0).abs() < 1e-9,
        "a 1 or a 7 bursts"
    );

    session.enter(Input::Column(Column::ALL[0])).unwrap();
    assert_eq!(
        session.settle(&board("1XXXXXX")),
        Err(InputError::Impossible)
    );
    session.settle(&board(".*XXXXX")).unwrap();
    assert_eq!(session.view().unwrap().prompt, Prompt::Disc);
}

#[test]
fn a_seen_board_is_entered_only_if_one_drop_leads_to_it() {
    let mut session = followed("XXXXXXX", "5");
    let before = session.clone();
    let mut see = |text, disc| {
        session
            .observe(&sighting(text, disc), &Column::ALL)
            .unwrap()
    };
    assert_eq!(see("XXXXXXX", "5"), Observation::Unchanged);
    assert_eq!(see("..6..../XXXXXXX", "3"), Observation::Unexplained);
    assert_eq!(
        see("..5..../XXXXXXX", "3"),
        Observation::Moved(Column::ALL[2])
    );
    assert!(session.continues(&before) && session.moves().unwrap().len() == 1);
}

#[test]
fn a_rise_sets_right_a_clock_that_the_screen_does_not_show() {
    let mut session = followed("XXXXXXX", "5");
    session
        .observe(&sighting("..5..../XXXXXXX/XXXXXXX", "3"), &Column::ALL)
        .unwrap();
    let clock = session.view().unwrap().clock;
    assert_eq!((clock.level(), clock.drops_left()), (2, 5));
}

#[test]
fn a_game_is_lost_only_by_a_drop_that_can_end_it() {
    let mut session = followed(
        "X....../X....../X....../X....../X....../X....../XXXXXXX",
        "3",
    );
    assert_eq!(session.lose(&Column::ALL, 0.0), Ok(false));
    session
        .enter(Input::Clock {
            level: 1,
            drops_left: Some(1),
        })
        .unwrap();
    assert_eq!(session.lose(&Column::ALL, 0.0), Ok(true));
    assert!(session.moves().unwrap()[0].is_last);
}

#[test]
fn skill_and_luck_add_up_to_the_score() {
    let mut session = Session::new(Mode::Hardcore.into(), Some(2), Opening::Grays);
    for column in Column::ALL.into_iter().cycle().take(200) {
        let _full_or_over = session.enter(Input::Column(column));
    }
    let mut settings = Settings::new(Objective::Game);
    settings.depth = Some(1);
    let mut moves = Vec::new();
    let advise = |position: &_| solve(position, &settings);
    ReviewedMove::each(&session.moves().unwrap(), &settings, advise, |own| {
        moves.push(own)
    })
    .unwrap();
    let review = Review::from(moves);
    assert_eq!(review.score, session.view().unwrap().score);
    assert!(review.loss > 0.0);
    assert!((review.expected - review.loss + review.luck - review.score as f64).abs() < 1e-3);
}

#[test]
fn a_move_that_two_columns_explain_is_uncertain_and_is_not_graded() {
    let mut session = followed("0000000500000070000077000002891000688894198888888", "2");
    session
        .enter(Input::Clock {
            level: 1,
            drops_left: Some(1),
        })
        .unwrap();
    let seen = sighting("0000000000000000000070000002999941388888888888888", "3");
    let mut tapped = session.clone();
    let second = Column::ALL[1];
    session
        .observe(&seen, &drop7_session::likeliest_first(Some(second)))
        .unwrap();
    tapped.observe(&seen, &[second]).unwrap();
    assert!(session.moves().unwrap()[0].uncertain && !tapped.moves().unwrap()[0].uncertain);

    let mut settings = Settings::new(Objective::Game);
    settings.depth = Some(1);
    let mut guess = session.moves().unwrap();
    for played in Column::ALL {
        guess[0].played = played;
        let advise = |position: &_| solve(position, &settings);
        ReviewedMove::each(&guess, &settings, advise, |own| assert_eq!(own.loss, 0.0)).unwrap();
    }
}

fn after_a_move(text: &str) -> Session {
    let mut session = followed(text, "7");
    session.enter(Input::Column(Column::ALL[0])).unwrap();
    session
}

#[test]
fn a_board_from_another_game_starts_a_new_one_and_a_few_missed_drops_do_not() {
    let game = after_a_move("..66.../..*267./*XXX***/XXXXXXX");
    for (text, expected) in [
        ("..66.../7.*367./*XXX***/XXXXXXX", Observation::Unexplained),
        (
            "..664../7.*267./*XXX***/XXXXXXX/XXXXXXX",
            Observation::Unexplained,
        ),
        ("XXXXXXX", Observation::NewGame),
        ("..6..../XXXXXXX", Observation::NewGame),
        ("...6.../.6.7.6./*XX*XX*/XXXXXXX", Observation::NewGame),
    ] {
        let mut session = game.clone();
        assert_eq!(
            session.jump_to(&sighting(text, "3"), &[]),
            Ok(expected),
            "{text}"
        );
        assert_eq!(
            session.moves().unwrap().is_empty(),
            expected == Observation::NewGame
        );
    }
}

#[test]
fn a_game_resumes_only_from_its_own_boards_and_a_supposed_loss_is_taken_back() {
    let tall = "X....../X....../X....../X....../X....../X....../XXXXXXX";
    let mut game = followed(tall, "3");
    game.enter(Input::Clock {
        level: 1,
        drops_left: Some(1),
    })
    .unwrap();
    let mut lost = game.clone();
    assert_eq!(lost.lose(&Column::ALL, 0.0), Ok(true));
    assert_eq!(lost.resumed(&sighting(tall, "3")), Some(game));
    assert_eq!(lost.resumed(&sighting("XXXXXXX", "3")), None);

    let mut game = after_a_move("..66.../..*267./*XXX***/XXXXXXX");
    game.enter(Input::Disc("6".parse().unwrap())).unwrap();
    let later = game
        .resumed(&sighting("..66.../7.*267./*XXX***/XXXXXXX", "6"))
        .unwrap();
    assert!(later == game && game.resumed(&sighting("XXXXXXX", "6")).is_none());
}

#[test]
fn a_level_or_a_score_is_known_only_if_it_was_counted_from_the_start_or_given() {
    let known = |inputs: &[Input]| {
        let mut session = Session::new(Mode::Hardcore.into(), None, Opening::Grays);
        for &input in inputs {
            session.enter(input).unwrap();
        }
        let view = session.view().unwrap();
        (view.is_level_known(), view.is_score_known)
    };
    let clock = |level| Input::Clock {
        level,
        drops_left: Some(2),
    };
    let midgame = Input::Board(board("..55.../XXXXXXX"));
    assert_eq!(known(&[clock(1)]), (true, true));
    assert_eq!(known(&[midgame, clock(1)]), (false, false));
    assert_eq!(known(&[midgame, clock(7)]), (true, false));
    assert_eq!(known(&[midgame, Input::Score(5)]), (false, true));
}
