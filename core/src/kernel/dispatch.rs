//! Chooses an instruction set at run time.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Fallback, Level, Simd};

use super::lanes::Lanes;

/// Code written once over [`Lanes`]. `run` and all it calls must be `#[inline(always)]`, so that
/// they are compiled for the chosen instruction set.
pub(crate) trait Routine {
    type Output;
    fn run<L: Lanes>(self, simd: L::Simd) -> Self::Output;
}

/// An instruction set that this processor has. All of them give the same values.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Choice);

#[derive(Clone, Copy, Debug)]
enum Choice {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_feature = "simd128")]
    Wasm(fearless_simd::WasmSimd128),
    /// AVX-512's lane count on any processor.
    #[cfg(test)]
    EightLanes,
}

impl Kernel {
    /// Every kernel that runs here, slowest first.
    pub fn available() -> Vec<Self> {
        let level = Level::new();
        let choices = [
            Some(Choice::Scalar),
            #[cfg(test)]
            Some(Choice::EightLanes),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Choice::Avx512),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Choice::Neon),
            #[cfg(target_feature = "simd128")]
            level.as_wasm_simd128().map(Choice::Wasm),
        ];
        choices.into_iter().flatten().map(Self).collect()
    }

    /// The fastest kernel that runs here.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Choice::Scalar))
    }

    /// The same instruction set, for code that is written on `fearless_simd` itself.
    pub fn level(self) -> Level {
        match self.0 {
            Choice::Scalar => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => Level::Avx2(simd),
            #[allow(unreachable_patterns)]
            _ => Level::new(),
        }
    }

    /// Runs plain code that the compiler can vectorise. It must be `#[inline(always)]`.
    pub fn compiled_for<T>(self, code: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);
        impl<T, F: FnOnce() -> T> Routine for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<L: Lanes>(self, _: L::Simd) -> T {
                self.0()
            }
        }
        self.run(Plain(code))
    }

    /// Like [`run`](Self::run). Where the processor has VNNI, products of shorts are added up in one step.
    pub(crate) fn run_with_vnni<R: Routine>(self, routine: R) -> R::Output {
        #[cfg(target_arch = "x86_64")]
        if let (Choice::Avx512(simd), Some(later)) = (self.0, Level::new().as_avx512()) {
            return later.vectorize(
                #[inline(always)]
                || {
                    align_stack();
                    routine.run::<super::avx512::Zmm>(simd)
                },
            );
        }
        self.run(routine)
    }

    pub(crate) fn run<R: Routine>(self, routine: R) -> R::Output {
        match self.0 {
            Choice::Scalar => enter::<_, u64, R>(Fallback::new(), routine),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => enter::<_, fearless_simd::u64x4<_>, R>(simd, routine),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => enter_avx512(simd, routine),
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(simd) => enter::<_, fearless_simd::u64x2<_>, R>(simd, routine),
            #[cfg(target_feature = "simd128")]
            Choice::Wasm(simd) => enter::<_, fearless_simd::u64x2<_>, R>(simd, routine),
            #[cfg(test)]
            Choice::EightLanes => enter::<_, fearless_simd::u64x8<_>, R>(Fallback::new(), routine),
        }
    }
}

/// Without an aligned local, vectors are spilled wherever the stack stands, across cache lines.
#[inline(always)]
fn align_stack() {
    #[repr(align(64))]
    struct Aligned(#[expect(dead_code)] u8);
    std::hint::black_box(&mut Aligned(0));
}

#[inline(never)]
fn enter<S: Simd, L: Lanes<Simd = S>, R: Routine>(simd: S, routine: R) -> R::Output {
    simd.vectorize(
        #[inline(always)]
        || {
            align_stack();
            routine.run::<L>(simd)
        },
    )
}

#[cfg(target_arch = "x86_64")]
#[inline(never)]
fn enter_avx512<R: Routine>(simd: pulp::x86::V4, routine: R) -> R::Output {
    simd.vectorize(
        #[inline(always)]
        || {
            align_stack();
            routine.run::<super::avx512::Zmm>(simd)
        },
    )
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            Choice::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Choice::Wasm(_) => "wasm",
            #[cfg(test)]
            Choice::EightLanes => "eight lanes",
        })
    }
}

/// The name is not a kernel that runs on this processor.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this processor has no {asked:?} kernel; choose from {available}")]
pub struct NoSuchKernel {
    asked: String,
    available: String,
}

impl FromStr for Kernel {
    type Err = NoSuchKernel;

    fn from_str(name: &str) -> Result<Self, NoSuchKernel> {
        let kernels = Self::available();
        let names: Vec<String> = kernels.iter().map(Self::to_string).collect();
        match names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
        {
            Some(index) => Ok(kernels[index]),
            None => Err(NoSuchKernel {
                asked: name.into(),
                available: names.join(", "),
            }),
        }
    }
}
