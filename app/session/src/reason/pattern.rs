//! Kinds of error that a player can learn to see. Each is something that the worse of two drops
//! does, whatever the grays hide, and that the better does not.

use drop7_core::{Cell, Column, Disc, Ending, Event, Grid, Mode, Position, SIZE, Turn};
use serde::{Deserialize, Serialize};

use super::Remark;
use super::tracker::{Subject, Tracker};

/// A kind of error. Where several fit, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// The drop takes its column to the top or one short of it, or leaves one there for the rise.
    TallColumn,
    /// It leaves a 1 or a 2 in a column and a row that are both too long for it.
    BuriedLow,
    /// It bursts fewer discs, by two or more.
    MissedBurst,
    /// It hits fewer grays.
    MissedHit,
}

/// Whether a number's column and its run are both longer than it, so that no drop can burst it.
pub(super) fn is_stranded(grid: &Grid, cell: Cell) -> bool {
    let shortest = || grid.height(cell.column()).min(grid.run(cell));
    matches!(grid[cell], Some(Disc::Numbered(number)) if number.get() < shortest())
}

/// What a drop is sure to do, up to the rise or to the first gray that opens.
struct Effect {
    column: Column,
    /// `None` if a gray opens, since its number decides the rest.
    grid: Option<Grid>,
    tracker: Tracker,
    bursts: usize,
    hits: usize,
}

impl Effect {
    /// `None` if the column is full.
    fn new(position: &Position, column: Column) -> Option<Self> {
        let turn = Turn::play(position, column, &[]).ok()?;
        let mut grid = *position.board().grid();
        let mut effect = Self {
            column,
            grid: None,
            tracker: Tracker::new(position),
            bursts: 0,
            hits: 0,
        };
        for step in turn
            .steps
            .iter()
            .take_while(|step| step.event != Event::Rise)
        {
            if let Event::Wave { bursts, .. } = &step.event {
                let grays = Cell::all()
                    .filter(|&cell| matches!(grid[cell], Some(Disc::Solid | Disc::Cracked)));
                effect.hits += grays.map(|cell| cell.hits(bursts)).sum::<usize>();
                effect.bursts += bursts.len();
            }
            effect.tracker.follow(step, |_| {});
            grid = step.grid;
        }
        let is_whole = !matches!(turn.ending, Ending::Waiting(_))
            || turn.events().any(|own| *own == Event::Rise);
        effect.grid = is_whole.then_some(grid);
        Some(effect)
    }

