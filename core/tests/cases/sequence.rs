use std::sync::Arc;

use drop7_core::kernel::{KnownBoard, KnownDrop, KnownPlayer};
use drop7_core::{BadSequence, Column, Deal, DealtDisc, Game, Kernel, Mode, Number, Sequence};

const SHORT: &str = "level\trow\tdrops\n1\t6457513\t2 1 g6\n2\t1363344\t5 g2\n";

fn game(deal: &Arc<Sequence>) -> Game {
    Game::new(Mode::Sequence.into(), Deal::Known(Arc::clone(deal)))
}

#[test]
fn the_real_deal_has_the_modes_levels_and_prints_as_it_reads() {
    let deal = Sequence::real();
    let lengths = (0..)
        .map_while(|level| deal.drops_of(level))
        .map(|drops| drops.len() as u32);
    assert!(lengths.eq((1..=71).map(|level| Mode::Sequence.drops_in(level))));
    assert_eq!(deal.discs().iter().filter(|disc| disc.is_gray).count(), 213);
    assert_eq!(deal.to_string().parse().as_ref(), Ok(&*deal));
}

#[test]
fn a_deal_reads_the_same_however_it_was_saved() {
    for text in [
        "\u{feff}My deal, take 2\r\n\r\nLEVEL,ROW,DROPS\r\n1,6457513,\"2 1 G6\"\r\n,,\r\n2,1363344,5 g2\r\n",
        "1;6457513;2;1;g6\r2;1363344;5;g2;",
        "| level | row | drops |\n|---|---|---|\n| 1 | 6457513 | 2 1 g6 |\n| 2 | 1363344 | 5 g2 | # last",
    ] {
        assert_eq!(text.parse::<Sequence>(), SHORT.parse(), "{text}");
    }
}

