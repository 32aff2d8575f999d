//! What users have stored must keep opening. Add samples here; never change one.

use drop7_session::Session;

use crate::harness::Home;

fn home_with_samples() -> Home {
    let home = Home::new();
    for sample in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats"))
        .unwrap()
        .map(Result::unwrap)
    {
        std::fs::copy(
            sample.path(),
            home.path(sample.file_name().to_str().unwrap()),
        )
        .unwrap();
    }
    home
}

#[test]
fn version_1_settings_open() {
    let home = home_with_samples();
    assert_eq!(home.json("pair")["code"], "E3VN-K9HR-02XJ-FV9G-SVDD-CWTX");
    let worker = home.worker("");
    home.json(&format!("status --worker {}", worker.address));
    let remembered = std::fs::read_to_string(home.path("workers.json")).unwrap();
    assert!(remembered.contains("attic") && remembered.contains(&worker.address));
}

#[test]
fn version_1_games_open() {
    let home = home_with_samples();
    let view = load_session(&home, "sitting.json").view().unwrap();
    assert_eq!(
        (view.score, view.clock.level(), view.disc),
        (7007, 4, "gray".parse().ok())
    );
    assert!(
        home.run("samegame compare --boards 1 --depth 1 --csv --saved samegame.json")
            .out
            .contains("saved: hinted,1,18.0")
    );
    assert_eq!(home.json("arena --merge arena.json")["mean"], 200_000.0);
}

#[test]
fn version_2_games_open() {
    let home = home_with_samples();
    let view = load_session(&home, "session-2.json").view().unwrap();
    assert_eq!(
        (view.moves, &*view.grid.digits()),
        (1, "0000000000000000000000000000500000040000005074247")
    );
    assert_eq!(
        home.json("arena --merge arena-2.json")["comparison"]["difference"]["mean"],
        17_000.0
    );
}

#[test]
fn a_version_3_game_and_a_version_1_plan_open() {
    let home = home_with_samples();
    let session = load_session(&home, "session-3.json");
    assert!(session.has_real_deal());
    assert_eq!(session.view().unwrap().score, 21);
    let plan = home.json("plan --after 1 --from plan.json --effort 1 --save plan.json");
    assert!(plan["score"].as_u64() >= Some(2_747_910));
}

#[test]
fn a_version_4_game_opens_with_its_uncertain_move() {
    let moves = &home_with_samples().json("review session-4.json --depth 1")["moves"];
    assert!(moves[0]["uncertain"] == true && moves[1]["uncertain"] == false);
}

#[test]
fn a_version_5_game_and_a_version_1_library_open() {
    let home = home_with_samples();
    let game = load_session(&home, "session-5.json");
    assert!(game.is_mode_assumed() && game.view().unwrap().level_drops() == 4);
    let games = &home.json("review library.json --depth 1")["games"];
    assert!(games[0]["moves"][0]["by"] == "autoplay" && games[1]["rated_moves"] == 3);
}

