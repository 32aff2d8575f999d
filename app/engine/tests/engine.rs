//! The browser's engine, run natively.

use std::path::Path;
use std::time::Duration;

use drop7_core::Kernel;
use drop7_core::search::{Settings, Solver};
use drop7_engine::Engine;
use drop7_session::Session;
use serde_json::{Value, json};

fn engine() -> Engine {
    Engine::new(|_| {})
}

fn call(engine: &mut Engine, route: &str, request: &Value) -> Value {
    engine.call(route, &request.to_string(), &[]).unwrap()
}

#[test]
fn a_race_that_is_passed_through_the_page_gives_a_solvers_digits() {
    let inputs = json!([{"board": "..3..../..75.../..7*6../.62X*6./**XXX*3"}, {"clock": {"level": 1, "drops_left": 1}}, {"disc": "3"}]);
    let session = json!({"mode": "hardcore", "seed": null, "inputs": inputs});
    let mut lead = engine();
    let mut helper = engine();
    let begun = call(
        &mut lead,
        "solve",
        &json!({"session": session, "longer": false}),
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
    let mut solver = Solver::with_stopwatch(Settings::default(), Kernel::best(), 1 << 24, || {
        Duration::ZERO
    });
    assert_eq!(reply["advice"], json!(solver.advise(&position).unwrap()));
    assert!(reply["advice"]["rollouts"].as_u64() > Some(0));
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

/// Adds every file under `path`, in order. Git may have changed its line ends.
fn add_files(path: &Path, sum: &mut crc32fast::Hasher) {
    if path.is_dir() {
        let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut paths =
            Vec::from_iter(entries.filter(|path| path.extension().is_some() || path.is_dir()));
        paths.sort();
        paths.iter().for_each(|path| add_files(path, sum));
    } else {
        let mut bytes = std::fs::read(path).unwrap();
        bytes.retain(|&byte| byte != b'\r');
        sum.update(&bytes);
    }
}

/// `app/engine/build` runs this with `DROP7_ENGINE_BUILT` set, to record what it built from.
#[test]
fn the_committed_module_is_built_from_these_sources() {
    const SOURCES: [&str; 19] = [
        "app/engine/src",
        "app/session/data",
        "app/session/src",
        "app/session/src",
        "core/data",
        "core/src",
        "arena/src",
        "jobs/benchmark/src",
        "jobs/data",
        "jobs/planner/src",
        "jobs/tiles/src",
        "jobs/trainer/src",
        "jobs/src",
        "libs/learning/src",
        "libs/picture/src",
        "libs/text/src",
        "proto/drop7",
        "puzzles/networks",
        "puzzles/src/tiles",
    ];
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut sum = crc32fast::Hasher::new();
    SOURCES
        .iter()
        .for_each(|folder| add_files(&root.join(folder), &mut sum));
    let sum = format!("{:08x}", sum.finalize());
    let record = root.join("app/web/wasm/sources.crc");
    if std::env::var_os("DROP7_ENGINE_BUILT").is_some() {
        std::fs::write(&record, &sum).unwrap();
    }
    assert_eq!(
        std::fs::read_to_string(record).unwrap(),
        sum,
        "the browser's engine is stale: run app/engine/build"
    );
}
