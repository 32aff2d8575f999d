use crate::harness::{Home, tasks_by, wait_until};
use crate::impostor::{Liar, impostor};

#[test]
fn workers_change_no_column_even_if_one_is_lost() {
    let home = Home::new();
    let line = "plan --effort 256";
    let [steady, doomed] = [(); 2].map(|()| home.worker(""));
    let plan = home.spawn(&format!(
        "{line} --json --threads 0 --worker {} --worker {}",
        steady.address, doomed.address
    ));
    wait_until(|| doomed.metric("tasks_total") > 10);
    drop(doomed);
    let spread = plan.finish().json();
    assert!(tasks_by(&spread, &steady.address) > 100 && spread["score"].as_u64() > Some(2_000_000));
    assert_eq!(spread["columns"], home.json(line)["columns"]);
}

#[test]
fn a_lying_worker_cannot_make_a_plan_claim_more_than_it_scores() {
    let home = Home::new();
    let puppet = home.worker("");
    let (_runtime, liar) = impostor(Liar::occasional(&puppet));
    let ran = home.run(&format!(
        "plan --effort 128 --json --threads 0 --worker {liar}"
    ));
    ran.assert_fails(1, "no worker was left");
    let plan: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    std::fs::write(home.path("plan.json"), plan.to_string()).unwrap();
    assert_eq!(
        home.json("plan --after plan.json --effort 1")["score"],
        plan["score"]
    );
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_best_plan_yet_which_the_saved_file_holds_too() {
    let home = Home::new();
    let running = home.spawn("plan --time 1h --json --save mine.json");
    running.log("is kept in");
    running.signal("INT");
    let plan = running.finish().json();
    assert!(plan["interrupted"] == true && plan["score"].as_u64() > Some(1_000_000));
    let resumed = home.json("plan --from mine.json --effort 1");
    assert!(resumed["score"].as_u64() >= plan["score"].as_u64());
}

#[test]
fn the_printed_best_plan_can_be_read_back() {
    let home = Home::new();
    std::fs::write(home.path("best.txt"), home.run("plan --best").out).unwrap();
    assert_eq!(
        home.json("plan --after best.txt")["columns"],
        home.json("plan --best")["columns"]
    );
}

#[test]
fn a_bad_deal_or_an_illegal_drop_is_named() {
    let home = Home::new();
    std::fs::write(home.path("deal.tsv"), "1 1234567 g1 g1\n2 1234567 9").unwrap();
    home.run("plan --deal deal.tsv")
        .assert_fails(2, "line 2: `9` is not a disc");
    std::fs::write(home.path("errors.tsv"), "1 1234567 4 #N/A 5 # a note").unwrap();
    home.run("plan --deal errors.tsv")
        .assert_fails(2, "line 1: `#N/A` is not a disc");
    std::fs::write(home.path("empty.txt"), "").unwrap();
    home.run("plan --from empty.txt")
        .assert_fails(2, "is empty");
    home.run(&format!("plan --after {}", "1".repeat(30)))
        .assert_fails(2, "column 1 is full");
    home.run("plan --after 18")
        .assert_fails(2, "`8` is not a column");
    home.run("plan --effort 1048577").assert_fails(2, "1048576");
    home.run("plan --best --save deal.tsv")
        .assert_fails(2, "is no saved plan");
}

#[test]
fn a_save_that_cannot_be_written_is_a_failure() {
    let home = Home::new();
    std::fs::write(home.path("file"), "").unwrap();
    home.run("plan --effort 1 --save file/mine.json")
        .assert_fails(1, "cannot write");
}

#[test]
fn a_saved_plan_is_improved_in_place_and_set_aside_for_one_that_begins_otherwise() {
    let home = Home::new();
    let saved = |name: &str| -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(home.path(name)).unwrap()).unwrap()
    };
    let first = home.json("plan --effort 1 --save mine.json");
    let improved = home.json("plan --from mine.json --effort 64");
    assert!(improved["score"].as_u64() > first["score"].as_u64());
    assert_eq!(saved("mine.json")["columns"], improved["columns"]);

    let other = if improved["columns"][0] == 1 { 2 } else { 1 };
    home.run(&format!("plan --after {other} --from mine.json"))
        .assert_fails(2, "does not begin");
    let after = home.json(&format!("plan --after {other} --effort 1 --save mine.json"));
    assert_eq!(saved("mine.json")["columns"], after["columns"]);
    let names = std::fs::read_dir(home.path(""))
        .unwrap()
        .map(|file| file.unwrap().file_name());
    let aside = names
        .map(|name| name.into_string().unwrap())
        .find(|name| name.contains("after"));
    assert_eq!(saved(&aside.unwrap())["columns"], improved["columns"]);
}

#[test]
#[cfg(unix)]
fn a_coordinator_that_was_frozen_goes_on_with_its_worker_and_one_with_none_left_fails() {
    let home = Home::new();
    let line = "plan --effort 128";
    let worker = home.worker("");
    let remote = format!("{line} --json --threads 0 --worker {}", worker.address);
    let plan = home.spawn(&remote);
    wait_until(|| worker.metric("tasks_total") > 10);
    plan.signal("STOP");
    std::thread::sleep(std::time::Duration::from_secs(11));
    plan.signal("CONT");
    assert_eq!(plan.finish().json()["columns"], home.json(line)["columns"]);

    let before = worker.metric("tasks_total");
    let plan = home.spawn(&remote);
    wait_until(|| worker.metric("tasks_total") > before + 20);
    drop(worker);
    plan.finish().assert_fails(1, "less effort");
}
