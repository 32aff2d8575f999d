//! Plans with no cluster, as a browser must.

use std::sync::Arc;

use drop7_core::kernel::KnownPlayer;
use drop7_core::{Column, Kernel, Sequence};

use crate::beam::Beam;
use crate::frontier::{FinishedGame, Frontier};
use crate::{IllegalDrop, Plan};

/// The plan that one beam of that `width` finds after the columns `played`.
pub fn plan_on_this_thread(
    deal: &Arc<Sequence>,
    played: &[Column],
    width: usize,
    kernel: Kernel,
) -> Result<Plan, IllegalDrop> {
    let so_far = Plan::replay(deal, played.to_vec())?;
    let mut beam = Beam::new(kernel);
    let mut player = KnownPlayer::new(kernel);
    let mut frontier = Frontier::after(deal, played, &mut player);
    let mut best: Option<FinishedGame> = None;
    while !frontier.is_over() {
        let islands = frontier.islands(deal, width, 0);
        let found = islands
            .iter()
            .map(|island| island.search(deal, &mut beam, &mut || Ok(())));
        let found = found
            .collect::<Result<Vec<_>, _>>()
            .expect("nothing stops it");
        best = best
            .into_iter()
            .chain(frontier.best_ending(&found))
            .max_by_key(|game| game.claimed);
        frontier = frontier.next(deal, islands[0].drops, &found, &mut player);
    }
    best.map_or(Ok(so_far), |game| Plan::replay(deal, game.columns()))
}
