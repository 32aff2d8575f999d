//! Searches in the background, so that keys never wait for a hint.

use std::sync::mpsc::{Receiver, Sender, channel};

use drop7_coordinator::{Cluster, Stop};
use drop7_core::Position;
use drop7_core::search::Settings;
use drop7_session::Session;

use crate::hint::{Coach, Hint};

pub(super) struct Hints {
    questions: Sender<(Position, Session, Stop)>,
    answers: Receiver<(Position, anyhow::Result<Hint>)>,
    asked: Option<Position>,
    stop: Stop,
    latest: Option<Hint>,
}

impl Hints {
    pub(super) fn new(cluster: &Cluster, settings: Settings) -> Self {
        let (questions, asked) = channel::<(Position, Session, Stop)>();
        let (answer, answers) = channel();
        let mut coach = Coach::new(cluster, settings);
        std::thread::spawn(move || {
            for (position, session, stop) in asked {
                let chosen = coach.choose(&session, &stop, &|hint| {
                    drop(answer.send((position, Ok(hint))))
                });
                if let Some(error) = chosen.err().filter(|_| !stop.is_raised()) {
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

    pub(super) fn latest(&mut self) -> anyhow::Result<Option<&Hint>> {
        for (position, hint) in self.answers.try_iter() {
            let hint = hint?;
            if Some(position) == self.asked {
                self.latest = Some(hint);
            }
        }
        Ok(self.latest.as_ref())
    }
}
