//! No command loses what is in a file.

use std::collections::BTreeSet;

use crate::harness::{Home, feed};

fn names(home: &Home) -> BTreeSet<String> {
    std::fs::read_dir(home.path(""))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn no_command_replaces_a_file_of_another_format() {
    let home = Home::new();
    home.json("arena --games 2 --random --save shard.json");
    for precious in [
        "my notes",
        r#"{"version": 1, "mine": true}"#,
        "-----BEGIN PRIVATE KEY-----",
    ] {
        for line in [
            "arena --merge shard.json --save ca.pem",
            "arena --games 1 --random --save ca.pem",
            "arena --games 1 --random --svg ca.pem",
            "arena --games 1 --random --trace ca.pem",
            "samegame solve - --save ca.pem",
            "brickpop solve - --svg ca.pem",
            "crunch generate --svg ca.pem",
            "solve BOARD --disc 4 --depth 1 --svg ca.pem",
            "play --new --save ca.pem",
            "train --time 0s --out ca.pem",
            "train --time 0s --svg ca.pem",
            "pair --certificates .",
        ] {
            std::fs::write(home.path("ca.pem"), precious).unwrap();
            feed(&mut home.command(line), "aabb").assert_fails(2, "ca.pem");
            assert_eq!(
                std::fs::read_to_string(home.path("ca.pem")).unwrap(),
                precious,
                "{line}"
            );
        }
    }
}

#[test]
fn shards_that_share_a_file_keep_each_others_games() {
    let home = Home::new();
    let shards = [0, 1, 2].map(|shard| {
        home.spawn(&format!(
            "arena --games 300 --random --shard {shard}/3 --save all.json"
        ))
    });
    assert!(
        shards
            .into_iter()
            .all(|shard| shard.finish().code == Some(0))
    );
    assert_eq!(
        home.json("arena --merge all.json")["scores"],
        home.json("arena --games 300 --random")["scores"]
    );
}

#[test]
fn a_run_has_its_files_to_itself_and_clears_what_a_killed_one_left() {
    let home = Home::new();
    let line = "train --moves 1000000000 --round-games 4 --save-every 0s";
    let first = home.spawn(&format!("{line} -v"));
    first.log("saved");
    home.run(line).assert_fails(2, "in use by another drop7");
    drop(first);
    home.json(&format!("{line} --time 0s"));
    assert_eq!(
        names(&home),
        ["network.d7n", "network.d7n.checkpoint"]
            .map(String::from)
            .into()
    );
}

#[test]
fn first_runs_of_pair_all_print_the_stored_code() {
    let home = Home::new();
    let runs = [(); 8].map(|()| home.spawn("pair --json"));
    let codes = runs.map(|run| run.finish().json());
    assert_eq!(codes, [(); 8].map(|()| home.json("pair")));
}

#[test]
#[cfg(unix)]
fn work_that_sigterm_cuts_short_is_saved_and_is_a_failure() {
    let home = Home::new();
    for (line, news) in [
        (
            "arena --games 1000000 --depth 1 --save shard.json",
            "games played",
        ),
        ("train --moves 1000000000 -v", "saved"),
    ] {
        let running = home.spawn(line);
        running.log(news);
        running.signal("TERM");
        running.finish().assert_fails(143, "terminated");
    }
    assert!(home.json("arena --merge shard.json")["games"].as_u64() > Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn files_are_written_even_if_the_result_cannot_be_printed() {
    let home = Home::new();
    std::fs::write(
        home.path("game.json"),
        include_str!("../formats/session-2.json"),
    )
    .unwrap();
    std::fs::write(home.path("tiles.txt"), "aabb").unwrap();
    for (line, files) in [
        (
            "arena --games 2 --random --trace a.jsonl --svg a.svg",
            &["a.jsonl", "a.svg"][..],
        ),
        (
            "solve BOARD --disc 4 --depth 1 --json --svg s.svg",
            &["s.svg"],
        ),
        ("review game.json --depth 1 --svg r.svg", &["r.svg"]),
        ("train --time 0s --svg t.svg", &["t.svg"]),
        ("samegame solve tiles.txt --save s.json", &["s.json"]),
        ("plan --best --save p.json", &["p.json"]),
    ] {
        let full = std::fs::File::create("/dev/full").unwrap();
        crate::harness::feed(home.command(line).stdout(full), "")
            .assert_fails(1, "cannot write the result");
        assert!(files.iter().all(|file| home.path(file).exists()), "{line}");
    }
}

#[test]
fn a_solved_line_does_not_replace_a_played_game() {
    let home = Home::new();
    let played = include_str!("../formats/samegame.json");
    std::fs::write(home.path("mine.json"), played).unwrap();
    std::fs::write(home.path("tiles.txt"), "aabb").unwrap();
    home.run("samegame solve tiles.txt --save mine.json")
        .assert_fails(2, "was played");
    assert_eq!(
        std::fs::read_to_string(home.path("mine.json")).unwrap(),
        played
    );
}
