//! The learned estimate of the rest of the game, and its file format.

// Loops over vectors are indexed: zipped ones are not unrolled, and then live on the stack.
#![allow(clippy::needless_range_loop)]

mod afterstate;
mod cache;
mod chains;
#[cfg(not(target_family = "wasm"))]
mod embedded;
mod evaluator;
mod features;
mod inference;
#[cfg(target_family = "wasm")]
mod installed;
mod packing;
mod shape;
mod triggers;
mod views;

use std::fmt;
use std::sync::Arc;

pub use afterstate::{Afterstate, GrayStep};
use bytemuck::{Pod, Zeroable};
pub use chains::Chains;
pub use evaluator::Evaluator;
pub use features::{Features, ROW_GROUP, for_each_row_group};
use shape::CacheLine;
pub use shape::{ACTIVATION_BITS, Layers, Shape, WEIGHT_BITS};

use crate::{Mode, Rules};

const _: () = assert!(
    cfg!(target_endian = "little"),
    "network files are read in place"
);

const MAGIC: [u8; 8] = *b"drop7net";
const VERSION: u32 = 3;
/// Half of what a search's value holds, which leaves room for the points scored on the way.
const MAX_CEILING: u32 = 1 << 23;

/// A file's first line. The weights follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    /// CRC-32 of every later byte.
    checksum: u32,
    /// 0 for Hardcore, 1 for Normal and Sequence.
    family: u32,
    /// The points that an output of 1 stands for.
    ceiling: u32,
    /// In thousandths: what a searching player scores for each point that the network expects.
    gain: u32,
    /// The feature set's number, and the three layers' units. Format 1 has none.
    shape: [u32; 4],
    reserved: [u32; 5],
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, family);

/// A trained network. Clones share the weights.
#[derive(Clone)]
pub struct Network {
    file: File,
    shape: Shape,
    /// The chance of a gray that its values are for.
    gray: GrayStep,
}

#[derive(Clone)]
enum File {
    Embedded(&'static [CacheLine]),
    Loaded(Arc<[CacheLine]>),
}

/// Why bytes are not a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadNetwork {
    /// Some other kind of file.
    #[error("not a drop7 network; `drop7 train` writes one")]
    Foreign,
    /// Written by a later release.
    #[error(
        "the network has format version {0}, and this drop7 reads up to {VERSION}; update drop7"
    )]
    Version(u32),
    /// Cut short or changed.
    #[error("the network is damaged: its size or checksum is wrong; copy it again")]
    Damaged,
    /// Its values could overflow a search's sums.
    #[error("the network's values reach {0} points, and the limit is {MAX_CEILING}")]
    Ceiling(u32),
    /// It has features or layer sizes that came with a later release.
    #[error("the network has a shape that this drop7 cannot run; update drop7")]
    Shape,
}

impl Header {
    fn usual_gray(&self) -> GrayStep {
        let mode = if self.family == family(Mode::Hardcore) {
            Mode::Hardcore
        } else {
            Mode::Normal
        };
        Rules::from(mode).into()
    }

    fn shape(&self) -> Option<Shape> {
        if self.version == 1 {
            return Some(Shape::VERSION_1);
        }
        let [features, width, hidden, narrow] = self.shape;
        Shape::new(
            Features::numbered(features)?,
            width as usize,
            hidden as usize,
            narrow as usize,
        )
    }
}

impl Network {
    /// No network file is larger.
    pub const MAX_BYTES: usize = 24_000_000;
    /// The most of a file to read. A later format has room, so that its version is what gets reported.
    pub const MAX_FILE_BYTES: usize = 2 * Self::MAX_BYTES;

    /// The network that ships for `mode`.
    pub fn embedded(mode: Mode) -> Self {
        #[cfg(not(target_family = "wasm"))]
        let lines = embedded::lines(family(mode));
        #[cfg(target_family = "wasm")]
        let lines = installed::lines(family(mode));
        let header: Header = bytemuck::cast(lines[0]);
        Self {
            file: File::Embedded(lines),
            shape: header.shape().expect("a test opens both"),
            gray: header.usual_gray(),
        }
    }

    /// The same network, valuing boards under `rules`.
    pub fn under(self, rules: Rules) -> Self {
        Self {
            gray: rules.into(),
            ..self
        }
    }

    /// A network for `mode` whose weights `fill` writes. An output of 1 stands for `ceiling` points.
    pub fn new(mode: Mode, shape: Shape, ceiling: u32, fill: impl FnOnce(&mut [i16])) -> Self {
        let header = Header {
            magic: MAGIC,
            family: family(mode),
            ceiling,
            gain: 1000,
            ..Header::zeroed()
        };
        let mut weights = vec![0; shape.weights()];
        fill(&mut weights);
        Self::packed(header, shape, &weights)
    }

