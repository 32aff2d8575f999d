//! The risk of columns that no race has played as far as the next rise.

use crate::search::{Block, BlockParts, Budget, Decision, Goal, Node, Searcher, Table};
use crate::{Column, SIZE};

/// The drops that one column's rollouts may take together.
const DROPS: u32 = 560;
const MOST_PASSES: u32 = 8;
const ROLLOUTS_A_BLOCK: u32 = 2;

/// For each of `columns`, the chance that the game ends by the next rise, or at it. These rollouts
/// value nothing, so they are quick. Once `is_late`, no more passes are started.
pub(crate) fn risks(
    searcher: &mut Searcher,
    goal: &Goal,
    decision: &Decision,
    columns: &[Column],
    is_late: &dyn Fn() -> bool,
) -> [f64; SIZE] {
    let rollouts_a_pass = Block::SLICES * ROLLOUTS_A_BLOCK;
    let most_passes = (DROPS / rollouts_a_pass / decision.clock.drops_left()).min(MOST_PASSES);
    // Only a search uses a table, and these rollouts do none.
    let table = Table::new(0);
    let mut losses = [0.0; SIZE];
    let mut passes = 0;
    while passes < most_passes && (passes == 0 || !is_late()) {
        for &column in columns {
            let node = Node::root(decision, column, 1, Budget::LEAST);
            for slice in 0..Block::SLICES {
                let parts = BlockParts {
                    seed: passes.into(),
                    slice,
                    rollouts: ROLLOUTS_A_BLOCK,
                    plays_to_rise: true,
                };
                let sums = searcher.roll_out(goal, &Block { node, parts }, &table, &mut || Ok(()));
                losses[column.index()] += sums.expect("nothing stops it").losses;
            }
        }
        passes += 1;
    }
    losses.map(|lost| lost / f64::from(passes * rollouts_a_pass))
}
