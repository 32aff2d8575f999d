//! Followed games whose levels are not as long as the clock has them.

use drop7_core::{Board, Clock, Column, Disc, Ending, Mode, Opening, Position, Turn};
use drop7_session::{Input, Observation, Session, Sighting};

fn normal_game_at(level: u32) -> Session {
    let mut game = Session::new(Mode::Normal.into(), None, Opening::Grays);
    game.enter(Input::Board("X......".parse::<Board>().unwrap().into()))
        .unwrap();
    game.enter(Input::Clock {
        level,
        drops_left: None,
    })
    .unwrap();
    game.enter(Input::Disc(Disc::Solid)).unwrap();
    game
}

/// Shows `game` a level of that many grays, on a screen with no pips.
fn watch_level(game: &mut Session, drops: u32) {
    for drops_left in (1..=drops).rev() {
        let board = *game.position().unwrap().board();
        let lowest = Column::ALL
            .into_iter()
            .min_by_key(|&own| board.grid().height(own))
            .unwrap();
        let clock = Clock::new(Mode::Normal, 1, Some(drops_left)).unwrap();
        let position = Position::new(board, Disc::Solid, clock, Mode::Normal.into()).unwrap();
        let Ending::Settled(board) = Turn::play(&position, lowest, &[]).unwrap().ending else {
            panic!("the game is over");
        };
        let seen = Sighting {
            board,
            disc: Disc::Solid,
            clock: None,
        };
        assert_eq!(
            game.observe(&seen, &Column::ALL),
            Ok(Observation::Moved(lowest))
        );
    }
}

fn clock(game: &Session) -> (u32, u32) {
    let clock = game.view().unwrap().clock;
    (clock.level(), clock.drops_left())
}

#[test]
fn once_a_rise_is_seen_early_levels_go_on_shrinking_to_one_drop() {
    let mut game = normal_game_at(27);
    for (drops, next) in [(4, (28, 3)), (3, (29, 2)), (2, (30, 1)), (1, (31, 1))] {
        watch_level(&mut game, drops);
        assert_eq!(clock(&game), next);
    }
}

#[test]
fn levels_of_five_stay_so_and_a_wrong_guess_mends_itself() {
    let mut game = normal_game_at(27);
    for (drops, next) in [(5, 5), (4, 3), (5, 5)] {
        watch_level(&mut game, drops);
        assert_eq!(clock(&game).1, next);
    }
}

#[test]
fn a_whole_level_tells_which_level_it_was() {
    let mut game = normal_game_at(1);
    watch_level(&mut game, 8);
    assert_eq!(clock(&game), (24, 7));
}

#[test]
fn a_players_correction_sets_the_rhythm_only_in_a_level_that_was_counted() {
    let rise_is_due = Input::Clock {
        level: 27,
        drops_left: Some(1),
    };
    for (drops_before, next) in [(0, 5), (3, 3)] {
        let mut game = normal_game_at(27);
        for &column in &Column::ALL[..drops_before] {
            game.enter(Input::Column(column)).unwrap();
            game.enter(Input::Disc(Disc::Solid)).unwrap();
        }
        let before = game.clone();
        game.enter(rise_is_due).unwrap();
        game.undo();
        assert_eq!(game, before);
        game.enter(rise_is_due).unwrap();
        game.enter(Input::Column(Column::ALL[6])).unwrap();
        assert_eq!(clock(&game), (28, next));
    }
}

#[test]
fn another_level_has_its_own_drops() {
    for (short, level, next) in [((1, 20), 30, 5), ((28, 3), 2, 28)] {
        let mut game = normal_game_at(short.0);
        game.enter(Input::LevelDrops(short.1)).unwrap();
        game.enter(Input::Clock {
            level,
            drops_left: Some(1),
        })
        .unwrap();
        game.enter(Input::Column(Column::ALL[3])).unwrap();
        assert_eq!(clock(&game), (level + 1, next));
    }
}
