//! The networks that ship, as part of the program.

use super::shape::CacheLine;

#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

/// By family.
static FILES: [&Aligned<[u8]>; 2] = [
    &Aligned(*include_bytes!("../../networks/hardcore.d7n")),
    &Aligned(*include_bytes!("../../networks/normal.d7n")),
];

pub(super) fn lines(family: u32) -> &'static [CacheLine] {
    bytemuck::cast_slice(&FILES[family as usize].0)
}
