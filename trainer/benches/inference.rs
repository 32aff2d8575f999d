//! The integer evaluator against the trainer's vectorised `f32` one, on boards as a search meets
//! them: every drop from one board, and then every drop from the next.

#[allow(dead_code, unused_imports)]
#[path = "../src/model.rs"]
mod model;
#[path = "../src/row.rs"]
mod row;
#[cfg(test)]
#[allow(dead_code, unreachable_pub)]
#[path = "../src/self_play.rs"]
mod self_play;

use divan::Bencher;
use divan::counter::ItemsCount;
use drop7_core::internal::{Afterstate, Evaluator};
use drop7_core::network::Network;
use drop7_core::{Cell, Disc, Ending, Kernel, Mode, Number, Position, Turn};
use fearless_simd::{Level, dispatch};
use model::{Activations, Model};

fn main() {
    divan::main();
}

fn children(position: &Position) -> Vec<Position> {
    let (rules, clock) = (position.rules(), position.clock().tick(Mode::Hardcore));
    let shown = Number::ALL.repeat(8);
    let play = |column| match Turn::play(position, column, &shown).unwrap().ending {
        Ending::Settled(board) => Some(board),
        _ => None,
    };
    let boards = position.board().open_columns().filter_map(play);
    boards
        .flat_map(|board| {
            Number::ALL
                .map(|number| Position::new(board, Disc::Numbered(number), clock, rules).unwrap())
        })
        .collect()
}

fn boards() -> Vec<Afterstate> {
    let afterstate = |position: &Position| {
        let plane = |bit: usize| {
            let digit = |cell| position.board().grid()[cell].map_or(0, Disc::digit);
            Cell::all()
                .map(|cell| {
                    u64::from(digit(cell) >> bit & 1) << (8 * cell.column().index() + cell.floor())
                })
                .sum()
        };
        Afterstate::from_digits([0, 1, 2, 3].map(plane), position.clock()).unwrap()
    };
    let two_on: Vec<Position> = drop7_bench::positions(Mode::Hardcore.into())
        .iter()
        .flat_map(children)
        .flat_map(|child| children(&child))
        .collect();
    two_on.iter().step_by(7).map(afterstate).collect()
}

#[divan::bench]
fn integer(bencher: Bencher) {
    let (boards, network, mut points) = (boards(), Network::embedded(Mode::Hardcore), Vec::new());
    let fresh = bencher
        .counter(ItemsCount::of_iter(&boards))
        .with_inputs(|| Evaluator::new(Kernel::best()));
    fresh.bench_local_refs(|evaluator| evaluator.evaluate(&network, &boards, &mut points));
}

#[divan::bench]
fn float(bencher: Bencher) {
    let (boards, model, mut seen) =
        (boards(), Model::of(&Network::embedded(Mode::Hardcore)), Activations::ZERO);
    bencher.counter(ItemsCount::of_iter(&boards)).bench_local(|| {
        dispatch!(Level::new(), simd => for board in &boards {
            divan::black_box(model.forward(simd, board, &mut seen));
        })
    });
}
