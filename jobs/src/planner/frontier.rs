//! The whole beam between two epochs: dealt out to islands, and put together from what they find.

use std::rc::Rc;
use std::sync::Arc;

use drop7_core::kernel::{KnownBoard, KnownPlayer};
use drop7_core::{Column, Sequence};

use super::Plan;
use super::beam::{Line, Path, drop_at};
use super::job::{Island, Survivors};
use super::selection::BoardSet;

/// The drops between two meetings of the islands.
const EPOCH: usize = 10;
/// Enough islands to share evenly among a few machines, even at a low effort.
const LEAST_ISLANDS: usize = 16;
/// An island narrower than this loses too much by not seeing the others.
const LEAST_ISLAND_WIDTH: usize = 64;
/// Past the least number of islands, more are made so that each is about this wide.
const ISLAND_WIDTH: usize = 2048;

/// The columns that led to a board. Lines that die out free their own.
#[derive(Clone, Default)]
pub(crate) struct Trail(Option<Rc<(Trail, Path)>>);

impl Trail {
    fn then(&self, path: Path) -> Self {
        Self(Some(Rc::new((self.clone(), path))))
    }

    pub(crate) fn columns(&self) -> Vec<Column> {
        let links = std::iter::successors(self.0.as_deref(), |(before, _)| before.0.as_deref());
        let mut columns = Vec::from_iter(links.flat_map(|(_, path)| path.columns().rev()));
        columns.reverse();
        columns
    }
}

#[derive(Clone)]
struct State {
    board: KnownBoard,
    score: u32,
    trail: Trail,
}

/// A plan, walked from its start to later and later drops.
pub(crate) struct Route {
    columns: Vec<Column>,
    trajectory: Vec<(KnownBoard, u32)>,
    /// The drops walked, and their trail.
    walked: usize,
    trail: Trail,
}

impl Route {
    pub(crate) fn new(deal: &Sequence, columns: &[Column], player: &mut KnownPlayer) -> Self {
        Self {
            columns: columns.to_vec(),
            trajectory: trajectory(deal, columns, player),
            walked: 0,
            trail: Trail::default(),
        }
    }

    /// The state before `drop`, unless the game has ended by then.
    fn state_at(&mut self, drop: usize) -> Option<State> {
        let &(board, score) = self.trajectory.get(drop)?;
        for columns in self.columns[self.walked..drop].chunks(Path::MOST) {
            let path = columns
                .iter()
                .fold(Path::EMPTY, |path, &column| path.then(column));
            self.trail = self.trail.then(path);
        }
        self.walked = drop;
        Some(State {
            board,
            score,
            trail: self.trail.clone(),
        })
    }
}

/// A game that ended. Listing its columns takes as long as the game is, so that waits until asked.
pub(crate) struct FinishedGame {
    /// What its island says that it scores.
    pub(crate) claimed: u32,
    pub(crate) trail: Trail,
}

/// The board and the score before each drop of `columns`, and after the last, while the game lasts.
pub(crate) fn trajectory(
    deal: &Sequence,
    columns: &[Column],
    player: &mut KnownPlayer,
) -> Vec<(KnownBoard, u32)> {
    let mut states = Island::opening(deal, 0, 0).starts;
    for (drop, &column) in columns.iter().enumerate().take(deal.discs().len() - 1) {
        let Some(&(board, score)) = states.get(drop) else {
            break;
        };
        player.play(
            &[board],
            |_| Some(column),
            drop_at(deal, drop),
            |tally, board| {
                if !tally.is_fatal() {
                    states.push((board, score.saturating_add(tally.points())));
                }
            },
        );
    }
    states
}

/// Boards before one drop, best first.
#[derive(Clone)]
pub(crate) struct Frontier {
    pub(crate) drop: usize,
    states: Vec<State>,
}

