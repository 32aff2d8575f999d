//! Runs the trial drops and the network over many boards.

use drop7_core::Kernel;
use drop7_core::kernel::{KnownBoard, KnownDrop, KnownPlayer};
use fearless_simd::{Level, Simd, dispatch};

use super::features::{Features, NEAR_PROBES, Outlook, Probed};
use super::network::{Network, WIDE};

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
            let (near, far) = outlook.probes.split_at(NEAR_PROBES);
            for (kind, &drop) in near.iter().enumerate() {
                match near[..kind].iter().position(|&other| other == drop) {
                    Some(twin) => probed.iter_mut().for_each(|own| own[kind] = own[twin]),
                    None => self.probe(boards, drop, kind, &mut probed),
                }
            }
            if let Some(row) = &outlook.rising {
                let raised = Vec::from_iter(boards.iter().map(|board| board.raised(row)));
                for (kind, &drop) in (NEAR_PROBES..).zip(far) {
                    self.probe(&raised, drop, kind, &mut probed);
                }
            }
            dispatch!(self.level, simd => estimate(simd, network, outlook, boards, &probed, &mut take));
        }
    }

    fn probe(
        &mut self,
        boards: &[KnownBoard],
        drop: KnownDrop,
        kind: usize,
        probed: &mut [Probed],
    ) {
        self.player.probe(boards, drop, |tally| {
            probed[tally.board()][kind][tally.column().index()] = tally;
        });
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
    let shared = network.embed([0; WIDE], &outlook.rows);
    for (board, probed) in boards.iter().zip(probed) {
        let features = Features::new(board, &probed[..outlook.probes.len()]);
        take(&features, network.estimate(simd, shared, &features));
    }
}
