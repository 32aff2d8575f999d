//! `drop7 phone`

mod screen;

use std::path::{Path, PathBuf};

use clap::Args;
use drop7_coordinator::{Cluster, Stop};
use drop7_core::Mode;
use drop7_jobs::planner::Plan;
use drop7_session::library::{Library, SavedGame, Slot};
use drop7_session::screen::Shown;
use drop7_session::{News, Session, column_by_mode};
use drop7_storage::{Claim, Document};
use screen::PhoneScreen;
use tracing::warn;

use super::solve::text::drawing;
use crate::adb::Phone;
use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags, named_file};
use crate::hint::Coach;
use crate::output::{grouped, print};
use crate::{config, interrupt};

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
    #[arg(long, value_name = "FILE", value_parser = named_file())]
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
        let library = config::library()?;
        let path = self
            .save
            .clone()
            .unwrap_or_else(|| library.path_of(Slot::Phone));
        let claim = Claim::take(&path, SavedGame::IS_PRIVATE)?;
        SavedGame::load_to_replace(&path)?;
        let phone = self.device.connect()?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;

        loop {
            let (mut screen, shown) = PhoneScreen::open(&phone, &stop)?;
            let mut game = self.take_up(&shown, &path, &library)?;
            let ended = self.follow(&mut screen, &mut game, &cluster, &claim, &stop);
            let view = game.session.view()?;
            let ending = match ended {
                Ok(News::NewGame) => "Another game has begun",
                Ok(News::Gone) => "The board has gone, and the game is probably over",
                Ok(_) => "Game over",
                Err(_) => "Stopped",
            };
            let score = grouped(view.score as f64, 0);
            print(format!(
                "{ending}: {score} points in {} moves. Saved in {path:?}.",
                view.moves
            ))?;
            let follows_next_game =
                matches!(ended, Ok(News::NewGame)) && self.save.is_none() && !self.play;
            if !follows_next_game {
                return if stop.is_raised() {
                    Ok(())
                } else {
                    ended.map(drop)
                };
            }
        }
    }

    /// The game that is `shown`: the one saved in `path`, or else a new one, which may not write over it.
    fn take_up(&self, shown: &Shown, path: &Path, library: &Library) -> anyhow::Result<SavedGame> {
        if shown.pips.is_none() {
            warn!("the drops left cannot be read, so they are counted from the first rise");
        }
        let saved = path.is_file().then(|| SavedGame::load(path).ok()).flatten();
        let played = saved.as_ref().filter(|saved| saved.has_moves());
        if let Some(game) = played.filter(|game| game.session.suits(&self.rules.given()))
            && let Ok(seen) = shown.sighting(game.session.mode())
            && let Some(resumed) = game.session.resumed(&seen)
        {
            self.rules.rules_or(Some(resumed.mode()))?;
            print(format!("Resuming the game in {path:?}."))?;
            return Ok(game.clone().continued_as(resumed));
        }
        let given = shown.complete(self.rules.given());
        let rules = self.rules.rules_or(given.mode)?;
        let mut session = Session::begun_at(
            &shown.sighting(rules.mode())?,
            rules,
            Plan::best().columns(),
        )?;
        if given.is_mode_assumed && shown.pips.is_some() {
            session.assume_mode();
        }
        library.pass_on_corrections(&mut session);
        if self.save.is_some() && played.is_some() {
            return Err(bad_input(format!(
                "{path:?} holds another game; choose another name"
            )));
        }
        if let Some(kept) = library.shelve(path)? {
            print(format!("The last game is now in {kept:?}."))?;
        }
        Ok(session.into())
    }

    /// Returns the news that ended the game, or its record.
    fn follow(
        &self,
        screen: &mut PhoneScreen<'_>,
        game: &mut SavedGame,
        cluster: &Cluster,
        claim: &Claim,
        stop: &Stop,
    ) -> anyhow::Result<News> {
        let settings = self.search.settings(Some(game.session.mode()))?;
        let mut coach = Coach::new(cluster, settings);
        let mut news = News::Jumped;
        loop {
            game.save_claimed(claim)?;
            let session = &mut game.session;
            let view = session.view()?;
            let is_followed = !matches!(news, News::NewGame | News::Gone);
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
                anyhow::bail!("stopped");
            }
            let mut choice = column.to_string();
            if session.is_mode_assumed() && self.rules.mode.is_none() {
                let other = if self.play {
                    None
                } else {
                    coach.other_mode(&position, stop)?
                };
                choice = column_by_mode(column, session.mode(), other);
            }
            let verb = if self.play { "playing" } else { "play" };
            let score = grouped(view.score as f64, 0);
            print(format!(
                "Move {}, score {score}, disc {}: {verb} column {choice}",
                view.moves + 1,
                position.disc()
            ))?;
            news = if self.play {
                screen.play(session, column)?
            } else {
                screen.watch(session, column)?
            };
        }
    }
}
