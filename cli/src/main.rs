//! The `drop7` command: flags, logs and terminal output.

mod adb;
mod background;
mod commands;
mod config;
mod failure;
mod flags;
mod help;
mod hint;
mod input;
mod interrupt;
mod invitation;
mod logs;
mod output;
mod table;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

// musl's own allocator hands memory back so eagerly that some searches take twice as long.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The fastest and strongest Drop7 adviser.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  drop7 solve '..55.../.1*266./*XXX***/XXXXXXX' --disc 4"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    logs: logs::LogFlags,
}

fn run(command: &commands::Command) -> anyhow::Result<()> {
    // A signal is how a server is meant to end.
    if command.is_server() {
        return command.run();
    }
    interrupt::exit_on_sigterm()?;
    match command.run() {
        ended if !interrupt::is_terminated() => ended,
        Ok(()) => Err(failure::Terminated.into()),
        Err(error) => Err(error.context(failure::Terminated)),
    }
}

fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    cli.logs.start(&cli.command);
    let ended = run(&cli.command);
    if let Err(error) = &ended {
        cli.logs.report(error);
    }
    background::flush();
    ended.map_or_else(
        |error| failure::exit_code(&error).into(),
        |()| ExitCode::SUCCESS,
    )
}
