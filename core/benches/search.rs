//! Whole searches on one thread, on each kernel.

use drop7_core::search::parts::{NodeProgress, Rounds, Sampling, Searcher, Split};
use drop7_core::search::{Budget, Objective, Settings, Solver, Table};
use drop7_core::{Clock, Kernel, Mode, Position};

fn main() {
    divan::main();
}

fn settings(objective: Objective, depth: Option<u32>, budget: Option<Budget>) -> Settings {
    let mut settings = Settings::new(objective);
    settings.depth = depth;
    settings.budget = budget;
    settings
}

fn solve(kernel: Kernel, position: &Position, settings: &Settings) -> f64 {
    let mut solver = Solver::with_resources(settings.clone(), kernel, Table::DEFAULT_BYTES);
    solver.advise(position).unwrap().best_value()
}

fn position(board: &str, drops_left: u32) -> Position {
    let mode = Mode::Hardcore;
    let clock = Clock::new(mode, 1, Some(drops_left)).unwrap();
    Position::new(
        board.parse().unwrap(),
        "3".parse().unwrap(),
        clock,
        mode.into(),
    )
    .unwrap()
}

fn opening() -> Position {
    position("XXXXXXX", 5)
}

fn mid_game() -> Position {
    position("57..67*/*51.1XX/XX*6XXX/XXXXXXX", 4)
}

#[divan::bench(args = Kernel::available(), sample_count = 5)]
fn opening_exact_average(kernel: Kernel) -> f64 {
    solve(
        kernel,
        &opening(),
        &settings(Objective::Average, Some(5), Some(Budget::EXACT)),
    )
}

#[divan::bench(args = Kernel::available(), sample_count = 3)]
fn opening_exact_points(kernel: Kernel) -> f64 {
    solve(
        kernel,
        &opening(),
        &settings(Objective::Points, Some(5), Some(Budget::EXACT)),
    )
}

#[divan::bench(args = Kernel::available(), sample_count = 3)]
fn mid_game_average(kernel: Kernel) -> f64 {
    solve(
        kernel,
        &mid_game(),
        &settings(Objective::Average, Some(5), None),
    )
}

#[divan::bench(args = Kernel::available(), sample_count = 3)]
fn mid_game_game(kernel: Kernel) -> f64 {
    solve(kernel, &mid_game(), &settings(Objective::Game, None, None))
}

/// Default `points` at depth 5, whole and cut for 64 threads, with one table.
#[divan::bench(args = [0, 64 * 32], sample_count = 5)]
fn points_in_pieces(pieces: usize) {
    let mut searcher = Searcher::new(Kernel::best());
    let table = Table::new(Table::DEFAULT_BYTES);
    let settings = settings(Objective::Points, Some(5), None);
    let mut plan = Sampling::new(&mid_game(), &settings, None);
    while let Some(round) = plan.next_round() {
        let split = Split::new(
            &mut searcher,
            plan.goal(),
            &round,
            pieces,
            None,
            &mut || Ok(()),
        )
        .unwrap();
        let nodes = split.tasks().iter().flat_map(|task| split.nodes(task));
        let values = nodes.map(|node| {
            searcher
                .evaluate(plan.goal(), &node, &table, &mut || Ok(()))
                .ok()
        });
        let readings = split.readings(&values.collect::<Vec<_>>(), None);
        plan.record(
            &round,
            &Vec::from_iter(readings.iter().filter_map(NodeProgress::value)),
        );
    }
}
