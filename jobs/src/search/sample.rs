//! Small searches, for the signature.

use std::time::Duration;

use drop7_core::search::{Budget, Objective, Settings, Solver};
use drop7_core::{Kernel, Mode};

use crate::benchmark::positions;

fn solver(objective: Objective, depth: u32, budget: Option<Budget>, kernel: Kernel) -> Solver {
    let mut settings = Settings::new(objective);
    settings.depth = Some(depth);
    settings.budget = budget;
    Solver::with_stopwatch(settings, kernel, 8 << 20, || Duration::ZERO)
}

/// One with each objective.
pub(super) fn searches(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let searches = [
        (Objective::Average, 4, Budget::from_doublings(14)),
        (Objective::Points, 3, Budget::from_doublings(4)),
        (Objective::Game, 3, None),
    ];
    let mut figures = Vec::new();
    for (objective, depth, budget) in searches {
        let mut solver = solver(objective, depth, budget, kernel);
        for position in positions(mode.into()) {
            let advice = solver.advise(&position).expect("they are in range");
            figures.extend(
                advice
                    .columns
                    .iter()
                    .flat_map(|column| [column.value, column.game_over])
                    .flatten(),
            );
        }
    }
    figures.into_iter().map(f64::to_bits).collect()
}

/// A short race, with rollouts of three drops.
pub(super) fn race(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let mut solver = solver(Objective::Game, 3, Budget::from_doublings(12), kernel);
    let advice = solver.advise(&positions(mode.into())[0]);
    let columns = advice.expect("they are in range").columns;
    columns
        .iter()
        .flat_map(|column| [column.value, column.std_error])
        .flatten()
        .map(f64::to_bits)
        .collect()
}
