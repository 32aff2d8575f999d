//! Each command here names its worker, since a code alone would start mDNS.

use crate::harness::{Home, feed, tasks_by};

fn pair(home: &Home, flags: &str) -> String {
    home.json(&format!("pair {flags}"))["code"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn pair_shows_the_same_code_until_it_is_replaced() {
    let home = Home::new();
    let code = pair(&home, "");
    assert_eq!(pair(&home, ""), code);
    assert_ne!(pair(&home, "--replace"), code);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.path("join-code.json").metadata().unwrap())
            & 0o777,
        0o600
    );
}

#[test]
fn a_worker_remembers_its_code_and_nobody_logs_it() {
    let asker = Home::new();
    let lender = Home::new();
    let code = pair(&asker, "");
    drop(lender.worker(&format!("--code {}", code.to_lowercase())));
    let worker = lender.worker("--name attic");
    let ran = asker.run(&format!(
        "solve BOARD --disc 4 --depth 2 -vv --json --threads 0 --worker {}",
        worker.address
    ));
    assert!(tasks_by(&ran.json(), "attic") > 0 && !ran.err.contains(&code));
    assert!(
        std::fs::read_to_string(asker.path("workers.json"))
            .unwrap()
            .contains(&worker.address)
    );
    let status = asker
        .run(&format!("status --worker {}", worker.address))
        .out;
    assert!(
        [
            "attic",
            "threads: 1",
            "kernel",
            "moves/s",
            "version",
            "round trip"
        ]
        .iter()
        .all(|fact| status.contains(fact)),
        "{status}"
    );
}

#[test]
fn if_either_side_has_a_code_both_need_the_same_one() {
    let asker = Home::new();
    let neighbour = Home::new();
    let plain = Home::new();
    let _ = pair(&asker, "");
    let theirs = pair(&neighbour, "");
    let locked = neighbour.worker("");
    let open = plain.worker("");
    for (home, worker, trouble) in [
        (&asker, &locked, "wrong_code"),
        (&asker, &open, "wrong_code"),
        (&plain, &locked, "needs_code"),
    ] {
        assert_eq!(
            home.json(&format!("status --worker {}", worker.address))["workers"][0]["trouble"],
            trouble
        );
    }
    asker
        .run(&format!(
            "solve BOARD --disc 4 --threads 0 --worker {} --worker {}",
            locked.address, open.address
        ))
        .assert_fails(1, "wrong code");
    assert_eq!(locked.metric("tasks_total") + open.metric("tasks_total"), 0);

    let mut with_their_code = asker.command(&format!("status --json --worker {}", locked.address));
    assert_eq!(
        feed(with_their_code.env("DROP7_CODE", theirs), "").json()["workers"][0]["threads"],
        1
    );
}

#[test]
fn a_mistyped_code_and_an_unwritable_folder_are_named() {
    let home = Home::new();
    let ran = home.run("worker --code AAAA-BBBB");
    ran.assert_fails(2, "mistyped");
    assert!(!ran.err.contains("AAAA"));
    std::fs::write(home.path("file"), "").unwrap();
    feed(
        home.command("pair")
            .env("DROP7_CONFIG_DIR", home.path("file/inside")),
        "",
    )
    .assert_fails(1, "cannot store the join code");
    assert!(home.run("status").out.contains("drop7 pair"));
}
