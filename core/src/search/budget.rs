//! How much branching a node may do.

use std::str::FromStr;

/// A power of two: roughly how many outcomes of chance are followed under a node.
/// Keeping to powers of two lets equal boards meet in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Budget(u8);

impl Budget {
    /// Never samples.
    pub const EXACT: Self = Self(u8::MAX);
    pub(crate) const LEAST: Self = Self(0);
    pub(crate) const MOST: Self = Self(40);

    pub(crate) const fn doublings_of(doublings: u8) -> Self {
        Self(doublings)
    }

    /// The budget 2^`doublings`, or [`EXACT`](Self::EXACT) for 255.
    pub fn from_doublings(doublings: u32) -> Option<Self> {
        let budget = Self(u8::try_from(doublings).ok()?);
        (budget <= Self::MOST || budget == Self::EXACT).then_some(budget)
    }

    /// The inverse of [`from_doublings`](Self::from_doublings).
    pub fn doublings(self) -> u32 {
        self.0.into()
    }

    /// Under `game`, the most that reaches no further than `depth`, and a little to spare.
    pub(crate) fn for_depth(depth: u32) -> Self {
        Self(if depth > 1 { 3 * depth as u8 - 2 } else { 0 })
    }

    pub(crate) fn doubled(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Halved that many `times`, but no less than 1.
    pub(crate) fn halved(self, times: u32) -> Self {
        Self(self.0.saturating_sub(times as u8))
    }

    /// The weight that a request starts with. No cascade can split the exact one down to 1.
    #[inline]
    pub(crate) fn weight(self) -> f64 {
        f64::from_bits((1023 + u64::from(self.0)) << 52)
    }

    /// The budget of a child that was reached with `weight`.
    #[inline]
    pub(crate) fn share(self, weight: f64) -> Self {
        let exponent = (weight.to_bits() >> 52).saturating_sub(1023);
        if self == Self::EXACT {
            self
        } else {
            Self(exponent as u8)
        }
    }
}

/// The text is no budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a budget is a whole number from 1 to 2^40, such as 4096")]
pub struct BadBudget;

/// Rounds down to a power of two.
impl TryFrom<u64> for Budget {
    type Error = BadBudget;

    fn try_from(budget: u64) -> Result<Self, BadBudget> {
        let doublings = budget
            .checked_ilog2()
            .filter(|_| budget <= 1 << Self::MOST.0);
        doublings.and_then(Self::from_doublings).ok_or(BadBudget)
    }
}

/// Rounds down to a power of two.
impl FromStr for Budget {
    type Err = BadBudget;

    fn from_str(text: &str) -> Result<Self, BadBudget> {
        text.parse::<u64>().map_err(|_| BadBudget)?.try_into()
    }
}
