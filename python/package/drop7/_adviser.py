"""Advice on one position, and values for many."""

import os
from dataclasses import dataclass, field
from typing import SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from drop7 import _arrays, _native
from drop7._cluster import Workers, cluster
from drop7._position import BoardLike, DiscLike, position
from drop7.game import Game


@dataclass(frozen=True, eq=False)
class Advice:
    """Which column to play. Each array has a figure for each column, and NaN for a full one.

    Attributes:
        best_column: From 0.
        values: The expected points.
        std_errors: The standard error of each column's gap to the best. The best's is that of its lead.
        risks: The chance that the game ends by the next rise, or outside "game" within the depth.
            It is `None` under `risk=False`.
        verdict: How sure the choice is: "clear", "likely", "tied", "open", "only_move" or "lost".
        depth: The most drops that were looked ahead.
        exact: Whether nothing was sampled or left out.
        seconds: How long the search took.
        workers: The tasks that each machine did. This one is "local".
        board: The board, as it was read.
        disc: The disc in hand.
        drops_left: The drops left. If none were given or pictured, those of a full level.
        level: The level.
        mode: The mode.
        mode_assumed: Whether a picture could be of Hardcore or of Normal, and no mode was given.
    """

    best_column: int
    values: NDArray[np.float64]
    std_errors: NDArray[np.float64]
    risks: NDArray[np.float64] | None
    verdict: str
    depth: int
    exact: bool
    seconds: float
    workers: dict[str, int]
    board: NDArray[np.uint8]
    disc: int
    drops_left: int
    level: int
    mode: str
    mode_assumed: bool
    _svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self._svg


def solve(
    board: Game | BoardLike,
    disc: DiscLike | None = None,
    drops_left: SupportsIndex | None = None,
    level: SupportsIndex | None = None,
    *,
    mode: str | None = None,
    gray_chance: float | None = None,
    objective: str = "game",
    depth: int | None = None,
    budget: int | None = None,
    time: float | None = None,
    exact: bool = False,
    network: str | os.PathLike[str] | None = None,
    risk: bool = True,
    threads: int | None = None,
    workers: Workers = False,
) -> Advice:
    """Says which column to play, with the digits of `drop7 solve`.

    Other Python threads run meanwhile, and Ctrl-C stops it.

    Args:
        board: A `Game`; a 7 by 7 array; text such as "..55.../.1*266./*XXX***/XXXXXXX"; the path or the
            bytes of a screenshot or a text file; or a screenshot's RGB pixels. The next five arguments
            overrule what a picture shows, and a `Game` takes none of them.
        disc: The disc in hand: 1 to 7, or 8 or "gray".
        drops_left: The drops until the rise, counting the disc in hand. The default is a full level.
        level: The level, which outside Hardcore sets how long levels are. The default is 1.
        mode: "hardcore", which is the default, "normal" or "sequence".
        gray_chance: The chance that a dealt disc is gray, outside Hardcore. The default is 0.31.
        objective: What a value is: "game" for the points to the game's end, "points" for the best play
            over the depth, or "average" for random play over it.
        depth: The drops to look ahead, the one in hand included, from 1 to 12.
        budget: About how many outcomes of chance to follow. More is slower and nearer the truth.
        time: The seconds to think. With no depth, budget or time, it thinks until the choice is settled.
        exact: Never sample, however long that takes.
        network: A file from `drop7 train`, to use instead of the network that ships.
        risk: Whether to find `risks`, which is most of the work at depth 1. It changes no value.
        threads: This machine's threads. The default is one a core, and 0 leaves every task to workers.
        workers: `True` for the household's workers, or their addresses as "HOST:PORT".

    Raises:
        ValueError: The board, the position or the search is impossible.
        TypeError: An argument is of the wrong type.
        OSError: A file cannot be read, or there is no thread and no worker.
        RuntimeError: `workers` is `True`, and this account has not been paired.
    """
    given = (disc, drops_left, level, mode, gray_chance)
    if not isinstance(board, Game):
        asked = position(board, *given)
    elif all(argument is None for argument in given):
        asked = board._game.position()
    else:
        raise TypeError("a Game has its own disc, drops_left, level, mode and gray_chance; leave them out")
    settings = _native.Settings(objective, depth, budget, time, exact, network)
    with cluster(threads, workers) as machines:
        found = _native.solve(asked, settings, machines, risk)
    return Advice(
        **found,
        board=asked.board,
        disc=asked.disc,
        drops_left=asked.drops_left,
        level=asked.level,
        mode=asked.mode,
        mode_assumed=asked.mode_assumed,
    )


def evaluate(
    boards: ArrayLike,
    discs: ArrayLike,
    drops_left: ArrayLike | None = None,
    level: ArrayLike = 1,
    *,
    mode: str = "hardcore",
    gray_chance: float | None = None,
    objective: str = "game",
    depth: int | None = None,
    budget: int | None = None,
    time: float | None = None,
    exact: bool = False,
    network: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    workers: Workers = False,
) -> NDArray[np.float64]:
    """The value of every column of n positions, with the digits of `drop7 solve --batch`.

    `boards` is n by 7 by 7. `discs`, `drops_left` and `level` are each n integers, or one for all. The
    other arguments are those of `solve`, and a `time` is for each position. Other Python threads run
    meanwhile, and Ctrl-C stops it.

    Returns:
        An n by 7 array, with NaN for a full column.

    Raises:
        ValueError: A shape or the search is wrong, or a position is impossible. The message says which.
        TypeError: An array does not hold integers.
    """
    positions = _arrays.positions(boards, discs, drops_left, level, mode, gray_chance)
    settings = _native.Settings(objective, depth, budget, time, exact, network)
    with cluster(threads, workers) as machines:
        return _native.evaluate(positions, settings, machines)
