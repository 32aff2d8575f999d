//! The engine and the networks. Not every web host compresses what it serves, so they are served
//! compressed, and the page unpacks and stores them.

use std::io::Read;
use std::sync::LazyLock;

use drop7_core::Mode;
use drop7_core::network::Network;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::json;

use crate::page::{LISTING, small_files};

const NAMES: [&str; 3] = ["engine.bin", "hardcore.bin", "normal.bin"];

static PACKED: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let [hardcore, normal] = [Mode::Hardcore, Mode::Normal].map(Network::embedded);
    [
        include_bytes!("../../wasm/engine_bg.wasm"),
        hardcore.as_bytes(),
        normal.as_bytes(),
    ]
    .map(|bytes| {
        let mut packed = Vec::new();
        GzEncoder::new(bytes, Compression::new(4))
            .read_to_end(&mut packed)
            .expect("memory can be read");
        packed
    })
});

/// A checksum tells a browser whether the copy that it has stored will do.
static LIST: LazyLock<String> = LazyLock::new(|| {
    let large = NAMES.iter().zip(&*PACKED).map(|(name, packed)| {
        let facts = json!({ "bytes": packed.len(), "checksum": crc32fast::hash(packed) });
        (name.to_string(), facts)
    });
    let large = serde_json::Map::from_iter(large);
    json!({ "drop7": env!("CARGO_PKG_VERSION"), "small": Vec::from_iter(small_files()), "large": large }).to_string()
});

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    std::iter::once(LISTING).chain(NAMES)
}

pub(crate) fn file(name: &str) -> Option<&'static [u8]> {
    match NAMES.iter().position(|&own| own == name) {
        Some(at) => Some(&PACKED[at]),
        None => (name == LISTING).then(|| LIST.as_bytes()),
    }
}
