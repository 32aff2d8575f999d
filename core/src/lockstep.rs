//! Many seeded games, played a move at a time on the vector kernel. Each goes as a
//! [`Game`](crate::Game) of its seed would, but has no limit on its moves.

use serde::{Deserialize, Serialize};

use crate::kernel::{Cascading, KnownBoard, KnownPlayer};
use crate::seed::Seed;
use crate::{Clock, Column, DealtDisc, Disc, Kernel, Opening, Position, Rules, SIZE};

/// The games whose moves fit in the first-level cache together.
const CHUNK: usize = 128;

/// All that is needed to go on with a game that its seed has dealt from the start.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    seed: u64,
    planes: [u64; 5],
    level: u32,
    drops_left: u32,
    moves: u32,
    score: u64,
    is_over: bool,
    is_forfeit: bool,
}

/// A seeded game on bit-planes.
#[derive(Clone, Copy, Debug)]
pub struct PackedGame {
    seed: Seed,
    board: KnownBoard,
    disc: DealtDisc,
    clock: Clock,
    moves: u32,
    score: u64,
    last_points: u32,
    is_over: bool,
    is_forfeit: bool,
}

impl PackedGame {
    /// Like [`Game::with_opening`](crate::Game::with_opening).
    pub fn new(rules: Rules, seed: u64, opening: Opening) -> Self {
        let draws = Seed(seed);
        let row = draws.row(0);
        let board = match opening {
            Opening::Grays => KnownBoard::row(row),
            _ => KnownBoard::new(&opening.board(seed), |cell| row[cell.column().index()]),
        };
        Self::on(
            board,
            draws.disc(0, rules),
            Clock::start(rules.mode()),
            draws,
        )
    }

    /// Like [`Game::from_position`](crate::Game::from_position).
    pub fn from_position(position: &Position, seed: u64) -> Self {
        let draws = Seed(seed);
        let board = KnownBoard::new(position.board(), |cell| draws.hidden_number(cell.index()));
        let (number, is_gray) = match position.disc() {
            Disc::Numbered(number) => (number, false),
            _ => (draws.number_in_hand(), true),
        };
        Self::on(
            board,
            DealtDisc { number, is_gray },
            position.clock(),
            draws,
        )
    }

    fn on(board: KnownBoard, disc: DealtDisc, clock: Clock, seed: Seed) -> Self {
        Self {
            seed,
            board,
            disc,
            clock,
            moves: 0,
            score: 0,
            last_points: 0,
            is_over: false,
            is_forfeit: false,
        }
    }

    /// The game, to be stored.
    pub fn save(&self) -> SavedGame {
        SavedGame {
            seed: self.seed.0,
            planes: self.board.planes(),
            level: self.clock.level(),
            drops_left: self.clock.drops_left(),
            moves: self.moves,
            score: self.score,
            is_over: self.is_over,
            is_forfeit: self.is_forfeit,
        }
    }

    /// The game that was stored, if `rules` allow it.
    pub fn restore(saved: SavedGame, rules: Rules) -> Option<Self> {
        let seed = Seed(saved.seed);
        Some(Self {
            seed,
            board: KnownBoard::checked(saved.planes)?,
            disc: seed.disc(saved.moves, rules),
            clock: Clock::new(rules.mode(), saved.level, Some(saved.drops_left)).ok()?,
            moves: saved.moves,
            score: saved.score,
            last_points: 0,
            is_over: saved.is_over,
            is_forfeit: saved.is_forfeit,
        })
    }

