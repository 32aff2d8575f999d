use crate::harness::{BOARD, ENDLESS, Home, feed};

#[test]
fn the_answer_draws_the_board_lists_the_columns_and_names_the_best() {
    let ran = Home::new().run("solve BOARD --disc 4 --objective average --depth 2 --exact");
    assert!(
        ran.out.contains("  . 1 * 2 6 6 .\n")
            && ran.out.contains("Game over")
            && ran.out.contains("Best column: ")
    );
    assert_eq!(ran.out.matches('%').count(), 7);
    assert!(ran.out.contains("exact over 343 sequences") && !ran.err.contains('\u{1b}'));
}

#[test]
fn game_shows_each_gap_with_its_error_and_no_risk_where_there_is_none() {
    let out = Home::new()
        .run("solve BOARD --disc 4 --drops-left 5 --depth 3")
        .out;
    assert_eq!(out.matches(" ± ").count(), 7, "{out}");
    assert!(!out.contains('%') && !out.contains("Game over") && !out.contains("drops left are"));
    let doomed = "X....../X....../X....../X....../XX.4.../XXXXXXX";
    let out = Home::new()
        .run(&format!("solve {doomed} --disc 5 --drops-left 1 --depth 1"))
        .out;
    assert!(out.contains("100.00%"), "{out}");
}

#[test]
fn without_the_drops_left_each_value_is_advised_on() {
    let home = Home::new();
    let line = "solve 0000000000000000110000099600009810001888408888889 --disc 6 --depth 2";
    let unsure = home.json(line);
    let each = unsure["by_drops_left"].as_array().unwrap();
    assert!(unsure["drops_left"] == 5 && unsure["drops_left_assumed"] == true && each.len() == 5);
    for (drops_left, advice) in (1..).zip(each) {
        let told = home.json(&format!("{line} --drops-left {drops_left}"));
        assert!(advice["drops_left"] == drops_left && advice["columns"] == told["columns"]);
        assert!(told["by_drops_left"].is_null() && told["drops_left_assumed"] == false);
    }
    assert_eq!(unsure["columns"], each[4]["columns"]);
    let depends = each
        .iter()
        .any(|advice| advice["best_column"] != unsure["best_column"]);
    assert!(depends && unsure["depends_on_drops_left"] == true);
    assert!(
        home.run(line)
            .out
            .contains("The best column depends on the drops left")
    );

    let forced = format!("solve {} --disc 3 --depth 1", "XXXXXX./".repeat(7));
    assert!(
        home.run(&forced)
            .out
            .contains("does not depend on the drops left")
    );
    assert_eq!(
        home.json(&format!("{forced} --mode normal"))["by_drops_left"][7]["to"],
        30
    );
}

#[test]
#[cfg(unix)]
fn ctrl_c_in_a_race_gives_the_answer_so_far_with_its_errors() {
    let solve = Home::new().spawn("solve BOARD --disc 4 --time 1h --json");
    while solve.log("searching")["rollouts"].as_u64() < Some(1) {}
    solve.signal("INT");
    let answer = solve.finish().json();
    assert!(answer["interrupted"] == true && answer["rollouts"].as_u64() > Some(0));
    assert!(answer["columns"][0]["std_error"].as_f64() > Some(0.0));
    assert_eq!(answer["by_drops_left"].as_array().unwrap().len(), 5);
}

#[test]
fn a_file_standard_input_and_the_argument_give_one_answer() {
    let home = Home::new();
    std::fs::write(home.path("board.txt"), BOARD.replace('/', "\r\n")).unwrap();
    let inline = home.json("solve BOARD --disc 4 --depth 2");
    assert_eq!(inline["objective"], "game");
    assert_eq!(
        home.json("solve board.txt --disc 4 --depth 2")["columns"],
        inline["columns"]
    );
    assert_eq!(
        feed(
            &mut home.command("solve - --disc 4 --depth 2 --json"),
            BOARD
        )
        .json()["columns"],
        inline["columns"]
    );
}

#[test]
fn threads_and_kernels_change_no_digit() {
    let home = Home::new();
    for search in [
        "--objective average --budget 65536",
        "--objective points --depth 3",
        "--depth 3",
    ] {
        let line = format!("solve BOARD --disc 4 --json {search} --threads");
        let scalar = feed(
            home.command(&format!("{line} 1"))
                .env("DROP7_SIMD", "scalar"),
            "",
        )
        .json();
        assert_eq!(
            home.run(&format!("{line} 2")).json()["columns"],
            scalar["columns"],
            "{search}"
        );
    }
}

