//! A flag is obeyed or refused, and never dropped.

use crate::harness::Home;

#[test]
fn a_flag_that_could_not_be_obeyed_is_refused() {
    let home = Home::new();
    std::fs::write(
        home.path("game.json"),
        include_str!("../formats/session-2.json"),
    )
    .unwrap();
    std::fs::write(
        home.path("tiles.json"),
        include_str!("../formats/samegame.json"),
    )
    .unwrap();
    for (line, named) in [
        (
            "review game.json --objective points --depth 2",
            "--objective",
        ),
        ("solve BOARD --disc 4 --gray-chance 0.2", "--gray-chance"),
        (
            "solve BOARD --disc 4 --objective points --network mine.d7n",
            "--network",
        ),
        ("arena --games 1 --engine-timeout 1s", "--engine"),
        (
            "arena --games 1 --engine true --worker 127.0.0.1:9",
            "--worker",
        ),
        ("arena --script a.json --seed 4", "--seed"),
        ("arena --merge a.json --depth 2", "--depth"),
        ("play --save game.json --mode normal", "another game"),
        ("play --mode sequence --depth 3", "--time"),
        ("samegame compare tiles.txt --width 5", "--width"),
        ("samegame play tiles.txt --colours 5", "--colours"),
        (
            "samegame play --save tiles.json --width 30",
            "another board",
        ),
    ] {
        home.run(line).assert_fails(2, named);
    }
}

#[test]
fn every_command_that_computes_reads_drop7_simd() {
    let home = Home::new();
    std::fs::write(home.path("tiles.txt"), "aabb").unwrap();
    for line in [
        "plan --effort 1 --json",
        "samegame solve tiles.txt --json",
        "samegame compare --boards 1 --depth 1 --time 1ms",
        "brickpop solve tiles.txt",
        "train --moves 1 --round-games 2",
    ] {
        let under = |kernel| crate::harness::feed(home.command(line).env("DROP7_SIMD", kernel), "");
        under("mmx").assert_fails(2, "DROP7_SIMD");
        assert_eq!(under("scalar").code, Some(0), "{line}");
    }
}

#[test]
fn a_dash_is_standard_output_or_is_refused_and_is_never_a_file() {
    let home = Home::new();
    let traced = home.run("arena --games 1 --random --trace -");
    assert!(
        traced
            .out
            .lines()
            .all(|line| line.starts_with(r#"{"player":1"#))
    );
    assert!(
        traced.out.lines().count() > 5 && traced.err.contains("Mean"),
        "{}",
        traced.err
    );
    for line in [
        "arena --games 1 --save -",
        "arena --games 1 --svg -",
        "solve BOARD --disc 4 --svg -",
        "review game.json --svg -",
        "plan --save -",
        "play --save -",
        "phone --save -",
        "train --out -",
        "train --svg -",
        "site -",
        "pair --certificates -",
        "samegame play --save -",
        "samegame solve tiles.txt --save -",
        "brickpop solve tiles.txt --svg -",
        "crunch generate --svg -",
    ] {
        home.run(line).assert_fails(2, "name a file");
    }
    assert!(!home.path("-").exists());
}

#[test]
fn a_gray_chance_is_read_however_it_is_written() {
    let home = Home::new();
    let line = "solve BOARD --disc 4 --drops-left 3 --depth 1 --mode classic";
    let values =
        |chance: &str| home.json(&format!("{line} --gray-chance {chance}"))["columns"].take();
    for chance in ["1/8", "12.5%", "0,125"] {
        assert_eq!(values(chance), values("0.125"), "{chance}");
    }
    assert_ne!(values("1/4"), values("0.125"));
    for chance in ["1/0", "0/0", "9/8"] {
        home.run(&format!("{line} --gray-chance {chance}"))
            .assert_fails(2, "from 0 to 1");
    }
}
