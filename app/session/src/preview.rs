//! What a drop would do, as far as a player can tell beforehand.

use drop7_core::outcomes::{Outcome, outcomes};
use drop7_core::{Cell, Column, Grid, Position};
use serde::Serialize;

/// The likeliest outcomes of a drop that are looked at.
pub(crate) const MOST_OUTCOMES: usize = 400;

/// A board that a drop may leave.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ending {
    /// Its 49 digits, with `?` for each opened gray whose number the player must read.
    pub grid: String,
    /// One board that it stands for.
    pub example: Grid,
    /// How likely it is.
    pub chance: f64,
    /// What its likeliest chain pays.
    pub points: u32,
}

impl Ending {
    /// Whether each of these cells can hold its digit.
    pub(crate) fn allows(&self, cells: &[(Cell, char)]) -> bool {
        cells
            .iter()
            .all(|&(cell, digit)| match self.grid.chars().nth(cell.index()) {
                Some('?') => ('1'..='7').contains(&digit),
                own => own == Some(digit),
            })
    }
}

/// A drop's effects.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preview {
    /// Likeliest first. A long chain can end in more ways than these.
    pub endings: Vec<Ending>,
    /// In the likeliest outcome, the cells whose discs burst.
    pub bursts: Vec<Cell>,
    /// In the likeliest outcome, the cells whose grays are hit.
    pub hits: Vec<Cell>,
    /// The mean of the points that it pays.
    pub points: f64,
    /// The mean of the discs that burst.
    pub cleared: f64,
    /// The mean of the grays that open.
    pub opened: f64,
    /// The chance that it ends the game.
    #[serde(skip)]
    pub risk: f64,
}

fn pattern(outcome: &Outcome) -> String {
    let sign = |cell| match outcome.discs_in(cell)[..] {
        [] => '0',
        [disc] => char::from(b'0' + disc.digit() as u8),
        _ => '?',
    };
    Cell::all().map(sign).collect()
}

impl Preview {
    /// `None` if the column is full.
    pub fn new(position: &Position, column: Column) -> Option<Self> {
        let outcomes = outcomes(position, column, None, MOST_OUTCOMES);
        let mut endings = Vec::<Ending>::new();
        for outcome in &outcomes {
            let grid = pattern(outcome);
            match endings.iter_mut().find(|ending| ending.grid == grid) {
                Some(ending) => ending.chance += outcome.chance,
                None => endings.push(Ending {
                    grid,
                    example: outcome.example(),
                    chance: outcome.chance,
                    points: outcome.points,
                }),
            }
        }
        endings.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        let first = endings.first()?;
        let likeliest = outcomes
            .iter()
            .find(|outcome| pattern(outcome) == first.grid)?;
        let seen: f64 = outcomes.iter().map(|outcome| outcome.chance).sum();
        let mean = |of: fn(&Outcome) -> f64| {
            outcomes.iter().map(|own| own.chance * of(own)).sum::<f64>() / seen
        };
        Some(Self {
            bursts: likeliest.bursts.clone(),
            hits: likeliest.hits.clone(),
            points: mean(|outcome| outcome.points.into()),
            cleared: mean(|outcome| outcome.cleared.into()),
            opened: mean(|outcome| outcome.opened() as f64),
            risk: mean(|outcome| outcome.is_fatal().into()),
            endings,
        })
    }
}
