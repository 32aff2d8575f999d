//! Turns what a screen shows, picture after picture, into a game's moves. It is a state machine with
//! no clock, which a phone, a shared window and a recording all feed.

use std::time::Duration;

use drop7_core::{Column, Disc, Mode};
use serde::{Deserialize, Serialize};

use crate::screen::Shown;
use crate::{Chooser, InputError, Observation, Session, Sighting, likeliest_first};

/// A screen that has not stood still for this long is not showing a chain.
const LONGEST_CHAIN: Duration = Duration::from_secs(60);
/// A pause screen and the game's end look alike: the board goes. It is waited for this long after
/// a tap of ours, and this long while the player plays.
const LONGEST_ABSENCE_AFTER_TAP: Duration = Duration::from_secs(20);
const LONGEST_ABSENCE: Duration = Duration::from_secs(60);
const CERTAIN: f64 = 1.0 - 1e-9;

/// Where the pictures come from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Screenshots over a cable, which can be a second apart.
    Phone,
    /// A shared window.
    Window,
    /// A video, of which no frame is missed.
    Recording,
}

impl Source {
    /// A picture that has stood for this long is not from the middle of an animation.
    fn patience(self) -> Duration {
        Duration::from_millis(match self {
            Self::Phone => 4000,
            Self::Window => 1500,
            Self::Recording => 500,
        })
    }
}

/// What has happened on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    /// It shows the game as it stands.
    Unchanged,
    /// A drop has been seen, and entered.
    Moved,
    /// More happened than one drop explains, and the game goes on from the new board.
    Jumped,
    /// The board showed that the Sequence deal has other numbers, which the game now goes by.
    Corrected,
    /// Another game has begun, and has taken the session's place.
    NewGame,
    /// The board cannot follow from the game, which stands as it was.
    AgainstTheRules,
    /// It shows a disc over a board that cannot be read.
    Doubtful,
    /// It shows no game.
    Away,
    /// It has shown no game for so long that none is expected.
    Gone,
    /// A tap did nothing.
    TapIgnored,
    /// A tap ended the game, and has been entered.
    GameOver,
}

/// The pictures so far. Times count from any moment that is no later than the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Follower {
    source: Source,
    /// The last picture, unless no board was found in it, and when it first showed that.
    latest: Option<Shown>,
    changed_at: Duration,
    /// When the last picture came.
    noted_at: Duration,
    /// Whether there has been news of that picture.
    is_reported: bool,
    /// When the game was last seen as it stands, or tapped.
    seen_at: Duration,
    /// The column of a tap that has had no effect yet, and whether the game has left the screen since.
    tap: Option<Column>,
    was_away: bool,
}

impl Follower {
    /// A follower that has seen nothing.
    pub fn new(source: Source) -> Self {
        Self {
            source,
            latest: None,
            changed_at: Duration::ZERO,
            noted_at: Duration::ZERO,
            is_reported: false,
            seen_at: Duration::ZERO,
            tap: None,
            was_away: false,
        }
    }

    /// Notes a picture, for a caller who has no game yet. Returns whether the one before showed the same.
    pub fn note(&mut self, shown: Option<Shown>, now: Duration) -> bool {
        // A long time with no picture, as while a column is sought, says nothing of the screen.
        let gap = now.saturating_sub(std::mem::replace(&mut self.noted_at, now));
        let unwatched = gap.saturating_sub(self.source.patience());
        self.seen_at = now.min(self.seen_at.saturating_add(unwatched));
        let is_steady = shown == self.latest;
        if !is_steady {
            self.latest = shown;
            self.changed_at = now;
            self.is_reported = false;
        }
        is_steady
    }

    /// Whether the screen will not change by itself any more.
    pub fn has_rested(&self, now: Duration) -> bool {
        now.saturating_sub(self.changed_at) >= self.source.patience()
            || now.saturating_sub(self.seen_at) > LONGEST_CHAIN
    }

    /// Notes that we have tapped `column`. Only a drop there will be believed.
    pub fn note_tap(&mut self, column: Column, now: Duration) {
        self.tap = Some(column);
        self.was_away = false;
        self.is_reported = false;
        self.changed_at = now;
        self.seen_at = now;
    }

    /// Takes a picture, and brings `session` up to it. A drop is believed once two pictures in a row
    /// show its board, and anything else once the screen has rested. A player is most likely to have
    /// played the `advised` column.
    pub fn see(
        &mut self,
        session: &mut Session,
        shown: Option<Shown>,
        now: Duration,
        advised: Option<Column>,
    ) -> Result<Option<News>, InputError> {
        let drops_before = self.tap.map(|_| session.columns().len());
        let news = self.news_of(session, shown, now, advised)?;
        if drops_before.is_some_and(|before| session.columns().len() > before) {
            session.credit_last_drop(Chooser::Autoplay);
        }
        Ok(news)
    }