    /// Whether it leaves `subject` stranded, or `None` if that depends on what a gray hides.
    fn strands(&self, subject: Subject) -> Option<bool> {
        match self.tracker.cell_of(subject) {
            Some(cell) => Some(is_stranded(self.grid.as_ref()?, cell)),
            None => Some(false),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// Two drops of one position.
struct Choice<'a> {
    position: &'a Position,
    better: Effect,
    worse: Effect,
}

impl Choice<'_> {
    fn of_the_drop(&self, predicate: String) -> Remark {
        Remark {
            subject: Subject::in_hand(self.position),
            predicate,
        }
    }

    fn fatal_rise(&self) -> Option<Remark> {
        let is_due = self.position.clock().drops_left() == 1;
        let may_survive = self.better.grid.is_none_or(|grid| grid.tallest() < SIZE);
        let is_on_top = |&own: &Subject| {
            self.worse
                .tracker
                .cell_of(own)
                .is_some_and(|cell| cell.floor() == SIZE - 1)
        };
        let subject = Subject::all(self.position).find(is_on_top)?;
        (is_due && may_survive && self.worse.grid.is_some()).then(|| Remark {
            subject,
            predicate: "is in the top row when the grays rise, which loses the game".into(),
        })
    }

    fn tall_column(&self) -> Option<Remark> {
        let column = self.worse.column;
        let height = self.worse.grid?.height(column);
        let before = self.position.board().grid();
        let other = self.better.column;
        let other_height = self
            .better
            .grid
            .map_or(before.height(other) + 1, |grid| grid.height(other));
        let nearness = match SIZE - height {
            0 => "to the top",
            1 => "to one short of the top",
            _ => return None,
        };
        (height > before.height(column) && height > other_height)
            .then(|| self.of_the_drop(format!("takes column {column} {nearness}")))
    }

    fn buried_low(&self) -> Option<Remark> {
        let subject = Subject::all(self.position).find(|&own| {
            let is_low = !own.is_gray() && own.disc.digit() <= 2;
            is_low
                && self.worse.strands(own) == Some(true)
                && self.better.strands(own) == Some(false)
        })?;
        let (grid, cell) = (self.worse.grid?, self.worse.tracker.cell_of(subject)?);
        let (height, run) = (grid.height(cell.column()), grid.run(cell));
        Some(Remark {
            subject,
            predicate: format!(
                "is left in a column of {height} and a row of {run}, both too long for it"
            ),
        })
    }

    /// Words for a count in which the worse drop is sure to fall short by `least`.
    fn shortfall(&self, count: fn(&Effect) -> usize, least: usize) -> Option<(usize, String)> {
        let (own, other) = (count(&self.worse), count(&self.better));
        let at_least = if self.better.grid.is_some() {
            ""
        } else {
            " or more"
        };
        (self.worse.grid.is_some() && own + least <= other)
            .then(|| (own, format!("{other}{at_least}")))
    }

    fn missed_hit(&self) -> Option<Remark> {
        let (own, other) = self.shortfall(|effect| effect.hits, 1)?;
        Some(self.of_the_drop(format!(
            "makes {} on grays, against {other}",
            counted(own, "hit")
        )))
    }

    fn missed_burst(&self) -> Option<Remark> {
        let (own, other) = self.shortfall(|effect| effect.bursts, 2)?;
        Some(self.of_the_drop(format!("bursts {}, against {other}", counted(own, "disc"))))
    }
}

impl Pattern {
    /// Every pattern.
    pub const ALL: [Self; 4] = [
        Self::TallColumn,
        Self::BuriedLow,
        Self::MissedBurst,
        Self::MissedHit,
    ];

    /// Long levels reward saving discs for a chain, so a missed burst or hit costs nothing there.
    fn is_costly_in(self, mode: Mode) -> bool {
        mode == Mode::Hardcore || matches!(self, Self::TallColumn | Self::BuriedLow)
    }

    /// What a player calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::TallColumn => "A tall column",
            Self::BuriedLow => "A buried 1 or 2",
            Self::MissedHit => "A missed hit on grays",
            Self::MissedBurst => "A missed burst",
        }
    }

    /// The pattern that is named for the second of `columns` against the first, with the disc that shows it.
    pub(crate) fn named(position: &Position, columns: [Column; 2]) -> Option<(Self, Remark)> {
        let mut found = Self::find(position, columns).into_iter();
        found.find(|(pattern, _)| pattern.is_costly_in(position.rules().mode()))
    }

    /// Each pattern that the `worse` column has and the `better` avoids, with the disc that shows it.
    pub fn find(position: &Position, [better, worse]: [Column; 2]) -> Vec<(Self, Remark)> {
        let (Some(better), Some(worse)) =
            (Effect::new(position, better), Effect::new(position, worse))
        else {
            return Vec::new();
        };
        let choice = Choice {
            position,
            better,
            worse,
        };
        let remark = |pattern| match pattern {
            Self::TallColumn => choice.fatal_rise().or_else(|| choice.tall_column()),
            Self::BuriedLow => choice.buried_low(),
            Self::MissedHit => choice.missed_hit(),
            Self::MissedBurst => choice.missed_burst(),
        };
        Vec::from_iter(
            Self::ALL
                .into_iter()
                .filter_map(|pattern| Some((pattern, remark(pattern)?))),
        )
    }
}
