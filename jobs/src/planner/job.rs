//! Planning as a kind of work: a task is an island, one part of a beam that is searched on its
//! own for a few drops.

use std::sync::Arc;

use drop7_core::kernel::KnownBoard;
use drop7_core::search::parts::{StopCheck, Stopped};
use drop7_core::{Kernel, Mode, Sequence};
use drop7_proto::v1::{self, job, result, task};

use super::beam::{Beam, Layer, Line, Path};
use super::network::Network;
use crate::signature::sample_output;
use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// Searches islands of one deal.
#[derive(Clone, Debug)]
pub struct PlanJob(pub Arc<Sequence>);

/// Boards to search on from.
#[derive(Clone, Debug, PartialEq)]
pub struct Island {
    /// The first drop to play, from 0.
    pub(crate) drop: usize,
    pub(crate) drops: usize,
    pub(crate) width: usize,
    /// Each board, and its score.
    pub(crate) starts: Vec<(KnownBoard, u32)>,
}

/// What an island found. It holds no board, so that whoever uses a line must replay it.
#[derive(Clone, Debug, PartialEq)]
pub struct Survivors {
    /// The lines that are still going, best first.
    pub(crate) lines: Vec<Line>,
    /// The best line in which the game ended, and its score.
    pub(crate) ended: Option<(u32, Line)>,
}

impl Island {
    /// Keeps a result under 200 kB, and a thread's memory under 40 MB.
    pub(crate) const MAX_WIDTH: usize = 8192;

    /// The first drops of `deal`.
    pub fn opening(deal: &Sequence, drops: usize, width: usize) -> Self {
        let board = KnownBoard::row(deal.row(0).expect("a deal has a level"));
        Self {
            drop: 0,
            drops,
            width,
            starts: vec![(board, 0)],
        }
    }

    pub(crate) fn search(
        &self,
        deal: &Sequence,
        beam: &mut Beam,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Survivors, Stopped> {
        let mut layer = Layer::new(&self.starts);
        for drop in self.drop..self.drop + self.drops {
            layer = beam.advance(
                Network::embedded(),
                deal,
                drop,
                &layer,
                self.width,
                check_stop,
            )?;
        }
        Ok(Survivors {
            lines: layer.lines,
            ended: layer.ended,
        })
    }
}

impl Job for PlanJob {
    const KIND: &str = "plan";
    const DESCRIPTION: &str = "a Sequence plan";
    /// Every line is replayed, and checking an island would take as long as searching it.
    const NEEDS_SPOT_CHECKS: bool = false;

    type Task = Island;
    type Output = Survivors;
    type Scratch = Beam;

    fn scratch(kernel: Kernel) -> Beam {
        Beam::new(kernel)
    }

    fn run(
        &self,
        island: &Island,
        beam: &mut Beam,
        context: Context<'_, '_>,
    ) -> Result<Survivors, Stopped> {
        island.search(&self.0, beam, context.check_stop)
    }

    fn fits(&self, island: &Island, found: &Survivors) -> bool {
        let starts_here = |line: &Line| (line.origin as usize) < island.starts.len();
        found.lines.len() <= island.width
            && found
                .lines
                .iter()
                .all(|line| starts_here(line) && line.path.len() == island.drops)
            && found.ended.iter().all(|(_, line)| starts_here(line))
    }

    fn sample(kernel: Kernel) -> Vec<u64> {
        let job = Self(Sequence::real());
        sample_output(&job, &Island::opening(&job.0, 21, 32), kernel)
    }

    fn encode(&self) -> v1::Job {
        wire::encode_job(
            Mode::Sequence.into(),
            None,
            job::Kind::PlanDeal(self.0.to_string()),
        )
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::PlanDeal(deal)) = &message.kind else {
            return Ok(None);
        };
        Ok(Some(Self(Arc::new(deal.parse().map_err(bad)?))))
    }

    fn encode_task(island: &Island) -> task::Kind {
        task::Kind::Island(v1::Island {
            first_drop: island.drop as u32,
            drops: island.drops as u32,
            width: island.width as u32,
            planes: island
                .starts
                .iter()
                .flat_map(|(board, _)| board.planes())
                .collect(),
            scores: island.starts.iter().map(|&(_, score)| score).collect(),
        })
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Island>, BadMessage> {
        let task::Kind::Island(island) = message else {
            return Ok(None);
        };
        let [drop, drops, width] =
            [island.first_drop, island.drops, island.width].map(|n| n as usize);
        if !(1..=Path::MOST).contains(&drops) || drop.saturating_add(drops) > self.0.discs().len() {
            return Err(bad(format!(
                "an island plays from 1 to {} of the deal's drops",
                Path::MOST
            )));
        }
        if !(1..=Island::MAX_WIDTH).contains(&width) || island.scores.len() > Island::MAX_WIDTH {
            return Err(bad(format!(
                "an island holds at most {} boards",
                Island::MAX_WIDTH
            )));
        }
        if island.planes.len() != 5 * island.scores.len() {
            return Err(bad("an island has five planes for each score"));
        }
        let boards = island
            .planes
            .as_chunks()
            .0
            .iter()
            .map(|&planes| KnownBoard::checked(planes));
        let starts = boards
            .zip(&island.scores)
            .map(|(board, &score)| Some((board?, score)));
        let starts = starts
            .collect::<Option<_>>()
            .ok_or_else(|| bad("a board is not at rest"))?;
        Ok(Some(Island {
            drop,
            drops,
            width,
            starts,
        }))
    }

    fn encode_output(found: Survivors) -> result::Kind {
        let lines = || {
            found
                .lines
                .iter()
                .chain(found.ended.iter().map(|(_, line)| line))
        };
        result::Kind::Survivors(v1::Survivors {
            origins: lines().map(|line| line.origin).collect(),
            paths: lines().map(|line| line.path.to_bits()).collect(),
            estimates: lines().map(|line| line.estimate).collect(),
            final_score: found.ended.map(|(score, _)| score),
        })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Survivors> {
        let result::Kind::Survivors(v1::Survivors {
            origins,
            paths,
            estimates,
            final_score,
        }) = message
        else {
            return None;
        };
        if origins.len() != paths.len() || paths.len() != estimates.len() {
            return None;
        }
        let line = |((origin, path), estimate): ((u32, u64), f32)| {
            estimate.is_finite().then_some(Line {
                origin,
                path: Path::from_bits(path)?,
                estimate,
            })
        };
        let mut lines: Vec<Line> = origins
            .into_iter()
            .zip(paths)
            .zip(estimates)
            .map(line)
            .collect::<Option<_>>()?;
        let ended = match final_score {
            Some(score) => Some((score, lines.pop()?)),
            None => None,
        };
        Some(Survivors { lines, ended })
    }
}
