use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::harness::{Home, Running, http, wait_until};

const PICTURE: &[u8] = include_bytes!("../../../app/session/tests/pictures/day.jpg");
pub(crate) const SESSION: &str = r#"{"mode": "hardcore", "seed": 1, "inputs": []}"#;

pub(crate) fn serve(home: &Home, flags: &str) -> (Running, String) {
    let server = home.spawn(&format!(
        "serve --local --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0 {flags}"
    ));
    let address = server.log("serving")["page"].as_str().unwrap().to_owned();
    (server, address)
}

pub(crate) fn post(route: &str, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "POST /api/{route} HTTP/1.0\r\n{headers}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
    )
}

fn status(address: &str, request: &str) -> String {
    http(address, request).split(' ').nth(1).unwrap().into()
}

#[test]
fn other_hosts_other_origins_and_large_requests_are_refused() {
    let (_server, address) = serve(&Home::new(), "--depth 1");
    for (headers, expected) in [
        ("Host: localhost:1", "200"),
        ("Host: 127.0.0.1:1\r\nOrigin: http://127.0.0.1:1", "200"),
        ("Host: example.test", "403"),
        ("Host: localhost.example.test", "403"),
        ("Host: localhost:1\r\nOrigin: http://example.test", "403"),
        ("Host: localhost:1\r\nOrigin: null", "403"),
    ] {
        assert_eq!(
            status(&address, &post("solve", headers, SESSION)),
            expected,
            "{headers}"
        );
    }
    assert_eq!(
        status(
            &address,
            &post("solve", "Host: localhost", &" ".repeat((1 << 20) + 1))
        ),
        "413"
    );
    assert_eq!(
        status(
            &address,
            &post(
                "solve",
                "Host: localhost",
                &SESSION.replace("[]", r#"[{"number": 3}]"#)
            )
        ),
        "422"
    );
}

#[test]
fn lan_needs_the_token_that_it_prints_with_a_qr_code() {
    let home = Home::new();
    home.run("serve --listen 0.0.0.0:0")
        .assert_fails(2, "--lan");
    home.run("serve --listen 127.0.0.1:0 --grpc-listen 0.0.0.0:0")
        .assert_fails(2, "--insecure");
    home.run("serve --time 31s").assert_fails(2, "at most 30s");
    let (mut server, address) = serve(&home, "--lan");
    let invitation = server.output_until("token=");
    let token = invitation.trim().rsplit('=').next().unwrap();
    assert!(invitation.contains('▄'));
    let get = |path: &str, header: &str| {
        status(
            &address,
            &format!("GET {path} HTTP/1.0\r\nHost: {address}\r\n{header}\r\n\r\n"),
        )
    };
    assert_eq!(
        [
            get("/", "A: b"),
            get("/?token=0", "A: b"),
            get("/api/cluster", "Cookie: drop7_serve=")
        ],
        ["401"; 3]
    );
    assert_eq!(
        [
            get(&format!("/?token={token}"), "A: b"),
            get("/api/cluster", &format!("Cookie: drop7_serve={token}"))
        ],
        ["200"; 2]
    );
    let answer = http(
        &address,
        &format!("GET /?token={token} HTTP/1.0\r\nHost: attic.local\r\n\r\n"),
    );
    assert!(
        answer.contains("; Max-Age=34560000"),
        "the cookie outlasts the browser"
    );
}

#[test]
fn the_lan_link_lasts_until_it_is_replaced() {
    let home = Home::new();
    std::fs::write(
        home.path("page-link.json"),
        include_str!("../formats/page-link.json"),
    )
    .unwrap();
    let token = |flags| {
        let invitation = serve(&home, flags).0.output_until("token=");
        invitation.trim().rsplit('=').next().unwrap().to_owned()
    };
    assert_eq!(token("--lan"), "00112233445566778899aabbccddeeff");
    let new = token("--lan --new-link");
    assert_ne!(new, "00112233445566778899aabbccddeeff");
    assert_eq!(token("--lan"), new);
}

#[test]
fn searches_are_capped_and_stop_when_their_clients_leave() {
    let (_server, address) = serve(&Home::new(), "--objective points --depth 9");
    let request = post("solve", "Host: localhost", SESSION);
    let clients = [(); 4].map(|()| {
        let mut client = TcpStream::connect(&address).unwrap();
        client.write_all(request.as_bytes()).unwrap();
        // A search that is stopped before its first advice is not logged.
        assert!(
            BufReader::new(&client)
                .lines()
                .any(|line| line.unwrap().contains("advice"))
        );
        client
    });
    assert_eq!(status(&address, &request), "429");
    drop(clients);
    let log = || {
        http(
            &address,
            "GET /api/cluster HTTP/1.0\r\nHost: localhost\r\n\r\n",
        )
    };
    wait_until(|| log().contains("Stopped in"));
    // The server's own time limit would have stopped it at 30 s.
    assert!(!log().contains("Stopped in 30."), "{}", log());
}

#[test]
fn solve_draws_the_board_and_its_values() {
    let home = Home::new();
    let answer = home.json("solve BOARD --disc 4 --depth 1 --svg advice.svg");
    let svg = std::fs::read_to_string(home.path("advice.svg")).unwrap();
    assert!(
        svg.contains(&format!("play column {}", answer["best_column"]))
            && !svg.contains("0.0% risk")
    );
    home.run("solve BOARD --disc 4 --depth 1 --svg missing/advice.svg")
        .assert_fails(1, "cannot write");
}

#[test]
fn clients_that_stall_are_dropped_and_block_nobody() {
    let (_server, address) = serve(&Home::new(), "--depth 1");
    let request = post(
        "step",
        "Host: localhost",
        &format!(r#"{{"sitting": {SESSION}}}"#),
    );
    let stall = |sent: usize| {
        let mut stream = TcpStream::connect(&address).unwrap();
        stream.write_all(&request.as_bytes()[..sent]).unwrap();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        stream
    };
    let stalled = Vec::from_iter(
        [0, 20, request.len() - 1]
            .into_iter()
            .cycle()
            .take(150)
            .map(stall),
    );
    assert_eq!(status(&address, &request), "200");
    for mut stream in stalled {
        let end = std::io::copy(&mut stream, &mut std::io::sink()).map_err(|error| error.kind());
        assert!(
            matches!(end, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)),
            "{end:?}"
        );
    }
}

/// The status and the body of the answer to a picture.
fn advise(address: &str, query: &str, accept: &str, picture: &[u8]) -> (String, String) {
    let mut stream = TcpStream::connect(address).unwrap();
    let length = picture.len();
    write!(stream, "POST /api/advise{query} HTTP/1.0\r\nHost: localhost\r\nAccept: {accept}\r\nContent-Length: {length}\r\n\r\n").unwrap();
    stream.write_all(picture).unwrap();
    let answer = std::io::read_to_string(stream).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().into(), body.into())
}

