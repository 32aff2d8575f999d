//! Why one column is better than another.

mod explain;
mod fate;
mod outlook;
mod pattern;
mod rollout;
mod side_by_side;
mod tracker;

use std::fmt;

use drop7_core::network::Network;
use drop7_core::{Column, Position};
pub use explain::explain;
pub(crate) use explain::explain_against;
use fate::Fate;
pub use fate::PairedRollouts;
pub use pattern::Pattern;
use serde::Serialize;
pub(crate) use side_by_side::Line;
pub use tracker::Subject;

/// More marks than these would hide the board.
const MOST_FATES: usize = 2;

/// What the worse column does to one disc.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Remark {
    /// The disc.
    #[serde(flatten)]
    pub subject: Subject,
    /// The rest of a sentence about it, such as "stays for 14 more drops, against 3".
    pub predicate: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Subject { cell, disc } = self.subject;
        let name = match self.subject.is_gray() {
            true => "gray".into(),
            false => disc.to_string(),
        };
        match cell {
            Some(cell) => write!(f, "The {name} at {cell} {}.", self.predicate),
            None => write!(f, "The dropped {name} {}.", self.predicate),
        }
    }
}

/// Why a column is the worse of two.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The kind of error, if it is of a known one.
    pub pattern: Option<Pattern>,
    /// The pattern's name.
    pub title: Option<&'static str>,
    /// What shows the pattern.
    pub sign: Option<Remark>,
    /// The discs whose fate differs most, with their median stays.
    pub fates: Vec<Remark>,
    /// A sentence on the games that are soon lost, if there are many more.
    pub risk: Option<String>,
}

impl Reason {
    /// Whether it has nothing to say.
    pub fn is_empty(&self) -> bool {
        self.sign.is_none() && self.fates.is_empty() && self.risk.is_none()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = self.title.map(|title| format!("{title}."));
        let remarks = self
            .sign
            .iter()
            .chain(self.fates.first())
            .map(Remark::to_string);
        f.write_str(
            &Vec::from_iter(title.into_iter().chain(remarks).chain(self.risk.clone())).join(" "),
        )
    }
}

/// A better column and a worse one, played out.
pub struct Comparison {
    position: Position,
    columns: [Column; 2],
    rollouts: PairedRollouts,
    fates: Vec<Fate>,
}

impl Comparison {
    /// Both `columns` are open, and the better comes first. With no `network`, the embedded one plays on.
    pub fn new(position: &Position, columns: [Column; 2], network: Option<&Network>) -> Self {
        Self::of_fates(position, columns, network, |_| true)
    }

    /// The same, but no disc is named that would point to the better column.
    pub(crate) fn without_spoilers(
        position: &Position,
        columns: [Column; 2],
        network: Option<&Network>,
    ) -> Self {
        Self::of_fates(position, columns, network, |fate| !fate.leaves_at_once())
    }

    fn of_fates(
        position: &Position,
        columns: [Column; 2],
        network: Option<&Network>,
        wanted: fn(&Fate) -> bool,
    ) -> Self {
        let mut rollouts = PairedRollouts::new(position, columns, network, 0);
        let mut fates = rollouts.find_fates(wanted);
        fates.truncate(MOST_FATES);
        Self {
            position: *position,
            columns,
            rollouts,
            fates,
        }
    }

    /// What it found.
    pub fn reason(&self) -> Reason {
        let (pattern, sign) = Pattern::named(&self.position, self.columns).unzip();
        let remark = |fate: &Fate| Remark {
            subject: fate.subject,
            predicate: fate.predicate(),
        };
        Reason {
            pattern,
            title: pattern.map(Pattern::name),
            sign,
            fates: self.fates.iter().map(remark).collect(),
            risk: self.rollouts.risk(),
        }
    }

    /// How each column goes on in one typical pair of rollouts.
    pub(crate) fn side_by_side(&self) -> [Line; 2] {
        let marked = Vec::from_iter(self.fates.iter().map(|fate| fate.subject));
        let pair = self.rollouts.typical(&self.fates);
        [0, 1].map(|side| {
            Line::new(
                &self.position,
                self.columns[side],
                &pair[side].rollout,
                &marked,
            )
        })
    }
}
