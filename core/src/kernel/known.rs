//! Plays drops on boards whose hidden numbers are known. Nothing branches, so a lane plays a
//! whole drop.

use super::digits::Digits;
use super::dispatch::{Kernel, Routine};
use super::geometry::{CELLS, FLOOR, HEIGHT_BITS, TOP, fall_one_row, falling, hits, lift};
use super::known_board::{KnownBoard, PLANES};
use super::lanes::{Lanes, MAX_LANES};
use crate::rules::{CLEAR_BONUS, WAVE_POINTS};
use crate::sequence::DealtDisc;
use crate::{Column, Mode, Number, SIZE};

/// A drop under way is its planes and a [`Tally`].
const WORDS: usize = PLANES + 1;

/// A disc to drop, and what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownDrop {
    /// `None` is whichever number bursts as it lands.
    pub disc: Option<DealtDisc>,
    /// The row that rises afterwards, if one does.
    pub rise: Option<[Number; SIZE]>,
}

/// What a drop has done so far. From the low bits: waves (6), whether a rise is still due,
/// whether it ended the game, the discs left (8), points (24), and the drop's index (24).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(u64);

const RISE_DUE: u64 = 1 << 6;
const FATAL: u64 = 1 << 7;
const DISCS_SHIFT: u32 = 8;
const POINTS_SHIFT: u32 = 16;
const INDEX_SHIFT: u32 = 40;

impl Tally {
    /// For the board in this place, whose move has had that many waves.
    fn after_waves(board: usize, waves: usize) -> Self {
        Self((board as u64) << (INDEX_SHIFT + 3) | waves as u64)
    }

    /// How many waves it set off.
    #[inline(always)]
    pub fn waves(self) -> usize {
        (self.0 % RISE_DUE) as usize
    }

    /// Whether the rise, or a full board, ended the game.
    #[inline(always)]
    pub fn is_fatal(self) -> bool {
        self.0 & FATAL != 0 || self.discs() == SIZE * SIZE
    }

    /// The discs on the board afterwards.
    #[inline(always)]
    pub fn discs(self) -> usize {
        (self.0 >> DISCS_SHIFT & 0xff) as usize
    }

    /// All that it paid.
    #[inline(always)]
    pub fn points(self) -> u32 {
        (self.0 >> POINTS_SHIFT & 0xff_ffff) as u32
    }

    /// The place of its board among those given.
    #[inline(always)]
    pub fn board(self) -> usize {
        (self.0 >> (INDEX_SHIFT + 3)) as usize
    }

    /// Where the disc was dropped.
    #[inline(always)]
    pub fn column(self) -> Column {
        Column::ALL[((self.0 >> INDEX_SHIFT & 7) as usize).min(SIZE - 1)]
    }
}

/// A board in the middle of a move, with the move's waves and points so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cascading {
    pub(crate) board: KnownBoard,
    pub(crate) waves: usize,
    pub(crate) points: u32,
}

/// Plays drops on many boards at once. Results come in no fixed order.
pub struct KnownPlayer {
    kernel: Kernel,
    boards: [[u64; CHUNK]; PLANES],
    /// For each board, a bit for each column to play.
    columns: [u64; CHUNK],
    under_way: Box<[[u64; QUEUE]; WORDS]>,
    finished: Box<[[u64; QUEUE]; WORDS]>,
}

/// Boards whose drops fit in the first-level cache together.
const CHUNK: usize = 48;
const QUEUE: usize = CHUNK * SIZE + MAX_LANES;

impl KnownPlayer {
    /// The most boards in one call.
    pub const MAX_BOARDS: usize = 1 << (61 - INDEX_SHIFT);

