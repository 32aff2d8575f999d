//! The grid reader, through each game that uses it.

use drop7_core::{Board, Game, Mode};
use drop7_puzzles::tiles;
use fastrand::Rng;

use crate::harness::{BOARD, Home, feed};

const TILES: &str = "a..b.\nbc.ca\nccbab\nabacc";

/// The rows, with colours named in the order that they appear and no empty rows on top.
fn pattern(board: &tiles::Board) -> String {
    let text = board.rows().join("\n");
    let mut seen = Vec::new();
    let rows = text
        .lines()
        .skip_while(|row| row.chars().all(|sign| sign == '.'));
    let rename = |sign: char| match sign {
        '.' | '/' => sign,
        _ => {
            seen.extend((!seen.contains(&sign)).then_some(sign));
            char::from(b'a' + seen.iter().position(|&known| known == sign).unwrap() as u8)
        }
    };
    Vec::from_iter(rows).join("/").chars().map(rename).collect()
}

#[test]
fn drop7_boards_are_read_as_other_programs_print_them() {
    for (text, skipped) in [
        (
            "[[None, None, 5, 5, None, None, None],\n [None, 1, 9, 2, 6, 6, None],\n [9, 8, 8, 8, 9, 9, 9],\n [8, 8, 8, 8, 8, 8, 8]]",
            &[][..],
        ),
        (
            r#"{"board": [[null,null,5,5,null,null,null],[null,1,9,2,6,6,null],[9,8,8,8,9,9,9],[8,8,8,8,8,8,8]], "next": 4}"#,
            &[1],
        ),
        (
            "array([[0., 0., 5., 5., 0., 0., 0.],\n  [0., 1., 9., 2., 6., 6., 0.],\n  [9., 8., 8., 8., 9., 9., 9.],\n  [8., 8., 8., 8., 8., 8., 8.]])",
            &[],
        ),
        (
            "-1 -1  5  5 -1 -1 -1\n-1  1  9  2  6  6 -1\n 9  8  8  8  9  9  9\n 8  8  8  8  8  8  8",
            &[],
        ),
        (
            "..55...   Next: 4\n.1*266.   Level: 12\n*XXX***\nXXXXXXX\nScore: 1234567",
            &[5],
        ),
        (
            "( ) ( ) (5) (5) ( ) ( ) ( )\n( ) (1) (*) (2) (6) (6) ( )\n(*) (X) (X) (X) (*) (*) (*)\n(X) (X) (X) (X) (X) (X) (X)",
            &[],
        ),
        (
            "Level 3 drops 5 next 4 chain 2\n..55...\n.1*266.\n*XXX***\nXXXXXXX",
            &[1],
        ),
        (
            ",,,,,,\n,,,,,,\n,,,,,,\n,,５,５,,,\n,1,*,2,6,6,\n,,,,,,\n*,X,X,X,*,*,*\nX,X,X,X,X,X,X",
            &[],
        ),
        ("  55\n 1*266\n*XXX***\nXXXXXXX", &[]),
        (
            "|    5 5      |\n|  1 * 2 6 6  |\n|* X X X * * *|\n|X X X X X X X|\n+-------------+",
            &[],
        ),
        (
            " | |5|5| | | |\n |1|*|2|6|6| |\n*|X|X|X|*|*|*|\nX|X|X|X|X|X|X|",
            &[],
        ),
        (
            "..\u{1b}[35m55\u{1b}[0m...\n.1*266.\n*XXX***\n\u{1b}[90mXXXXXXX\u{1b}[0m",
            &[],
        ),
        (
            "┌─┬─┬─┬─┬─┬─┬─┐\n│ │ │5│5│ │ │ │\n│ │1│*│2│6│6│ │\n│*│X│X│X│*│*│*│\n│X│X│X│X│X│X│X│\n└─┴─┴─┴─┴─┴─┴─┘",
            &[],
        ),
        (
            "0 1 2 3 4 5 6\n. . 5 5 . . .\n. 1 * 2 6 6 .\n* X X X * * *\nX X X X X X X",
            &[1],
        ),
        (
            "4 | ..55...\n3 | .1*266.\n2 | *XXX***\n1 | XXXXXXX\n    ABCDEFG",
            &[5],
        ),
        (
            "Level,17,,,,,\nNext disc,4,,,,,\n,,5,5,,,\n,1,*,2,6,6,\n*,X,X,X,*,*,*\nX,X,X,X,X,X,X",
            &[1, 2],
        ),
        (
            "Level\tNext\t\t\t\t\t\n9\t4\t\t\t\t\t\n\t\t\t\t\t\t\n\t\t5\t5\t\t\t\n\t1\t*\t2\t6\t6\t\n*\tX\tX\tX\t*\t*\t*\nX\tX\tX\tX\tX\tX\tX",
            &[1, 2],
        ),
    ] {
        assert_eq!(
            Board::read(text),
            Ok((BOARD.parse().unwrap(), skipped.into())),
            "{text}"
        );
    }
}

