//! The boards worth going on from, among those with one count of tiles.

use drop7_learning::Crowd;

/// Points lost for each doubling of a [`Crowd`], by [trait](Candidate::traits). They were tuned on
/// random boards.
const CROWDING: [f32; 5] = [25.0, 20.0, 20.0, 12.0, 12.0];

/// The move that led to a board: where in the trail its parent is, and the place played.
pub(super) type Link = (u32, u16);

#[derive(Clone, Copy)]
pub(super) struct Candidate<B> {
    pub(super) board: B,
    pub(super) score: i32,
    /// The score, plus the estimate of what is still to come.
    pub(super) rank: f32,
    pub(super) link: Link,
    /// The commonest colour's count, then hashes of the lowest two rows, the lowest four, the left
    /// third and the rest.
    pub(super) traits: [u16; CROWDING.len()],
}

#[derive(Clone)]
pub(super) struct Layer<B> {
    candidates: Vec<Candidate<B>>,
    /// The rank to beat, once the layer has overflowed.
    bar: f32,
    /// Scales [`CROWDING`] to the points at stake.
    unit: f32,
}

impl<B: Copy> Layer<B> {
    pub(super) fn new(unit: f32) -> Self {
        Self {
            candidates: Vec::new(),
            bar: f32::MIN,
            unit,
        }
    }

    #[inline(always)]
    pub(super) fn admits(&self, rank: f32) -> bool {
        rank > self.bar
    }

    pub(super) fn push(&mut self, candidate: Candidate<B>, width: usize) {
        self.candidates.push(candidate);
        if self.candidates.len() >= 2 * width {
            self.trim(width);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.candidates.len()
    }

    /// Drops the worse half, unless there are only a few.
    pub(super) fn thin(&mut self) {
        self.trim((self.candidates.len() / 2).max(256));
    }

    /// At most `width` boards, best first, and whether those are all that were ever offered.
    pub(super) fn into_best(mut self, width: usize) -> (Vec<Candidate<B>>, bool) {
        self.trim(width);
        (self.candidates, self.bar == f32::MIN)
    }

    fn trim(&mut self, width: usize) {
        let mut order: Vec<(f32, u32)> = self
            .candidates
            .iter()
            .map(|kept| kept.rank)
            .zip(0..)
            .collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        if order.len() > width {
            self.penalise_crowds(&mut order);
            let mut ranks: Vec<f32> = order.iter().map(|&(rank, _)| rank).collect();
            self.bar = *ranks
                .select_nth_unstable_by(width - 1, |a, b| b.total_cmp(a))
                .1;
        }
        let best = order
            .iter()
            .filter(|&&(rank, _)| rank >= self.bar || order.len() <= width);
        self.candidates = best
            .take(width)
            .map(|&(_, at)| self.candidates[at as usize])
            .collect();
    }

    fn penalise_crowds(&self, best_first: &mut [(f32, u32)]) {
        let slots = (4 * best_first.len())
            .next_power_of_two()
            .clamp(1 << 8, 1 << 16);
        let mut crowds = vec![[Crowd::default(); CROWDING.len()]; slots];
        for (rank, at) in best_first {
            for (kind, own) in self.candidates[*at as usize].traits.into_iter().enumerate() {
                let doublings = crowds[usize::from(own) % slots][kind].join();
                *rank -= self.unit * CROWDING[kind] * doublings;
            }
        }
    }
}
