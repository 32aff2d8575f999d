//! Advises on many positions, in order and in bounded memory.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, TryRecvError, sync_channel};
use std::time::Duration;

use drop7_core::Position;
use drop7_core::search::{Objective, Settings};
use drop7_jobs::Executor as _;
use drop7_jobs::batch::{AdviceJob, TimedAdvice};

use crate::dispatch::{Author, Dispatcher, Feed, Limits, Urgency};
use crate::window::Window;
use crate::{Adviser, Answer, Cluster, RunError, Share, SolveError, Stop};

/// A task holds as many positions as take about this long.
const TASK_TIME: Duration = Duration::from_millis(30);
/// Tasks grow to that over this many, since a worker's first results are often computed twice.
const GROWING_TASKS: usize = 600;
/// The positions that are read and have no task yet, and those with a task and no answer given.
const READ_AHEAD: usize = 4096;
const MOST_UNDER_WAY: usize = 1 << 16;
/// The tasks' answers that the caller has not taken yet.
const ANSWERS_AHEAD: usize = 32;
/// How often a wait for input looks at the stop flag.
const POLL: Duration = Duration::from_millis(20);

/// A position with whatever the caller knows it by. One with no position only keeps its place.
pub type Question<T> = (T, Option<Position>);

/// Some questions' answers, in order.
pub type Answers<T> = Vec<(T, Option<Answer>)>;

/// Why a batch ended early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// Some of the answers so far are by a machine that has since been [caught](Cluster::caught).
    #[error("a worker that gave some of the answers has since given a wrong result")]
    Tainted,
    /// It could not go on.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl BatchError {
    /// Whether the stop flag ended it.
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Solve(SolveError::Halt(RunError::Stopped)))
    }
}

impl From<RunError> for BatchError {
    fn from(error: RunError) -> Self {
        Self::Solve(error.into())
    }
}

/// `None` ends the batch.
type Delivery<T> = Option<Result<Answers<T>, BatchError>>;

/// The answers to a stream of questions, some at a time. Dropping it stops the work.
pub struct Batch<T> {
    deliveries: Option<Receiver<Delivery<T>>>,
    abandoned: Stop,
}

impl<T: Send + 'static> Batch<T> {
    /// Starts to work in the background. The settings must [suit](Settings::check) every position.
    /// At a fixed effort, whole positions are the tasks. With a time, each in turn has every machine.
    pub fn start(
        cluster: &Cluster,
        settings: &Settings,
        questions: impl Iterator<Item = Question<T>> + Send + 'static,
        stop: &Stop,
    ) -> Result<Self, RunError> {
        let (deliver, deliveries) = sync_channel(ANSWERS_AHEAD);
        let abandoned = Stop::default();
        let driver = Driver {
            cluster: cluster.clone(),
            settings: settings.clone(),
            stop: stop.clone(),
            abandoned: abandoned.clone(),
            deliver,
        };
        spawn(move || {
            let ended = match driver.settings.time {
                None => driver.spread(questions),
                Some(_) => driver.one_by_one(questions),
            };
            let _ = driver.deliver.send(ended.err().map(Err));
        })?;
        Ok(Self {
            deliveries: Some(deliveries),
            abandoned,
        })
    }
}

impl Batch<()> {
    /// The answer for each of `positions`, one at a time.
    pub fn each(
        cluster: &Cluster,
        settings: &Settings,
        positions: Vec<Position>,
        stop: &Stop,
    ) -> Result<impl Iterator<Item = Result<Answer, BatchError>> + use<>, RunError> {
        let questions = positions.into_iter().map(|position| ((), Some(position)));
        let batch = Self::start(cluster, settings, questions, stop)?;
        Ok(batch.flat_map(|answers| match answers {
            Ok(answers) => Vec::from_iter(answers.into_iter().filter_map(|((), own)| own.map(Ok))),
            Err(error) => vec![Err(error)],
        }))
    }
}

impl<T> Iterator for Batch<T> {
    type Item = Result<Answers<T>, BatchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let died = || RunError::Panicked("the batch's thread ended early".into()).into();
        let delivery = self
            .deliveries
            .as_ref()?
            .recv()
            .unwrap_or_else(|_| Some(Err(died())));
        if !matches!(delivery, Some(Ok(_))) {
            self.deliveries = None;
        }
        delivery
    }
}

impl<T> Drop for Batch<T> {
    fn drop(&mut self) {
        self.abandoned.raise();
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), RunError> {
    let thread = std::thread::Builder::new().name("batch".into());
    thread.spawn(work).map(drop).map_err(RunError::Thread)
}

/// Reads on a thread of its own, since input may block for ever. `announce` hears of each question,
/// and of the end.
fn read_ahead<T: Send + 'static>(
    questions: impl Iterator<Item = Question<T>> + Send + 'static,
    announce: impl Fn() + Send + 'static,
) -> Result<Receiver<Question<T>>, RunError> {
    let (sender, receiver) = sync_channel(READ_AHEAD);
    spawn(move || {
        for question in questions {
            if sender.send(question).is_err() {
                return;
            }
            announce();
        }
        drop(sender);
        announce();
    })?;
    Ok(receiver)
}

struct Driver<T> {
    cluster: Cluster,
    settings: Settings,
    stop: Stop,
    abandoned: Stop,
    deliver: SyncSender<Delivery<T>>,
}