#[test]
fn tile_boards_are_read_as_other_programs_print_them() {
    let expected = pattern(&TILES.parse().unwrap());
    for text in [
        "4 5\n1..2.\n23.31\n33212\n12133",
        "3 0 0 1 0\n1 2 0 2 3\n2 2 1 3 1\n3 1 3 2 2",
        "0 -1 -1 1 -1\n1 2 -1 2 0\n2 2 1 0 1\n0 1 0 2 2",
        ",0,1,2,3,4\n0,r,,,g,\n1,g,b,,b,r\n2,b,b,g,r,g\n3,r,g,r,b,b",
        "   0  1  2  3  4\n0  7  0  0  8  0\n1  8  9  0  9  7\n2  9  9  8  7  8\n3  7  8  7  9  9",
        "[[1.0, 0.0, 0.0, 2.0, 0.0], [2.0, 3.0, 0.0, 3.0, 1.0], [3.0, 3.0, 2.0, 1.0, 2.0], [1.0, 2.0, 1.0, 3.0, 3.0]]",
        "| a |  |  | b |  |\n|--|--|--|--|--|\n| b | c |  | c | a |\n| c | c | b | a | b |\n| a | b | a | c | c |",
        "a..b./bc.ca/ccbab/abacc",
        "42\n\na..b.\nbc.ca\nccbab\nabacc",
        r#"["a..b.", "bc.ca", "ccbab", "abacc"]"#,
        "5x4c3s2:3,0,0,1,0,1,2,0,2,3,2,2,1,3,1,3,1,3,2,2",
        "a  b\nbc ca\nccbab\nabacc\nScore: 120",
        "red - - blue -\nblue green - green red\ngreen green blue red blue\nred blue red green green",
        "🟥⬛⬛🟦⬛\n🟦🟩⬛🟩🟥\n🟩🟩🟦🟥🟦\n🟥🟦🟥🟩🟩",
    ] {
        assert_eq!(
            text.parse().map(|board| pattern(&board)),
            Ok(expected.clone()),
            "{text}"
        );
    }
}

#[test]
fn cells_that_happen_to_count_are_not_taken_for_row_numbers() {
    let discs = "1;6;;;;;;\n2;6;6;;;;;\n3;6;6;6;;;;\n4;X;X;X;X;;;\nX;X;X;X;X;X;X;";
    assert_eq!(
        discs.parse(),
        Ok("16...../266..../3666.../4XXXX../XXXXXXX"
            .parse::<Board>()
            .unwrap())
    );
    assert_eq!(
        "1 223\n2 331\n31122\n12213"
            .parse::<tiles::Board>()
            .unwrap()
            .rows()[..2],
        ["1.223", "2.331"]
    );
}

