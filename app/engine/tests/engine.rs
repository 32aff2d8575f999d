//! The browser's engine, run natively.

use std::path::Path;
use std::time::Duration;

use drop7_core::Kernel;
use drop7_core::search::{Objective, Settings, Solver};
use drop7_engine::Engine;
use drop7_session::{ServerFlags, Session};
use serde_json::{Value, json};

fn engine() -> Engine {
    Engine::new(|_| {})
}

fn call(engine: &mut Engine, route: &str, request: &Value) -> Value {
    engine.call(route, &request.to_string(), &[]).unwrap()
}

/// Checks that a search which is passed through the page gives a solver's digits.
fn advise_through_the_page(settings: Settings) -> Value {
    let inputs = json!([{"board": "..3..../..75.../..7*6../.62X*6./**XXX*3"}, {"clock": {"level": 1, "drops_left": 1}}, {"disc": "3"}]);
    let session = json!({"mode": "hardcore", "seed": null, "inputs": inputs});
    let mut lead = engine();
    let mut helper = engine();
    let begun = call(
        &mut lead,
        "solve",
        &json!({"session": session, "longer": false, "flags": ServerFlags::from(&settings)}),
    );
    call(&mut helper, "job", &begun["job"]);
    let mut results = Vec::new();
    let reply = loop {
        let next = call(
            &mut lead,
            "advance",
            &json!({"search": begun["search"], "results": results, "room": 5}),
        );
        if next["reply"]["done"] == true {
            break next["reply"].clone();
        }
        let tasks = next["tasks"].as_array().unwrap().iter().rev();
        results = tasks.map(|task| call(&mut helper, "task", task)).collect();
    };
    let position = serde_json::from_value::<Session>(session)
        .unwrap()
        .position()
        .unwrap();
    let mut solver = Solver::with_stopwatch(settings, Kernel::best(), 1 << 24, || Duration::ZERO);
    assert_eq!(reply["advice"], json!(solver.advise(&position).unwrap()));
    reply["advice"].clone()
}

#[test]
fn a_race_that_is_passed_through_the_page_gives_a_solvers_digits() {
    assert!(advise_through_the_page(Settings::default())["rollouts"].as_u64() > Some(0));
}

#[test]
fn the_browser_searches_with_the_servers_flags() {
    let mut settings = Settings::new(Objective::Points);
    settings.depth = Some(3);
    let advice = advise_through_the_page(settings);
    assert!(advice["objective"] == "points" && advice["depth"] == 3);
}

#[test]
fn a_slip_from_the_plan_gets_a_new_one() {
    let mut engine = engine();
    let game = |inputs: Value| json!({"session": {"mode": "sequence", "seed": 0, "real_deal": true, "inputs": inputs}});
    let best = call(&mut engine, "plan", &game(json!([])));
    let slip = best["column"].as_u64().unwrap() % 7 + 1;
    let new = call(&mut engine, "plan", &game(json!([{"column": slip}])));
    let scores = 3_000_000..best["score"].as_u64().unwrap();
    assert!(scores.contains(&new["score"].as_u64().unwrap()), "{new}");
}

/// The names and kinds of a value's fields, without their values.
fn shape(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .iter()
            .map(|(name, own)| (name.clone(), shape(own)))
            .collect(),
        Value::Array(items) => items.iter().take(1).map(shape).collect(),
        Value::Null => Value::Null,
        Value::Bool(_) => "boolean".into(),
        Value::Number(_) => "number".into(),
        Value::String(_) => "text".into(),
    }
}

/// The signature, and what each route takes and gives.
fn interface() -> Value {
    let mut engine = engine();
    let mut routes = json!({});
    let mut ask = |route: &str, request: Value| {
        let reply = call(&mut engine, route, &request);
        routes[route] = json!({ "takes": shape(&request), "gives": shape(&reply) });
        reply
    };
    let played = json!({"mode": "hardcore", "seed": 1, "inputs": [{"column": 1}]});
    let followed = json!({"mode": "hardcore", "seed": null, "inputs": []});
    let planned = json!({"mode": "sequence", "seed": 0, "real_deal": true, "inputs": []});
    let flags = json!({"objective": "points", "depth": 2, "time": null, "budget_doublings": 255});
    let picture =
        data_encoding::BASE64.encode(include_bytes!("../../session/tests/pictures/day.jpg"));

    let about = ask("about", Value::Null);
    ask(
        "step",
        json!({"sitting": played, "input": {"column": 2}, "pictured_mode": null}),
    );
    ask("moves", played.clone());
    ask(
        "review",
        json!({"session": played, "from": 0, "count": 1, "flags": flags}),
    );
    ask("plan", json!({"session": planned, "flags": flags}));
    ask(
        "coach",
        json!({"compare": {"session": played, "columns": [1, 2]}}),
    );
    ask("brickpop", json!({"picture": picture}));
    let shown = ask(
        "read",
        json!({"picture": picture, "examples": [], "thumbnails": false}),
    );
    ask(
        "follow",
        json!({"session": followed, "source": "window", "follower": null, "shown": shown, "milliseconds": 0, "advised": 1}),
    );
    let begun = ask(
        "solve",
        json!({"session": played, "longer": false, "flags": flags}),
    );
    let next = ask(
        "advance",
        json!({"search": begun["search"], "results": [], "room": 1}),
    );
    ask("job", begun["job"].clone());
    ask("task", next["tasks"][0].clone());
    json!({ "signature": about["signature"], "routes": routes })
}

/// `app/engine/build` runs this with `DROP7_ENGINE_BUILT` set, to record the interface that it built.
#[test]
fn the_committed_module_has_this_signature_and_interface() {
    let record = Path::new(env!("CARGO_MANIFEST_DIR")).join("interface.json");
    let interface = interface();
    if std::env::var_os("DROP7_ENGINE_BUILT").is_some() {
        std::fs::write(&record, format!("{interface:#}\n")).unwrap();
    }
    let committed: Value = serde_json::from_slice(&std::fs::read(record).unwrap()).unwrap();
    assert_eq!(
        committed, interface,
        "the browser's engine is stale: run app/engine/build"
    );
}
