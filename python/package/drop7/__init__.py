"""Drop7: a fast simulator, the strongest adviser, and Gymnasium environments.

    >>> import drop7
    >>> game = drop7.Game(mode="hardcore", seed=1)
    >>> while not game.over:
    ...     points = game.drop(drop7.solve(game, depth=1).best_column)

Columns count from 0. A board is a 7 by 7 `uint8` array, top row first: 0 is empty, 1 to 7 are numbers,
8 is a solid gray and 9 a cracked one.

If Gymnasium is installed, this import registers `drop7/Hardcore-v0` and `drop7/Normal-v0`.
"""

import importlib.util
import pkgutil

from drop7 import _native
from drop7._adviser import Advice, evaluate, solve
from drop7._afterstates import Afterstates, afterstates
from drop7._arena import ArenaResult, Estimate, Scores, arena
from drop7.game import Game, Preview

__all__ = [
    "CRACKED",
    "EMPTY",
    "GRAY",
    "UNKNOWN",
    "Advice",
    "Afterstates",
    "ArenaResult",
    "Estimate",
    "Game",
    "Preview",
    "Scores",
    "afterstates",
    "arena",
    "evaluate",
    "solve",
]
__version__: str = _native.VERSION

EMPTY: int = 0
GRAY: int = 8
CRACKED: int = 9
UNKNOWN: int = _native.UNKNOWN

# A program's own gRPC stubs are `drop7.v1`, in a folder that this package would otherwise hide.
__path__ = pkgutil.extend_path(__path__, __name__)

if importlib.util.find_spec("gymnasium"):
    import gymnasium

    for _mode in ("Hardcore", "Normal"):
        gymnasium.register(
            f"drop7/{_mode}-v0",
            entry_point="drop7.envs:Drop7Env",
            vector_entry_point="drop7.envs:Drop7VectorEnv",
            max_episode_steps=_native.MAX_MOVES,
            disable_env_checker=True,
            kwargs={"mode": _mode.lower()},
        )
