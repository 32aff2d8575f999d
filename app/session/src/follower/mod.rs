//! Follows a game on a phone, and checks each board against the rules.

use std::cell::Cell;
use std::time::{Duration, Instant};

use drop7_core::{BadRules, Column, Deal, Game, Grid, Mode, Opening, Rules, Sequence};
use tracing::warn;

use crate::screen::{Reading, Unreadable};
use crate::{Input, InputError, Observation, Session, Sighting, likeliest_first};

/// Why a device gave no picture, or took no tap.
pub type DeviceError = Box<dyn std::error::Error + Send + Sync>;

/// A screen that can be seen and touched, such as a phone's.
pub trait Device {
    /// The screen as a picture file, and a moment just before it was captured.
    fn screenshot(&self, is_stopped: &dyn Fn() -> bool) -> Result<(Vec<u8>, Instant), DeviceError>;

    /// Touches that pixel of the screen.
    fn tap(&self, pixel: [u32; 2]) -> Result<(), DeviceError>;
}

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);
/// A screen that stays wrong for this long is not in mid-animation.
const PATIENCE: Duration = Duration::from_secs(4);
/// The same for one that keeps changing, as a long chain does.
const LONGEST_CHAIN: Duration = Duration::from_secs(60);
/// A pause screen and the game's end look alike: the board goes. It is waited for this long after
/// a tap of ours, and this long while the player plays.
const LONGEST_ABSENCE_AFTER_TAP: Duration = Duration::from_secs(20);
const LONGEST_ABSENCE: Duration = Duration::from_secs(60);
/// A look that is older than this is taken again before a tap.
const STALE: Duration = Duration::from_secs(1);
const CERTAIN: f64 = 1.0 - 1e-9;

/// Why the game cannot be followed further.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FollowError {
    /// The phone failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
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
    /// The chance of a gray outside Hardcore, if it is not the usual one.
    pub gray_chance: Option<f64>,
    /// The game that was last followed, which goes on if the screen shows it.
    pub saved: Option<&'a Session>,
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
    /// The board showed that the Sequence deal has other numbers, which the game now goes by.
    Corrected,
    /// The game was paused before the tap took effect, and is back as it was.
    Unchanged,
    /// Another game has begun. The one that was followed stands as it last was.
    AnotherGame,
    /// The board has gone for good at a move that could end the game. No such move was seen.
    Gone,
    /// A tap of ours ended the game.
    GameOver,
}

/// A game on a phone.
pub struct Follower<'a> {
    screen: Screen<'a>,
    session: Session,
    /// The latest look that showed the present position, and when it was taken.
    latest: (Reading, Instant),
    is_resumed: bool,
}

struct Screen<'a> {
    phone: &'a dyn Device,
    is_stopped: &'a dyn Fn() -> bool,
    /// Whether a look has shown no game since this was last cleared.
    was_away: Cell<bool>,
}

/// How a wait for the screen ended.
enum Waited<T> {
    Taken(T),
    /// It came to rest on a game that was not taken.
    Rested(Box<Reading>, Instant),
    /// It came to rest on no game.
    Away(Unreadable),
}

/// Whether two looks show the same game.
fn agree(first: &Reading, second: &Reading) -> bool {
    (first.grid, first.disc, first.pips) == (second.grid, second.disc, second.pips)
}

impl Screen<'_> {
    fn capture(&self) -> Result<(Vec<u8>, Instant), FollowError> {
        let captured = self.phone.screenshot(self.is_stopped);
        if (self.is_stopped)() {
            Err(FollowError::Stopped)
        } else {
            Ok(captured?)
        }
    }

    fn read(&self, file: &[u8]) -> Result<Reading, Unreadable> {
        let whole = |reading: Reading| {
            reading
                .board()
                .and(reading.disc.ok_or(Unreadable::NoDisc))
                .map(|_| reading)
        };
        Reading::new(file, &[])
            .and_then(whole)
            .inspect_err(|_| self.was_away.set(true))
    }

    /// Offers `take` each position that two looks in a row show, with the time of the second, until
    /// it takes one or the screen comes to rest.
    fn wait<T>(
        &self,
        mut take: impl FnMut(&Reading, Instant) -> Result<Option<T>, FollowError>,
    ) -> Result<Waited<T>, FollowError> {
        let (mut file, began) = self.capture()?;
        let mut look = self.read(&file);
        let mut changed = began;
        let mut taken_at = began;
        while changed.elapsed() < PATIENCE && began.elapsed() < LONGEST_CHAIN {
            std::thread::sleep(BETWEEN_LOOKS);
            let next;
            (next, taken_at) = self.capture()?;
            let mut is_steady = true;
            if next != file {
                let before = std::mem::replace(&mut look, self.read(&next));
                is_steady = matches!((&before, &look), (Ok(before), Ok(now)) if agree(before, now));
                // A clock or a background may move while the game does not.
                file = next;
                changed = if is_steady { changed } else { Instant::now() };
            }
            if let (Ok(reading), true) = (&look, is_steady)
                && let Some(taken) = take(reading, taken_at)?
            {
                return Ok(Waited::Taken(taken));
            }
        }
        Ok(look.map_or_else(Waited::Away, |reading| {
            Waited::Rested(reading.into(), taken_at)
        }))
    }
}

