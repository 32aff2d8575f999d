//! What comes with advice.

use drop7_core::network::Network;
use drop7_core::search::{Budget, Settings, solve};
use drop7_core::{Board, Clock, Disc, Mode, Position};
use drop7_session::{advice_reply, explain};
use serde_json::{from_value, json};

/// It expects as much of every board, so it plays for the points at hand.
fn with_blank_network() -> Settings {
    let (shape, _) = Network::embedded(Mode::Hardcore).weights();
    let mut settings = Settings::default();
    settings.network = Some(Network::new(Mode::Hardcore, shape, 2000, |_| {}));
    settings.budget = Budget::from_doublings(6);
    settings
}

fn position(board: Board, disc: Disc, drops_left: u32) -> Position {
    let clock = Clock::new(Mode::Hardcore, 1, Some(drops_left)).unwrap();
    Position::new(board, disc, clock, Mode::Hardcore.into()).unwrap()
}

#[test]
fn the_replies_and_the_reason_come_from_the_searchs_own_network() {
    let settings = with_blank_network();
    let board = "..55.../.1*266./*XXX***/XXXXXXX".parse().unwrap();
    let now = position(board, "4".parse().unwrap(), 5);
    let advice = solve(&now, &settings).unwrap();
    let next = &advice_reply(&now, &settings, &advice, true)["next"];
    for reply in next["replies"].as_array().unwrap() {
        let board = from_value(next["grid"].clone()).unwrap();
        let later = position(board, from_value(reply["disc"].clone()).unwrap(), 4);
        assert_eq!(
            reply["column"],
            json!(solve(&later, &settings).unwrap().best_column)
        );
    }
    let differs = now.rules().discs().iter().any(|&disc| {
        let now = position(board, disc, 5);
        let advice = solve(&now, &settings).unwrap();
        explain(&now, &settings, &advice) != explain(&now, &Settings::default(), &advice)
    });
    assert!(differs);
}

#[test]
fn a_reply_is_what_a_smaller_search_would_advise_there() {
    let mut by_depth = Settings::default();
    by_depth.depth = Some(1);
    let mut by_budget = Settings::default();
    by_budget.budget = Budget::from_doublings(1);
    let board = "..3..../..75.../..7*6../.62X*6./**XXX*3".parse().unwrap();
    for (settings, disc) in [(by_depth, "3"), (by_budget, "6")] {
        let now = position(board, disc.parse().unwrap(), 5);
        let advice = solve(&now, &settings).unwrap();
        let next = &advice_reply(&now, &settings, &advice, true)["next"];
        let board = from_value(next["grid"].clone()).unwrap();
        for reply in next["replies"].as_array().unwrap() {
            let later = position(board, from_value(reply["disc"].clone()).unwrap(), 4);
            let column = solve(&later, &settings).unwrap().best_column;
            assert_eq!(reply["column"], json!(column));
        }
    }
}
