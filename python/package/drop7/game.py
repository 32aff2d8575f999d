"""One game of Drop7. Pickles name this module."""

import secrets
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from drop7 import _native
from drop7._afterstates import Afterstates, afterstates
from drop7._position import BoardLike, DiscLike, position


@dataclass(frozen=True, eq=False)
class Preview:
    """What a drop would do, as far as a player can tell. The means are over its 400 likeliest outcomes.

    Attributes:
        points: The mean of what it pays.
        cleared: The mean of the discs that burst.
        opened: The mean of the grays that open.
        risk: The chance that it ends the game.
        board: The likeliest board afterwards. An opened gray whose number is in doubt is `drop7.UNKNOWN`.
        chance: How likely that board is.
    """

    points: float
    cleared: float
    opened: float
    risk: float
    board: NDArray[np.uint8]
    chance: float


class Game:
    """A whole game, which shows only what a player can see.

    It draws itself when printed, and as a picture in a notebook. It can be pickled.

    Args:
        mode: "hardcore", "normal" or "sequence".
        seed: Fixes the discs and the hidden numbers, as in `drop7 play` and `drop7 arena`. With none the
            game is a random one, or in Sequence mode the app's own.
        gray_chance: The chance that a dealt disc is gray, outside Hardcore. The default is 0.31.
        opening: "grays" for a row of grays, or "scattered" for numbers, much as in the app.
    """

    __slots__ = ("_game",)

    def __init__(
        self,
        mode: str = "hardcore",
        seed: SupportsIndex | None = None,
        *,
        gray_chance: float | None = None,
        opening: str = "grays",
    ) -> None:
        is_apps_own = (str(mode).lower(), gray_chance, opening) == ("sequence", None, "grays")
        if seed is None and not is_apps_own:
            seed = secrets.randbits(64)
        self._game = _native.Game(mode, seed, gray_chance, opening)

    @classmethod
    def from_position(
        cls,
        board: BoardLike,
        disc: DiscLike | None = None,
        drops_left: SupportsIndex | None = None,
        level: SupportsIndex | None = None,
        *,
        mode: str | None = None,
        gray_chance: float | None = None,
        seed: SupportsIndex | None = None,
    ) -> "Game":
        """A game that goes on from a position, given as to `solve`. The seed deals all that is hidden."""
        start = position(board, disc, drops_left, level, mode, gray_chance)
        return cls._of(_native.Game.from_position(start, secrets.randbits(64) if seed is None else seed))

    @classmethod
    def _of(cls, native: _native.Game) -> "Game":
        game = cls.__new__(cls)
        game._game = native
        return game

    def drop(self, column: SupportsIndex) -> int:
        """Drops the disc in hand in a column from 0 to 6, and returns the points that it pays.

        Raises:
            ValueError: The column is full or does not exist, or the game is over. Nothing has changed.
        """
        return self._game.drop(column)

    def copy(self, seed: SupportsIndex | None = None) -> "Game":
        """A game that goes on by itself.

        With no seed it has the same discs to come and the same numbers under its grays. A seed deals those
        anew, which is how a search can try moves without seeing the future.
        """
        return self._of(self._game.copy() if seed is None else self._game.redealt(seed))

    def preview(self, column: SupportsIndex) -> Preview:
        """What a drop in `column` would do. It raises what `drop` would."""
        return Preview(**self._game.preview(column))

    def afterstates(self, seed: int | None = None) -> Afterstates:
        """One sample of what each column would leave. Another `seed` gives another sample."""
        now = self._game.position()
        batch = afterstates(
            now.board[np.newaxis],
            now.disc,
            now.drops_left,
            now.level,
            mode=now.mode,
            gray_chance=self.gray_chance,
            seed=self._game.visible_hash() if seed is None else seed,
        )
        return batch[0]

    @property
    def board(self) -> NDArray[np.uint8]:
        """A new 7 by 7 array, top row first: 0 is empty, 8 is a solid gray and 9 a cracked one."""
        return self._game.board

    @property
    def disc(self) -> int:
        """The disc in hand: 1 to 7, or 8 for a gray. It is 0 once the game is over."""
        return self._game.disc

    @property
    def drops_left(self) -> int:
        """The drops until the rise, counting the disc in hand. It is 0 once the game is over."""
        return self._game.drops_left

    @property
    def level(self) -> int:
        """The level, from 1."""
        return self._game.level

    @property
    def score(self) -> int:
        """The points so far."""
        return self._game.score

    @property
    def moves(self) -> int:
        """The drops so far."""
        return self._game.moves

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._game.over

    @property
    def open_columns(self) -> list[int]:
        """The columns that can be played, left to right."""
        return self._game.open_columns

    @property
    def mode(self) -> str:
        """The mode: "hardcore", "normal" or "sequence"."""
        return self._game.mode

    @property
    def gray_chance(self) -> float:
        """The chance that a dealt disc is gray."""
        return self._game.gray_chance

    @property
    def seed(self) -> int | None:
        """The seed that deals it from its first move. The app's own Sequence game has none, and nor has
        one that goes on from a position."""
        return self._game.seed

    def __str__(self) -> str:
        return self._game.text()

    def __repr__(self) -> str:
        return f"<drop7.Game in {self.mode} mode\n{self}>"

    def _repr_svg_(self) -> str:
        return self._game.svg()

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self.copy()

    def __getstate__(self) -> str:
        return self._game.to_json()

    def __setstate__(self, state: str) -> None:
        self._game = _native.Game.from_json(state)
