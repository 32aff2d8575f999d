//! The engine and the networks. Not every web host compresses what it serves, so they are served
//! compressed, and the page unpacks and stores them.

use std::io::Read;
use std::sync::OnceLock;

use drop7_core::Mode;
use drop7_core::network::Network;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::json;

use crate::page::{LISTING, WasmFiles, small_files};

pub(super) const NAMES: [&str; 3] = ["engine.bin", "hardcore.bin", "normal.bin"];

pub(super) struct Downloads {
    network: Option<Network>,
    /// The first file that is asked for takes a moment to compress them all.
    packed: OnceLock<[Vec<u8>; 3]>,
}

impl Downloads {
    pub(super) fn new(network: Option<Network>) -> Self {
        Self {
            network,
            packed: OnceLock::new(),
        }
    }

    pub(super) fn file(&self, name: &str) -> Option<Vec<u8>> {
        match NAMES.iter().position(|&own| own == name) {
            Some(at) => Some(self.packed()[at].clone()),
            None => (name == LISTING).then(|| self.listing().into()),
        }
    }

    fn packed(&self) -> &[Vec<u8>; 3] {
        self.packed.get_or_init(|| {
            let engine = WasmFiles::get("engine_bg.wasm").expect("it is committed");
            let [hardcore, normal] = [Mode::Hardcore, Mode::Normal].map(|mode| {
                let own = self.network.clone().filter(|network| network.suits(mode));
                own.unwrap_or_else(|| Network::embedded(mode))
            });
            [&engine.data, hardcore.as_bytes(), normal.as_bytes()].map(|bytes| {
                let mut packed = Vec::new();
                GzEncoder::new(bytes, Compression::new(4))
                    .read_to_end(&mut packed)
                    .expect("memory can be read");
                packed
            })
        })
    }

    /// A checksum tells a browser whether the copy that it has stored will do.
    fn listing(&self) -> String {
        let large = NAMES.iter().zip(self.packed()).map(|(name, packed)| {
            let facts = json!({ "bytes": packed.len(), "checksum": crc32fast::hash(packed) });
            (name.to_string(), facts)
        });
        let large = serde_json::Map::from_iter(large);
        json!({ "drop7": env!("CARGO_PKG_VERSION"), "small": Vec::from_iter(small_files()), "large": large }).to_string()
    }
}
