//! Aligned arrays of floats, and the matrix product that learning spends its time in.

// Loops are indexed, since closures and zipped iterators are not always inlined.
#![allow(clippy::needless_range_loop)]

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use drop7_core::Kernel;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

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
    kernel: Kernel,
    sum: &mut [f32],
    left: Left<'_>,
    right: &[f32],
    columns: usize,
) {
    let product = Product {
        sum,
        left,
        right,
        columns,
    };
    dispatch!(kernel.level(), simd => product.add(simd));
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

impl Product<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S) {
        // A tile of the sum stays in the registers, of which these have 32.
        if S::f32s::LEN == 16 || cfg!(target_arch = "aarch64") {
            self.tiled::<S, 8>(simd)
        } else {
            self.tiled::<S, 4>(simd)
        }
    }

    #[inline(always)]
    fn tiled<S: Simd, const ROWS: usize>(self, simd: S) {
        let rows = self.sum.len() / self.columns;
        let inner = self.right.len() / self.columns;
        let lanes = S::f32s::LEN;
        for first in (0..rows).step_by(ROWS) {
            for column in (0..self.columns).step_by(2 * lanes) {
                let place = |row: usize| {
                    row * self.columns + column..row * self.columns + column + 2 * lanes
                };
                let mut tile = [[S::f32s::splat(simd, 0.0); 2]; ROWS];
                for row in 0..ROWS {
                    tile[row] = load_pair(simd, &self.sum[place(first + row)]);
                }
                macro_rules! add {
                    ($step:ident, $row:ident, $left:expr) => {
                        for $step in 0..inner {
                            let [low, high] = load_pair(simd, &self.right[place($step)]);
                            for $row in 0..ROWS {
                                let scale = S::f32s::splat(simd, $left);
                                tile[$row][0] = scale.mul_add(low, tile[$row][0]);
                                tile[$row][1] = scale.mul_add(high, tile[$row][1]);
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
                    let (low, high) = self.sum[place(first + row)].split_at_mut(lanes);
                    tile[row][0].store_slice(low);
                    tile[row][1].store_slice(high);
                }
            }
        }
    }
}

#[inline(always)]
fn load_pair<S: Simd>(simd: S, floats: &[f32]) -> [S::f32s; 2] {
    let (low, high) = floats.split_at(S::f32s::LEN);
    [
        S::f32s::from_slice(simd, low),
        S::f32s::from_slice(simd, high),
    ]
}
