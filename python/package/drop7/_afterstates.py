"""What each column would leave."""

import secrets
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from drop7 import _arrays, _native


@dataclass(frozen=True, eq=False)
class Afterstates:
    """The result of a drop in each column of n positions, before the next disc is dealt.

    The numbers under the grays are drawn afresh for each position, and shared by its seven columns. So
    each result is a fair sample of what may happen, and tells nothing of what a real game hides. Those of
    one game, or of a single environment, lack the first axis.

    Attributes:
        boards: (n, 7, 7, 7). `boards[i, c]` is the board after a drop in column c, and any rise.
        points: (n, 7). What the drop pays.
        over: (n, 7). Whether it ends the game. That holds for a full column too.
        open: (n, 7). Whether the column has room.
        drops_left: (n,). The drops left afterwards, in whichever column.
        level: (n,). The level afterwards.
    """

    boards: NDArray[np.uint8]
    points: NDArray[np.int64]
    over: NDArray[np.bool_]
    open: NDArray[np.bool_]
    drops_left: NDArray[np.int64]
    level: NDArray[np.int64]

    def __getitem__(self, index: int | slice | NDArray[np.integer] | NDArray[np.bool_]) -> "Afterstates":
        """Those of some of the positions."""
        if self.level.ndim == 0:
            raise TypeError("these are of one position; for a column, index `boards` or `points`")
        return Afterstates(**{name: array[index] for name, array in vars(self).items()})


def afterstates(
    boards: ArrayLike,
    discs: ArrayLike,
    drops_left: ArrayLike | None = None,
    level: ArrayLike = 1,
    *,
    mode: str = "hardcore",
    gray_chance: float | None = None,
    seed: int | None = None,
) -> Afterstates:
    """Drops the disc of each position in every column.

    The positions are given as to `evaluate`. A `seed` fixes the numbers that are drawn for the grays.
    """
    positions = _arrays.positions(boards, discs, drops_left, level, mode, gray_chance)
    return Afterstates(**_native.afterstates(positions, secrets.randbits(64) if seed is None else seed))
