//! A beam search over a few drops, on one thread.

use drop7_core::kernel::{KnownBoard, KnownDrop, Tally};
use drop7_core::search::parts::{StopCheck, Stopped};
use drop7_core::{Column, Kernel, SIZE, Sequence};

use super::evaluator::Evaluator;
use super::features::Outlook;
use super::network::Network;
use super::selection::BoardSet;

/// Boards evaluated between two looks at the stop flag.
const BETWEEN_CHECKS: usize = 960;

/// Up to [`Path::MOST`] columns: a 1 bit, and then three bits for each, the last lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Path(u64);

impl Path {
    pub(crate) const EMPTY: Self = Self(1);
    pub(crate) const MOST: usize = 21;

    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        let length = bits.checked_ilog2().filter(|length| length % 3 == 0)?;
        (0..length)
            .step_by(3)
            .all(|shift| bits >> shift & 7 != 7)
            .then_some(Self(bits))
    }

    pub(crate) fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) fn len(self) -> usize {
        self.0.ilog2() as usize / 3
    }

    pub(crate) fn then(self, column: Column) -> Self {
        Self(self.0 << 3 | column.index() as u64)
    }

    pub(crate) fn column(self, at: usize) -> Column {
        Column::ALL[(self.0 >> (3 * (self.len() - 1 - at)) & 7) as usize]
    }

    pub(crate) fn columns(self) -> impl DoubleEndedIterator<Item = Column> {
        (0..self.len()).map(move |at| self.column(at))
    }
}

/// A way on from one of the boards that a beam started with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    /// The place of the board that it starts from.
    pub(crate) origin: u32,
    pub(crate) path: Path,
    /// What the network expects after it.
    pub(crate) estimate: f32,
}

/// Boards before one drop, each with its score and the line that led to it.
#[derive(Default)]
pub(crate) struct Layer {
    pub(crate) boards: Vec<KnownBoard>,
    pub(crate) scores: Vec<u32>,
    pub(crate) lines: Vec<Line>,
    /// The best line so far in which the game ended, and its score.
    pub(crate) ended: Option<(u32, Line)>,
}

impl Layer {
    pub(crate) fn new(starts: &[(KnownBoard, u32)]) -> Self {
        let (boards, scores) = starts.iter().copied().unzip();
        let line = |origin| Line {
            origin,
            path: Path::EMPTY,
            estimate: 0.0,
        };
        Self {
            boards,
            scores,
            lines: (0..starts.len() as u32).map(line).collect(),
            ended: None,
        }
    }
}

/// One thread's working memory.
pub struct Beam {
    pub(crate) evaluator: Evaluator,
    /// Each board's drop in each column, unless that is full.
    drops: Vec<Option<(Tally, KnownBoard)>>,
    children: BoardSet,
    /// For each drop that the game survived: its board, its points, and the child.
    edges: Vec<(usize, u32, usize)>,
    /// The children that were kept.
    kept: Vec<usize>,
}

pub(crate) fn drop_at(deal: &Sequence, drop: usize) -> KnownDrop {
    KnownDrop {
        disc: Some(deal.discs()[drop]),
        rise: deal.rise_after(drop),
    }
}

impl Beam {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            evaluator: Evaluator::new(kernel),
            drops: Vec::new(),
            children: BoardSet::default(),
            edges: Vec::new(),
            kept: Vec::new(),
        }
    }

    /// Plays `drop` on every board of `layer`, and keeps at most `width` of the results.
    pub(crate) fn advance(
        &mut self,
        network: &Network,
        deal: &Sequence,
        drop: usize,
        layer: &Layer,
        width: usize,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Layer, Stopped> {
        let ended = self.expand(deal, drop, layer);
        let children = &mut self.children;
        if !children.boards.is_empty() {
            let outlook = Outlook::new(deal, drop + 1);
            let mut lines = children.arrivals.iter_mut();
            for boards in children.boards.chunks(BETWEEN_CHECKS) {
                check_stop()?;
                self.evaluator
                    .evaluate(network, &outlook, boards, |_, estimate| {
                        lines.next().expect("each child has one").1.estimate = estimate;
                    });
            }
        }
        self.kept = children.select(width);
        let kept = self.kept.iter();
        let (scores, lines) = kept.clone().map(|&place| children.arrivals[place]).unzip();
        Ok(Layer {
            boards: kept.map(|&place| children.boards[place]).collect(),
            scores,
            lines,
            ended,
        })
    }

    /// Finds each different child, by its best line. Returns the best line that has ended.
    fn expand(&mut self, deal: &Sequence, drop: usize, layer: &Layer) -> Option<(u32, Line)> {
        // The kernel's order depends on the processor, and this one does not.
        self.drops.clear();
        self.drops.resize(SIZE * layer.boards.len(), None);
        self.evaluator.player.play(
            &layer.boards,
            |_| None,
            drop_at(deal, drop),
            |tally, board| {
                self.drops[SIZE * tally.board() + tally.column().index()] = Some((tally, board));
            },
        );
        self.children.clear();
        self.edges.clear();
        let mut ended = layer.ended;
        for &(tally, board) in self.drops.iter().flatten() {
            let parent = layer.lines[tally.board()];
            let line = Line {
                path: parent.path.then(tally.column()),
                ..parent
            };
            let arrival = (
                layer.scores[tally.board()].saturating_add(tally.points()),
                line,
            );
            if tally.is_fatal() || drop + 1 == deal.discs().len() {
                ended = ended.filter(|best| best.0 >= arrival.0).or(Some(arrival));
                continue;
            }
            let child = self.children.insert(board, arrival);
            self.edges.push((tally.board(), tally.points(), child));
        }
        ended
    }

    /// Each drop of the last [`advance`](Self::advance). One that ended the game counts only if
    /// it was the deal's last.
    pub(crate) fn outcomes(&self, is_last: bool) -> Vec<Transition> {
        let outcome = |board, points, estimate, kept| Transition {
            board,
            points,
            estimate,
            kept,
        };
        if is_last {
            let drops = self.drops.iter().flatten();
            return drops
                .map(|(tally, _)| outcome(tally.board(), tally.points(), 0.0, None))
                .collect();
        }
        let mut places = vec![None; self.children.arrivals.len()];
        for (place, &child) in self.kept.iter().enumerate() {
            places[child] = Some(place);
        }
        let survived = |&(board, points, child): &(usize, u32, usize)| {
            outcome(
                board,
                points,
                self.children.arrivals[child].1.estimate,
                places[child],
            )
        };
        self.edges.iter().map(survived).collect()
    }
}

/// One drop, for training to learn from.
pub(crate) struct Transition {
    /// The place of the board before it.
    pub(crate) board: usize,
    pub(crate) points: u32,
    /// What the network expects after it.
    pub(crate) estimate: f32,
    /// The place of the board after it, if the beam kept that.
    pub(crate) kept: Option<usize>,
}
