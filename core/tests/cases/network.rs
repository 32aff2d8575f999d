use drop7_core::network::{BadNetwork, Network, Shape};
use drop7_core::search::{Settings, solve};
use drop7_core::{Board, Clock, Mode, Position, Rules};

#[test]
fn each_embedded_network_is_a_whole_file_for_its_mode() {
    for (mode, other) in [
        (Mode::Hardcore, Mode::Normal),
        (Mode::Normal, Mode::Hardcore),
        (Mode::Sequence, Mode::Hardcore),
    ] {
        let network = Network::from_bytes(Network::embedded(mode).as_bytes()).unwrap();
        assert!(network.suits(mode) && !network.suits(other));
        assert!(
            network.as_bytes().len() < 10_000_000,
            "every install downloads it"
        );
    }
}

#[test]
fn a_damaged_or_later_file_is_refused_by_name() {
    let read = |change: fn(&mut Vec<u8>)| {
        let mut bytes = Network::embedded(Mode::Hardcore).as_bytes().to_vec();
        change(&mut bytes);
        Network::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(read(|bytes| bytes[100_000] ^= 1), BadNetwork::Damaged);
    assert_eq!(read(|bytes| bytes.truncate(1000)), BadNetwork::Damaged);
    assert_eq!(read(|bytes| bytes[8] = 4), BadNetwork::Version(4));
    assert_eq!(read(|bytes| bytes[0] = b'x'), BadNetwork::Foreign);
}

#[test]
fn a_ceiling_that_could_overflow_the_search_is_refused() {
    let read = |ceiling| {
        Network::from_bytes(
            Network::new(Mode::Hardcore, Shape::VERSION_1, ceiling, |_| {}).as_bytes(),
        )
        .err()
    };
    assert_eq!(read(1 << 23), None);
    assert_eq!(
        read((1 << 23) + 1),
        Some(BadNetwork::Ceiling((1 << 23) + 1))
    );
}

#[test]
fn fewer_grays_are_worth_more_points_and_more_levels() {
    let advice = |gray_chance| {
        let rules = Rules::new(Mode::Normal, gray_chance).unwrap();
        let clock = Clock::start(Mode::Normal);
        let position = Position::new(Board::opening(), "4".parse().unwrap(), clock, rules).unwrap();
        let mut settings = Settings::default();
        settings.depth = Some(1);
        solve(&position, &settings).unwrap().columns[3]
    };
    let [few, usual] = [0.125, 0.31].map(advice);
    assert!(few.value.unwrap() > 1.3 * usual.value.unwrap());
    assert!(few.levels_left > usual.levels_left);
}