    /// A player that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            boards: [[0; CHUNK]; PLANES],
            columns: [0; CHUNK],
            under_way: Box::new([[0; QUEUE]; WORDS]),
            finished: Box::new([[0; QUEUE]; WORDS]),
        }
    }

    /// Plays `drop` on each board: in `column` of its place, or else in every one. Full columns
    /// are skipped.
    pub fn play(
        &mut self,
        boards: &[KnownBoard],
        column: impl Fn(usize) -> Option<Column>,
        drop: KnownDrop,
        mut take: impl FnMut(Tally, KnownBoard),
    ) {
        for (chunk, boards) in boards.chunks(CHUNK).enumerate() {
            self.load(boards, |at| column(chunk * CHUNK + at));
            let count = self.kernel.run(Drops::<true> {
                player: self,
                first: chunk * CHUNK,
                drop,
            });
            for at in 0..count {
                let planes = std::array::from_fn(|plane| self.finished[plane][at]);
                take(Tally(self.finished[PLANES][at]), KnownBoard(planes));
            }
        }
    }

    /// Like [`play`](Self::play) in every column, for a caller that needs no boards.
    #[inline(always)]
    pub fn probe(&mut self, boards: &[KnownBoard], drop: KnownDrop, mut take: impl FnMut(Tally)) {
        for (chunk, boards) in boards.chunks(CHUNK).enumerate() {
            self.load(boards, |_| None);
            let count = self.kernel.run(Drops::<false> {
                player: self,
                first: chunk * CHUNK,
                drop,
            });
            for &tally in &self.finished[PLANES][..count] {
                take(Tally(tally));
            }
        }
    }

    /// Runs each cascade until its board is at rest.
    pub(crate) fn settle(&mut self, cascades: &mut [Cascading]) {
        for cascades in cascades.chunks_mut(CHUNK * SIZE) {
            for (at, cascade) in cascades.iter().enumerate() {
                for plane in 0..PLANES {
                    self.under_way[plane][at] = cascade.board.0[plane];
                }
                self.under_way[PLANES][at] = Tally::after_waves(at, cascade.waves).0;
            }
            let count = self.kernel.run(Cascades {
                player: self,
                count: cascades.len(),
            });
            for at in 0..count {
                let tally = Tally(self.finished[PLANES][at]);
                let cascade = &mut cascades[tally.board()];
                cascade.board.0 = std::array::from_fn(|plane| self.finished[plane][at]);
                cascade.waves = tally.waves();
                cascade.points += tally.points();
            }
        }
    }

    /// Plays out the first `live` drops under way, and returns how many finished. Each pass moves
    /// every drop on by one step, and packs those that are not over.
    #[inline(always)]
    fn finish<L: Lanes, const KEEPS_BOARDS: bool>(
        &mut self,
        simd: L::Simd,
        mut live: usize,
        rising: &[u64; PLANES],
    ) -> usize {
        let mut done = 0;
        let zero = L::fill(simd, 0);
        let Self {
            under_way,
            finished,
            ..
        } = self;
        while live > 0 {
            let count = std::mem::take(&mut live);
            for at in (0..count).step_by(L::COUNT) {
                let mut words = [zero; WORDS];
                for word in 0..WORDS {
                    words[word] = L::load(simd, &under_way[word][at..]);
                }
                let is_real = L::counting_from(simd, at).is_below(count);
                let is_over = step(&mut words, rising);
                let goes_on = is_real & !is_over;
                let ends = is_real & is_over;
                for word in 0..WORDS {
                    words[word].store_kept(goes_on, &mut under_way[word][live..]);
                }
                let discs = (words[0] | words[1] | words[2]).ones();
                words[PLANES] = words[PLANES] | discs.left(DISCS_SHIFT);
                for word in if KEEPS_BOARDS { 0 } else { PLANES }..WORDS {
                    words[word].store_kept(ends, &mut finished[word][done..]);
                }
                live += goes_on.count_kept();
                done += ends.count_kept();
            }
        }
        done
    }

    #[inline(always)]
    fn load(&mut self, boards: &[KnownBoard], column: impl Fn(usize) -> Option<Column>) {
        self.columns = [0; CHUNK];
        for (at, board) in boards.iter().enumerate() {
            self.columns[at] = column(at).map_or(CELLS, |column| 0x7f << (8 * column.index()));
            for plane in 0..PLANES {
                self.boards[plane][at] = board.0[plane];
            }
        }
    }
}

/// The first `count` boards under way, none of which has a rise due.
struct Cascades<'a> {
    player: &'a mut KnownPlayer,
    count: usize,
}

impl Routine for Cascades<'_> {
    /// How many finished.
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) -> usize {
        self.player
            .finish::<L, true>(simd, self.count, &[0; PLANES])
    }
}

struct Drops<'a, const KEEPS_BOARDS: bool> {
    player: &'a mut KnownPlayer,
    /// The place of the chunk's first board.
    first: usize,
    drop: KnownDrop,
}

