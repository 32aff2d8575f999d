//! Searches in the background, so that keys never wait for a hint.

use std::sync::mpsc::{Receiver, Sender, channel};

use drop7_coordinator::{Cluster, Stop};
use drop7_core::search::Settings;
use drop7_core::{Mode, Position};
use drop7_session::{OtherMode, Session};

use crate::hint::{Coach, Hint};

pub(super) struct Answer {
    pub(super) hint: Hint,
    /// The game's mode, if it is only assumed.
    pub(super) assumed_mode: Option<Mode>,
    /// The other mode's best column, if the game's mode is only assumed.
    pub(super) other_mode: Option<OtherMode>,
}

pub(super) struct Hints {
    questions: Sender<(Position, Session, Stop)>,
    answers: Receiver<(Position, anyhow::Result<Answer>)>,
    asked: Option<Position>,
    stop: Stop,
    latest: Option<Answer>,
}

impl Hints {
    pub(super) fn new(cluster: &Cluster, settings: Settings) -> Self {
        let (questions, asked) = channel::<(Position, Session, Stop)>();
        let (answer, answers) = channel();
        let mut coach = Coach::new(cluster, settings);
        std::thread::spawn(move || {
            for (position, session, stop) in asked {
                let tell = |found| drop(answer.send((position, Ok(found))));
                let thought = think(&mut coach, &position, &session, &stop, &tell);
                if let Some(error) = thought.err().filter(|_| !stop.is_raised()) {
                    let _ = answer.send((position, Err(error)));
                }
            }
        });
        Self {
            questions,
            answers,
            asked: None,
            stop: Stop::default(),
            latest: None,
        }
    }

    /// Turns to `position` of `session`, unless that is already the one being thought about.
    pub(super) fn ask(&mut self, position: Option<Position>, session: &Session) {
        if position != self.asked {
            std::mem::take(&mut self.stop).raise();
            self.asked = position;
            self.latest = None;
            if let Some(position) = position {
                let _ = self
                    .questions
                    .send((position, session.clone(), self.stop.clone()));
            }
        }
    }

    pub(super) fn latest(&mut self) -> anyhow::Result<Option<&Answer>> {
        for (position, answer) in self.answers.try_iter() {
            let answer = answer?;
            if Some(position) == self.asked {
                self.latest = Some(answer);
            }
        }
        Ok(self.latest.as_ref())
    }
}

/// The other mode's brief search comes first, so that no column is called best without it.
fn think(
    coach: &mut Coach,
    position: &Position,
    session: &Session,
    stop: &Stop,
    tell: &dyn Fn(Answer),
) -> anyhow::Result<()> {
    let assumed_mode = session.is_mode_assumed().then_some(session.mode());
    let mut other_mode = None;
    if assumed_mode.is_some() {
        other_mode = coach.other_mode(position, stop)?;
    }
    coach.choose(session, stop, &|hint| {
        tell(Answer {
            hint,
            assumed_mode,
            other_mode,
        })
    })?;
    Ok(())
}
