//! D7P, drop7-bench's line protocol.

#[cfg(feature = "system")]
mod program;
mod request;

use std::io::{self, BufRead, Read};

use drop7_core::{Column, Position};
#[cfg(feature = "system")]
pub use program::{Program, ProgramCommand, Reply, read_reply};
use request::MAX_LINE_BYTES;
pub use request::{BadRequest, Limits, Request, read_position};

const GREETING: &str = concat!(
    "id name drop7 ",
    env!("CARGO_PKG_VERSION"),
    "\nid family learned-expectimax\nid public-information true\nd7pok"
);

/// Answers each line of `input` through `say`, until `quit` or the input's end.
pub fn serve<E: From<io::Error>>(
    mut input: impl BufRead,
    mut choose: impl FnMut(&Position, Limits) -> Result<Column, E>,
    mut say: impl FnMut(String) -> Result<(), E>,
) -> Result<(), E> {
    let mut position = None;
    while let Some(line) = read_line(&mut input)? {
        match Request::parse(&line) {
            Ok(Request::Nothing) => {}
            Ok(Request::Hello) => say(GREETING.into())?,
            Ok(Request::IsReady) => say("readyok".into())?,
            Ok(Request::Position(given)) => position = given,
            Ok(Request::Go(limits)) => say(match &position {
                Some(position) => format!("bestmove {}", choose(position, limits)?.index()),
                None => "bestmove none".into(),
            })?,
            Ok(Request::Quit) => break,
            Err(error) => {
                // A move for the board before would be a wrong answer.
                position = position.filter(|_| !error.was_a_position());
                say(format!("info string {error}"))?;
                // A harness waits for this after every `go`.
                if matches!(error, BadRequest::Go(_)) {
                    say("bestmove none".into())?;
                }
            }
        }
    }
    Ok(())
}

/// Reads a line. One over the limit is cut, just long enough to show that it is.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    input
        .take(MAX_LINE_BYTES as u64 + 1)
        .read_until(b'\n', &mut line)?;
    if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into()))
}
