//! The solver's passes as a kind of work.

use std::time::Duration;

use drop7_core::search::parts::Stopped;
use drop7_core::{Kernel, Mode};
use drop7_learning::BeamLimit;
use drop7_proto::v1::{self, job, result, task, tile_board};
use drop7_puzzles::MAX_SIDE;
use drop7_puzzles::tiles::{Board, Found, Move, Pass, Scoring};

use crate::signature::sample_output;
use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// Runs passes on one board.
#[derive(Clone, Debug)]
pub struct TilesJob {
    /// The board before any move.
    pub board: Board,
    /// How it is scored.
    pub scoring: Scoring,
    /// Whether its passes have a time, and not a width.
    pub is_timed: bool,
}

fn encode_moves(moves: &[Move]) -> Vec<u8> {
    moves
        .iter()
        .flat_map(|cell| [cell.row as u8, cell.column as u8])
        .collect()
}

fn decode_moves(bytes: &[u8]) -> Option<Vec<Move>> {
    let (pairs, rest) = bytes.as_chunks();
    let cell = |&[row, column]: &[u8; 2]| Move {
        row: row.into(),
        column: column.into(),
    };
    (rest.is_empty() && bytes.len() <= MAX_SIDE * MAX_SIDE)
        .then(|| pairs.iter().map(cell).collect())
}

impl Job for TilesJob {
    const KIND: &str = "tiles";
    const DESCRIPTION: &str = "a board of tiles";
    /// Every line is replayed, and checking a pass would take as long as running it.
    const NEEDS_SPOT_CHECKS: bool = false;

    type Task = Pass;
    type Output = Found;
    type Scratch = ();

    fn scratch(_: Kernel) {}

    fn run(&self, pass: &Pass, (): &mut (), context: Context<'_, '_>) -> Result<Found, Stopped> {
        let mut checked = Ok(());
        let is_stopped = &mut || {
            checked = (context.check_stop)();
            checked.is_err()
        };
        let level = context.kernel.level();
        let found = pass.run(&self.board, self.scoring, level, &context.clock, is_stopped);
        checked.map(|()| found.expect("its opening was replayed"))
    }

    fn within(&self, pass: &Pass, time: Duration) -> Pass {
        let budget = match pass.budget {
            BeamLimit::Time(own) => BeamLimit::Time(own.min(time)),
            width => width,
        };
        Pass {
            budget,
            ..pass.clone()
        }
    }

    fn fits(&self, _: &Pass, found: &Found) -> bool {
        self.scoring.replay(&self.board, &found.moves).is_ok()
    }

    fn is_repeatable(&self) -> bool {
        !self.is_timed
    }

    fn sample(kernel: Kernel) -> Vec<u64> {
        let pass = Pass {
            opening: Vec::new(),
            budget: BeamLimit::Width(6),
            seed: 1,
            caution: 0.5,
            must_clear: false,
        };
        // The wide board has the other layout.
        let boards = [
            (Scoring::Squares, 17, 4),
            (Scoring::Standard, 10, 9),
            (Scoring::BrickPop, 8, 8),
        ];
        let line = |(scoring, width, height)| {
            let board = Board::random(width, height, 4, 1).expect("it is in range");
            let job = Self {
                board,
                scoring,
                is_timed: false,
            };
            sample_output(&job, &pass, kernel)
        };
        boards.into_iter().flat_map(line).collect()
    }

    fn encode(&self) -> v1::Job {
        let scoring = match self.scoring {
            Scoring::Standard => tile_board::Scoring::Standard,
            Scoring::BrickPop => tile_board::Scoring::BrickPop,
            _ => tile_board::Scoring::Squares,
        };
        let board = v1::TileBoard {
            rows: self.board.rows(),
            scoring: scoring.into(),
            is_timed: self.is_timed,
        };
        wire::encode_job(Mode::Hardcore.into(), None, job::Kind::Tiles(board))
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Tiles(tiles)) = &message.kind else {
            return Ok(None);
        };
        let scoring = match tile_board::Scoring::try_from(tiles.scoring).map_err(bad)? {
            tile_board::Scoring::Squares => Scoring::Squares,
            tile_board::Scoring::Standard => Scoring::Standard,
            tile_board::Scoring::BrickPop => Scoring::BrickPop,
        };
        Ok(Some(Self {
            board: tiles.rows.clone().try_into().map_err(bad)?,
            scoring,
            is_timed: tiles.is_timed,
        }))
    }

    fn encode_task(pass: &Pass) -> task::Kind {
        task::Kind::Pass(v1::TilePass {
            opening: encode_moves(&pass.opening),
            budget: match pass.budget {
                BeamLimit::Time(time) => time.as_micros() as u32,
                BeamLimit::Width(width) => width as u32,
            },
            seed: pass.seed,
            caution: pass.caution,
            must_clear: pass.must_clear,
        })
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Pass>, BadMessage> {
        let task::Kind::Pass(pass) = message else {
            return Ok(None);
        };
        let opening =
            decode_moves(&pass.opening).ok_or_else(|| bad("an opening is pairs of bytes"))?;
        self.scoring.replay(&self.board, &opening).map_err(bad)?;
        let time = Duration::from_micros(pass.budget.into());
        let width = pass.budget as usize;
        let budget = match self.is_timed {
            true if time <= Pass::LONGEST => BeamLimit::Time(time),
            false if (1..=Pass::WIDEST).contains(&width) => BeamLimit::Width(width),
            _ => return Err(bad("a pass's budget is out of range")),
        };
        if !(0.0..=Pass::MOST_CAUTION).contains(&pass.caution) {
            return Err(bad("a pass's caution is out of range"));
        }
        Ok(Some(Pass {
            opening,
            budget,
            seed: pass.seed,
            caution: pass.caution,
            must_clear: pass.must_clear,
        }))
    }

    fn encode_output(found: Found) -> result::Kind {
        result::Kind::Line(v1::TileLine {
            moves: encode_moves(&found.moves),
            is_exhaustive: found.is_exhaustive,
        })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Found> {
        let result::Kind::Line(line) = message else {
            return None;
        };
        Some(Found {
            moves: decode_moves(&line.moves)?,
            is_exhaustive: line.is_exhaustive,
        })
    }
}
