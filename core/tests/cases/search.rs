use std::cell::RefCell;

use drop7_core::kernel::Planes;
use drop7_core::network::Network;
use drop7_core::search::parts::{
    Deepening, Lookahead, NodeProgress, Rounds, Sampling, Searcher, Split, Stopped, Value,
};
use drop7_core::search::*;
use drop7_core::{Board, Column, Disc, Ending, Kernel, Mode, Number, Position, Turn};

use crate::{Row, TWO_DROP_CASES, advise, position, position_in, rows, settings};

fn expected(row: &Row<'_>) -> [Option<f64>; 7] {
    Column::ALL.map(|column| row[&*format!("c{column}")].parse().ok())
}

fn largest_error(advice: &Advice, expected: [Option<f64>; 7]) -> f64 {
    let errors = advice
        .columns
        .iter()
        .zip(expected)
        .map(|(column, expected)| {
            assert_eq!(column.value.is_some(), expected.is_some());
            (column.value.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs()
        });
    errors.fold(0.0, f64::max)
}

#[test]
fn exact_values_match_an_independent_solver() {
    for row in rows(include_str!("../data/values.tsv")) {
        let settings = settings(
            row["objective"].parse().unwrap(),
            row["depth"].parse().unwrap(),
            Some(Budget::EXACT),
        );
        let advice = advise(&position_in(&row), &settings);
        assert!(
            advice.exact && largest_error(&advice, expected(&row)) < 0.001,
            "{row:?}"
        );
    }
}

#[test]
fn default_averages_are_within_the_noise_of_two_million_playouts() {
    for row in rows(include_str!("../data/averages.tsv")) {
        let advice = advise(&position_in(&row), &Settings::new(Objective::Average));
        let expected = expected(&row);
        let noise = 3.0 * row["std_error"].parse::<f64>().unwrap();
        let best = expected.into_iter().flatten().fold(0.0, f64::max);
        assert_eq!(advice.depth, 5);
        assert!(largest_error(&advice, expected) < 25.0 + noise, "{row:?}");
        assert!(
            best - expected[advice.best_column.index()].unwrap() < 10.0 + noise,
            "{row:?}"
        );
    }
}

#[test]
fn values_near_the_exact_ones_as_the_budget_grows() {
    let position = position("...6.../.6.7.6./*XX*XX*/XXXXXXX", "3", 2, Mode::Hardcore);
    for objective in [Objective::Average, Objective::Points] {
        let exact = advise(&position, &settings(objective, 2, Some(Budget::EXACT)))
            .columns
            .map(|column| column.value);
        let [small, large] = [1, 18].map(|doublings| {
            advise(
                &position,
                &settings(objective, 2, Budget::from_doublings(doublings)),
            )
        });
        assert!(!small.exact);
        assert!(
            largest_error(&large, exact) < (largest_error(&small, exact) / 10.0).min(1.0),
            "{objective}"
        );
    }
}

/// What the network expects from `board`, one drop after `before`.
fn estimate(board: &Board, before: &Position) -> f64 {
    thread_local!(static LOOKAHEAD: RefCell<Lookahead> = Lookahead::new(Kernel::best()).into());
    let mode = before.rules().mode();
    let network = Network::embedded(mode);
    let clock = before.clock().tick(mode).earliest_alike(mode);
    LOOKAHEAD.with_borrow_mut(|lookahead| lookahead.estimate(&network, &Planes::from(board), clock))
}

/// Points and the chance of game over, straight from the definition and the plain rules.
fn by_definition(
    position: &Position,
    column: Column,
    shown: &[Number],
    depth: u32,
    objective: Objective,
) -> [f64; 2] {
    let mean = |parts: Vec<(f64, [f64; 2])>| {
        [0, 1].map(|at| {
            parts
                .iter()
                .map(|(chance, part)| chance * part[at])
                .sum::<f64>()
        })
    };
    let turn = Turn::play(position, column, shown).unwrap();
    let points = f64::from(turn.points());
    let rules = position.rules();
    let board = match turn.ending {
        Ending::GameOver(_) => return [points, 1.0],
        Ending::Settled(board) if depth == 1 && objective == Objective::Game => {
            return [points + estimate(&board, position), 0.0];
        }
        Ending::Settled(_) if depth == 1 => return [points, 0.0],
        Ending::Settled(board) => board,
        Ending::Waiting(_) => {
            return mean(
                Number::ALL
                    .map(|number| {
                        (
                            1.0 / 7.0,
                            by_definition(
                                position,
                                column,
                                &[shown, &[number]].concat(),
                                depth,
                                objective,
                            ),
                        )
                    })
                    .into(),
            );
        }
    };
    let for_disc = |disc| {
        let next = Position::new(board, disc, position.clock().tick(rules.mode()), rules).unwrap();
        let columns: Vec<_> = board
            .open_columns()
            .map(|column| by_definition(&next, column, &[], depth - 1, objective))
            .collect();
        let chance = if disc == Disc::Solid {
            rules.gray_chance()
        } else {
            (1.0 - rules.gray_chance()) / 7.0
        };
        match objective {
            Objective::Average => (
                chance,
                mean(
                    columns
                        .iter()
                        .map(|&value| (1.0 / columns.len() as f64, value))
                        .collect(),
                ),
            ),
            _ => (
                chance,
                columns
                    .into_iter()
                    .max_by(|a, b| (a[0], b[1]).partial_cmp(&(b[0], a[1])).unwrap())
                    .unwrap(),
            ),
        }
    };
    let discs = (1..=8)
        .filter_map(Disc::from_digit)
        .filter(|&disc| rules.can_deal(disc));
    let [later, game_over] = mean(discs.map(for_disc).collect());
    [points + later, game_over]
}

#[test]
fn normal_mode_values_and_risks_match_their_definition() {
    let position = position(
        "X....../X....../X....../X....../X.....X/XX.3..X",
        "gray",
        2,
        Mode::Normal,
    );
    for objective in [Objective::Average, Objective::Points] {
        let advice = advise(&position, &settings(objective, 2, Some(Budget::EXACT)));
        for column in advice.columns {
            let [points, game_over] = by_definition(&position, column.column, &[], 2, objective);
            assert!(
                (column.value.unwrap() - points).abs() < 0.001,
                "{objective} {column:?} {points}"
            );
            assert!(
                (column.game_over.unwrap() - game_over).abs() < 1e-6,
                "{objective} {column:?} {game_over}"
            );
        }
        assert_eq!(advice.columns[0].game_over, Some(1.0));
    }
}

#[test]
fn game_at_depth_2_is_a_plain_expectimax_over_the_array_rules() {
    for (board, disc, drops_left, mode) in TWO_DROP_CASES {
        let position = position(board, disc, drops_left, mode);
        let advice = advise(
            &position,
            &settings(Objective::Game, 2, Some(Budget::EXACT)),
        );
        for column in advice.columns {
            let [points, _] = by_definition(&position, column.column, &[], 2, Objective::Game);
            let expected = points * Network::embedded(mode).gain();
            assert!(
                (column.value.unwrap() - expected).abs() < 0.01,
                "{column:?} {expected}"
            );
        }
    }
}

fn mid_game() -> [Position; 4] {
    [
        ("..1*1../.61**../563XX*X/XXXXXXX", "3", 3),
        ("..7..2./.51.51X/4X*.*XX/XXX*XXX", "5", 1),
        ("57..67*/*51.1XX/XX*6XXX/XXXXXXX", "3", 4),
        ("11617../XXXXX*4/XXXXXXX/XXXXXXX", "7", 4),
    ]
    .map(|(board, disc, drops_left)| position(board, disc, drops_left, Mode::Hardcore))
}

fn searches() -> [Settings; 4] {
    [
        settings(Objective::Average, 5, Budget::from_doublings(17)),
        settings(Objective::Points, 4, Budget::from_doublings(2)),
        settings(Objective::Game, 4, Budget::from_doublings(7)),
        settings(Objective::Average, 2, Budget::from_doublings(12)),
    ]
}

fn plan(position: &Position, settings: &Settings) -> Box<dyn Rounds> {
    match settings.objective {
        Objective::Game => Box::new(Deepening::new(position, settings)),
        _ => Box::new(Sampling::new(position, settings, None)),
    }
}

#[test]
fn neither_the_cut_nor_the_table_changes_a_digit() {
    let mut searcher = Searcher::new(Kernel::best());
    for (position, settings) in mid_game().iter().zip(searches()) {
        let mut deepening = plan(position, &settings);
        let tiny = Table::new(1000);
        let mut most_tasks = 0;
        while let Some(round) = deepening.next_round() {
            let split = Split::new(
                &mut searcher,
                deepening.goal(),
                &round,
                500,
                None,
                &mut || Ok(()),
            )
            .unwrap();
            let nodes = split.tasks().iter().flat_map(|task| split.nodes(task));
            let evaluate = |node| {
                searcher
                    .evaluate(deepening.goal(), &node, &tiny, &mut || Ok(()))
                    .ok()
            };
            let values = Vec::from_iter(nodes.map(evaluate));
            let readings = split.readings(&values, None);
            deepening.record(
                &round,
                &Vec::from_iter(readings.iter().filter_map(NodeProgress::value)),
            );
            most_tasks = most_tasks.max(values.len());
        }
        assert!(
            most_tasks > 7 || settings.depth == Some(2) || settings.objective == Objective::Game,
            "{settings:?}"
        );
        assert_eq!(
            deepening.advice(),
            Some(advise(position, &settings)),
            "{settings:?}"
        );
    }
}

#[test]
fn a_mirrored_board_gets_mirrored_values() {
    let board = "......./....7../.2..51./51X4X*./*XXX*XX";
    let mirrored: Vec<String> = board
        .split('/')
        .map(|row| row.chars().rev().collect())
        .collect();
    let race = settings(Objective::Game, 6, Budget::from_doublings(11));
    for settings in searches().into_iter().chain([race]) {
        let [own, other] = [board, &mirrored.join("/")]
            .map(|board| advise(&position(board, "5", 2, Mode::Hardcore), &settings));
        assert!(
            own.columns.iter().map(|column| column.value).eq(other
                .columns
                .iter()
                .rev()
                .map(|column| column.value)),
            "{settings:?}"
        );
    }
}

#[test]
fn ties_go_nearest_the_centre_and_then_left() {
    let best = |board| {
        u32::from(
            advise(
                &position(board, "6", 5, Mode::Hardcore),
                &settings(Objective::Points, 1, None),
            )
            .best_column,
        )
    };
    assert_eq!(best("XXXXXXX"), 4);
    assert_eq!(best(&"...X.../".repeat(7)), 3);
}

#[test]
fn a_stopped_search_leaves_nothing_wrong_in_the_table() {
    let position = mid_game()[0];
    let settings = &searches()[1];
    let mut searcher = Searcher::new(Kernel::best());
    let table = Table::new(8 << 20);
    let mut deepening = plan(&position, settings);
    for node in std::iter::from_fn(|| deepening.next_round())
        .last()
        .unwrap()
        .nodes
    {
        let mut checks = 0..40;
        assert_eq!(
            searcher.evaluate(deepening.goal(), &node, &table, &mut || checks
                .next()
                .map(drop)
                .ok_or(Stopped)),
            Err(Stopped)
        );
    }
    let mut deepening = plan(&position, settings);
    while let Some(round) = deepening.next_round() {
        let evaluate = |node| searcher.evaluate(deepening.goal(), node, &table, &mut || Ok(()));
        let values: Result<Vec<Value>, Stopped> = round.nodes.iter().map(evaluate).collect();
        deepening.record(&round, &values.unwrap());
    }
    assert_eq!(deepening.advice(), Some(advise(&position, settings)));
}

#[test]
fn game_values_every_open_column_and_searches_a_fatal_one_less() {
    let position = position(
        "......./X....../X....../X....../X..6.../XX.4.../XXXXXXX",
        "5",
        1,
        Mode::Hardcore,
    );
    let advice = advise(&position, &settings(Objective::Game, 3, None));
    assert_eq!(
        (
            advice.columns[0].game_over,
            advice.columns[0].depth,
            advice.depth
        ),
        (Some(1.0), Some(1), 3)
    );
    assert!(
        advice.columns.iter().all(|column| column.value.is_some())
            && advice.best_value() > 17_000.0
    );
}

#[test]
fn a_lost_column_shows_its_risk_however_little_it_is_searched() {
    let position = position(
        "2.11.../361*2.2/X1XX2.6/XXXXX4X/XXXXXXX/XXXXXXX",
        "2",
        3,
        Mode::Hardcore,
    );
    let game = advise(&position, &settings(Objective::Game, 1, None));
    let points = advise(&position, &Settings::new(Objective::Points));
    assert!(points.columns[0].game_over > Some(0.99));
    for (own, other) in game.columns.iter().zip(&points.columns) {
        assert!(
            (own.game_over.unwrap() - other.game_over.unwrap()).abs() < 0.2,
            "{own:?} {other:?}"
        );
    }
    assert!(game.columns[0].levels_left < Some(0.5) && points.columns[0].levels_left.is_none());
}

#[test]
fn the_margin_is_over_the_next_move_and_not_a_mirror_image() {
    let advice = advise(
        &position("XX...XX", "3", 5, Mode::Hardcore),
        &settings(Objective::Points, 1, None),
    );
    assert_eq!(
        (u32::from(advice.best_column), advice.margin),
        (3, Some(7.0))
    );
}

#[test]
fn a_budget_past_the_limit_is_refused() {
    assert!(
        "1099511627776".parse::<Budget>().is_ok() && "1099511627777".parse::<Budget>().is_err()
    );
}

#[test]
fn the_default_stops_early_only_when_the_choice_is_settled() {
    let clear = position("..55.../.1*266./*XXX***/XXXXXXX", "4", 5, Mode::Hardcore);
    let advice = advise(&clear, &Settings::default());
    assert!(advice.settled && advice.margin > Some(10_000.0) && advice.ties().next().is_none());
    let fixed = advise(
        &clear,
        &settings(Objective::Game, 12, Budget::from_doublings(11)),
    );
    assert!(advice.rollouts == 0 && fixed.rollouts > 0 && fixed.depth == 12);

    // On the opening board a 7 is much the same anywhere.
    let close = position("XXXXXXX", "7", 5, Mode::Hardcore);
    assert!(!advise(&close, &settings(Objective::Game, 2, None)).settled);
    assert!(advise(&close, &Settings::default()).rollouts > 0);
}

#[test]
fn an_exact_answer_is_settled_and_names_its_ties() {
    let advice = advise(
        &position("XXXXXXX", "2", 5, Mode::Hardcore),
        &settings(Objective::Points, 1, None),
    );
    assert!(advice.settled && advice.ties().count() == 6);
}
