//! Asks how a followed drop ended: which board it left, and then the numbers that are new on it.

use drop7_core::{Cell, Grid, SIZE};
use drop7_session::{Preview, View};

const SIDE_BY_SIDE: usize = 7;

pub(super) struct Endings {
    /// Each is 49 digits, with `?` for a number to ask for.
    grids: Vec<String>,
    /// The first on the screen.
    first: usize,
}

impl Endings {
    pub(super) fn of(view: &View) -> Option<Self> {
        let (position, column) = view.pending()?;
        let endings = Preview::new(&position, column)?.endings.into_iter();
        Some(Self {
            grids: endings.map(|ending| ending.grid).collect(),
            first: 0,
        })
    }

    /// The board, once one is chosen and all of it is known.
    pub(super) fn settled(&self) -> Option<Grid> {
        let [only] = &self.grids[..] else { return None };
        (!only.contains('?')).then(|| Grid::try_from(only.clone()).ok())?
    }

    /// Takes a digit from 1 to 7, as a board's place on the screen or as the number asked for.
    pub(super) fn press(&mut self, digit: usize) {
        match &mut self.grids[..] {
            [only] => *only = only.replacen('?', &digit.to_string(), 1),
            several => {
                if let Some(chosen) = several.get(self.first + digit - 1).cloned() {
                    *self = Self {
                        grids: vec![chosen],
                        first: 0,
                    };
                }
            }
        }
    }

    pub(super) fn show_more(&mut self) {
        self.first += SIDE_BY_SIDE;
        if self.first >= self.grids.len() {
            self.first = 0;
        }
    }

    /// The chosen board as far as it is known, and the cell to ask about.
    pub(super) fn asked(&self) -> Option<(Grid, Cell)> {
        let [only] = &self.grids[..] else { return None };
        Grid::try_from(only.replace('?', "9"))
            .ok()
            .zip(Cell::all().nth(only.find('?')?))
    }

    /// The boards to choose from, side by side.
    pub(super) fn draw(&self) -> String {
        let shown = &self.grids[self.first..self.grids.len().min(self.first + SIDE_BY_SIDE)];
        let mut text =
            String::from_iter((1..=shown.len()).map(|number| format!("    ({number})   "))) + "\n";
        for row in 0..SIZE {
            for grid in shown {
                let signs = grid[SIZE * row..][..SIZE]
                    .replace('0', ".")
                    .replace('8', "X")
                    .replace('9', "*");
                text += &format!("  {signs} ");
            }
            text.push('\n');
        }
        let more = if self.grids.len() > SIDE_BY_SIDE {
            " Tab shows more."
        } else {
            ""
        };
        format!("{text}\n Which board is left? The likeliest is first, and ? is any number.{more}")
    }
}
