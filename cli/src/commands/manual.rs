//! `drop7 completions` and `drop7 man`

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man as Page;

use crate::Cli;
use crate::failure::bad_input;
use crate::output::print;

/// Print a shell's completion script
#[derive(Args)]
#[command(
    after_help = "Example:\n  drop7 completions bash > ~/.local/share/bash-completion/completions/drop7"
)]
pub(crate) struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "drop7", &mut script);
        print(String::from_utf8(script)?)
    }
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 man solve | man -l -")]
pub(crate) struct Man {
    /// The command whose page to print [default: drop7's own]
    command: Vec<String>,
}

impl Man {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut root = Cli::command();
        root.build();
        let command = self
            .command
            .iter()
            .try_fold(&root, Command::find_subcommand)
            .ok_or_else(|| bad_input("there is no such command; see `drop7 --help`"))?;
        let mut page = Vec::new();
        Page::new(command.clone()).render(&mut page)?;
        print(String::from_utf8(page)?)
    }
}
