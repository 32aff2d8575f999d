use crate::harness::{Home, tasks_by};
use crate::impostor::{Liar, impostor};

fn home_with_game() -> Home {
    let home = Home::new();
    let inputs = [r#"{"column": 1}"#; 4].join(",");
    let game = format!(r#"{{"version": 1, "mode": "hardcore", "seed": 3, "inputs": [{inputs}]}}"#);
    std::fs::write(home.path("game.json"), game).unwrap();
    home
}

#[test]
fn a_review_is_the_same_on_a_worker_and_is_drawn() {
    let home = home_with_game();
    let worker = home.worker("");
    let alone = home.json("review game.json --svg review.svg");
    let spread = home.json(&format!(
        "review game.json --threads 0 --worker {}",
        worker.address
    ));
    assert!(tasks_by(&spread, &worker.address) > 0 && alone["loss"].as_f64() > Some(0.0));
    assert_eq!(spread["moves"], alone["moves"]);
    assert!(
        std::fs::read_to_string(home.path("review.svg"))
            .unwrap()
            .ends_with("</svg>\n")
    );
}

#[test]
fn a_game_that_the_rules_forbid_is_refused() {
    let home = Home::new();
    let game = r#"{"version": 1, "mode": "hardcore", "inputs": [{"column": 1}]}"#;
    std::fs::write(home.path("game.json"), game).unwrap();
    home.run("review game.json")
        .assert_fails(2, "is no legal game");
}

#[test]
#[cfg(unix)]
fn ctrl_c_reports_on_the_moves_so_far() {
    let running = home_with_game();
    let review = running.spawn("review game.json --time 2s --json -v");
    review.log("reviewed");
    review.signal("INT");
    let report = review.finish().json();
    assert!(
        report["interrupted"] == true
            && (1..4).contains(&report["moves"].as_array().unwrap().len())
    );
}

#[test]
fn several_games_are_graded_and_rated_together() {
    let home = home_with_game();
    let one = home.json("review game.json --depth 2");
    let two = home.json("review game.json game.json --depth 2");
    assert_eq!(two["games"][1]["moves"], one["moves"]);
    assert!(one["rating"].as_f64() > Some(0.0) && one["moves"][3]["grade"].is_string());
    assert!((two["rating"].as_f64().unwrap() - one["rating"].as_f64().unwrap()).abs() < 1e-6);
    let text = home.run("review game.json game.json --depth 2").out;
    assert!(
        text.contains("Grades: best") && text.contains("All 2 games"),
        "{text}"
    );
    home.run("review game.json game.json --svg a.svg")
        .assert_fails(2, "one game");
}

#[test]
fn a_review_keeps_nothing_from_a_worker_that_is_caught_part_way() {
    let home = Home::new();
    let inputs = Vec::from_iter((0..14).map(|drop| format!(r#"{{"column": {}}}"#, 1 + drop % 7)));
    let game = format!(
        r#"{{"version": 1, "mode": "hardcore", "seed": 3, "inputs": [{}]}}"#,
        inputs.join(",")
    );
    std::fs::write(home.path("game.json"), game).unwrap();
    let [honest, puppet] = [(); 2].map(|()| home.worker(""));
    let (_runtime, liar) = impostor(Liar::after(3, &puppet));
    let line = "review game.json game.json --budget 512";
    let spread = home.json(&format!(
        "{line} --threads 0 --worker {liar} --worker {}",
        honest.address
    ));
    let alone = home.json(line);
    for game in 0..2 {
        assert_eq!(
            spread["games"][game]["moves"],
            alone["games"][game]["moves"]
        );
    }
}
