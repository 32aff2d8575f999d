//! Other programs as players in the arena.

use serde_json::Value;

use crate::harness::{Home, Ran, feed};

fn arena(home: &Home, flags: &str, more: &[&str]) -> Ran {
    feed(
        home.command(&format!("arena --games 3 --json {flags}"))
            .args(more),
        "",
    )
}

#[test]
fn an_engine_scores_what_the_same_search_does_built_in() {
    let home = Home::new();
    let engine = format!("'{}' d7p --local --depth 1", env!("CARGO_BIN_EXE_drop7"));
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
    assert_eq!(
        home.json("arena --merge both.json")["versus"]["scores"],
        alone["scores"]
    );
    assert!(
        std::fs::read_to_string(home.path("both.svg"))
            .unwrap()
            .contains("Second player")
    );

    let trace = std::fs::read_to_string(home.path("moves.jsonl")).unwrap();
    let moves: Vec<Value> = trace
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let last = &moves[moves.len() - 1];
    assert_eq!(
        moves.len() as f64,
        (6.0 * both["mean_moves"].as_f64().unwrap()).round()
    );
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
        arena(
            &home,
            "--engine-timeout 3s --threads 1",
            &["--engine", &engine],
        )
        .assert_fails(1, fault);
    }
    let mistyped = home.run("arena --games 1 --versus=--dept");
    assert!(
        mistyped.code == Some(2) && mistyped.err.matches("error:").count() == 1,
        "{}",
        mistyped.err
    );
}

/// An engine that runs `choose` at each `go`. The length of `$full` is the first open column.
#[cfg(unix)]
fn script(home: &Home, name: &str, choose: &str) -> String {
    let first_open = "top=${board%${board#???????}}; full=${top%%0*}";
    let text = format!(
        "while read word _ digits _; do case $word in isready) echo readyok;; \
         position) board=$digits;; go) {first_open}; {choose};; esac; done"
    );
    std::fs::write(home.path(name), text).unwrap();
    format!("sh {name}")
}

#[test]
#[cfg(unix)]
fn one_extra_move_is_a_fault_and_never_a_score() {
    let home = Home::new();
    let once_more = "echo bestmove ${#full}; [ $said ] || echo bestmove 6; said=1";
    let engine = script(&home, "bot.sh", once_more);
    arena(&home, "--threads 1", &["--engine", &engine]).assert_fails(1, "more `bestmove` lines");
    let text = std::fs::read_to_string(home.path("bot.sh")).unwrap();
    std::fs::write(home.path("bot.sh"), text.replace("echo readyok", ":")).unwrap();
    arena(&home, "--threads 1", &["--engine", &engine]).assert_fails(1, "more `bestmove` lines");
}

#[test]
#[cfg(unix)]
fn what_a_wrapper_script_starts_ends_with_the_arena() {
    let home = Home::new();
    let engine = script(&home, "bot.sh", "echo bestmove ${#full}");
    // Left alive, the sleeper would hold the arena's standard error open for an hour.
    std::fs::write(home.path("wrapper.sh"), format!("sleep 3600 & {engine}")).unwrap();
    assert_eq!(
        arena(&home, "", &["--engine", "sh wrapper.sh"]).json()["games"],
        3
    );
}

#[test]
#[cfg(unix)]
fn saved_games_are_not_reported_for_an_engine_that_has_changed() {
    let home = Home::new();
    let engine = script(&home, "bot.sh", ". ./choice.sh");
    let with_choice = |choice: &str| {
        std::fs::write(home.path("choice.sh"), choice).unwrap();
        arena(&home, "--save games.json", &["--engine", &engine])
    };
    let first = with_choice("echo bestmove ${#full}").json();
    assert_eq!(
        with_choice("echo bestmove ${#full}").json()["scores"],
        first["scores"]
    );
    with_choice("last=${top%0*}; echo bestmove ${#last}").assert_fails(2, "no longer plays");
    script(&home, "bot.sh", ": edited; . ./choice.sh");
    with_choice("echo bestmove ${#full}").assert_fails(2, "from another arena");
}

#[test]
fn a_second_rival_is_kept_beside_the_first() {
    let home = Home::new();
    arena(&home, "--depth 1 --save games.json --versus --random", &[]).json();
    let second = arena(
        &home,
        "--depth 1 --save games.json",
        &["--versus", "--depth 2"],
    )
    .json();
    let names = std::fs::read_dir(home.path(""))
        .unwrap()
        .map(|file| file.unwrap().file_name());
    let beside = names
        .map(|name| name.into_string().unwrap())
        .find(|name| name.contains("versus"));
    let kept = home.json(&format!("arena --merge {}", beside.unwrap()));
    assert_eq!(kept["scores"], second["versus"]["scores"]);
}

#[test]
fn the_words_after_go_are_obeyed_or_refused() {
    let home = Home::new();
    let positions = include_str!("../../../core/tests/data/positions.tsv").lines();
    let positions = Vec::from_iter(positions.skip(1).take(30).map(|line| {
        let fields = Vec::from_iter(line.split('\t'));
        format!(
            "position board {} next {} rise {}",
            fields[0], fields[1], fields[2]
        )
    }));
    let moves = |flags: &str, go: &str| {
        let lines = String::from_iter(positions.iter().map(|own| format!("{own}\n{go}\n")));
        feed(&mut home.command(&format!("d7p --local {flags}")), &lines).out
    };
    let deeper = moves("--budget 64", "go");
    assert_eq!(moves("--depth 1", "go budget 64"), deeper);
    assert_eq!(moves("--budget 64", "go depth 1"), moves("--depth 1", "go"));
    assert_ne!(moves("--depth 1", "go"), deeper);
    assert!(!moves("--time 1h", "go movetime 1").contains("none"));
    for go in ["go infinite", "go depth 99", "go depth"] {
        let said = moves("--depth 1", go);
        assert!(
            said.starts_with("info string bad go") && said.ends_with("bestmove none\n"),
            "{said}"
        );
    }
}
