//! Follows a game on a phone, and checks each board against the rules.

use std::time::{Duration, Instant};

use drop7_core::{BadRules, Column, Deal, Game, Grid, Mode, Opening, Rules, Sequence};
use drop7_session::{Input, InputError, Observation, Session, Sighting, likeliest_first};

use crate::{Phone, PhoneError, Reading, Unreadable};

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);
/// A screen that stays wrong for this long is not in mid-animation.
const PATIENCE: Duration = Duration::from_secs(4);
/// The same for one that keeps changing, as a long chain does.
const LONGEST_CHAIN: Duration = Duration::from_secs(60);
/// A look that is older than this is taken again before a tap.
const STALE: Duration = Duration::from_secs(1);

/// Why the game cannot be followed further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FollowError {
    /// The phone failed.
    #[error(transparent)]
    Phone(#[from] PhoneError),
    /// The screen is no game.
    #[error("the phone's screen does not show a game of Drop7: {0}")]
    NotAGame(Unreadable),
    /// The tap did nothing.
    #[error("a tap on column {0} changed nothing; check that the phone allows input over USB")]
    TapIgnored(Column),
    /// The first board cannot become the second.
    #[error("the screen is not what the rules allow: no such drop turns\n{0}\ninto\n{1}")]
    AgainstTheRules(Box<Grid>, Box<Grid>),
    /// A Sequence game is under way, and its hidden numbers cannot be told.
    #[error("the board is not one of the plan's; start a new Sequence game on the phone")]
    OffThePlan,
    /// The gray chance is wrong.
    #[error(transparent)]
    Rules(#[from] BadRules),
    /// What was read does not suit the mode.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The caller asked.
    #[error("stopped")]
    Stopped,
}

/// What is known before the first look.
pub struct Start<'a> {
    /// The mode, if it is not to be read from the screen.
    pub mode: Option<Mode>,
    /// The chance of a gray outside Hardcore.
    pub gray_chance: f64,
    /// Under Sequence, the plan that a game under way may have followed.
    pub plan: &'a [Column],
}

/// What happened on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// This column was played.
    Moved(Column),
    /// More happened than one drop explains, and the game goes on from the new board.
    Jumped,
    /// The game ended.
    GameOver,
}

/// A game on a phone.
pub struct Follower<'a> {
    screen: Screen<'a>,
    session: Session,
    /// The latest look that showed the present position, and when it was taken.
    latest: (Reading, Instant),
}

struct Screen<'a> {
    phone: &'a Phone,
    is_stopped: &'a dyn Fn() -> bool,
}

/// Whether two looks show the same game.
fn agree(first: &Reading, second: &Reading) -> bool {
    (first.grid, first.disc, first.pips) == (second.grid, second.disc, second.pips)
}

impl Screen<'_> {
    fn read(file: &[u8]) -> Result<Reading, Unreadable> {
        let reading = Reading::new(file, &[])?;
        reading.board().and(reading.disc.ok_or(Unreadable::NoDisc)).map(|_| reading)
    }

    /// Offers `take` each position that two looks in a row show, until it takes one. If the screen
    /// comes to rest first, returns the last look.
    fn wait<T>(
        &self,
        mut take: impl FnMut(&Reading) -> Result<Option<T>, FollowError>,
    ) -> Result<Result<T, Result<Reading, Unreadable>>, FollowError> {
        let (began, mut file) = (Instant::now(), self.phone.screenshot()?);
        let (mut look, mut changed) = (Self::read(&file), began);
        while changed.elapsed() < PATIENCE && began.elapsed() < LONGEST_CHAIN {
            if (self.is_stopped)() {
                return Err(FollowError::Stopped);
            }
            std::thread::sleep(BETWEEN_LOOKS);
            let (next, mut is_steady) = (self.phone.screenshot()?, true);
            if next != file {
                let before = std::mem::replace(&mut look, Self::read(&next));
                is_steady = matches!((&before, &look), (Ok(before), Ok(now)) if agree(before, now));
                // A clock or a background may move while the game does not.
                (file, changed) = (next, if is_steady { changed } else { Instant::now() });
            }
            if let Some(taken) =
                look.as_ref().ok().filter(|_| is_steady).map(&mut take).transpose()?.flatten()
            {
                return Ok(Ok(taken));
            }
        }
        Ok(Err(look))
    }
}

fn sighting(reading: &Reading, mode: Mode) -> Result<Sighting, FollowError> {
    let board = reading.board().map_err(FollowError::NotAGame)?;
    let disc = reading.disc.ok_or(FollowError::NotAGame(Unreadable::NoDisc))?;
    Ok(Sighting { board, disc, clock: reading.clock(mode) })
}

