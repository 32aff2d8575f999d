//! Another program as a player.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use drop7_coordinator::Stop;
use drop7_core::{Column, Player, PlayerError, Position};
use drop7_text::printable;

use super::read_line;

/// How to start a D7P program.
#[derive(Clone, Debug)]
pub struct EngineCommand {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// The longest that it may take over one move.
    pub timeout: Duration,
}

/// What an engine did wrong.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("cannot be started: {0}")]
    Start(io::Error),
    #[error("stopped ({0}) instead of answering `{1}`")]
    Exited(String, String),
    #[error("gave no move within {0:?} for `{1}`; --engine-timeout allows more")]
    Timeout(Duration, String),
    #[error("answered {0:?} to `{1}`; a move is a column from 0 to 6")]
    Reply(String, String),
    #[error("chose column {0}, counted from 0, which is full, for `{1}`")]
    Full(usize, String),
    #[error("was interrupted")]
    Interrupted,
}

/// Skips to an engine's next `bestmove`, and returns its column, or else what it said instead.
pub fn read_reply(output: &mut impl BufRead) -> Option<Result<Column, String>> {
    let mut lines = std::iter::from_fn(|| read_line(output).ok().flatten());
    let reply =
        lines.find_map(|line| Some(line.trim().strip_prefix("bestmove")?.trim().to_owned()))?;
    let index = reply.split_whitespace().next().and_then(|word| word.parse::<usize>().ok());
    Some(index.and_then(|index| Column::ALL.get(index).copied()).ok_or(printable(&reply, 40)))
}

/// A running program, which is killed when this is dropped.
pub(crate) struct Engine {
    child: Child,
    questions: Sender<String>,
    answers: Receiver<Result<Column, String>>,
    timeout: Duration,
    stop: Stop,
    /// The wall-clock time that it has taken. Its processor time is not ours to read.
    pub(crate) thought: Duration,
}

impl Engine {
    pub(crate) fn start(command: &EngineCommand, stop: &Stop) -> Result<Self, PlayerError> {
        let mut program = Command::new(&command.words[0]);
        program.args(&command.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = program.spawn().map_err(Fault::Start)?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let ((questions, asked), (answer, answers)) = (channel::<String>(), channel());
        // Either pipe can block for ever, so the waiting is done elsewhere.
        let talk = move || -> Option<()> {
            let mut output = BufReader::new(output);
            input.write_all(b"d7p\nisready\n").ok()?;
            loop {
                input.write_all(format!("{}\ngo\n", asked.recv().ok()?).as_bytes()).ok()?;
                answer.send(read_reply(&mut output)?).ok()?;
            }
        };
        let (timeout, stop) = (command.timeout, stop.clone());
        let engine = Self { child, questions, answers, timeout, stop, thought: Duration::ZERO };
        std::thread::Builder::new().spawn(talk).map_err(Fault::Start)?;
        Ok(engine)
    }

    fn ask(&mut self, question: &str) -> Result<Result<Column, String>, Fault> {
        const TICK: Duration = Duration::from_millis(20);

        let (asked, _) = (Instant::now(), self.questions.send(question.into()));
        loop {
            let answer = self.answers.recv_timeout(TICK);
            match answer {
                _ if self.stop.is_raised() => return Err(Fault::Interrupted),
                Ok(reply) => {
                    self.thought += asked.elapsed();
                    return Ok(reply);
                }
                Err(RecvTimeoutError::Disconnected) => {
                    // Its pipes close a moment before it can be waited for.
                    std::thread::sleep(5 * TICK);
                    let status = self.child.try_wait().ok().flatten();
                    let status =
                        status.map_or("it closed its output".into(), |status| status.to_string());
                    return Err(Fault::Exited(status, question.into()));
                }
                _ if asked.elapsed() > self.timeout => {
                    return Err(Fault::Timeout(self.timeout, question.into()));
                }
                _ => {}
            }
        }
    }
}

impl Player for Engine {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        let (board, disc, rise) =
            (position.board(), position.disc(), position.clock().drops_left());
        let question = format!("position board {} next {disc} rise {rise}", board.grid().digits());
        match self.ask(&question)? {
            Ok(column) if board.open_columns().any(|open| open == column) => Ok(column),
            Ok(column) => Err(Fault::Full(column.index(), question).into()),
            Err(reply) => Err(Fault::Reply(reply, question).into()),
        }
    }

    fn start_game(&mut self) {
        self.thought = Duration::ZERO;
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
