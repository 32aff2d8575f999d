use std::net::TcpListener;

use crate::harness::{ENDLESS, Home, tasks_by, wait_until};
use crate::impostor::{Liar, Vice, impostor};

/// Long enough that a worker is certain to be in the middle of it.
const LONG: &str = "solve BOARD --disc 4 --objective points --depth 5 --budget 4";

#[test]
fn zero_to_three_workers_give_the_same_digits() {
    let home = Home::new();
    let workers = [(); 3].map(|()| home.worker(""));
    for search in [
        "--objective average --budget 65536",
        "--objective points --depth 3",
        "--depth 3 --mode normal",
        "--depth 1 --exact",
        "--budget 2048 --drops-left 2",
    ] {
        let line = format!("solve BOARD --disc 4 {search}");
        let alone = home.json(&line);
        for count in 1..=3 {
            let flags: Vec<String> = workers[..count]
                .iter()
                .map(|worker| format!("--worker {}", worker.address))
                .collect();
            let spread = home.json(&format!("{line} --threads 0 {}", flags.join(" ")));
            assert_eq!(spread["columns"], alone["columns"], "{search} on {count}");
            assert!(tasks_by(&spread, "127.0.0.1") > 0 && tasks_by(&spread, "local") == 0);
        }
    }
}

#[test]
fn a_worker_killed_mid_search_changes_nothing_and_rejoins_when_it_restarts() {
    let home = Home::new();
    let doomed = home.worker("");
    let address = doomed.address.clone();
    let solve = home.spawn(&format!("{LONG} --json -v --threads 0 --worker {address}"));
    solve.log("\"depth\":3");
    wait_until(|| doomed.metric("backlog") > 0);
    drop(doomed);
    solve.log("worker left");
    let _reborn = home.worker(&format!("--listen {address} --name reborn"));
    let answer = solve.finish().json();
    assert!(tasks_by(&answer, "reborn") > 0);
    assert_eq!(answer["columns"], home.json(LONG)["columns"]);
}

#[test]
#[cfg(unix)]
fn a_frozen_worker_changes_nothing() {
    let home = Home::new();
    let frozen = home.worker("");
    let solve = home.spawn(&format!(
        "{LONG} --json --threads 1 --worker {}",
        frozen.address
    ));
    wait_until(|| frozen.metric("backlog") > 0);
    frozen.signal("STOP");
    assert_eq!(solve.finish().json()["columns"], home.json(LONG)["columns"]);
}

#[test]
fn an_unreachable_worker_is_a_warning_unless_nobody_else_can_work() {
    let home = Home::new();
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let ran = home.run(&format!("solve BOARD --disc 4 --depth 3 --worker {closed}"));
    assert!(
        ran.code == Some(0) && ran.err.contains("WARN") && ran.err.contains("unreachable"),
        "{}",
        ran.err
    );
    home.run(&format!(
        "solve BOARD --disc 4 --threads 0 --worker {closed}"
    ))
    .assert_fails(1, "no worker can be used");
    home.run("solve BOARD --disc 4 --threads 0 --local")
        .assert_fails(1, "no worker can be used");
}

#[test]
fn workers_stop_computing_when_the_coordinator_dies() {
    let home = Home::new();
    let worker = home.worker("");
    let solve = home.spawn(&format!(
        "{ENDLESS} --threads 0 --worker {}",
        worker.address
    ));
    wait_until(|| worker.metric("backlog") > 0);
    drop(solve);
    wait_until(|| worker.metric("sessions") + worker.metric("backlog") == 0);
}

#[test]
fn a_short_search_is_served_while_an_endless_one_holds_the_only_thread() {
    let home = Home::new();
    let worker = home.worker("");
    let _hog = home.spawn(&format!(
        "{ENDLESS} --exact --threads 0 --worker {}",
        worker.address
    ));
    wait_until(|| worker.metric("backlog") > 0);
    assert_eq!(
        home.json(&format!(
            "solve BOARD --disc 4 --depth 3 --threads 0 --worker {}",
            worker.address
        ))["depth"],
        3
    );
}

#[test]
fn a_worker_that_lies_or_sends_nonsense_is_dropped_and_changes_nothing() {
    let home = Home::new();
    let line = "solve BOARD --disc 4 --objective points --depth 4 --budget 16";
    let truth = home.json(line);
    let honest = home.worker("");
    for (vice, warning) in [
        (Vice::Lies, "failed a spot check"),
        (Vice::SendsNan, "malformed"),
    ] {
        let (_runtime, address) = impostor(vice);
        let ran = home.run(&format!(
            "{line} --json --threads 0 --worker {address} --worker {}",
            honest.address
        ));
        assert!(
            ran.err.contains(warning)
                && !ran.err.contains("\\u001b")
                && !ran.err.contains('\u{1b}'),
            "{}",
            ran.err
        );
        assert_eq!(ran.json()["columns"], truth["columns"]);
    }
}

