//! What the estimate sees of a board: counts of kinds of tile. It tells the commonest colour, which
//! is worth saving for one large group, from the others, which must go first.

use fearless_simd::Simd;

use super::Scoring;
use super::cells::Cells;
use super::packed::Packed;

pub(super) const FEATURES: usize = 48;
/// Tiles on the usual board. A larger one is described as if shrunk to this.
const USUAL_TILES: f32 = 225.0;

/// A board that still has a move.
#[derive(Clone, Copy)]
pub(super) struct Features {
    pub(super) counts: [i32; FEATURES],
    /// What to multiply the counts by.
    pub(super) shrink: f32,
    /// What the commonest colour and the others would pay as one group each, and a constant.
    pub(super) stakes: [f32; 3],
    /// A rule of thumb for the board's worth, which the network corrects.
    pub(super) guess: f32,
    /// What the guess charges for all that stands in the way of clearing.
    pub(super) disorder: f32,
}

/// What each colour's count says.
#[derive(Default)]
struct ColourFigures {
    /// The commonest colour and the next, each as a count and a number.
    first: (usize, usize),
    second: (usize, usize),
    tiles: usize,
    squares: usize,
    /// Colours with one tile, and with two or three.
    lone: usize,
    scarce: usize,
}

impl ColourFigures {
    #[inline(always)]
    fn of(counts: &[usize]) -> Self {
        let mut colours = Self::default();
        let mut first = 0;
        let mut second = 0;
        for (colour, &count) in (1..).zip(counts) {
            let key = count << 8 | (255 - colour);
            second = key.min(first).max(second);
            first = key.max(first);
            colours.tiles += count;
            colours.squares += count * count;
            colours.lone += usize::from(count == 1);
            colours.scarce += usize::from(count == 2 || count == 3);
        }
        [colours.first, colours.second] = [first, second].map(|key| (key >> 8, !key & 255));
        colours
    }
}

/// The tiles that have their own colour at each of a few steps away.
struct Likenesses<C> {
    above: C,
    beside: C,
    /// At the bottom left of a 2×2 block.
    block: C,
    two_above: C,
    /// One row up or down in the next column.
    aslant: C,
    /// With a like neighbour, with none, with none after one tile goes, and with none after two.
    grouped: C,
    single: C,
    lonely: C,
    stranded: C,
}

impl<S: Simd, const VECTORS: usize> Likenesses<Cells<S, VECTORS>> {
    #[inline(always)]
    fn of<const PLANES: usize>(board: &Packed<S, VECTORS, PLANES>) -> Self {
        let above = board.matched(false, 1);
        let beside = board.matched(true, 0);
        let two_above = board.matched(false, 2);
        let rising = board.matched(true, 1);
        let sinking = board.matched(true, -1);
        let steep = board.matched(true, 2);
        let deep = board.matched(true, -2);
        let three_above = board.matched(false, 3);
        let grouped = above | above.up(1) | beside | beside.right();
        let near = rising
            | sinking
            | (rising.up(1) | sinking.down(1)).right()
            | two_above
            | two_above.up(2);
        let far =
            steep | deep | (steep.up(2) | deep.down(2)).right() | three_above | three_above.up(3);
        let single = board.filled().without(grouped);
        let block = above & beside & rising;
        let aslant = rising | sinking;
        let lonely = single.without(near);
        Self {
            above,
            beside,
            block,
            two_above,
            aslant,
            grouped,
            single,
            lonely,
            stranded: lonely.without(far),
        }
    }

    /// How many pieces `count` tiles are in, by Euler's formula. Only a ring fools it.
    #[inline(always)]
    fn pieces(&self, tiles: Cells<S, VECTORS>, count: usize) -> usize {
        let joins = (tiles & self.above).count() + (tiles & self.beside).count();
        (count + (tiles & self.block).count()).saturating_sub(joins)
    }
}

