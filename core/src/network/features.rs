//! What the network sees: for each column, a short list of rows of the embedding table.

use super::Afterstate;
use super::views::{BATCH, ColumnView, DROP_BANDS, KINDS, Views};
use crate::SIZE;
use crate::kernel::{Kernel, Lanes, Routine};

/// How a run goes on to one side: three times its discs, plus what ends it.
const REACHES: usize = 21;

// Where each family of rows starts.
const GRAYS: usize = 0;
const STACK: usize = GRAYS + KINDS * 7 * 7 * 27;
const SIDES: usize = STACK + KINDS * 28 * 11;
const REACH: usize = SIDES + KINDS * 4 * 12 * 12;
const SKYLINE: usize = REACH + KINDS * REACHES * REACHES;
const PLACE: usize = SKYLINE + 8 * 9 * 9;
const MATCH: usize = PLACE + SIZE * DROP_BANDS * 8;
const DROP: usize = MATCH + KINDS * 7 * 7 * 4 * 3;
const FALL: usize = DROP + 8 * 7 * 16;
const LANDING: usize = FALL + 8 * (KINDS + 1) * 9;
const END: usize = LANDING + 8 * 7 * 3 * 5;

/// A column has this many rows of its own, and this many for each disc.
pub const ROW_GROUP: usize = 5;
/// A column's own group, and its discs'.
const COLUMN_GROUPS: usize = 1 + SIZE;
/// The last column of a batch writes one group past its own.
const GROUP_ROOM: usize = BATCH * COLUMN_GROUPS + 1;

/// A feature set. Each adds rows after those of the last, so a network can grow into a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Features {
    /// Each disc with its neighbours, its height and its run.
    Neighbours = 1,
    /// Also what a drop or a fall in each column would burst.
    Triggers = 2,
    /// Also how often a gray is dealt. Its rows are added to the hidden layer.
    GrayChance = 3,
    /// Also the whole [chains](super::Chains) that trial drops would set off. Finding them takes
    /// time, so only a network that has learned them looks. Its boards all
    /// [face left](Afterstate::facing_left).
    Chains = 4,
}

impl Features {
    /// The set that a file gives by this number.
    pub fn numbered(number: u32) -> Option<Self> {
        [
            Self::Neighbours,
            Self::Triggers,
            Self::GrayChance,
            Self::Chains,
        ]
        .into_iter()
        .find(|&set| set as u32 == number)
    }

    pub(super) fn has_chains(self) -> bool {
        self >= Self::Chains
    }

    /// Turns `boards` the way that a network with these features learns them and looks at them.
    #[inline(always)]
    pub fn orient(self, boards: &mut [Afterstate]) {
        if self.has_chains() {
            for board in boards {
                *board = board.facing_left();
            }
        }
    }

    /// The embedding table's length.
    pub fn rows(self) -> usize {
        match self {
            Self::Neighbours => MATCH,
            Self::Triggers | Self::GrayChance | Self::Chains => END,
        }
    }
}

/// The embedding rows of up to [`BATCH`] columns.
pub(super) struct RowGroups {
    rows: [[u32; GROUP_ROOM]; ROW_GROUP],
    /// For each group, the place of its column in the list.
    columns: [u8; GROUP_ROOM],
    len: usize,
}

impl RowGroups {
    pub(super) const EMPTY: Self = Self {
        rows: [[0; GROUP_ROOM]; ROW_GROUP],
        columns: [0; GROUP_ROOM],
        len: 0,
    };

    /// Lists the rows of `views`, in place of those before.
    #[inline(always)]
    pub(super) fn list(&mut self, views: impl Iterator<Item = ColumnView>) {
        let mut len = 0;
        for (column, view) in views.enumerate() {
            // Every cell is written, and the next column overwrites the empty ones: a loop to
            // the column's height would be mispredicted.
            let own = column_rows(&view);
            let discs = disc_rows(&view);
            for family in 0..ROW_GROUP {
                self.rows[family][len] = own[family];
                self.rows[family][len + 1..][..COLUMN_GROUPS].copy_from_slice(&discs[family]);
            }
            self.columns[len..][..COLUMN_GROUPS].fill(column as u8);
            len += 1 + view.height();
        }
        self.len = len;
    }

