use drop7_core::{Column, Deal, Game, IllegalMove, Mode, Opening};

#[test]
fn a_seed_deals_the_same_discs_whatever_is_played() {
    let discs = |first: usize| {
        let mut game = Game::new(Mode::Normal.into(), Deal::Seeded(5));
        let columns = Column::ALL.into_iter().cycle().skip(first).take(12);
        columns
            .map(|column| {
                (
                    game.position().unwrap().disc(),
                    game.drop_disc(column).unwrap(),
                )
                    .0
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(discs(0), discs(3));
}

/// Saved games hold only a seed and the columns, so a deal may never change. These are the discs,
/// and the boards that the hidden numbers lead to, of the first release.
#[test]
fn a_seed_deals_the_discs_that_it_always_has() {
    for (mode, seed, discs, board) in [
        (
            Mode::Hardcore,
            1,
            "12424247656457675276",
            "0000000770070092122008889852888888888888888888888",
        ),
        (
            Mode::Hardcore,
            1000000,
            "26444463742756553367",
            "0000000000370007327700298899988888888888888888888",
        ),
        (
            Mode::Normal,
            7,
            "11X7XX1432X655X4X56X",
            "0000000000000000000000000680800065544059819688988",
        ),
    ] {
        let mut game = Game::new(mode.into(), seed);
        let mut dealt = String::new();
        for column in Column::ALL.into_iter().cycle().take(20) {
            dealt.push(game.position().unwrap().disc().sign());
            game.drop_disc(column).unwrap();
        }
        assert_eq!((&*dealt, &*game.board().grid().digits()), (discs, board));
    }
}

#[test]
fn a_finished_game_takes_no_more_drops() {
    let mut game = Game::new(Mode::Hardcore.into(), 1);
    while let Some(position) = game.position() {
        let column = position.board().open_columns().next().unwrap();
        game.drop_disc(column).unwrap();
    }
    assert_eq!(game.drop_disc(Column::ALL[3]), Err(IllegalMove::GameOver));
}

#[test]
fn a_scattered_opening_has_8_to_16_numbers_and_deals_the_same_discs() {
    for seed in 0..200 {
        let game = Game::with_opening(Mode::Hardcore.into(), seed, Opening::Scattered);
        let digits = game.board().grid().digits().replace('0', "");
        assert!(
            (8..=16).contains(&digits.len()) && !digits.contains(['8', '9']),
            "{digits}"
        );
        assert_eq!(
            game.position().unwrap().disc(),
            Game::new(Mode::Hardcore.into(), seed)
                .position()
                .unwrap()
                .disc()
        );
    }
}
