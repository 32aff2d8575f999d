//! What a scheduler or a service manager sees when it stops a command.

use crate::harness::{ENDLESS, Home};

#[test]
fn every_search_that_sigterm_cuts_short_prints_what_it_has_and_exits_with_143() {
    let home = Home::new();
    let rows = ["rgbyrgbyrg", "gbyrrybgbb", "ybrggbryyr"].repeat(3);
    std::fs::write(home.path("tiles.txt"), rows.join("\n")).unwrap();
    for line in [
        ENDLESS,
        "samegame solve tiles.txt --time 1h --json",
        "brickpop solve tiles.txt --time 1h --json",
        "plan --time 1h",
    ] {
        let running = home.spawn(&format!("{line} --local -v"));
        running.log("threads");
        running.signal("TERM");
        let ran = running.finish();
        ran.assert_fails(143, "terminated");
        assert!(!ran.out.is_empty(), "{line}");
    }
}

#[test]
fn a_command_with_nothing_to_save_exits_with_143_too() {
    let mut running = Home::new().spawn("d7p --local");
    running.type_line("isready");
    running.output_until("readyok");
    running.signal("TERM");
    assert_eq!(running.finish().code, Some(143));
}

#[test]
fn a_worker_says_goodbye_however_many_of_its_processes_are_signalled() {
    let worker = Home::new().yielding_worker("");
    worker.metric("backlog");
    worker.signal("STOP");
    worker.signal("TERM");
    worker.process.signal("INT");
    worker.process.signal("TERM");
    worker.signal("CONT");
    let ran = worker.process.finish();
    assert!(
        ran.code == Some(0) && ran.err.contains("worker stopped"),
        "{:?} {}",
        ran.code,
        ran.err
    );
}
