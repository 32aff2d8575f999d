//! A deal as text: a line for each level, with its number, its row and its drops.

use std::fmt;
use std::str::FromStr;

use drop7_text::printable;

use super::{DealtDisc, Sequence};
use crate::{Clock, Game, Number, SIZE};

const HEADINGS: [&str; 3] = ["level", "row", "drops"];

/// Why the text is no deal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadSequence {
    /// It is over [`Sequence::MAX_BYTES`], or has too many drops or levels.
    #[error("a deal has at most 20,000 drops and 10,000 levels, in at most 1 MiB of text")]
    TooLarge,
    /// No line is a level.
    #[error("it has no levels; each is a line such as `1  6457513  2 1 g6 4 5`")]
    Empty,
    /// This line, from 1, is wrong for this reason.
    #[error("line {0}: {1}")]
    Line(usize, String),
}

fn number(text: &str) -> Option<Number> {
    Number::try_from(text.parse::<u8>().ok().filter(|_| text.len() == 1)?).ok()
}

fn disc(word: &str) -> Option<DealtDisc> {
    let hidden = word.strip_prefix(['g', 'G']);
    Some(DealtDisc {
        number: number(hidden.unwrap_or(word))?,
        is_gray: hidden.is_some(),
    })
}

fn words(line: &str) -> Vec<&str> {
    let is_separator = |sign: char| sign.is_whitespace() || ",;|\"'\u{feff}".contains(sign);
    // A spreadsheet's error, such as #N/A, is no comment.
    let is_comment = |&at: &usize| !line[at + 1..].starts_with(|sign: char| sign.is_uppercase());
    let comment = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    let uncommented = &line[..comment.unwrap_or(line.len())];
    // A table's rule is made of these signs.
    let is_word = |word: &&str| !word.chars().all(|sign| "-=:+`".contains(sign));
    uncommented.split(is_separator).filter(is_word).collect()
}

/// Whether a line above the first level is too much like one to be skipped as a title.
fn is_like_a_level(words: &[&str]) -> bool {
    let is_figure = |word: &&&str| disc(word).is_some() || word.parse::<u64>().is_ok();
    words.len() > 1 && 2 * words.iter().filter(is_figure).count() > words.len()
}

impl Sequence {
    /// `last` is the number of the level before. Returns this one's.
    fn add_level(&mut self, words: &[&str], last: Option<u32>) -> Result<u32, String> {
        let quoted = |word| format!("`{}`", printable(word, 20));
        let [level, row, drops @ ..] = words else {
            return Err("a level needs its number, its row and its drops".into());
        };
        let level: u32 = (level.parse().ok().filter(|&level| level < u32::MAX))
            .ok_or_else(|| format!("{} is not a level's number", quoted(level)))?;
        if let Some(last) = last.filter(|last| last + 1 != level) {
            return Err(format!("level {level} follows level {last}"));
        }
        let numbers: Option<Vec<Number>> = row.split_inclusive(|_| true).map(number).collect();
        let row = (numbers.and_then(|numbers| <[Number; SIZE]>::try_from(numbers).ok()))
            .ok_or_else(|| format!("the row {} is not seven numbers from 1 to 7", quoted(row)))?;
        if drops.is_empty() {
            return Err(format!("level {level} has no drops"));
        }
        self.levels.push((self.discs.len(), row));
        for word in drops {
            self.discs.push(disc(word).ok_or_else(|| {
                format!(
                    "{} is not a disc: write 1 to 7, or g1 to g7 for a gray",
                    quoted(word)
                )
            })?);
        }
        Ok(level)
    }
}

impl FromStr for Sequence {
    type Err = BadSequence;

    fn from_str(text: &str) -> Result<Self, BadSequence> {
        if text.len() > Self::MAX_BYTES {
            return Err(BadSequence::TooLarge);
        }
        let mut deal = Self {
            discs: Vec::new(),
            levels: Vec::new(),
        };
        let mut last = None;
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (line, words) in (1..).zip(lines.map(words)) {
            let place = |word: &&str| {
                HEADINGS
                    .iter()
                    .position(|own| own.eq_ignore_ascii_case(word))
            };
            let headings: Option<Vec<usize>> = words.iter().map(place).collect();
            if headings.as_ref().is_some_and(|order| !order.is_sorted()) {
                let cause = "the columns must be level, row and drops, in that order";
                return Err(BadSequence::Line(line, cause.into()));
            }
            if headings.is_none() && (last.is_some() || is_like_a_level(&words)) {
                let added = deal.add_level(&words, last);
                last = Some(added.map_err(|cause| BadSequence::Line(line, cause))?);
            }
        }
        match deal.discs.len() {
            0 => Err(BadSequence::Empty),
            drops
                if drops > Game::MAX_MOVES as usize
                    || deal.levels.len() > Clock::MAX_LEVEL as usize =>
            {
                Err(BadSequence::TooLarge)
            }
            _ => Ok(deal),
        }
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", HEADINGS.join("\t"))?;
        for (level, (_, row)) in self.levels.iter().enumerate() {
            let row = String::from_iter(row.map(|number| number.get().to_string()));
            let drops = self.discs[self.drops_of(level).unwrap_or_default()]
                .iter()
                .map(|disc| {
                    format!(
                        "{}{}",
                        if disc.is_gray { "g" } else { "" },
                        disc.number.get()
                    )
                });
            writeln!(
                f,
                "{}\t{row}\t{}",
                level + 1,
                Vec::from_iter(drops).join(" ")
            )?;
        }
        Ok(())
    }
}