/// A race of about a second, between two columns that are all but tied.
const RACE: &str = "solve 0000000000000000300000075000007960006289609988893 --disc 3 --drops-left 1 --budget 8192 --json";

#[test]
#[cfg(unix)]
fn a_worker_that_dies_or_freezes_in_a_race_changes_no_digit() {
    let home = Home::new();
    let alone = home.run(RACE).json();
    for signal in ["KILL", "STOP"] {
        let worker = home.worker("");
        let solve = home.spawn(&format!("{RACE} --threads 1 --worker {}", worker.address));
        wait_until(|| worker.metric("backlog") > 0);
        worker.signal(signal);
        assert_eq!(
            solve.finish().json()["columns"],
            alone["columns"],
            "{signal}"
        );
    }
}

#[test]
fn a_liars_sums_are_taken_out_of_a_race() {
    let home = Home::new();
    let alone = home.run(RACE).json();
    let puppet = home.worker("");
    let (_runtime, blatant) = impostor(Vice::Lies);
    let ran = home.run(&format!(
        "{RACE} --threads 0 --worker {blatant} --worker {}",
        puppet.address
    ));
    assert!(ran.err.contains("failed a spot check"), "{}", ran.err);
    assert_eq!(ran.json()["columns"], alone["columns"]);

    // This one passes its first check, so the race has taken its sums by the time it is caught.
    let (_runtime, sly) = impostor(Liar::occasional(&puppet));
    let endless = RACE.replace("--budget 8192", "--time 1h");
    let honest = home.worker("");
    let solve = home.spawn(&format!(
        "{endless} -v --threads 0 --worker {sly} --worker {}",
        honest.address
    ));
    solve.log("failed a spot check");
    assert_eq!(solve.log("race began")["rollouts"], 0);
}

#[test]
fn the_answer_ends_with_who_helped_or_says_that_nobody_was_needed() {
    let home = Home::new();
    let worker = home.worker("--name attic");
    let last_line = |line: &str| {
        let out = home.run(&format!("{line} --worker {}", worker.address)).out;
        out.lines().last().unwrap().to_owned()
    };
    let raced = last_line(&RACE.replace("--json", "--threads 0"));
    assert!(
        raced.contains(" by attic") && !raced.contains("local"),
        "{raced}"
    );
    let clear = "solve BOARD --disc 4 --drops-left 5 --threads 1";
    assert!(last_line(clear).contains("too clear to need the workers"));
    assert!(last_line(&format!("{clear} --budget 64")).contains("too small to need the workers"));
}

#[test]
fn a_time_holds_when_the_only_worker_answers_pings_and_no_task() {
    let home = Home::new();
    let (_runtime, address) = impostor(Vice::Idles);
    std::fs::write(home.path("tiles.txt"), "abcabbca\nbcaacbab\ncabbacba\n").unwrap();
    // Waiting for the worker to be dropped would end in another message, or in an error.
    let run = |line: &str| home.run(&format!("{line} --time 1s --threads 0 --worker {address}"));
    for objective in ["game", "points"] {
        let ran = run(&format!(
            "solve BOARD --disc 4 --drops-left 5 --objective {objective}"
        ));
        assert!(
            ran.out.contains("Best column") && ran.out.contains("No worker helped"),
            "{}",
            ran.out
        );
        assert!(!ran.err.contains("no progress"), "{}", ran.err);
    }
    for line in ["samegame solve tiles.txt", "train --out net"] {
        assert!(!run(line).err.contains("no progress"), "{line}");
    }
}

#[test]
fn a_worker_that_is_wrong_in_all_but_its_first_results_changes_nothing() {
    let home = Home::new();
    let [honest, puppet] = [(); 2].map(|()| home.worker(""));
    for line in [
        RACE,
        "solve BOARD --disc 4 --objective points --depth 4 --budget 16 --json",
    ] {
        let (_runtime, liar) = impostor(Liar::after(4, &puppet));
        let ran = home.run(&format!(
            "{line} --threads 0 --worker {liar} --worker {}",
            honest.address
        ));
        assert_eq!(ran.json()["columns"], home.run(line).json()["columns"]);
    }
}