fn sighting(reading: &Reading, mode: Mode) -> Result<Sighting, FollowError> {
    let board = reading.board().map_err(FollowError::NotAGame)?;
    let disc = reading
        .disc
        .ok_or(FollowError::NotAGame(Unreadable::NoDisc))?;
    Ok(Sighting {
        board,
        disc,
        clock: reading.clock(mode),
    })
}

/// The real Sequence game, played along `plan` to where it looks like `seen`.
fn along_plan(seen: &Sighting, plan: &[Column]) -> Result<Session, FollowError> {
    let mut game = Game::new(Mode::Sequence.into(), Deal::Known(Sequence::real()));
    for (played, &column) in plan.iter().enumerate() {
        if game.position().is_some_and(|own| seen.shows(own)) {
            let mut session = Session::real_sequence();
            session.enter_again(&Vec::from_iter(
                plan[..played].iter().copied().map(Input::Column),
            ))?;
            return Ok(session);
        }
        game.drop_disc(column).map_err(InputError::from)?;
    }
    Err(FollowError::OffThePlan)
}

/// A record that begins with `reading`.
fn begin(reading: &Reading, start: &Start<'_>) -> Result<Session, FollowError> {
    let mode = start.mode.or(reading.mode()).unwrap_or_default();
    let seen = sighting(reading, mode)?;
    if mode == Mode::Sequence {
        let mut session = along_plan(&seen, start.plan)?;
        if let Some(earlier) = start.saved {
            session.inherit(earlier);
        }
        return Ok(session);
    }
    let rules = Rules::new(
        mode,
        start.gray_chance.unwrap_or(Rules::DEFAULT_GRAY_CHANCE),
    )?;
    let mut session = Session::new(rules, None, Opening::Grays);
    session.adopt(&seen)?;
    Ok(session)
}

impl<'a> Follower<'a> {
    /// Takes up the game that the screen shows.
    pub fn new(
        phone: &'a dyn Device,
        start: &Start<'_>,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Result<Self, FollowError> {
        let screen = Screen {
            phone,
            is_stopped,
            was_away: Cell::new(false),
        };
        let (reading, taken_at) =
            match screen.wait(|reading, at| Ok(Some((reading.clone(), at))))? {
                Waited::Taken(look) => look,
                Waited::Rested(reading, at) => (*reading, at),
                Waited::Away(why) => return Err(FollowError::NotAGame(why)),
            };
        let saved = start.saved.filter(|saved| {
            start.mode.is_none_or(|mode| mode == saved.mode())
                && start
                    .gray_chance
                    .is_none_or(|chance| chance == saved.gray_chance())
                && !saved.columns().is_empty()
        });
        let resumed =
            saved.and_then(|saved| saved.resumed(&sighting(&reading, saved.mode()).ok()?));
        let is_resumed = resumed.is_some();
        let session = resumed.map_or_else(|| begin(&reading, start), Ok)?;
        Ok(Self {
            screen,
            session,
            latest: (reading, taken_at),
            is_resumed,
        })
    }

