//! A followed screen, picture by picture, with made-up times.

use std::time::Duration;

use drop7_core::{Column, Disc, Grid, Mode, Opening};
use drop7_session::screen::{Pips, Shown};
use drop7_session::{
    Chooser, Follower, Given, Input, News, RecentGames, Session, Source, StepRequest,
};
use serde_json::{from_value, json};

const START: &str = "6.5.7../XXXXXXX";
/// After a 7 is dropped in column 2.
const AFTER_A_DROP: &str = "675.7../XXXXXXX";
/// A drop in column 1 and the rise end this game.
const TALL: &str = "X....../X....../X....../X....../X....../XXXXXXX";

fn shown(board: &str, disc: &str, left: u32) -> Option<Shown> {
    Some(Shown {
        grid: Grid::try_from(board.to_owned()).unwrap(),
        doubts: Vec::new(),
        disc: disc.parse().ok(),
        pips: Some(Pips { left, all: 5 }),
    })
}

struct Screen {
    follower: Follower,
    session: Session,
    now: Duration,
}

impl Screen {
    /// A Hardcore game that has been taken up from `first`.
    fn showing(first: Option<Shown>) -> Self {
        let session = Session::new(Mode::Hardcore.into(), None, Opening::Grays);
        let mut screen = Self {
            follower: Follower::new(Source::Window),
            session,
            now: Duration::ZERO,
        };
        assert_eq!(screen.hold(first, 2), [News::Jumped]);
        screen
    }

    /// The news from that many pictures, a tenth of a second apart.
    fn hold(&mut self, shown: Option<Shown>, pictures: usize) -> Vec<News> {
        let see = |_| {
            self.now += Duration::from_millis(100);
            self.follower
                .see(&mut self.session, shown.clone(), self.now, None)
                .unwrap()
        };
        (0..pictures).filter_map(see).collect()
    }

    fn tap(&mut self, column: usize) {
        self.follower.note_tap(Column::ALL[column - 1], self.now);
    }
}

#[test]
fn a_drop_is_entered_once_when_two_pictures_show_its_board() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    assert_eq!(screen.hold(shown(AFTER_A_DROP, "4", 4), 1), []);
    assert_eq!(screen.hold(shown(AFTER_A_DROP, "4", 4), 50), [News::Moved]);
    assert_eq!(screen.session.columns(), [Column::ALL[1]]);
}

#[test]
fn a_board_that_no_drop_explains_is_believed_only_once_it_has_rested() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    let odd = shown("6.5.7.4/XXXXXXX", "3", 3);
    assert_eq!(screen.hold(odd.clone(), 10), []);
    assert_eq!(screen.hold(odd.clone(), 10), [News::Jumped]);
    assert_eq!(screen.session.view().unwrap().grid, odd.unwrap().grid);
    assert_eq!(screen.session.columns(), []);
}

#[test]
fn a_pause_enters_nothing_and_a_long_one_is_the_end() {
    let mut screen = Screen::showing(shown(TALL, "3", 1));
    let before = screen.session.clone();
    assert_eq!(screen.hold(None, 100), [News::Away]);
    assert_eq!(screen.hold(shown(TALL, "3", 1), 5), [News::Unchanged]);
    assert_eq!(screen.hold(None, 700), [News::Away, News::Gone]);
    assert_eq!(screen.session, before);
}

#[test]
fn time_in_which_no_picture_was_taken_is_no_absence() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    screen.now += Duration::from_mins(5);
    assert_eq!(screen.hold(None, 3), []);
    assert_eq!(screen.hold(shown(AFTER_A_DROP, "4", 4), 2), [News::Moved]);
}

#[test]
fn an_opening_board_or_another_mode_is_a_new_game() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    screen.hold(shown(AFTER_A_DROP, "4", 4), 2);
    assert_eq!(screen.hold(shown("XXXXXXX", "4", 5), 20), [News::NewGame]);
    assert_eq!(screen.session.columns(), []);
    assert_eq!(screen.hold(shown(START, "gray", 5), 20), [News::NewGame]);
    assert_eq!(screen.session.mode(), Mode::Normal);
}

#[test]
fn a_tap_must_have_its_own_effect() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    screen.tap(2);
    assert_eq!(screen.hold(shown(START, "7", 5), 20), [News::TapIgnored]);
    screen.tap(7);
    assert_eq!(
        screen.hold(shown(AFTER_A_DROP, "4", 4), 20),
        [News::AgainstTheRules]
    );
    assert_eq!(screen.session.columns(), []);
}

