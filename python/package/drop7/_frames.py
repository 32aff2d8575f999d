"""Observations as RGB frames: the disc in hand, the board, and a pip for each drop left."""

import numpy as np
from numpy.typing import NDArray

from drop7 import _native
from drop7._arrays import SIZE

CELL = 32
PIP_ROW = 16
WHITE = (255, 255, 255)
# Shapes are drawn this many times larger, and averaged down for smooth edges.
OVERSAMPLING = 4
FONT_SCALE = 2
FONT = """
..#.. .###. ####. ...#. ##### ..##. #####
.##.. #...# ....# ..##. #.... .#... ....#
..#.. ....# ....# .#.#. ####. #.... ...#.
..#.. ...#. .###. #..#. ....# ####. ..#..
..#.. ..#.. ....# ##### ....# #...# .#...
..#.. .#... ....# ...#. #...# #...# .#...
.###. ##### ####. ...#. .###. .###. .#...
"""

Pixels = NDArray[np.uint8]


def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def _numeral(number: int) -> NDArray[np.bool_]:
    """The pixels of a cell that the number covers."""
    rows = [[sign == "#" for sign in line.split()[number - 1]] for line in FONT.strip().splitlines()]
    glyph = np.repeat(np.repeat(rows, FONT_SCALE, axis=0), FONT_SCALE, axis=1)
    return np.pad(glyph, [((CELL - side) // 2,) * 2 for side in glyph.shape])


def _sprites(background: tuple[int, ...]) -> Pixels:
    """A cell for each digit from 0 to 9."""
    across = np.linspace(-1, 1, CELL * OVERSAMPLING)
    x, y = np.meshgrid(across, across)
    radius = np.hypot(x, y)
    core, ring = radius < 0.5, (radius > 0.64) & (radius < 0.86)
    cracks = np.cos(8 * np.arctan2(y, x)) < -0.3
    large = np.full((10, *radius.shape, 3), background)
    for number, colour in enumerate(_native.DISC_COLOURS, start=1):
        large[number, radius < 0.88] = _rgb(colour)
    large[8, core | ring] = _rgb(_native.GRAY_COLOUR)
    large[9, core | (ring & ~cracks)] = _rgb(_native.GRAY_COLOUR)
    sprites: Pixels = (
        large.reshape(10, CELL, OVERSAMPLING, CELL, OVERSAMPLING, 3).mean(axis=(2, 4)).astype(np.uint8)
    )
    for number in range(1, 8):
        sprites[number, _numeral(number)] = WHITE
    sprites[:, [0, -1]] = WHITE
    sprites[:, :, [0, -1]] = WHITE
    return sprites


HAND_SPRITES = _sprites(WHITE)
BOARD_SPRITES = _sprites(_rgb(_native.CELL_COLOUR))


def frame(board: NDArray[np.uint8], disc: int, drops_left: int, most_drops: int) -> Pixels:
    """A picture of 272 by 224 pixels."""
    width = SIZE * CELL
    hand = np.hstack(list(HAND_SPRITES[[0, 0, 0, disc, 0, 0, 0]]))
    cells = BOARD_SPRITES[board].transpose(0, 2, 1, 3, 4).reshape(width, width, 3)
    pips = np.full((PIP_ROW, width, 3), WHITE, np.uint8)
    pitch = width // most_drops
    for pip in range(most_drops):
        colour = _native.GRAY_COLOUR if pip < drops_left else _native.CELL_COLOUR
        pips[5:-5, pip * pitch + 1 : (pip + 1) * pitch - 1] = _rgb(colour)
    return np.vstack([hand, cells, pips])
