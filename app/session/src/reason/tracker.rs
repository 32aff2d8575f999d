//! Follows each disc of a position through later drops.

use drop7_core::{Cell, Column, Disc, Event, Position, SIZE, Step};
use serde::Serialize;

/// A disc of the position that a comparison starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Subject {
    /// Where it is. `None` is the disc in hand.
    pub cell: Option<Cell>,
    /// What it shows.
    pub disc: Disc,
}

impl Subject {
    pub(super) fn in_hand(position: &Position) -> Self {
        Self {
            cell: None,
            disc: position.disc(),
        }
    }

    pub(super) fn at(position: &Position, cell: Cell) -> Option<Self> {
        Some(Self {
            cell: Some(cell),
            disc: position.board().grid()[cell]?,
        })
    }

    /// The disc in hand, and then the board's in reading order.
    pub(super) fn all(position: &Position) -> impl Iterator<Item = Self> {
        let on_board = Cell::all().filter_map(|cell| Self::at(position, cell));
        std::iter::once(Self::in_hand(position)).chain(on_board)
    }

    pub(super) fn is_gray(self) -> bool {
        !matches!(self.disc, Disc::Numbered(_))
    }
}

/// Where the subjects are now. A number is followed until it bursts, and a gray until it opens.
pub(super) struct Tracker {
    in_hand: Option<Subject>,
    /// Each column from the floor up. A disc that is not followed is `None`.
    stacks: [Vec<Option<Subject>>; SIZE],
}

impl Tracker {
    pub(super) fn new(position: &Position) -> Self {
        let stack = |column| {
            let cells = (0..SIZE).filter_map(|floor| Cell::new(column, floor));
            Vec::from_iter(cells.map_while(|cell| Subject::at(position, cell).map(Some)))
        };
        Self {
            in_hand: Some(Subject::in_hand(position)),
            stacks: Column::ALL.map(stack),
        }
    }

    /// Takes the next step, and gives `on_leave` each subject that it bursts or opens. After a wave,
    /// discs are where they will fall to.
    pub(super) fn follow(&mut self, step: &Step, mut on_leave: impl FnMut(Subject)) {
        match &step.event {
            Event::Drop { cell } => self.stacks[cell.column().index()].push(self.in_hand.take()),
            Event::Rise => self.stacks.iter_mut().for_each(|own| own.insert(0, None)),
            Event::Wave { .. } => {
                // Reading order runs down each column, so a removal moves no cell that is still to come.
                for cell in Cell::all() {
                    let stack = &mut self.stacks[cell.column().index()];
                    let Some(place) = stack.get_mut(cell.floor()) else {
                        continue;
                    };
                    let left = match step.grid[cell] {
                        None => stack.remove(cell.floor()),
                        Some(Disc::Numbered(_)) => place.take_if(|own| own.is_gray()),
                        Some(_) => None,
                    };
                    left.map(&mut on_leave);
                }
            }
            Event::Fall | Event::Clear => {}
        }
    }

    /// `None` once it has burst or opened.
    pub(super) fn cell_of(&self, subject: Subject) -> Option<Cell> {
        let mut columns = Column::ALL.into_iter().zip(&self.stacks);
        columns.find_map(|(column, stack)| {
            Cell::new(column, stack.iter().position(|&own| own == Some(subject))?)
        })
    }
}

#[cfg(test)]
mod tests {
    use drop7_core::{Game, Mode};

    use super::*;

    #[test]
    fn a_followed_disc_is_always_where_the_board_shows_it() {
        let mut left = 0;
        for seed in 0..40 {
            let mut game = Game::new(Mode::Hardcore.into(), seed);
            let column = |at: u64| Column::ALL[((seed + 3 * at) % 7) as usize];
            for at in 0..12 {
                game.drop_disc(column(at)).unwrap();
            }
            let start = *game.position().unwrap();
            let mut tracker = Tracker::new(&start);
            let mut followed = Vec::from_iter(Subject::all(&start));
            for at in 12..24 {
                let Ok(turn) = game.drop_disc(column(at)) else {
                    break;
                };
                for step in &turn.steps {
                    tracker.follow(step, |gone| followed.retain(|&own| own != gone));
                }
                for &own in &followed {
                    let shown = game.board().grid()[tracker.cell_of(own).unwrap()];
                    let has_cracked = own.disc == Disc::Solid && shown == Some(Disc::Cracked);
                    assert!(shown == Some(own.disc) || has_cracked, "seed {seed}");
                }
            }
            left += Subject::all(&start).count() - followed.len();
        }
        assert!(left > 100);
    }
}
