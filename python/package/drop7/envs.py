"""Gymnasium environments, which `gymnasium.make` and `gymnasium.make_vec` build.

An action is a column from 0 to 6, and the reward is the points that the drop pays. A drop in a full column
forfeits the game: the episode terminates, with no reward.

An observation is a dictionary of `board`, `disc`, `drops_left` and `level`, as a `Game` has them. The level
stops at 26, since all later ones play alike. The last of an episode has the disc that would have come next.

The info has `action_mask`, with 1 for each open column; `score`, the points so far; and `forfeit`.

`reset(seed=s)` deals `Game(seed=s)`, and the seeds of the later episodes follow from s.
"""

import operator
import sys
from collections.abc import Sequence
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from drop7 import _arrays, _native
from drop7._afterstates import Afterstates, afterstates
from drop7._frames import Pixels, frame

__all__ = ["Drop7Env", "Drop7VectorEnv"]

Observation: TypeAlias = dict[str, Any]
Info: TypeAlias = dict[str, Any]
Flags: TypeAlias = NDArray[np.bool_]

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 4}


class _Games:
    """What the two environments share: their games, and what is drawn from those."""

    def __init__(self, count: int, mode: str, gray_chance: float | None, opening: str) -> None:
        self.episodes = _native.Episodes(count, mode, gray_chance, opening)
        self.mode = mode
        self.gray_chance = gray_chance

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"episodes": self.episodes.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, episodes=_native.Episodes.from_json(state["episodes"]))

    def observation_space(self) -> spaces.Dict:
        # Every range starts at 0, since some libraries take no other start.
        return spaces.Dict(
            board=spaces.Box(0, _arrays.HIGHEST_DIGIT, (_arrays.SIZE, _arrays.SIZE), np.uint8),
            disc=spaces.Discrete(_arrays.HIGHEST_DIGIT),
            drops_left=spaces.Discrete(self.episodes.most_drops + 1),
            level=spaces.Discrete(_native.LAST_LEVEL_TO_DIFFER + 1),
        )

    def action_masks(self) -> Flags:
        *_, info = self.episodes.report()
        return np.asarray(info["action_mask"], np.bool_)

    def afterstates(self, random: np.random.Generator) -> Afterstates:
        seen, _, is_over, _ = self.episodes.report()
        position = (seen["board"], seen["disc"], seen["drops_left"], seen["level"])
        after = afterstates(*position, mode=self.mode, gray_chance=self.gray_chance, seed=_draw_seed(random))
        after.over[is_over] = True
        after.points[is_over] = 0
        return after

    def frames(self) -> tuple[Pixels, ...]:
        seen, *_ = self.episodes.report()
        positions = zip(seen["board"], seen["disc"], seen["drops_left"], strict=True)
        return tuple(frame(*position, self.episodes.most_drops) for position in positions)


def _draw_seed(random: np.random.Generator) -> int:
    return int(random.integers(2**63))


def _step_limit(steps: int | None) -> int:
    """As in `gymnasium.make`, `None` is the usual limit and -1 is none."""
    if steps is None:
        return _native.MAX_MOVES
    if steps == -1:
        return sys.maxsize
    if operator.index(steps) < 1:
        raise ValueError(f"max_episode_steps must be at least 1, not {steps}")
    return steps


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode must be 'rgb_array' or None, not {render_mode!r}")
    return render_mode


class Drop7Env(gymnasium.Env[Observation, SupportsIndex]):
    """One game after another. `mode`, `gray_chance` and `opening` are those of `drop7.Game`."""

    metadata = METADATA

    def __init__(
        self,
        mode: str = "hardcore",
        gray_chance: float | None = None,
        opening: str = "grays",
        render_mode: str | None = None,
    ) -> None:
        self._games = _Games(1, mode, gray_chance, opening)
        self._is_seeded = False
        self.observation_space = self._games.observation_space()
        self.action_space = spaces.Discrete(_arrays.SIZE)
        self.render_mode = _checked(render_mode)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts a game."""
        super().reset(seed=seed)
        if seed is None and not self._is_seeded:
            seed = _draw_seed(self.np_random)
        self._games.episodes.restart_one(0, seed)
        self._is_seeded = True
        observation, _, _, info = self._games.episodes.report_one(0)
        return observation, info

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Drops the disc in hand."""
        if not self._is_seeded:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        observation, reward, terminated, info = self._games.episodes.play_one(action)
        return observation, reward, terminated, False, info

    def action_masks(self) -> Flags:
        """Whether each column is open."""
        return self._games.action_masks().reshape(_arrays.SIZE)

    def afterstates(self) -> Afterstates:
        """A fresh sample of what each column would leave. Once the game is over, so is every column."""
        return self._games.afterstates(self.np_random)[0]

    def render(self) -> Any:
        """The game as RGB pixels, if `render_mode` is "rgb_array"."""
        return self._games.frames()[0] if self.render_mode else None