impl Features {
    /// `counts` has each colour's tiles. `None` if no move is left.
    #[inline(always)]
    pub(super) fn of<S: Simd, const VECTORS: usize, const PLANES: usize>(
        board: &Packed<S, VECTORS, PLANES>,
        counts: &[usize],
        scoring: Scoring,
    ) -> Option<Self> {
        let filled = board.filled();
        let like = Likenesses::of(board);
        let colours = ColourFigures::of(counts);
        let Likenesses {
            above,
            beside,
            two_above,
            aslant,
            grouped,
            single,
            lonely,
            ..
        } = like;
        if grouped.is_empty() {
            return None;
        }
        let most = colours.first.0;
        let rest = colours.tiles - colours.first.0;
        let saved = board.colour(colours.first.1);
        let next = board.colour(colours.second.1);
        let others = filled.without(saved);
        let buried = others & saved.up_to_highest();
        // Nothing that can be played now moves these.
        let frozen = others & (grouped & others).under_lowest();
        let unstacked = others.without(above | above.up(1));
        // A row for each colour, which marks the columns that have it, and those that have it twice.
        let mut present = filled.emptied();
        let mut repeated = filled.emptied();
        for colour in 1..=counts.len() {
            let own = board.colour(colour);
            present = present.down(1) | own.columns();
            repeated = repeated.down(1) | own.but_lowest().columns();
        }
        let stretch_ends = present.without(present.left());
        let pieces = [like.pieces(saved, most), like.pieces(others, rest)];
        let singles = [(saved & single).count(), (others & single).count()];
        let all = [
            // The colours. The constant is the network's bias.
            32,
            most,
            colours.second.0,
            rest,
            16 * colours.lone,
            4 * colours.scarce,
            // The saved colour.
            pieces[0],
            singles[0],
            most - (saved & above).count(),
            (saved & lonely).count(),
            (saved & aslant).without(beside).count(),
            saved.lowest_rows(1).count(),
            saved.lowest_rows(3).count(),
            2 * saved.columns().count(),
            saved.columns().without(saved.columns().left()).count(),
            // The next commonest.
            like.pieces(next, colours.second.0),
            (next & single).count(),
            (next & next.left().up_to_highest()).count(),
            // How the others are joined.
            pieces[1],
            singles[1],
            rest - (others & above).count(),
            rest - (others & beside).count(),
            (others & like.block).count(),
            (others & lonely).count(),
            (others & like.stranded).count(),
            (others & aslant).without(beside).count(),
            (others & two_above).without(above).count(),
            (others & two_above & grouped.down(1))
                .without(above)
                .count(),
            unstacked.count(),
            // Where the awkward ones lie.
            (others & single).lowest_rows(1).count(),
            (others & single).lowest_rows(3).count(),
            (others & single).without(filled.down(1)).count(),
            (others & lonely).lowest_rows(3).count(),
            unstacked.lowest_rows(3).count(),
            buried.count(),
            buried.without(saved.under_lowest()).count(),
            (buried & single).count(),
            (buried & unstacked).count(),
            frozen.count(),
            (frozen & lonely).count(),
            (frozen & buried).count(),
            // The columns.
            filled.lowest_rows(1).count(),
            filled.down(7).count(),
            (filled ^ filled.left()).count(),
            2 * (grouped & others).columns().count(),
            present.count(),
            stretch_ends.count(),
            stretch_ends.without(present.right() | repeated).count(),
        ];
        let size = (colours.tiles as f32 / USUAL_TILES).max(1.0);
        let stakes = [
            (most * most) as f32,
            (colours.squares - most * most) as f32 / 2.0,
            500.0 * size,
        ];
        // Late on, fewer moves are left to mend what is broken.
        let gone = 1.0 - (colours.tiles as f32 / USUAL_TILES).min(1.0);
        let urgency = 1.0 + 6.0 * (gone * gone) * (gone * gone);
        let disorder =
            urgency * (10 * (pieces[0] + pieces[1]) + 6 * (singles[0] + singles[1])) as f32;
        let group =
            (most as f32 - (0.1 + 0.5 * gone) * pieces[0].saturating_sub(1) as f32).max(0.0);
        let stuck = if colours.lone > 0 && scoring == Scoring::Standard {
            1000.0
        } else {
            0.0
        };
        let guess = group * group - disorder - stuck + 0.25 * stakes[1];
        Some(Self {
            counts: all.map(|count| count as i32),
            shrink: 1.0 / size,
            stakes,
            guess,
            disorder,
        })
    }
}
