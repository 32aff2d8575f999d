//! `drop7 play`

mod controls;
mod endings;
mod hints;
mod screen;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use controls::{Action, Controls};
use drop7_core::{Mode, Opening};
use drop7_session::library::{SavedGame, Slot};
use drop7_session::{Input, Session};
use drop7_storage::{Claim, Document};
use endings::Endings;
use hints::Hints;

use crate::config;
use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags, named_file};
use crate::input::read_board;
use crate::output::{grouped, print};
use crate::terminal::{Key, Terminal};

const FRAME: Duration = Duration::from_millis(140);

/// Play in the terminal, or follow a game on a phone
#[derive(Args)]
#[command(
    after_help = "The game is saved after every key, and the same command resumes it.
A game that another replaces goes to `games` in the settings folder.

Examples:
  drop7 play --seed 7
  drop7 play --mode sequence
  drop7 play --follow '..55.../.1*266./*XXX***/XXXXXXX'"
)]
pub(crate) struct Play {
    /// Follow a game that is played elsewhere, from this board if one is given
    #[arg(long, value_name = "BOARD", conflicts_with = "seed")]
    follow: Option<Option<String>>,
    /// Deal this game [default: the saved game, or else a random one, or the app's own Sequence]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How a new game starts: grays, or scattered numbers as in the app [default: grays]
    #[arg(long, conflicts_with = "follow")]
    opening: Option<Opening>,
    /// Start afresh instead of resuming
    #[arg(long)]
    new: bool,
    /// Keep the game here [default: in the settings folder, one for each mode]
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl Play {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let library = config::library()?;
        let start = self.start()?;
        let slot = match self.follow {
            Some(_) => Slot::Followed(start.mode()),
            None => Slot::Dealt(start.mode()),
        };
        let path = self.save.clone().unwrap_or_else(|| library.path_of(slot));
        let claim = Claim::take(&path, SavedGame::IS_PRIVATE)?;
        let resumed = self.resume(&path, &start)?;
        let is_new = resumed.is_none();
        let mut saved = resumed.unwrap_or(start.into());
        let mut session = saved.session.clone();
        library.pass_on_corrections(&mut session);
        if session.has_real_deal() {
            self.search.refuse_all_but_time()?;
        }
        let mut hints = Hints::new(
            &self.cluster.start()?,
            self.search.settings(Some(session.mode()))?,
        );
        let mut terminal = Terminal::open()?;
        let mut shelved = if is_new { library.shelve(&path)? } else { None };
        let mut controls = Controls::new(session.seed().is_none());
        controls.wants_hints |= session.has_real_deal();
        if session.is_mode_assumed() {
            controls.notice =
                "The picture was taken for Hardcore. For Normal, give --mode normal.".into();
        }
        let view = 'game: loop {
            saved = saved.continued_as(session.clone());
            saved.save_claimed(&claim)?;
            let mut view = session.view()?;
            controls.endings = Endings::of(&view);
            let action = loop {
                hints.ask(view.position().filter(|_| controls.wants_hints), &session);
                terminal.draw(screen::draw(&session, &view, &controls, hints.latest()?))?;
                match terminal.key()? {
                    Key::Quit => break 'game view,
                    Key::Nothing => {}
                    Key::Pressed(key) => {
                        if let Some(action) = controls.press(key, &view) {
                            break action;
                        }
                    }
                }
            };
            match action {
                Action::Undo => session.undo(),
                Action::NewGame => {
                    shelved = library.shelve(&path)?.or(shelved);
                    session.restart(random_seed());
                    if self.deals_real_sequence() && !session.has_real_deal() {
                        session = Session::real_sequence();
                    }
                    library.pass_on_corrections(&mut session);
                    saved = session.clone().into();
                }
                Action::Settle(grid) => {
                    if let Err(error) = session.settle(&grid) {
                        controls.notice = error.to_string();
                    }
                }
                Action::Enter(input) => match session.enter(input) {
                    Err(error) => controls.notice = error.to_string(),
                    Ok(steps) => {
                        // A drop that can end in one way, with nothing to read, needs no question.
                        if let Some(grid) =
                            Endings::of(&session.view()?).and_then(|own| own.settled())
                        {
                            session.settle(&grid)?;
                        }
                        for step in steps {
                            view.grid = step.grid;
                            terminal.draw(screen::draw_step(&session, &view, &step))?;
                            terminal.pause(FRAME)?;
                        }
                    }
                },
            }
        };
        drop(terminal);
        if let Some(shelved) = shelved {
            print(format!("The game before is in {shelved:?}."))?;
        }
        print(format!(
            "Score {} after {} moves. Saved in {path:?}.",
            grouped(view.score as f64, 0),
            view.moves
        ))
    }

    fn deals_real_sequence(&self) -> bool {
        let is_plain = self.follow.is_none() && self.seed.is_none() && self.opening.is_none();
        is_plain && self.rules.gray_chance.is_none() && self.rules.mode == Some(Mode::Sequence)
    }

    /// The game that the flags describe, before its first move.
    fn start(&self) -> anyhow::Result<Session> {
        if self.deals_real_sequence() {
            return Ok(Session::real_sequence());
        }
        let pictured = self
            .follow
            .as_ref()
            .and_then(Option::as_deref)
            .map(|board| read_board(board, self.rules.given()));
        let (board, given) = pictured.transpose()?.unzip();
        let given = given.unwrap_or_default();
        let rules = self.rules.rules_or(given.mode)?;
        let seed = self
            .follow
            .is_none()
            .then(|| self.seed.unwrap_or_else(random_seed));
        let mut start = Session::new(rules, seed, self.opening.unwrap_or_default());
        if given.is_mode_assumed && given.drops_left.is_some() {
            start.assume_mode();
        }
        let inputs = [
            board.map(|board| Input::Board(*board.grid())),
            given.level.map(|level| Input::Clock {
                level,
                drops_left: given.drops_left,
            }),
            given.disc.map(Input::Disc),
        ];
        for input in inputs.into_iter().flatten() {
            start.enter(input).map_err(bad_input)?;
        }
        Ok(start)
    }

    /// The saved game, unless the flags ask for another.
    fn resume(&self, path: &Path, start: &Session) -> anyhow::Result<Option<SavedGame>> {
        if self.new {
            if self.save.is_some() {
                SavedGame::load_to_replace(path)?;
            }
            return Ok(None);
        }
        let unusable =
            |error: &dyn std::error::Error| bad_input(format!("{error}; --new starts afresh"));
        let Some(game) = SavedGame::load_if_present(path).map_err(|error| unusable(&error))? else {
            return Ok(None);
        };
        let saved = &game.session;
        let suits = if self.follow.is_none() && self.seed.is_none() {
            self.opening
                .is_none_or(|opening| opening == saved.opening())
                && saved.suits(&self.rules.given())
        } else {
            saved.continues(start)
        };
        if suits {
            saved.view().map_err(|error| unusable(&error))?;
            return Ok(Some(game));
        }
        // The settings folder has a slot for the latest game, but a named file is the user's own.
        match self.save {
            Some(_) => Err(bad_input(format!(
                "{path:?} holds another game; --new starts yours there, and keeps that one in the library"
            ))),
            None => Ok(None),
        }
    }
}

/// Short enough to tell a friend.
fn random_seed() -> u64 {
    fastrand::u64(1..1_000_000)
}
