//! Picture files, and the looks that the page was taught.
#![no_main]

use std::io::Cursor;

use drop7_session::screen::{Example, Reading};
use image::{GrayImage, ImageFormat, Luma};

/// Few mutations of a file survive its checksums, so the bytes also choose tiles to draw.
fn tiled(bytes: &[u8]) -> Option<Vec<u8>> {
    let ([width, height, pitch, line], shades) = bytes.split_first_chunk()?;
    let pitch = u32::from(pitch % 48) + 1;
    let mut file = Cursor::new(Vec::new());
    let shade = |x: u32, y: u32| match shades.get((y / pitch * 9 + x / pitch) as usize) {
        Some(&shade) if (x % pitch).min(y % pitch) > 0 => Luma([shade]),
        _ => Luma([*line]),
    };
    let image = GrayImage::from_fn(u32::from(*width) + 1, u32::from(*height) + 1, shade);
    image
        .write_to(&mut file, ImageFormat::Png)
        .ok()
        .map(|()| file.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let examples: Vec<Example> = serde_json::from_slice(bytes).unwrap_or_default();
    let file = if drop7_picture::is_picture(bytes) {
        Some(bytes.into())
    } else {
        tiled(bytes)
    };
    if let Some(Ok(reading)) = file.map(|file| Reading::new(&file, &examples)) {
        assert!(reading.shown.board().is_err() || reading.shown.doubts.is_empty());
        assert!(
            reading
                .shown
                .pips
                .is_none_or(|pips| (1..=pips.all).contains(&pips.left))
        );
    }
});
