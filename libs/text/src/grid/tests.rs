use fastrand::Rng;

use super::*;

const DROP7: Format = Format::Square(7, |sign| {
    is_empty_sign(sign) || sign.len() == 1 && "0123456789Xx*".contains(sign)
});

/// The rows from the first that has anything in it, with `.` for an empty cell.
fn drawn(rows: &[Vec<String>], zero_is_empty: bool) -> Vec<String> {
    let sign = |cell: &String| {
        if is_empty_sign(cell) || zero_is_empty && cell == "0" {
            ".".to_owned()
        } else {
            cell.clone()
        }
    };
    let rows = rows
        .iter()
        .map(|row| String::from_iter(row.iter().map(sign)));
    rows.skip_while(|row| row.chars().all(|sign| sign == '.'))
        .collect()
}

fn board(text: &str, format: Format) -> Result<String, Unclear> {
    read(text, format).map(|block| drawn(&block.rows, format.side().is_some()).join("/"))
}

#[test]
fn a_figure_under_its_name_is_never_a_row() {
    assert_eq!(
        board("Score:\n0005300\n0085300\n8888888", DROP7),
        Err(Unclear::Title(2))
    );
    assert_eq!(
        board("Score:\n5300\n..5....\nXXXXXXX", DROP7).unwrap(),
        "..5..../XXXXXXX"
    );
    assert_eq!(
        board("XXXXXXX\nXXXXXXX\nScore:\n0005300", DROP7).unwrap(),
        "XXXXXXX/XXXXXXX"
    );
    assert_eq!(
        board("Board:\n0005300\n8888888", DROP7).unwrap(),
        "...53../8888888"
    );
    let full = format!("Score:\n0005300\n{}8888888", "0000000\n".repeat(6));
    assert_eq!(board(&full, DROP7).unwrap(), "8888888");
}

#[test]
fn tiles_may_have_spaces_for_empty_cells_and_ragged_ends() {
    for (text, rows) in [
        ("a\nab\nabc", "a../ab./abc"),
        (" r\ngr b\ngbbrg", ".r.../gr.b./gbbrg"),
        ("1   2\n1 2 2\n2 1 1 2", "1.2./122./2112"),
    ] {
        assert_eq!(board(text, Format::Stacked).unwrap(), rows, "{text}");
    }
}

#[test]
fn cells_that_are_coloured_spaces_are_refused_as_that() {
    for codes in [
        ["41", "42"],
        ["48;5;17", "48;5;99"],
        ["48;2;9;0;0", "48;2;0;9;0"],
    ] {
        let row = codes.map(|code| format!("\x1b[{code}m  ")).concat() + "\x1b[0m\n";
        for title in ["", "Game\n", "Score: 12\n"] {
            let text = format!("{title}{}", row.repeat(3));
            assert_eq!(board(&text, Format::Stacked), Err(Unclear::ColouredSpaces));
        }
    }
    assert_eq!(
        board("\x1b[41m \x1b[0mab\n ba", Format::Stacked).map(drop),
        Ok(())
    );
}

#[test]
fn a_word_as_long_as_a_row_is_never_one() {
    for (title, rows) in [
        ("Board", "abcda\ncdbba\nacbdc\nccadb"),
        ("board", "abcda\ncdbba\nacbdc\nccadb"),
        ("Grey", "rgby\nyygb\nrrgb\nbgry"),
        ("GREY", "rgby\nyygb\nrrgb\nbgry"),
        ("grey", "RGBY\nYYGB\nRRGB\nBGRY"),
        ("No12", "1231\n2231\n3312"),
    ] {
        let text = format!("{title}\n{rows}");
        assert_eq!(
            board(&text, Format::Stacked),
            Err(Unclear::Title(1)),
            "{title}"
        );
    }
    for rows in [
        "Rgby/yygb/rrgb/bgry",
        "aabb/ccdd/ccdd",
        "pgby/yygb/rrgb/bgry/rgby",
    ] {
        assert_eq!(board(rows, Format::Stacked).unwrap(), rows);
    }
}