    /// The seed that deals it.
    #[inline]
    pub fn seed(&self) -> u64 {
        self.seed.0
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> &KnownBoard {
        &self.board
    }

    /// The disc in hand. Once the game is over, the one that would have come.
    #[inline]
    pub fn disc(&self) -> Disc {
        self.disc.into()
    }

    /// The clock for that disc.
    #[inline]
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// Moves so far.
    #[inline]
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// Points so far.
    #[inline]
    pub fn score(&self) -> u64 {
        self.score
    }

    /// What the last call of [`Lockstep::play`] paid.
    #[inline]
    pub fn last_points(&self) -> u32 {
        self.last_points
    }

    /// Whether it has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether a drop in a full column ended it.
    #[inline]
    pub fn is_forfeit(&self) -> bool {
        self.is_forfeit
    }

    /// Takes the result of a move, and deals the next disc.
    #[inline(always)]
    fn end_move(&mut self, cascade: &Cascading, rules: Rules) {
        self.board = cascade.board;
        self.is_over |= cascade.board.open_columns() == [false; SIZE];
        self.last_points = cascade.points;
        self.score += u64::from(cascade.points);
        self.moves = self.moves.saturating_add(1);
        self.clock = self.clock.tick(rules.mode());
        self.disc = self.seed.disc(self.moves, rules);
    }
}

/// The moves under way in a chunk of games.
#[derive(Default)]
struct Moves {
    cascades: Vec<Cascading>,
    /// The place of each cascade's game.
    places: Vec<usize>,
}

impl Moves {
    #[inline(always)]
    fn push(&mut self, place: usize, cascade: Cascading) {
        self.places.push(place);
        self.cascades.push(cascade);
    }

    /// Runs every cascade, and hands each over with its place.
    fn settle(&mut self, player: &mut KnownPlayer) -> impl Iterator<Item = (usize, Cascading)> {
        player.settle(&mut self.cascades);
        self.places.drain(..).zip(self.cascades.drain(..))
    }
}

/// Plays a move in each of many games that share their rules.
pub struct Lockstep {
    rules: Rules,
    player: KnownPlayer,
    drops: Moves,
    rises: Moves,
}

impl Lockstep {
    /// Plays by `rules`, on `kernel`.
    pub fn new(rules: Rules, kernel: Kernel) -> Self {
        Self {
            rules,
            player: KnownPlayer::new(kernel),
            drops: Moves::default(),
            rises: Moves::default(),
        }
    }

    /// Drops each game's disc in the next of `columns`. A drop in a full column forfeits its game,
    /// and a game that is over stays as it is.
    pub fn play(&mut self, games: &mut [PackedGame], columns: impl IntoIterator<Item = Column>) {
        let mut columns = columns.into_iter();
        for games in games.chunks_mut(CHUNK) {
            self.land_discs(games, &mut columns);
            self.settle_drops(games);
            for (place, cascade) in self.rises.settle(&mut self.player) {
                games[place].end_move(&cascade, self.rules);
            }
        }
    }

    fn land_discs(&mut self, games: &mut [PackedGame], columns: impl Iterator<Item = Column>) {
        for ((place, game), column) in games.iter_mut().enumerate().zip(columns) {
            game.last_points = 0;
            if game.is_over {
                continue;
            }
            if !game.board.open_columns()[column.index()] {
                game.is_over = true;
                game.is_forfeit = true;
            } else {
                let mut board = game.board;
                board.land(game.disc, column);
                let cascade = Cascading {
                    board,
                    waves: 0,
                    points: 0,
                };
                self.drops.push(place, cascade);
            }
        }
    }

    /// Ends each move, unless a row rises after it.
    fn settle_drops(&mut self, games: &mut [PackedGame]) {
        for (place, mut cascade) in self.drops.settle(&mut self.player) {
            let game = &mut games[place];
            let is_rise_due = game.clock.rise_is_due();
            if is_rise_due && cascade.board.has_room_to_rise() {
                let row = KnownBoard::row(game.seed.row(game.clock.level()));
                cascade.board = cascade.board.raised(&row);
                cascade.points += self.rules.mode().level_bonus();
                self.rises.push(place, cascade);
            } else {
                game.is_over = is_rise_due;
                game.end_move(&cascade, self.rules);
            }
        }
    }
}
