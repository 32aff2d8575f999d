//! From files to pixels.

use std::io::Cursor;

use drop7_picture::{BadPicture, Filter, decode};
use image::{ImageFormat, Rgb, RgbImage};

fn file(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn stripes() -> RgbImage {
    RgbImage::from_fn(40, 20, |x, _| Rgb([if x % 2 == 0 { 250 } else { 50 }; 3]))
}

#[test]
fn a_lossless_file_gives_its_pixels_even_after_a_warning() {
    let png = file(&stripes(), ImageFormat::Png);
    for file in [
        [b"WARNING: linker\n", &png[..]].concat(),
        png,
        file(&stripes(), ImageFormat::WebP),
    ] {
        assert_eq!(decode(&file, 1e6).unwrap(), (stripes(), 1.0));
    }
}

#[test]
fn a_large_picture_is_shrunk_to_the_means_of_its_squares() {
    let shrunk = decode(&file(&stripes(), ImageFormat::Png), 200.0).unwrap();
    assert_eq!(shrunk, (RgbImage::from_pixel(20, 10, Rgb([150; 3])), 2.0));
}

#[test]
fn a_picture_is_judged_by_the_size_in_its_header() {
    let mut jpeg = file(&stripes(), ImageFormat::Jpeg);
    let frame = jpeg
        .windows(2)
        .position(|marker| marker == b"\xff\xc0")
        .unwrap();
    jpeg[frame + 5..frame + 9].fill(0x30);
    assert!(matches!(
        decode(&jpeg, 1e6),
        Err(BadPicture::TooLarge(0x3030, 0x3030))
    ));
}

#[test]
fn a_tint_is_found_and_undone() {
    assert!(Filter::of(&stripes()).is_none());
    let mut tinted = stripes();
    tinted.pixels_mut().for_each(|Rgb([_, _, blue])| *blue /= 2);
    let Rgb([red, _, blue]) = Filter::of(&tinted).unwrap().removed_from(&tinted)[(0, 0)];
    assert!(red.abs_diff(blue) <= 1, "{red} {blue}");
}