/// The real Sequence game, played along `plan` to where it looks like `seen`.
fn resumed(seen: &Sighting, plan: &[Column]) -> Result<Session, FollowError> {
    let mut game = Game::new(Mode::Sequence.into(), Deal::Known(Sequence::real()));
    for (played, &column) in plan.iter().enumerate() {
        let is_seen = game.position().is_some_and(|own| {
            let is_on_time =
                seen.clock.is_none_or(|clock| clock.drops_left() == own.clock().drops_left());
            (*own.board(), own.disc()) == (seen.board, seen.disc) && is_on_time
        });
        if is_seen {
            let mut session = Session::real_sequence();
            session
                .enter_again(&Vec::from_iter(plan[..played].iter().copied().map(Input::Column)))?;
            return Ok(session);
        }
        game.drop_disc(column).map_err(InputError::from)?;
    }
    Err(FollowError::OffThePlan)
}

impl<'a> Follower<'a> {
    /// Takes up the game that the screen shows.
    pub fn new(
        phone: &'a Phone,
        start: &Start<'_>,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Result<Self, FollowError> {
        let screen = Screen { phone, is_stopped };
        let first = screen.wait(|reading| Ok(Some(reading.clone())))?;
        let reading = first.or_else(|last| last).map_err(FollowError::NotAGame)?;
        let mode = start.mode.or(reading.mode()).unwrap_or_default();
        let seen = sighting(&reading, mode)?;
        let mut session = Session::new(Rules::new(mode, start.gray_chance)?, None, Opening::Grays);
        match mode {
            Mode::Sequence => session = resumed(&seen, start.plan)?,
            _ => session.adopt(&seen)?,
        }
        Ok(Self { screen, session, latest: (reading, Instant::now()) })
    }

    /// The game so far.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether the screen shows the drops left. If not, they are right only from the first rise.
    pub fn sees_clock(&self) -> bool {
        self.latest.0.pips.is_some()
    }

    /// Taps `column`, and waits for a board that the rules allow after that.
    pub fn play(&mut self, column: Column) -> Result<News, FollowError> {
        if self.latest.1.elapsed() > STALE {
            let now =
                Screen::read(&self.screen.phone.screenshot()?).map_err(FollowError::NotAGame)?;
            if !agree(&now, &self.latest.0) {
                return self.conclude(Ok(now), &Column::CENTRE_FIRST, true);
            }
            self.latest.0 = now;
        }
        self.screen.phone.tap(self.latest.0.middle_of(column))?;
        if self.session.lose(&[column], 1.0 - 1e-9)? {
            return Ok(News::GameOver);
        }
        match self.next_move(&[column])? {
            Ok(news) => Ok(news),
            Err(Ok(last)) if agree(&last, &self.latest.0) => {
                // With no pips, a disc that bursts alone and is followed by its twin leaves no trace.
                let (mode, view) = (self.session.mode(), self.session.view()?);
                let seen =
                    Sighting { clock: Some(view.clock.tick(mode)), ..sighting(&last, mode)? };
                let is_played = !self.sees_clock()
                    && self.session.observe(&seen, &[column])? != Observation::Unexplained;
                if is_played {
                    Ok(News::Moved(column))
                } else {
                    Err(FollowError::TapIgnored(column))
                }
            }
            Err(last) => self.conclude(last, &[column], false),
        }
    }

    /// Waits for the player's drop, which is most likely in `advised`.
    pub fn watch(&mut self, advised: Column) -> Result<News, FollowError> {
        let columns = likeliest_first(Some(advised));
        loop {
            match self.next_move(&columns)? {
                Ok(news) => return Ok(news),
                Err(Ok(last)) if agree(&last, &self.latest.0) => {}
                Err(last) => return self.conclude(last, &columns, true),
            }
        }
    }

    fn next_move(
        &mut self,
        columns: &[Column],
    ) -> Result<Result<News, Result<Reading, Unreadable>>, FollowError> {
        let Self { screen, session, latest } = self;
        screen.wait(|reading| {
            if agree(reading, &latest.0) {
                return Ok(None);
            }
            let observation = session.observe(&sighting(reading, session.mode())?, columns)?;
            if observation != Observation::Unexplained {
                *latest = (reading.clone(), Instant::now());
            }
            Ok(if let Observation::Moved(column) = observation {
                Some(News::Moved(column))
            } else {
                None
            })
        })
    }

    /// Judges a screen that has come to rest on something that no drop in `columns` explains.
    fn conclude(
        &mut self,
        last: Result<Reading, Unreadable>,
        columns: &[Column],
        may_jump: bool,
    ) -> Result<News, FollowError> {
        match last {
            Ok(reading) if may_jump && !self.session.has_real_deal() => {
                self.session.adopt(&sighting(&reading, self.session.mode())?)?;
                self.latest = (reading, Instant::now());
                Ok(News::Jumped)
            }
            Ok(reading) => Err(FollowError::AgainstTheRules(
                self.session.view()?.grid.into(),
                reading.grid.into(),
            )),
            Err(_) if self.session.lose(columns, 0.0)? => Ok(News::GameOver),
            Err(why) => Err(FollowError::NotAGame(why)),
        }
    }
}
