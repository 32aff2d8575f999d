//! Feeds a phone's screenshots to the follower, and taps its columns.

use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use drop7_coordinator::Stop;
use drop7_core::{Column, Mode};
use drop7_session::screen::{Reading, Shown, Unreadable};
use drop7_session::{Follower, News, Session, Source, likeliest_first};
use tracing::warn;

use crate::adb::Phone;

const BETWEEN_SCREENSHOTS: Duration = Duration::from_millis(40);
/// A screenshot that is older than this is taken again before a tap.
const STALE: Duration = Duration::from_secs(1);

pub(super) struct PhoneScreen<'a> {
    phone: &'a Phone,
    stop: &'a Stop,
    follower: Follower,
    started: Instant,
    /// The last screenshot, when it was asked for, and what it shows.
    file: Vec<u8>,
    taken_at: Instant,
    reading: Result<Reading, Unreadable>,
}

impl<'a> PhoneScreen<'a> {
    /// Waits for the screen to show a position, and returns that too.
    pub(super) fn open(phone: &'a Phone, stop: &'a Stop) -> anyhow::Result<(Self, Shown)> {
        let started = Instant::now();
        let mut screen = Self {
            phone,
            stop,
            follower: Follower::new(Source::Phone),
            started,
            file: Vec::new(),
            taken_at: started,
            reading: Err(Unreadable::NoBoard),
        };
        loop {
            let shown = screen.capture()?;
            let is_steady = screen.follower.note(shown.clone(), started.elapsed());
            if is_steady
                && let Some(shown) = shown
                && shown.sighting(Mode::default()).is_ok()
            {
                return Ok((screen, shown));
            }
            if screen.follower.has_rested(started.elapsed()) {
                return Err(screen.no_game());
            }
            std::thread::sleep(BETWEEN_SCREENSHOTS);
        }
    }

    fn capture(&mut self) -> anyhow::Result<Option<Shown>> {
        self.taken_at = Instant::now();
        let file = self.phone.screenshot(&|| self.stop.is_raised());
        if self.stop.is_raised() {
            bail!("stopped");
        }
        let file = file?;
        if file != self.file {
            self.reading = Reading::new(&file, &[]);
            self.file = file;
        }
        Ok(self.shown())
    }

    fn shown(&self) -> Option<Shown> {
        Some(self.reading.as_ref().ok()?.shown.clone())
    }

    fn no_game(&self) -> anyhow::Error {
        let why = match &self.reading {
            Ok(reading) => &reading
                .shown
                .sighting(Mode::default())
                .err()
                .unwrap_or(Unreadable::NoBoard),
            Err(why) => why,
        };
        anyhow!("the phone's screen does not show a game of Drop7: {why}")
    }

    /// Taps `column`, and waits for a board that the rules allow after that. If the screen has
    /// changed meanwhile, it only waits for the game to show again.
    pub(super) fn play(&mut self, session: &mut Session, column: Column) -> anyhow::Result<News> {
        let expected = self.shown();
        let is_unchanged = self.taken_at.elapsed() <= STALE || self.capture()? == expected;
        if is_unchanged && let Ok(reading) = &self.reading {
            self.phone.tap(reading.middle_of(column))?;
            self.follower.note_tap(column, self.started.elapsed());
        } else {
            self.follower.note(self.shown(), self.started.elapsed());
        }
        self.await_news(session, column, is_unchanged)
    }

    /// Waits for the player's drop, which is most likely in `advised`.
    pub(super) fn watch(&mut self, session: &mut Session, advised: Column) -> anyhow::Result<News> {
        loop {
            match self.await_news(session, advised, false)? {
                News::Unchanged => {}
                news => return Ok(news),
            }
        }
    }

    /// When another game begins, `session` stays the last one.
    fn await_news(
        &mut self,
        session: &mut Session,
        column: Column,
        has_tapped: bool,
    ) -> anyhow::Result<News> {
        let mut has_warned = false;
        loop {
            std::thread::sleep(BETWEEN_SCREENSHOTS);
            let shown = self.capture()?;
            let grid = shown.as_ref().map(|shown| shown.grid);
            let mut changed = session.clone();
            let now = self.started.elapsed();
            let Some(news) = self.follower.see(&mut changed, shown, now, Some(column))? else {
                continue;
            };
            match news {
                News::Away | News::Doubtful if has_tapped || has_warned => {}
                News::Away | News::Doubtful => {
                    has_warned = true;
                    warn!(
                        "the board is out of view; waiting a minute for it, or for the next game"
                    );
                }
                News::Gone if !has_tapped && changed.lose(&likeliest_first(None), 0.0)? => {
                    return Ok(news);
                }
                News::Gone => return Err(self.no_game()),
                News::TapIgnored => bail!(
                    "a tap on column {column} changed nothing; check that the phone allows input over USB"
                ),
                News::AgainstTheRules => {
                    if let Some(grid) = grid
                        && (has_tapped || !session.is_left_by(&grid)?)
                    {
                        bail!(
                            "the screen is not what the rules allow: no such drop turns\n{}\ninto\n{grid}",
                            session.view()?.grid
                        );
                    }
                    return Ok(News::NewGame);
                }
                News::NewGame => return Ok(news),
                _ => {
                    *session = changed;
                    return Ok(news);
                }
            }
        }
    }
}
