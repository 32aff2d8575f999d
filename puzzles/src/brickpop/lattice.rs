//! Finds the grid that blobs sit on.

use super::blobs::Blob;

/// Fewer blobs in line than this could be chance.
const LEAST_BRICKS: usize = 3;
/// Beside a larger lattice, fewer than this could be a row of buttons.
const LEAST_BRICKS_BESIDE: usize = 9;
const MOST_LATTICES: usize = 6;

/// Where the cells are. Cell [0, 0] is the bottom left; rows count upward.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    origin: [f32; 2],
    pub(super) pitch: [f32; 2],
    /// The most columns or rows that the blobs span.
    pub(super) span: i32,
    pub(super) blobs: usize,
    /// A blob's width.
    side: f32,
}

type Placed = (Blob, [i32; 2]);

impl Lattice {
    /// A lattice for each chain of evenly spaced, like-sized blobs that lies clear of the larger
    /// ones. The chain that covers the most area comes first.
    pub(super) fn all(blobs: &[Blob]) -> Vec<Self> {
        let mut free = blobs.to_vec();
        let mut chains: Vec<_> =
            std::iter::from_fn(|| free.pop().map(|first| chain(first, &mut free))).collect();
        let area = |chain: &[Placed]| chain.iter().map(|(blob, _)| blob.side.powi(2)).sum::<f32>();
        chains.sort_by(|a, b| area(b).total_cmp(&area(a)));
        let mut taken: Vec<&[Placed]> = Vec::new();
        for chain in &chains {
            let least = if taken.is_empty() {
                LEAST_BRICKS
            } else {
                LEAST_BRICKS_BESIDE
            };
            if chain.len() >= least && !taken.iter().any(|larger| touches(chain, larger)) {
                taken.push(chain);
            }
        }
        taken
            .iter()
            .take(MOST_LATTICES)
            .filter_map(|chain| Self::mended(chain, &chains))
            .collect()
    }

    fn mended(largest: &[Placed], chains: &[Vec<Placed>]) -> Option<Self> {
        let lattice = Self::through(largest)?;

        // A pointer on the bottom row can cut a board in two, and the origin is in the left part.
        let [x, y] = lattice.pixel(-2.0, 0.0);
        let side = largest[0].0.side;
        let is_beyond_gap = |(blob, _): &&Placed| {
            is_like_sized(blob.side, side)
                && (blob.centre[0] - x).hypot(blob.centre[1] - y) < 0.3 * side
        };
        let Some((left_part, (_, beyond))) = chains
            .iter()
            .find_map(|chain| Some((chain, chain.iter().find(is_beyond_gap)?)))
        else {
            return Some(lattice);
        };
        let [left, bottom] = corner(largest);
        let moved = left_part.iter().map(|&(blob, [column, row])| {
            (
                blob,
                [column - beyond[0] + left - 2, row - beyond[1] + bottom],
            )
        });
        Self::through(&largest.iter().copied().chain(moved).collect::<Vec<_>>())
    }

    fn through(chain: &[Placed]) -> Option<Self> {
        let fits = [0, 1].map(|axis| fit(chain, axis));
        let [across, up] = fits.map(|(.., pitch)| pitch);
        let any_pitch = across.or(up)?.abs();
        let pitch = [across.unwrap_or(any_pitch), up.unwrap_or(-any_pitch)];
        let steps = |axis: usize| chain.iter().map(move |(_, cell)| cell[axis]);
        let low = corner(chain);
        Some(Self {
            origin: [0, 1]
                .map(|axis| fits[axis].1 + pitch[axis] * (low[axis] as f32 - fits[axis].0)),
            pitch,
            span: 1
                + (0..2)
                    .flat_map(|axis| steps(axis).map(move |step| step - low[axis]))
                    .max()?,
            blobs: chain.len(),
            side: chain[0].0.side,
        })
    }

    /// Whether a blob like its own stands on its floor, within `columns` to its left.
    pub(super) fn has_bricks_apart(&self, blobs: &[Blob], columns: usize) -> bool {
        blobs.iter().any(|blob| {
            let [right, up] =
                [0, 1].map(|axis| (blob.centre[axis] - self.origin[axis]) / self.pitch[axis]);
            is_like_sized(blob.side, self.side)
                && up.abs() < 0.3
                && (0.5..columns as f32 + 0.5).contains(&-right)
        })
    }

    /// The same grid, with this many blobs on it.
    pub(super) fn holding(self, blobs: usize) -> Self {
        Self { blobs, ..self }
    }

    /// The pixel at a place on the grid, which may lie between cells.
    pub(super) fn pixel(&self, column: f32, row: f32) -> [f32; 2] {
        [
            self.origin[0] + self.pitch[0] * column,
            self.origin[1] + self.pitch[1] * row,
        ]
    }
}

fn is_like_sized(a: f32, b: f32) -> bool {
    a.min(b) > 0.7 * a.max(b)
}

/// Whether the chains are so near that they may be parts of one grid.
fn touches(chain: &[Placed], other: &[Placed]) -> bool {
    let is_near = |own: &Blob, theirs: &Blob| {
        (0..2).all(|axis| (own.centre[axis] - theirs.centre[axis]).abs() < 1.5 * theirs.side)
    };
    chain
        .iter()
        .any(|(own, _)| other.iter().any(|(theirs, _)| is_near(own, theirs)))
}

/// The chain's least column and row.
fn corner(chain: &[Placed]) -> [i32; 2] {
    [0, 1].map(|axis| chain.iter().map(|(_, cell)| cell[axis]).min().unwrap_or(0))
}

/// Moves to the chain every blob that can be reached from `first` a step at a time.
fn chain(first: Blob, free: &mut Vec<Blob>) -> Vec<Placed> {
    let mut chain = vec![(first, [0, 0])];
    let mut next = 0;
    while let Some(&(blob, [column, row])) = chain.get(next) {
        free.retain(|other| {
            let side = blob.side.max(other.side);
            let [right, down] = [0, 1].map(|axis| (other.centre[axis] - blob.centre[axis]) / side);
            let is_next = is_like_sized(blob.side, other.side)
                && right.abs().min(down.abs()) < 0.3
                && (1.03..2.1).contains(&right.abs().max(down.abs()));
            let cell = if right.abs() > down.abs() {
                [column + right.signum() as i32, row]
            } else {
                [column, row - down.signum() as i32]
            };
            if is_next {
                chain.push((*other, cell));
            }
            !is_next
        });
        next += 1;
    }
    chain
}

/// Least squares along one axis: the mean step, the mean pixel, and pixels a step if it has any.
fn fit(chain: &[Placed], axis: usize) -> (f32, f32, Option<f32>) {
    let mean = |of: &dyn Fn(f32, f32) -> f32| {
        chain
            .iter()
            .map(|(blob, cell)| of(cell[axis] as f32, blob.centre[axis]))
            .sum::<f32>()
            / chain.len() as f32
    };
    let step = mean(&|step, _| step);
    let pixel = mean(&|_, pixel| pixel);
    let spread = mean(&|own, _| (own - step).powi(2));
    (
        step,
        pixel,
        (spread > 0.0).then(|| mean(&|own, at| (own - step) * (at - pixel)) / spread),
    )
}
