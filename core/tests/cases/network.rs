use drop7_core::Mode;
use drop7_core::network::Shape;
use drop7_core::network::{BadNetwork, Network};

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
