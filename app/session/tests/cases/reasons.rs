//! Why one column is worse than another.

use drop7_core::{Clock, Column, Mode, Position};
use drop7_session::{Comparison, PairedRollouts, Pattern, Reason};

fn position(board: &str, disc: &str, drops_left: u32) -> Position {
    let clock = Clock::new(Mode::Hardcore, 1, Some(drops_left)).unwrap();
    let (board, disc) = (board.parse().unwrap(), disc.parse().unwrap());
    Position::new(board, disc, clock, Mode::Hardcore.into()).unwrap()
}

fn columns(numbers: [u32; 2]) -> [Column; 2] {
    numbers.map(|number| number.try_into().unwrap())
}

fn reason(position: &Position, better_first: [u32; 2]) -> Reason {
    Comparison::new(position, columns(better_first), None).reason()
}

#[test]
fn each_pattern_is_named_for_the_worse_column_and_not_the_other_way_round() {
    let cases = [
        (
            position("X....../X....../X....../X....../XXXXXXX", "7", 3),
            [4, 1],
            Pattern::TallColumn,
            "The dropped 7 takes column 1 to one short of the top.",
        ),
        (
            position("XX...../XXXXXXX", "1", 3),
            [6, 3],
            Pattern::BuriedLow,
            "The dropped 1 is left in a column of 2 and a row of 3, both too long for it.",
        ),
        (
            position("3.3..../XXXXXXX", "3", 3),
            [2, 7],
            Pattern::MissedBurst,
            "The dropped 3 bursts no disc, against 3.",
        ),
        (
            position("X....../XXXXXXX", "2", 3),
            [4, 1],
            Pattern::MissedHit,
            "The dropped 2 makes no hit on grays, against 1.",
        ),
    ];
    for (position, [better, worse], pattern, words) in cases {
        let found = reason(&position, [better, worse]);
        assert_eq!(found.pattern, Some(pattern));
        assert_eq!(found.sign.unwrap().to_string(), words);
        assert_eq!(Pattern::find(&position, columns([worse, better])), []);
    }
}

#[test]
fn a_drop_that_loses_at_the_rise_is_blamed_on_the_top_disc_alone() {
    let position = position("X....../X....../X....../X....../X....../XXXXXXX", "5", 1);
    let words = "A tall column. The dropped 5 is in the top row when the grays rise, which loses the game. \
        The game is lost at once in 100% of rollouts, against 0%.";
    let found = reason(&position, [4, 1]);
    assert_eq!((found.to_string().as_str(), found.fates.len()), (words, 0));
}

#[test]
fn nothing_is_claimed_that_the_number_under_a_gray_could_undo() {
    let position = position("3.3..../XXXX*XX", "2", 3);
    assert_eq!(Pattern::find(&position, columns([7, 5])), []);
}

#[test]
fn a_marked_disc_stays_longer_on_other_seeds_too_and_a_column_has_no_fault_against_itself() {
    let position = position("..55.../.1*266./*XXX***/XXXXXXX", "4", 5);
    let fates = reason(&position, [1, 7]).fates;
    assert!(!fates.is_empty());
    let mut fresh = PairedRollouts::new(&position, columns([1, 7]), None, 1 << 32);
    fresh.play(128);
    for fate in fates {
        let delay = fresh.delay(fate.subject);
        assert!(delay.mean > 2.0 * delay.std_error, "{fate}");
    }
    assert!(reason(&position, [7, 7]).is_empty());
}

#[test]
fn a_missed_burst_is_not_held_against_a_normal_player() {
    let hardcore = position("3.3..../XXXXXXX", "3", 3);
    let normal = Position::new(
        *hardcore.board(),
        hardcore.disc(),
        Clock::start(Mode::Normal),
        Mode::Normal.into(),
    );
    assert_eq!(reason(&normal.unwrap(), [2, 7]).pattern, None);
}
