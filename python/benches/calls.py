"""Times each of the package's calls on a usual input, and on one ten times its size."""

import pickle
import timeit
from collections.abc import Callable, Iterator
from functools import partial

import gymnasium
import numpy as np

import drop7

# Nothing else uses these games.
SEED = 9_100_000
USUAL_MOVES = 70
USUAL_POSITIONS = 100


def row(name: str, *calls: Callable[[], object]) -> None:
    runs = (timeit.Timer(call).autorange() for call in calls)
    print(f"{name:28}", *(f"{1e3 * seconds / count:10.4f} ms" for count, seconds in runs), flush=True)


def long_game() -> list[drop7.Game]:
    """Each position of the first game that lasts ten times the usual."""
    seed, positions = SEED, list[drop7.Game]()
    while len(positions) <= 10 * USUAL_MOVES:
        game, positions = drop7.Game(seed=seed), []
        while not game.over:
            positions.append(game.copy())
            game.drop(drop7.solve(game, depth=1, risk=False).best_column)
        seed += 1
    return positions


def step_at_random(count: int) -> Callable[[], object]:
    envs = gymnasium.make_vec("drop7/Hardcore-v0", num_envs=count)
    envs.reset(seed=SEED)
    random = np.random.default_rng(SEED)
    return lambda: envs.step(random.integers(7, size=count))


def solve_next(positions: Iterator[drop7.Game], budget: int) -> None:
    drop7.solve(next(positions), budget=budget)


def main() -> None:
    positions = long_game()
    games = positions[USUAL_MOVES], positions[10 * USUAL_MOVES]
    on_a_game: dict[str, Callable[[drop7.Game], object]] = {
        "copy and drop": lambda game: game.copy().drop(game.open_columns[0]),
        "copy(seed)": lambda game: game.copy(1),
        "preview": lambda game: game.preview(game.open_columns[0]),
        "afterstates": lambda game: game.afterstates(),
        "pickle": lambda game: pickle.loads(pickle.dumps(game)),
        "solve, depth 1": partial(drop7.solve, depth=1),
        "solve, depth 1, no risk": partial(drop7.solve, depth=1, risk=False),
        "evaluate, one position": lambda game: drop7.evaluate([game.board], game.disc, depth=1),
    }
    for name, call in on_a_game.items():
        row(name, *(partial(call, game) for game in games))
    # A position that is asked about twice may be found in the table.
    unasked = iter(positions)
    for budget in (64, 640):
        seconds = timeit.timeit(partial(solve_next, unasked, budget), number=USUAL_POSITIONS)
        print(f"{f'solve, budget {budget}':28}", f"{1e3 * seconds / USUAL_POSITIONS:10.4f} ms")
    arrays = [
        [
            np.array([getattr(game, name) for game in positions[:count]])
            for name in ("board", "disc", "drops_left")
        ]
        for count in (USUAL_POSITIONS, 10 * USUAL_POSITIONS)
    ]
    row("evaluate, depth 1", *(partial(drop7.evaluate, *own, depth=1) for own in arrays))
    row("afterstates of arrays", *(partial(drop7.afterstates, *own) for own in arrays))
    row("vector step", step_at_random(400), step_at_random(4000))
    row(
        "arena",
        *(partial(drop7.arena, lambda game: game.open_columns[0], games=count) for count in (10, 100)),
    )


if __name__ == "__main__":
    main()
