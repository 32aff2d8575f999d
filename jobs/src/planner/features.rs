//! What the network sees: the board with its hidden numbers, the discs to come, and what a few
//! trial drops would set off. Each feature is a row of the embedding.

use drop7_core::kernel::{KnownBoard, KnownDrop, Tally};
use drop7_core::{DealtDisc, SIZE, Sequence};

/// The kinds of trial drop on the board as it is: a disc that bursts as it lands, the level's last
/// disc, and the next one. Each is tried in every column, and then the row rises, since the longest
/// chains run on through a rise.
pub(crate) const NEAR_PROBES: usize = 3;
/// Two more are for a chain that is built for the next level. They are tried with its row already
/// risen: a disc that bursts as it lands, and that level's last disc.
pub(crate) const PROBES: usize = NEAR_PROBES + 2;
/// With more drops than this before the next level, those two are left out.
const FAR_PROBES_WITHIN: usize = 22;
/// What each kind did in each column. A full column has the default.
pub(crate) type Probed = [[Tally; SIZE]; PROBES];

/// A constant, and one for each kind of trial drop.
pub(crate) const STAKES: usize = PROBES + 1;

const DISCS_AHEAD: usize = 6;
/// A cell's number, plus 8 for each hit that it still needs.
const CELL_CODES: usize = 24;
/// The cells of a column, over its seven heights.
const PLACES: usize = 28;
/// Counts stop growing here.
const BUCKETS: usize = 64;
/// Training seldom sees a longer or larger chain, and so could not teach a row for one.
const MOST_WAVES: usize = 27;
const MOST_SIZE: usize = 35;

const CELLS: usize = 0;
const LOAD: usize = CELLS + SIZE * PLACES * CELL_CODES;
const COLUMN_WAVES: usize = LOAD + 2 * BUCKETS;
const PROBE_FIGURES: usize = COLUMN_WAVES + 2 * SIZE * (MOST_WAVES + 1);
const CLOCK: usize = PROBE_FIGURES + PROBES * 4 * BUCKETS;
const DISCS: usize = CLOCK + 3 * BUCKETS;
const RISING: usize = DISCS + (DISCS_AHEAD + 1) * 16;
/// How many features there are.
pub(crate) const ROWS: usize = RISING + 2 * SIZE * 8;

/// Room for a full board's features, and for a column that is written past its height.
const MOST_ROWS: usize = SIZE * SIZE + 2 + 2 * SIZE + PROBES * 4 + 8;

/// What all the boards before one drop have in common.
pub(crate) struct Outlook {
    pub(crate) rows: Vec<u16>,
    /// The near ones, and perhaps the far ones.
    pub(crate) probes: Vec<KnownDrop>,
    /// The next level's row, if there are far probes.
    pub(crate) rising: Option<KnownBoard>,
}

/// One board's own features.
#[derive(Clone, Copy)]
pub(crate) struct Features {
    rows: [u16; MOST_ROWS],
    len: usize,
    /// A constant, and then the most that each kind of trial drop paid. The network says what part
    /// of each the board is worth.
    pub(crate) stakes: [f32; STAKES],
}

fn bucket(block: usize, count: usize) -> usize {
    block * BUCKETS + count.min(BUCKETS - 1)
}

impl Outlook {
    /// Before `drop`, which the deal must have.
    pub(crate) fn new(deal: &Sequence, drop: usize) -> Self {
        let level = deal.level_of(drop);
        let to_come = &deal.discs()[drop..];
        let left = deal.drops_of(level).map_or(1, |drops| drops.end - drop);
        let last = to_come[left - 1];
        let row = deal.row(level + 1);
        let next_level = deal.drops_of(level + 1).map_or(0, |drops| drops.len());
        let mut rows = vec![
            CLOCK + bucket(0, left.min(30)),
            CLOCK + bucket(1, next_level.min(29)),
            CLOCK + bucket(2, to_come.len()),
        ];
        let code = |disc: &DealtDisc| disc.number.get() + 8 * usize::from(disc.is_gray);
        let discs = std::iter::once(&last).chain(to_come.iter().take(DISCS_AHEAD));
        rows.extend(
            discs
                .enumerate()
                .map(|(at, disc)| DISCS + 16 * at + code(disc)),
        );
        let mut probes = Vec::from(
            [None, Some(last), Some(to_come[0])].map(|disc| KnownDrop { disc, rise: row }),
        );
        let far_level = deal
            .drops_of(level + 1)
            .filter(|_| left <= FAR_PROBES_WITHIN);
        let far_row = deal.row(level + 2).filter(|_| far_level.is_some());
        if let Some(drops) = &far_level {
            let last = deal.discs()[drops.end - 1];
            probes.extend([None, Some(last)].map(|disc| KnownDrop {
                disc,
                rise: far_row,
            }));
        }
        let rising = row.iter().chain(&far_row).flatten().enumerate();
        rows.extend(rising.map(|(at, number)| RISING + 8 * at + number.get()));
        Self {
            rows: rows.into_iter().map(|row| row as u16).collect(),
            probes,
            rising: far_level.and(row).map(KnownBoard::row),
        }
    }
}

