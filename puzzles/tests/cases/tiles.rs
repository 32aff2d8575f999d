use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use drop7_puzzles::BadText;
use drop7_puzzles::samegame::{Game, Help, Horizon, hint};
use drop7_puzzles::tiles::{Board, Effort, Move, Scoring, solve};

use crate::{outside, solve_for};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

#[test]
fn tiles_fall_and_empty_columns_close_to_the_left() {
    let mut played = board("cb.\nabc\naba");
    assert_eq!(played.play(Move { row: 1, column: 2 }), Ok(3));
    assert_eq!(played.play(Move { row: 3, column: 1 }), Ok(3));
    assert_eq!(played.rows(), ["...", "...", "cc."]);
    assert!(
        played.play(Move { row: 1, column: 1 }).is_err()
            && played.play(Move { row: 0, column: 99 }).is_err()
    );
}

#[test]
fn a_title_as_long_as_a_row_does_not_pass_for_one() {
    for title in ["Board\n", "LEVEL\n\n", "Game1\n"] {
        let error = format!("{title}rgbrg\nggbrr\nbbrgg")
            .parse::<Board>()
            .unwrap_err();
        assert!(error.to_string().contains("looks like a title"), "{title}");
    }
    assert_eq!(board("yrgrw\nrgbrg\nggbrr\nbbrgg").size(), (5, 4));
    assert_eq!(board("abc\ndef\nghi").size(), (3, 3));
}

#[test]
fn standard_scoring_pays_for_clearing_and_charges_for_what_is_left() {
    let score = |text, scoring: Scoring| {
        scoring
            .replay(&board(text), &[Move { row: 1, column: 1 }])
            .unwrap()
            .0
    };
    assert_eq!(score("aaaaa", Scoring::Standard), 9 + 1000);
    assert_eq!(score("aaaaabcbcbdbeb", Scoring::Standard), 9 - 9 - 1 - 1);
    assert_eq!(
        [Scoring::Squares, Scoring::BrickPop].map(|scoring| score("aaaaab", scoring)),
        [25, 20]
    );
}

#[test]
fn the_beam_and_the_plain_look_ahead_agree_on_the_best_score_of_small_boards() {
    // The shapes reach each packed layout: small, wide, and many colours.
    for (seed, (width, height, colours)) in
        (0..30).zip([(4, 4, 3), (18, 1, 3), (2, 17, 9)].into_iter().cycle())
    {
        let board = Board::random(width, height, colours, seed).unwrap();
        for scoring in [Scoring::Squares, Scoring::Standard] {
            let solution = solve_for(&board, scoring, 60_000);
            let best = hint(&board, scoring, Horizon::None, u32::MAX, &|| false)
                .filter(|hint| hint.to_the_end);
            assert!(solution.exhausted);
            assert_eq!(
                best.map(|hint| hint.value),
                (!solution.moves.is_empty()).then_some(solution.score),
                "{board:?}"
            );
        }
    }
}

#[test]
fn the_largest_board_gets_a_whole_line_in_any_time() {
    let board = Board::random(31, 31, 5, 1).unwrap();
    for milliseconds in [0, 300] {
        let solution = solve_for(&board, Scoring::Squares, milliseconds);
        let (score, end) = Scoring::Squares.replay(&board, &solution.moves).unwrap();
        assert!(score == solution.score && end.groups().is_empty() && !solution.exhausted);
    }
}

#[test]
fn a_stop_still_gives_a_whole_line() {
    let board = Board::random(15, 15, 5, 1).unwrap();
    let asked = AtomicUsize::new(0);
    let mut effort = Effort::new(Duration::MAX);
    let is_stopped = || asked.fetch_add(1, Relaxed) > 300;
    effort.is_stopped = &is_stopped;
    let moves = solve(&board, Scoring::Standard, effort).moves;
    assert!(
        Scoring::Standard
            .replay(&board, &moves)
            .unwrap()
            .1
            .groups()
            .is_empty()
    );
}

#[test]
fn an_estimate_sees_past_the_greedy_move() {
    let first =
        |horizon| hint(&board("aaabbaaa"), Scoring::Squares, horizon, 1, &|| false).unwrap();
    assert_eq!(
        Horizon::ALL.map(|horizon| first(horizon).cell.column),
        [1, 4, 4]
    );
    assert!(!first(Horizon::None).to_the_end);
}

#[test]
fn a_game_knows_who_played_it() {
    let play = |movers: [bool; 2]| {
        let mut game = Game::new(board("aabb"), Scoring::Squares);
        movers
            .into_iter()
            .for_each(|is_by_person| game.play(Move { row: 1, column: 1 }, is_by_person).unwrap());
        game.help
    };
    assert_eq!(
        [[true; 2], [true, false], [false, true], [false; 2]].map(play),
        [
            Help::Unaided,
            Help::Hinted,
            Help::Hinted,
            Help::ComputerOnly
        ]
    );
}

#[test]
fn boards_read_the_same_however_they_are_saved() {
    for text in [
        "a . .\r\nb a c\r\n",
        "a,,\nb,A,c\n,,\n",
        "\"a\";\"\";\"\"\nb;a;c",
        "My first board\na..\nbac",
        "My first board,,\n,,\na,,\nb,a,c",
        "Puzzle\n\na..\nbac\n\n",
        "|a| | |\n|b|a|c|",
        "```\na..\nbac\n```",
    ] {
        assert_eq!(text.parse(), Ok(board("a..\nbac")), "{text}");
    }
    assert_eq!(
        board("AA BB\nCC DD\nCC DD").rows(),
        ["AABB", "CCDD", "CCDD"]
    );
    assert_eq!(board("\t\n\t\na\tb").rows(), ["..", "..", "ab"]);
    assert_eq!(board("AB CD\nABCD\nEEFF").rows(), ["ABCD", "ABCD", "EEFF"]);
    for (text, message) in [
        ("ab\nabc\nabc", "row 1, column 3: this row has 2"),
        ("ab abca\nabcab\nabcab", "row 1, column 6: this row has 6"),
        (
            "1,about,2\n2,1,1\n1,2,2",
            "row 1, column 2: a cell holds one sign",
        ),
        ("a?c\nabc", "row 1, column 2: unknown sign"),
        ("a.c\nab.", "row 1, column 3: this tile has nothing"),
        ("a.c", "row 1, column 3: an empty column"),
    ] {
        assert!(
            text.parse::<Board>()
                .unwrap_err()
                .to_string()
                .starts_with(message),
            "{text}"
        );
    }
    assert_eq!(
        ["", &"a".repeat(32)].map(str::parse::<Board>),
        [Err(BadText::NoRows), Err(BadText::TooLarge)]
    );
}

#[test]
#[ignore = "reads outside data"]
fn the_standard_positions_read_whole_and_are_played_out() {
    for position in 1..=20 {
        let board = board(
            &std::fs::read_to_string(outside(&format!("samegame/{position:02}.txt"))).unwrap(),
        );
        assert_eq!((board.size(), board.colours().len()), ((15, 15), 5));
        assert!(
            Scoring::Standard
                .replay(&board, &solve_for(&board, Scoring::Standard, 50).moves)
                .unwrap()
                .1
                .groups()
                .is_empty()
        );
    }
}
