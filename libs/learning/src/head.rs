//! A network's last two layers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;

use crate::Units;

/// A rectified layer of `UNITS`, which then says what part of each *stake* a board is worth. A stake
/// is a number of points that the game can tell, such as what its largest group would pay.
///
/// Its rows are the weights of each input, then the bias, then the weights of each stake.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Head<const UNITS: usize, const ROWS: usize>(pub [[f32; UNITS]; ROWS]);

/// What a [`Head`] gave. `N` is a sixteenth of its units.
pub struct HeadOutput<S: Simd, const N: usize> {
    units: Units<S, N>,
    /// What each unit is worth.
    worths: Units<S, N>,
    leak: f32,
    /// The estimate.
    pub points: f32,
}

impl<const UNITS: usize, const ROWS: usize> Head<UNITS, ROWS> {
    /// The estimate for rectified `inputs`. `leak` is the rectifier's slope under zero.
    #[inline(always)]
    pub fn forward<S: Simd, const N: usize>(
        &self,
        simd: S,
        inputs: &[f32],
        stakes: &[f32],
        leak: f32,
    ) -> HeadOutput<S, N> {
        let (weights, rest) = self.0.split_at(inputs.len());
        let bias = Units::zero(simd).plus(&rest[0]);
        let units = bias.plus_product(inputs, weights).rectified(leak);
        let mut worths = Units::zero(simd);
        for (shares, &stake) in rest[1..].iter().zip(stakes) {
            worths = worths.plus_scaled(shares, stake);
        }
        HeadOutput {
            units,
            worths,
            leak,
            points: units.dot(worths),
        }
    }

    /// Adds to `gradient`, given the loss's `slope` in the points. Returns the loss's slope in each
    /// input's sum, before that was rectified.
    #[inline(always)]
    pub fn backward<S: Simd, const N: usize, const INPUTS: usize>(
        &self,
        gradient: &mut Self,
        inputs: &[f32; INPUTS],
        stakes: &[f32],
        output: &HeadOutput<S, N>,
        slope: f32,
    ) -> [f32; INPUTS] {
        let (weights, rest) = gradient.0.split_at_mut(INPUTS);
        for (shares, stake) in rest[1..].iter_mut().zip(stakes) {
            output.units.add_to(shares, slope * stake);
        }
        let slopes = output.worths.gated(output.units, output.leak);
        slopes.add_to(&mut rest[0], slope);
        let mut back = [0.0; INPUTS];
        for (at, &input) in inputs.iter().enumerate() {
            slopes.add_to(&mut weights[at], slope * input);
            let gate = if input > 0.0 { 1.0 } else { output.leak };
            back[at] = gate * slope * slopes.dot(Units::zero(slopes.simd()).plus(&self.0[at]));
        }
        back
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn the_gradient_is_what_nudging_each_weight_and_input_does() {
        const NUDGE: f32 = 1e-3;
        let run = |head: &Head<16, 4>, inputs: &[f32]| {
            head.forward::<_, 1>(Fallback::new(), inputs, &[3.0], 0.25)
        };
        let weight = |row: usize, unit: usize| ((7 * row + 3 * unit) % 11) as f32 / 4.0 - 1.3;
        let head = Head(std::array::from_fn(|row| {
            std::array::from_fn(|unit| weight(row, unit))
        }));
        let inputs = [0.5, 1.5];
        let output = run(&head, &inputs);
        let mut gradient = Head::zeroed();
        let back = head.backward(&mut gradient, &inputs, &[3.0], &output, 1.0);
        let is_slope =
            |nudged: f32, slope: f32| ((nudged - output.points) / NUDGE - slope).abs() < 0.05;
        for (at, &slope) in gradient.0.as_flattened().iter().enumerate() {
            let mut nudged = head;
            nudged.0.as_flattened_mut()[at] += NUDGE;
            assert!(is_slope(run(&nudged, &inputs).points, slope), "weight {at}");
        }
        assert!(is_slope(run(&head, &[0.5 + NUDGE, 1.5]).points, back[0]));
    }
}
