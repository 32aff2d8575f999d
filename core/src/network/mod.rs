//! The learned estimate of the rest of the game, and its file format.

pub(crate) mod evaluator;
pub(crate) mod features;
pub(crate) mod weights;

use std::fmt;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::Mode;
pub(crate) use evaluator::Evaluator;
pub(crate) use features::{Afterstate, ColumnView};
use weights::Weights;

const _: () = assert!(cfg!(target_endian = "little"), "network files are read in place");

const MAGIC: [u8; 8] = *b"drop7net";
const VERSION: u32 = 1;
/// Half of what a search's value holds, which leaves room for the points scored on the way.
const MAX_CEILING: u32 = 1 << 23;

/// A whole network file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct File {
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
    reserved: [u32; 9],
    weights: Weights,
}

const CHECKED_FROM: usize = std::mem::offset_of!(File, family);

#[repr(C, align(64))]
struct Aligned([u8; Network::BYTES]);

static HARDCORE: Aligned = Aligned(*include_bytes!("../../networks/hardcore.d7n"));
static NORMAL: Aligned = Aligned(*include_bytes!("../../networks/normal.d7n"));

/// A trained network. Clones share the weights.
#[derive(Clone)]
pub struct Network(Storage);

#[derive(Clone)]
enum Storage {
    Embedded(&'static File),
    Loaded(Arc<File>),
}

/// Why bytes are not a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadNetwork {
    /// Some other kind of file.
    #[error("not a drop7 network; `drop7 train` writes one")]
    Foreign,
    /// Written by a later release.
    #[error("the network has format version {0}, and this drop7 reads {VERSION}; update drop7")]
    Version(u32),
    /// Cut short or changed.
    #[error("the network is damaged: its size or checksum is wrong; copy it again")]
    Damaged,
    /// Its values could overflow a search's sums.
    #[error("the network's values reach {0} points, and the limit is {MAX_CEILING}")]
    Ceiling(u32),
}

impl Network {
    /// The size of a network file.
    #[doc(hidden)]
    pub const BYTES: usize = size_of::<File>();

    /// The network that ships for `mode`.
    pub fn embedded(mode: Mode) -> Self {
        let bytes = if mode == Mode::Hardcore { &HARDCORE.0 } else { &NORMAL.0 };
        Self(Storage::Embedded(bytemuck::from_bytes(bytes)))
    }

    /// A network for `mode` whose weights `fill` writes. An output of 1 stands for `ceiling` points.
    #[doc(hidden)]
    pub fn new(mode: Mode, ceiling: u32, fill: impl FnOnce(&mut Weights)) -> Self {
        Self::sealed(|file| {
            (file.magic, file.version, file.family) = (MAGIC, VERSION, family(mode));
            (file.ceiling, file.gain) = (ceiling, 1000);
            fill(&mut file.weights);
        })
    }

    /// The same weights with another [`gain`](Self::gain).
    pub fn with_gain(&self, gain: f64) -> Self {
        Self::sealed(|file| {
            bytemuck::bytes_of_mut(file).copy_from_slice(self.as_bytes());
            file.gain = (gain * 1000.0).round() as u32;
        })
    }

    fn sealed(write: impl FnOnce(&mut File)) -> Self {
        let mut file: Arc<File> = bytemuck::allocation::zeroed_arc();
        let own = Arc::get_mut(&mut file).expect("nobody else has seen it");
        write(own);
        own.checksum = crc32fast::hash(&bytemuck::bytes_of(own)[CHECKED_FROM..]);
        Self(Storage::Loaded(file))
    }

    /// Reads and checks a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadNetwork> {
        let rest = bytes.strip_prefix(&MAGIC).ok_or(BadNetwork::Foreign)?;
        match rest.first_chunk().copied().map(u32::from_le_bytes) {
            Some(VERSION) if bytes.len() == Self::BYTES => {}
            Some(VERSION) | None => return Err(BadNetwork::Damaged),
            Some(other) => return Err(BadNetwork::Version(other)),
        }
        let network = Self::sealed(|file| bytemuck::bytes_of_mut(file).copy_from_slice(bytes));
        if network.as_bytes()[..CHECKED_FROM] != bytes[..CHECKED_FROM] {
            return Err(BadNetwork::Damaged);
        }
        match network.file().ceiling {
            ..=MAX_CEILING => Ok(network),
            ceiling => Err(BadNetwork::Ceiling(ceiling)),
        }
    }

    /// The network file.
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self.file())
    }

    /// Whether it is the one that ships for its mode.
    #[doc(hidden)]
    pub fn is_embedded(&self) -> bool {
        matches!(self.0, Storage::Embedded(_))
    }

    /// Tells networks apart.
    pub fn checksum(&self) -> u32 {
        self.file().checksum
    }

    /// Whether it was trained for `mode`. Sequence uses Normal's network.
    pub fn suits(&self, mode: Mode) -> bool {
        self.file().family == family(mode)
    }

    /// The network learns what a player who looks one drop ahead will score. Advice multiplies
    /// that by the gain, to say what one who follows a deeper search will.
    pub fn gain(&self) -> f64 {
        f64::from(self.file().gain) / 1000.0
    }

    /// The weights.
    #[doc(hidden)]
    pub fn weights(&self) -> &Weights {
        &self.file().weights
    }

    fn file(&self) -> &File {
        match &self.0 {
            Storage::Embedded(file) => file,
            Storage::Loaded(file) => file,
        }
    }

    /// The logistic function, scaled. It avoids `exp`, which differs between platforms.
    #[inline(always)]
    fn points(&self, logit: f64) -> f64 {
        // e^-x is the 64th power of e^(-x/64), where a short series is close enough.
        let x = logit.clamp(-20.0, 20.0) * (-1.0 / 64.0);
        let mut odds = (1.0 + x) + x * x * (0.5 + x * (1.0 / 6.0));
        for _ in 0..6 {
            odds *= odds;
        }
        f64::from(self.file().ceiling) / (1.0 + odds)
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
