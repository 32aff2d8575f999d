//! From a file to pixels, within a limit on memory.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage};

/// The largest picture file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
const MAX_PIXELS: u64 = 40_000_000;
/// The most memory that decoding may take.
pub const MAX_PIXEL_BYTES: u64 = 128_000_000;

/// Why a file gives no pixels.
#[derive(Debug, thiserror::Error)]
pub enum BadPicture {
    /// It cannot be decoded.
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    /// It is over the limit.
    #[error("the picture is {0} by {1} pixels, over the limit of 40 million; shrink it")]
    TooLarge(u32, u32),
    /// Decoding it would take this many megabytes.
    #[error("the picture would take {0} MB to decode, over the limit of {limit}; shrink it", limit = MAX_PIXEL_BYTES / 1_000_000)]
    TooMuchMemory(u64),
}

/// Whether `bytes` start as a PNG or a JPEG does.
pub fn is_picture(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

/// Where a PNG starts in `bytes`, if it does so within a few lines of text. `screencap` prints its
/// warnings to the same output as its picture.
pub fn png_start(bytes: &[u8]) -> Option<usize> {
    bytes.windows(4).take(4096).position(|start| start == b"\x89PNG")
}

/// The name of the format, if `bytes` are a picture that phones and browsers make and this cannot read.
pub fn other_format(bytes: &[u8]) -> Option<&'static str> {
    match (bytes.get(..4)?, bytes.get(4..8)?, bytes.get(8..12)?) {
        (b"RIFF", _, b"WEBP") => Some("WebP"),
        (_, b"ftyp", _) => Some("HEIC or AVIF"),
        (b"GIF8", ..) => Some("GIF"),
        _ => None,
    }
}

/// The picture, upright and shrunk to at most about `working_pixels`, and how many times it was
/// shrunk. Its size is checked before it is decoded.
pub fn decode(bytes: &[u8], working_pixels: f32) -> Result<(RgbImage, f32), BadPicture> {
    let damaged = |error: image::ImageError| BadPicture::Damaged(error.to_string());
    let format = image::guess_format(bytes).map_err(damaged)?;
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(BadPicture::TooLarge(width, height));
    }
    // A progressive JPEG also holds two bytes for each sample until its last scan.
    let is_progressive =
        format == ImageFormat::Jpeg && bytes.windows(2).any(|marker| marker == [0xff, 0xc2]);
    let memory = decoder.total_bytes() * if is_progressive { 3 } else { 1 };
    if memory > MAX_PIXEL_BYTES {
        return Err(BadPicture::TooMuchMemory(memory.div_ceil(1_000_000)));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let scale = (width as f32 * height as f32 / working_pixels).sqrt().ceil().max(1.0);
    let mut image = if scale > 1.0 { shrunk(&image, scale as u32).into() } else { image };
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