    fn packed(header: Header, shape: Shape, weights: &[i16]) -> Self {
        let numbers = [
            shape.upgraded().features() as usize,
            shape.width(),
            shape.hidden(),
            shape.narrow(),
        ];
        let header = Header {
            version: VERSION,
            shape: numbers.map(|number| number as u32),
            ..header
        };
        let words = packing::pack(shape, weights);
        Self::sealed(header, shape.upgraded(), bytemuck::cast_slice(&words))
    }

    /// The same weights with another [`gain`](Self::gain).
    pub fn with_gain(&self, gain: f64) -> Self {
        let header = Header {
            gain: (gain * 1000.0).round() as u32,
            ..*self.header()
        };
        Self::sealed(header, self.shape, &self.as_bytes()[size_of::<Header>()..])
    }

    fn sealed(header: Header, shape: Shape, weights: &[u8]) -> Self {
        let lines = 1 + weights.len() / size_of::<CacheLine>();
        let mut file: Arc<[CacheLine]> = bytemuck::allocation::zeroed_arc_slice(lines);
        let lines = Arc::get_mut(&mut file).expect("nobody else has seen it");
        lines[0] = bytemuck::cast(header);
        bytemuck::cast_slice_mut(&mut lines[1..]).copy_from_slice(weights);
        let checksum = crc32fast::hash(&bytemuck::cast_slice(lines)[CHECKED_FROM..]);
        lines[0] = bytemuck::cast(Header { checksum, ..header });
        Self {
            file: File::Loaded(file),
            shape,
            gray: header.usual_gray(),
        }
    }

    /// Reads and checks a network file, of any format so far. An earlier format's embedding is rounded
    /// to bytes, which moves a value by about a tenth of a percent.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadNetwork> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(BadNetwork::Foreign)?;
        match rest.first_chunk().copied().map(u32::from_le_bytes) {
            Some(1..=VERSION) | None => {}
            Some(other) => return Err(BadNetwork::Version(other)),
        }
        let (header, weights) = bytes
            .split_at_checked(size_of::<Header>())
            .ok_or(BadNetwork::Damaged)?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if header.checksum != crc32fast::hash(&bytes[CHECKED_FROM..]) {
            return Err(BadNetwork::Damaged);
        }
        let shape = header.shape().ok_or(BadNetwork::Shape)?;
        let is_packed = header.version == VERSION;
        if is_packed && shape != shape.upgraded() {
            return Err(BadNetwork::Shape);
        }
        let words = if is_packed {
            packing::packed_words(shape)
        } else {
            shape.weights()
        };
        if weights.len() != words * size_of::<i16>() {
            return Err(BadNetwork::Damaged);
        }
        if header.ceiling > MAX_CEILING {
            return Err(BadNetwork::Ceiling(header.ceiling));
        }
        Ok(match is_packed {
            true => Self::sealed(header, shape, weights),
            false => Self::packed(header, shape, &bytemuck::pod_collect_to_vec(weights)),
        })
    }

    /// The network file.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.lines())
    }

    /// Whether it is the one that ships for its mode.
    pub fn is_embedded(&self) -> bool {
        matches!(self.file, File::Embedded(_))
    }

    /// The file's CRC-32, which tells networks apart.
    pub fn checksum(&self) -> u32 {
        self.header().checksum
    }

    /// Whether it was trained for `mode`. Sequence uses Normal's network.
    pub fn suits(&self, mode: Mode) -> bool {
        self.header().family == family(mode)
    }

    /// The network learns what a player who looks one drop ahead will score. Advice multiplies
    /// that by the gain, to say what one who follows a deeper search will.
    pub fn gain(&self) -> f64 {
        f64::from(self.header().gain) / 1000.0
    }

    /// The most points that it can expect, before the gain.
    pub fn ceiling(&self) -> u32 {
        self.header().ceiling
    }

    /// The shape, and the weights as it lays them out.
    pub fn weights(&self) -> (Shape, Vec<i16>) {
        (self.shape, packing::unpack(self.shape, &self.lines()[1..]))
    }

    fn lines(&self) -> &[CacheLine] {
        match &self.file {
            File::Embedded(lines) => lines,
            File::Loaded(lines) => lines,
        }
    }

    fn header(&self) -> &Header {
        bytemuck::cast_ref(&self.lines()[0])
    }
}

fn family(mode: Mode) -> u32 {
    u32::from(mode != Mode::Hardcore)
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Network({:08x})", self.checksum())
    }
}