#[test]
fn text_with_two_readings_is_refused_with_its_cause() {
    for (text, cause) in [
        ("|A| |1|7| |A|B|\n|X|*|X|X|X|X|X|", "sign \"A\""),
        ("0 0 5 0 0 0 0\n-2 -1 -2 -2 -2 -2 -2", "sign \"-2\""),
        (
            "0 0 5 0 0 0 0\n8 -1 8 8 8 8 8",
            "\"-1\" could be an empty cell or a gray",
        ),
        (". . 5 . . . .\nX X (4) X X X X", "unknown sign"),
        ("XXXXXXX\nXXXXXXX\n\n..5....\nXXXXXXX", "second board"),
        ("..5....    ...5...\nXXXXXXX    XXXXXXX", "side by side"),
        (",,5,5,,,\n.1*266.\n*XXX***\nXXXXXXX", "another way"),
        ("  5\n XX X", "which column"),
        (
            "\u{1b}[37mX\u{1b}[90mX\u{1b}[37mX\u{1b}[90mX\u{1b}[37mX\u{1b}[90mXX",
            "several colours",
        ),
        (
            "None None None None None None None\n0 0 0 0 0 0 0",
            "\"0\" could be an empty cell or a gray",
        ),
        (
            "-1 -1 -1 -1 -1 -1 -1",
            "\"-1\" could be an empty cell or a gray",
        ),
        ("\u{89}PNG\r\n\u{1a}\n\0\0\0", "picture"),
    ] {
        let error = text.parse::<Board>().expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    for (text, cause) in [
        ("abca\nbbca\n\nccab\nabab", "second board"),
        ("3 3 2\n1 2 3\n3 2 1\n2 2 3", "size"),
        ("0 1 2 3\n3 0 1 1\n2 2 0 3\n1 0 3 2", "column numbers"),
        ("1,2,4\n2,1,3\n3,3,1\n4,4,2", "row numbers"),
        ("Brog 3g\norgobo\ngbrroo\nogrbrg", "title"),
        ("0 1\n2 2", "empty cell"),
        ("1 2 2 1\n2 1 1 2\n1 0 2 0\n0 0 1 0", "top row first"),
        ("1 4 4\n2 4 5\n3 5 5", "row numbers"),
        ("3 4 6\nRGBRGB\nGGBRRB\nRRBGGB\nBGGRRB", "title"),
        ("RGBRG\nGGBRR\nRRBGG\n\n10250", "caption"),
        (
            "\u{1b}[31m\u{1b}[1mO\u{1b}[32m\u{1b}[1mOO",
            "several colours",
        ),
        (
            &(" a\n".repeat(10_000) + &"a".repeat(32_000)),
            "has 1 cells",
        ),
        (&"ab".repeat(50), "own line"),
    ] {
        let error = text.parse::<tiles::Board>().expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_command_says_which_lines_it_skipped() {
    let text = format!("My game\n{}\nScore: 9", BOARD.replace('/', "\n"));
    let ran = feed(
        &mut Home::new().command("solve - --disc 4 --depth 1"),
        &text,
    );
    assert!(
        ran.code == Some(0) && ran.err.contains("lines=[1, 6]"),
        "{}",
        ran.err
    );
}

/// Prints rows of signs, with `.` for empty, in a style drawn at random.
fn print(rows: &[Vec<String>], empties: &[&str], random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let gap = pick(&[
        "", "", " ", " ", "  ", ",", ", ", ";", "\t", "|", " | ", "│",
    ]);
    let open = pick(&["", "", "", "[", "|", "("]);
    let close = pick(&["", "", "", "   Next: 4"]);
    let title = pick(&["", "", "My board\n", "Level: 12\n\n", "```\n"]);
    let footer = pick(&["", "", "Score: 1200\n", "\n\n"]);
    let label = pick(&["", "", "", " ", ": ", " | "]);
    let line_end = pick(&["\n", "\r\n", "\n\n"]);
    let colour = random.u8(..5) == 0;
    let fraction = if random.u8(..5) == 0 && !gap.is_empty() {
        ".0"
    } else {
        ""
    };
    let empty = *random
        .choice(
            empties
                .iter()
                .filter(|sign| sign.len() == 1 || !gap.is_empty())
                .collect::<Vec<_>>(),
        )
        .unwrap();
    let line = |label: String, cells: Vec<String>| {
        let shut = match open {
            "[" => "]",
            "(" => ")",
            same => same,
        };
        format!("{label}{open}{}{shut}", cells.join(gap))
    };
    let mut lines = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let cell = |sign: &String| match sign.as_bytes()[0] {
            b'.' => empty.to_owned(),
            byte if colour => format!("\u{1b}[38;5;{byte}m{sign}\u{1b}[0m"),
            b'0'..=b'9' if empty != " " => format!("{sign}{fraction}"),
            _ => sign.clone(),
        };
        let label = if label.is_empty() {
            String::new()
        } else {
            format!("{}{label}", rows.len() - y)
        };
        lines.push(line(label, row.iter().map(cell).collect()) + if y == 0 { close } else { "" });
    }
    let first = random.usize(..2);
    let ruler = line(
        " ".repeat(label.len() + label.len().min(1)),
        (first..)
            .take(rows[0].len())
            .map(|x| x.to_string())
            .collect(),
    );
    match random.u8(..6) {
        0 => lines.insert(0, ruler),
        1 => lines.push(ruler),
        _ => {}
    }
    format!("{title}{}{line_end}{footer}", lines.join(line_end))
}

fn signs(rows: impl Iterator<Item = String>) -> Vec<Vec<String>> {
    rows.map(|row| {
        row.chars()
            .filter(|&sign| sign != ' ')
            .map(String::from)
            .collect()
    })
    .collect()
}

const CASES: usize = 4000;

#[test]
fn a_drop7_board_in_any_style_reads_back_the_same_or_is_refused() {
    let mut random = Rng::with_seed(1);
    let mut read = 0;
    let mut misread = Vec::new();
    for seed in 0..CASES {
        let opening = ["grays", "scattered"][seed % 2].parse().unwrap();
        let mut game = Game::with_opening(Mode::Hardcore.into(), seed as u64, opening);
        for _ in 0..random.usize(..16) {
            game.drop_disc(
                random
                    .choice(Vec::from_iter(game.board().open_columns()))
                    .unwrap(),
            )
            .ok();
        }
        let grid = game.board().grid().to_string();
        let grid = if random.bool() {
            grid.replace('X', "8").replace('*', "9")
        } else {
            grid
        };
        let is_cut = random.bool() && grid.contains(char::is_alphanumeric);
        let rows = grid
            .lines()
            .skip_while(|row| is_cut && *row == ". . . . . . .");
        let text = print(
            &signs(rows.map(String::from)),
            &[".", "0", " ", "_", "None", "-1"],
            &mut random,
        );
        match text.parse::<Board>() {
            Ok(board) if board == *game.board() => read += 1,
            Ok(_) => misread.push(text),
            Err(_) => {}
        }
    }
    assert_none_misread(&misread);
    assert!(read > CASES * 3 / 4, "{read}");
}

#[test]
fn a_tile_board_in_any_style_reads_back_the_same_or_is_refused() {
    let mut random = Rng::with_seed(1);
    let mut read = 0;
    let mut misread = Vec::new();
    for seed in 0..CASES {
        let mut board = tiles::Board::random(
            random.usize(5..10),
            random.usize(5..10),
            random.usize(3..6),
            seed as u64,
        )
        .unwrap();
        for _ in 0..random.usize(..3) {
            random
                .choice(board.groups())
                .map(|group| board.play(group[0]));
        }
        let alphabet = *random.choice(&[b"12345", b"rgbyp", b"ABCDE"]).unwrap();
        let spell = |sign: char| {
            if sign == '.' {
                sign
            } else {
                alphabet[sign as usize - 65].into()
            }
        };
        let rows = board
            .rows()
            .into_iter()
            .map(|row| row.chars().map(spell).collect());
        let text = print(
            &signs(rows),
            &[".", "0", " ", "-", "null", "-1"],
            &mut random,
        );
        match text.parse::<tiles::Board>().map(|found| pattern(&found)) {
            Ok(found) if trimmed(&found) == trimmed(&pattern(&board)) => read += 1,
            Ok(_) => misread.push(text),
            Err(_) => {}
        }
    }
    assert_none_misread(&misread);
    assert!(read > CASES * 2 / 3, "{read}");
}

#[track_caller]
fn assert_none_misread(misread: &[String]) {
    assert!(
        misread.is_empty(),
        "{}:\n{}",
        misread.len(),
        misread[..misread.len().min(8)].join("\n====\n")
    );
}

/// Empty columns at the right change no game, and spaces cannot show them.
fn trimmed(pattern: &str) -> Vec<&str> {
    pattern
        .split('/')
        .map(|row| row.trim_end_matches('.'))
        .collect()
}

#[test]
fn a_binary_file_or_a_picture_of_any_size_is_refused_as_that() {
    let home = Home::new();
    let tagged = [&b"GRID\x04\x02"[..], &[1, 2, 2, 1, 3, 3, 1, 2]].concat();
    let picture = include_bytes!("../../../app/session/tests/pictures/day.jpg");
    std::fs::write(home.path("small"), &tagged).unwrap();
    std::fs::write(home.path("large"), tagged.repeat(10_000)).unwrap();
    std::fs::write(home.path("picture"), picture.repeat(4)).unwrap();
    let text_only = ["samegame hint", "crunch cost --sequence rg"];
    for command in text_only.into_iter().chain(["solve", "brickpop solve"]) {
        for file in ["small", "large"] {
            home.run(&format!("{command} {file}"))
                .assert_fails(2, "binary file");
        }
    }
    for command in text_only {
        home.run(&format!("{command} picture"))
            .assert_fails(2, "is a picture");
    }
}
