//! The network's shape, in fixed point.
//!
//! Each column sums its embedding rows. The seven sums feed a hidden layer, then a narrower one,
//! then one output. Every layer but the last is rectified.

use bytemuck::{Pod, Zeroable};

use super::features::ROWS;
use crate::SIZE;

/// The width of an embedding row, and of the hidden layer.
pub const WIDTH: usize = 64;
/// The width of the last layer before the output.
pub const NARROW: usize = 32;
/// Embeddings, biases and activations have this many bits after the point.
pub const ACTIVATION_BITS: u32 = 9;
/// The weights between layers have this many.
pub const WEIGHT_BITS: u32 = 12;

/// The weights from two neighbouring inputs to each of `N` outputs.
pub type PairWeights<const N: usize> = [[i16; 2]; N];

/// Every weight, laid out as in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Weights {
    /// A row for each feature.
    pub embedding: [[i16; WIDTH]; ROWS],
    /// From each column's sum to the hidden layer, whose bias is in the clock's rows.
    pub hidden: [[PairWeights<WIDTH>; WIDTH / 2]; SIZE],
    /// From the hidden layer to the narrow one.
    pub narrow: [PairWeights<NARROW>; WIDTH / 2],
    /// The narrow layer's bias.
    pub narrow_bias: [i16; NARROW],
    /// From the narrow layer to the output, a logit.
    pub output: [i16; NARROW],
    /// The output's bias is the sum of these.
    pub output_bias: [i16; NARROW],
}
