use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BOARD: &str = "..55.../.1*266./*XXX***/XXXXXXX";
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(90);

/// One machine's settings folder, which is also its working folder.
pub(crate) struct Home(TempDir);

pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Home {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// In `line`, BOARD stands for [`BOARD`] and `~` for a space inside an argument.
    pub(crate) fn command(&self, line: &str) -> Command {
        self.command_by(None, line)
    }

    fn command_by(&self, launcher: Option<&str>, line: &str) -> Command {
        let mut words = launcher.into_iter().chain([env!("CARGO_BIN_EXE_drop7")]);
        let mut command = Command::new(words.next().unwrap());
        command.args(words);
        command.args(
            line.split_whitespace()
                .map(|word| word.replace("BOARD", BOARD).replace('~', " ")),
        );
        command
            .current_dir(self.0.path())
            .env("DROP7_CONFIG_DIR", self.0.path());
        command.env_remove("DROP7_CODE").env_remove("DROP7_SIMD");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        feed(&mut self.command(line), "")
    }

    pub(crate) fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// Starts a command that runs until it is stopped.
    pub(crate) fn spawn(&self, line: &str) -> Running {
        self.spawn_by(None, line)
    }

    /// The same, through a program such as `nohup`.
    pub(crate) fn spawn_by(&self, launcher: Option<&str>, line: &str) -> Running {
        let mut child = self
            .command_by(launcher, &format!("{line} --log-json"))
            .spawn()
            .unwrap();
        let (sender, logs) = channel();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Running { child, logs }
    }

    /// It does not yield to other programs, or a busy machine would starve it.
    pub(crate) fn worker(&self, flags: &str) -> Worker {
        self.yielding_worker(&format!("--normal-priority {flags}"))
    }

    pub(crate) fn yielding_worker(&self, flags: &str) -> Worker {
        let listen = if flags.contains("--listen") {
            ""
        } else {
            "--listen 127.0.0.1:0"
        };
        let process = self.spawn(&format!(
            "worker --threads 1 --on-battery --no-mdns --metrics 127.0.0.1:0 {listen} {flags}"
        ));
        let metrics = process.log("/metrics")["metrics"].as_str().unwrap().into();
        let listening = process.log("listening");
        let address = listening["address"].as_str().unwrap().into();
        Worker {
            process,
            address,
            metrics,
            pid: listening["pid"].as_u64().unwrap(),
        }
    }
}

pub(crate) fn feed(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.code, Some(0), "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, code: i32, message: &str) {
        assert!(
            self.code == Some(code) && self.err.contains(message),
            "{:?}: {}",
            self.code,
            self.err
        );
    }
}

/// Killed when dropped.
pub(crate) struct Running {
    child: Child,
    logs: Receiver<String>,
}

impl Running {
    /// Waits for the next log line that holds `text`.
    #[track_caller]
    pub(crate) fn log(&self, text: &str) -> Value {
        let started = Instant::now();
        loop {
            let left = PATIENCE.saturating_sub(started.elapsed());
            let line = self
                .logs
                .recv_timeout(left)
                .unwrap_or_else(|_| panic!("no log of {text:?}"));
            if line.contains(text) {
                return serde_json::from_str(&line).unwrap();
            }
        }
    }

    pub(crate) fn type_line(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Reads standard output to the end of the first line that holds `text`.
    pub(crate) fn output_until(&mut self, text: &str) -> String {
        let mut out = BufReader::new(self.child.stdout.as_mut().unwrap());
        let mut read = String::new();
        while !read.contains(text) {
            assert!(out.read_line(&mut read).unwrap() > 0);
        }
        read
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        signal(self.child.id().into(), name);
    }

    pub(crate) fn finish(mut self) -> Ran {
        let mut out = String::new();
        self.child
            .stdout
            .take()
            .unwrap()
            .read_to_string(&mut out)
            .unwrap();
        Ran {
            code: self.child.wait().unwrap().code(),
            out,
            err: self.logs.iter().collect(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(crate) struct Worker {
    pub(crate) process: Running,
    pub(crate) address: String,
    pub(crate) metrics: String,
    /// The process that computes, which may be a child of the one that was started.
    pid: u64,
}

#[cfg(unix)]
fn signal(pid: u64, name: &str) {
    let kill = format!("kill -{name} {pid}");
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

impl Worker {
    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        signal(self.pid, name);
    }

    pub(crate) fn metric(&self, name: &str) -> u64 {
        let text = http(&self.metrics, "GET /metrics HTTP/1.0\r\n\r\n");
        text.lines()
            .find_map(|line| {
                line.strip_prefix(&format!("drop7_worker_{name} "))?
                    .parse()
                    .ok()
            })
            .unwrap()
    }
}

pub(crate) fn http(address: &str, request: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let mut response = Vec::new();
    // A server may answer and hang up before it has read a request that it refuses.
    let _ = stream.write_all(request.as_bytes());
    let _ = stream.read_to_end(&mut response);
    String::from_utf8_lossy(&response).into()
}

#[track_caller]
pub(crate) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Tasks done by the worker whose name holds `name`.
pub(crate) fn tasks_by(answer: &Value, name: &str) -> u64 {
    let shares = answer["workers"].as_array().unwrap().iter();
    shares
        .filter(|share| share["name"].as_str().unwrap().contains(name))
        .map(|share| share["tasks"].as_u64().unwrap())
        .sum()
}

/// A search that would outlast any test.
pub(crate) const ENDLESS: &str = "solve BOARD --disc 4 --objective points --depth 9";
