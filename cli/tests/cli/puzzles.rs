use serde_json::json;

use crate::harness::{Home, feed, tasks_by, wait_until};
use crate::impostor::{Liar, impostor};

fn home_with_board() -> Home {
    let home = Home::new();
    let board = drop7_puzzles::tiles::Board::random(10, 10, 5, 1).unwrap();
    std::fs::write(home.path("board.txt"), board.rows().join("\n")).unwrap();
    home
}

#[test]
fn workers_change_no_move_at_a_fixed_effort_even_if_one_is_lost() {
    let home = home_with_board();
    for game in ["samegame", "brickpop"] {
        let line = format!("{game} solve board.txt --effort 1024");
        let [steady, doomed] = [(); 2].map(|()| home.worker(""));
        let running = home.spawn(&format!(
            "{line} --json --threads 0 --worker {} --worker {}",
            steady.address, doomed.address
        ));
        wait_until(|| steady.metric("tasks_total") > 0);
        drop(doomed);
        let spread = running.finish().json();
        assert!(tasks_by(&spread, &steady.address) > 1);
        assert_eq!(spread["moves"], home.json(&line)["moves"]);
    }
}

#[test]
#[cfg(unix)]
fn a_timed_search_uses_a_worker_and_does_not_wait_for_one_that_is_frozen() {
    let home = home_with_board();
    let worker = home.worker("");
    let line = format!(
        "samegame solve board.txt --time 3s --json --threads 1 --worker {}",
        worker.address
    );
    assert!(tasks_by(&home.spawn(&line).finish().json(), &worker.address) > 0);

    let done_before = worker.metric("tasks_total");
    let running = home.spawn(&line);
    wait_until(|| worker.metric("tasks_total") > done_before + 1);
    worker.signal("STOP");
    let solved = running.finish().json();
    worker.signal("CONT");
    assert_eq!(solved["interrupted"], false);
    assert!(tasks_by(&solved, "local") > tasks_by(&solved, &worker.address));
}

#[test]
fn a_saved_line_is_improved_in_place_and_never_replaced_by_a_worse_one() {
    let home = home_with_board();
    let solve = |flags: &str| home.json(&format!("samegame solve board.txt {flags}"));
    let first = solve("--effort 1 --save mine.json");
    let improved = solve("--effort 100 --from mine.json");
    assert!(improved["score"].as_i64() > first["score"].as_i64());
    assert_eq!(
        solve("--effort 1 --save mine.json")["score"],
        first["score"]
    );
    assert_eq!(
        solve("--effort 1 --from mine.json")["moves"],
        improved["moves"]
    );

    std::fs::write(home.path("printed.json"), improved.to_string()).unwrap();
    assert_eq!(
        solve("--effort 1 --from printed.json")["moves"],
        improved["moves"]
    );
    std::fs::write(home.path("other.txt"), "aab\nabb\n").unwrap();
    home.run("samegame solve other.txt --from mine.json")
        .assert_fails(2, "another board");
    std::fs::write(
        home.path("bad.json"),
        r#"{"moves": [{"row": 99, "column": 1}]}"#,
    )
    .unwrap();
    home.run("samegame solve board.txt --from bad.json")
        .assert_fails(2, "row 99, column 1");
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_best_line_yet_which_the_saved_file_holds_too() {
    let home = home_with_board();
    let running = home.spawn("samegame solve board.txt --time 1h --json -v --save mine.json");
    running.log("better line");
    running.signal("INT");
    let solved = running.finish().json();
    let saved: serde_json::Value =
        serde_json::from_slice(&std::fs::read(home.path("mine.json")).unwrap()).unwrap();
    assert!(solved["interrupted"] == true && solved["moves"] == saved["moves"]);
}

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

#[test]
fn a_worker_cannot_claim_that_no_line_is_better() {
    let home = home_with_board();
    let puppet = home.worker("");
    let (_runtime, liar) = impostor(Liar::occasional(&puppet));
    let line = "samegame solve board.txt --effort 2048";
    let solved = home.json(&format!("{line} --threads 0 --worker {liar}"));
    assert!(tasks_by(&solved, &liar.to_string()) > 22 && solved["exhausted"] == false);
}

#[test]
fn a_saved_line_for_another_scoring_is_set_aside_and_not_lost() {
    let home = home_with_board();
    let first =
        home.json("samegame solve board.txt --effort 9 --scoring standard --save mine.json");
    home.json("samegame solve board.txt --effort 1 --save mine.json");
    let files = std::fs::read_dir(home.path(""))
        .unwrap()
        .map(|file| file.unwrap().path());
    let aside =
        Vec::from_iter(files.filter(|path| path.to_string_lossy().contains("line-standard-")));
    let kept: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&aside[0]).unwrap()).unwrap();
    assert_eq!(kept["moves"], first["moves"]);
}

#[test]
#[ignore = "reads outside data"]
fn each_record_replays_to_its_score_on_its_standard_position() {
    let data = std::env::var("DROP7_OUTSIDE_DATA").expect("DROP7_OUTSIDE_DATA names the folder");
    for position in 1..=20 {
        let read = |path: String| std::fs::read_to_string(path).unwrap();
        let board = read(format!("{data}/samegame/{position:02}.txt"))
            .parse()
            .unwrap();
        let records = concat!(env!("CARGO_MANIFEST_DIR"), "/../puzzles/records");
        let record = read(format!("{records}/{position:02}.json"));
        let line: drop7_jobs::tiles::saved::GivenLine = serde_json::from_str(&record).unwrap();
        let replayed = line
            .replay(&board, drop7_puzzles::tiles::Scoring::Standard)
            .unwrap();
        let record: serde_json::Value = serde_json::from_str(&record).unwrap();
        assert_eq!(
            (json!(replayed.score), json!(replayed.moves)),
            (record["score"].clone(), record["moves"].clone())
        );
    }
}

#[test]
fn a_saved_line_that_cannot_be_set_aside_is_not_replaced() {
    let home = home_with_board();
    home.json("samegame solve board.txt --effort 9 --scoring standard --save mine.json");
    let saved = std::fs::read(home.path("mine.json")).unwrap();
    home.json("samegame solve board.txt --effort 1 --save mine.json");
    let files = std::fs::read_dir(home.path(""))
        .unwrap()
        .map(|file| file.unwrap().path());
    for aside in files.filter(|path| path.to_string_lossy().contains("line-standard-")) {
        std::fs::write(aside, "notes").unwrap();
    }
    std::fs::write(home.path("mine.json"), &saved).unwrap();
    home.run("samegame solve board.txt --effort 1 --save mine.json")
        .assert_fails(2, "is no saved SameGame");
    assert_eq!(std::fs::read(home.path("mine.json")).unwrap(), saved);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_search() {
    let ran =
        home_with_board().run("samegame solve board.txt --time 20h --save board.txt/mine.json");
    ran.assert_fails(1, "cannot write");
}

#[test]
#[cfg(unix)]
fn a_terminated_solver_gives_its_line_and_fails() {
    let home = home_with_board();
    let running = home.spawn("samegame solve board.txt --time 20h --json -v");
    running.log("better line");
    running.signal("TERM");
    let ran = running.finish();
    ran.assert_fails(143, "terminated");
    assert!(ran.out.contains(r#""interrupted":true"#));
}