#[test]
fn a_bad_deal_is_refused_with_its_line_and_cause() {
    for (old, new, message) in [
        ("g6", "g8", "line 2: `g8` is not a disc"),
        (
            "1363344",
            "136334",
            "line 3: the row `136334` is not seven numbers",
        ),
        ("\n2\t", "\n3\t", "line 3: level 3 follows level 1"),
        ("\t5 g2", "", "line 3: level 2 has no drops"),
        ("\n1\t", "\nl\t", "line 2: `l` is not a level's number"),
        ("row\tdrops", "drops\trow", "line 1: the columns must be"),
    ] {
        let error = SHORT
            .replace(old, new)
            .parse::<Sequence>()
            .unwrap_err()
            .to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(
        "level row drops".parse::<Sequence>(),
        Err(BadSequence::Empty)
    );
    let long = format!("1 1234567 {}", "1 ".repeat(20_001));
    assert_eq!(long.parse::<Sequence>(), Err(BadSequence::TooLarge));
}

#[test]
fn a_row_rises_after_each_level_but_the_last() {
    let mut game = game(&Arc::new("1 7777777 g1 g1\n2 7777777 g1".parse().unwrap()));
    let points = [0, 1, 2].map(|column| game.drop_disc(Column::ALL[column]).unwrap().points());
    assert_eq!((points, game.position()), ([0, 7000, 0], None));
}

/// Plays many games at once, so that lanes finish at different times.
#[test]
fn every_kernel_plays_known_boards_as_the_array_rules_do() {
    let mut longest = 0;
    let mut deaths = 0;
    for (seed, kernel) in (0..).zip(Kernel::available()) {
        let deal = Arc::new(Sequence::real().shuffled(seed));
        let mut random = fastrand::Rng::with_seed(seed);
        let mut games = vec![(game(&deal), KnownBoard::row(deal.row(0).unwrap()))];
        for (at, &disc) in deal.discs().iter().enumerate().take(150) {
            let boards = Vec::from_iter(games.iter().map(|own| own.1));
            let drop = KnownDrop {
                disc: Some(disc),
                rise: deal.rise_after(at),
            };
            let mut next = Vec::new();
            let mut open: usize = games
                .iter()
                .map(|own| own.0.board().open_columns().count())
                .sum();
            KnownPlayer::new(kernel).play(
                &boards,
                |_| None,
                drop,
                |tally, board| {
                    let mut game = games[tally.board()].0.clone();
                    let points = game.drop_disc(tally.column()).unwrap().points();
                    let discs = game.board().grid().digits().replace('0', "").len();
                    assert_eq!((tally.points(), tally.discs()), (points, discs), "{kernel}");
                    assert_eq!(tally.is_fatal(), game.position().is_none());
                    assert_eq!(KnownBoard::checked(board.planes()), Some(board));
                    longest = longest.max(tally.waves());
                    deaths += u32::from(tally.is_fatal());
                    open -= 1;
                    next.extend((!tally.is_fatal()).then_some((game, board)));
                },
            );
            assert_eq!(open, 0);
            random.shuffle(&mut next);
            games = next.into_iter().take(60).collect();
        }
    }
    assert!(longest >= 8 && deaths > 100, "{longest} {deaths}");
}

#[test]
fn a_probe_with_no_disc_drops_the_number_of_its_height() {
    let row = [Number::ALL[0]; 7];
    let mut player = KnownPlayer::new(Kernel::best());
    let mut tallies = [Vec::new(), Vec::new()];
    let two = DealtDisc {
        number: Number::ALL[1],
        is_gray: false,
    };
    for (disc, tallies) in [None, Some(two)].into_iter().zip(&mut tallies) {
        player.probe(
            &[KnownBoard::row(row)],
            KnownDrop { disc, rise: None },
            |tally| tallies.push(tally),
        );
    }
    assert!(tallies[0] == tallies[1] && tallies[0].iter().map(|tally| tally.points()).eq([7; 7]));
}

#[test]
#[ignore = "reads other people's data"]
fn the_real_deal_pays_what_the_app_paid_a_robot() {
    let table = crate::outside("drop7/sequence-game.tsv");
    let mut game = game(&Sequence::real());
    for row in crate::rows(&table) {
        let column = Column::try_from(row["column"].parse::<u32>().unwrap()).unwrap();
        assert_eq!(
            game.drop_disc(column).unwrap().points().to_string(),
            row["points"]
        );
    }
    assert_eq!(game.moves(), 59);
}

/// A game that is played at random for up to `drops`, and the columns that it survived.
fn play_at_random(deal: &Arc<Sequence>, drops: usize, seed: u64) -> (Game, Vec<Column>) {
    let mut game = game(deal);
    let mut columns = Vec::new();
    for drop in 0..drops as u64 {
        let mut next = game.clone();
        let column = Column::ALL[(drop7_core::hash::mix(seed << 16 | drop) % 7) as usize];
        if next.drop_disc(column).is_ok() && next.position().is_some() {
            game = next;
            columns.push(column);
        }
    }
    (game, columns)
}

#[test]
fn the_first_board_that_a_wrong_number_changes_gives_that_number() {
    use drop7_core::{Correction, Number, Place};

    let recorded = Sequence::real();
    let rows = (1..=2).flat_map(|level| Column::ALL.map(|column| Place::Row(level, column)));
    let (mut noticed, mut named) = (0, 0);
    for (seed, place) in (0..).zip((2..=40).map(Place::Drop).chain(rows)) {
        let truth = Correction {
            place,
            number: Number::ALL[seed as usize % 7],
        };
        let app = Arc::new(recorded.corrected(&[truth]).unwrap());
        let (_, columns) = play_at_random(&app, 70, seed);
        let (mut expected, mut real) = (game(&recorded), game(&app));
        let differs = |&column: &Column| {
            real.drop_disc(column).unwrap();
            expected.drop_disc(column).unwrap();
            real.position() != expected.position()
        };
        let Some(at) = columns.iter().position(differs) else {
            continue;
        };
        let seen = &|own: &_| Some(own) == real.position();
        let found = recorded
            .explain(&columns[..at], &[Some(columns[at])], seen, &[])
            .unwrap();
        let mut again = game(&Arc::new(recorded.corrected(&found.corrections).unwrap()));
        for &column in columns[..at].iter().chain(&found.column) {
            again.drop_disc(column).unwrap();
        }
        assert_eq!(again.position(), real.position(), "{truth}");
        noticed += 1;
        named += usize::from(found.corrections == [truth]);
    }
    // A number that bursts at once may leave the same board as another would.
    assert!(
        noticed > 25 && named * 10 > noticed * 8,
        "{named} of {noticed}"
    );
}

#[test]
fn no_correction_explains_another_games_board() {
    let deal = Sequence::real();
    let (_, columns) = play_at_random(&deal, 40, 1);
    let (other, _) = play_at_random(&deal, 40, 2);
    let seen = &|own: &_| Some(own) == other.position();
    assert_eq!(
        deal.explain(&columns, &[None, Some(Column::ALL[3])], seen, &[]),
        None
    );
}
