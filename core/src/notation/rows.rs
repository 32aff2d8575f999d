//! Finds the rows in board text, and the cells in each row.

use super::title::is_title;
use crate::SIZE;

type Row = Vec<String>;

const QUOTES: [char; 7] = ['"', '\'', '`', '‘', '’', '“', '”'];
pub(super) const OPENERS: [char; 4] = ['[', '{', '(', '<'];
pub(super) const CLOSERS: [char; 4] = [']', '}', ')', '>'];
pub(super) const DELIMITERS: [char; 4] = ['|', ';', ',', '\t'];

pub(super) fn split(text: &str) -> Vec<Row> {
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| !is_decoration(line))
        // Word processors turn three dots into one character.
        .map(|line| without_name(line).replace(QUOTES, "").replace('…', "..."))
        .skip_while(|line| is_title(line) || line.chars().all(|sign| sign == ' '));
    let segments = unfolded(lines).into_iter().flat_map(|line| segments(&line));
    let mut rows: Vec<Row> = segments.flat_map(|segment| rows_in(&segment)).collect();
    // Blank rows at the end are a spreadsheet's spare ones, unless they complete the seven.
    let last = rows.iter().rposition(|row| row.iter().any(|cell| !cell.is_empty()));
    if let Some(last) = last.filter(|_| rows.len() != SIZE) {
        rows.truncate(last + 1);
    }
    // Only a surplus shows that these are not part of the board.
    if rows.len() > SIZE {
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    }
    if rows.len() == SIZE + 1 {
        rows.retain(|row| row.concat() != "1234567");
    }
    rows
}

/// Puts a list back on one line if it was printed with an item on each, as indented JSON is.
fn unfolded(lines: impl Iterator<Item = String>) -> Vec<String> {
    let (mut unfolded, mut is_in_list) = (Vec::<String>::new(), false);
    for line in lines.filter(|line| !line.is_empty()) {
        let item = line.trim().trim_end_matches(',');
        is_in_list &= item.len() <= 3 && !item.contains(OPENERS) && !item.contains(CLOSERS);
        match unfolded.last_mut().filter(|_| is_in_list) {
            Some(list) => list.push_str(line.trim()),
            None => {
                is_in_list = item.ends_with(OPENERS);
                unfolded.push(line);
            }
        }
    }
    unfolded
}

/// A Markdown fence, or the ruled line of a table.
fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let is_language =
        |word: &str| word.chars().all(|sign| sign.is_ascii_lowercase()) && word != "xxxxxxx";
    let is_fence = |mark: &str| line.strip_prefix(mark).is_some_and(is_language);
    let is_rule = line.contains('-')
        && line.chars().count() > SIZE + 1
        && line.chars().all(|sign| "-+|: ".contains(sign));
    is_fence("```") || is_fence("~~~") || is_rule
}

/// Drops the `board =` of a list copied from a program.
fn without_name(line: &str) -> &str {
    line.split_once('=')
        .map(|(_, list)| list)
        .filter(|list| list.trim_start().starts_with(OPENERS))
        .unwrap_or(line)
}

/// Cuts a line at slashes, and at brackets that hold more than one cell.
fn segments(line: &str) -> Vec<String> {
    let groups = line.split(CLOSERS).map(|part| part.rsplit(OPENERS).next().unwrap_or(part));
    let brackets_hold_cells = groups.clone().all(|group| group.trim().chars().count() <= 1)
        && groups.filter(|group| !group.trim().is_empty()).count() > 1;
    if !line.contains(OPENERS) && !line.contains(CLOSERS) {
        return line.split('/').map(String::from).collect();
    }
    if brackets_hold_cells {
        return vec![line.replace("[ ]", ".").replace(OPENERS, "").replace(CLOSERS, "")];
    }
    line.split(|sign| sign == '/' || OPENERS.contains(&sign) || CLOSERS.contains(&sign))
        .filter(|part| !matches!(part.trim(), "" | "," | ";"))
        .map(String::from)
        .collect()
}

fn rows_in(segment: &str) -> Vec<Row> {
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| segment.contains(delimiter));
    let fields: Vec<&str> = match delimiter {
        Some(delimiter) => delimited_fields(segment, delimiter),
        None => segment.split_whitespace().collect(),
    };
    let filled: Vec<&str> = fields.iter().copied().filter(|field| !field.is_empty()).collect();
    if filled.is_empty() && fields.len() < SIZE {
        return Vec::new();
    }
    if !filled.is_empty() && filled.iter().all(|field| field.chars().count() >= SIZE - 2) {
        return filled.into_iter().flat_map(|field| wrap(signs_of(field))).collect();
    }
    match delimiter {
        Some(_) => wrap(fields.into_iter().map(String::from).collect()),
        None => wrap(signs_of(segment)),
    }
}

fn delimited_fields(segment: &str, delimiter: char) -> Vec<&str> {
    let framed = segment.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
    let inner = framed.filter(|_| segment.matches('|').count() != SIZE - 1).unwrap_or(segment);
    let mut fields: Vec<&str> = inner.split(delimiter).map(|field| whole(field.trim())).collect();
    // In a row that spells out its empty cells, a last delimiter ends the row and adds no cell.
    let has_inner_blank =
        inner.trim_end().trim_end_matches(',').split(',').any(|field| field.trim().is_empty());
    let spells_empties = delimiter == ','
        && !has_inner_blank
        && fields.iter().any(|&field| field == "0" || field == ".");
    while fields.last() == Some(&"") && (fields.len() > SIZE || spells_empties) {
        fields.pop();
    }
    fields
}

/// Some programs save 5 as 5.0.
fn whole(field: &str) -> &str {
    if matches!(field.as_bytes(), [b'0'..=b'9', b'.', b'0']) { &field[..1] } else { field }
}

fn signs_of(text: &str) -> Row {
    text.chars().filter(|sign| !sign.is_whitespace()).map(String::from).collect()
}

/// Several rows typed without a break, as in the 49-digit form.
fn wrap(cells: Row) -> Vec<Row> {
    if cells.len() < 2 * SIZE { vec![cells] } else { cells.chunks(SIZE).map(Vec::from).collect() }
}
