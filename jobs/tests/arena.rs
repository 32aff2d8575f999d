//! Whole games, from outside.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use drop7_arena::tournament::{Conditions, Record};
use drop7_arena::{GameError, Summary};
use drop7_core::search::{Objective, Settings, Solver, Table, solve};
use drop7_core::{Column, Deal, Game, Kernel, Mode, Number, Position, Script};
use drop7_jobs::arena::ArenaJob;
use drop7_jobs::{Context, Job};

fn settings(objective: Objective, depth: u32) -> Settings {
    let mut settings = Settings::new(objective);
    settings.depth = Some(depth);
    settings
}

fn play(job: &ArenaJob, deal: Deal) -> Record {
    let context = Context {
        kernel: Kernel::best(),
        stopwatch: || std::time::Duration::ZERO,
        clock: || std::time::Duration::ZERO,
        table: &Table::new(0),
        check_stop: &mut || Ok(()),
    };
    job.run(&deal, &mut (), context).unwrap()
}

fn mean_score(mode: Mode, search: Option<(Objective, u32)>, games: u64) -> f64 {
    let search = search.map(|(objective, depth)| settings(objective, depth));
    let player = ArenaJob::new(mode.into(), search).unwrap();
    (0..games)
        .map(|seed| play(&player, Deal::Seeded(seed)).score as f64)
        .sum::<f64>()
        / games as f64
}

#[test]
fn random_play_scores_about_75_000() {
    let mean = mean_score(Mode::Hardcore, None, 1000);
    assert!((70_000.0..80_000.0).contains(&mean), "{mean}");
}

#[test]
fn the_network_far_outscores_counting_points_in_both_modes() {
    for mode in [Mode::Hardcore, Mode::Normal] {
        let [game, points] = [Objective::Game, Objective::Points]
            .map(|objective| mean_score(mode, Some((objective, 1)), 30));
        assert!(game > 2.0 * points, "{mode}: {game} against {points}");
    }
}

/// The arena's player must score just what advice on the visible position alone scores, and
/// two games that look alike must be played alike, whatever is hidden or still to come.
#[test]
fn the_player_sees_no_hidden_number_and_no_future_disc() {
    let search = settings(Objective::Game, 2);
    let player = ArenaJob::new(Mode::Hardcore.into(), Some(search.clone())).unwrap();
    let mut game = Game::new(Mode::Hardcore.into(), Deal::Seeded(9));
    while let Some(position) = game.position() {
        game.drop_disc(solve(position, &search).unwrap().best_column)
            .unwrap();
    }
    let record = play(&player, Deal::Seeded(9));
    assert_eq!((record.score, record.moves), (game.score(), game.moves()));

    let first_forecast = |secret: Number| {
        let discs = [&[Number::ALL[2]][..], &[secret; 9]].concat();
        let script = Script {
            discs,
            latent_rows: vec![[secret; 7]; 4],
            maximum_moves: 10,
        };
        play(&player, Deal::Scripted(Arc::new(script))).forecasts[0][0]
    };
    assert_eq!(
        Number::ALL.map(first_forecast),
        [first_forecast(Number::ALL[0]); 7]
    );
}

#[test]
fn a_library_player_plays_the_same_games_as_the_built_in_one() {
    let rules = Mode::Hardcore.into();
    let search = settings(Objective::Game, 1);
    let results = drop7_arena::play(&mut Solver::new(search.clone()), rules, 3..6).unwrap();
    let job = ArenaJob::new(Mode::Hardcore.into(), Some(search)).unwrap();
    let built_in = (3..6).map(|seed| play(&job, Deal::Seeded(seed)));
    assert!(
        results
            .games()
            .eq(built_in.map(|record| (record.score, record.moves)))
    );
    assert!(!Summary::of(&results).unwrap().calibration.is_empty());
}

#[test]
fn a_player_that_chooses_a_full_column_is_an_error() {
    let played = drop7_arena::play(
        &mut |_: &Position| Column::ALL[0],
        Mode::Hardcore.into(),
        1..9,
    );
    assert!(matches!(played, Err(GameError::Move(_))));
}

/// The clock moves only when it is read, so no machine's speed changes this.
#[test]
fn a_timed_game_spends_its_time_and_no_more() {
    static MICROSECONDS: AtomicU64 = AtomicU64::new(0);
    let stopwatch = || Duration::from_micros(MICROSECONDS.fetch_add(100, Relaxed));
    let mut search = Settings::new(Objective::Game);
    search.time = Some(Duration::from_millis(10));
    let mut solver = Solver::with_stopwatch(search, Kernel::best(), 1 << 20, stopwatch);
    let results = drop7_arena::play(&mut solver, Mode::Hardcore.into(), 2..3).unwrap();
    let (_, moves) = results.games().next().unwrap();
    let share = stopwatch().as_secs_f64() / f64::from(moves) / 0.010;
    assert!((0.5..1.1).contains(&share), "{share}");
}

#[test]
fn luck_has_a_mean_of_zero_and_follows_the_score() {
    let player = ArenaJob::new(
        Conditions {
            measures_luck: true,
            ..Mode::Hardcore.into()
        },
        Some(settings(Objective::Game, 1)),
    )
    .unwrap();
    let records: Vec<Record> = (0..150)
        .map(|seed| play(&player, Deal::Seeded(seed)))
        .collect();
    let lucks = || records.iter().map(|record| record.luck.unwrap());
    assert!(lucks().sum::<f64>().abs() < 3.0 * lucks().map(|luck| luck * luck).sum::<f64>().sqrt());
    let (lucky, unlucky): (Vec<&Record>, Vec<&Record>) =
        records.iter().partition(|record| record.luck > Some(0.0));
    let mean = |records: &[&Record]| {
        records.iter().map(|record| record.score).sum::<u64>() / records.len() as u64
    };
    assert!(2 * mean(&lucky) > 3 * mean(&unlucky));
}

#[test]
#[ignore = "reads outside data"]
fn the_scripted_rounds_are_played_to_their_end() {
    let player = ArenaJob::new(Mode::Hardcore.into(), Some(settings(Objective::Game, 1))).unwrap();
    let folder = std::env::var("DROP7_OUTSIDE_DATA").expect("DROP7_OUTSIDE_DATA names the folder");
    for round in 1..=8 {
        let script: Arc<Script> = Arc::new(
            serde_json::from_slice(
                &std::fs::read(format!("{folder}/drop7/rounds/gauntlet-0{round}.json")).unwrap(),
            )
            .unwrap(),
        );
        let first = Game::new(Mode::Hardcore.into(), Deal::Scripted(script.clone()))
            .position()
            .unwrap()
            .disc();
        assert_eq!(first.digit() as usize, script.discs[0].get());
        assert!((25..2000).contains(&play(&player, Deal::Scripted(script)).moves));
    }
}