    /// Each group, with the place of its column.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, [u32; ROW_GROUP])> {
        let [a, b, c, d, e] = &self.rows;
        (0..self.len.min(GROUP_ROOM))
            .map(|at| (self.columns[at].into(), [a[at], b[at], c[at], d[at], e[at]]))
    }
}

#[inline(always)]
fn column_rows(view: &ColumnView) -> [u32; ROW_GROUP] {
    let [place, skyline, drop, fall, landing] = view.outline();
    [
        SKYLINE as u32 + skyline,
        PLACE as u32 + place,
        DROP as u32 + drop,
        FALL as u32 + fall,
        LANDING as u32 + landing,
    ]
}

/// Each family's row for each cell, from the floor up. Those of empty cells are junk.
#[inline(always)]
fn disc_rows(view: &ColumnView) -> [[u32; COLUMN_GROUPS]; ROW_GROUP] {
    let [own, left, right, left_reach, right_reach, _] = view.0;
    let cells = |word: u64| word.to_le_bytes();
    let under = cells(own << 8);
    let own = cells(own);
    let left = cells(left);
    let right = cells(right);
    let left_reach = cells(left_reach);
    let right_reach = cells(right_reach);
    let height = view.height() as u16;
    let top = height.saturating_sub(1);
    let grayness = |digit: u16| if digit >> 1 == 4 { 1 + (digit & 1) } else { 0 };
    let mut rows = [[0; COLUMN_GROUPS]; ROW_GROUP];
    for at in 0..COLUMN_GROUPS {
        let y = at as u16;
        let own = u16::from(own[at]);
        let under = u16::from(under[at] & 15);
        let kind = (own & 15).saturating_sub(1);
        let triggers = own >> 4;
        let left = u16::from(left[at]);
        let right = u16::from(right[at]);
        let left_reach = u16::from(left_reach[at]);
        let right_reach = u16::from(right_reach[at]);
        let run = left_reach / 3 + right_reach / 3;
        let grays = [grayness(left), grayness(right), grayness(under)];
        let nearby = grays[0].max(grays[1]).max(grays[2]);
        let row = |family: usize, index: u16| family as u32 + u32::from(index);
        rows[0][at] = row(
            GRAYS,
            ((kind * 7 + y) * 7 + run) * 27 + grays[0] * 9 + grays[1] * 3 + grays[2],
        );
        rows[1][at] = row(STACK, (kind * 28 + height * top / 2 + y) * 11 + under);
        rows[2][at] = row(
            SIDES,
            ((kind * 4 + top.saturating_sub(y).min(3)) * 12 + left) * 12 + right,
        );
        rows[3][at] = row(
            REACH,
            (kind * REACHES as u16 + left_reach) * REACHES as u16 + right_reach,
        );
        rows[4][at] = row(
            MATCH,
            (((kind * 7 + top) * 7 + run) * 4 + triggers) * 3 + nearby,
        );
    }
    rows
}

/// Calls `visit` with a board's index, a column's, and a group of that column's embedding rows.
pub fn for_each_row_group(
    kernel: Kernel,
    boards: &[Afterstate],
    mut visit: impl FnMut(usize, usize, [u32; ROW_GROUP]),
) {
    for (batch, boards) in boards.chunks(BATCH).enumerate() {
        for (x, groups) in list_every_column(kernel, boards).iter().enumerate() {
            groups
                .iter()
                .for_each(|(board, rows)| visit(batch * BATCH + board, x, rows));
        }
    }
}

fn list_every_column(kernel: Kernel, boards: &[Afterstate]) -> [RowGroups; SIZE] {
    struct Listing<'a>(&'a [Afterstate]);
    impl Routine for Listing<'_> {
        type Output = [RowGroups; SIZE];

        #[inline(always)]
        fn run<L: Lanes>(self, simd: L::Simd) -> Self::Output {
            let mut views = Views::EMPTY;
            let mut columns = [RowGroups::EMPTY; SIZE];
            views.look_at::<L>(simd, self.0);
            for (x, groups) in columns.iter_mut().enumerate() {
                groups.list((0..self.0.len()).map(|board| views.get(x, board)));
            }
            columns
        }
    }
    kernel.run(Listing(boards))
}
