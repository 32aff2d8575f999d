//! From a file to pixels, within a limit on memory.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod filter;
mod format;

use std::io::Cursor;

pub use filter::Filter;
pub use format::{is_picture, png_start};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, RgbaImage, imageops};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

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
    /// It is in the format named, which is not read.
    #[error("the picture is in {0} format; save it as PNG or JPEG")]
    Unsupported(&'static str),
    /// It is over the limit.
    #[error("the picture is {0} by {1} pixels, over the limit of 40 million; shrink it")]
    TooLarge(u32, u32),
    /// Decoding it would take this many megabytes.
    #[error("the picture would take {0} MB to decode, over the limit of {limit}; shrink it", limit = MAX_PIXEL_BYTES / 1_000_000)]
    TooMuchMemory(u64),
}

/// The picture, upright and shrunk to at most about `working_pixels`, and how many times it was
/// shrunk. Its size is checked before it is decoded.
pub fn decode(bytes: &[u8], working_pixels: f32) -> Result<(RgbImage, f32), BadPicture> {
    let damaged = |error: image::ImageError| BadPicture::Damaged(error.to_string());
    let unknown = || BadPicture::Damaged("it is no PNG, JPEG or WebP".into());
    let (format, bytes) = format::identify(bytes).ok_or_else(unknown)??;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
        .into_decoder()
        .map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(BadPicture::TooLarge(width, height));
    }
    // These decoders keep a working copy: two bytes a sample, or four bytes a pixel.
    let has_copy =
        format == ImageFormat::WebP || (format == ImageFormat::Jpeg && is_progressive(bytes));
    let memory = decoder.total_bytes() * if has_copy { 3 } else { 1 };
    if memory > MAX_PIXEL_BYTES {
        return Err(BadPicture::TooMuchMemory(memory.div_ceil(1_000_000)));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let scale = (width as f32 * height as f32 / working_pixels)
        .sqrt()
        .ceil()
        .max(1.0);
    if scale > 1.0 {
        image = shrunk(&image, scale as u32).into();
    }
    image.apply_orientation(orientation);
    Ok((image.into_rgb8(), scale))
}

fn is_progressive(jpeg: &[u8]) -> bool {
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(jpeg), options);
    decoder.decode_headers().is_ok() && decoder.info().is_some_and(|info| info.sof.is_progressive())
}

/// The mean of each square of `scale` pixels a side, made with no full-size copy.
fn shrunk(image: &DynamicImage, scale: u32) -> RgbaImage {
    let [width, height] = [image.width(), image.height()].map(|side| (side / scale).max(1));
    let squares = imageops::crop_imm(image, 0, 0, width * scale, height * scale);
    imageops::thumbnail(&*squares, width, height)
}