#[test]
fn a_shortcut_gets_the_commands_advice_on_a_picture_or_a_reason() {
    let home = Home::new();
    std::fs::write(home.path("day.jpg"), PICTURE).unwrap();
    let (_server, address) = serve(&home, "--depth 2");
    for (query, flags) in [
        ("?mode=blitz", "--mode hardcore"),
        ("?mode=Classic&drops_left=4", "--mode normal --drops-left 4"),
        (
            "?mode=normal&level=3&disc=6",
            "--mode normal --level 3 --disc 6",
        ),
        (
            "?disc=gray&gray_chance=1/8",
            "--mode normal --disc gray --gray-chance 0.125",
        ),
    ] {
        let expected = home.json(&format!("solve day.jpg --depth 2 {flags}"));
        let spoken = advise(&address, query, "*/*", PICTURE);
        assert_eq!(
            spoken,
            ("200".into(), format!("Column {}", expected["best_column"]))
        );
        let (_, body) = advise(&address, query, "application/json", PICTURE);
        let reply: serde_json::Value = serde_json::from_str(&body).unwrap();
        assert_eq!(reply["advice"]["columns"], expected["columns"]);
    }
    for (query, picture, reason) in [
        ("?drops_left=9", PICTURE, "from 1 to 5"),
        ("?levle=3", PICTURE, "levle"),
        ("?mode=easy", PICTURE, "the modes are"),
        ("", b"no picture", "damaged"),
    ] {
        let (status, body) = advise(&address, query, "*/*", picture);
        assert!(status == "422" && body.contains(reason), "{status}: {body}");
    }
}

#[test]
fn a_shortcut_waits_for_a_search_that_outlasts_a_clients_deadline() {
    let (_server, address) = serve(&Home::new(), "--time 11s --threads 1");
    let (status, body) = advise(&address, "?mode=hardcore", "*/*", PICTURE);
    assert!(
        status == "200" && body.starts_with("Column"),
        "{status}: {body}"
    );
}

#[test]
fn five_pips_get_the_mode_named_and_the_others_column_if_it_differs() {
    let home = Home::new();
    std::fs::write(home.path("day.jpg"), PICTURE).unwrap();
    let (_server, address) = serve(&home, "--depth 2");
    let mut have_differed = false;
    for disc in 1..=7 {
        let line = format!("solve day.jpg --depth 2 --disc {disc} --drops-left 4");
        let [hardcore, normal] = ["hardcore", "normal"]
            .map(|mode| home.json(&format!("{line} --mode {mode}"))["best_column"].clone());
        let mut expected = format!("{hardcore} in Hardcore");
        if normal != hardcore {
            expected += &format!(", or column {normal} in Normal");
            have_differed = true;
        }
        let (_, spoken) = advise(
            &address,
            &format!("?disc={disc}&drops_left=4"),
            "*/*",
            PICTURE,
        );
        assert_eq!(spoken, format!("Column {expected}"));
        assert!(
            home.run(&line)
                .out
                .contains(&format!("Best column: {expected}\n"))
        );
        assert_eq!(home.json(&line)["other_mode"]["best_column"], normal);
    }
    assert!(have_differed);
}
