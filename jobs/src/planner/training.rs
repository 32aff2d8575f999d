//! Teaches the network from its own beam searches, on shuffles of the real deal.
//!
//! A board's label is its best drop's points plus the estimate after it. Where the beam went on
//! from there, most of what it found is added too, as in TD(λ).

use std::sync::Arc;

use drop7_core::kernel::KnownBoard;
use drop7_core::{Kernel, Sequence};
use fastrand::Rng;

use super::beam::{Beam, Layer, Path, Transition};
use super::features::Outlook;
use super::learner::{Group, Learner, soft_mean};
use super::network::Network;

/// How much of what the beam found a label takes on. It was tuned on shuffles of the real deal.
const LAMBDA: f32 = 0.88;
/// A line that dies would otherwise outweigh all the others in its group.
const WORST_ERROR: f32 = -200_000.0;
/// The drops that are searched before their boards are labelled.
const WINDOW: usize = 16;
/// How often a group is learned from, on average.
const REUSE: usize = 2;
const GROUP: usize = 32;
const GROUPS_A_BATCH: usize = 32;
const REPLAY_GROUPS: usize = 1 << 14;
/// Games searched in turn, so that a batch holds every stage of a game.
const GAMES: usize = 24;
/// Seeds of shuffles below this are never trained on.
const FIRST_SEED: u64 = 1 << 32;

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct TrainingOptions {
    /// Batches to learn from. The learning rate falls in a line to their end.
    pub batches: u32,
    /// The first learning rate.
    pub rate: f32,
    /// The beams' width.
    pub width: usize,
    /// Chooses the shuffles.
    pub seed: u64,
}

struct TrainingBeam {
    deal: Sequence,
    drop: usize,
    layer: Layer,
}

impl TrainingBeam {
    fn new(random: &mut Rng, level: usize) -> Self {
        let deal = Sequence::real().shuffled(random.u64(FIRST_SEED..));
        let (row, drops) = deal
            .row(level)
            .zip(deal.drops_of(level))
            .expect("the deal has it");
        Self {
            deal,
            drop: drops.start,
            layer: Layer::new(&[(KnownBoard::row(row), 0)]),
        }
    }

    /// Searches some more drops, and labels the boards before each, last first.
    fn advance(&mut self, beam: &mut Beam, network: &Network, width: usize) -> Vec<Group> {
        let mut steps = Vec::new();
        while steps.len() < WINDOW && !self.layer.boards.is_empty() {
            let next = beam.advance(
                network,
                &self.deal,
                self.drop,
                &self.layer,
                width,
                &mut || Ok(()),
            );
            let outlook = Arc::new(Outlook::new(&self.deal, self.drop));
            let mut features = Vec::new();
            beam.evaluator
                .evaluate(network, &outlook, &self.layer.boards, |own, _| {
                    features.push(*own)
                });
            self.layer = next.expect("nothing stops it");
            self.drop += 1;
            for line in &mut self.layer.lines {
                line.path = Path::EMPTY;
            }
            steps.push((
                outlook,
                features,
                beam.outcomes(self.drop == self.deal.discs().len()),
            ));
        }
        let mut groups = Vec::new();
        let mut labels = Vec::new();
        for (outlook, features, outcomes) in steps.into_iter().rev() {
            labels = back_up(&outcomes, features.len(), &labels);
            let count = features.len() / GROUP;
            groups.extend((0..count).map(|first| {
                let boards = features.iter().copied().zip(labels.iter().copied());
                Group {
                    outlook: Arc::clone(&outlook),
                    boards: boards.skip(first).step_by(count).collect(),
                }
            }));
        }
        groups
    }
}

/// The labels of some `boards`, given those of the boards that the beam kept after them.
fn back_up(outcomes: &[Transition], boards: usize, later: &[f32]) -> Vec<f32> {
    let mut labels = vec![-1e6_f32; boards];
    // The labels' level is arbitrary, so it is moved to that of the estimates that they join.
    let errors = outcomes
        .iter()
        .filter_map(|drop| Some(later.get(drop.kept?)? - drop.estimate));
    let shift = soft_mean(&Vec::from_iter(errors));
    for drop in outcomes {
        let found = drop.kept.and_then(|place| later.get(place));
        let error = found.map_or(0.0, |label| {
            (label - drop.estimate - shift).max(WORST_ERROR)
        });
        let worth = drop.points as f32 + drop.estimate + LAMBDA * error;
        labels[drop.board] = labels[drop.board].max(worth);
    }
    labels
}

/// Trains the embedded network further, and returns its file. `report` hears the score of each game searched from its start.
pub fn train(options: TrainingOptions, mut report: impl FnMut(u32)) -> Vec<u8> {
    let mut random = Rng::with_seed(options.seed);
    let mut learner = Learner::new(Network::FILE);
    let mut beam = Beam::new(Kernel::best());
    // The first games start at different levels, so that they stay out of step.
    let mut searches =
        Vec::from_iter((0..GAMES).map(|at| (at == 0, TrainingBeam::new(&mut random, at * at / 9))));
    let mut replay = Vec::new();
    let mut made = 0;
    for batch in 0..options.batches {
        while made < (batch as usize + 400) * GROUPS_A_BATCH / REUSE {
            let (is_whole, search) = &mut searches[random.usize(..GAMES)];
            let network = Network::from_bytes(&learner.encode());
            for group in search.advance(&mut beam, &network, options.width) {
                match replay.get_mut(made % REPLAY_GROUPS) {
                    Some(oldest) => *oldest = group,
                    None => replay.push(group),
                }
                made += 1;
            }
            if search.layer.boards.is_empty() {
                if *is_whole && let Some((score, _)) = search.layer.ended {
                    report(score);
                }
                *is_whole = true;
                *search = TrainingBeam::new(&mut random, 0);
            }
        }
        let groups = [(); GROUPS_A_BATCH].map(|()| &replay[random.usize(..replay.len())]);
        let warm_up = (batch as f32 / 200.0).min(1.0);
        let rate = options.rate * warm_up * (1.0 - batch as f32 / options.batches as f32);
        learner.step(&groups, rate);
    }
    learner.encode()
}
