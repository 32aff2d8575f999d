//! What the network sees of whole chains: the best that each kind of trial drop would set off.

use super::Afterstate;
use super::views::{BATCH, planes_of};
use crate::SIZE;
use crate::kernel::{Kernel, Lanes, Routine, Trial, TrialPlayer};

// Counts stop growing here, since training seldom sees more.
const WAVES: usize = 24;
const OPENED: usize = 8;
const SIZES: usize = 48;
const DISCS: usize = 40;
const NUMBERS: usize = 12;
const FEWEST: usize = 16;

// Where each family of rows starts, within those of one kind of trial.
const LENGTH: usize = 0;
const SIZE_OF_BEST: usize = LENGTH + WAVES * OPENED;
const DISCS_LEFT: usize = SIZE_OF_BEST + SIZES;
const NUMBERS_LEFT: usize = DISCS_LEFT + DISCS;
const SECOND_LENGTH: usize = NUMBERS_LEFT + NUMBERS * (WAVES / 3);
const FEWEST_LEFT: usize = SECOND_LENGTH + WAVES;
const SURVIVORS: usize = FEWEST_LEFT + FEWEST;
const ROWS_A_KIND: usize = SURVIVORS + SIZE + 1;
const FAMILIES: usize = 7;

/// The chains that one board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chains {
    rows: [[u16; FAMILIES]; Trial::KINDS],
    /// The most that each kind of trial drop paid. The network says what part of each the board
    /// is worth, so it values a chain that is longer than any that it has met.
    pub stakes: [u32; Self::STAKES],
}

impl Chains {
    /// The length of the table that [`rows`](Self::rows) index.
    pub const ROWS: usize = Trial::KINDS * ROWS_A_KIND;
    /// One for each kind of trial drop.
    pub const STAKES: usize = Trial::KINDS;

    /// The chains of each of `boards`, which a network expects to [face left](Afterstate::facing_left).
    pub fn of(kernel: Kernel, boards: &[Afterstate]) -> Vec<Self> {
        struct Finding<'a>(&'a [Afterstate]);
        impl Routine for Finding<'_> {
            type Output = Vec<Chains>;

            #[inline(always)]
            fn run<L: Lanes>(self, simd: L::Simd) -> Vec<Chains> {
                let mut finder = ChainFinder::new();
                let mut chains = Vec::with_capacity(self.0.len());
                for boards in self.0.chunks(BATCH) {
                    chains.extend_from_slice(finder.find::<L>(simd, boards));
                }
                chains
            }
        }
        kernel.run(Finding(boards))
    }

    /// The rows that are added to the hidden layer.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        self.rows.as_flattened().iter().map(|&row| row.into())
    }
}

/// Working memory for the chains of a batch.
pub(super) struct ChainFinder {
    player: TrialPlayer,
    chains: [Chains; BATCH],
}

impl ChainFinder {
    #[inline(never)]
    pub(super) fn new() -> Box<Self> {
        let none = Chains {
            rows: Default::default(),
            stakes: Default::default(),
        };
        Box::new(Self {
            player: TrialPlayer::EMPTY,
            chains: [none; BATCH],
        })
    }

    /// The chains of each of `boards`, which are at most a batch.
    #[inline(always)]
    pub(super) fn find<L: Lanes>(&mut self, simd: L::Simd, boards: &[Afterstate]) -> &[Chains] {
        let planes = planes_of(boards);
        let table = self.player.play::<L>(simd, &planes, boards.len());
        for (at, (chains, board)) in self.chains.iter_mut().zip(boards).enumerate() {
            let mut summary = Summary::default();
            for column in &table[..SIZE] {
                summary.add(&column[at]);
            }
            let [ones, twos, fours, gray] = board.digits();
            let discs = (ones | twos | fours | gray).count_ones() as usize;
            let grays = (gray & !twos).count_ones() as usize;
            for kind in 0..Trial::KINDS {
                chains.rows[kind] = summary.rows(kind, discs, grays);
                chains.stakes[kind] = summary.best[kind].points();
            }
        }
        &self.chains[..boards.len()]
    }
}

/// A board's trials over all its columns, for each kind.
#[derive(Default)]
struct Summary {
    best: [Trial; Trial::KINDS],
    second: [Trial; Trial::KINDS],
    most_burst: [usize; Trial::KINDS],
    /// The columns that have room, and in which the game goes on.
    survivors: [usize; Trial::KINDS],
}

impl Summary {
    #[inline(always)]
    fn add(&mut self, column: &[Trial; Trial::KINDS]) {
        for kind in 0..Trial::KINDS {
            let trial = column[kind];
            self.second[kind] = self.second[kind].max(self.best[kind].min(trial));
            self.best[kind] = self.best[kind].max(trial);
            self.most_burst[kind] = self.most_burst[kind].max(trial.discs_burst());
            self.survivors[kind] += usize::from(trial.is_played());
        }
    }

    /// A row of each family, for a board of so many `discs` and `grays`.
    #[inline(always)]
    fn rows(&self, kind: usize, discs: usize, grays: usize) -> [u16; FAMILIES] {
        let capped = |count: usize, rows: usize| count.min(rows - 1);
        let best = self.best[kind];
        let waves = capped(best.waves(), WAVES);
        let size = (best.points() as f32).sqrt() as u32 as usize / 8;
        let all = discs + Trial::discs_added(kind);
        let discs_left = all - best.discs_burst();
        let numbers_left = discs - grays + 1 + best.grays_opened() - best.discs_burst();
        let rows = [
            LENGTH + waves * OPENED + capped(best.grays_opened(), OPENED),
            SIZE_OF_BEST + capped(size, SIZES),
            DISCS_LEFT + capped(discs_left, DISCS),
            NUMBERS_LEFT + waves / 3 * NUMBERS + capped(numbers_left, NUMBERS),
            SECOND_LENGTH + capped(self.second[kind].waves(), WAVES),
            FEWEST_LEFT + capped(all - self.most_burst[kind], FEWEST),
            SURVIVORS + self.survivors[kind],
        ];
        rows.map(|row| (kind * ROWS_A_KIND + row) as u16)
    }
}
