//! The first page of help, which groups the commands by who needs them.

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    (
        "Commands for a player",
        &["solve", "serve", "play", "phone", "review", "plan", "site"],
    ),
    ("Commands for more machines", &["pair", "worker", "status"]),
    (
        "Commands for other puzzles",
        &["samegame", "brickpop", "crunch"],
    ),
    (
        "Commands for measuring and training",
        &["arena", "d7p", "train", "bench"],
    ),
    ("Commands for help", &["help", "completions", "man"]),
];

/// clap lists all commands under one heading, so each group is listed as if it were a program's all.
pub(crate) fn grouped(program: Command) -> Command {
    let header = *program.get_styles().get_header();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n\n");
    for (heading, names) in GROUPS {
        let summary = |(order, &name): (usize, &&'static str)| {
            let about = program
                .find_subcommand(name)
                .and_then(Command::get_about)
                .cloned();
            Command::new(name)
                .display_order(order)
                .about(about.unwrap_or("Print the help of a command".into()))
        };
        let mut group = Command::new("group")
            .disable_help_subcommand(true)
            .help_template("{subcommands}")
            .subcommands(names.iter().enumerate().map(summary));
        template += &format!(
            "{header}{heading}:{header:#}\n{}\n",
            group.render_help().ansi()
        );
    }
    program.help_template(format!(
        "{template}{header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_a_group() {
        let mut program = crate::Cli::command();
        program.build();
        let grouped = GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
        let all = program.get_subcommands().map(Command::get_name);
        assert_eq!(BTreeSet::from_iter(grouped), BTreeSet::from_iter(all));
    }
}