#[test]
fn the_largest_seed_opens_as_a_number_and_as_text() {
    let home = Home::new();
    for (version, seed) in [
        (4, "18446744073709551615"),
        (5, r#""18446744073709551615""#),
    ] {
        let saved = format!(
            r#"{{"version": {version}, "mode": "hardcore", "seed": {seed}, "inputs": []}}"#
        );
        std::fs::write(home.path("game.json"), saved).unwrap();
        assert_eq!(load_session(&home, "game.json").seed(), Some(u64::MAX));
    }
}

#[test]
fn a_later_version_is_refused_by_name() {
    let home = Home::new();
    std::fs::write(home.path("arena.json"), r#"{"version": 3}"#).unwrap();
    home.run("arena --merge arena.json")
        .assert_fails(2, "format version 3");
}

fn network_file(version: u32, body: &[u8]) -> Vec<u8> {
    [
        b"drop7net",
        &version.to_le_bytes()[..],
        &crc32fast::hash(body).to_le_bytes(),
        body,
    ]
    .concat()
}

/// With every weight zero, a network expects half its ceiling of every board.
#[test]
fn a_version_1_network_and_checkpoint_open() {
    let home = Home::new();
    let mut body = [0_u32, 2000, 3000].map(u32::to_le_bytes).concat();
    body.resize(3_598_592 - 16, 0);
    std::fs::write(home.path("old.d7n"), network_file(1, &body)).unwrap();
    assert_eq!(
        home.json("solve XXXXXXX --disc 4 --depth 1 --network old.d7n")["columns"][0]["value"],
        3000.0
    );

    let plan = r#"{"mode":"hardcore","moves":5,"rate":0.006,"round_games":128,"seed":1}"#;
    let progress = r#"{"moves":5,"games":1,"steps":0,"curve":[{"moves":5,"games":1,"mean_score":77.0,"error":0.0}]}"#;
    let mut checkpoint =
        format!("drop7 checkpoint 1\n{{\"plan\":{plan},\"progress\":{progress}}}\n").into_bytes();
    checkpoint.resize(checkpoint.len() + 3 * 7_196_992, 0);
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    std::fs::write(home.path("network.d7n.checkpoint"), checkpoint).unwrap();
    let ran = home.run("train --moves 5");
    assert!(
        ran.out.contains(" 77 ") && ran.out.contains("Finished"),
        "{}",
        ran.err
    );
}

/// The weights of feature set 2, with layers of 128, 64 and 32.
const EMBEDDING: usize = 35_984 * 128;
const DENSE: usize = 56 * 64 + 7 * 128 * 64 + 64 * 32 + 3 * 32;

/// Only the output's bias is set, to -1.
#[test]
fn a_version_2_network_and_checkpoint_open() {
    let home = Home::new();
    let mut body = [0_u32, 2000, 1000, 2, 128, 64, 32]
        .map(u32::to_le_bytes)
        .concat();
    body.resize(48 + 2 * (EMBEDDING + DENSE) - 2, 0);
    body.extend((-512_i16).to_le_bytes());
    std::fs::write(home.path("old.d7n"), network_file(2, &body)).unwrap();
    let value =
        &home.json("solve XXXXXXX --disc 4 --depth 1 --network old.d7n")["columns"][0]["value"];
    assert_eq!(
        value.as_f64().unwrap().round(),
        (2000.0 / (1.0 + std::f64::consts::E)).round()
    );

    let plan = r#"{"mode":"hardcore","moves":5,"rate":0.006,"round_games":128,"seed":1,"draws":3}"#;
    let header = format!(
        r#"{{"plan":{plan},"progress":{{"moves":5,"games":9,"steps":0,"curve":[]}},"network":{{"features":2,"units":[128,64,32],"ceiling":2000}}}}"#
    );
    let mut checkpoint = format!("drop7 checkpoint 2\n{header}\n").into_bytes();
    checkpoint.resize(checkpoint.len() + 4 * (2 * EMBEDDING + 3 * DENSE), 0);
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    std::fs::write(home.path("network.d7n.checkpoint"), checkpoint).unwrap();
    assert_eq!(home.json("train --moves 5 --draws 3")["games"], 9);
}

/// Weights from -256 to 255, with which every feature and layer counts.
fn scrambled(count: usize) -> impl Iterator<Item = i16> {
    (0..count as u32).map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 23) as i16 - 256)
}

/// The columns' values on one board, by a network file that holds `words`.
fn network_values(version: u32, shape: [u32; 4], words: impl Iterator<Item = i16>) -> [u32; 7] {
    let home = Home::new();
    let header = [0, 1 << 20, 1000].into_iter().chain(shape).chain([0; 5]);
    let mut body = Vec::from_iter(header.flat_map(u32::to_le_bytes));
    body.extend(words.flat_map(i16::to_le_bytes));
    std::fs::write(home.path("old.d7n"), network_file(version, &body)).unwrap();
    let advice =
        home.json("solve ..1*1../.61**../563XX*X/XXXXXXX --disc 3 --depth 1 --network old.d7n");
    std::array::from_fn(|x| advice["columns"][x]["value"].as_f64().unwrap().round() as u32)
}

#[test]
fn a_version_1_or_2_network_gives_the_values_that_it_always_has() {
    // Their embeddings are rounded to bytes as they are read, which moves a value a little.
    let assert_near = |values: [u32; 7], first: [u32; 7]| {
        let is_near = |(now, first): (&u32, u32)| now.abs_diff(first) < first / 200;
        assert!(values.iter().zip(first).all(is_near), "{values:?}");
    };
    assert_near(
        network_values(1, [0; 4], scrambled(1_799_264)),
        [
            798_611, 799_759, 798_027, 798_275, 799_122, 799_006, 797_717,
        ],
    );
    assert_near(
        network_values(2, [2, 128, 64, 32], scrambled(EMBEDDING + DENSE)),
        [
            427_718, 421_927, 434_579, 424_504, 432_992, 423_244, 426_177,
        ],
    );
}

#[test]
fn a_version_3_network_gives_the_values_that_it_always_has() {
    const GRAY_CHANCES: usize = 65 * 64;
    const CHAINS: usize = 1696 * 64 + 4 * 32;
    let values = |features: u32, dense: usize| {
        let steps = [2; 128].into_iter();
        let embedding = scrambled(EMBEDDING / 2).map(|word| word * 127);
        let words = steps.chain(embedding).chain(scrambled(dense));
        network_values(3, [features, 128, 64, 32], words)
    };
    assert_eq!(
        values(3, DENSE + GRAY_CHANCES),
        [
            405_808, 404_083, 406_909, 406_510, 404_955, 404_011, 406_343
        ]
    );
    assert_eq!(
        values(4, DENSE + GRAY_CHANCES + CHAINS),
        [
            398_626, 413_943, 402_142, 399_093, 397_408, 401_604, 401_009
        ]
    );
}

