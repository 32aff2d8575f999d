//! One file a command.

mod arena;
mod bench;
mod brickpop;
mod crunch;
mod d7p;
mod long_search;
mod manual;
mod pair;
mod phone;
mod plan;
mod play;
mod review;
mod samegame;
mod serve;
mod site;
mod solve;
mod status;
mod tiles;
mod train;
mod worker;

use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Command {
    Solve(solve::Solve),
    Serve(serve::Serve),
    Site(site::Site),
    Play(play::Play),
    Plan(plan::PlanCommand),
    Phone(phone::PhoneCommand),
    Review(review::ReviewCommand),
    Worker(worker::Worker),
    Pair(pair::Pair),
    Status(status::Status),
    Arena(arena::Arena),
    Train(train::Train),
    Bench(bench::Bench),
    D7p(d7p::D7p),
    #[command(subcommand)]
    Samegame(samegame::SameGame),
    #[command(subcommand)]
    Brickpop(brickpop::BrickPop),
    #[command(subcommand)]
    Crunch(crunch::Crunch),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Site(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Plan(command) => command.run(),
            Self::Phone(command) => command.run(),
            Self::Review(command) => command.run(),
            Self::Worker(command) => command.run(),
            Self::Pair(command) => command.run(),
            Self::Status(command) => command.run(),
            Self::Arena(command) => command.run(),
            Self::Train(command) => command.run(),
            Self::Bench(command) => command.run(),
            Self::D7p(command) => command.run(),
            Self::Samegame(command) => command.run(),
            Self::Brickpop(command) => command.run(),
            Self::Crunch(command) => command.run(),
            Self::Completions(command) => command.run(),
            Self::Man(command) => command.run(),
        }
    }

    pub(crate) fn is_server(&self) -> bool {
        match self {
            Self::Worker(worker) => worker.serves(),
            _ => matches!(self, Self::Serve(_)),
        }
    }

    /// A log line would tear a full-screen game.
    pub(crate) fn owns_the_screen(&self) -> bool {
        matches!(self, Self::Play(_))
    }

    /// These run many searches, whose logs nobody wants unasked.
    pub(crate) fn is_quiet_by_default(&self) -> bool {
        matches!(
            self,
            Self::D7p(_) | Self::Bench(_) | Self::Phone(_) | Self::Review(_)
        )
    }
}
