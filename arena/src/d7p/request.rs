//! Reads one command.

use std::time::Duration;

use drop7_core::search::{Budget, Settings};
use drop7_core::{BadPosition, Board, Clock, Disc, Mode, Number, Position, SIZE};

/// The longest line that is read.
pub(super) const MAX_LINE_BYTES: usize = 1024;

/// One command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    /// A blank line.
    Nothing,
    /// `d7p`
    Hello,
    /// `isready`
    IsReady,
    /// `position`. A full board gives `None`.
    Position(Option<Position>),
    /// `go`
    Go(Limits),
    /// `quit`
    Quit,
}

/// What the words after `go` ask of one search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    depth: Option<u32>,
    time: Option<Duration>,
    budget: Option<Budget>,
}

impl Limits {
    /// `settings` with these limits in place of theirs. `None` if there are no words.
    pub fn applied_to(self, settings: &Settings) -> Option<Settings> {
        let mut own = settings.clone();
        own.depth = self.depth;
        own.time = self.time;
        own.budget = self.budget;
        own.is_limited().then_some(own)
    }

    fn parse(words: &[&str]) -> Result<Self, String> {
        let mut limits = Self::default();
        for pair in words.chunks(2) {
            match (pair[0], pair.get(1).map(|number| number.parse::<u32>())) {
                ("depth", Some(Ok(depth))) => limits.depth = Some(depth),
                ("movetime", Some(Ok(time))) => {
                    limits.time = Some(Duration::from_millis(time.into()))
                }
                ("budget", Some(_)) => {
                    limits.budget = Some(pair[1].parse().map_err(|error| format!("{error}"))?)
                }
                _ => {
                    return Err("it takes `depth N`, `budget N` and `movetime MILLISECONDS`".into());
                }
            }
        }
        let settings = limits.applied_to(&Settings::default()).unwrap_or_default();
        settings
            .check(Mode::Hardcore)
            .map_err(|error| error.to_string())?;
        Ok(limits)
    }
}

/// Why a line is no command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadRequest {
    /// The line is over the limit.
    #[error("the line is over {MAX_LINE_BYTES} bytes")]
    TooLong,
    /// The first word means nothing.
    #[error("unknown command; use d7p, isready, position, go or quit")]
    Unknown,
    /// The position is mistyped or impossible.
    #[error("bad position: {0}")]
    Position(String),
    /// The words after `go` ask for no search that can be made.
    #[error("bad go: {0}")]
    Go(String),
}

impl BadRequest {
    /// Whether the line may have been meant to replace the position.
    pub(super) fn was_a_position(&self) -> bool {
        matches!(self, Self::TooLong | Self::Position(_))
    }
}

impl Request {
    /// Reads one line.
    pub fn parse(line: &str) -> Result<Self, BadRequest> {
        if line.len() > MAX_LINE_BYTES {
            return Err(BadRequest::TooLong);
        }
        let line = line.trim_start_matches('\u{feff}').to_ascii_lowercase();
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => Ok(Self::Nothing),
            ["d7p"] => Ok(Self::Hello),
            ["isready"] => Ok(Self::IsReady),
            ["position", words @ ..] => position(words)
                .map(Self::Position)
                .map_err(BadRequest::Position),
            ["go", words @ ..] => Limits::parse(words).map(Self::Go).map_err(BadRequest::Go),
            ["quit"] => Ok(Self::Quit),
            _ => Err(BadRequest::Unknown),
        }
    }
}

/// Reads a position from its three parts, as drop7-bench's bridge passes them. A full board gives `None`.
pub fn read_position(board: &str, next: &str, rise: &str) -> Result<Option<Position>, BadRequest> {
    position(&["board", board, "next", next, "rise", rise]).map_err(BadRequest::Position)
}

fn position(words: &[&str]) -> Result<Option<Position>, String> {
    const FORM: &str = "use `position board DIGITS next N rise R` or `position startpos`";

    // The protocol gives a bare `startpos` no disc, so it gets a 1.
    let (mut board, mut disc, details) = match words {
        ["startpos", details @ ..] => (
            Some(Board::opening()),
            Some(Disc::Numbered(Number::ALL[0])),
            details,
        ),
        details => (None, None, details),
    };
    let mut drops_left = None;
    for detail in details.chunks(2) {
        match detail {
            ["board", digits] if digits.len() == SIZE * SIZE => {
                board = Some(digits.parse().map_err(|error| format!("{error}"))?)
            }
            ["board", _] => return Err("a board is 49 digits".into()),
            ["next", number] => disc = Some(number.parse().map_err(|_| "next is from 1 to 7")?),
            ["rise", drops] => drops_left = Some(drops.parse().map_err(|_| "rise is from 1 to 5")?),
            _ => return Err(FORM.into()),
        }
    }
    let (board, disc) = board.zip(disc).ok_or(FORM)?;
    let clock = Clock::new(Mode::Hardcore, 1, drops_left);
    match clock.and_then(|clock| Position::new(board, disc, clock, Mode::Hardcore.into())) {
        Ok(position) => Ok(Some(position)),
        Err(BadPosition::GameOver) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn d7p_reads_positions_and_knows_a_finished_game() {
        let opening = format!(
            "position board {} next 3 rise 5",
            Board::opening().grid().digits()
        );
        assert_eq!(
            Request::parse(&opening),
            Request::parse("position startpos rise 5 next 3")
        );
        assert!(
            matches!(Request::parse(&opening), Ok(Request::Position(Some(position))) if position.disc().digit() == 3)
        );
        assert_eq!(
            Request::parse(&format!("position board {} next 1 rise 1", "8".repeat(49))),
            Ok(Request::Position(None))
        );
        assert!(matches!(
            Request::parse("position startpos next 3 rise 6"),
            Err(BadRequest::Position(_))
        ));
        assert_eq!(Request::parse(&"go ".repeat(400)), Err(BadRequest::TooLong));
    }
}
