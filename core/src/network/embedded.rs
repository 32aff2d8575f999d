//! The networks that ship, as part of the program.

use std::sync::OnceLock;

use super::Network;
use super::shape::CacheLine;

#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

/// By family.
static FILES: [&Aligned<[u8]>; 2] = [
    &Aligned(*include_bytes!("../../networks/hardcore.d7n")),
    &Aligned(*include_bytes!("../../networks/normal.d7n")),
];

pub(super) fn lines(family: u32) -> &'static [CacheLine] {
    static PACKED: [OnceLock<Network>; 2] = [const { OnceLock::new() }; 2];
    let bytes = &FILES[family as usize].0;
    match bytes[super::MAGIC.len()] {
        3 => bytemuck::cast_slice(bytes),
        _ => PACKED[family as usize]
            .get_or_init(|| Network::from_bytes(bytes).expect("a test opens both"))
            .lines(),
    }
}
