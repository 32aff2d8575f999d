//! Searches in the background, so that keys never wait for a hint.

use std::sync::mpsc::{Receiver, Sender, channel};

use drop7_coordinator::{Adviser, Cluster, Share, Stop, Update};
use drop7_core::search::{Advice, Settings, TimeManager};
use drop7_core::{Column, Grid, Position};
use drop7_jobs::planner::Guide;
use drop7_session::{Input, Session};

pub(super) enum Hint {
    /// The advice so far. The last comes with who did the work.
    Advice(Box<Advice>, Option<Vec<Share>>),
    /// The real Sequence game has left its plan.
    Planning,
    /// Its next column, its final score, and the board after that column.
    Plan {
        column: Column,
        score: u64,
        grid: Grid,
    },
}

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
        let mut adviser = Adviser::new(cluster);
        let cluster = cluster.clone();
        std::thread::spawn(move || {
            let mut time = TimeManager::for_game();
            let mut guide = Guide::default();
            for (position, mut session, stop) in asked {
                let send = |hint| drop(answer.send((position, Ok(hint))));
                let mut think = || {
                    if !session.has_real_deal() {
                        let answer = adviser.solve_in_game(
                            &position,
                            &settings,
                            &mut time,
                            &stop,
                            &mut |update| {
                                if let Update::Advice(advice) = update {
                                    send(Hint::Advice(advice.clone().into(), None));
                                }
                            },
                        )?;
                        send(Hint::Advice(answer.advice.into(), Some(answer.workers)));
                        return Ok(());
                    }
                    let (deal, played) = session.planned_start()?;
                    if guide.known(&deal, &played).is_none() {
                        send(Hint::Planning);
                    }
                    let plan = guide.plan_on_cluster(
                        &deal,
                        &played,
                        settings.time,
                        &mut cluster.executor(),
                        &stop,
                    )?;
                    let column = plan.columns()[played.len()];
                    session.enter(Input::Column(column))?;
                    send(Hint::Plan {
                        column,
                        score: plan.score(),
                        grid: session.view()?.grid,
                    });
                    anyhow::Ok(())
                };
                if let Some(error) = think().err().filter(|_| !stop.is_raised()) {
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
