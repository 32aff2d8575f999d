"""One position, from any form that a board comes in."""

import os
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from drop7 import _arrays, _native

BoardLike: TypeAlias = str | bytes | os.PathLike[str] | ArrayLike
DiscLike: TypeAlias = SupportsIndex | str

RGB, RGBA = 3, 4
FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".txt", ".csv", ".tsv", ".json")


def position(
    board: BoardLike,
    disc: DiscLike | None,
    drops_left: SupportsIndex | None,
    level: SupportsIndex | None,
    mode: str | None,
    gray_chance: float | None,
) -> _native.Position:
    digit = _native.disc_digit(disc) if isinstance(disc, str) else disc
    given = _native.Given(digit, drops_left, level, mode, gray_chance)
    if isinstance(board, os.PathLike):
        return given.on_file(board)
    if isinstance(board, str):
        is_file = board.lower().endswith(FILE_ENDINGS) or os.path.exists(board)
        return given.on_file(board) if is_file else given.on_text(board)
    if isinstance(board, bytes):
        return given.on_bytes(board)
    array = _arrays.integers("board", board)
    if array.shape == (_arrays.SIZE, _arrays.SIZE):
        return given.on_array(_arrays.digits("board", array))
    if array.shape[2:] in [(RGB,), (RGBA,)] and array.dtype == np.uint8:
        return given.on_pixels(np.ascontiguousarray(array[:, :, :RGB], np.uint8))
    raise ValueError(
        f"board must have the shape (7, 7), or be a uint8 picture of the shape (height, width, 3), "
        f"not {array.dtype} of the shape {array.shape}"
    )
