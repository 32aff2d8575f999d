use drop7_core::search::parts::{
    Block, BlockParts, Decision, Deepening, Goal, Node, Race, Rounds, Searcher,
};
use drop7_core::search::{Advice, Budget, Objective, Settings, Table};
use drop7_core::{Column, Kernel, Mode, Position};

use crate::{Row, TWO_DROP_CASES, advise, position, position_in, rows, settings};

/// Three columns are within a few thousand points of each other.
fn close_call() -> Position {
    position(
        "....4../...76../.6716../.4XX*13/XXXXXXX",
        "2",
        3,
        Mode::Hardcore,
    )
}

fn with_budget(doublings: u32) -> Settings {
    let mut settings = Settings::default();
    settings.budget = Budget::from_doublings(doublings);
    settings.skips_risk = true;
    settings
}

/// The mean points and losses of one block in each slice.
fn roll_out(position: &Position, column: Column, horizon: u32, kernel: Kernel) -> [f64; 2] {
    const ROLLOUTS: u32 = 70;
    let goal = Goal::new(Objective::Game, position.rules(), None);
    let node = Node::root(
        &Decision::from(position),
        column,
        horizon,
        Budget::from_doublings(0).unwrap(),
    );
    let mut searcher = Searcher::new(kernel);
    let table = Table::new(0);
    let mut means = [0.0; 2];
    for slice in 0..Block::SLICES {
        let parts = BlockParts {
            seed: 1,
            slice,
            rollouts: ROLLOUTS,
            plays_to_rise: false,
        };
        let block = Block::new(node, parts).unwrap();
        let sums = searcher
            .roll_out(&goal, &block, &table, &mut || Ok(()))
            .unwrap();
        means[0] += sums.points * goal.gain() / f64::from(ROLLOUTS * Block::SLICES);
        means[1] += sums.losses / f64::from(ROLLOUTS * Block::SLICES);
    }
    means
}

#[test]
fn rollouts_of_two_drops_give_the_exact_search_of_two() {
    for (board, disc, drops_left, mode) in TWO_DROP_CASES {
        let position = position(board, disc, drops_left, mode);
        let [shallow, exact] = [1, 2].map(|depth| {
            advise(
                &position,
                &settings(Objective::Game, depth, Some(Budget::EXACT)),
            )
        });
        let mut error = 0.0;
        let mut correction = 0.0;
        for (column, shallow) in exact.columns.iter().zip(shallow.columns) {
            let [points, risk] = roll_out(&position, column.column, 2, Kernel::best());
            error += (points - column.value.unwrap()).abs();
            correction += (shallow.value.unwrap() - column.value.unwrap()).abs();
            assert!(
                (risk - column.game_over.unwrap()).abs() < 0.01,
                "{column:?} {risk}"
            );
        }
        assert!(
            error < correction / 10.0,
            "{board}: {error} of {correction}"
        );
    }
}

#[test]
fn every_kernel_gives_the_same_sums() {
    let sums = |kernel| roll_out(&close_call(), Column::ALL[6], 4, kernel);
    let scalar = sums(Kernel::available()[0]);
    assert!(
        Kernel::available()
            .into_iter()
            .all(|kernel| sums(kernel) == scalar)
    );
}

#[test]
fn neither_the_blocks_under_way_nor_their_order_changes_a_digit() {
    let position = close_call();
    let settings = with_budget(13);
    let mut searcher = Searcher::new(Kernel::best());
    let table = Table::new(1000);
    let mut search = Deepening::new(&position, &settings);
    let goal = search.goal().clone();
    while let Some(round) = search.next_round() {
        let evaluate = |node| {
            searcher
                .evaluate(&goal, node, &table, &mut || Ok(()))
                .unwrap()
        };
        search.record(&round, &Vec::from_iter(round.nodes.iter().map(evaluate)));
    }
    let mut race = Race::new(&search).unwrap();
    let entrants = race.runners().len();
    let mut under_way = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    while !race.is_over() {
        under_way.extend(std::iter::from_fn(|| race.next_block()));
        let (id, block) = under_way.swap_remove(random.usize(..under_way.len()));
        if race.needs(id) {
            race.record(
                id,
                searcher
                    .roll_out(&goal, &block, &table, &mut || Ok(()))
                    .unwrap(),
            );
        }
    }
    assert!(
        race.runners().len() < entrants,
        "no column was dropped on the way"
    );
    assert_eq!(race.advice(), advise(&position, &settings));
}

