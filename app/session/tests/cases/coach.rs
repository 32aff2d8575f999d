//! Verdicts, drills and their schedule, as the page asks for them.

use std::collections::{HashMap, HashSet};

use drop7_core::search::{Budget, Settings, solve};
use drop7_session::{CoachRequest, Session, puzzles};
use serde_json::{Value, from_value, json};

const MINUTE: u64 = 60_000;
const DAY: u64 = 24 * 60 * MINUTE;

fn try_asking(request: Value) -> Result<Value, String> {
    let request = from_value::<CoachRequest>(request).map_err(|error| error.to_string())?;
    request.answer(None).map_err(|error| error.to_string())
}

fn ask(request: Value) -> Value {
    try_asking(request).unwrap()
}

/// A 3 in column 2 bursts three discs.
fn drill(drops_left: u32, share_lost: f64) -> Value {
    json!({
        "grid": "3.3..../XXXXXXX", "disc": "3", "level": 1, "drops_left": drops_left, "mode": "hardcore",
        "played": 7, "answers": [2], "share_lost": share_lost, "points_lost": (1e5 * share_lost) as u32,
        "pattern": "missed_burst",
    })
}

fn attempt(drill: &Value, column: Option<u32>, card: &Value, has_missed: bool) -> Value {
    ask(
        json!({ "try": { "drill": drill, "column": column, "card": card, "has_missed": has_missed, "now": 0 } }),
    )
}

fn next_drill(mistakes: &[Value], cards: Value, now: u64) -> Value {
    ask(
        json!({ "next_drill": { "mistakes": mistakes, "cards": cards, "now": now, "difficulty": "easy" } }),
    )
}

fn advice_at(session: &Value) -> Value {
    let mut settings = Settings::default();
    settings.budget = Budget::from_doublings(6);
    let position = from_value::<Session>(session.clone())
        .unwrap()
        .position()
        .unwrap();
    json!(solve(&position, &settings).unwrap())
}

#[test]
fn a_drill_comes_back_at_growing_intervals_until_it_is_solved() {
    let drill = &drill(3, 0.1);
    let mut card = attempt(drill, Some(7), &Value::Null, false)["card"].take();
    let mut dues = vec![card["due"].as_u64()];
    for _ in 0..3 {
        card = attempt(drill, Some(2), &card, false)["card"].take();
        dues.push(card["due"].as_u64());
    }
    assert_eq!(dues, [Some(10 * MINUTE), Some(DAY), Some(4 * DAY), None]);

    let nearly = &json!({ "streak": 2, "due": 0 });
    for (column, has_missed) in [(Some(2), true), (None, false)] {
        assert_eq!(
            attempt(drill, column, nearly, has_missed)["card"]["streak"],
            0
        );
    }
}

#[test]
fn a_wrong_try_drops_where_it_was_tried_and_marks_nothing_that_the_answer_bursts() {
    let wrong = attempt(&drill(3, 0.1), Some(6), &Value::Null, false);
    assert!(wrong["is_right"] == false && wrong["lines"].is_null());
    assert_eq!(wrong["steps"][0]["cell"], 40);
    let marks = wrong["reason"]["fates"].as_array().unwrap();
    assert!(marks.iter().all(|fate| fate["disc"] != "3"), "{wrong}");

    let right = attempt(&drill(3, 0.1), Some(2), &Value::Null, false);
    assert!(right["lines"][0]["column"] == 2 && right["lines"][1]["column"] == 7);
}

#[test]
fn mistakes_come_worst_first_and_once_each_and_then_puzzles() {
    let mistakes = &[drill(1, 0.02), drill(2, 0.3), drill(2, 0.3)];
    let first = next_drill(mistakes, json!({}), 0);
    assert!(first["next"]["drill"]["drops_left"] == 2 && first["due"] == 2);

    let mut cards = json!({ first["next"]["key"].as_str().unwrap(): { "streak": 0, "due": 5 } });
    let second = next_drill(mistakes, cards.clone(), 0);
    assert!(second["next"]["drill"]["drops_left"] == 1 && second["next_due"] == 5);

    cards[second["next"]["key"].as_str().unwrap()] = json!({ "streak": 3, "due": null });
    assert_eq!(
        next_drill(mistakes, cards.clone(), 0)["next"]["drill"]["difficulty"],
        "easy"
    );
    assert_eq!(next_drill(mistakes, cards, 5)["next"], first["next"]);
}

