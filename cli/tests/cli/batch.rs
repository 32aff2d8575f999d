//! `solve --batch`

use serde_json::{Value, json};

use crate::harness::{BOARD, Home, Ran, feed};
use crate::impostor::{Liar, impostor};

fn lines(text: &str) -> Vec<Value> {
    Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()))
}

#[track_caller]
fn answers(ran: &Ran) -> Vec<Value> {
    assert_eq!(ran.code, Some(0), "{}", ran.err);
    lines(&ran.out)
}

fn field(answers: &[Value], name: &str) -> Vec<Value> {
    Vec::from_iter(answers.iter().map(|answer| answer[name].clone()))
}

fn batch(flags: &str, input: &str) -> Vec<Value> {
    answers(&feed(
        &mut Home::new().command(&format!("solve --batch - {flags}")),
        input,
    ))
}

/// A home with `trace.jsonl`, which has some hundreds of positions.
fn home_with_trace() -> Home {
    let home = Home::new();
    home.json("arena --random --games 20 --trace trace.jsonl");
    home
}

#[test]
fn each_line_gets_solves_answer_in_order_and_a_bad_one_an_error() {
    let input = [
        json!({"board": BOARD, "disc": 4, "drops_left": 2, "column": 3}).to_string(),
        "{\"board\": ".into(),
        json!({"board": BOARD, "disc": 9}).to_string(),
        String::new(),
        json!({"board": BOARD, "disc": "gray", "mode": "Classic", "level": 3}).to_string(),
        json!({"board": "X....../".repeat(7), "disc": 1, "column": 1}).to_string(),
        format!("{{\"board\": \"{}\"}}", ".".repeat(70_000)),
    ];
    let all = batch("--budget 16 --risk", &input.join("\n"));
    assert_eq!(field(&all, "line"), [1, 2, 3, 5, 6, 7]);
    let home = Home::new();
    for (at, position) in [
        (0, "--disc 4 --drops-left 2"),
        (3, "--disc gray --mode normal --level 3 --drops-left 28"),
    ] {
        let single = home.json(&format!("solve BOARD {position} --budget 16"));
        assert_eq!(all[at]["columns"], single["columns"]);
        assert!(all[at].get("why").is_none());
    }
    let value = |column: &Value| {
        all[0]["columns"][column.as_u64().unwrap() as usize - 1]["value"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(
        all[0]["loss"],
        value(&all[0]["best_column"]) - value(&json!(3))
    );
    for (at, cause) in [
        (1, "no JSON"),
        (2, "`disc`"),
        (4, "column 1 is full"),
        (5, "64 KiB"),
    ] {
        assert!(
            all[at]["error"].as_str().unwrap().contains(cause),
            "{}",
            all[at]
        );
    }
    assert!(batch("--depth 1", &input[0])[0]["columns"][0]["game_over"].is_null());
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let clean = batch(
        "--depth 1",
        &format!("board\tdisc\tdrops_left\n{BOARD}\t4\t2\nXXXXXXX\t7\t5\n"),
    );
    for table in [
        format!(
            "\u{feff}My boards\r\n\r\nDisc;Drops left;Note;BOARD\r\n4.0;2;\"a; b\";\"{BOARD}\"\r\n;;;\r\n7;5;;XXXXXXX"
        ),
        format!(
            "board, disc, drops-left,\r{BOARD}, 4, 2,\rboard, drops-left, disc\rXXXXXXX, 5, 7\r"
        ),
        format!(
            "| board | disc | drops_left |\n|---|---|---|\n| {BOARD} | 4 | 2 |\n| XXXXXXX | 7 | 5 |\n"
        ),
        format!("Each board and disc\nboard   disc  drops_left\n{BOARD}  4  2\nXXXXXXX   7  5\n"),
    ] {
        assert_eq!(
            field(&batch("--depth 1", &table), "columns"),
            field(&clean, "columns"),
            "{table}"
        );
    }
    let ragged = batch(
        "--depth 1",
        "board,disc,level\nX,X,X,X,X,X,X,4\nXXXXXXX,4\n",
    );
    assert!(ragged[0]["error"].as_str().unwrap().contains("8 cells"));
    assert!(ragged[1]["error"].as_str().unwrap().contains("2 cells"));
    feed(&mut Home::new().command("solve --batch -"), "XXXXXXX\t4\n").assert_fails(2, "header");
    assert_eq!(batch("", "\n").len(), 0);
}

#[test]
fn a_trace_is_graded_in_its_own_mode_and_workers_change_no_digit() {
    let home = Home::new();
    home.json("arena --depth 1 --games 1 --mode normal --gray-chance 0.5 --trace trace.jsonl");
    let line = "solve --batch trace.jsonl --depth 1";
    let alone = answers(&home.run(line));
    assert!(alone.len() > 30 && field(&alone, "loss").iter().all(|loss| loss == 0.0));
    let worker = home.worker("--name attic");
    let spread = answers(&home.run(&format!("{line} --threads 0 --worker {}", worker.address)));
    assert_eq!(field(&spread, "columns"), field(&alone, "columns"));
    assert!(
        spread[0]["workers"][0]["name"]
            .as_str()
            .unwrap()
            .contains("attic")
    );
}

#[test]
fn a_saved_batch_resumes_from_any_byte_and_only_with_the_same_question() {
    let home = home_with_trace();
    let line = "solve --batch trace.jsonl --depth 1 --save out.jsonl";
    let saved = || std::fs::read_to_string(home.path("out.jsonl")).unwrap();
    assert_eq!(home.run(line).out, "");
    let whole = saved();
    for cut in [0, 5, whole.len() / 2, whole.len() - 1, whole.len()] {
        std::fs::write(home.path("out.jsonl"), &whole[..cut]).unwrap();
        assert_eq!(home.run(line).code, Some(0));
        assert_eq!(
            field(&lines(&saved()), "columns"),
            field(&lines(&whole), "columns")
        );
        // Each line has its own time, so one that was done again would differ.
        assert!(saved().starts_with(&whole[..whole[..cut].rfind('\n').unwrap_or(0)]));
    }
    let kept = saved();
    home.run(&line.replace("--depth 1", "--depth 2"))
        .assert_fails(2, "other flags");
    home.run("solve --batch trace.jsonl --save trace.jsonl")
        .assert_fails(2, "exists and is no");
    assert_eq!(saved(), kept);
}

#[test]
fn a_batch_that_the_first_release_saved_resumes() {
    let home = Home::new();
    let sample = include_str!("../formats/batch-1.jsonl");
    std::fs::write(home.path("out.jsonl"), sample).unwrap();
    let input = "board,disc,column\nXXXXXXX,4,2\nXXXXXXX,9,\nXXXXXXX,5,\n";
    feed(
        &mut home.command("solve --batch - --depth 1 --save out.jsonl"),
        input,
    );
    let saved = std::fs::read_to_string(home.path("out.jsonl")).unwrap();
    assert!(saved.starts_with(sample) && saved.lines().count() == 3);
}

#[test]
fn a_worker_that_goes_wrong_leaves_nothing_wrong_in_a_saved_batch() {
    let home = home_with_trace();
    let line = "solve --batch trace.jsonl --budget 64";
    let truth = answers(&home.run(line));
    let [honest, puppet] = [(); 2].map(|()| home.worker(""));
    let (_runtime, liar) = impostor(Liar::after(5, &puppet));
    let ran = home.run(&format!(
        "{line} --save out.jsonl --threads 0 --worker {liar} --worker {}",
        honest.address
    ));
    assert!(
        ran.code == Some(0) && ran.err.contains("failed a spot check"),
        "{}",
        ran.err
    );
    let saved = lines(&std::fs::read_to_string(home.path("out.jsonl")).unwrap());
    assert_eq!(field(&saved, "rollouts"), field(&truth, "rollouts"));
    assert!(saved.iter().all(|line| {
        line["workers"][0]["name"]
            .as_str()
            .unwrap()
            .contains(&honest.address)
    }));
}

#[test]
fn an_answer_comes_while_the_input_is_still_open() {
    let home = Home::new();
    for search in ["--depth 1", "--time 10ms"] {
        let mut batch = home.spawn(&format!("solve --batch - {search}"));
        batch.type_line(&json!({"board": BOARD, "disc": 4}).to_string());
        assert!(batch.output_until("\n").contains("best_column"));
    }
}