#[test]
fn a_larger_budget_plays_more_rollouts_and_narrows_the_error() {
    let [search, short, long] =
        [6, 11, 14].map(|doublings| advise(&close_call(), &with_budget(doublings)));
    let error = |advice: &Advice| {
        advice.columns[advice.best_column.index()]
            .std_error
            .unwrap()
    };
    assert!(search.rollouts == 0 && short.rollouts > 0 && long.rollouts > 2 * short.rollouts);
    assert!(error(&long) < error(&short) && error(&long) < error(&search));
}

#[test]
fn the_best_column_has_the_error_of_its_margin_and_a_mirror_image_has_none() {
    let advice = advise(
        &position("XX...XX", "3", 5, Mode::Hardcore),
        &with_budget(11),
    );
    let best = advice.columns[advice.best_column.index()];
    let behind =
        |column: Column| advice.best_value() - advice.columns[column.index()].value.unwrap();
    let next = Column::ALL
        .into_iter()
        .find(|&column| Some(behind(column)) == advice.margin)
        .unwrap();
    assert!(best.std_error > Some(0.0) && best.std_error == advice.columns[next.index()].std_error);
    let mirror = advice.columns[6 - best.column.index()];
    assert!(
        mirror.value == best.value
            && (mirror.column == best.column || mirror.std_error == Some(0.0))
    );
}

#[test]
fn a_race_leaves_a_fatal_column_next_to_nothing() {
    let board = "X....../X....../X....../X..6.../XX.4.../XXXXXXX";
    let advice = advise(&position(board, "5", 1, Mode::Hardcore), &with_budget(11));
    assert!(advice.columns[0].value < Some(1000.0) && advice.columns[0].game_over == Some(1.0));
}

#[test]
fn the_errors_of_a_quick_answer_cover_the_reference_in_hardcore() {
    let calls = rows(include_str!("../data/close-calls.tsv"));
    assert_errors_cover(&calls);
}

#[test]
fn the_errors_of_a_quick_answer_cover_the_reference_in_normal() {
    let calls = rows(include_str!("../data/normal-close-calls.tsv"));
    assert_errors_cover(&calls);
}

/// About 95% of the gaps between columns should lie within two errors of the reference's.
fn assert_errors_cover(calls: &[Row<'_>]) {
    let chose_nothing = &calls[calls.len() / 2..];
    let mut covered = 0;
    let mut gaps = 0;
    for row in chose_nothing.iter().step_by(2) {
        let advice = advise(&position_in(row), &with_budget(6));
        let reference = |column: Column| {
            let cell = |prefix| row[&*format!("{prefix}{column}")].parse::<f64>().ok();
            cell("c").zip(cell("e"))
        };
        let Some((best, best_error)) = reference(advice.best_column) else {
            continue;
        };
        for own in advice
            .columns
            .iter()
            .filter(|own| own.value != Some(advice.best_value()))
        {
            let Some((value, error)) = reference(own.column) else {
                continue;
            };
            let miss = advice.best_value() - own.value.unwrap() - (best - value);
            covered += u32::from(
                miss.abs() <= 2.0 * own.std_error.unwrap().hypot(error.hypot(best_error)),
            );
            gaps += 1;
        }
    }
    let share = f64::from(covered) / f64::from(gaps);
    assert!((0.9..0.995).contains(&share), "{covered} of {gaps}");
}
