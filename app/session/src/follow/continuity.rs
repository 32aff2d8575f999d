//! Tells whether a board belongs to the game so far, so that no game is joined to another.

use drop7_core::{
    Board, Cell, Column, Deal, Disc, Game, Grid, Mode, Opening, Position, Rules, SIZE, Sequence,
};

use super::numbers_for;
use crate::{Given, Input, InputError, Observation, Prompt, Session, Sighting, likeliest_first};

/// Two unrelated boards have this many numbers in the same places a few times in a thousand.
const TELLING_NUMBERS: usize = 3;

impl Session {
    /// Whether a board that no one drop leads to must be taken for another game's. It is this
    /// game's only if it plainly grew from the last: a record cut in two is the lesser harm.
    pub fn is_left_by(&self, grid: &Grid) -> Result<bool, InputError> {
        let view = self.view()?;
        Ok(view.moves > 0 && (view.prompt == Prompt::Nothing || !grew_from(grid, &view.grid)))
    }

    /// Whether there is a game so far, and `grid` plainly belongs to it.
    pub fn is_continued_by(&self, grid: &Grid) -> bool {
        let view = self
            .view()
            .ok()
            .filter(|view| !self.inputs.is_empty() && view.prompt != Prompt::Nothing);
        let follows = |position: Position| {
            Column::ALL
                .into_iter()
                .any(|column| numbers_for(&position, column, grid).is_some())
        };
        view.is_some_and(|view| grew_from(grid, &view.grid) || view.position().is_some_and(follows))
    }

    /// Whether it is under the rules that are `given`, as far as they are.
    pub fn suits(&self, given: &Given) -> bool {
        given.mode.is_none_or(|mode| mode == self.mode)
            && given
                .gray_chance
                .is_none_or(|chance| chance == self.gray_chance)
    }

    /// The record of a game on a screen, from what is `seen` there on. A Sequence game must have
    /// followed `plan` so far, since its hidden numbers cannot be told otherwise.
    pub fn begun_at(seen: &Sighting, rules: Rules, plan: &[Column]) -> Result<Self, InputError> {
        if rules.mode() != Mode::Sequence {
            let mut session = Self::new(rules, None, Opening::Grays);
            session.adopt(seen)?;
            return Ok(session);
        }
        let mut game = Game::new(Mode::Sequence.into(), Deal::Known(Sequence::real()));
        let mut session = Self::real_sequence();
        for &column in plan {
            if game.position().is_some_and(|own| seen.shows(own)) {
                return Ok(session);
            }
            game.drop_disc(column)?;
            session.inputs.push(Input::Column(column).into());
        }
        Err(InputError::OffThePlan)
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
        let mut later = self.clone();
        if seen.disc == Disc::Solid {
            later.confirm_normal();
        }
        explained(later.clone()).or_else(|| {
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
