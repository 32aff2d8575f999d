"""Times the package on one core, against the `drop7` command in the same run.

    python python/benches/speed.py target/release/drop7 [PEER...]

A PEER is `module:function`. The function plays one step of another environment, at random, and resets it
when it ends.
"""

import importlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np

import drop7

VECTOR = 4096
POSITIONS = 100_000


def rate(step: Callable[[], object], seconds: float = 2.0) -> float:
    """Calls a second."""
    calls, started = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        for _ in range(50):
            step()
        calls += 50
    return calls / elapsed


def single_step() -> Callable[[], object]:
    env = gymnasium.make("drop7/Hardcore-v0")
    env.reset(seed=1)
    actions = itertools.cycle(np.random.default_rng(1).integers(7, size=100_003).tolist())

    def step() -> None:
        if env.step(next(actions))[2]:
            env.reset()

    return step


def vector_moves_per_second(name: str) -> float:
    """Only real moves count: not the steps that forfeit a game, or start the next."""
    envs = gymnasium.make_vec(name, num_envs=VECTOR)
    _, info = envs.reset(seed=1)
    random = np.random.default_rng(1)
    moves, seconds, ended = 0, 0.0, np.zeros(VECTOR, np.bool_)
    while seconds < 2:
        actions = (random.random((VECTOR, 7)) * info["action_mask"]).argmax(axis=1)
        moves += VECTOR - int(ended.sum())
        started = time.perf_counter()
        _, _, ended, _, info = envs.step(actions)
        seconds += time.perf_counter() - started
    return moves / seconds


def simulator_moves_per_second(program: str) -> float:
    table = subprocess.check_output([program, "bench", "--threads=1"], text=True).split("\n\n")[0]
    fastest_kernel = table.splitlines()[-1]
    return 1e6 * float(fastest_kernel.split()[-1])


def batch_rates(program: str) -> tuple[float, float]:
    """The positions a second of `evaluate` and of `solve --batch`, on the moves of the adviser's games."""
    arena = [program, "arena", "--local", "-q", "--games=1000", "--depth=1", "--trace=-"]
    lines = subprocess.run(arena, capture_output=True, check=True).stdout.splitlines(keepends=True)[
        :POSITIONS
    ]
    moves = [json.loads(line) for line in lines]
    boards = np.array([list(move["board"]) for move in moves], np.uint8).reshape(-1, 7, 7)
    discs, drops_left = (np.array([int(move[name]) for move in moves]) for name in ("disc", "drops_left"))
    started = time.perf_counter()
    drop7.evaluate(boards, discs, drops_left, depth=1, threads=1)
    own = time.perf_counter() - started
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "positions.jsonl")
        batch.write_bytes(b"".join(lines))
        started = time.perf_counter()
        solve = [program, "solve", "--local", "-q", "--depth=1", "--threads=1", f"--batch={batch}"]
        subprocess.run(solve, stdout=subprocess.DEVNULL, check=True)
        return len(moves) / own, len(moves) / (time.perf_counter() - started)


def main(program: str, *peers: str) -> None:
    if sys.platform == "linux":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    simulator = simulator_moves_per_second(program)
    print(f"drop7 bench, whole games: {simulator:,.0f} moves/s")
    for name in ("drop7/Hardcore-v0", "drop7/Normal-v0"):
        vector = vector_moves_per_second(name)
        print(f"{VECTOR} of {name}: {vector:,.0f} moves/s, or {vector / simulator:.2f} of that")
    single = rate(single_step())
    print(f"One environment: {single:,.0f} steps/s")
    for peer in peers:
        module, function = peer.split(":")
        other = rate(getattr(importlib.import_module(module), function))
        print(f"{peer}: {other:,.0f} steps/s, so ours is {single / other:.0f} times as fast")
    own, command = batch_rates(program)
    print(f"evaluate at depth 1: {own:,.0f} positions/s, or {own / command:.2f} times solve --batch")


if __name__ == "__main__":
    main(*sys.argv[1:])
