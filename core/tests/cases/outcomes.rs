use drop7_core::outcomes::outcomes;
use drop7_core::{Column, Ending, Game, Mode, Turn};

#[test]
fn every_played_move_is_found_from_its_board_and_replays_to_it() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut most_opened = 0;
    for seed in 0..60 {
        let mut game = Game::new(
            [Mode::Hardcore, Mode::Normal][seed as usize % 2].into(),
            seed,
        );
        while let Some(&position) = game.position() {
            let column = random
                .choice(Vec::from_iter(position.board().open_columns()))
                .unwrap();
            let turn = game.drop_disc(column).unwrap();
            let grid = game.board().grid();
            let found = outcomes(&position, column, Some(grid), usize::MAX);
            assert!(
                found.iter().any(|outcome| outcome.points == turn.points()),
                "{grid}"
            );
            for outcome in found {
                let replay =
                    Turn::play(&position, column, &outcome.numbers_for(grid).unwrap()).unwrap();
                assert_eq!(
                    (replay.ending, replay.points()),
                    (turn.ending, outcome.points)
                );
                assert_eq!(
                    outcome.is_fatal(),
                    matches!(turn.ending, Ending::GameOver(_))
                );
                most_opened = most_opened.max(outcome.opened());
            }
        }
    }
    assert!(most_opened >= 6);
}

#[test]
fn a_gray_that_opens_either_bursts_or_stays_and_the_likelier_comes_first() {
    let position = crate::position("*XXXXXX", "2", 5, Mode::Hardcore);
    let found = outcomes(&position, Column::ALL[0], None, 9);
    let summary = Vec::from_iter(
        found
            .iter()
            .map(|own| ((7.0 * own.chance).round(), own.points)),
    );
    // Alone in its column and in a row of seven, it bursts as a 1 or a 7.
    assert_eq!(summary, [(5.0, 7), (2.0, 46)]);
}