impl Frontier {
    /// Holds the board after `columns`, unless the game has ended by then.
    pub(crate) fn after(deal: &Sequence, columns: &[Column], player: &mut KnownPlayer) -> Self {
        let state = Route::new(deal, columns, player).state_at(columns.len());
        Self {
            drop: columns.len(),
            states: Vec::from_iter(state),
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.states.is_empty()
    }

    /// Only the best boards.
    pub(crate) fn narrowed(&self, width: usize) -> Self {
        Self {
            drop: self.drop,
            states: self.states.iter().take(width).cloned().collect(),
        }
    }

    /// Adds the board that `route` reaches by this drop, as the best.
    pub(crate) fn admit(&mut self, route: &mut Route) {
        self.states.splice(..0, route.state_at(self.drop));
    }

    /// The plan that empties the board by this drop and goes on as `other`, if both do empty it.
    pub(crate) fn rejoined(&self, other: &Plan, deal: &Arc<Sequence>) -> Option<Plan> {
        if !other.clears().contains(&self.drop) {
            return None;
        }
        let cleared = self.states.iter().find(|state| state.board.filled() == 0)?;
        let mut columns = cleared.trail.columns();
        columns.extend(&other.columns()[self.drop..]);
        Plan::replay(deal, columns).ok()
    }

    /// The next epoch's islands, which together are about `width` wide. They take the boards in
    /// turn, so that each has some of the best. There are enough for `threads`. The epoch goes no
    /// further than the drop at which it may next `rejoin` a plan.
    pub(crate) fn islands(
        &self,
        deal: &Sequence,
        width: usize,
        threads: usize,
        rejoin: Option<&Plan>,
    ) -> Vec<Island> {
        let wanted = (width / ISLAND_WIDTH).max(LEAST_ISLANDS).max(4 * threads);
        let count = wanted.min(width / LEAST_ISLAND_WIDTH).max(1);
        let width = width.div_ceil(count).min(Island::MAX_WIDTH);
        // A few boards first need a few drops to become enough for every island.
        let drops = if self.states.len() < count { 3 } else { EPOCH };
        let clear = rejoin.and_then(|plan| plan.clears_after(self.drop).first());
        let end = deal.discs().len().min(clear.copied().unwrap_or(usize::MAX));
        let drops = drops.min(end - self.drop);
        let count = count.min(self.states.len());
        let island = |first| {
            let states = self.states.iter().skip(first).step_by(count).take(width);
            let starts = states
                .map(|state: &State| (state.board, state.score))
                .collect();
            Island {
                drop: self.drop,
                drops,
                width,
                starts,
            }
        };
        (0..count).map(island).collect()
    }

    /// The best game that ended in this epoch.
    pub(crate) fn best_ending(&self, found: &[Survivors]) -> Option<FinishedGame> {
        let endings = found
            .iter()
            .enumerate()
            .filter_map(|(island, own)| Some((island, own.ended?)));
        let (island, (claimed, line)) = endings.max_by_key(|&(_, (score, _))| score)?;
        let state = &self.states[island + found.len() * line.origin as usize];
        Some(FinishedGame {
            claimed,
            trail: state.trail.then(line.path),
        })
    }

    /// Replays what the islands found. A line that is not legal is left out.
    pub(crate) fn next(
        &self,
        deal: &Sequence,
        drops: usize,
        found: &[Survivors],
        player: &mut KnownPlayer,
    ) -> Self {
        let mut set = BoardSet::default();
        for (island, own) in found.iter().enumerate() {
            // The worse lines would hardly outlast the next drop.
            let lines = &own.lines[..own.lines.len().div_ceil(2)];
            let origin = |line: &Line| island + found.len() * line.origin as usize;
            let starts = lines.iter().map(|line| &self.states[origin(line)]);
            let mut boards = Vec::from_iter(starts.clone().map(|start| start.board));
            // Each line's score, and how many of its drops the game has survived.
            let mut totals = Vec::from_iter(starts.map(|start| (start.score, 0)));
            for at in 0..drops {
                let before = boards.clone();
                let column = |line: usize| Some(lines[line].path.column(at));
                player.play(
                    &before,
                    column,
                    drop_at(deal, self.drop + at),
                    |tally, board| {
                        let (score, survived) = &mut totals[tally.board()];
                        *score = score.saturating_add(tally.points());
                        *survived += usize::from(!tally.is_fatal());
                        boards[tally.board()] = board;
                    },
                );
            }
            let replayed = boards.into_iter().zip(totals).zip(lines);
            for ((board, (score, survived)), line) in replayed {
                if survived == drops {
                    // From here on, a line's origin is a place in the whole frontier.
                    let origin = origin(line) as u32;
                    set.insert(board, (score, Line { origin, ..*line }));
                }
            }
        }
        let drop = self.drop + drops;
        let state = |place: usize| {
            let (score, line) = set.arrivals[place];
            State {
                board: set.boards[place],
                score,
                trail: self.states[line.origin as usize].trail.then(line.path),
            }
        };
        let width = if drop < deal.discs().len() {
            set.boards.len()
        } else {
            0
        };
        Self {
            drop,
            states: set.select(width).into_iter().map(state).collect(),
        }
    }
}
