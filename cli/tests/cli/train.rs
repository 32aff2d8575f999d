use drop7_core::network::Network;

use crate::harness::Home;

#[test]
fn a_stopped_run_resumes_and_learns_to_beat_an_untrained_network() {
    let home = Home::new();
    let line = "train --moves 300000 --round-games 64 --draws 1";
    assert!(
        home.run(&format!("{line} --time 0s"))
            .out
            .contains("Stopped")
    );
    let mean = || {
        home.json("arena --games 40 --depth 1 --network network.d7n")["mean"]
            .as_f64()
            .unwrap()
    };
    let untrained = mean();
    assert!(
        home.run(&format!("{line} --time 200ms"))
            .err
            .contains("resuming")
    );
    let ran = home.run(line);
    assert!(
        ran.out.contains("Finished") && !ran.err.contains("resuming moves=0"),
        "{}",
        ran.err
    );
    assert!(mean() > 1.3 * untrained);
    home.run("train --moves 5")
        .assert_fails(2, "--moves 300000");
    home.run("solve BOARD --disc 4 --mode normal --network network.d7n")
        .assert_fails(2, "not trained for normal");
}

#[test]
fn a_run_killed_without_warning_resumes_from_its_last_save() {
    let home = Home::new();
    let line = "train --moves 1000000000 --round-games 16 --save-every 50ms -v";
    let run = home.spawn(line);
    let saved = loop {
        match run.log("saved")["moves"].as_u64().unwrap() {
            0 => {}
            moves => break moves,
        }
    };
    drop(run);
    assert!(home.spawn(line).log("resuming")["moves"].as_u64().unwrap() >= saved);
    home.json("solve BOARD --disc 4 --depth 1 --network network.d7n");
}

#[test]
fn workers_play_the_same_training_games_and_are_sent_the_network() {
    let home = Home::new();
    let worker = home.worker("");
    let remote = format!("--threads 0 --worker {}", worker.address);
    for (out, flags) in [("here", ""), ("there", &remote)] {
        assert_eq!(
            home.run(&format!("train --moves 8000 --out {out} {flags}"))
                .code,
            Some(0)
        );
    }
    let read = |name| std::fs::read(home.path(name)).unwrap();
    assert!(read("here") == read("there"));
    let solve = |flags: &str| {
        home.json(&format!("solve BOARD --disc 4 --depth 2 {flags}"))["columns"].clone()
    };
    assert_eq!(
        solve(&format!("--network here {remote}")),
        solve("--network here")
    );
    assert_ne!(solve("--network here"), solve(""));

    std::fs::write(home.path("cut"), &read("here.checkpoint")[..100_000]).unwrap();
    home.run("train --out next --from cut")
        .assert_fails(2, "damaged");
}

#[test]
fn a_run_keeps_its_gain_and_overwrites_no_other_network() {
    let home = Home::new();
    let gain = |name| {
        Network::from_bytes(&std::fs::read(home.path(name)).unwrap())
            .unwrap()
            .gain()
    };
    for flags in [
        "--out first --gain 1.5",
        "--out first",
        "--out second --from first",
    ] {
        assert_eq!(home.run(&format!("train --time 0s {flags}")).code, Some(0));
    }
    assert_eq!([gain("first"), gain("second")], [1.5; 2]);
    std::fs::remove_file(home.path("first.checkpoint")).unwrap();
    home.run("train --time 0s --out first")
        .assert_fails(2, "choose another --out");
    assert_eq!(gain("first"), 1.5);
}

#[test]
fn a_network_grows_without_changing_its_advice() {
    let home = Home::new();
    std::fs::write(
        home.path("narrow"),
        Network::embedded(drop7_core::Mode::Hardcore).as_bytes(),
    )
    .unwrap();
    let report = home
        .json("train --from narrow --out wide --width 192 --hidden 128 --time 0s --svg curve.svg");
    assert!(report["finished"] == false && home.path("curve.svg").exists());
    let worker = home.worker("");
    let solve = |flags: &str| {
        home.json(&format!("solve BOARD --disc 4 --depth 2 {flags}"))["columns"].clone()
    };
    assert_eq!(
        solve(&format!(
            "--network wide --threads 0 --worker {}",
            worker.address
        )),
        solve("")
    );
    home.run("train --from wide --out less --width 64")
        .assert_fails(2, "at least 192 and 128");
}

#[test]
fn a_run_that_sees_chains_goes_on_seeing_them() {
    let home = Home::new();
    let sees_chains = |file: &str| {
        let network = Network::from_bytes(&std::fs::read(home.path(file)).unwrap()).unwrap();
        network.weights().0.sees_chains()
    };
    home.json("train --out plain --time 0s");
    home.run("train --out plain --chains")
        .assert_fails(2, "give those to resume it");
    home.json("train --from plain --out grown --chains --time 0s");
    let resumed = home.json("train --out grown --time 1ms");
    assert!(resumed["finished"] == false);
    home.run("train --out grown --seed 2")
        .assert_fails(2, "--chains");
    home.json("train --from grown --out later --time 0s");
    assert_eq!(
        ["plain", "grown", "later"].map(sees_chains),
        [false, true, true]
    );
}

#[test]
#[cfg(unix)]
fn a_run_that_is_stopped_between_rounds_and_within_one_ends_on_the_same_network() {
    let home = Home::new();
    let line = "train --moves 40000 --round-games 128 --draws 1";
    let unbroken = home.json(&format!("{line} --out whole"));
    assert_eq!(
        home.json(&format!("{line} --out parts --time 1ms"))["finished"],
        false
    );
    let running = home.spawn(&format!("{line} --out parts --json"));
    running.log("learning");
    running.signal("INT");
    assert_eq!(running.finish().json()["finished"], false);
    home.run(&format!("{line} --out parts --ceiling 2000000"))
        .assert_fails(2, "--ceiling 1048576");
    assert_eq!(
        home.json(&format!("{line} --out parts"))["curve"],
        unbroken["curve"]
    );
    assert!(
        std::fs::read(home.path("whole")).unwrap() == std::fs::read(home.path("parts")).unwrap()
    );
}
