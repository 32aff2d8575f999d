//! Another program as a player.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use drop7_core::{Column, Player, PlayerError, Position, Stop};
use drop7_text::printable;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::read_line;

/// How to start a D7P program.
#[derive(Clone, Debug)]
pub struct ProgramCommand {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// The longest that it may take over one move.
    pub timeout: Duration,
}

/// What a program did wrong.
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
    #[error("printed more `bestmove` lines than it was sent `go`, so its moves cannot be trusted")]
    ExtraMove,
    #[error("was interrupted")]
    Interrupted,
}

/// A line of a program's that matters.
#[derive(Debug)]
pub enum Reply {
    /// `readyok`
    Ready,
    /// `bestmove`, with its column, or else what it said instead.
    Move(Result<Column, String>),
}

/// Skips to a program's next reply.
pub fn read_reply(output: &mut impl BufRead) -> Option<Reply> {
    std::iter::from_fn(|| read_line(output).ok().flatten()).find_map(|line| {
        if line.trim() == "readyok" {
            return Some(Reply::Ready);
        }
        let said = line.trim().strip_prefix("bestmove")?.trim();
        let column = said
            .split_whitespace()
            .next()
            .and_then(|word| Column::ALL.get(word.parse::<usize>().ok()?).copied());
        Some(Reply::Move(column.ok_or(printable(said, 40))))
    })
}

/// A running program. Dropping this kills it, and every process that it started.
pub struct Program {
    child: Box<dyn ChildWrapper>,
    commands: Sender<String>,
    replies: Receiver<Reply>,
    timeout: Duration,
    stop: Stop,
    /// Whether it has answered `isready`. A minimal program never does.
    says_ready: bool,
    slowest_move: Duration,
    /// The wall-clock time that it has taken. Its processor time is not ours to read.
    pub thought: Duration,
}

impl Program {
    /// Starts the program. Raising `stop` ends any wait for it.
    pub fn start(command: &ProgramCommand, stop: &Stop) -> Result<Self, PlayerError> {
        let mut program = Command::new(&command.words[0]);
        program
            .args(&command.words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut program = CommandWrap::from(program);
        #[cfg(unix)]
        program.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        program.wrap(process_wrap::std::JobObject);
        let mut child = program.spawn().map_err(Fault::Start)?;
        let input = child.stdin().take().expect("it is piped");
        let mut output = BufReader::new(child.stdout().take().expect("it is piped"));
        let (commands, to_write) = channel();
        // The reader waits for room, so a program that floods its output fills no memory.
        let (reply, replies) = sync_channel(1);
        let program = Self {
            child,
            commands,
            replies,
            timeout: command.timeout,
            stop: stop.clone(),
            says_ready: false,
            slowest_move: Duration::ZERO,
            thought: Duration::ZERO,
        };
        // Either pipe can block for ever, so the waiting is done elsewhere.
        let read = move || {
            std::iter::from_fn(|| read_reply(&mut output)).try_for_each(|own| reply.send(own))
        };
        std::thread::Builder::new()
            .spawn(read)
            .map_err(Fault::Start)?;
        std::thread::Builder::new()
            .spawn(|| write_all(input, to_write))
            .map_err(Fault::Start)?;
        program.say("d7p\nisready");
        Ok(program)
    }

    /// A program that has gone is noticed by its output's end.
    fn say(&self, lines: &str) {
        let _ = self.commands.send(format!("{lines}\n"));
    }

    fn ask(&mut self, question: &str) -> Result<Result<Column, String>, Fault> {
        let asked = Instant::now();
        self.say(&format!("{question}\ngo"));
        loop {
            match self.next_reply(asked + self.timeout, question)? {
                None => return Err(Fault::Timeout(self.timeout, question.into())),
                Some(Reply::Ready) => self.says_ready = true,
                Some(Reply::Move(answer)) => {
                    self.thought += asked.elapsed();
                    self.slowest_move = self.slowest_move.max(asked.elapsed());
                    return Ok(answer);
                }
            }
        }
    }

    /// `None` if there is none by the deadline.
    fn next_reply(&mut self, deadline: Instant, question: &str) -> Result<Option<Reply>, Fault> {
        const TICK: Duration = Duration::from_millis(20);

        loop {
            let patience = deadline.saturating_duration_since(Instant::now());
            match self.replies.recv_timeout(patience.min(TICK)) {
                _ if self.stop.is_raised() => return Err(Fault::Interrupted),
                Ok(reply) => return Ok(Some(reply)),
                Err(RecvTimeoutError::Disconnected) => {
                    // Its pipes close a moment before it can be waited for.
                    std::thread::sleep(5 * TICK);
                    let status = self.child.try_wait().ok().flatten();
                    let status =
                        status.map_or("it closed its output".into(), |status| status.to_string());
                    return Err(Fault::Exited(status, question.into()));
                }
                Err(RecvTimeoutError::Timeout) if patience <= TICK => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Fails if a move is still to come, for then each answer was taken for a later question.
    pub fn check_in_step(&mut self) -> Result<(), PlayerError> {
        /// Beyond its slowest move, how long a program that never says `readyok` is listened to.
        const QUIET: Duration = Duration::from_millis(5);

        let mut patience = self.slowest_move + QUIET;
        if self.says_ready {
            self.say("isready");
            patience = self.timeout;
        }
        self.slowest_move = Duration::ZERO;
        match self.next_reply(Instant::now() + patience, "isready") {
            Ok(Some(Reply::Move(_))) => Err(Fault::ExtraMove.into()),
            Ok(None) => {
                self.says_ready = false;
                Ok(())
            }
            // A program that has gone is found out by the next move, if there is one.
            Ok(Some(Reply::Ready)) | Err(Fault::Exited(..)) => Ok(()),
            Err(fault) => Err(fault.into()),
        }
    }
}

fn write_all(mut input: ChildStdin, commands: Receiver<String>) -> io::Result<()> {
    commands
        .into_iter()
        .try_for_each(|lines| input.write_all(lines.as_bytes()))
}

impl Player for Program {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        let board = position.board();
        let disc = position.disc();
        let rise = position.clock().drops_left();
        let question = format!(
            "position board {} next {disc} rise {rise}",
            board.grid().digits()
        );
        let fault = match self.ask(&question)? {
            Ok(column) if board.is_open(column) => return Ok(column),
            Ok(column) => Fault::Full(column.index(), question),
            Err(reply) => Fault::Reply(reply, question),
        };
        self.check_in_step()?;
        Err(fault.into())
    }

    fn start_game(&mut self) {
        self.thought = Duration::ZERO;
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
