//! The whole beam between two epochs: dealt out to islands, and put together from what they find.

use std::rc::Rc;
use std::sync::Arc;

use drop7_core::kernel::{KnownBoard, KnownPlayer};
use drop7_core::{Column, Sequence};

use crate::planner::Plan;
use crate::planner::beam::{Line, Path, drop_at};
use crate::planner::job::{Island, Survivors};
use crate::planner::selection::{BoardSet, select};

/// The drops between two meetings of the islands.
const EPOCH: usize = 10;
/// Enough islands to share evenly among a few machines, even at a low effort.
const LEAST_ISLANDS: usize = 16;
/// An island narrower than this loses too much by not seeing the others.
const LEAST_ISLAND_WIDTH: usize = 64;
/// Past the least number of islands, more are made so that each is about this wide.
const ISLAND_WIDTH: usize = 2048;

/// The columns that led to a board. Lines that die out free their own.
struct Trail {
    before: Option<Rc<Trail>>,
    path: Path,
}

#[derive(Clone)]
struct State {
    board: KnownBoard,
    score: u32,
    trail: Option<Rc<Trail>>,
}

/// A plan, walked from its start to later and later drops.
pub(crate) struct Route {
    columns: Vec<Column>,
    trajectory: Vec<(KnownBoard, u32)>,
    /// The drops walked, and their trail.
    walked: usize,
    trail: Option<Rc<Trail>>,
}

impl Route {
    pub(crate) fn new(deal: &Sequence, columns: &[Column], player: &mut KnownPlayer) -> Self {
        Self {
            columns: columns.to_vec(),
            trajectory: trajectory(deal, columns, player),
            walked: 0,
            trail: None,
        }
    }

    /// The state before `drop`, unless the game has ended by then.
    fn state_at(&mut self, drop: usize) -> Option<State> {
        let &(board, score) = self.trajectory.get(drop)?;
        for columns in self.columns[self.walked..drop].chunks(Path::MOST) {
            let path = columns
                .iter()
                .fold(Path::EMPTY, |path, &column| path.then(column));
            self.trail = Some(Rc::new(Trail {
                before: self.trail.take(),
                path,
            }));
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
    before: State,
    path: Path,
}

impl FinishedGame {
    pub(crate) fn columns(&self) -> Vec<Column> {
        self.before.columns_then(self.path)
    }
}

impl State {
    fn columns_then(&self, path: Path) -> Vec<Column> {
        let trails = std::iter::successors(self.trail.as_deref(), |trail| trail.before.as_deref());
        let paths = std::iter::once(path).chain(trails.map(|trail| trail.path));
        let mut columns = Vec::from_iter(paths.flat_map(|path| path.columns().rev()));
        columns.reverse();
        columns
    }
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
                states.extend(
                    (!tally.is_fatal()).then_some((board, score.saturating_add(tally.points()))),
                );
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
        other.clears().contains(&self.drop).then_some(())?;
        let cleared = self.states.iter().find(|state| state.board.filled() == 0)?;
        let mut columns = cleared.columns_then(Path::EMPTY);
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
            before: state.clone(),
            path: line.path,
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
        let origin =
            |island: usize, line: &Line| &self.states[island + found.len() * line.origin as usize];
        let mut set = BoardSet::default();
        let mut arrivals = Vec::<(u32, &State, Line)>::new();

        for (island, own) in found.iter().enumerate() {
            // The worse lines would hardly outlast the next drop.
            let lines = &own.lines[..own.lines.len().div_ceil(2)];
            let mut boards = Vec::from_iter(lines.iter().map(|line| origin(island, line).board));
            // Each line's score, and how many of its drops the game has survived.
            let mut totals =
                Vec::from_iter(lines.iter().map(|line| (origin(island, line).score, 0)));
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
            for ((board, (score, _)), &line) in replayed.filter(|((_, own), _)| own.1 == drops) {
                let arrival = (score, origin(island, &line), line);
                match arrivals.get_mut(set.insert(board)) {
                    Some(known) if known.0 >= score => {}
                    Some(known) => *known = arrival,
                    None => arrivals.push(arrival),
                }
            }
        }
        let drop = self.drop + drops;
        let ranks = Vec::from_iter(
            arrivals
                .iter()
                .map(|(score, _, line)| *score as f32 + line.estimate),
        );
        let state = |place: usize| {
            let (score, origin, line) = arrivals[place];
            let trail = Some(Rc::new(Trail {
                before: origin.trail.clone(),
                path: line.path,
            }));
            State {
                board: set.boards[place],
                score,
                trail,
            }
        };
        let width = if drop < deal.discs().len() {
            ranks.len()
        } else {
            0
        };
        Self {
            drop,
            states: select(&set.boards, &ranks, width)
                .into_iter()
                .map(state)
                .collect(),
        }
    }
}
