use std::sync::Arc;

use drop7_core::arena::{Player, Record};
use drop7_core::search::Objective;
use drop7_core::{Column, Deal, Game, Kernel, Mode, Number, Script};

use crate::{advise, outside, settings};

fn play(player: &Player, deal: Deal) -> Record {
    player.play(&deal, Kernel::best(), &mut || Ok(())).unwrap()
}

fn mean_score(mode: Mode, search: Option<(Objective, u32)>, games: u64) -> f64 {
    let search = search.map(|(objective, depth)| settings(objective, depth, None));
    let player = Player::new(mode.into(), search, false).unwrap();
    (0..games).map(|seed| play(&player, Deal::Seeded(seed)).score as f64).sum::<f64>()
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

#[test]
fn a_seed_deals_the_same_discs_whatever_is_played() {
    let discs = |first: usize| {
        let mut game = Game::new(Mode::Normal.into(), Deal::Seeded(5));
        let columns = Column::ALL.into_iter().cycle().skip(first).take(12);
        columns
            .map(|column| (game.position().unwrap().disc(), game.play(column).unwrap()).0)
            .collect::<Vec<_>>()
    };
    assert_eq!(discs(0), discs(3));
}

/// The arena's player must score just what advice on the visible position alone scores, and
/// two games that look alike must be played alike, whatever is hidden or still to come.
#[test]
fn the_player_sees_no_hidden_number_and_no_future_disc() {
    let search = settings(Objective::Game, 2, None);
    let player = Player::new(Mode::Hardcore.into(), Some(search.clone()), false).unwrap();
    let mut game = Game::new(Mode::Hardcore.into(), Deal::Seeded(9));
    while let Some(position) = game.position() {
        game.play(advise(position, &search).best_column).unwrap();
    }
    let record = play(&player, Deal::Seeded(9));
    assert_eq!((record.score, record.moves), (game.score(), game.moves()));

    let first_forecast = |secret: Number| {
        let discs = [&[Number::ALL[2]][..], &[secret; 9]].concat();
        let script = Script { discs, latent_rows: vec![[secret; 7]; 4], maximum_moves: 10 };
        play(&player, Deal::Scripted(Arc::new(script))).forecasts[0][0]
    };
    assert_eq!(Number::ALL.map(first_forecast), [first_forecast(Number::ALL[0]); 7]);
}

#[test]
fn luck_has_a_mean_of_zero_and_follows_the_score() {
    let player =
        Player::new(Mode::Hardcore.into(), Some(settings(Objective::Game, 1, None)), true).unwrap();
    let records: Vec<Record> = (0..150).map(|seed| play(&player, Deal::Seeded(seed))).collect();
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
    let player =
        Player::new(Mode::Hardcore.into(), Some(settings(Objective::Game, 1, None)), false)
            .unwrap();
    for round in 1..=8 {
        let script: Arc<Script> = Arc::new(
            serde_json::from_str(&outside(&format!("drop7/rounds/gauntlet-0{round}.json")))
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
