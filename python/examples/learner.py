"""Learns Hardcore from nothing by TD(0) on afterstates, in NumPy alone.

A board's value is a sum of weights, one for each pair of neighbouring cells and what they hold. It stands for
the drops that the game has left. The one argument is the number of steps to train for.
"""

import sys

import gymnasium
import numpy as np
from numpy.typing import NDArray

import drop7
from drop7.envs import Drop7VectorEnv

GAMES_AT_ONCE = 64
# The games share most weights, and their steps add up. So the rate is low.
LEARNING_RATE = 0.0003
DISCOUNT = 0.95

cells = np.arange(49).reshape(7, 7)
first_cells = np.concatenate([cells[:, :-1].ravel(), cells[:-1].ravel()])
second_cells = np.concatenate([cells[:, 1:].ravel(), cells[1:].ravel()])
# Each pair of cells has a weight for every two digits.
first_weights = 100 * np.arange(len(first_cells))
weights = np.zeros(100 * len(first_cells))


def features(boards: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The places in `weights` that each board uses."""
    digits = boards.reshape(*boards.shape[:-2], 49)
    return first_weights + (10 * digits[..., first_cells] + digits[..., second_cells])


def values(after: drop7.Afterstates) -> NDArray[np.float64]:
    """What each column is worth: nothing if the game ends, and less than that if it is full."""
    ahead = 1 + DISCOUNT * weights[features(after.boards)].sum(axis=-1)
    return np.where(after.open, np.where(after.over, 0, ahead), -np.inf)


def train(steps: int) -> None:
    # A game that ends is replaced at once, so every board in view has a move to learn from.
    envs = gymnasium.make_vec("drop7/Hardcore-v0", num_envs=GAMES_AT_ONCE, autoreset_mode="SameStep")
    assert isinstance(envs, Drop7VectorEnv)
    observations, _ = envs.reset(seed=1_000_000)
    for step in range(steps):
        # The board in view is the afterstate of the last move, and its best column is its label.
        column_values = values(envs.afterstates())
        used = features(observations["board"])
        errors = column_values.max(axis=1) - weights[used].sum(axis=1)
        rate = LEARNING_RATE * (1 - step / steps)
        np.add.at(weights, used, rate * errors[:, np.newaxis])
        observations, *_ = envs.step(column_values.argmax(axis=1))


def policy(game: drop7.Game) -> int:
    return int(values(game.afterstates()).argmax())


if __name__ == "__main__":
    train(int(sys.argv[1]) if sys.argv[1:] else 10_000)
    random = np.random.default_rng(1)
    at_random = drop7.arena(lambda game: random.choice(game.open_columns), games=200)
    print(f"Random play: {at_random.mean:,.0f} ± {at_random.std_error:,.0f}")
    print(drop7.arena(policy, games=200))
