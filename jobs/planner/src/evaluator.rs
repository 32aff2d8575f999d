//! Runs the trial drops and the network over many boards.

use drop7_core::Kernel;
use drop7_core::kernel::{KnownBoard, KnownPlayer};
use fearless_simd::{Level, Simd, dispatch};

use crate::features::{Features, Outlook, Probed};
use crate::network::{Network, Wide};

/// Boards whose trial drops are played together.
const BATCH: usize = 96;

pub(crate) struct Evaluator {
    level: Level,
    pub(crate) player: KnownPlayer,
}

impl Evaluator {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            level: kernel.level(),
            player: KnownPlayer::new(kernel),
        }
    }

    /// Gives `take` each board's features and estimate, in order.
    pub(crate) fn evaluate(
        &mut self,
        network: &Network,
        outlook: &Outlook,
        boards: &[KnownBoard],
        mut take: impl FnMut(&Features, f32),
    ) {
        for boards in boards.chunks(BATCH) {
            let mut probed = [Probed::default(); BATCH];
            for (kind, &drop) in outlook.probes.iter().enumerate() {
                if let Some(twin) = outlook.probes[..kind]
                    .iter()
                    .position(|&other| other == drop)
                {
                    probed
                        .iter_mut()
                        .for_each(|probed| probed[kind] = probed[twin]);
                    continue;
                }
                self.player.probe(boards, drop, |tally| {
                    probed[tally.board()][kind][tally.column().index()] = tally;
                });
            }
            dispatch!(self.level, simd => estimate(simd, network, outlook, boards, &probed, &mut take));
        }
    }
}

#[inline(always)]
fn estimate<S: Simd>(
    simd: S,
    network: &Network,
    outlook: &Outlook,
    boards: &[KnownBoard],
    probed: &[Probed],
    take: &mut dyn FnMut(&Features, f32),
) {
    let shared = network.embed(Wide::zero(simd), &outlook.rows);
    for (board, probed) in boards.iter().zip(probed) {
        let features = Features::new(board, probed);
        take(&features, network.forward(shared, &features).head.points);
    }
}
