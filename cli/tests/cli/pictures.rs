//! `solve` on a screenshot of the game in `tests/trials/game`. The trials read many more.

use crate::harness::Home;

const PICTURE: &[u8] = include_bytes!("../../../app/session/tests/pictures/day.jpg");

fn home_with(picture: &[u8]) -> Home {
    let home = Home::new();
    std::fs::write(home.path("picture"), picture).unwrap();
    home
}

#[test]
fn a_picture_gives_the_advice_that_its_typed_position_does() {
    let home = home_with(PICTURE);
    let read = home.json("solve picture --depth 2");
    let typed = home.json("solve BOARD --disc 4 --drops-left 2 --depth 2");
    for field in ["board", "disc", "drops_left", "mode", "columns"] {
        assert_eq!(read[field], typed[field], "{field}");
    }
    assert_eq!(home.json("solve picture --depth 1 --disc 6")["disc"], "6");
}

#[test]
fn a_picture_that_is_cut_short_or_of_another_format_is_refused() {
    for length in [20, 400, PICTURE.len() / 2] {
        assert_eq!(
            home_with(&PICTURE[..length]).run("solve picture").code,
            Some(2),
            "{length}"
        );
    }
    for (bytes, cause) in [
        (&b"\0\0\0\x18ftypheic\0\0\0\0"[..], "HEIC"),
        (b"\x89PNG\r\r\n\x1a\r\n\0\0\0\rIHDR", "exec-out"),
        (
            b"\xff\xfe\xeb\0P\0N\0G\0\r\0\n\0\x1a\0\r\0\n\0",
            "PowerShell",
        ),
        (b"\xef\xbf\xbdPNG\r\n\x1a\r\n", "PowerShell"),
    ] {
        for command in ["solve", "brickpop solve"] {
            home_with(bytes)
                .run(&format!("{command} picture"))
                .assert_fails(2, cause);
        }
    }
}

#[test]
#[ignore = "reads DROP7_OUTSIDE_DATA"]
fn the_real_app_is_read() {
    let folder = std::env::var("DROP7_OUTSIDE_DATA").unwrap();
    let picture = std::fs::read(format!("{folder}/drop7/screens/real-blitz.jpg")).unwrap();
    let read = home_with(&picture).json("solve picture --depth 1");
    assert_eq!(
        read["board"],
        "0000000000000000000000000002500700665073578888888"
    );
    assert!(read["disc"] == "7" && read["drops_left"] == 5 && read["mode"] == "hardcore");
}
