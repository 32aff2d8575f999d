//! A network's shape, and where each layer's weights lie while it is trained.
//! Files of formats 1 and 2 have that layout too.
//!
//! Each column sums its embedding rows. The seven sums feed a hidden layer, then a narrower one,
//! then the outputs. Every layer but the last is rectified.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::afterstate::{CLOCK_ROWS, GrayStep};
use super::chains::Chains;
use super::features::Features;
use crate::SIZE;
use crate::kernel::SHORTS;

/// Embeddings, biases and activations have this many bits after the point.
pub const ACTIVATION_BITS: u32 = 9;
/// The weights between layers have this many.
pub const WEIGHT_BITS: u32 = 12;

/// A cache line of weights or activations.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine(pub(super) [i16; SHORTS]);

/// What a network sees, and how wide its layers are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    features: Features,
    width: usize,
    hidden: usize,
    narrow: usize,
}

/// One thing for each layer, in the order of the file.
#[derive(Clone, Copy)]
pub struct Layers<T> {
    /// A row of [`Shape::width`] for each feature.
    pub embedding: T,
    /// The hidden layer's bias: a row for each count of drops left, one for each level, and one for
    /// each [`GrayStep`].
    pub clock: T,
    /// From each column's sum to the hidden layer. Neighbouring inputs have their weights side by
    /// side: `[column][input / 2][output][input % 2]`.
    pub hidden: T,
    /// From the hidden layer to the narrow one, paired in the same way.
    pub narrow: T,
    /// The narrow layer's bias.
    pub narrow_bias: T,
    /// From the narrow layer to the output, a logit.
    pub output: T,
    /// The output's bias is the sum of these.
    pub output_bias: T,
    /// The hidden layer's row for each feature of [`Chains`]. Empty in a network that sees none.
    pub chains: T,
    /// From the narrow layer to the part of each [stake](Chains::stakes) that counts,
    /// `[stake][input]`. Empty likewise.
    pub stakes: T,
}

impl Shape {
    /// The most units in a layer.
    pub const MAX_UNITS: usize = 256;

    /// The only shape of format 1, whose header does not give one.
    pub const VERSION_1: Self = Self {
        features: Features::Neighbours,
        width: 64,
        hidden: 64,
        narrow: 32,
    };

    /// `width` and `hidden` must be multiples of 64, and `narrow` of 32.
    pub fn new(features: Features, width: usize, hidden: usize, narrow: usize) -> Option<Self> {
        let fits = |units: usize, step| (step..=Self::MAX_UNITS).step_by(step).any(|n| n == units);
        let is_sound = fits(width, 2 * SHORTS) && fits(hidden, 2 * SHORTS) && fits(narrow, SHORTS);
        is_sound.then_some(Self {
            features,
            width,
            hidden,
            narrow,
        })
    }

    /// The same layers, with at least the features that every network runs with. The added rows are zero.
    pub fn upgraded(self) -> Self {
        Self {
            features: self.features.max(Features::GrayChance),
            ..self
        }
    }

    /// Whether the network sees whole chains.
    pub fn sees_chains(self) -> bool {
        self.features.has_chains()
    }

    /// What the network sees.
    pub fn features(self) -> Features {
        self.features
    }

    /// The units of a column.
    pub fn width(self) -> usize {
        self.width
    }

    /// The units of the layer in which the columns meet.
    pub fn hidden(self) -> usize {
        self.hidden
    }

    /// The units of the last layer before the output.
    pub fn narrow(self) -> usize {
        self.narrow
    }

    /// Where each layer lies, counted in weights.
    pub fn layers(self) -> Layers<Range<usize>> {
        let mut end = 0;
        let mut next = |weights: usize| {
            end += weights;
            end - weights..end
        };
        let if_chains = |weights: usize| if self.sees_chains() { weights } else { 0 };
        Layers {
            embedding: next(self.features.rows() * self.width),
            clock: next(self.clock_rows() * self.hidden),
            hidden: next(SIZE * self.width * self.hidden),
            narrow: next(self.hidden * self.narrow),
            narrow_bias: next(self.narrow),
            output: next(self.narrow),
            output_bias: next(SHORTS),
            chains: next(if_chains(Chains::ROWS * self.hidden)),
            stakes: next(if_chains(Chains::STAKES * self.narrow)),
        }
    }

    fn clock_rows(self) -> usize {
        match self.features {
            Features::Neighbours | Features::Triggers => CLOCK_ROWS,
            Features::GrayChance | Features::Chains => CLOCK_ROWS + usize::from(GrayStep::LAST) + 1,
        }
    }

    /// Given `numbers` that end with one for each weight after the embedding, puts in a zero for each
    /// that [an upgrade](Self::upgraded) adds to those layers.
    pub fn padded<T: Copy + Default>(self, numbers: &[T]) -> Vec<T> {
        let added = (self.upgraded().clock_rows() - self.clock_rows()) * self.hidden;
        let (before, after) =
            numbers.split_at(numbers.len() - (self.weights() - self.layers().clock.end));
        [before, &vec![T::default(); added], after].concat()
    }

    /// How many weights there are in all.
    pub fn weights(self) -> usize {
        self.layers().stakes.end
    }
}

impl<T> Layers<T> {
    /// Converts each layer, first to last.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Layers<U> {
        Layers {
            embedding: convert(self.embedding),
            clock: convert(self.clock),
            hidden: convert(self.hidden),
            narrow: convert(self.narrow),
            narrow_bias: convert(self.narrow_bias),
            output: convert(self.output),
            output_bias: convert(self.output_bias),
            chains: convert(self.chains),
            stakes: convert(self.stakes),
        }
    }
}
