//! Errors of sampled values, verdicts, and the sizes of exact searches.

use drop7_core::search::parts::{
    Estimate, Goal, NodeProgress, Rounds, Sampling, Searcher, Split, exact_time, gray_branches,
};
use drop7_core::search::{Advice, Budget, Objective, Settings, Table, Verdict};
use drop7_core::{Column, Kernel, Mode, Position};

use crate::{advise, position, position_in, rows, settings};

#[test]
fn averages_gaps_are_within_two_errors_about_as_often_as_they_should_be() {
    let mut misses = Vec::new();
    for row in rows(include_str!("../data/close-calls.tsv"))
        .into_iter()
        .take(40)
    {
        let search = |doublings| {
            let settings = settings(Objective::Average, 4, Budget::from_doublings(doublings));
            advise(&position_in(&row), &settings)
        };
        let truth = search(18);
        for advice in [6, 12].map(search) {
            let true_lead = truth.loss(advice.best_column).unwrap();
            for own in advice
                .columns
                .iter()
                .filter(|own| own.column != advice.best_column)
            {
                if let Some(error) = own.std_error.filter(|&error| error > 0.0) {
                    let true_gap = truth.loss(own.column).unwrap() - true_lead;
                    misses.push((advice.loss(own.column).unwrap() - true_gap).abs() / error);
                }
            }
        }
    }
    let share = misses.iter().filter(|&&miss| miss <= 2.0).count() as f64 / misses.len() as f64;
    assert!(
        (0.90..=0.98).contains(&share),
        "{share} of {}",
        misses.len()
    );
}

/// Most lines lose, so a value's error is large beside the gaps between four of the columns.
fn precarious() -> Position {
    position(
        "..11.../61X2.../XXX*1../XXX*156/XXXXX*X/XXXXXXX",
        "6",
        5,
        Mode::Hardcore,
    )
}

#[test]
fn with_no_budget_average_goes_on_until_it_is_settled() {
    let small = advise(
        &precarious(),
        &settings(Objective::Average, 5, Budget::from_doublings(12)),
    );
    assert!(!small.settled && small.verdict == Verdict::Open);
    let advice = advise(&precarious(), &Settings::new(Objective::Average));
    // A far larger search has column 5 ahead of 7 by 5 points, and of 2 by 19.
    assert!(
        advice.settled && [5, 7].contains(&u32::from(advice.best_column)),
        "{advice:?}"
    );
}

#[test]
fn an_exact_value_has_no_error_and_a_sampled_one_has() {
    for objective in [Objective::Average, Objective::Points] {
        let errors = |budget| {
            let advice = advise(&precarious(), &settings(objective, 3, budget));
            advice.columns.map(|column| column.std_error.unwrap())
        };
        assert_eq!(errors(Some(Budget::EXACT)), [0.0; 7]);
        assert!(errors(Budget::from_doublings(0))[2] > 0.0, "{objective}");
    }
}

/// For each column of an exact search, its value, and its estimate before each of its leaves.
fn partial_sums(position: &Position) -> Vec<(f64, Vec<Estimate>)> {
    let settings = settings(Objective::Average, 5, Some(Budget::EXACT));
    let mut plan = Sampling::new(position, &settings, None);
    let round = plan.next_round().unwrap();
    let mut searcher = Searcher::new(Kernel::best());
    let table = Table::new(1 << 24);
    let split = Split::new(
        &mut searcher,
        plan.goal(),
        &round,
        512,
        None,
        &mut || Ok(()),
    )
    .unwrap();
    let guesses = split.guesses(&mut searcher).unwrap();
    let mut known = vec![None; split.leaves()];
    let mut estimates = vec![Vec::new(); round.nodes.len()];
    let nodes = split.tasks().iter().flat_map(|task| split.nodes(task));
    for (at, node) in nodes.enumerate() {
        let readings = split.readings(&known, Some(&guesses));
        for (own, reading) in estimates.iter_mut().zip(readings) {
            match reading {
                NodeProgress::Partial(estimate) => own.push(estimate),
                NodeProgress::Waiting => assert!(own.is_empty(), "lost after {at} leaves"),
                NodeProgress::Done(_) => {}
            }
        }
        known[at] = searcher
            .evaluate(plan.goal(), &node, &table, &mut || Ok(()))
            .ok();
    }
    let truths = split.readings(&known, None).into_iter();
    let truths = truths.map(|own| own.value().unwrap().points());
    truths.zip(estimates).collect()
}

#[test]
fn a_partial_sum_closes_in_on_the_exact_value_within_its_errors_until_its_last_leaf() {
    for (truth, estimates) in partial_sums(&position("XXXXXXX", "3", 5, Mode::Hardcore)) {
        for estimate in &estimates {
            assert!(
                (estimate.points - truth).abs() < 4.0 * estimate.std_error,
                "{estimate:?} {truth}"
            );
        }
        let (first, last) = (estimates[0], estimates[estimates.len() - 1]);
        assert!(last.std_error < first.std_error, "{first:?} {last:?}");
    }
}

fn verdict_of(position: &Position, budget: Option<u32>) -> Advice {
    let mut settings = Settings::default();
    settings.budget = budget.and_then(Budget::from_doublings);
    advise(position, &settings)
}

#[test]
fn a_lead_of_under_two_errors_with_no_race_is_neither_clear_nor_settled() {
    let position = position(
        "0000000000000000000007000000601110660189398988898",
        "4",
        3,
        Mode::Hardcore,
    );
    let advice = verdict_of(&position, Some(10));
    assert!(advice.margin > Some(Advice::TIE) && advice.rollouts == 0);
    assert_eq!((advice.settled, advice.verdict), (false, Verdict::Open));
}

#[test]
fn a_near_tie_that_has_been_raced_is_not_worth_more_time() {
    let position = position(
        "0000000000000000070000007000071700086895598888888",
        "3",
        3,
        Mode::Hardcore,
    );
    let advice = verdict_of(&position, None);
    assert!(!advice.settled && advice.verdict == Verdict::Tied);
    assert_eq!(Vec::from_iter(advice.ties().map(u32::from)), [7]);
}

#[test]
fn a_certain_loss_is_settled_and_has_no_errors() {
    let board = format!("{}XX...XX", "X....../".repeat(6));
    let advice = verdict_of(&position(&board, "5", 1, Mode::Hardcore), None);
    assert_eq!(
        (advice.verdict, advice.settled, advice.rollouts),
        (Verdict::Lost, true, 0)
    );
    assert!(
        advice.columns[1..]
            .iter()
            .all(|own| own.std_error == Some(0.0))
    );
}

#[test]
fn the_census_tells_a_moment_from_days_and_counts_gray_branches() {
    let goal = Goal::new(Objective::Average, Mode::Hardcore.into(), None);
    let opening = position("XXXXXXX", "3", 5, Mode::Hardcore);
    let cracked = position("..55.../.1*266./*XXX***/XXXXXXX", "4", 2, Mode::Hardcore);
    assert!(exact_time(&goal, &(&opening).into(), 3).as_millis() < 100);
    assert!(exact_time(&goal, &(&cracked).into(), 5).as_secs() > 3600);

    // The 2 bursts, and opens the gray under it.
    let one_gray = position("*......", "2", 5, Mode::Hardcore);
    let branches = Column::ALL.map(|column| gray_branches(&goal, &(&one_gray).into(), column));
    assert_eq!(branches, [7.0, 7.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
}
