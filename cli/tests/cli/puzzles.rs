use serde_json::json;

use crate::harness::{Home, feed};

#[test]
fn samegame_counts_moves_in_the_inputs_frame() {
    let answer = feed(
        &mut Home::new().command("samegame solve - --json"),
        "...\nab.\nba.\nabb\n",
    )
    .json();
    assert_eq!(
        (&answer["board"], &answer["moves"][0]),
        (
            &json!(["...", "ab.", "ba.", "abb"]),
            &json!({"row": 4, "column": 2})
        )
    );
    assert_eq!(answer["exhausted"], true);
}

#[test]
fn compare_lists_every_player_and_the_saved_games() {
    let home = Home::new();
    std::fs::write(home.path("board.txt"), "aab\nabb\n").unwrap();
    assert_eq!(
        home.json("samegame solve board.txt --save game.json")["score"],
        18
    );
    let table = home
        .run("samegame compare --boards 4 --width 6 --height 6 --time 20ms --csv --saved game.json")
        .out;
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(
        (rows.len(), &rows[10][..]),
        (11, &["saved: computer-only", "1", "18.0", "0.0"][..])
    );
    let mean = |row: usize| rows[row][2].parse::<f64>().unwrap();
    assert!(rows[9][0] == "solver" && mean(9) > mean(1));
    assert!(
        home.run("samegame hint board.txt")
            .out
            .contains("Searched to the end: the best score is 18")
    );
}

#[test]
fn brickpop_says_unsolvable_and_exits_with_0() {
    let home = Home::new();
    let ran = feed(
        &mut home.command("brickpop solve - --svg steps.svg"),
        "RRG\n",
    );
    assert_eq!(ran.code, Some(0));
    assert!(
        ran.out
            .contains("Score 2. The board is unsolvable: colour G has a lone brick.")
    );
    assert!(
        std::fs::read_to_string(home.path("steps.svg"))
            .unwrap()
            .contains("1. row 1, column 1")
    );
    feed(&mut home.command("brickpop solve -"), "R.\n.R\n").assert_fails(2, "row 1, column 1");
}

#[test]
fn crunch_gives_a_null_cost_to_a_sequence_with_no_path() {
    let home = Home::new();
    let answer = feed(
        &mut home.command("crunch cost - --sequence rg --json"),
        "Pr\nbb\n",
    )
    .json();
    assert_eq!(
        (&answer["cost"], &answer["success_chance"], &answer["paths"]),
        (&json!(null), &json!(0.0), &json!(0))
    );
    let ran = feed(&mut home.command("crunch cost - --sequence rg"), "rg\nbb\n");
    assert!(ran.out.contains("the grid has no PAM"));
    assert_eq!(
        home.json("crunch generate --count 5 --refill --svg puzzles.svg")["puzzles"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    assert_eq!(
        std::fs::read_to_string(home.path("puzzles.svg"))
            .unwrap()
            .matches("<polyline")
            .count(),
        5
    );
    home.run("crunch generate --shape 7 --length 7")
        .assert_fails(2, "no path of that length");
}
