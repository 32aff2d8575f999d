"""Scores a Python function over whole games."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from drop7 import _native
from drop7._cluster import Workers, cluster
from drop7.game import Game


@dataclass(frozen=True)
class Estimate:
    """A mean and its standard error, which is NaN for a single game."""

    mean: float
    std_error: float

    def __str__(self) -> str:
        error = "?" if math.isnan(self.std_error) else f"{self.std_error:,.0f}"
        return f"{self.mean:,.0f} ± {error}"


@dataclass(frozen=True, eq=False)
class Scores(Estimate):
    """One player's games.

    Attributes:
        mean: The mean score.
        std_error: Its standard error.
        luck_adjusted: The same mean with luck taken off, which has less error. It needs three games.
        median: The middle score.
        mean_moves: The moves of the average game.
        scores: Each game's score, in the order of the seeds.
    """

    luck_adjusted: Estimate | None
    median: float
    mean_moves: float
    scores: NDArray[np.int64] = field(repr=False)


@dataclass(frozen=True, eq=False)
class ArenaResult(Scores):
    """A policy's `Scores`, which print as a table beside the adviser's.

    Attributes:
        adviser: What drop7's own player scored on the same seeds.
        difference: The policy's score less the adviser's, seed by seed.
    """

    adviser: Scores
    difference: Estimate

    def __str__(self) -> str:
        rows = [(f"Games: {len(self.scores):,}", "Mean", "Without luck", "Mean moves")]
        for name, own in [("Your policy", self), ("drop7", self.adviser)]:
            plain = Estimate(own.mean, own.std_error)
            rows.append((name, str(plain), str(own.luck_adjusted or "-"), f"{own.mean_moves:,.1f}"))
        return "\n".join("{:<16}{:>20}{:>20}{:>12}".format(*row) for row in rows)


def _fields_of_scores(report: dict[str, Any]) -> dict[str, Any]:
    adjusted = report["luck_adjusted"]
    return {
        **{name: report[name] for name in ("mean", "std_error", "median", "mean_moves")},
        "luck_adjusted": Estimate(**adjusted) if adjusted else None,
        "scores": np.array(report["scores"], np.int64),
    }


def arena(
    policy: Callable[[Game], SupportsIndex],
    games: int = 100,
    *,
    seed: int = 1,
    mode: str = "hardcore",
    gray_chance: float | None = None,
    opening: str = "grays",
    depth: int | None = None,
    budget: int | None = None,
    time: float | None = None,
    threads: int | None = None,
    workers: Workers = False,
) -> ArenaResult:
    """Plays the games of `drop7 arena` with `policy`, and then with drop7's own player.

    `policy` is given a `Game` before each move, and returns an open column. That game is a copy whose
    hidden numbers and later discs are dealt anew, so the policy may play on in it, and cannot peek.

    Game n has `seed` plus n. `mode`, `gray_chance` and `opening` are those of `Game`. The other arguments
    are those of `solve`, and set drop7's player. With none of them, it looks one drop ahead.

    Raises:
        ValueError: The policy returned a column that cannot be played. What it raises itself passes through.
    """
    if not callable(policy):
        raise TypeError(f"policy must be a function from a Game to a column, not {type(policy).__name__}")
    if (depth, budget, time) == (None, None, None):
        depth = 1
    settings = _native.Settings("game", depth, budget, time, False, None)
    schedule = _native.Arena(games, seed, mode, gray_chance, opening)
    with cluster(threads, workers) as machines:
        report = json.loads(schedule.play(lambda game: policy(Game._of(game)), settings, machines))
    difference = report["comparison"]["difference"]
    if games == 1:
        for estimate in (report["policy"], report["adviser"], difference):
            estimate["std_error"] = math.nan
    return ArenaResult(
        **_fields_of_scores(report["policy"]),
        adviser=Scores(**_fields_of_scores(report["adviser"])),
        difference=Estimate(**difference),
    )