impl<const KEEPS_BOARDS: bool> Routine for Drops<'_, KEEPS_BOARDS> {
    /// How many finished.
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(mut self, simd: L::Simd) -> usize {
        let landed = self.land::<L>(simd);
        let rising = self
            .drop
            .rise
            .map_or([0; PLANES], |row| KnownBoard::row(row).0);
        self.player.finish::<L, KEEPS_BOARDS>(simd, landed, &rising)
    }
}

impl<const KEEPS_BOARDS: bool> Drops<'_, KEEPS_BOARDS> {
    /// Queues each board with the disc landed in each of its columns. Returns how many.
    #[inline(always)]
    fn land<L: Lanes>(&mut self, simd: L::Simd) -> usize {
        let KnownPlayer {
            boards,
            columns,
            under_way,
            ..
        } = self.player;
        // Where on each plane a landing disc leaves a bit. With none given, it spells its height.
        let marks = match self.drop.disc {
            None => [HEIGHT_BITS[0], HEIGHT_BITS[1], HEIGHT_BITS[2], 0, 0],
            Some(DealtDisc { number, is_gray }) => {
                let [ones, twos, fours] = [1, 2, 4].map(|bit| number.get() & bit != 0);
                [ones, twos, fours, is_gray, is_gray].map(|is_set| CELLS * u64::from(is_set))
            }
        };
        let due = RISE_DUE * u64::from(self.drop.rise.is_some());
        let mut count = 0;
        for at in (0..CHUNK).step_by(L::COUNT) {
            let mut planes = [L::fill(simd, 0); PLANES];
            for plane in 0..PLANES {
                planes[plane] = L::load(simd, &boards[plane][at..]);
            }
            let filled = planes[0] | planes[1] | planes[2];
            let tops = filled.plus(filled.constant(FLOOR)) & L::load(simd, &columns[at..]);
            let index = L::counting_from(simd, self.first + at).left(INDEX_SHIFT + 3);
            for x in 0..SIZE as u64 {
                let cell = tops & tops.constant(0x7f << (8 * x));
                let lands = cell.is_set();
                for plane in 0..PLANES {
                    let landed = planes[plane] | (cell & cell.constant(marks[plane]));
                    landed.store_kept(lands, &mut under_way[plane][count..]);
                }
                let tally = index | index.constant(x << INDEX_SHIFT | due);
                tally.store_kept(lands, &mut under_way[PLANES][count..]);
                count += lands.count_kept();
            }
        }
        count
    }
}

/// In each lane, bursts a wave or else raises the row, and lets discs fall by one row. Returns the
/// lanes in which the drop is over.
#[inline(always)]
fn step<L: Lanes>(words: &mut [L; WORDS], rising: &[u64; PLANES]) -> L {
    let [ones, twos, fours, gray, solid, tally] = *words;
    let filled = ones | twos | fours;
    let constant = |word| filled.constant(word);
    // A lane in which discs have further to fall waits, which is cheaper than a loop for it.
    let is_at_rest = falling(filled).is_zero();
    let bursts = Digits([ones, twos, fours, gray]).bursts(filled) & is_at_rest;
    let no_wave = bursts.is_zero();
    let left = filled ^ bursts;
    let (once, twice) = hits(bursts);
    let opened = twice | (once & !solid);
    let mut planes = [
        ones & left,
        twos & left,
        fours & left,
        gray & !opened,
        solid & !once,
    ];
    fall_one_row(&mut planes, left);

    let is_quiet = no_wave & is_at_rest;
    let is_due = is_quiet & (tally & constant(RISE_DUE)).is_set();
    let rises = is_due & (filled & constant(TOP)).is_zero();
    lift(&mut planes, rises);
    for plane in 0..PLANES {
        words[plane] = planes[plane] | (rises & constant(rising[plane]));
    }
    let tally = tally.minus(!no_wave);
    let bonuses = (rises & constant(Mode::Sequence.level_bonus().into()))
        | (!no_wave & left.is_zero() & constant(CLEAR_BONUS.into()));
    let points = tally
        .look_up(&WAVE_POINTS)
        .times(bursts.ones())
        .plus(bonuses);
    let flags = (is_due & constant(RISE_DUE)) | (is_due & !rises & constant(FATAL));
    words[PLANES] = (tally ^ flags).plus(points.left(POINTS_SHIFT));
    is_quiet & !rises
}
