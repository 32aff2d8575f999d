//! Plans with no cluster, as a browser must.

use std::sync::Arc;

use drop7_core::kernel::KnownPlayer;
use drop7_core::{Kernel, Sequence};

use crate::planner::beam::Beam;
use crate::planner::frontier::{FinishedGame, Frontier};
use crate::planner::{IllegalDrop, Plan};

/// The plan that one beam of that `width` finds after the drops `played`. It goes on as `other`
/// from where it can.
pub fn plan_on_this_thread(
    deal: &Arc<Sequence>,
    played: Plan,
    other: &Plan,
    width: usize,
    kernel: Kernel,
) -> Result<Plan, IllegalDrop> {
    let mut beam = Beam::new(kernel);
    let mut player = KnownPlayer::new(kernel);
    let mut frontier = Frontier::after(deal, played.columns(), &mut player);
    let mut ending: Option<FinishedGame> = None;
    let mut best = played;
    while !frontier.is_over() {
        let islands = frontier.islands(deal, width, 0, Some(other));
        let found = islands
            .iter()
            .map(|island| island.search(deal, &mut beam, &mut || Ok(())));
        let found = found
            .collect::<Result<Vec<_>, _>>()
            .expect("nothing stops it");
        ending = ending
            .into_iter()
            .chain(frontier.best_ending(&found))
            .max_by_key(|game| game.claimed);
        frontier = frontier.next(deal, islands[0].drops, &found, &mut player);
        best = best.or_better(frontier.rejoined(other, deal));
    }
    let ended = ending
        .map(|game| Plan::replay(deal, game.columns()))
        .transpose()?;
    Ok(best.or_better(ended))
}
