use drop7_core::{Board, MAX_BOARD_BYTES, ReadError};

const CLEAN: &str = "..55.../.1*266./*XXX***/XXXXXXX";

#[test]
fn every_typed_file_is_the_same_board() {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/typed")).unwrap();
    let boards: Vec<_> = files
        .map(|file| Board::from_bytes(&std::fs::read(file.unwrap().path()).unwrap()))
        .collect();
    assert_eq!(boards, vec![Ok(CLEAN.parse().unwrap()); 14]);
}

#[test]
fn wrappers_and_labels_change_nothing() {
    for text in [
        "```text\n..55...\n.1*266.\n*XXX***\nXXXXXXX\n```",
        r#"["..55...", ".1*266.", "*XXX***", "XXXXXXX"]"#,
        "0.0,0.0,5.0,5.0,0.0,0.0,0.0\n0,1,9,2,6,6,0\n9,8,8,8,9,9,9\n8,8,8,8,8,8,8",
        &serde_json::to_string_pretty(&[
            [0, 0, 5, 5, 0, 0, 0],
            [0, 1, 9, 2, 6, 6, 0],
            [9, 8, 8, 8, 9, 9, 9],
            [8; 7],
        ])
        .unwrap(),
        "int[][] board = {{0,0,5,5,0,0,0},\n{0,1,9,2,6,6,0},\n{9,8,8,8,9,9,9},\n{8,8,8,8,8,8,8}};",
        "Level 12, score 153,000\n..55...\n.1*266.\n*XXX***\nXXXXXXX",
        "Problem\n```..55...\n.1*266.\n*XXX***\nXXXXXXX```",
        "..55... .1*266. *XXX*** XXXXXXX",
        "“..55…/.1*266./*XXX***/XXXXXXX”",
        "Game of 12/25, move 40\n\n(..55...)\n\n(.1*266.)\n(*XXX***)\n(XXXXXXX)",
        "board = [\n[0,0,5,5,0,0,0],\n[0,1,9,2,6,6,0],\n[9,8,8,8,9,9,9],\n[8,8,8,8,8,8,8],\n]",
        "[ ][ ][5][5][ ][ ][ ]\n[ ][1][*][2][6][6][ ]\n[*][X][X][X][*][*][*]\n[X][X][X][X][X][X][X]",
        "| | |5|5| | | |\n|-|-|-|-|-|-|-|\n| |1|*|2|6|6| |\n|*|X|X|X|*|*|*|\n|X|X|X|X|X|X|X|",
        "1 2 3 4 5 6 7\n.......\n.......\n.......\n..55...\n.1*266.\n*XXX***\nXXXXXXX",
        ",,5,5,,,\n,1,*,2,6,6,\n*,X,X,X,*,*,*\nX,X,X,X,X,X,X\n,,,,,,\n,,,,,,",
        "\t..55...\n\t.1*266.\n\t*XXX***\n\tXXXXXXX",
    ] {
        assert_eq!(text.parse::<Board>(), CLEAN.parse(), "{text}");
    }
}

#[test]
fn a_slip_names_its_row_and_column() {
    for (text, message) in [
        (
            "..5..../......./XXXXXXX",
            "row 1, column 3: this disc has nothing under it",
        ),
        (
            "......./..2..../XXXXXXX",
            "row 2, column 3: this disc would already have burst",
        ),
        ("..55../XXXXXXX", "row 1, column 7: this row has 6 cells"),
        ("..55..../XXXXXXX", "row 1, column 8: this row has 8 cells"),
        ("..55.../XXX?XXX", "row 2, column 4: unknown sign \"?\""),
        (
            "[[0,0,5,5,0,0],[8,8,8,8,8,8,8,8]]",
            "row 1, column 7: this row has 6 cells",
        ),
        (
            "000000000000000000000000000000000000000008888888",
            "row 7, column 7: this row has 6 cells",
        ),
        (
            "..5\u{202e}.../XXXXXXX",
            "row 1, column 4: unknown sign \"\\u{202e}\"",
        ),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
}

#[test]
fn a_mistyped_top_row_does_not_pass_for_a_title() {
    for top in [
        "..5s...",
        "Board: 0055000",
        "..55.. oops",
        "oo5Sooo",
        "__ab___",
        "..ab...",
        "ooooooo",
        "OO55OOO",
        ". . 5 S . . .",
        "..55",
    ] {
        let read = format!("{top}\nXXXXXXX").parse::<Board>();
        assert!(
            matches!(read, Err(ReadError::Slip { row: 1, .. })),
            "{top}: {read:?}"
        );
    }
}

#[test]
fn text_that_is_no_board_is_refused() {
    assert_eq!("my board\n\n".parse::<Board>(), Err(ReadError::NoRows));
    assert_eq!(
        "XXXXXX.\n".repeat(8).parse::<Board>(),
        Err(ReadError::TooManyRows(8))
    );
    assert_eq!(
        Board::from_bytes(&vec![b' '; MAX_BOARD_BYTES + 1]),
        Err(ReadError::TooLarge)
    );
}

#[test]
fn mangled_text_never_panics_and_what_is_read_prints_back() {
    let signs: Vec<char> = "..XX*0589/\n,;|\t []{}'`é…-".chars().collect();
    let mut random = fastrand::Rng::with_seed(2);
    let mut read = 0;
    for _ in 0..20_000 {
        let mut text: Vec<char> = CLEAN.chars().collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..text.len());
            text.splice(
                at..at + random.usize(..2),
                random.choice(&signs).copied().filter(|_| random.bool()),
            );
        }
        if let Ok(board) = String::from_iter(text).parse::<Board>() {
            assert_eq!(board.grid().to_string().parse(), Ok(board));
            read += 1;
        }
    }
    assert!(read > 1000);
}