/// Only the average's output bias is set, to -1, and the network that a run writes is the average.
#[test]
fn a_version_3_checkpoint_opens() {
    let home = Home::new();
    let plan = r#"{"mode":"hardcore","moves":5,"rate":0.006,"round_games":128,"seed":1,"draws":7,"budget":16}"#;
    let header = format!(
        r#"{{"plan":{plan},"progress":{{"moves":5,"games":9,"steps":0,"curve":[]}},"network":{{"features":2,"units":[128,64,32],"ceiling":2000}}}}"#
    );
    let mut checkpoint = format!("drop7 checkpoint 3\n{header}\n").into_bytes();
    checkpoint.resize(checkpoint.len() + 4 * (3 * EMBEDDING + 4 * DENSE - 32), 0);
    checkpoint.extend((-1_f32).to_le_bytes().into_iter().chain([0; 4 * 31]));
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    std::fs::write(home.path("network.d7n.checkpoint"), checkpoint).unwrap();
    assert_eq!(home.json("train --moves 5 --budget 16")["games"], 9);
    home.run("train --moves 5").assert_fails(2, "--budget 16");
    home.json("train --time 0s --from network.d7n.checkpoint --out next.d7n");
    for network in ["network.d7n", "next.d7n"] {
        let advice = home.json(&format!(
            "solve XXXXXXX --disc 4 --depth 1 --network {network}"
        ));
        let value = advice["columns"][0]["value"].as_f64().unwrap();
        assert_eq!(
            value.round(),
            (2000.0 / (1.0 + std::f64::consts::E)).round()
        );
    }
}

#[test]
fn a_version_4_checkpoint_opens_with_its_waiting_sample() {
    let home = Home::new();
    let plan = r#"{"mode":"hardcore","moves":5,"rate":0.006,"round_games":128,"seed":1,"draws":7,"budget":null}"#;
    let unfinished = r#"{"interval":{"games":1,"score":7,"steps":0,"squared_error":0.0},"samples":1,"network_bytes":0}"#;
    let header = format!(
        r#"{{"plan":{plan},"progress":{{"moves":5,"games":9,"steps":0,"curve":[]}},"network":{{"features":2,"units":[128,64,32],"ceiling":2000}},"unfinished":{unfinished}}}"#
    );
    let mut checkpoint = format!("drop7 checkpoint 4\n{header}\n").into_bytes();
    checkpoint.resize(checkpoint.len() + 4 * (3 * EMBEDDING + 4 * DENSE), 0);
    let one_gray = [0_u64, 0, 0, 1].map(u64::to_le_bytes).concat();
    let sample = [
        one_gray,
        [1, 5, 900_f32.to_bits()].map(u32::to_le_bytes).concat(),
    ]
    .concat();
    checkpoint.extend(&sample);
    checkpoint.extend(crc32fast::hash(&checkpoint).to_le_bytes());
    std::fs::write(home.path("network.d7n.checkpoint"), checkpoint).unwrap();
    assert_eq!(home.json("train --moves 5")["games"], 9);
    let again = std::fs::read(home.path("network.d7n.checkpoint")).unwrap();
    assert!(again[..again.len() - 4].ends_with(&sample));
}

#[test]
fn a_damaged_file_cannot_control_the_terminal() {
    let home = Home::new();
    let save =
        r#"{"version": 1, "mode": "normal", "opening": "\u001b[2J", "seed": 1, "inputs": []}"#;
    std::fs::write(home.path("game.json"), save).unwrap();
    home.run("play --save game.json").assert_fails(2, "`?[2J`");
    home.run("play --save game.json --log-json")
        .assert_fails(2, "`?[2J`");
}

#[test]
fn a_named_save_is_not_replaced_by_another_game() {
    home_with_samples()
        .run("play --save sitting.json --seed 5")
        .assert_fails(2, "--new");
}

#[test]
#[cfg(unix)]
fn a_file_is_written_through_a_link() {
    let home = home_with_samples();
    std::fs::write(home.path("old.svg"), "<svg xmlns").unwrap();
    std::os::unix::fs::symlink("old.svg", home.path("link")).unwrap();
    home.json("solve BOARD --disc 4 --depth 1 --svg link");
    assert!(
        std::fs::read_to_string(home.path("old.svg"))
            .unwrap()
            .ends_with("</svg>\n")
    );
}

fn load_session(home: &Home, name: &str) -> Session {
    drop7_storage::read_json(&home.path(name), usize::MAX / 2).unwrap()
}

#[test]
fn a_file_of_another_kind_is_called_that_whatever_its_version() {
    let home = home_with_samples();
    std::fs::write(home.path("tiles.txt"), "aabb").unwrap();
    for line in [
        "plan --effort 1 --save session-4.json",
        "plan --effort 1 --save arena-2.json",
        "plan --effort 1 --from session-4.json",
        "samegame solve tiles.txt --save session-4.json",
        "samegame play --save session-4.json",
        "arena --games 1 --save session-4.json",
        "arena --merge session-4.json",
    ] {
        let ran = home.run(line);
        assert!(
            ran.code == Some(2) && !ran.err.contains("update"),
            "{line}: {}",
            ran.err
        );
    }
}