#[test]
fn a_tap_that_a_pause_swallowed_is_no_move_but_one_that_ends_the_game_is() {
    let mut screen = Screen::showing(shown(TALL, "3", 1));
    screen.tap(1);
    assert_eq!(screen.hold(None, 60), [News::Away]);
    assert_eq!(screen.hold(shown(TALL, "3", 1), 20), [News::Unchanged]);
    screen.tap(1);
    assert_eq!(screen.hold(None, 210), [News::Away, News::GameOver]);
    assert_eq!(screen.session.columns(), [Column::ALL[0]]);
    assert_eq!(
        screen.session.moves().unwrap()[0].by,
        Some(Chooser::Autoplay)
    );
}

#[test]
fn what_is_given_overrules_a_picture() {
    let picture = shown(START, "7", 2).unwrap();
    let facts = |given| {
        let position = picture
            .complete(given)
            .position(picture.board().unwrap())
            .unwrap();
        (
            position.rules().mode(),
            position.clock().level(),
            position.clock().drops_left(),
        )
    };
    assert_eq!(facts(Given::default()), (Mode::Hardcore, 1, 2));
    assert_eq!(
        facts(Given {
            mode: Some(Mode::Normal),
            ..Given::default()
        }),
        (Mode::Normal, 26, 2)
    );
    assert_eq!(
        facts(Given {
            drops_left: Some(4),
            ..Given::default()
        }),
        (Mode::Hardcore, 1, 4)
    );
}

#[test]
fn a_gray_in_hand_turns_a_guess_of_hardcore_into_a_normal_game_with_the_same_moves() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    assert!(screen.session.is_mode_assumed());
    assert_eq!(
        screen.hold(shown(AFTER_A_DROP, "gray", 4), 20),
        [News::Moved]
    );
    let game = &screen.session;
    assert_eq!(
        (game.mode(), game.view().unwrap().clock.level()),
        (Mode::Normal, 26)
    );
    assert!(game.columns() == [Column::ALL[1]] && !game.is_mode_assumed());
}

#[test]
fn a_gray_that_the_player_gives_settles_a_guess_too() {
    let mut game = Screen::showing(shown(START, "7", 5)).session;
    game.enter(Input::Disc(Disc::Solid)).unwrap();
    assert!(game.mode() == Mode::Normal && !game.is_mode_assumed());
}

#[test]
fn earlier_pictures_of_a_game_give_the_mode_that_five_pips_leave_open() {
    let mut games = RecentGames::default();
    let mut mode = |board, disc, left| {
        let given = games.complete(&shown(board, disc, left).unwrap(), Given::default());
        (given.mode.unwrap(), given.is_mode_assumed)
    };
    assert_eq!(mode(TALL, "3", 2), (Mode::Hardcore, true));
    assert_eq!(mode(START, "gray", 5), (Mode::Normal, false));
    // Another phone's game comes between.
    assert_eq!(mode("XXXXXXX", "5", 5), (Mode::Hardcore, false));
    assert_eq!(mode("6X5.7../XXXXXXX", "4", 4), (Mode::Normal, false));
    assert_eq!(mode("...5.../XXXXXXX", "6", 4), (Mode::Hardcore, false));
    assert!(mode(".66..../*XX*X*5/XXXXXXX", "2", 3).1);
}

#[test]
fn the_pages_normal_game_goes_on_into_its_levels_of_five_drops() {
    let inputs =
        json!([{"board": START}, {"clock": {"level": 25, "drops_left": 1}}, {"disc": "7"}]);
    let seen = json!({"grid": "675.7../XXXXXXX/XXXXXXX", "disc": "4", "level": 1, "drops_left": 5, "insist": true});
    let request = json!({"sitting": {"mode": "classic", "inputs": inputs}, "pictured_mode": "hardcore", "seen": seen});
    let reply = from_value::<StepRequest>(request)
        .unwrap()
        .answer()
        .unwrap();
    assert_eq!(
        (&reply["sitting"]["mode"], &reply["view"]["level"]),
        (&json!("normal"), &json!(26))
    );
    assert!(reply["view"]["moves"] == 1 && reply["view"]["in_other_mode"].is_null());
}

#[test]
fn five_pips_are_a_late_level_of_normal_and_never_an_earlier_one_than_the_games() {
    for (mode, level, expected) in [("normal", 25, 26), ("normal", 31, 31), ("hardcore", 1, 1)] {
        let inputs = json!([{"board": START}, {"clock": {"level": level, "drops_left": 1}}]);
        let request = json!({"sitting": {"mode": mode, "inputs": inputs}, "pictured_mode": "hardcore", "pictured_level": 1});
        let request = from_value::<StepRequest>(request).unwrap();
        assert_eq!(request.answer().unwrap()["pictured_level"], expected);
    }
}

#[test]
fn a_board_that_has_gone_is_given_up_however_slowly_pictures_come() {
    let mut screen = Screen::showing(shown(START, "7", 5));
    let slow_picture = |_| {
        screen.now += Duration::from_secs(10);
        screen.hold(None, 1)
    };
    assert_eq!(
        Vec::from_iter((0..50).flat_map(slow_picture)),
        [News::Away, News::Gone]
    );
}
