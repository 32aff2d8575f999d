//! Plays random games from one board, a game to a lane, without leaving the registers.

use super::digits::Digits;
use super::dispatch::{Kernel, Routine};
use super::geometry::{CELLS, FLOOR, TOP};
use super::lanes::{Lanes, MAX_LANES};
use super::planes::Planes;
use crate::hash::{GOLDEN, mix};
use crate::rules::{CLEAR_BONUS, WAVE_POINTS};
use crate::{Clock, Rules};

/// Games are dealt to this many random streams whatever the vector width, so totals never differ.
pub(crate) const STREAMS: usize = MAX_LANES;
/// Each random choice reads this many bits of a draw.
const DRAW_BITS: u32 = 21;

/// Games in which every disc and column is random.
pub struct Playouts {
    /// Must have no unknown disc.
    pub planes: Planes,
    /// The clock for the first drop.
    pub clock: Clock,
    /// The rules.
    pub rules: Rules,
    /// Drops a game, from 1 to 62.
    pub depth: u32,
    /// Games a stream.
    pub games: u64,
    /// Fixes every game.
    pub seed: u64,
}

/// Sums over all the games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// Points scored.
    pub points: u64,
    /// Games that ended before their depth.
    pub game_overs: u64,
    /// Drops played.
    pub moves: u64,
}

impl Playouts {
    /// Plays the games.
    pub fn play(&self, kernel: Kernel) -> Totals {
        kernel.run(self)
    }
}

struct Streams<L> {
    board: Digits<L>,
    random: L,
    /// Bit n is set after n drops.
    step: L,
    /// Bit n is set if the rise after drop n is still to come.
    rises: L,
    wave: L,
    games_left: L,
    points: L,
    game_overs: L,
    moves: L,
}

impl Routine for &Playouts {
    type Output = Totals;

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) -> Totals {
        let mut clock = self.clock;
        let mut rises = 0;
        for drop in 1..=self.depth {
            rises |= u64::from(clock.rise_is_due()) << drop;
            clock = clock.tick(self.rules.mode());
        }
        let mut seeds = [0; STREAMS];
        for (stream, seed) in seeds.iter_mut().enumerate() {
            *seed = mix(self.seed.wrapping_add(GOLDEN.wrapping_mul(stream as u64))) | 1;
        }
        let zero = L::fill(simd, 0);
        let [a, b, c, d] = self.planes.digits();
        let start = [
            L::fill(simd, a),
            L::fill(simd, b),
            L::fill(simd, c),
            L::fill(simd, d),
        ];
        let mut totals = Totals::default();
        for seeds in seeds.chunks(L::COUNT) {
            let mut streams = Streams {
                board: Digits(start),
                random: L::load(simd, seeds),
                step: zero.constant(1),
                rises: zero.constant(rises),
                wave: zero,
                games_left: zero.constant(self.games),
                points: zero,
                game_overs: zero,
                moves: zero,
            };
            while streams.games_left.is_set().any() {
                streams.advance(self, &start, zero.constant(rises));
            }
            totals.points += streams.points.total();
            totals.game_overs += streams.game_overs.total();
            totals.moves += streams.moves.total();
        }
        totals
    }
}

impl<L: Lanes> Streams<L> {
    /// Each lane runs a wave, or else raises the row, or else drops a disc.
    #[inline(always)]
    fn advance(&mut self, playouts: &Playouts, start: &[L; 4], all_rises: L) {
        let filled = self.board.filled();
        let zero = filled.constant(0);

        // What each lane does if no disc bursts. It needs no `bursts`, so both are found at once.
        let due = (self.step & self.rises).is_set();
        let rising = due & (filled & zero.constant(TOP)).is_zero();
        let is_over = (due ^ rising) | (filled ^ zero.constant(CELLS)).is_zero();
        let at_depth = (self.step ^ zero.constant(1 << playouts.depth)).is_zero();
        let ended = is_over | (at_depth & !due);
        let plays_on = self.games_left.plus(ended).is_set() & !rising;
        // A lane that draws a full column stays quiet, and draws again next time.
        self.random = self.random.scrambled();
        let stacks = ended.choose(Digits(*start).filled(), filled);
        let column = zero.constant(0x7f).left_by(seventh(self.random, 0).left(3));
        let landing = stacks.plus(zero.constant(FLOOR)) & column & plays_on;

        // A lane with no games left rests on the first board, where nothing is due or bursts.
        let bursts = self.board.bursts(filled);
        let quiet = bursts.is_zero();
        let rising = rising & quiet;
        let ended = ended & quiet;
        let landing = landing & quiet;
        let opened = self.board.burst(bursts);
        let left = filled ^ bursts;
        for (plane, &start) in self.board.0.iter_mut().zip(start) {
            *plane = ended.choose(start, *plane);
        }
        self.board.rise(rising);

        let drops = landing.is_set();
        let wave = self.wave.minus(!quiet);
        let bonuses = (rising & zero.constant(playouts.rules.mode().level_bonus().into()))
            | (!quiet & left.is_zero() & zero.constant(CLEAR_BONUS.into()));
        self.points = self
            .points
            .plus(bonuses)
            .plus(wave.look_up(&WAVE_POINTS).times(bursts.ones()));
        self.wave = wave & !(drops | ended);
        self.rises = (self.rises ^ (self.step & rising)) | (ended & all_rises);
        self.step = ended.choose(zero.constant(1), self.step);
        self.step = self.step.plus(self.step & drops);
        self.game_overs = self.game_overs.minus(is_over & quiet);
        self.games_left = self.games_left.plus(ended);
        self.moves = self.moves.minus(drops);

        let mut digit = seventh(self.random, 1).plus(zero.constant(1));
        if playouts.rules.gray_chance() > 0.0 {
            let limit = (playouts.rules.gray_chance() * f64::from(1 << DRAW_BITS)) as u64;
            // The subtraction borrows into the top bit when the draw is under the limit.
            let is_gray = drops
                & field(self.random, 2)
                    .minus(zero.constant(limit))
                    .right(63)
                    .is_set();
            digit = is_gray.choose(zero.constant(8), digit);
        }

        let mut blanks = opened | landing;
        loop {
            let cell = blanks & zero.minus(blanks);
            self.board.put(cell, digit);
            blanks = blanks ^ cell;
            if !blanks.is_set().any() {
                break;
            }
            self.random = blanks.is_set().choose(self.random.scrambled(), self.random);
            digit = seventh(self.random, 1).plus(zero.constant(1));
        }
        self.board.fall(left & !quiet);
    }
}

#[inline(always)]
fn field<L: Lanes>(draw: L, index: u32) -> L {
    draw.right(index * DRAW_BITS) & draw.constant((1 << DRAW_BITS) - 1)
}

/// A number from 0 to 6.
#[inline(always)]
fn seventh<L: Lanes>(draw: L, index: u32) -> L {
    field(draw, index).times(draw.constant(7)).right(DRAW_BITS)
}