#[test]
fn a_worker_with_another_signature_is_not_used() {
    let home = Home::new();
    let (_runtime, address) = impostor(Vice::IsOutdated);
    assert_eq!(
        home.json(&format!("status --worker {address}"))["workers"][0]["trouble"],
        "other_version"
    );
    home.run(&format!(
        "solve BOARD --disc 4 --threads 0 --worker {address}"
    ))
    .assert_fails(1, "other version");
}

#[test]
fn a_sole_worker_that_answers_pings_but_computes_nothing_is_an_error() {
    let (_runtime, address) = impostor(Vice::Idles);
    let ran = Home::new().run(&format!(
        "solve BOARD --disc 4 --threads 0 --worker {address}"
    ));
    ran.assert_fails(1, "no worker can be used");
    assert!(ran.err.contains("no progress"));
}

#[test]
fn a_job_that_the_only_worker_refuses_is_an_error() {
    let (_runtime, address) = impostor(Vice::Refuses);
    let ran = Home::new().run(&format!(
        "solve BOARD --disc 4 --threads 0 --worker {address}"
    ));
    ran.assert_fails(1, "no worker can be used");
    assert!(ran.err.contains("it takes no such job"));
}

#[test]
fn a_timed_search_that_loses_its_only_worker_gives_the_answer_so_far() {
    let home = Home::new();
    let worker = home.worker("");
    let solve = home.spawn(&format!(
        "solve BOARD --disc 4 --drops-left 5 --time 1h --json -v --threads 0 --worker {}",
        worker.address
    ));
    solve.log("race began");
    let progress = solve.log("searching");
    assert!(progress["seconds_left"].as_f64() > Some(3500.0));
    let machines = progress["machines"].as_str().unwrap();
    assert!(machines.contains(&worker.address) && !machines.contains("local"));
    assert_eq!(worker.process.log("job began")["kind"], "search");
    let given = worker.process.log("given a column");
    assert_eq!(
        given["board"],
        "0000000000000000000000055000019266098889998888888"
    );
    assert!((1..=7).contains(&given["column"].as_u64().unwrap()));
    drop(worker);
    assert!(solve.finish().json()["depth"].as_u64() > Some(1));
}

#[test]
fn an_arena_and_a_training_run_keep_nothing_from_a_worker_that_lies_now_and_then() {
    let home = Home::new();
    let [honest, puppet] = [(); 2].map(|()| home.worker(""));
    let (_runtime, liar) = impostor(Liar::occasional(&puppet));
    let remote = format!("--threads 0 --worker {liar} --worker {}", honest.address);
    let caught = |line: &str| {
        let ran = home.run(&format!("{line} --json {remote}"));
        assert!(ran.err.contains("failed a spot check"), "{}", ran.err);
        ran.json()
    };
    let arena = "arena --games 8000 --random";
    let truth = home.json(arena);
    assert_eq!(
        caught(&format!("{arena} --save games.json"))["scores"],
        truth["scores"]
    );
    assert_eq!(
        home.json("arena --merge games.json")["scores"],
        truth["scores"]
    );

    let train = "train --moves 150000 --round-games 128";
    home.json(&format!("{train} --out here"));
    caught(&format!("{train} --out there"));
    assert!(
        std::fs::read(home.path("here")).unwrap() == std::fs::read(home.path("there")).unwrap()
    );
}

#[test]
fn an_ipv6_worker_needs_no_port() {
    let status = Home::new().json("status --worker [::1]");
    assert_eq!(status["workers"][0]["address"], "[::1]:7707");
}

#[test]
fn a_port_alone_means_this_machine_and_a_taken_one_names_the_flag() {
    let home = Home::new();
    let worker = home.worker("--listen 0 --name attic");
    let port = worker.address.strip_prefix("127.0.0.1:").unwrap();
    assert_eq!(
        home.json(&format!("status --worker :{port}"))["workers"][0]["name"],
        "attic"
    );
    home.run(&format!("worker --listen :{port}"))
        .assert_fails(1, "--listen");
}

#[test]
fn status_remembers_the_name_of_a_worker_that_has_gone() {
    let home = Home::new();
    home.run("pair");
    let worker = home.worker("--name attic");
    let status = format!("status --worker {}", worker.address);
    home.run(&status);
    drop(worker);
    let lost = &home.json(&status)["workers"][0];
    assert!(
        lost["name"] == "attic" && lost["trouble"] == "unreachable",
        "{lost}"
    );
    assert!(home.run(&status).out.contains("attic"));
}