    /// Whether it goes on with the saved game.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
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
            let (file, taken_at) = self.screen.capture()?;
            match self.screen.read(&file) {
                Ok(now) if agree(&now, &self.latest.0) => self.latest = (now, taken_at),
                _ => return self.await_player(column, true),
            }
        }
        self.screen.phone.tap(self.latest.0.middle_of(column))?;
        self.screen.was_away.set(false);
        let tapped = Instant::now();
        loop {
            match self.next_move(&[column])? {
                Waited::Taken(news) => return Ok(news),
                Waited::Rested(last, _) if agree(&last, &self.latest.0) => {
                    return self.after_no_change(column, &last);
                }
                Waited::Rested(last, taken_at) => {
                    if self.learn(&last, taken_at, &[column])? {
                        return Ok(News::Corrected);
                    }
                    let chance = if self.session.is_left_by(&last.grid)? {
                        0.0
                    } else {
                        CERTAIN
                    };
                    let error = FollowError::AgainstTheRules(
                        self.session.view()?.grid.into(),
                        last.grid.into(),
                    );
                    return self
                        .session
                        .lose(&[column], chance)?
                        .then_some(News::GameOver)
                        .ok_or(error);
                }
                Waited::Away(_) if tapped.elapsed() < LONGEST_ABSENCE_AFTER_TAP => {}
                Waited::Away(why) => {
                    let has_lost = self.session.lose(&[column], 0.0)?;
                    return has_lost
                        .then_some(News::GameOver)
                        .ok_or(FollowError::NotAGame(why));
                }
            }
        }
    }

    /// Judges a screen that is as it was before a tap on `column`.
    fn after_no_change(&mut self, column: Column, last: &Reading) -> Result<News, FollowError> {
        // With no pips, a disc that bursts alone and is followed by its twin leaves no trace.
        let mode = self.session.mode();
        let clock = Some(self.session.view()?.clock.tick(mode));
        let seen = Sighting {
            clock,
            ..sighting(last, mode)?
        };
        if !self.sees_clock() && self.session.observe(&seen, &[column])? != Observation::Unexplained
        {
            return Ok(News::Moved(column));
        }
        self.screen
            .was_away
            .get()
            .then_some(News::Unchanged)
            .ok_or(FollowError::TapIgnored(column))
    }

    /// Waits for the player's drop, which is most likely in `advised`.
    pub fn watch(&mut self, advised: Column) -> Result<News, FollowError> {
        self.await_player(advised, false)
    }

    /// Only a drop whose board is seen is entered. If it `ends_on_return`, the game's coming back
    /// as it was is news too.
    fn await_player(&mut self, advised: Column, ends_on_return: bool) -> Result<News, FollowError> {
        let columns = likeliest_first(Some(advised));
        let mut away_since = None;
        loop {
            match self.next_move(&columns)? {
                Waited::Taken(news) => return Ok(news),
                Waited::Rested(last, taken_at) if agree(&last, &self.latest.0) => {
                    self.latest = (*last, taken_at);
                    away_since = None;
                    if ends_on_return {
                        return Ok(News::Unchanged);
                    }
                }
                Waited::Rested(last, taken_at) if self.learn(&last, taken_at, &columns)? => {
                    return Ok(News::Corrected);
                }
                Waited::Rested(last, taken_at) => return self.jump_to(*last, taken_at),
                Waited::Away(why) => {
                    let since = away_since.get_or_insert_with(|| {
                        warn!("the board is out of view; waiting a minute for it, or for the next game");
                        Instant::now()
                    });
                    if since.elapsed() > LONGEST_ABSENCE {
                        let may_be_over = self.session.clone().lose(&columns, 0.0)?;
                        return may_be_over
                            .then_some(News::Gone)
                            .ok_or(FollowError::NotAGame(why));
                    }
                }
            }
        }
    }

    fn next_move(&mut self, columns: &[Column]) -> Result<Waited<News>, FollowError> {
        let Self {
            screen,
            session,
            latest,
            ..
        } = self;
        screen.wait(|reading, taken_at| {
            if agree(reading, &latest.0) {
                return Ok(None);
            }
            let observation = session.observe(&sighting(reading, session.mode())?, columns)?;
            if observation != Observation::Unexplained {
                *latest = (reading.clone(), taken_at);
            }
            Ok(if let Observation::Moved(column) = observation {
                Some(News::Moved(column))
            } else {
                None
            })
        })
    }

    /// Returns whether other numbers in the Sequence deal explain `reading`, and then goes by them.
    fn learn(
        &mut self,
        reading: &Reading,
        taken_at: Instant,
        columns: &[Column],
    ) -> Result<bool, FollowError> {
        let seen = sighting(reading, self.session.mode())?;
        let has_learned = self.session.has_real_deal()
            && self.session.learn(&seen, columns)? == Observation::Corrected;
        if has_learned {
            self.latest = (reading.clone(), taken_at);
        }
        Ok(has_learned)
    }

    /// Goes on from a board that no drop explains, unless it is another game's.
    fn jump_to(&mut self, reading: Reading, taken_at: Instant) -> Result<News, FollowError> {
        if self.session.is_left_by(&reading.grid)? {
            return Ok(News::AnotherGame);
        }
        if self.session.has_real_deal() {
            return Err(FollowError::AgainstTheRules(
                self.session.view()?.grid.into(),
                reading.grid.into(),
            ));
        }
        self.session
            .adopt(&sighting(&reading, self.session.mode())?)?;
        self.latest = (reading, taken_at);
        Ok(News::Jumped)
    }
}
