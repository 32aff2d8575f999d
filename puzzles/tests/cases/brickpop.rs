use std::io::Cursor;

use drop7_puzzles::brickpop::{BadScreenshot, Screenshot, Tap, Verdict};
use drop7_puzzles::tiles::{Board, Move, Scoring};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, crop_imm, resize};
use image::{ImageFormat, Rgb, RgbImage};

use crate::{outside, solve_for};

fn png(image: &RgbImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn jpeg(image: &RgbImage, width: u32, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let height = image.height() * width / image.width();
    JpegEncoder::new_with_quality(&mut bytes, quality)
        .encode_image(&resize(image, width, height, FilterType::Triangle))
        .unwrap();
    bytes
}

/// The rows with each colour named by its first appearance.
fn pattern(board: &Board) -> Vec<Option<usize>> {
    let signs = board.rows().concat();
    signs
        .chars()
        .map(|sign| signs.find(sign).filter(|_| sign != '.'))
        .collect()
}

fn drawn() -> (Board, RgbImage) {
    let board: Board = format!(
        "{}a.........\nab..c.....\nbbacca....",
        "..........\n".repeat(7)
    )
    .parse()
    .unwrap();
    let image = RgbImage::from_fn(700, 900, |x, y| {
        let across = (f64::from(x) - 83.0) / 47.0;
        let down = (f64::from(y) - 211.0) / 47.0;
        let is_face = (across.rem_euclid(1.0) - 0.5).hypot(down.rem_euclid(1.0) - 0.5) < 0.38;
        let cell = Move {
            row: (down + 1.0) as usize,
            column: (across + 1.0) as usize,
        };
        Rgb(match board.sign(cell).filter(|_| is_face) {
            Some('a') => [255, 255, 255],
            Some('b') => [200, 0, 120],
            Some(_) => [120, 220, 0],
            None => [20, 24, 40],
        })
    });
    (board, image)
}

#[test]
fn a_board_is_read_from_any_place_size_and_palette() {
    let (board, image) = drawn();
    let screenshot = Screenshot::read(&png(&image)).unwrap();
    let Tap { x, y, .. } = screenshot.tap(Move { row: 10, column: 2 });
    assert!(
        pattern(screenshot.board()) == pattern(&board)
            && x.abs_diff(153) <= 2
            && y.abs_diff(657) <= 2
    );
    assert_eq!(
        pattern(Screenshot::read(&jpeg(&image, 400, 60)).unwrap().board()),
        pattern(&board)
    );
}

#[test]
fn a_picture_is_turned_as_its_exif_data_says() {
    let (board, image) = drawn();
    let sideways = jpeg(&image::imageops::rotate270(&image), 900, 90);
    let turn_right =
        b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let bytes = [&sideways[..2], turn_right, &sideways[2..]].concat();
    assert_eq!(
        pattern(Screenshot::read(&bytes).unwrap().board()),
        pattern(&board)
    );
}

#[test]
fn a_brick_is_seen_past_a_pointer_or_else_its_cell_is_named() {
    let (board, image) = drawn();
    let covered = |reach: u32| {
        let is_covered = |x: u32, y: u32| x.abs_diff(153) < reach && y.abs_diff(657) < reach;
        let image = RgbImage::from_fn(700, 900, |x, y| {
            if is_covered(x, y) {
                Rgb([90, 90, 200])
            } else {
                image[(x, y)]
            }
        });
        Screenshot::read(&png(&image)).map(|screenshot| pattern(screenshot.board()))
    };
    assert_eq!(covered(9).unwrap(), pattern(&board));

    let mut speckled = image.clone();
    for (x, y) in (135..172).flat_map(|x| (639..676).map(move |y| (x, y))) {
        speckled[(x, y)] = Rgb([90, 90 + 100 * (x / 7 % 2) as u8, 200]);
    }
    let error = Screenshot::read(&png(&speckled)).unwrap_err().to_string();
    assert!(error.contains("row 10, column 2"), "{error}");
}

#[test]
fn a_pointer_on_the_first_columns_only_brick_is_named() {
    let mut image = drawn().1;
    for (x, y) in (83..130).flat_map(|x| (540..634).map(move |y| (x, y))) {
        image[(x, y)] = image[(0, 0)];
    }
    for (x, y) in (98..115).flat_map(|x| (649..666).map(move |y| (x, y))) {
        image[(x, y)] = Rgb([90, 90, 200]);
    }
    let error = Screenshot::read(&png(&image)).unwrap_err().to_string();
    assert!(error.contains("row 10, column 1"), "{error}");
}

#[test]
fn a_tinted_or_dimmed_board_is_read() {
    let (board, image) = drawn();
    for gains in [[1.0, 0.6, 0.3], [0.3; 3]] {
        let filtered = RgbImage::from_fn(700, 900, |x, y| {
            Rgb([0, 1, 2].map(|at| (f32::from(image[(x, y)][at]) * gains[at]) as u8))
        });
        assert_eq!(
            pattern(Screenshot::read(&png(&filtered)).unwrap().board()),
            pattern(&board)
        );
    }
}

#[test]
fn columns_that_have_not_closed_are_refused() {
    let image = drawn().1;
    for gap in [47, 94, 120, 141] {
        let opened = RgbImage::from_fn(700, 900, |x, y| match x {
            ..130 => image[(x, y)],
            _ if x < 130 + gap => image[(0, 0)],
            _ => image[(x - gap, y)],
        });
        let error = Screenshot::read(&png(&opened)).unwrap_err().to_string();
        assert!(error.contains("empty column"), "{gap}: {error}");
    }
}

#[test]
fn a_plain_grid_beside_the_board_is_passed_over_and_a_second_board_is_refused() {
    let (board, image) = drawn();
    let beside = |colour: fn(u32) -> [u8; 3]| {
        let wide = RgbImage::from_fn(1200, 900, |x, y| match (x, y) {
            (..700, _) => image[(x, y)],
            (760..1160, 80..480) if x % 40 < 34 && y % 40 < 34 => Rgb(colour(x / 40 + y / 40)),
            _ => image[(0, 0)],
        });
        Screenshot::read(&png(&wide)).map(|screenshot| pattern(screenshot.board()))
    };
    assert_eq!(beside(|_| [200; 3]).unwrap(), pattern(&board));
    let coloured = beside(|at| [[200, 0, 120], [120, 220, 0]][at as usize % 2]);
    assert!(matches!(coloured, Err(BadScreenshot::TwoBoards)));
}

/// A full board on a phone's screen, with its top left at (0, 300) and a pitch of 40.
fn full_board() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(5);
    let colours = [
        [240, 90, 90],
        [250, 190, 50],
        [20, 175, 160],
        [70, 140, 240],
    ];
    let bricks = [(); 100].map(|()| random.choice(colours).unwrap());
    RgbImage::from_fn(400, 900, |x, y| {
        let is_face = (300..700).contains(&y)
            && (3..37).contains(&(x % 40))
            && (3..37).contains(&((y - 300) % 40));
        Rgb(match is_face {
            true => bricks[((y - 300) / 40 * 10 + x / 40) as usize],
            false => [247, 239, 228],
        })
    })
}

