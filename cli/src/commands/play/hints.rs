//! Searches in the background, so that keys never wait for a hint.

use std::sync::mpsc::{Receiver, Sender, channel};

use drop7_coordinator::{Adviser, Cluster, RunError, SolveError, Stop, Update};
use drop7_core::Position;
use drop7_core::search::{Advice, Settings, TimeManager};

pub(super) struct Hints {
    questions: Sender<(Position, Stop)>,
    answers: Receiver<Result<(Position, Advice), SolveError>>,
    asked: Option<Position>,
    stop: Stop,
    latest: Option<Advice>,
}

impl Hints {
    pub(super) fn new(cluster: &Cluster, settings: Settings) -> Self {
        let ((questions, asked), (answer, answers)) = (channel::<(Position, Stop)>(), channel());
        let mut adviser = Adviser::new(cluster);
        std::thread::spawn(move || {
            let mut time = TimeManager::for_game();
            for (position, stop) in asked {
                let solved =
                    adviser.solve_in_game(&position, &settings, &mut time, &stop, &mut |update| {
                        if let Update::Advice(advice) = update {
                            let _ = answer.send(Ok((position, advice.clone())));
                        }
                    });
                if let Some(error) = solved
                    .err()
                    .filter(|error| !matches!(error, SolveError::Halt(RunError::Stopped)))
                {
                    let _ = answer.send(Err(error));
                }
            }
        });
        Self { questions, answers, asked: None, stop: Stop::default(), latest: None }
    }

    /// Turns to `position`, unless that is already the one being thought about.
    pub(super) fn ask(&mut self, position: Option<Position>) {
        if position != self.asked {
            std::mem::take(&mut self.stop).raise();
            (self.asked, self.latest) = (position, None);
            if let Some(position) = position {
                let _ = self.questions.send((position, self.stop.clone()));
            }
        }
    }

    pub(super) fn latest(&mut self) -> Result<Option<&Advice>, SolveError> {
        for answer in self.answers.try_iter() {
            let (position, advice) = answer?;
            if Some(position) == self.asked {
                self.latest = Some(advice);
            }
        }
        Ok(self.latest.as_ref())
    }
}
