//! Turns a batch's lines into positions.

mod format;
mod lines;

use std::fmt::Display;
use std::io::{self, Read};
use std::str::FromStr;

use drop7_core::search::Settings;
use drop7_core::{Column, FullColumn, Position};
use drop7_text::{Chance, printable};
use format::{Field, Format, Record};
use lines::Lines;
pub use lines::MAX_LINE_BYTES;

use crate::Given;

/// The lines that may come before a header or the first JSON object.
const MOST_TITLE_LINES: usize = 100;

/// Why a batch has no lines to give.
#[derive(Debug, thiserror::Error)]
pub enum BadBatch {
    /// Its first lines cannot be read.
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// They begin neither format.
    #[error(
        "it needs a JSON object on each line, or a table whose header names `board` and `disc`"
    )]
    UnknownFormat,
}

/// What one line asks.
#[derive(Clone, Copy)]
pub struct Query {
    /// The position to solve.
    pub position: Position,
    /// Whether its drops left were given.
    pub knows_drops: bool,
    /// The move to grade. Its column is open.
    pub column: Option<Column>,
}

/// A line that gets a line of output.
pub struct Line {
    /// Its place in the file, from 1.
    pub number: u64,
    /// What it asks, or what is wrong with it.
    pub query: Result<Query, String>,
}

/// The lines of a batch. Those up to the first JSON object, or a table's header, are read at once.
pub fn read(
    source: Box<dyn Read + Send>,
    defaults: Given,
    settings: Settings,
) -> Result<impl Iterator<Item = io::Result<Line>>, BadBatch> {
    let mut lines = Lines::new(source);
    let mut first_lines = Vec::new();
    let mut format = None;
    while format.is_none()
        && first_lines.len() <= MOST_TITLE_LINES
        && let Some((number, text)) = lines.next().transpose()?
    {
        format = text.as_deref().and_then(Format::begun_by);
        first_lines.push((number, text));
    }
    let mut format = match format {
        None if first_lines.is_empty() => Format::Json,
        None => return Err(BadBatch::UnknownFormat),
        Some(format) => format,
    };
    if matches!(format, Format::Table(_)) {
        first_lines.clear();
    }
    let mut read = move |(number, text): (u64, Option<String>)| {
        let record = match text {
            Some(text) => format.read(&text)?,
            None => Err(format!("it is over {} KiB", MAX_LINE_BYTES >> 10)),
        };
        let query = record.and_then(|record| query(&record, defaults, &settings));
        Some(Line { number, query })
    };
    let lines = first_lines.into_iter().map(Ok).chain(lines);
    Ok(lines.filter_map(move |line| line.map(&mut read).transpose()))
}

fn query(record: &Record, defaults: Given, settings: &Settings) -> Result<Query, String> {
    let missing = |field: Field| format!("it has no `{}`", field.name());
    let board = parse(record, Field::Board)?.ok_or_else(|| missing(Field::Board))?;
    let own = Given {
        is_mode_assumed: false,
        disc: parse(record, Field::Disc)?,
        mode: parse(record, Field::Mode)?,
        gray_chance: parse(record, Field::GrayChance)?.map(|Chance(chance)| chance),
        level: parse(record, Field::Level)?,
        drops_left: parse(record, Field::DropsLeft)?,
    };
    let given = own.or(defaults);
    given.disc.ok_or_else(|| missing(Field::Disc))?;
    let column = parse::<u32>(record, Field::Column)?
        .map(Column::try_from)
        .transpose()
        .map_err(say)?;

    let position = given.position(board).map_err(say)?;
    settings.check(position.rules().mode()).map_err(say)?;
    match column {
        Some(column) if !board.is_open(column) => Err(say(FullColumn(column))),
        _ => Ok(Query {
            position,
            knows_drops: given.drops_left.is_some(),
            column,
        }),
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
