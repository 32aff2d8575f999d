use serde_json::{Value, json};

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
fn the_text_gives_the_reason_for_each_error_that_it_lists() {
    let home = home_with_game();
    let review = home.json("review game.json --depth 2");
    let text = home.run("review game.json --depth 2").out;
    let moves = (1..).zip(review["moves"].as_array().unwrap());
    let errors = Vec::from_iter(moves.filter(|(_, own)| !own["drill"].is_null()));
    assert!(!errors.is_empty());
    for (number, error) in errors {
        let line = format!("Move {number}: {}", error["why"].as_str().unwrap());
        assert!(text.contains(&line), "{text}");
    }
}

#[test]
fn several_games_are_graded_and_rated_together() {
    let home = home_with_game();
    let one = home.json("review game.json --depth 2");
    let two = home.json("review game.json game.json --depth 2");
    assert_eq!(two["games"][1]["moves"], one["moves"]);
    assert!(one["rating"].is_null() && one["moves"][3]["grade"].is_string());
    assert!(
        (two["error_rate"].as_f64().unwrap() - one["error_rate"].as_f64().unwrap()).abs() < 1e-9
    );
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

/// Saves the first game that `player` plays in an arena, and has `by` choose its columns.
fn save_arena_game(home: &Home, mode: &str, player: &str, by: Option<&str>) {
    let _ = std::fs::remove_file(home.path("arena.json"));
    home.json(&format!(
        "arena {player} --mode {mode} --seed 4 --games 1 --save arena.json"
    ));
    let results: Value =
        serde_json::from_slice(&std::fs::read(home.path("arena.json")).unwrap()).unwrap();
    let columns = results["records"]["0"]["columns"].as_str().unwrap().chars();
    let inputs =
        Vec::from_iter(columns.map(|column| json!({"column": column.to_digit(10), "by": by})));
    let game = json!({"version": 5, "mode": mode, "seed": 4, "inputs": inputs});
    std::fs::write(home.path("game.json"), game.to_string()).unwrap();
}

#[test]
fn a_rating_is_of_the_players_own_moves_by_a_search_that_can_judge_them() {
    let home = Home::new();
    save_arena_game(&home, "hardcore", "--depth 1", None);
    let shallow = home.json("review game.json game.json game.json --depth 1");
    assert!(
        shallow["rating"].is_null() && shallow["why_unrated"].as_str().unwrap().contains("shallow")
    );
    let deep = home.json("review game.json game.json game.json --budget 64");
    assert!(
        deep["rating"]
            .as_f64()
            .is_some_and(|rating| rating < 700_000.0)
    );

    save_arena_game(&home, "hardcore", "--random", Some("autoplay"));
    let review = home.json("review game.json --depth 2");
    assert!(review["error_rate"].is_null() && review["moves"][0]["grade"].is_string());
}

#[test]
fn random_play_in_normal_is_rated_near_what_it_scores() {
    let home = Home::new();
    save_arena_game(&home, "normal", "--random", None);
    let rating = home.json("review game.json --depth 1")["rating"].as_f64();
    let scored = home.json("arena --mode normal --random --games 200")["mean"].as_f64();
    let ratio = rating.unwrap() / scored.unwrap();
    assert!((0.3..3.0).contains(&ratio), "{rating:?} for {scored:?}");
}

#[test]
fn a_move_where_every_column_loses_is_not_graded() {
    let home = Home::new();
    let board = "X....../".repeat(6) + "XXXXXXX";
    let inputs = json!([{"board": board}, {"clock": {"level": 1, "drops_left": 1}}, {"disc": "3"}, {"column": 5}]);
    let game = json!({"version": 4, "mode": "hardcore", "inputs": inputs});
    std::fs::write(home.path("game.json"), game.to_string()).unwrap();
    let review = home.json("review game.json");
    assert!(review["moves"][0]["grade"].is_null() && review["error_rate"].is_null());
}

#[test]
fn the_latest_games_of_the_library_are_reviewed_unnamed() {
    let home = home_with_game();
    home.run("review").assert_fails(2, "no game is kept");
    std::fs::create_dir(home.path("games")).unwrap();
    std::fs::write(
        home.path("games/1-2.json"),
        include_str!("../formats/session-5.json"),
    )
    .unwrap();
    std::fs::rename(home.path("game.json"), home.path("phone.json")).unwrap();
    let phone = std::fs::File::options()
        .write(true)
        .open(home.path("phone.json"))
        .unwrap();
    phone.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(
        home.json("review --depth 1")["file"]
            .as_str()
            .unwrap()
            .ends_with("1-2.json")
    );
    assert_eq!(
        home.json("review --last 5 --depth 1")["games"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}
