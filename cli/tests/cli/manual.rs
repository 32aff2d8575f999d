use crate::harness::Home;

/// Follows the list of commands in a help page down to each command's own.
fn assert_examples(home: &Home, command: &str) -> usize {
    let help = home.run(&format!("{command} --help")).out;
    assert!(help.contains("Example"), "{command}");
    let groups = help
        .split("\n\n")
        .filter(|group| group.starts_with("Commands"));
    let listed = groups.flat_map(|group| group.lines().skip(1));
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    1 + names
        .filter(|&name| name != "help")
        .map(|name| assert_examples(home, &format!("{command} {name}")))
        .sum::<usize>()
}

#[test]
fn every_help_page_has_an_example() {
    assert!(assert_examples(&Home::new(), "") > 20);
}

#[test]
fn completions_and_man_pages_cover_the_flags() {
    let home = Home::new();
    assert!(home.run("completions bash").out.contains("--drops-left"));
    assert!(home.run("man solve").out.contains("drops\\-left"));
}

#[test]
fn the_readmes_solve_commands_run() {
    let readme =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../README.md")).unwrap();
    let commands = readme.lines().filter_map(|line| {
        line.strip_prefix("cargo run --release -- ")
            .or(line.strip_prefix("drop7 "))
    });
    let solves: Vec<&str> = commands
        .filter(|line| line.starts_with("solve '"))
        // The trials run those that need workers, or take long without.
        .filter(|line| !line.contains("--worker") && !line.contains("--exact"))
        .collect();
    assert!(!solves.is_empty());
    for line in solves {
        assert!(
            Home::new()
                .run(&line.split(" #").next().unwrap().replace('\'', ""))
                .out
                .contains("Best column"),
            "{line}"
        );
    }
}