#[test]
fn a_drill_that_breaks_the_rules_is_refused() {
    for (field, value, cause) in [
        ("answers", json!([]), "no answer"),
        ("drops_left", json!(9), "drops"),
        ("grid", json!("X....../".repeat(6) + "XXXXXXX"), "full"),
    ] {
        let mut drill = drill(3, 0.1);
        drill[field] = value;
        let request =
            json!({ "try": { "drill": drill, "column": 1, "has_missed": false, "now": 0 } });
        assert!(try_asking(request).unwrap_err().contains(cause), "{field}");
    }
}

#[test]
fn the_coach_is_silent_on_the_best_column_and_gives_a_blunder_its_drill() {
    let board = "X....../X....../X....../X....../X....../XXXXXXX";
    let inputs =
        json!([{ "board": board }, { "clock": { "level": 1, "drops_left": 1 } }, { "disc": "5" }]);
    let session = json!({ "mode": "hardcore", "inputs": inputs });
    let advice = advice_at(&session);
    let judge = |column: &Value| {
        ask(json!({ "judge": { "session": session, "advice": advice, "column": column } }))
    };
    assert!(judge(&advice["best_column"]).is_null());
    let verdict = judge(&json!(1));
    assert!(verdict["grade"] == "blunder" && verdict["lines"][1]["is_lost"] == true);
    assert_eq!(verdict["drill"]["answers"][0], advice["best_column"]);
}

#[test]
fn findings_keep_the_worst_drills_and_the_cost_of_every_error() {
    let mut errors = Vec::from_iter((1..=10).map(|size| drill(3, 0.01 * f64::from(size))));
    errors[9]["pattern"] = Value::Null;
    let findings =
        ask(json!({ "findings": { "mode": "hardcore", "shares": [0.1], "errors": errors } }));
    let drills = findings["drills"].as_array().unwrap();
    assert!(drills.len() == 8 && drills[0]["share_lost"] == 0.1 && findings["rated_moves"] == 1);

    let costs = ask(json!({ "costs": findings["costs"] }));
    assert!(costs[0]["name"] == "A missed burst" && costs[0]["errors"] == 9);
    assert!((costs[0]["part"].as_f64().unwrap() - 45.0 / 55.0).abs() < 1e-9);
}

#[test]
fn a_thousand_different_puzzles_cover_every_pattern_and_difficulty() {
    let mut counts = HashMap::<_, usize>::new();
    let mut boards = HashSet::new();
    for puzzle in puzzles() {
        let fields = json!(puzzle);
        *counts
            .entry(json!(puzzle.category()).to_string())
            .or_default() += 1;
        boards.insert(fields["grid"].to_string());
        assert!(
            fields["answers"].as_array().unwrap().len() == 1
                && fields["answers"][0] != fields["played"]
        );
    }
    assert!(boards.len() >= 1000);
    assert!(
        counts.len() == 15 && counts.values().all(|&count| count >= 30),
        "{counts:?}"
    );
}

#[test]
fn a_brief_search_finds_nearly_every_puzzles_answer() {
    let is_found = |puzzle: &Value| {
        let clock = json!({ "level": puzzle["level"], "drops_left": puzzle["drops_left"] });
        let inputs =
            json!([{ "board": puzzle["grid"] }, { "clock": clock }, { "disc": puzzle["disc"] }]);
        advice_at(&json!({ "mode": "hardcore", "inputs": inputs }))["best_column"]
            == puzzle["answers"][0]
    };
    let sample = puzzles().iter().take(100).map(|puzzle| json!(puzzle));
    assert!(sample.filter(is_found).count() >= 95);
}
