//! From a file to pixels, within a limit on memory.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage};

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
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let scale = (width as f32 * height as f32 / WORKING_PIXELS).sqrt().ceil().max(1.0);
    let mut image = DynamicImage::from(shrunk(&image, scale as u32));
    image.apply_orientation(orientation);
    Ok((image.into_rgb8(), scale))
}

/// The mean of each square of `scale` pixels a side, made with no full-size copy.
fn shrunk(image: &DynamicImage, scale: u32) -> RgbImage {
    let (bytes, colour, width) = (image.as_bytes(), image.color(), image.width() as usize);
    let pixel_bytes = usize::from(colour.bytes_per_pixel());
    let sample_bytes = pixel_bytes / usize::from(colour.channel_count());
    // The high byte of each channel. A gray picture has one for all three.
    let step = if colour.has_color() { sample_bytes } else { 0 };
    let places = [0, 1, 2].map(|channel| channel * step + sample_bytes - 1);
    let square = |at: u32, len: u32| (at * scale) as usize..((at + 1) * scale).min(len) as usize;
    let (across, down) = (image.width(), image.height());
    RgbImage::from_fn(across.div_ceil(scale), down.div_ceil(scale), |x, y| {
        let (mut sums, columns, rows) = ([0; 3], square(x, across), square(y, down));
        for pixel in rows.clone().flat_map(|y| columns.clone().map(move |x| y * width + x)) {
            for (sum, place) in sums.iter_mut().zip(places) {
                *sum += usize::from(bytes[pixel * pixel_bytes + place]);
            }
        }
        Rgb(sums.map(|sum| (sum / (rows.len() * columns.len())) as u8))
    })
}

/// Whether hardly a pixel has any colour.
pub(super) fn is_gray(image: &RgbImage) -> bool {
    let coloured = image.pixels().filter(|pixel| super::bricks::chroma(**pixel) > 6).count();
    coloured * 1000 < image.pixels().len()
}
