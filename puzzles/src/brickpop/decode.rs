//! From a file to pixels, within a limit on memory.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};

use super::BadScreenshot;

const MAX_PIXELS: u64 = 40_000_000;
pub(super) const MAX_PIXEL_BYTES: u64 = 128_000_000;
/// Larger pictures are shrunk to about this many pixels, which also smooths their noise.
const WORKING_PIXELS: f32 = 2e6;

/// The picture, upright, and how many times it was shrunk.
pub(super) fn decode(bytes: &[u8]) -> Result<(RgbImage, f32), BadScreenshot> {
    let damaged = |error: image::ImageError| BadScreenshot::Damaged(error.to_string());
    let format = image::guess_format(bytes).map_err(damaged)?;
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(BadScreenshot::TooLarge(width, height));
    }
    // A progressive JPEG also holds two bytes for each sample until its last scan.
    let is_progressive =
        format == ImageFormat::Jpeg && bytes.windows(2).any(|marker| marker == [0xff, 0xc2]);
    let memory = decoder.total_bytes() * if is_progressive { 3 } else { 1 };
    if memory > MAX_PIXEL_BYTES {
        return Err(BadScreenshot::TooMuchMemory(memory.div_ceil(1_000_000)));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let scale = (width as f32 * height as f32 / WORKING_PIXELS).sqrt().ceil().max(1.0);
    if scale > 1.0 {
        image = image.thumbnail_exact(width.div_ceil(scale as u32), height.div_ceil(scale as u32));
    }
    image.apply_orientation(orientation);
    Ok((image.into_rgb8(), scale))
}

/// Whether hardly a pixel has any colour.
pub(super) fn is_gray(image: &RgbImage) -> bool {
    let coloured = image.pixels().filter(|pixel| super::bricks::chroma(**pixel) > 6).count();
    coloured * 1000 < image.pixels().len()
}
