//! Tells whether a board belongs to the game so far, so that no game is joined to another.

use drop7_core::{Board, Cell, Column, Disc, Grid, SIZE};

use crate::{InputError, Observation, Prompt, Session, Sighting, likeliest_first};

/// Two unrelated boards have this many numbers in the same places a few times in a thousand.
const TELLING_NUMBERS: usize = 3;

impl Session {
    /// Whether a board that no one drop leads to must be taken for another game's. It is this
    /// game's only if it plainly grew from the last: a record cut in two is the lesser harm.
    pub fn is_left_by(&self, grid: &Grid) -> Result<bool, InputError> {
        let view = self.view()?;
        Ok(view.moves > 0 && (view.prompt == Prompt::Nothing || !grew_from(grid, &view.grid)))
    }

    /// This game brought up to `seen`, if that is where it stands, or may have got to since.
    pub fn resumed(&self, seen: &Sighting) -> Option<Self> {
        let explained = |mut session: Self| {
            let observation = session.observe(seen, &likeliest_first(None)).ok()?;
            (observation != Observation::Unexplained).then_some(session)
        };
        if self.view().ok()?.prompt == Prompt::Nothing {
            // Its last drop was taken to have ended it, because the board did not come back.
            let mut before = self.clone();
            before.inputs.truncate(self.moves().ok()?.last()?.entry);
            return explained(before);
        }
        explained(self.clone()).or_else(|| {
            let mut later = self.clone();
            if self.real_deal {
                let learned = later.learn(seen, &likeliest_first(None)).ok()?;
                return (learned == Observation::Corrected).then_some(later);
            }
            let may_jump = self.seed.is_none() && !self.is_left_by(seen.board.grid()).ok()?;
            (may_jump && later.adopt(seen).is_ok()).then_some(later)
        })
    }
}

/// A column from the floor up. Grays count as alike, since a missed drop may crack one.
fn stack(grid: &Grid, column: Column) -> Vec<Disc> {
    let discs = (0..SIZE).filter_map(|floor| grid[Cell::new(column, floor)?]);
    discs
        .map(|disc| {
            if disc == Disc::Cracked {
                Disc::Solid
            } else {
                disc
            }
        })
        .collect()
}

/// Whether `later` is `earlier` with one column corrected, or with a few drops and a rise missed.
fn grew_from(later: &Grid, earlier: &Grid) -> bool {
    let pairs = Column::ALL.map(|column| (stack(later, column), stack(earlier, column)));
    let is_correction = pairs
        .iter()
        .filter(|(later, earlier)| later != earlier)
        .count()
        <= 1;
    let stands_after = |rises: usize| {
        let kept = pairs.iter().filter(|(later, earlier)| {
            later
                .get(rises..)
                .is_some_and(|own| own.starts_with(earlier))
        });
        let numbers = kept
            .flat_map(|(_, earlier)| earlier)
            .filter(|&&disc| disc != Disc::Solid);
        numbers.count() >= TELLING_NUMBERS
    };
    later != Board::opening().grid() && (is_correction || stands_after(0) || stands_after(1))
}
