//! Tells what kind of picture a file is, or was before a shell rewrote it.

use image::ImageFormat;

use crate::BadPicture;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// How much text may come before a PNG.
const MOST_PREAMBLE: usize = 4096;

/// Where a PNG starts in `bytes`, if it does so within a few lines of text. `screencap` prints its
/// warnings to the same output as its picture.
pub fn png_start(bytes: &[u8]) -> Option<usize> {
    bytes
        .windows(4)
        .take(MOST_PREAMBLE)
        .position(|start| start == &PNG_SIGNATURE[..4])
}

/// Whether `bytes` were meant as a picture, even one that cannot be read.
pub fn is_picture(bytes: &[u8]) -> bool {
    identify(bytes).is_some()
}

/// The format and the bytes that are in it, or why they cannot be read. `None` for no picture.
pub(crate) fn identify(bytes: &[u8]) -> Option<Result<(ImageFormat, &[u8]), BadPicture>> {
    if let Ok(format) = image::guess_format(bytes)
        && format.reading_enabled()
    {
        return Some(Ok((format, bytes)));
    }
    if let Some(name) = other_format(bytes) {
        return Some(Err(BadPicture::Unsupported(name)));
    }
    let cause = match png_start(bytes).map(|start| &bytes[start..]) {
        Some(png) if png.starts_with(PNG_SIGNATURE) => return Some(Ok((ImageFormat::Png, png))),
        Some(_) => "its line ends were changed; capture it with `adb exec-out`, not `adb shell`",
        None if is_png_as_text(bytes) => {
            "a redirect rewrote it as text, as PowerShell's `>` does; capture it from cmd.exe"
        }
        None => return None,
    };
    Some(Err(BadPicture::Damaged(cause.into())))
}

/// What phones and browsers also make.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    match (bytes.get(..4)?, bytes.get(4..8)?, bytes.get(8..12)?) {
        (_, b"ftyp", b"avif" | b"avis") => Some("AVIF"),
        (_, b"ftyp", b"heic" | b"heix" | b"hevc" | b"mif1" | b"msf1") => Some("HEIC"),
        (b"GIF8", ..) => Some("GIF"),
        (b"II*\0" | b"MM\0*", ..) => Some("TIFF"),
        ([b'B', b'M', ..], [_, _, 0, 0], _) => Some("BMP"),
        _ => None,
    }
}

/// The signature's letters and its end-of-file mark outlast any text encoding.
fn is_png_as_text(bytes: &[u8]) -> bool {
    let start = bytes
        .iter()
        .take(MOST_PREAMBLE)
        .filter(|byte| !b"\0\r\n".contains(byte));
    Vec::from_iter(start.copied())
        .windows(4)
        .any(|part| part == b"PNG\x1a")
}
