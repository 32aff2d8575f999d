//! A hash of results that machines must agree on before they work together.

use std::time::Duration;

use drop7_arena::tournament::Conditions;
use drop7_core::hash::mix;
use drop7_core::search::{Budget, Objective, Settings, Solver, Table};
use drop7_core::{Deal, Kernel, Mode, Opening, Sequence};
use drop7_jobs::arena::ArenaJob;
use drop7_jobs::planner::{Island, PlanJob};
use drop7_jobs::tiles::TilesJob;
use drop7_jobs::trainer::SelfPlayJob;
use drop7_jobs::{Context, Job, wire};
use drop7_proto::v1;
use drop7_puzzles::tiles::{self, Pass, Scoring};
use prost::Message;

use crate::positions;

/// Covers small searches with every objective, a race, dealt games and self-play, in Hardcore and Normal,
/// the start of a plan, and a pass under each scoring of tiles.
pub fn signature(kernel: Kernel) -> u64 {
    let parts = |mode| {
        [
            searches(kernel, mode),
            race(kernel, mode),
            games(kernel, mode),
            self_play(kernel, mode),
        ]
        .concat()
    };
    [Mode::Hardcore, Mode::Normal]
        .into_iter()
        .flat_map(parts)
        .chain(plan(kernel))
        .chain(tiles(kernel))
        .fold(0, |hash, word| mix(hash ^ word))
}

fn solver(settings: Settings, kernel: Kernel) -> Solver {
    Solver::with_stopwatch(settings, kernel, 8 << 20, || Duration::ZERO)
}

fn searches(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let searches = [
        (Objective::Average, 4, Budget::from_doublings(14)),
        (Objective::Points, 3, Budget::from_doublings(4)),
        (Objective::Game, 3, None),
    ];
    let mut figures = Vec::new();
    for (objective, depth, budget) in searches {
        let mut settings = Settings::new(objective);
        settings.depth = Some(depth);
        settings.budget = budget;
        let mut solver = solver(settings, kernel);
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

/// A short one, with rollouts of three drops.
fn race(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let mut settings = Settings::new(Objective::Game);
    settings.depth = Some(3);
    settings.budget = Budget::from_doublings(12);
    let advice = solver(settings, kernel).advise(&positions(mode.into())[0]);
    let columns = advice.expect("they are in range").columns;
    columns
        .iter()
        .flat_map(|column| [column.value, column.std_error])
        .flatten()
        .map(f64::to_bits)
        .collect()
}

fn games(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let mut search = Settings::new(Objective::Game);
    search.depth = Some(1);
    let play = |(search, opening)| {
        let job = ArenaJob::new(
            Conditions {
                rules: mode.into(),
                opening,
                measures_luck: true,
            },
            search,
        )
        .expect("it is in range");
        let mut record = run(kernel, &job, &Deal::Seeded(1));
        record.cpu_seconds = 0.0;
        encoded::<ArenaJob>(record)
    };
    [(Some(search), Opening::Grays), (None, Opening::Scattered)]
        .into_iter()
        .flat_map(play)
        .collect()
}

fn self_play(kernel: Kernel, mode: Mode) -> Vec<u64> {
    let play = |(draws, budget, seed)| {
        let kind = v1::job::Kind::SelfPlay(v1::SelfPlay { draws, budget });
        let job = SelfPlayJob::decode(&wire::encode_job(mode.into(), None, kind));
        encoded::<SelfPlayJob>(run(
            kernel,
            &job.ok().flatten().expect("it is self-play"),
            &seed,
        ))
    };
    // Enough seeds to meet each variation of a game, and then each costlier label.
    let games = (0..8)
        .map(|seed| (2, None, seed))
        .chain([(7, None, 0), (7, Some(3), 0)]);
    games.flat_map(play).collect()
}

fn plan(kernel: Kernel) -> Vec<u64> {
    let deal = Sequence::real();
    let island = Island::opening(&deal, 21, 32);
    encoded::<PlanJob>(run(kernel, &PlanJob(deal), &island))
}

fn tiles(kernel: Kernel) -> Vec<u64> {
    let pass = Pass {
        opening: Vec::new(),
        budget: tiles::Budget::Width(6),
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
        let board = tiles::Board::random(width, height, 4, 1).expect("it is in range");
        let job = TilesJob {
            board,
            scoring,
            is_timed: false,
        };
        encoded::<TilesJob>(run(kernel, &job, &pass))
    };
    boards.into_iter().flat_map(line).collect()
}

fn run<J: Job>(kernel: Kernel, job: &J, task: &J::Task) -> J::Output {
    let context = Context {
        kernel,
        stopwatch: || Duration::ZERO,
        clock: || Duration::ZERO,
        table: &Table::new(0),
        check_stop: &mut || Ok(()),
    };
    job.run(task, &mut J::scratch(kernel), context)
        .expect("nothing stops it")
}

fn encoded<J: Job>(output: J::Output) -> Vec<u64> {
    let message = v1::Result {
        id: 0,
        kind: Some(J::encode_output(output)),
    };
    message.encode_to_vec().into_iter().map(u64::from).collect()
}

#[cfg(test)]
mod tests {
    use drop7_jobs::SIGNATURE;

    use super::*;

    #[test]
    fn every_kernel_gives_the_pinned_signature() {
        for kernel in Kernel::available() {
            assert_eq!(
                format!("{:016x}", signature(kernel)),
                format!("{SIGNATURE:016x}"),
                "{kernel}"
            );
        }
    }
}
