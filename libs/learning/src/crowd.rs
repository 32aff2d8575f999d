//! Keeps a beam varied.

/// Boards that are alike in some way. The best by rank are mostly one board with small changes, and
/// would all meet the same fate. So each loses rank for every doubling of the better ones in its crowd.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crowd(f32);

impl Crowd {
    /// Adds the next best board, and returns about how many times the crowd has doubled.
    #[inline]
    pub fn join(&mut self) -> f32 {
        self.0 += 1.0;
        // A float's bits are close to its logarithm, and the same on every machine.
        (self.0.to_bits() - 1_f32.to_bits()) as f32 / (1 << 23) as f32
    }
}
