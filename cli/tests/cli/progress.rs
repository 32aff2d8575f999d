//! What a search shows while it runs.

use serde_json::Value;

use crate::harness::Home;

fn figures(event: &Value, field: &str) -> Vec<Option<f64>> {
    let words = event[field].as_str().unwrap().split(' ');
    Vec::from_iter(words.map(|word| (word != "-").then(|| word.parse().unwrap())))
}

#[test]
#[cfg(unix)]
fn progress_has_each_columns_estimate_at_the_depth_asked_and_ctrl_c_gives_it() {
    let home = Home::new();
    let line = "solve BOARD --disc 4 --drops-left 2 --objective average --depth 5";
    let sampled = home.json(line);
    let solve = home.spawn(&format!("{line} --exact"));
    assert!(solve.log("should take")["core_seconds"].as_u64() > Some(3600));
    let event = solve.log("searching");
    let [values, errors, done] = ["values", "errors", "done"].map(|field| figures(&event, field));
    for column in 0..7 {
        let gap = values[column].unwrap() - sampled["columns"][column]["value"].as_f64().unwrap();
        assert!(gap.abs() < 6.0 * errors[column].unwrap(), "{event}");
        assert!((0.0..1.0).contains(&done[column].unwrap()));
    }
    solve.signal("INT");
    let out = solve.finish().out;
    assert!(
        out.contains("best estimates so far at depth 5") && out.contains("sampled from 40,353,607"),
        "{out}"
    );
}

#[test]
fn a_full_column_is_a_dash_in_a_races_progress() {
    let board = format!("{}X55.66X/XXXXXXX", "X....../".repeat(5));
    let solve = Home::new().spawn(&format!(
        "solve {board} --disc 4 --drops-left 9 --mode normal --time 1h"
    ));
    let event = solve.log("searching");
    for field in ["values", "errors", "done", "gray_branches"] {
        let open = Vec::from_iter(figures(&event, field).iter().map(Option::is_some));
        assert_eq!(open, [false, true, true, true, true, true, true], "{field}");
    }
}

#[test]
fn an_answer_logs_nothing_but_its_progress() {
    let home = Home::new();
    std::fs::write(home.path("tiles.txt"), "abcabbca\nbcaacbab\ncabbacba\n").unwrap();
    for line in [
        "solve BOARD --disc 4",
        "samegame solve tiles.txt --effort 64",
    ] {
        let logs = home.run(line).err;
        assert!(
            logs.lines()
                .all(|own| own.contains("searching") || own.contains("solving")),
            "{logs}"
        );
    }
}
