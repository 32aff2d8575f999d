//! `drop7 play`

mod controls;
mod endings;
mod hints;
mod screen;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use drop7_core::{Mode, Opening};
use drop7_session::{Input, Session};
use drop7_storage::{Claim, Document};

use crate::config;
use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags};
use crate::input::read_board;
use crate::output::{grouped, print};
use crate::terminal::{Key, Terminal};
use controls::{Action, Controls};
use endings::Endings;
use hints::Hints;

const FRAME: Duration = Duration::from_millis(140);

/// Play in the terminal, or follow a game on a phone
#[derive(Args)]
#[command(after_help = "The game is saved after every key, and the same command resumes it.

Examples:
  drop7 play --seed 7
  drop7 play --mode sequence
  drop7 play --follow '..55.../.1*266./*XXX***/XXXXXXX'")]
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
    #[arg(long, value_name = "FILE")]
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
        let kind = if self.follow.is_some() { "followed" } else { "game" };
        let name = format!("{kind}-{}.json", self.rules.rules()?.mode());
        let path = self.save.clone().map_or_else(|| config::path(&name), Ok)?;
        let claim = Claim::take(&path, Session::IS_PRIVATE)?;
        let mut session = self.open(&path)?;
        let start_is_real = self.deals_real_sequence();
        let mut hints =
            Hints::new(&self.cluster.start()?, self.search.settings(Some(session.mode()))?);
        let mut terminal = Terminal::open()?;
        session.save_claimed(&claim)?;
        let mut controls = Controls::new(session.seed().is_none());
        controls.wants_hints |= session.has_real_deal();
        let mut view = session.view()?;
        controls.endings = Endings::of(&view);
        loop {
            hints.ask(view.position().filter(|_| controls.wants_hints), &session);
            terminal.draw(screen::draw(&session, &view, &controls, hints.latest()?))?;
            let action = match terminal.key()? {
                Key::Quit => break,
                Key::Nothing => continue,
                Key::Pressed(key) => controls.press(key, &view),
            };
            match action {
                Action::Nothing => continue,
                Action::Undo => session.undo(),
                Action::NewGame if start_is_real => session = Session::real_sequence(),
                Action::NewGame => session.restart(random_seed()),
                Action::Settle(grid) => {
                    controls.notice = session
                        .settle(&grid)
                        .err()
                        .map(|error| error.to_string())
                        .unwrap_or_default();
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
            session.save_claimed(&claim)?;
            view = session.view()?;
            controls.endings = Endings::of(&view);
        }
        drop(terminal);
        print(format!(
            "Score {} after {} moves. Saved in {path:?}.",
            grouped(view.score as f64, 0),
            view.moves
        ))
    }

    fn deals_real_sequence(&self) -> bool {
        let is_plain = self.follow.is_none() && self.seed.is_none() && self.opening.is_none();
        is_plain && self.rules.mode == Some(Mode::Sequence)
    }

    fn open(&self, path: &Path) -> anyhow::Result<Session> {
        let seed = self.follow.is_none().then(|| self.seed.unwrap_or_else(random_seed));
        let mut start = Session::new(self.rules.rules()?, seed, self.opening.unwrap_or_default());
        if self.deals_real_sequence() {
            start = Session::real_sequence();
        }
        if let Some(Some(board)) = &self.follow {
            start.enter(Input::Board(*read_board(board)?.0.grid()))?;
        }
        let takes_any = self.follow.is_none() && self.seed.is_none();
        if self.save.is_some() && self.new {
            Session::check_replaceable(path)?;
        }
        let unusable =
            |error: &dyn std::error::Error| bad_input(format!("{error}; --new starts afresh"));
        let saved = if self.new {
            None
        } else {
            Session::load_if_present(path).map_err(|error| unusable(&error))?
        };
        let suits = |saved: &Session| match takes_any {
            true => self.opening.is_none_or(|opening| opening == saved.opening()),
            false => saved.continues(&start),
        };
        match saved {
            // The settings folder has a slot for the latest game, but a named file is the user's own.
            Some(saved) if !suits(&saved) => match self.save {
                Some(_) => {
                    Err(bad_input(format!("{path:?} holds another game; --new replaces it")))
                }
                None => Ok(start),
            },
            Some(saved) => saved.view().map(|_| saved).map_err(|error| unusable(&error)),
            None => Ok(start),
        }
    }
}

/// Short enough to tell a friend.
fn random_seed() -> u64 {
    fastrand::u64(1..1_000_000)
}