impl<T: Send + 'static> Driver<T> {
    fn spread(
        &self,
        questions: impl Iterator<Item = Question<T>> + Send + 'static,
    ) -> Result<(), BatchError> {
        let mut dispatcher = Dispatcher::new(&self.cluster);
        let is_starved = Arc::new(AtomicBool::new(false));
        let (needs_waking, wake) = (Arc::clone(&is_starved), dispatcher.waker());
        let announce = move || {
            if needs_waking.swap(false, SeqCst) {
                wake();
            }
        };
        let feed = &mut BatchFeed {
            driver: self,
            questions: read_ahead(questions, announce)?,
            is_starved,
            is_read: false,
            tags: Window::default(),
            under_way: 0,
            position_time: TASK_TIME,
        };
        let job = Arc::new(AdviceJob(self.settings.clone()));
        let limits = Limits::new(&self.stop, None);
        let ended = dispatcher.stream(&job, feed, limits);
        if dispatcher.is_tainted() {
            return Err(BatchError::Tainted);
        }
        Ok(ended?)
    }

    fn one_by_one(
        &self,
        questions: impl Iterator<Item = Question<T>> + Send + 'static,
    ) -> Result<(), BatchError> {
        let questions = read_ahead(questions, || {})?;
        let mut adviser = Adviser::new(&self.cluster);
        while !self.abandoned.is_raised() {
            let (tag, position) = match questions.recv_timeout(POLL) {
                _ if self.stop.is_raised() => return Err(RunError::Stopped.into()),
                Ok(question) => question,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            let solve =
                |position| adviser.solve(&position, &self.settings, &self.stop, &mut |_| {});
            let answer = position.map(solve).transpose()?;
            if adviser.take_taint() {
                return Err(BatchError::Tainted);
            }
            if answer.as_ref().is_some_and(|answer| answer.interrupted) {
                return Err(RunError::Stopped.into());
            }
            self.give(vec![(tag, answer)]);
        }
        Ok(())
    }
}

impl<T> Driver<T> {
    /// A caller who has left is noticed elsewhere.
    fn give(&self, mut answers: Answers<T>) {
        // Without its own rollouts, a risk counts only the lines that were searched, and is too low.
        if self.settings.skips_risk && self.settings.objective == Objective::Game {
            let advice = answers.iter_mut().filter_map(|(_, answer)| answer.as_mut());
            for column in advice.flat_map(|answer| &mut answer.advice.columns) {
                column.game_over = None;
            }
        }
        let _ = self.deliver.send(Some(Ok(answers)));
    }
}

struct BatchFeed<'a, T> {
    driver: &'a Driver<T>,
    questions: Receiver<Question<T>>,
    /// Whether the dispatcher must be woken for the next question.
    is_starved: Arc<AtomicBool>,
    is_read: bool,
    /// For each task, its questions' tags, and whether each has a position.
    tags: Window<Vec<(T, bool)>>,
    under_way: usize,
    /// What a position has lately taken.
    position_time: Duration,
}

impl<T> BatchFeed<'_, T> {
    fn next_question(&mut self) -> Option<Question<T>> {
        // A question that comes between the first look and the flag is seen by the second.
        let question = self.questions.try_recv().or_else(|_| {
            self.is_starved.store(true, SeqCst);
            self.questions.try_recv()
        });
        self.is_read = matches!(question, Err(TryRecvError::Disconnected));
        question.ok()
    }
}

impl<T> Feed<AdviceJob> for BatchFeed<'_, T> {
    const URGENCY: Urgency = Urgency::Ordering;

    fn next_task(&mut self) -> Option<Vec<Position>> {
        let grown = self.tags.numbers().end.min(GROWING_TASKS) as f64 / GROWING_TASKS as f64;
        let wanted = (grown * TASK_TIME.div_duration_f64(self.position_time))
            .ceil()
            .max(1.0) as usize;
        let wanted = wanted
            .min(AdviceJob::MOST_POSITIONS)
            .min(MOST_UNDER_WAY - self.under_way);
        let mut tags = Vec::new();
        let mut positions = Vec::new();
        while tags.len() < wanted
            && let Some((tag, position)) = self.next_question()
        {
            tags.push((tag, position.is_some()));
            positions.extend(position);
        }
        if tags.is_empty() {
            return None;
        }
        self.under_way += tags.len();
        self.tags.push(tags);
        Some(positions)
    }

    fn take(
        &mut self,
        number: usize,
        author: Author,
        _: Vec<Position>,
        output: Vec<TimedAdvice>,
        dispatcher: &Dispatcher<AdviceJob>,
    ) -> bool {
        let tags = self.tags.take_through(number);
        self.under_way -= tags.len();
        let mut output = output.into_iter();
        let mut answer = || {
            let TimedAdvice { time, advice } = output.next()?;
            self.position_time = (7 * self.position_time + time.min(8 * TASK_TIME)) / 8;
            let name = dispatcher.name_of(author).into();
            Some(Answer {
                advice,
                seconds: time.as_secs_f64(),
                workers: vec![Share { name, tasks: 1 }],
                interrupted: false,
            })
        };
        let answered =
            |(tag, has_position): (T, bool)| (tag, has_position.then(&mut answer).flatten());
        let answers = tags.into_iter().map(answered).collect();
        self.driver.give(answers);
        // The machines that found no room may now have some.
        self.under_way + AdviceJob::MOST_POSITIONS >= MOST_UNDER_WAY
    }

    fn is_over(&self) -> bool {
        (self.is_read && self.under_way == 0) || self.driver.abandoned.is_raised()
    }
}
