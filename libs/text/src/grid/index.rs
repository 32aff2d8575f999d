//! Row numbers, on either side of a board.

use std::collections::BTreeSet;

use super::clean::is_rule;
use super::{Format, Reading, TextLine, Unclear};

/// Tiles count this far by chance too seldom to be believed.
pub(super) const SUSPICIOUS: usize = 4;

#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

/// A number at one end of a line.
struct Label {
    /// The line's place.
    at: usize,
    number: i32,
    /// Whether it is set apart in another way than the cells are.
    is_marked: bool,
    rest: String,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    fn label(self, at: usize, line: &str) -> Option<Label> {
        let found = match self {
            Self::Left => pattern!(
                r"^ *\|? *(?:[Rr](?:ow)? *)?(?<number>\d\d?)(?<gap> *[:)|,;\t]| +|$)(?<rest>.*)$"
            ),
            Self::Right => pattern!(r"^(?<rest>.*?)(?<gap>[|,;\t] *| +)(?<number>\d\d?) *$"),
        }
        .captures(line)?;
        let gap = &found["gap"];
        let mut rest = found["rest"].to_owned();
        // A frame keeps its bar, and blanks keep the cells in their places.
        let is_framed = gap.contains('|') && rest.matches('|').count() == 1;
        let separator = if gap.trim().is_empty() {
            gap
        } else {
            gap.trim()
        };
        let is_marked = is_framed || !rest.trim().contains(separator);
        match self {
            Self::Left if is_framed => rest.insert(0, '|'),
            Self::Left => rest.insert_str(0, &" ".repeat(line.len() - rest.len())),
            Self::Right if is_framed => rest.push('|'),
            Self::Right => {}
        }
        Some(Label {
            at,
            number: found["number"].parse().ok()?,
            is_marked,
            rest,
        })
    }

    /// The longest run of lines that count up from 0 or 1, or down to it.
    fn labels(self, lines: &[TextLine]) -> Vec<Label> {
        let drawn = lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.text.trim().is_empty() && !is_rule(&line.text));
        let mut labels = Vec::from_iter(drawn.map(|(at, line)| self.label(at, &line.text)));
        let numbers = Vec::from_iter(
            labels
                .iter()
                .map(|label| label.as_ref().map(|label| label.number)),
        );
        let mut longest = 0..0;
        for step in [1, -1] {
            let mut start = 0;
            for run in numbers.chunk_by(|a, b| a.is_some() && a.map(|a| a + step) == *b) {
                if run.len() > longest.len().max(1) && run.iter().min() <= Some(&Some(1)) {
                    longest = start..start + run.len();
                }
                start += run.len();
            }
        }
        labels.drain(longest).flatten().collect()
    }
}

/// Reads `lines` with and without row numbers on each of `sides`, and chooses.
pub(super) fn read(lines: &[TextLine], sides: &[Side], format: Format) -> Reading {
    let Some((side, other_sides)) = sides.split_first() else {
        return Reading::of(lines, format);
    };
    let mut plain = read(lines, other_sides, format);
    let labels = side.labels(lines);
    if labels.is_empty() {
        return plain;
    }
    let mut stripped = lines.to_vec();
    for label in &labels {
        stripped[label.at].text.clone_from(&label.rest);
    }
    let numbered = read(&stripped, other_sides, format);
    let has_label = |at: &usize| labels.iter().any(|label| label.at == *at);
    if numbered.places.len() < 2 || !numbered.places.iter().all(has_label) {
        return plain;
    }
    if !plain.is_sound() || plain.places.len() < numbered.places.len() {
        return if numbered.fit() > plain.fit() {
            numbered
        } else {
            plain
        };
    }
    // Both fit, so the numbers must show by themselves that they are no tiles.
    let signs = BTreeSet::from_iter(numbered.block.rows.iter().flatten());
    let foreign = labels
        .iter()
        .filter(|label| !signs.contains(&label.number.to_string()))
        .count();
    let is_marked = labels.iter().all(|label| label.is_marked) && labels.len() > 2;
    let is_long = labels.len() >= SUSPICIOUS;
    if !numbered.is_sound() {
        return plain;
    } else if !format.is_square() && (is_marked || is_long && foreign >= 2) {
        return numbered;
    } else if is_long || labels.len() > 2 && foreign >= 2 {
        plain.doubt = Some(Unclear::Index);
    }
    plain
}
