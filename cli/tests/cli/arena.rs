use crate::harness::Home;

const ARENA: &str = "arena --games 12 --seed 40 --depth 1";

#[test]
fn threads_workers_and_shards_all_play_the_same_games() {
    let home = Home::new();
    let whole = home.json(&format!("{ARENA} --threads 1"));
    assert!(whole["games"] == 12 && whole["std_error"].as_f64() > Some(0.0));
    let worker = home.worker("");
    assert_eq!(
        home.json(&format!("{ARENA} --threads 0 --worker {}", worker.address))["scores"],
        whole["scores"]
    );
    for shard in 0..3 {
        assert_eq!(
            home.json(&format!("{ARENA} --shard {shard}/3 --save {shard}.json"))["games"],
            4
        );
    }
    assert_eq!(
        home.json("arena --merge 0.json 1.json 2.json")["scores"],
        whole["scores"]
    );
    home.run("arena --merge 0.json 0.json")
        .assert_fails(2, "in two files");
    assert!(
        home.run("arena --merge 0.json")
            .err
            .contains("4 of the arena's 12 games")
    );

    assert_eq!(
        home.json(&format!("{ARENA} --save 0.json"))["scores"],
        whole["scores"]
    );
    home.run("arena --games 12 --random --save 0.json")
        .assert_fails(2, "another arena");
}

/// Saved results are matched by the player's name.
#[test]
fn a_players_name_stays_what_saved_files_hold() {
    let home = Home::new();
    let name = |flags: &str| home.json(&format!("arena --games 1 {flags}"))["player"].clone();
    assert_eq!(
        name("--random --mode normal"),
        "--random --mode normal --gray-chance 0.31"
    );
    assert_eq!(
        name("--budget 3 --depth 2 --time 1ms"),
        "--objective game --depth 2 --time 1ms --budget 2 --mode hardcore"
    );
}

#[test]
fn two_players_are_compared_on_the_same_seeds() {
    let home = Home::new();
    let report = home.json(&format!(
        "{ARENA} --luck --versus --random --svg scores.svg"
    ));
    let gap = report["mean"].as_f64().unwrap() - report["versus"]["mean"].as_f64().unwrap();
    assert!(
        gap > 100_000.0
            && (report["comparison"]["difference"]["mean"].as_f64().unwrap() - gap).abs() < 1e-6
    );
    assert!(report["luck_adjusted"]["std_error"].as_f64() < report["std_error"].as_f64());
    assert!(
        std::fs::read_to_string(home.path("scores.svg"))
            .unwrap()
            .contains("<rect x=")
    );
}

#[test]
fn a_scripted_game_ends_with_its_script() {
    let home = Home::new();
    let script = r#"{"discs": [7, 6, 5, 4], "latentRows": [[1,2,3,4,5,6,7], [1,2,3,4,5,6,7]], "maximumMoves": 3}"#;
    std::fs::write(home.path("round.json"), script).unwrap();
    assert_eq!(
        home.json("arena --script round.json --depth 1")["mean_moves"],
        3.0
    );
    std::fs::write(home.path("round.json"), script.replace("[7, 6", "[8, 6")).unwrap();
    home.run("arena --script round.json")
        .assert_fails(2, "from 1 to 7");
}

#[test]
#[cfg(unix)]
fn an_interrupted_arena_says_so() {
    let home = Home::new();
    let arena = home.spawn("arena --games 1000000 --depth 1 --json");
    arena.log("games played");
    arena.signal("INT");
    let ran = arena.finish();
    assert!(ran.json()["interrupted"] == true && ran.err.contains("of 1000000 games"));
}
