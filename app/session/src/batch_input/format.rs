//! The two ways that a batch's lines are written: as JSON objects, and as a table's rows.

use csv_core::{ReadFieldResult, ReaderBuilder};
use drop7_text::printable;
use serde_json::{Map, Value};

/// What a line may say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Board,
    Disc,
    DropsLeft,
    Level,
    Mode,
    GrayChance,
    Column,
}

const NAMES: [(&str, Field); 7] = [
    ("board", Field::Board),
    ("disc", Field::Disc),
    ("drops_left", Field::DropsLeft),
    ("level", Field::Level),
    ("mode", Field::Mode),
    ("gray_chance", Field::GrayChance),
    ("column", Field::Column),
];

impl Field {
    /// Letter case, spaces and signs do not matter, so "Drops left" is `drops_left`.
    fn named(name: &str) -> Option<Self> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars()
                .filter(|sign| sign.is_alphanumeric())
                .map(|sign| sign.to_ascii_lowercase())
        }
        let known = NAMES.iter().find(|(own, _)| letters(own).eq(letters(name)));
        known.map(|&(_, field)| field)
    }

    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize].0
    }
}

/// One line's fields, as text.
#[derive(Default)]
pub(super) struct Record([Option<String>; NAMES.len()]);

impl Record {
    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.0[field as usize].as_deref()
    }

    fn set(&mut self, field: Field, text: &str) -> Result<(), String> {
        let text = text.trim();
        if !text.is_empty() && self.0[field as usize].replace(text.into()).is_some() {
            return Err(format!("`{}` is given twice", field.name()));
        }
        Ok(())
    }
}

pub(super) enum Format {
    Json,
    Table(Box<Table>),
}

impl Format {
    /// The format that `line` begins, if it is a JSON object or a table's header.
    pub(super) fn begun_by(line: &str) -> Option<Self> {
        if line.trim_start().starts_with('{') {
            return Some(Self::Json);
        }
        let table = b"\t,;| "
            .iter()
            .find_map(|&separator| Table::with_header(line, separator))?;
        Some(Self::Table(table.into()))
    }

    /// `None` for a line that holds no position, such as an empty row or a further header.
    pub(super) fn read(&mut self, line: &str) -> Option<Result<Record, String>> {
        match self {
            Self::Json => Some(read_object(line)),
            Self::Table(table) => table.read(line),
        }
    }
}

fn read_object(line: &str) -> Result<Record, String> {
    let object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        format!(
            "it is no JSON object: {}",
            printable(&error.to_string(), 120)
        )
    })?;
    let mut record = Record::default();
    for (name, value) in &object {
        match (Field::named(name), value) {
            (None, _) | (_, Value::Null) => {}
            (Some(field), Value::String(text)) => record.set(field, text)?,
            (Some(field), other) => record.set(field, &other.to_string())?,
        }
    }
    Ok(record)
}

pub(super) struct Table {
    reader: csv_core::Reader,
    /// Spaces line cells up, so any number of them is one separator.
    is_aligned: bool,
    fields: Vec<Option<Field>>,
}

impl Table {
    fn with_header(line: &str, separator: u8) -> Option<Self> {
        let mut table = Self {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            is_aligned: separator == b' ',
            fields: Vec::new(),
        };
        let cells = table.cells(line);
        table.take_header(&cells).then_some(table)
    }

    /// Returns whether the cells are a header, which then holds for the rows after it.
    fn take_header(&mut self, cells: &[String]) -> bool {
        let fields = Vec::from_iter(cells.iter().map(|name| Field::named(name)));
        // A title may mention a board and a disc, so of words that spaces separate, each must be a field.
        let is_header = fields.contains(&Some(Field::Board))
            && fields.contains(&Some(Field::Disc))
            && !(self.is_aligned && fields.contains(&None));
        if is_header {
            self.fields = fields;
        }
        is_header
    }

    fn cells(&mut self, line: &str) -> Vec<String> {
        let mut input = line.as_bytes();
        let mut output = vec![0; input.len() + 1];
        let mut written = 0;
        let mut cells = Vec::new();
        self.reader.reset();
        loop {
            let (result, read, wrote) = self.reader.read_field(input, &mut output[written..]);
            input = &input[read..];
            written += wrote;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    let cell = &output[..std::mem::take(&mut written)];
                    cells.push(String::from_utf8_lossy(cell).trim().to_owned());
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            }
        }
        cells.retain(|cell| !(self.is_aligned && cell.is_empty()));
        cells
    }

    fn read(&mut self, line: &str) -> Option<Result<Record, String>> {
        let cells = self.cells(line);
        let is_ruled = |cell: &String| cell.chars().all(|sign| "-=:".contains(sign));
        if cells.iter().all(is_ruled) || self.take_header(&cells) {
            return None;
        }
        Some(self.record(&cells))
    }

    fn record(&self, cells: &[String]) -> Result<Record, String> {
        let expected = self.fields.len();
        let has_more = cells.iter().skip(expected).any(|cell| !cell.is_empty());
        let lacks_field = self.fields.iter().skip(cells.len()).any(Option::is_some);
        if has_more || lacks_field {
            return Err(format!(
                "it has {} cells, and the header has {expected}",
                cells.len()
            ));
        }
        let mut record = Record::default();
        for (field, cell) in self.fields.iter().zip(cells) {
            if let Some(field) = field {
                record.set(*field, cell)?;
            }
        }
        Ok(record)
    }
}
