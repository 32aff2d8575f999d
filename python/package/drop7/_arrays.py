"""Checks arrays, and lays them out as the Rust half reads them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from drop7 import _native

SIZE = 7
HIGHEST_DIGIT = 9
# The most positions in one call, and the most environments.
MAX_COUNT = 20_000_000


def integers(name: str, value: ArrayLike) -> NDArray[np.integer[Any]]:
    """`value` as an array of any integer type."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of equal length") from error
    if array.size and array.dtype.kind not in "iu":
        found = type(array.flat[0]).__name__ if array.dtype == object else array.dtype
        raise TypeError(f"{name} must hold integers, not {found}")
    return array


def digits(name: str, array: NDArray[np.integer[Any]]) -> NDArray[np.uint8]:
    """Boards as `uint8`. The range is checked first, since a cast would wrap around."""
    if array.size and (array.min() < 0 or array.max() > HIGHEST_DIGIT):
        place = np.unravel_index(np.argmax((array < 0) | (array > HIGHEST_DIGIT)), array.shape)
        raise ValueError(
            f"{name}{[int(index) for index in place]} is {array[place]}, "
            "but a cell is 0 if empty, 1 to 7, 8 for a solid gray or 9 for a cracked one"
        )
    return np.ascontiguousarray(array, np.uint8)


def one_for_each(name: str, value: ArrayLike, count: int) -> NDArray[np.int64]:
    """`count` integers, from as many or from one for all."""
    array = integers(name, value)
    if array.shape not in [(), (count,)]:
        raise ValueError(f"{name} must be one number or have the shape ({count},), not {array.shape}")
    return np.full(count, array, np.int64)


def positions(
    boards: ArrayLike,
    discs: ArrayLike,
    drops_left: ArrayLike | None,
    level: ArrayLike,
    mode: str,
    gray_chance: float | None,
) -> _native.PositionArrays:
    array = integers("boards", boards)
    if array.shape[1:] != (SIZE, SIZE):
        raise ValueError(f"boards must have the shape (n, 7, 7), not {array.shape}")
    count = len(array)
    if count > MAX_COUNT:
        raise ValueError(f"one call takes at most {MAX_COUNT:,} positions, not {count:,}; split them")
    return _native.PositionArrays(
        digits("boards", array),
        one_for_each("discs", discs, count),
        None if drops_left is None else one_for_each("drops_left", drops_left, count),
        one_for_each("level", level, count),
        mode,
        gray_chance,
    )
