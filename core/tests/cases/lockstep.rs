use drop7_core::lockstep::{Lockstep, PackedGame};
use drop7_core::{Clock, Column, Game, Kernel, Mode, Opening, Position, Rules};

fn digits(game: &PackedGame) -> String {
    let rows = game.board().digits();
    rows.as_flattened().iter().map(u8::to_string).collect()
}

/// Plays each game to its end at random, and returns the most that a move paid.
fn assert_plays_alike(
    rules: Rules,
    kernel: Kernel,
    mut games: Vec<Game>,
    mut packed: Vec<PackedGame>,
) -> u32 {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lockstep = Lockstep::new(rules, kernel);
    let mut most = 0;
    while games.iter().any(|game| game.position().is_some()) {
        let choose = |game: &Game| {
            let open = Vec::from_iter(game.board().open_columns());
            random.choice(open).unwrap_or(Column::ALL[0])
        };
        let columns = Vec::from_iter(games.iter().map(choose));
        lockstep.play(&mut packed, columns.iter().copied());
        for ((game, own), column) in games.iter_mut().zip(&packed).zip(columns) {
            let points = game.drop_disc(column).map_or(0, |turn| turn.points());
            most = most.max(points);
            assert_eq!(
                (digits(own), own.last_points(), own.score(), own.moves()),
                (
                    game.board().grid().digits(),
                    points,
                    game.score(),
                    game.moves()
                ),
                "{kernel}"
            );
            assert_eq!(
                (!own.is_over()).then_some((own.disc(), own.clock())),
                game.position()
                    .map(|position| (position.disc(), position.clock()))
            );
            assert_eq!(
                own.board().open_columns(),
                Column::ALL.map(|column| game.board().is_open(column))
            );
        }
    }
    most
}

#[test]
fn every_kernel_plays_the_games_that_their_seeds_deal() {
    for kernel in Kernel::available() {
        for rules in [Mode::Hardcore.into(), Mode::Normal.into()] {
            for opening in [Opening::Grays, Opening::Scattered] {
                let games = (0..300).map(|seed| Game::with_opening(rules, seed, opening));
                let packed = (0..300).map(|seed| PackedGame::new(rules, seed, opening));
                assert_plays_alike(rules, kernel, games.collect(), packed.collect());
            }
        }
    }
}

#[test]
fn a_position_goes_on_as_in_a_game_of_the_same_seed() {
    let rules = Mode::Normal.into();
    let clock = Clock::new(Mode::Normal, 20, Some(1)).unwrap();
    for (board, disc, least_best_move) in [
        ("..55.../.1*266./*XXX***/XXXXXXX", "4", 7000),
        ("..55.../.1*266./*XXX***/XXXXXXX", "gray", 7000),
        ("...2...", "2", 77_000),
    ] {
        let position =
            Position::new(board.parse().unwrap(), disc.parse().unwrap(), clock, rules).unwrap();
        let games = (0..200).map(|seed| Game::from_position(position, seed));
        let packed = (0..200).map(|seed| PackedGame::from_position(&position, seed));
        let best_move =
            assert_plays_alike(rules, Kernel::best(), games.collect(), packed.collect());
        assert!(best_move > least_best_move, "{board}");
    }
}

#[test]
fn a_drop_in_a_full_column_forfeits_the_game() {
    let rules = Mode::Hardcore.into();
    let board = "X....../".repeat(6) + "XXXXXXX";
    let clock = Clock::start(Mode::Hardcore);
    let position =
        Position::new(board.parse().unwrap(), "2".parse().unwrap(), clock, rules).unwrap();
    let mut games = [PackedGame::from_position(&position, 1); 2];
    Lockstep::new(rules, Kernel::best()).play(&mut games, [Column::ALL[0], Column::ALL[4]]);
    assert_eq!(
        games.map(|game| (game.is_over(), game.is_forfeit(), game.score())),
        [(true, true, 0), (false, false, 7)]
    );
    assert_eq!(digits(&games[0]), position.board().grid().digits());
}
