//! Turns a batch's lines into positions.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use drop7_core::search::Settings;
use drop7_core::{Clock, Column, Disc, FullColumn, Mode, Position, Rules};
use drop7_storage::StorageError;
use drop7_text::printable;

use super::format::{Field, Format, Record};
use super::lines::{Lines, MAX_LINE_BYTES};
use crate::failure::bad_input;

/// The lines that may come before a header or the first JSON object.
const MOST_TITLE_LINES: usize = 100;

/// What the flags say, for the lines that do not.
#[derive(Clone)]
pub(crate) struct Defaults {
    pub(crate) disc: Option<Disc>,
    pub(crate) drops_left: Option<u32>,
    pub(crate) level: Option<u32>,
    pub(crate) mode: Option<Mode>,
    pub(crate) gray_chance: Option<f64>,
}

/// What one line asks.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) position: Position,
    pub(super) knows_drops: bool,
    /// The move to grade. Its column is open.
    pub(super) column: Option<Column>,
}

/// A line that gets a line of output.
pub(super) struct Line {
    /// Its place in the file, from 1.
    pub(super) number: u64,
    pub(super) request: Result<Request, String>,
}

pub(super) struct Input {
    /// The lines that were read to find the format, and then the rest.
    first_lines: VecDeque<(u64, Option<String>)>,
    lines: Lines,
    format: Format,
    defaults: Defaults,
    settings: Settings,
}

impl Input {
    /// Reads as far as the first JSON object, or a table's header. The path `-` is standard input.
    pub(super) fn open(
        path: &Path,
        defaults: &Defaults,
        settings: &Settings,
    ) -> anyhow::Result<Self> {
        let unreadable = |error| bad_input(StorageError::Read(path.into(), error));
        let source: Box<dyn Read + Send> = match path.to_str() {
            Some("-") => Box::new(io::stdin()),
            _ => Box::new(File::open(path).map_err(unreadable)?),
        };
        let mut lines = Lines::new(source);
        let mut first_lines = VecDeque::new();
        let mut format = None;
        while format.is_none()
            && first_lines.len() <= MOST_TITLE_LINES
            && let Some((number, text)) = lines.next().transpose().map_err(unreadable)?
        {
            format = text.as_deref().and_then(Format::begun_by);
            first_lines.push_back((number, text));
        }
        let format = match format {
            None if first_lines.is_empty() => Format::Json,
            None => {
                return Err(bad_input(format!(
                    "{path:?} is no batch: it needs a JSON object on each line, or a table whose header names `board` and `disc`"
                )));
            }
            Some(format) => format,
        };
        if matches!(format, Format::Table(_)) {
            first_lines.clear();
        }
        Ok(Self {
            first_lines,
            lines,
            format,
            defaults: defaults.clone(),
            settings: settings.clone(),
        })
    }

    fn request(&self, record: &Record) -> Result<Request, String> {
        let defaults = &self.defaults;
        let missing = |field: Field| format!("it has no `{}`", field.name());
        let board = parse(record, Field::Board)?.ok_or_else(|| missing(Field::Board))?;
        let disc = parse(record, Field::Disc)?
            .or(defaults.disc)
            .ok_or_else(|| missing(Field::Disc))?;
        let mode = parse(record, Field::Mode)?
            .or(defaults.mode)
            .unwrap_or_default();
        let gray_chance = parse(record, Field::GrayChance)?.or(defaults.gray_chance);
        let level = parse(record, Field::Level)?.or(defaults.level);
        let drops_left = parse(record, Field::DropsLeft)?.or(defaults.drops_left);
        let column = parse::<u32>(record, Field::Column)?
            .map(Column::try_from)
            .transpose()
            .map_err(say)?;

        let rules =
            Rules::new(mode, gray_chance.unwrap_or(Rules::DEFAULT_GRAY_CHANCE)).map_err(say)?;
        let clock = Clock::new(mode, level.unwrap_or(1), drops_left).map_err(say)?;
        let position = Position::new(board, disc, clock, rules).map_err(say)?;
        self.settings.check(mode).map_err(say)?;
        match column {
            Some(column) if board.open_columns().all(|open| open != column) => {
                Err(say(FullColumn(column)))
            }
            _ => Ok(Request {
                position,
                knows_drops: drops_left.is_some(),
                column,
            }),
        }
    }
}

fn say(error: impl Display) -> String {
    error.to_string()
}

fn parse<T: FromStr<Err: Display>>(record: &Record, field: Field) -> Result<Option<T>, String> {
    let read = |text: &str| {
        // Spreadsheets and data frames write a whole number as 4.0 or 4E+00, and some write 0,25.
        let parsed = match field {
            Field::Board | Field::Mode => text.parse(),
            _ => match text.replace(',', ".").parse::<f64>() {
                Ok(number) => number.to_string().parse(),
                Err(_) => text.parse(),
            },
        };
        parsed.map_err(|error| format!("`{}` is {:?}: {error}", field.name(), printable(text, 60)))
    };
    record.get(field).map(read).transpose()
}

impl Iterator for Input {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (number, text) = match self
                .first_lines
                .pop_front()
                .map(Ok)
                .or_else(|| self.lines.next())?
            {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            let record = match text {
                Some(text) => self.format.read(&text),
                None => Some(Err(format!("it is over {} KiB", MAX_LINE_BYTES >> 10))),
            };
            if let Some(record) = record {
                let request = record.and_then(|record| self.request(&record));
                return Some(Ok(Line { number, request }));
            }
        }
    }
}
