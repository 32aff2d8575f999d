//! Numbers that describe a board instead of filling it: rulers, index columns and size lines.

use std::collections::BTreeSet;

use super::cells::{self, DELIMITERS, Style};
use super::clean::is_rule;
use super::layout::Layout;
use super::prose::longest_word;
use super::{Format, Line, Unclear};

/// A count that real tiles match by chance too seldom to be believed.
const SUSPICIOUS: usize = 4;

/// Whether the line numbers the columns, or letters them.
pub(super) fn is_ruler(line: &Line, layout: &Layout) -> Result<bool, Unclear> {
    let bare = line.text.replace(cells::OPENERS, " ").replace(cells::CLOSERS, " ");
    let tokens = Vec::from_iter(
        bare.split(|sign| sign == ' ' || DELIMITERS.contains(&sign))
            .filter(|token| !token.is_empty()),
    );
    let labels: Vec<String> = match tokens[..] {
        [packed] => packed.chars().map(String::from).collect(),
        _ => tokens.iter().map(|&token| token.into()).collect(),
    };
    // A corner may hold a word, over the index.
    let labels = &labels[usize::from(labels.len() == layout.width + 1 && tokens.len() > 1)..];
    let counts_from = |first: usize| {
        labels.iter().zip(first..).all(|(label, count)| {
            let number = label.trim_start_matches(char::is_alphabetic).trim_start_matches('_');
            [count, count % 10].contains(&number.parse().unwrap_or(usize::MAX))
        })
    };
    let spells =
        labels.iter().zip('a'..).all(|(label, letter)| label.to_lowercase() == letter.to_string());
    if labels.len() != layout.width
        || layout.width < 2
        || !(counts_from(0) || counts_from(1) || spells)
    {
        return Ok(false);
    }
    // No such row of Drop7 discs is at rest: its last would burst.
    let own = layout.split(&line.text);
    let is_apart = layout.format.side().is_some() || own.cells.len() != layout.width;
    let foreign = layout.foreign(&own);
    match () {
        () if is_apart || foreign == layout.width && layout.width >= SUSPICIOUS => Ok(true),
        () if spells && foreign < 2 || layout.width < SUSPICIOUS => Ok(false),
        () if foreign >= 2 && !spells => Ok(true),
        () => Err(Unclear::Ruler(line.number)),
    }
}

/// The numbers of a line like `15 15`, `10,10,5` or `15x15`.
pub(super) fn size_figures(line: &str) -> Option<Vec<usize>> {
    let tokens = line.split(|sign| " x×".contains(sign) || DELIMITERS.contains(&sign));
    let figures = tokens
        .filter(|token| !token.is_empty())
        .map(|token| token.parse().ok().filter(|&size| size < 100));
    figures.collect::<Option<Vec<usize>>>().filter(|figures| (1..=3).contains(&figures.len()))
}

/// Whether `figures` give a board's rows and columns in either order, or the side of a square one.
pub(super) fn gives_size(figures: &[usize], rows: usize, columns: usize) -> bool {
    figures.starts_with(&[rows, columns])
        || figures.starts_with(&[columns, rows])
        || rows == columns && figures.starts_with(&[rows])
}

/// A number at one end of a line.
struct Label {
    line: usize,
    number: i64,
    /// What sets it apart from the rest.
    separator: String,
    rest: String,
}

/// Blanks out row numbers, on either side of the board.
pub(super) fn strip_index(lines: &mut [Line], format: Format) -> Result<(), Unclear> {
    let sides: [fn(usize, &str) -> Option<Label>; 2] = [leading_label, trailing_label];
    for label_of in sides {
        let drawn = lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.text.trim().is_empty() && !is_rule(&line.text));
        let labels: Vec<Option<Label>> = drawn.map(|(at, line)| label_of(at, &line.text)).collect();
        let counts = |step: i64| {
            labels.chunk_by(move |a, b| {
                a.as_ref().zip(b.as_ref()).is_some_and(|(a, b)| b.number - a.number == step)
            })
        };
        let run = counts(1).chain(counts(-1)).max_by_key(|run| run.len()).unwrap_or_default();
        let run: Vec<&Label> = run.iter().flatten().collect();
        if run.len() > 1 && is_index(&run, lines, format)? {
            for label in run {
                lines[label.line].text.clone_from(&label.rest);
            }
        }
    }
    Ok(())
}