/// Stacks of `signs`, top row first, with `.` for an empty cell.
fn random_board(random: &mut Rng, width: usize, signs: &str) -> Vec<Vec<String>> {
    let heights = Vec::from_iter((0..width).map(|_| random.usize(2..8)));
    let tallest = *heights.iter().max().unwrap();
    let mut cell = |height, floor| match floor < height {
        true => random
            .choice(signs.as_bytes())
            .map(|&sign| char::from(sign).to_string())
            .unwrap(),
        false => ".".into(),
    };
    (0..tallest)
        .rev()
        .map(|floor| heights.iter().map(|&height| cell(height, floor)).collect())
        .collect()
}

fn print(rows: &[Vec<String>], family: usize, empty: &str) -> String {
    let lines = |empty: &str, write: &dyn Fn(Vec<String>) -> String| {
        let spelled =
            |row: &Vec<String>| Vec::from_iter(row.iter().map(|cell| cell.replace('.', empty)));
        Vec::from_iter(rows.iter().map(spelled).map(write))
    };
    match family {
        0 => lines(empty, &|row| row.concat()).join("\n"),
        1 => lines(empty, &|row| row.join(" ")).join("\n"),
        2 => lines("None", &|row| row.join(" ")).join("\n"),
        3 => lines("", &|row| row.join(",")).join("\r\n"),
        4 => lines("", &|row| row.join("\t")).join("\n"),
        5 => lines(" ", &|row| format!("| {} |", row.join(" | "))).join("\n"),
        6 => lines(" ", &|row| format!("[{}]", row.join("]["))).join("\n"),
        7 => lines(" ", &|row| row.concat().trim_end().into()).join("\n"),
        8 => lines(" ", &|row| format!("|{}|", row.join(" "))).join("\n"),
        9 => format!(
            "[{}]",
            lines("null", &|row| format!("[{}]", row.join(", "))).join(",\n ")
        ),
        _ => lines(empty, &|row| row.concat()).join("/"),
    }
}

fn random_lines(random: &mut Rng) -> String {
    let figure = format!(
        "{:0digits$}",
        random.u32(..100_000),
        digits = random.usize(..9)
    );
    let lines = [
        String::new(),
        String::new(),
        "My board\n".into(),
        "# Stuck again\n\n".into(),
        "2024-05-01 evening game\n".into(),
        "Puzzle\n".into(),
        format!("Score: {figure}\n"),
        format!("Score:\n{figure}\n"),
        format!("Best\n{figure}\n\n"),
        format!("Level,Score\n3,{figure}\n"),
        format!("Level {}\n", random.u8(..40)),
    ];
    random.choice(lines).unwrap()
}

#[test]
fn a_board_in_any_family_between_titles_and_footers_is_read_right_or_refused() {
    const CASES: usize = 2000;
    let mut random = Rng::with_seed(1);
    let mut read_right = 0;
    for _ in 0..CASES {
        let (format, width, signs, empty) = match random.u8(..4) {
            0 => (DROP7, 7, "1234567X*", "."),
            1 => (DROP7, 7, "123456789", "0"),
            2 => (Format::Stacked, random.usize(5..12), "rgby", "."),
            _ => (Format::Stacked, random.usize(5..12), "1234", "."),
        };
        let rows = random_board(&mut random, width, signs);
        let board = print(&rows, random.usize(..11), empty);
        let text = format!(
            "{}{board}\n{}",
            random_lines(&mut random),
            random_lines(&mut random)
        );
        // A game refuses rows of different lengths, and words among signs.
        let is_cell = |cell: &String| cell.len() == 1 || is_empty_sign(cell);
        let is_whole = |block: &Block| {
            block
                .rows
                .iter()
                .all(|row| row.len() == width && row.iter().all(is_cell))
        };
        if let Some(block) = read(&text, format).ok().filter(is_whole) {
            assert_eq!(
                drawn(&block.rows, empty == "0"),
                drawn(&rows, false),
                "\n{text}"
            );
            read_right += 1;
        }
    }
    assert!(read_right > CASES * 9 / 10, "{read_right}");
}
