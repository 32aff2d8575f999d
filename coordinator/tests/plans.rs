//! The planner from outside, on this machine's threads.

use std::sync::Arc;

use drop7_coordinator::{Cluster, DiscoveryOptions};
use drop7_core::{Column, Deal, Game, Kernel, Mode, OTHER_TRANSCRIPTION, Sequence, Stop};
use drop7_jobs::long_search::{Autosave, BeamLimit, solve};
use drop7_jobs::planner::{Guide, Plan, PlanProblem, read_columns, write_columns};

/// The real deal's first levels.
fn opening_levels(levels: usize) -> Arc<Sequence> {
    let text = Sequence::real().to_string();
    Arc::new(
        Vec::from_iter(text.lines().take(1 + levels))
            .join("\n")
            .parse()
            .unwrap(),
    )
}

fn replay(deal: &Arc<Sequence>, columns: &str) -> Plan {
    Plan::replay(deal, read_columns(columns).unwrap()).unwrap()
}

fn problem(deal: &Arc<Sequence>) -> PlanProblem {
    PlanProblem {
        deal: Arc::clone(deal),
        played: replay(deal, ""),
        from: None,
    }
}

fn one_thread() -> Cluster {
    Cluster::start(1, Kernel::best(), 0, DiscoveryOptions::default()).unwrap()
}

fn run(problem: &PlanProblem, width: usize, threads: usize, kernel: Kernel) -> Plan {
    let cluster = Cluster::start(threads, kernel, 0, DiscoveryOptions::default()).unwrap();
    let executor = &mut cluster.executor();
    let limit = BeamLimit::Width(width);
    solve(
        problem,
        limit,
        executor,
        &Stop::default(),
        &mut |_, _, _| {},
    )
    .unwrap()
    .best
}

fn most_from(game: &Game) -> u64 {
    let after = |&column: &Column| {
        let mut game = game.clone();
        game.drop_disc(column).ok().map(|_| most_from(&game))
    };
    Column::ALL
        .iter()
        .filter_map(after)
        .max()
        .unwrap_or(game.score())
}

#[test]
fn a_beam_wider_than_a_small_deal_finds_its_best_plan() {
    let deal: Arc<Sequence> = Arc::new("1 2231321 2 g1 3\n2 1213122 2 1".parse().unwrap());
    let most = most_from(&Game::new(
        Mode::Sequence.into(),
        Deal::Known(Arc::clone(&deal)),
    ));
    assert_eq!(
        run(&problem(&deal), 50_000, 2, Kernel::best()).score(),
        most
    );
}

#[test]
fn threads_and_kernels_change_no_column() {
    let problem = problem(&opening_levels(2));
    let plans = Vec::from_iter(
        (1..)
            .zip(Kernel::available())
            .map(|(threads, kernel)| run(&problem, 256, threads, kernel)),
    );
    assert!(plans.iter().all(|plan| *plan == plans[0]));
    assert!(plans[0].columns().len() == 59 && plans[0].score() > 100_000);
}

#[test]
fn a_plan_begins_with_what_was_played_and_never_loses_to_the_one_it_improves() {
    let deal = opening_levels(3);
    let played = replay(&deal, "1111 2222 7");
    let first = run(
        &PlanProblem {
            played: played.clone(),
            ..problem(&deal)
        },
        200,
        2,
        Kernel::best(),
    );
    assert!(first.columns().starts_with(played.columns()) && first.columns().len() == 87);
    let improve = |width| {
        let improving = PlanProblem {
            played: played.clone(),
            from: Some(first.clone()),
            ..problem(&deal)
        };
        run(&improving, width, 2, Kernel::best())
    };
    let narrow = improve(1);
    let wide = improve(3000);
    assert!(narrow.score() >= first.score() && wide.score() > first.score());
    assert!(wide.columns().starts_with(played.columns()));
}

#[test]
fn a_deal_that_cannot_be_survived_is_played_to_its_end() {
    let deal: Arc<Sequence> = Arc::new(format!("1 1234567 {}", "g3 ".repeat(60)).parse().unwrap());
    let plan = run(&problem(&deal), 100, 1, Kernel::best());
    assert_eq!((plan.score(), plan.columns().len()), (0, 42));
}

#[test]
fn the_shipped_plan_plays_the_whole_deal_and_beats_the_record() {
    let best = Plan::best();
    assert!(best.columns().len() == 680 && best.score() > 5_205_955);
}