#[test]
fn a_picture_that_is_cropped_through_the_board_is_refused_as_that() {
    let image = full_board();
    let read = |[x, y, width, height]: [u32; 4]| {
        Screenshot::read(&png(&crop_imm(&image, x, y, width, height).to_image()))
    };
    assert!(read([0, 300, 400, 400]).is_ok());
    for lost in [40, 47, 60, 72, 80, 200] {
        for crop in [
            [0, 0, 400, 700 - lost],
            [0, 300 + lost, 400, 500],
            [lost, 0, 400, 900],
            [0, 0, 400 - lost, 900],
        ] {
            let read = read(crop).map(|own| own.board().rows());
            assert!(
                matches!(read, Err(BadScreenshot::Cropped)),
                "{crop:?}: {read:?}"
            );
        }
    }
}

#[test]
fn bricks_under_a_floating_window_are_not_taken_for_empty_cells() {
    for colour in [[255; 3], [232, 232, 236], [20, 20, 28]] {
        for (across, down) in [
            (240..400, 200..380),
            (0..120, 250..420),
            (0..400, 100..420),
            (320..400, 250..750),
            (0..80, 250..750),
            (0..400, 620..900),
        ] {
            let mut image = full_board();
            for (x, y, pixel) in image.enumerate_pixels_mut() {
                if across.contains(&x) && down.contains(&y) {
                    *pixel = Rgb(colour);
                }
            }
            let read = Screenshot::read(&png(&image)).map(|own| own.board().rows());
            let is_named = read
                .as_ref()
                .is_err_and(|error| error.to_string().contains("cover"));
            assert!(is_named, "{colour:?} over {across:?}, {down:?}: {read:?}");
        }
    }
}

