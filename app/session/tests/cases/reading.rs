//! One screenshot of the game in `tests/trials/game`, as cameras and screens change it.

use std::io::Cursor;

use drop7_core::{Board, Cell, Column, Mode, SIZE};
use drop7_session::screen::{Reading, Unreadable};
use fastrand::Rng;
use image::imageops::{FilterType, crop_imm, replace, resize};
use image::{ImageFormat, Rgb, RgbImage};

const BOARD: &str = "..55.../.1*266./*XXX***/XXXXXXX";

fn screenshot() -> RgbImage {
    image::load_from_memory(include_bytes!("../pictures/day.jpg"))
        .unwrap()
        .into_rgb8()
}

fn read(image: &RgbImage) -> Result<Reading, Unreadable> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    Reading::new(file.get_ref(), &[])
}

fn board_of(image: &RgbImage) -> Board {
    read(image).unwrap().shown.board().unwrap()
}

#[test]
fn the_board_the_disc_and_the_clock_are_read() {
    let reading = read(&screenshot()).unwrap();
    assert_eq!(reading.shown.board().unwrap(), BOARD.parse().unwrap());
    assert_eq!(reading.shown.disc, "4".parse().ok());
    assert_eq!(reading.shown.clock(Mode::Hardcore).unwrap().drops_left(), 2);
}

#[test]
fn a_larger_picture_and_a_tinted_one_show_the_same_board() {
    let mut image = screenshot();
    let larger = resize(
        &image,
        3 * image.width(),
        3 * image.height(),
        FilterType::Triangle,
    );
    assert_eq!(board_of(&larger), BOARD.parse().unwrap());
    image.pixels_mut().for_each(|Rgb([_, _, blue])| *blue /= 2);
    assert_eq!(board_of(&image), BOARD.parse().unwrap());
}

#[test]
fn two_different_boards_and_none_are_both_refused() {
    let refusal = |image: &RgbImage| read(image).err().map(|error| error.to_string());
    let one = screenshot();
    let mut image = RgbImage::new(2 * one.width(), one.height());
    assert!(refusal(&image).unwrap().contains("no Drop7 board"));
    replace(&mut image, &one, 0, 0);
    replace(&mut image, &one, one.width().into(), 0);
    // A solid gray from the bottom row takes the place of the cracked one above it.
    let gray = crop_imm(&one, 10, 550, 50, 50).to_image();
    replace(&mut image, &gray, 10, 500);
    assert!(refusal(&image).unwrap().contains("two boards"));
}

/// The middle of a cell in the screenshot.
fn middle_of(cell: Cell) -> [f32; 2] {
    [
        35.0 + 50.0 * (cell.index() % SIZE) as f32,
        275.0 + 50.0 * (cell.index() / SIZE) as f32,
    ]
}

/// The lowest empty cell of a column.
fn landing(column: Column) -> Cell {
    let board: Board = BOARD.parse().unwrap();
    Cell::new(column, board.grid().height(column)).unwrap()
}

/// Paints what lies between two distances from a point.
fn paint_ring(
    image: &mut RgbImage,
    [x, y]: [f32; 2],
    radii: std::ops::Range<f32>,
    colour: [u8; 3],
) {
    for (across, down, pixel) in image.enumerate_pixels_mut() {
        if radii.contains(&(across as f32 + 0.5 - x).hypot(down as f32 + 0.5 - y)) {
            *pixel = Rgb(colour);
        }
    }
}

#[test]
fn rings_of_any_size_and_shade_mark_empty_cells() {
    let mut random = Rng::with_seed(1);
    let board: Board = BOARD.parse().unwrap();
    for _ in 0..12 {
        let mut image = screenshot();
        let radius = random.u8(14..24) as f32;
        let radii = radius - random.u8(1..5) as f32..radius;
        let colour = [random.u8(90..); 3];
        for cell in Cell::all().filter(|&cell| board.grid()[cell].is_none()) {
            paint_ring(&mut image, middle_of(cell), radii.clone(), colour);
        }
        assert_eq!(board_of(&image), board, "{radii:?}, {colour:?}");
    }
}

#[test]
fn a_floating_button_on_a_column_is_a_doubt_and_no_gray() {
    let looks: [&[(f32, u8)]; 3] = [
        &[(25.0, 30), (19.0, 100), (15.0, 150), (11.0, 245)],
        &[(22.0, 255)],
        &[(23.0, 120), (12.0, 230)],
    ];
    for (column, look) in Column::ALL.into_iter().zip(looks.into_iter().cycle()) {
        let mut image = screenshot();
        for &(radius, level) in look {
            paint_ring(
                &mut image,
                middle_of(landing(column)),
                0.0..radius,
                [level; 3],
            );
        }
        assert_eq!(
            read(&image).unwrap().shown.doubts,
            [landing(column)],
            "{look:?}"
        );
    }
}

#[test]
fn cells_under_a_floating_window_are_doubts_if_they_may_hold_a_disc() {
    let ground = screenshot()[(35, 275)].0;
    for colour in [[16, 16, 24], [255; 3], [60; 3], ground] {
        let window = RgbImage::from_pixel(130, 120, Rgb(colour));
        let mut image = screenshot();
        replace(&mut image, &window, 95, 332);
        let reading = read(&image).unwrap();
        let top_five = Cell::new(Column::ALL[2], 3).unwrap();
        assert!(
            reading.shown.doubts.contains(&top_five) && reading.hidden.contains(&top_five),
            "{colour:?}"
        );

        let mut image = screenshot();
        replace(&mut image, &window, 260, 181);
        assert_eq!(board_of(&image), BOARD.parse().unwrap(), "{colour:?}");
    }
}

#[test]
fn a_small_disc_in_hand_is_read_anywhere_above_the_board_unless_there_are_two() {
    let plain = screenshot();
    let disc = crop_imm(&plain, 160, 198, 50, 50).to_image();
    let ground = RgbImage::from_pixel(50, 50, plain[(300, 220)]);
    for (side, x, y) in [(22, 70, 215), (28, 20, 200), (34, 300, 190)] {
        let mut image = plain.clone();
        replace(&mut image, &ground, 160, 198);
        let small = resize(&disc, side, side, FilterType::Triangle);
        replace(&mut image, &small, x, y);
        assert_eq!(read(&image).unwrap().shown.disc, "4".parse().ok(), "{side}");
        replace(&mut image, &small, 200, y);
        assert_eq!(read(&image).unwrap().shown.disc, None, "{side}");
    }
}

#[test]
fn a_board_in_coarse_pixels_is_read() {
    // Its cells are 18 pixels wide.
    let coarse = resize(&screenshot(), 133, 252, FilterType::Triangle);
    let enlarged = resize(&coarse, 4 * 133, 4 * 252, FilterType::Nearest);
    assert_eq!(board_of(&enlarged), BOARD.parse().unwrap());
}