fn is_index(run: &[&Label], lines: &[Line], format: Format) -> Result<bool, Unclear> {
    let last = run[run.len() - 1];
    let filled =
        |text: &str| cells::split(text, false).cells.into_iter().filter(|cell| !cell.is_empty());
    let rest = cells::split(&last.rest, false);
    // Set apart in another way than the cells are.
    let is_marked = match rest.style {
        Style::Delimiter(delimiter) => !last.separator.contains(delimiter),
        Style::Spaces => !last.rest.trim().contains(&last.separator),
        Style::Packed | Style::Brackets => true,
    };
    let counts_from_start = run[0].number.min(last.number) <= 1;
    // The lines outside the run that might be rows.
    let others = || {
        let is_title =
            |text: &str| text.contains(':') || text.trim().contains(' ') && longest_word(text) >= 3;
        let outside = lines[..run[0].line].iter().chain(&lines[last.line + 1..]);
        let width = rest.cells.len();
        outside.filter(move |line| {
            !is_rule(&line.text)
                && !is_title(&line.text)
                && cells::split(&line.text, false).cells.len() >= width
        })
    };
    if let Format::Square(side, _) = format {
        let fields = |label: &&Label| {
            let line = lines[label.line].text.trim();
            let bars = usize::from(line.starts_with('|')) + usize::from(line.ends_with('|'));
            let is_barred = cells::split(line, false).style == Style::Delimiter('|');
            if is_barred { line.split('|').count() - bars } else { filled(line).count() }
        };
        let whole = cells::split(&lines[last.line].text, false).cells.len();
        let is_one_too_many = match rest.style {
            // A last delimiter also makes one field too many, but no column of discs counts this far.
            Style::Delimiter(_) if !is_marked => {
                let has_disc = |line: &Line| {
                    cells::split(&line.text, false)
                        .cells
                        .first()
                        .is_some_and(|cell| cell.len() == 1)
                };
                whole > side
                    && run.len() >= SUSPICIOUS
                    && counts_from_start
                    && !others().any(has_disc)
            }
            _ => is_marked && whole != side && last.separator.contains([':', '|', ')']),
        };
        let has_rest = filled(&last.rest).next().is_some();
        return Ok(has_rest && (is_one_too_many || run.iter().map(fields).max() > Some(side)));
    }
    let signs: BTreeSet<String> = run.iter().flat_map(|label| filled(&label.rest)).collect();
    let foreign = run.iter().filter(|label| !signs.contains(&label.number.to_string())).count();
    let is_set_apart = is_marked && (rest.style != Style::Packed || rest.cells.len() > 2);
    let is_spaced = last.separator.trim_matches(' ').is_empty();
    match () {
        // All the rows but a header must count.
        () if !counts_from_start || others().count() > 1 || is_spaced && run.len() < 3 => Ok(false),
        () if is_set_apart || foreign >= 2 && run.len() >= SUSPICIOUS => Ok(true),
        () if foreign >= 2 && run.len() >= 3 || run.len() >= SUSPICIOUS => Err(Unclear::Index),
        () => Ok(false),
    }
}

fn leading_label(line: usize, text: &str) -> Option<Label> {
    let start = text.trim_start_matches(' ');
    let start = start.strip_prefix('|').unwrap_or(start).trim_start_matches(' ');
    let word = ["row", "Row", "r", "R"].iter().find_map(|word| start.strip_prefix(word));
    let digits = word.map_or(start, str::trim_start);
    let after = digits.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let number = digits[..digits.len() - after.len()].parse::<u8>().ok()?.into();
    let gap = after.len() - after.trim_start_matches(' ').len();
    let (separator, rest) = match after[gap..].chars().next() {
        // A bar with one partner, at the end, is the frame's, and stays.
        Some('|') if after.trim_end().ends_with('|') && after.matches('|').count() == 2 => {
            return Some(Label { line, number, separator: "|".into(), rest: after[gap..].into() });
        }
        Some(':' | ')' | '|' | ',' | ';' | '\t') => after.split_at(gap + 1),
        Some(_) if gap > 0 => (&after[..gap], after),
        None => (" ", after),
        Some(_) => return None,
    };
    // Blanks keep the cells in their places, and are no field.
    let blanks = " ".repeat(text.len() - rest.len());
    Some(Label { line, number, separator: separator.into(), rest: blanks + rest })
}

fn trailing_label(line: usize, text: &str) -> Option<Label> {
    let text = text.trim_end();
    let before = text.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let number = text[before.len()..].parse::<u8>().ok()?.into();
    let spaced = before.trim_end_matches(' ');
    let is_frame = spaced.ends_with('|') && spaced.trim_start().starts_with('|');
    let rest = spaced.strip_suffix(DELIMITERS).filter(|_| !is_frame).unwrap_or(spaced);
    let separator = if is_frame { "|" } else { &before[rest.len()..] };
    (!separator.is_empty()).then(|| Label {
        line,
        number,
        separator: separator.into(),
        rest: rest.into(),
    })
}