#[test]
fn columns_read_the_same_however_they_were_saved() {
    let columns = read_columns("1332355").unwrap();
    for text in [
        "1, 3, 3, 2, 3, 5, 5",
        "\u{feff}Best plan of 2026\r\n\r\n1332\r\n355\r\nScore: 7,007\r\n",
        "[1,3,3,2,3,5,5]",
        r#"{"score": 1, "columns": [1, 3, 3, 2, 3, 5, 5]}"#,
        &write_columns(
            &"1 1111111 1 1 1\n2 1111111 1 1 1 1 1".parse().unwrap(),
            &columns,
        ),
    ] {
        assert_eq!(read_columns(text).as_ref(), Ok(&columns), "{text}");
    }
    for (text, message) in [
        ("1332\n358", "line 2: `8` is not"),
        ("13x2\n355", "line 1: `x` is not"),
        ("Level 1: 133\nLevel 3: 2", "line 2: level 2 should"),
        ("best", "it has no columns"),
        (r#"{"version": 2, "columns": []}"#, "format version 2"),
    ] {
        assert!(
            read_columns(text)
                .unwrap_err()
                .to_string()
                .contains(message),
            "{text}"
        );
    }
}

#[test]
fn a_saved_plan_is_replaced_only_by_a_better_one_for_its_deal() {
    let folder = tempfile::TempDir::new().unwrap();
    let deal = opening_levels(1);
    let path = folder.path().join("plan.json");
    let worse = replay(&deal, "");
    let better = replay(&deal, "1");
    let save = |deal, plan| {
        let problem = problem(deal);
        Autosave::new(&problem, Some(&path), None, None)?.finish(plan)
    };
    save(&deal, &better).unwrap();
    save(&deal, &worse).unwrap();
    assert!(save(&opening_levels(2), &better).is_err());
    assert_eq!(
        read_columns(&std::fs::read_to_string(&path).unwrap()).unwrap(),
        better.columns()
    );
}

#[test]
fn a_plan_that_begins_otherwise_rejoins_the_best_one_on_an_empty_board() {
    let (deal, best) = (Sequence::real(), Plan::best());
    let rejoined = Column::ALL
        .into_iter()
        .filter(|&column| column != best.columns()[0])
        .any(|column| {
            let played = Plan::replay(&deal, vec![column]).unwrap();
            let rejoining = PlanProblem {
                played,
                from: Some(best.clone()),
                ..problem(&deal)
            };
            let plan = run(&rejoining, 200, 2, Kernel::best());
            plan.columns()[0] == column && plan.columns()[400..] == best.columns()[400..]
        });
    assert!(rejoined);
}

#[test]
fn a_guide_keeps_the_best_plan_until_a_correction_matters() {
    let deal = Arc::new(Sequence::real().corrected(&OTHER_TRANSCRIPTION).unwrap());
    let mut guide = Guide::default();
    let no_time = Some(std::time::Duration::ZERO);
    let plan = guide
        .plan_after(&deal, &[], no_time, &Stop::default(), || {
            one_thread().executor()
        })
        .unwrap();
    assert_eq!(plan.columns()[..100], Plan::best().columns()[..100]);
    assert_eq!(guide.known(&deal, &[]), Some(plan));
    assert_eq!(guide.known(&Sequence::real(), &[]), Some(Plan::best()));
}

#[test]
fn a_slip_before_a_correction_gets_a_plan_to_rejoin_that_holds_after_it() {
    let deal = Arc::new(Sequence::real().corrected(&OTHER_TRANSCRIPTION).unwrap());
    let best = Plan::best();
    let mut guide = Guide::default();
    let slips = Column::ALL
        .into_iter()
        .filter(|&column| column != best.columns()[0]);
    let no_time = Some(std::time::Duration::ZERO);
    let slip = [slips.clone().next().unwrap()];
    guide
        .plan_after(&deal, &slip, no_time, &Stop::default(), || {
            one_thread().executor()
        })
        .unwrap();
    let mended = guide.known(&deal, &best.columns()[..100]).unwrap();
    let rejoins = |column| {
        let rejoining = PlanProblem {
            played: Plan::replay(&deal, vec![column]).unwrap(),
            from: Some(mended.clone()),
            ..problem(&deal)
        };
        run(&rejoining, 200, 2, Kernel::best()).columns()[180..200] == best.columns()[180..200]
    };
    assert!(slips.into_iter().any(rejoins));
}