#[test]
fn a_full_column_has_no_value_and_the_depth_defaults_to_the_drops_left() {
    let board = "X....../".repeat(7);
    let answer = Home::new().json(&format!(
        "solve {board} --disc 3 --drops-left 2 --objective points"
    ));
    assert!(answer["columns"][0]["value"].is_null() && answer["columns"][0]["game_over"].is_null());
    assert_eq!(
        (&answer["depth"], &answer["columns"][1]["game_over"]),
        (&2.into(), &1.0.into())
    );
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let home = Home::new();
    std::fs::write(home.path("huge.txt"), vec![b'.'; 65_537]).unwrap();
    for (arguments, message) in [
        (
            "..55.../.1*2q6./*XXX***/XXXXXXX --disc 4",
            "row 2, column 5",
        ),
        (&format!("{} --disc 4", "8".repeat(49)), "the game is over"),
        ("missing.txt --disc 4", "there is no file"),
        ("huge.txt --disc 4", "too large"),
        ("BOARD --disc 8", "1 to 7"),
        ("BOARD --disc gray", "never deals"),
        ("BOARD --disc 4 --drops-left 6", "from 1 to 5"),
        ("BOARD --disc 4 --depth 13", "from 1 to 12"),
        ("BOARD --disc 4 --time 25h", "up to 24h"),
        (
            "BOARD --disc 4 --mode normal --gray-chance NaN",
            "from 0 to 1",
        ),
        ("BOARD --disc 4 --network huge.txt", "not a drop7 network"),
        ("BOARD --disc 4 --worker a/b", "HOST:PORT"),
    ] {
        home.run(&format!("solve {arguments}"))
            .assert_fails(2, message);
    }
    feed(
        home.command("solve BOARD --disc 4")
            .env("DROP7_SIMD", "mmx"),
        "",
    )
    .assert_fails(2, "choose from scalar");
}

#[test]
fn a_time_limit_ends_a_search_and_depth_1_always_completes() {
    let home = Home::new();
    assert!(home.json(&format!("{ENDLESS} --time 200ms"))["depth"].as_u64() < Some(9));
    assert_eq!(home.json("solve BOARD --disc 4 --time 0ms")["depth"], 1);
    assert_eq!(
        home.json("solve BOARD --disc 4 --objective points --depth 2 --time 1h")["depth"],
        2
    );
}

#[test]
fn quiet_logs_nothing_and_json_logs_are_json() {
    let home = Home::new();
    assert_eq!(home.run("solve BOARD --disc 4 --depth 2 -q").err, "");
    let logs = home.run("solve BOARD --disc 4 --depth 2 -v --log-json").err;
    assert!(
        logs.lines().count() > 3
            && logs
                .lines()
                .all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok())
    );
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_last_completed_depth() {
    let solve = Home::new().spawn(&format!("{ENDLESS} --json"));
    solve.log("searching");
    solve.signal("INT");
    let answer = solve.finish().json();
    assert!(answer["interrupted"] == true && (2..9).contains(&answer["depth"].as_u64().unwrap()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_message_and_no_panic() {
    let full = std::fs::File::create("/dev/full").unwrap();
    feed(
        Home::new()
            .command("solve BOARD --disc 4 --depth 1")
            .stdout(full),
        "",
    )
    .assert_fails(1, "cannot write the result");
}

#[test]
fn d7p_serves_the_line_after_a_bad_one_and_counts_columns_from_0() {
    let only_the_last_is_open = "8888880".repeat(7);
    let lines = format!(
        "go\nposition board {only_the_last_is_open} next 3 rise 5\nfly\ngo\n{}\ngo\nd7p\nisready\nquit\ngo\n",
        "x".repeat(5000)
    );
    let out = feed(&mut Home::new().command("d7p --depth 2"), &lines).out;
    let first_words: Vec<&str> = out
        .lines()
        .map(|line| {
            if line.starts_with('b') {
                line
            } else {
                line.split(' ').next().unwrap()
            }
        })
        .collect();
    assert_eq!(
        first_words,
        [
            "bestmove none",
            "info",
            "bestmove 6",
            "info",
            "bestmove none",
            "id",
            "id",
            "id",
            "d7pok",
            "readyok"
        ]
    );
}

#[test]
fn d7p_gives_drop7_benchs_bridge_one_column_from_0() {
    let home = Home::new();
    let ask = |board: &str, rest| home.run(&format!("d7p --depth 2 --board {board} {rest}"));
    let only_the_last_is_open = "8888880".repeat(7);
    assert_eq!(ask(&only_the_last_is_open, "--next 3 --rise 5").out, "6\n");
    assert_eq!(ask(&"8".repeat(49), "--next 3 --rise 5").out, "none\n");

    let board = "0000000000000000000000055000019266098889998888888";
    let solved = home.json(&format!("solve {board} --disc 4 --drops-left 2 --depth 2"));
    let column = solved["best_column"].as_u64().unwrap() - 1;
    assert_eq!(ask(board, "--next 4 --rise 2").out, format!("{column}\n"));
    ask(board, "--next 4 --rise 6").assert_fails(2, "from 1 to 5");
    ask(board, "--next 4").assert_fails(2, "--rise");
}