#[test]
fn a_gray_picture_is_refused_by_name() {
    let mut gray = drawn().1;
    for pixel in gray.pixels_mut() {
        *pixel = Rgb([pixel.0.into_iter().max().unwrap(); 3]);
    }
    assert!(matches!(
        Screenshot::read(&png(&gray)),
        Err(BadScreenshot::Grayscale)
    ));
}

#[test]
fn a_picture_with_no_board_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = RgbImage::from_fn(300, 300, |_, _| Rgb([(); 3].map(|()| random.u8(..))));
    let chessboard = RgbImage::from_fn(320, 320, |x, y| {
        Rgb([255 * ((x / 40 + y / 40) % 2) as u8; 3])
    });
    let gradient = RgbImage::from_fn(256, 256, |x, y| Rgb([x as u8, y as u8, 90]));
    for image in [noise, chessboard, gradient, RgbImage::new(1, 1)] {
        assert!(matches!(
            Screenshot::read(&png(&image)),
            Err(BadScreenshot::NoBoard)
        ));
    }
}

#[test]
fn an_oversized_picture_is_refused_from_its_header_alone() {
    let mut bytes = jpeg(&RgbImage::new(16, 16), 16, 50);
    let frame = bytes
        .windows(2)
        .position(|marker| marker == [0xff, 0xc0])
        .unwrap();
    bytes[frame + 5..frame + 9].copy_from_slice(&[0x27, 0x10, 0x27, 0x10]);
    assert!(matches!(
        Screenshot::read(&bytes),
        Err(BadScreenshot::TooLarge(10_000, 10_000))
    ));
    assert!(matches!(
        Screenshot::read(&png(&RgbImage::new(99, 99))[..60]),
        Err(BadScreenshot::Damaged(_))
    ));
}

#[test]
fn unsolvable_is_said_only_when_proved_and_clearing_beats_score() {
    let verdict = |board: &Board, milliseconds| {
        Verdict::of(board, &solve_for(board, Scoring::BrickPop, milliseconds))
    };
    assert_eq!(verdict(&"aab".parse().unwrap(), 0), Verdict::Unsolvable);
    assert_eq!(
        verdict(&"abab".parse().unwrap(), 60_000),
        Verdict::Unsolvable
    );
    assert_eq!(
        verdict(&Board::random(10, 10, 6, 1).unwrap(), 0),
        Verdict::NoneFoundInTime
    );
    // Popping the two a's first would join the b's for more points, and strand the third a.
    let solution = solve_for(&"abbbaabbb".parse().unwrap(), Scoring::BrickPop, 60_000);
    assert_eq!((solution.cleared, solution.score), (true, 18));
}

#[test]
#[ignore = "reads outside data"]
fn real_screenshots_and_their_rescaled_recompressed_copies_are_read() {
    for number in 1..=16 {
        let truth: Board = std::fs::read_to_string(outside(&format!("brickpop/{number:02}.txt")))
            .unwrap()
            .parse()
            .unwrap();
        let original = std::fs::read(outside(&format!("brickpop/{number:02}.png"))).unwrap();
        let image = image::load_from_memory(&original).unwrap().into_rgb8();
        for (copy, bytes) in [
            original,
            jpeg(&image, 1080, 85),
            jpeg(&image, 540, 40),
            jpeg(&image, 320, 60),
        ]
        .iter()
        .enumerate()
        {
            assert_eq!(
                Screenshot::read(bytes).map(|read| read.board().rows()).ok(),
                Some(truth.rows()),
                "{number}, copy {copy}"
            );
        }
    }
}