class Drop7VectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games on one thread's vector unit. It gives what a `SyncVectorEnv` of `Drop7Env`s would.

    `autoreset_mode` is any of Gymnasium's three. By default, the step after an episode's last starts that
    environment's next game, whichever column it is given.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        mode: str = "hardcore",
        gray_chance: float | None = None,
        opening: str = "grays",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        if not 1 <= num_envs <= _arrays.MAX_COUNT:
            raise ValueError(f"num_envs must be from 1 to {_arrays.MAX_COUNT:,}, not {num_envs}")
        self._games = _Games(num_envs, mode, gray_chance, opening)
        self._max_episode_steps = _step_limit(max_episode_steps)
        # Whether each episode ended at the last step. There are none before the first reset.
        self._ended: Flags | None = None
        self.num_envs = num_envs
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = spaces.Discrete(_arrays.SIZE)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = _checked(render_mode)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts every game, or those that `options["reset_mask"]` marks. Game i has `seed` plus i."""
        seeds = self._seeds(seed)
        super().reset(seed=None if seed is None else seeds[0])
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise ValueError(
                f"reset_mask must be {self.num_envs} booleans, not {mask.dtype} of the shape {mask.shape}"
            )
        if self._ended is None:
            mask = np.ones(self.num_envs, np.bool_)
            drawn = self.np_random.integers(2**63, size=self.num_envs).tolist()
            seeds = [random if own is None else own for own, random in zip(seeds, drawn, strict=True)]
            self._ended = mask
        self._games.episodes.restart(np.flatnonzero(mask), seeds)
        self._ended = self._ended & ~mask
        observation, _, _, info = self._report()
        return observation, info

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """Drops each game's disc in hand."""
        if self._ended is None:
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        columns = _arrays.integers("actions", actions)
        if columns.shape != (self.num_envs,):
            raise ValueError(f"actions must have the shape ({self.num_envs},), not {columns.shape}")
        episodes = self._games.episodes
        episodes.play(np.ascontiguousarray(columns, np.int64))
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            episodes.restart(np.flatnonzero(self._ended))
        observation, rewards, terminated, info = self._report()
        truncated = episodes.have_lasted(self._max_episode_steps)
        self._ended = terminated | truncated
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            observation, info = self._restart_at_once(self._ended, info)
        return observation, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Whether each column of each game is open."""
        return self._games.action_masks()

    def afterstates(self) -> Afterstates:
        """A fresh sample of what each column of each game would leave, as in `Drop7Env`."""
        return self._games.afterstates(self.np_random)

    def render(self) -> Any:
        """A tuple with each game as RGB pixels, if `render_mode` is "rgb_array"."""
        return self._games.frames() if self.render_mode else None

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            return range(seed, int(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise ValueError(f"{self.num_envs} seeds are needed, not {len(seed)}")
        return [own if own is None else int(own) for own in seed]

    def _report(self) -> tuple[Observation, NDArray[np.float64], Flags, Info]:
        observation, rewards, terminated, info = self._games.episodes.report()
        return observation, rewards, terminated, _held_by(np.ones(self.num_envs, np.bool_), info)

    def _restart_at_once(self, ended: Flags, last_info: Info) -> tuple[Observation, Info]:
        """Starts the next games, and keeps the last observation and info of those that `ended`."""
        places = np.flatnonzero(ended)
        last_observations = np.full(self.num_envs, None, object)
        for place in places.tolist():
            last_observations[place] = self._games.episodes.report_one(place)[0]
        self._games.episodes.restart(places)
        observation, _, _, info = self._report()
        figures = {name: value for name, value in last_info.items() if not name.startswith("_")}
        final = {"final_obs": last_observations, "final_info": _held_by(ended, figures)}
        return observation, info | _held_by(ended, final)


def _held_by(holders: Flags, info: Info) -> Info:
    """Gymnasium pairs each key of a vector's info with a mask of the environments that have it."""
    return info | {f"_{name}": holders.copy() for name in info}
