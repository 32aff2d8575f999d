//! `drop7 phone`

use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Cluster, Stop};
use drop7_core::Mode;
use drop7_jobs::planner::Plan;
use drop7_session::Session;
use drop7_session::follower::{FollowError, Follower, News, Start};
use drop7_storage::{Claim, Document};
use tracing::warn;

use super::solve::text::drawing;
use crate::adb::Phone;
use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags};
use crate::hint::Coach;
use crate::library::SavedGame;
use crate::output::{grouped, print};
use crate::{config, interrupt, library};

/// Advise on the game on an Android phone or emulator, or play it
#[derive(Args)]
#[command(
    after_help = "It needs adb, and USB debugging on the phone. Start a game there first.
Run again in the middle of a game, it resumes. Earlier games go to `games` in the settings folder.

Examples:
  drop7 phone
  drop7 phone --play --time 2s
  drop7 phone --play --mode sequence"
)]
pub(crate) struct PhoneCommand {
    /// Tap the columns, instead of only naming them
    #[arg(long)]
    play: bool,
    #[command(flatten)]
    device: DeviceFlags,
    /// Keep the game in this file, for `drop7 review`, and resume from it [default: phone.json in the settings folder]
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
        Ok(Phone::connect(
            self.serial.as_deref().filter(|serial| !serial.is_empty()),
        )?)
    }
}

impl PhoneCommand {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        self.search.settings(self.rules.mode)?;
        // With no --mode, the screen may yet show one that has grays.
        self.rules.rules_or(Some(Mode::Normal))?;
        if self.rules.mode == Some(Mode::Sequence) {
            self.search.refuse_all_but_time()?;
            if self.rules.gray_chance.is_some() {
                return Err(bad_input(
                    "the app's Sequence deal is fixed; leave out --gray-chance",
                ));
            }
        }
        let path = self
            .save
            .clone()
            .map_or_else(|| config::path("phone.json"), Ok)?;
        let claim = Claim::take(&path, SavedGame::IS_PRIVATE)?;
        SavedGame::load_to_replace(&path)?;
        let phone = self.device.connect()?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        let plan = Plan::best();
        let is_stopped = || stop.is_raised();
        loop {
            let saved = path
                .is_file()
                .then(|| SavedGame::load(&path).ok())
                .flatten()
                .map(|saved| saved.0);
            let RulesFlags { mode, gray_chance } = self.rules;
            let start = Start {
                mode,
                gray_chance,
                saved: saved.as_ref(),
                plan: plan.columns(),
            };
            let mut follower = Follower::new(&phone, &start, &is_stopped)?;
            self.rules.rules_or(Some(follower.session().mode()))?;
            self.make_room(&follower, saved.as_ref(), &claim)?;
            let ended = self.follow(&mut follower, &cluster, &claim, &stop);
            let view = follower.session().view()?;
            let ending = match ended {
                Ok(News::AnotherGame) => "Another game has begun",
                Ok(News::Gone) => "The board has gone, and the game is probably over",
                Ok(_) => "Game over",
                Err(_) => "Stopped",
            };
            let score = grouped(view.score as f64, 0);
            print(format!(
                "{ending}: {score} points in {} moves. Saved in {path:?}.",
                view.moves
            ))?;
            match ended {
                Ok(News::AnotherGame) if self.save.is_none() && !self.play => {}
                ended => {
                    return if stop.is_raised() {
                        Ok(())
                    } else {
                        ended.map(drop)
                    };
                }
            }
        }
    }

    /// Keeps the `saved` game from being written over, unless it is the one on the screen.
    fn make_room(
        &self,
        follower: &Follower<'_>,
        saved: Option<&Session>,
        claim: &Claim,
    ) -> anyhow::Result<()> {
        if !follower.sees_clock() {
            warn!("the drops left cannot be read, so they are counted from the first rise");
        }
        let path = claim.path();
        if follower.is_resumed() {
            return print(format!("Resuming the game in {path:?}."));
        }
        if self.save.is_some() && saved.is_some_and(|saved| !saved.columns().is_empty()) {
            return Err(bad_input(format!(
                "{path:?} holds another game; choose another name"
            )));
        }
        library::shelve(path)?.map_or(Ok(()), |kept| {
            print(format!("The last game is now in {kept:?}."))
        })
    }

    /// Returns the news that ended the game, or its record.
    fn follow(
        &self,
        follower: &mut Follower<'_>,
        cluster: &Cluster,
        claim: &Claim,
        stop: &Stop,
    ) -> anyhow::Result<News> {
        let settings = self.search.settings(Some(follower.session().mode()))?;
        let mut coach = Coach::new(cluster, settings);
        let mut news = News::Jumped;
        loop {
            let session = follower.session();
            let view = follower.session().view()?;
            SavedGame(session.clone()).save_claimed(claim)?;
            let is_followed = !matches!(news, News::AnotherGame | News::Gone);
            let Some(position) = view.position().filter(|_| is_followed) else {
                return Ok(news);
            };
            if news == News::Jumped {
                print(drawing(&position))?;
            }
            if news == News::Corrected {
                let learned = Vec::from_iter(session.corrections().iter().map(ToString::to_string));
                print(format!(
                    "The app's deal differs from the recorded one: {}. Planning again.",
                    learned.join(", ")
                ))?;
            }
            let column = coach.choose(session, stop, &|_| {})?;
            if stop.is_raised() {
                return Err(FollowError::Stopped.into());
            }
            let verb = if self.play { "playing" } else { "play" };
            let score = grouped(view.score as f64, 0);
            print(format!(
                "Move {}, score {score}, disc {}: {verb} column {column}",
                view.moves + 1,
                position.disc()
            ))?;
            news = if self.play {
                follower.play(column)?
            } else {
                follower.watch(column)?
            };
        }
    }
}