    fn news_of(
        &mut self,
        session: &mut Session,
        shown: Option<Shown>,
        now: Duration,
        advised: Option<Column>,
    ) -> Result<Option<News>, InputError> {
        let is_steady = self.note(shown, now);
        let has_rested = self.has_rested(now);
        let columns = self
            .tap
            .map_or_else(|| likeliest_first(advised), |column| vec![column]);
        let Some(shown) = self
            .latest
            .clone()
            .filter(|shown| shown.sighting(session.mode()).is_ok())
        else {
            self.was_away = true;
            return if has_rested {
                self.judge_absence(session, now, &columns)
            } else {
                Ok(None)
            };
        };
        if self.is_reported {
            self.seen_at = now;
        }
        if self.is_reported || !(is_steady || has_rested) {
            return Ok(None);
        }
        let news = self.judge(session, &shown, has_rested, &columns)?;
        if news.is_some() {
            self.is_reported = true;
            self.seen_at = now;
            self.tap = None;
        }
        Ok(news)
    }

    fn judge(
        &self,
        session: &mut Session,
        shown: &Shown,
        has_rested: bool,
        columns: &[Column],
    ) -> Result<Option<News>, InputError> {
        let sighting = |session: &Session| {
            shown
                .sighting(session.mode())
                .expect("it shows a board and a disc")
        };
        if shown.mode() == Some(Mode::Normal) && session.is_continued_by(&shown.grid) {
            session.confirm_normal();
        }
        let seen = sighting(session);
        let awaits_drop = session.view()?.position().is_some();
        // A gray in hand belongs to another game than a Hardcore one.
        let observation = match session.mode() == Mode::Hardcore && seen.disc == Disc::Solid {
            true => Observation::Unexplained,
            false => session.observe(&seen, columns)?,
        };
        Ok(Some(match (observation, self.tap) {
            (Observation::Moved(_), _) => News::Moved,
            (Observation::Unchanged, None) => News::Unchanged,
            _ if awaits_drop && !has_rested => return Ok(None),
            (Observation::Unchanged, Some(_)) => self.judge_idle_tap(session, seen, columns)?,
            _ if session.has_real_deal()
                && session.learn(&seen, columns)? == Observation::Corrected =>
            {
                News::Corrected
            }
            (_, Some(_)) => {
                // Only another game's board shows that a drop which might have been survived was not.
                let chance = if session.is_left_by(&shown.grid)? {
                    0.0
                } else {
                    CERTAIN
                };
                if session.lose(columns, chance)? {
                    News::GameOver
                } else {
                    News::AgainstTheRules
                }
            }
            _ if session.has_real_deal() => News::AgainstTheRules,
            _ => {
                let is_new = session.take_mode(shown.mode(), Some(&shown.grid))?;
                match session.jump_to(&sighting(session), columns)? {
                    Observation::Unexplained if !is_new => News::Jumped,
                    _ => News::NewGame,
                }
            }
        }))
    }

    /// Judges a screen that is as it was before a tap.
    fn judge_idle_tap(
        &self,
        session: &mut Session,
        seen: Sighting,
        columns: &[Column],
    ) -> Result<News, InputError> {
        // With no pips, a disc that bursts alone and is followed by its twin leaves no trace.
        let clock = Some(session.view()?.clock.tick(session.mode()));
        if seen.clock.is_none()
            && session.observe(&Sighting { clock, ..seen }, columns)? != Observation::Unexplained
        {
            return Ok(News::Moved);
        }
        // A pause can swallow a tap.
        Ok(if self.was_away {
            News::Unchanged
        } else {
            News::TapIgnored
        })
    }

    /// Judges a screen that has rested on no whole position.
    fn judge_absence(
        &mut self,
        session: &mut Session,
        now: Duration,
        columns: &[Column],
    ) -> Result<Option<News>, InputError> {
        let longest = if self.tap.is_some() {
            LONGEST_ABSENCE_AFTER_TAP
        } else {
            LONGEST_ABSENCE
        };
        let was_reported = std::mem::replace(&mut self.is_reported, true);
        if now.saturating_sub(self.seen_at) <= longest {
            let has_disc = self
                .latest
                .as_ref()
                .is_some_and(|shown| shown.disc.is_some());
            let news = if has_disc { News::Doubtful } else { News::Away };
            return Ok(Some(news).filter(|_| !was_reported));
        }
        self.seen_at = now;
        let is_over = self.tap.take().is_some() && session.lose(columns, 0.0)?;
        Ok(Some(if is_over { News::GameOver } else { News::Gone }))
    }
}
