//! `drop7 phone`

use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Adviser, Stop};
use drop7_core::search::TimeManager;
use drop7_planner::{Guide, Plan};
use drop7_screen::{FollowError, Follower, News, Phone, Start};
use drop7_session::Session;
use drop7_storage::{Claim, Document};
use tracing::warn;

use super::solve::text::drawing;
use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags};
use crate::output::{grouped, print};
use crate::{config, interrupt};

/// Advise on the game on an Android phone or emulator, or play it
#[derive(Args)]
#[command(after_help = "It needs adb, and USB debugging on the phone. Start a game there first.

Examples:
  drop7 phone
  drop7 phone --play --time 2s
  drop7 phone --play --mode sequence")]
pub(crate) struct PhoneCommand {
    /// Tap the columns, instead of only naming them
    #[arg(long)]
    play: bool,
    #[command(flatten)]
    device: DeviceFlags,
    /// Keep the game in this new file, for `drop7 review` [default: phone.json in the settings folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Args)]
pub(crate) struct DeviceFlags {
    /// The device, as `adb devices` lists it [default: the only one]
    #[arg(long, value_name = "S", env = "ANDROID_SERIAL")]
    serial: Option<String>,
}

impl DeviceFlags {
    pub(super) fn connect(&self) -> anyhow::Result<Phone> {
        Ok(Phone::connect(self.serial.as_deref().filter(|serial| !serial.is_empty()))?)
    }
}

impl PhoneCommand {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        self.search.settings(self.rules.mode)?;
        let (gray_chance, plan) = (
            self.rules.gray_chance.unwrap_or(drop7_core::Rules::DEFAULT_GRAY_CHANCE),
            Plan::best(),
        );
        self.rules.rules()?;
        if let Some(path) = self.save.as_ref().filter(|path| path.is_file()) {
            return Err(bad_input(format!(
                "{path:?} exists; choose another name, or delete it first"
            )));
        }
        let (phone, stop) = (self.device.connect()?, interrupt::stop_flag()?);
        let (start, is_stopped) =
            (Start { mode: self.rules.mode, gray_chance, plan: plan.columns() }, || {
                stop.is_raised()
            });
        let mut follower = Follower::new(&phone, &start, &is_stopped)?;
        if !follower.sees_clock() {
            warn!("the drops left cannot be read, so they are counted from the first rise");
        }
        let path = self.save.clone().map_or_else(|| config::path("phone.json"), Ok)?;
        let claim = Claim::take(&path, Session::IS_PRIVATE)?;
        Session::check_replaceable(&path)?;
        let ended = self.follow(&mut follower, &claim, &stop);
        let (view, is_stopped) = (follower.session().view()?, stop.is_raised());
        let ending = if ended.is_ok() && !is_stopped { "Game over" } else { "Stopped" };
        let score = grouped(view.score as f64, 0);
        print(format!("{ending}: {score} points in {} moves. Saved in {path:?}.", view.moves))?;
        if is_stopped { Ok(()) } else { ended }
    }

    fn follow(
        &self,
        follower: &mut Follower<'_>,
        claim: &Claim,
        stop: &Stop,
    ) -> anyhow::Result<()> {
        let (cluster, settings) =
            (self.cluster.start()?, self.search.settings(Some(follower.session().mode()))?);
        let (mut adviser, mut guide) = (Adviser::new(&cluster), Guide::default());
        let (mut time, mut news) = (TimeManager::for_game(), News::Jumped);
        loop {
            let (session, view) = (follower.session(), follower.session().view()?);
            session.save_claimed(claim)?;
            let Some(position) = view.position() else { return Ok(()) };
            if news == News::Jumped {
                print(drawing(&position))?;
            }
            let column = if session.has_real_deal() {
                let plan = guide.plan_after(&session.columns(), settings.time, &cluster, stop)?;
                plan.columns()[view.moves as usize]
            } else {
                adviser
                    .solve_in_game(&position, &settings, &mut time, stop, &mut |_| {})?
                    .advice
                    .best_column
            };
            if stop.is_raised() {
                return Err(FollowError::Stopped.into());
            }
            let (verb, score) =
                (if self.play { "playing" } else { "play" }, grouped(view.score as f64, 0));
            print(format!(
                "Move {}, score {score}, disc {}: {verb} column {column}",
                view.moves + 1,
                position.disc()
            ))?;
            news = if self.play { follower.play(column)? } else { follower.watch(column)? };
        }
    }
}
