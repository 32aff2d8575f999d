//! Other programs as players in the arena.

use serde_json::Value;

use crate::harness::{Home, Ran, feed};

fn arena(home: &Home, flags: &str, more: &[&str]) -> Ran {
    feed(home.command(&format!("arena --games 3 --json {flags}")).args(more), "")
}

#[test]
fn an_engine_scores_what_the_same_search_does_built_in() {
    let (home, engine) =
        (Home::new(), format!("'{}' d7p --local --depth 1", env!("CARGO_BIN_EXE_drop7")));
    let alone = arena(&home, "", &["--engine", &engine]).json();
    let rival = format!("--engine \"{}\"", engine.replace('\\', "/"));
    let both = arena(
        &home,
        "--depth 1 --save both.json --svg both.svg --trace moves.jsonl",
        &["--versus", &rival],
    )
    .json();
    assert!(both["scores"] == alone["scores"] && both["versus"]["scores"] == alone["scores"]);
    assert_ne!(
        arena(&home, "--depth 1 --save both.json --versus --random", &[]).json()["versus"]["scores"],
        alone["scores"]
    );
    assert_eq!(home.json("arena --merge both.json")["versus"]["scores"], alone["scores"]);
    assert!(std::fs::read_to_string(home.path("both.svg")).unwrap().contains("Second player"));

    let trace = std::fs::read_to_string(home.path("moves.jsonl")).unwrap();
    let moves: Vec<Value> = trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let last = &moves[moves.len() - 1];
    assert_eq!(moves.len() as f64, (6.0 * both["mean_moves"].as_f64().unwrap()).round());
    assert!(last["player"] == 2 && last["seed"] == 3 && last["score"] == alone["scores"][2]);
}

#[test]
#[cfg(unix)]
fn an_engine_that_fails_is_named_with_its_fault() {
    let home = Home::new();
    let answering = |reply: &str| {
        format!("sh -c 'while read line; do [ \"$line\" = go ] && echo bestmove {reply}; done'")
    };
    for (engine, fault) in [
        ("./missing".into(), "cannot be started"),
        ("sh -c 'read line; exit 3'".into(), "exit status: 3"),
        ("sleep 60".into(), "gave no move within"),
        (answering("0"), "which is full"),
        (answering("seven"), "answered \"seven\""),
    ] {
        arena(&home, "--engine-timeout 3s --threads 1", &["--engine", &engine])
            .assert_fails(1, fault);
    }
    let mistyped = home.run("arena --games 1 --versus=--dept");
    assert!(
        mistyped.code == Some(2) && mistyped.err.matches("error:").count() == 1,
        "{}",
        mistyped.err
    );
}