/// Moves bit n of the index to byte n.
const SPREAD: [u64; 128] = {
    let mut table = [0; 128];
    let mut index = 1_usize;
    while index < table.len() {
        table[index] = table[index & (index - 1)] | 1 << (8 * index.trailing_zeros());
        index += 1;
    }
    table
};

/// The discs on a board, and the hits that its grays still need.
#[inline(always)]
pub(crate) fn load(board: &KnownBoard) -> (usize, usize) {
    let [.., gray, solid] = board.planes();
    (
        board.filled().count_ones() as usize,
        (gray.count_ones() + solid.count_ones()) as usize,
    )
}

impl Features {
    #[inline(always)]
    pub(crate) fn new(board: &KnownBoard, probed: &[[Tally; SIZE]]) -> Self {
        let mut features = Self {
            rows: [0; MOST_ROWS],
            len: 0,
            stakes: [0.0; STAKES],
        };
        features.stakes[0] = 65_536.0;
        features.add_cells(board);
        let (discs, hits) = load(board);
        features.push(LOAD + bucket(0, discs));
        features.push(LOAD + bucket(1, hits));
        let mut waves = [[0; SIZE]; 2];
        for (kind, tallies) in probed.iter().enumerate() {
            // Points above discs left, so that one comparison carries both.
            let mut best = 0;
            let mut second = 0;
            let mut fatal = 0;
            for (tally, waves) in tallies.iter().zip(&mut waves[kind / NEAR_PROBES]) {
                let lives = u32::from(!tally.is_fatal());
                let result = lives * (tally.points() << 6 | tally.discs() as u32);
                second = second.max(best.min(result));
                best = best.max(result);
                *waves = (lives as usize * tally.waves()).max(*waves);
                fatal += usize::from(tally.is_fatal());
            }
            let size =
                |result: u32| (((result >> 6) as f32).sqrt() as u32 as usize / 16).min(MOST_SIZE);
            let figures = [size(best), size(second), best as usize % 64, fatal];
            for (at, figure) in figures.into_iter().enumerate() {
                features.push(PROBE_FIGURES + bucket(4 * kind + at, figure));
            }
            features.stakes[kind + 1] = (best >> 6) as f32;
        }
        let waves = waves[..probed.len().div_ceil(NEAR_PROBES)].as_flattened();
        for (at, &waves) in waves.iter().enumerate() {
            features.push(COLUMN_WAVES + at * (MOST_WAVES + 1) + waves.min(MOST_WAVES));
        }
        features
    }

    /// A row for each disc, by its column, that column's height, its floor and its code.
    #[inline(always)]
    fn add_cells(&mut self, board: &KnownBoard) {
        for x in 0..SIZE {
            let byte = |plane: u64| (plane >> (8 * x) & 0x7f) as usize;
            let [ones, twos, fours, gray, solid] = board.planes().map(|plane| SPREAD[byte(plane)]);
            let codes = (ones + 2 * twos + 4 * fours + 8 * (gray + solid)).to_le_bytes();
            let height = byte(board.filled()).count_ones() as usize;
            let first = CELLS + (x * PLACES + (height * height - height) / 2) * CELL_CODES;
            for (floor, row) in self.rows[self.len..][..8].iter_mut().enumerate() {
                *row = (first + floor * CELL_CODES) as u16 + u16::from(codes[floor]);
            }
            self.len += height;
        }
    }

    #[inline(always)]
    fn push(&mut self, row: usize) {
        self.rows[self.len] = row as u16;
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[u16] {
        &self.rows[..self.len]
    }
}
