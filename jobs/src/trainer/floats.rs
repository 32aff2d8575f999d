//! Aligned arrays of floats, and the matrix product that learning spends its time in.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use drop7_core::Kernel;
use pulp::{Arch, Simd, WithSimd};

/// The floats in a cache line.
pub(crate) const LINE: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; LINE]);

/// Floats that start on a cache line.
#[derive(Clone)]
pub(crate) struct Floats(Vec<CacheLine>);

impl Floats {
    /// `len` must be a multiple of [`LINE`].
    pub(crate) fn zeros(len: usize) -> Self {
        Self(bytemuck::zeroed_vec(len / LINE))
    }
}

impl Deref for Floats {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Floats {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// The instruction set of `kernel`, for floats.
pub(crate) fn arch_of(kernel: Kernel) -> Arch {
    match &*kernel.to_string() {
        "scalar" => Arch::Scalar,
        #[cfg(target_arch = "x86_64")]
        "avx2" => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        _ => Arch::new(),
    }
}

/// The left side of a product.
#[derive(Clone, Copy)]
pub(crate) enum Left<'a> {
    /// A matrix, row by row.
    Plain(&'a [f32]),
    /// The transpose of one.
    Transposed(&'a [f32]),
}

/// Adds `left × right` to `sum`. Both `right` and `sum` have `columns`, a multiple of 32, and
/// `sum` has a multiple of 8 rows.
pub(crate) fn add_product(
    arch: Arch,
    sum: &mut [f32],
    left: Left<'_>,
    right: &[f32],
    columns: usize,
) {
    arch.dispatch(Product {
        sum,
        left,
        right,
        columns,
    });
}

/// Writes the transpose of `matrix`, which has `columns`.
pub(crate) fn transpose(matrix: &[f32], columns: usize, transposed: &mut [f32]) {
    for (column, to) in transposed
        .chunks_exact_mut(matrix.len() / columns)
        .enumerate()
    {
        for (to, row) in to.iter_mut().zip(matrix.chunks_exact(columns)) {
            *to = row[column];
        }
    }
}

struct Product<'a> {
    sum: &'a mut [f32],
    left: Left<'a>,
    right: &'a [f32],
    columns: usize,
}

impl WithSimd for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // A tile of the sum stays in the registers.
        if S::REGISTER_COUNT >= 32 {
            self.tiled::<S, 8>(simd)
        } else {
            self.tiled::<S, 4>(simd)
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn tiled<S: Simd, const ROWS: usize>(self, simd: S) {
        let rows = self.sum.len() / self.columns;
        let inner = self.right.len() / self.columns;
        let pairs = self.columns / (2 * S::F32_LANES);
        let sum: &mut [[S::f32s; 2]] = S::as_mut_simd_f32s(self.sum).0.as_chunks_mut().0;
        let right: &[[S::f32s; 2]] = S::as_simd_f32s(self.right).0.as_chunks().0;
        for first in (0..rows).step_by(ROWS) {
            for pair in 0..pairs {
                let mut tile = [sum[0]; ROWS];
                for row in 0..ROWS {
                    tile[row] = sum[(first + row) * pairs + pair];
                }
                macro_rules! add {
                    ($step:ident, $row:ident, $left:expr) => {
                        for $step in 0..inner {
                            let [low, high] = right[$step * pairs + pair];
                            for $row in 0..ROWS {
                                let scale = simd.splat_f32s($left);
                                tile[$row][0] = simd.mul_add_e_f32s(scale, low, tile[$row][0]);
                                tile[$row][1] = simd.mul_add_e_f32s(scale, high, tile[$row][1]);
                            }
                        }
                    };
                }
                match self.left {
                    Left::Plain(left) => {
                        let mut lines = [&left[..inner]; ROWS];
                        for row in 0..ROWS {
                            lines[row] = &left[(first + row) * inner..][..inner];
                        }
                        add!(step, row, lines[row][step])
                    }
                    Left::Transposed(left) => {
                        let groups = left.as_chunks::<ROWS>().0;
                        let stride = rows / ROWS;
                        add!(step, row, groups[step * stride + first / ROWS][row])
                    }
                }
                for row in 0..ROWS {
                    sum[(first + row) * pairs + pair] = tile[row];
                }
            }
        }
    }
}
