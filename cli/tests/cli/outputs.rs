//! Programs read these outputs, so a released field keeps its name and kind. Add samples; never
//! change one.

use serde_json::Value;

use crate::harness::{Home, feed};
use crate::serve::{SESSION, post, serve};

/// The paths of the sample's fields that `output` lacks, or has with another kind.
fn losses(sample: &Value, output: Option<&Value>, path: &str) -> Vec<String> {
    match (sample, output) {
        (Value::Object(fields), Some(Value::Object(own))) => fields
            .iter()
            .flat_map(|(name, field)| losses(field, own.get(name), &format!("{path}.{name}")))
            .collect(),
        (Value::Array(items), Some(Value::Array(own))) => items
            .iter()
            .take(1)
            .flat_map(|item| losses(item, own.first(), &format!("{path}[0]")))
            .collect(),
        (_, Some(own)) if std::mem::discriminant(sample) == std::mem::discriminant(own) => vec![],
        _ => vec![path.into()],
    }
}

#[track_caller]
fn assert_keeps(name: &str, output: &Value) {
    let path = format!("{}/tests/outputs/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let sample = std::fs::read(&path).unwrap_or_else(|_| panic!("write {path}:\n{output}\n"));
    let losses = losses(
        &serde_json::from_slice(&sample).unwrap(),
        Some(output),
        name,
    );
    assert!(losses.is_empty(), "{losses:?} in {output}");
}

#[test]
fn a_lost_field_and_a_changed_kind_are_both_noticed() {
    let sample = serde_json::json!({"kept": 1, "lost": 1, "list": [{"changed": 1}]});
    let output = serde_json::json!({"kept": 2, "new": 1, "list": [{"changed": "1"}]});
    assert_eq!(
        losses(&sample, Some(&output), ""),
        [".list[0].changed", ".lost"]
    );
}

#[test]
fn every_command_keeps_its_json_fields() {
    let home = Home::new();
    let worker = home.worker("--name attic");
    for (name, line, input) in [
        ("solve", "solve BOARD --disc 4 --depth 2", ""),
        ("status", &format!("status --worker {}", worker.address), ""),
        (
            "arena",
            "arena --games 3 --depth 1 --luck --versus --random",
            "",
        ),
        ("samegame-solve", "samegame solve -", "aabb"),
        ("samegame-hint", "samegame hint -", "aabb"),
        ("brickpop-solve", "brickpop solve -", "RRGG"),
        ("crunch-cost", "crunch cost - --sequence rg", "Prg"),
        (
            "crunch-generate",
            "crunch generate --shape 7 --length 2",
            "",
        ),
        ("train", "train --moves 1 --round-games 2", ""),
        ("pair", "pair", ""),
        ("plan", "plan --effort 1", ""),
        (
            "review",
            "review - --depth 1",
            include_str!("../formats/session-3.json"),
        ),
    ] {
        assert_keeps(
            name,
            &feed(&mut home.command(&format!("{line} --json")), input).json(),
        );
    }
}

#[test]
fn a_batch_keeps_its_json_fields() {
    let line = r#"{"board": "XXXXXXX", "disc": 4, "column": 2}"#;
    let answer = feed(&mut Home::new().command("solve --batch - --depth 1"), line);
    assert_keeps("batch", &answer.json());
}

#[test]
fn every_route_keeps_its_json_fields() {
    let (_server, address) = serve(&Home::new(), "--depth 1 --time 50ms");
    let played = SESSION.replace("[]", r#"[{"column": 4}]"#);
    let step = format!(r#"{{"sitting": {played}, "input": {{"column": 4}}}}"#);
    let real = include_str!("../formats/session-3.json");
    let picture = data_encoding::BASE64.encode(include_bytes!(
        "../../../app/session/tests/pictures/day.jpg"
    ));
    let picture = format!(r#"{{"picture": "{picture}", "thumbnails": true}}"#);
    for (name, request) in [
        ("api-step", post("step", "Host: localhost", &step)),
        ("api-solve", post("solve", "Host: localhost", &played)),
        ("api-review", post("review", "Host: localhost", real)),
        ("api-moves", post("moves", "Host: localhost", &played)),
        ("api-plan", post("plan", "Host: localhost", real)),
        ("api-read", post("read", "Host: localhost", &picture)),
        (
            "api-cluster",
            "GET /api/cluster HTTP/1.0\r\nHost: localhost\r\n\r\n".into(),
        ),
    ] {
        let response = crate::harness::http(&address, &request);
        assert_keeps(
            name,
            &serde_json::from_str(response.lines().last().unwrap()).unwrap(),
        );
    }
}
