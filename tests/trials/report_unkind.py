"""What a starved or a stuttering worker costs each kind of job, for `report.py`.

A shared processor's speed drifts from run to run by far more than that. So the job runs with the worker and
without it at the same time, on one core.
"""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from program import CLOSE_CALL, ROOT, Machine
from unkind import ASKERS_CORE, HABITS, unkind_worker

WORKER_THREADS = (1, 4, 8)


def jobs(machine: Machine) -> dict[str, str]:
    board, tiles = machine.folder / "tiles.txt", random.Random(1)
    board.write_text("\n".join("".join(tiles.choices("ABCDE", k=15)) for _ in range(15)))
    return {
        "a think": f"{CLOSE_CALL} --time 8s",
        "a race": f"{CLOSE_CALL} --budget 32768",
        "points": f"{CLOSE_CALL} --objective points --depth 5 --budget 8",
        "average": f"{CLOSE_CALL} --objective average --depth 5 --budget 16777216",
        "a batch": f"solve --batch {ROOT}/core/tests/data/close-calls.tsv --budget 64",
        "a timed arena": "arena --games 16 --time 1ms",
        "plan": "plan --effort 256",
        "samegame": f"samegame solve {board} --effort 1024",
    }


def run(machine: Machine, line: str) -> tuple[float, float]:
    """The seconds that it took, and the work that it did, in a unit that suits the job."""
    started = time.perf_counter()
    output = machine.start(f"{line} --threads 1 --json").output()
    seconds = time.perf_counter() - started
    answer = json.loads(output.splitlines()[-1])
    return seconds, (answer.get("rollouts") if "--time" in line else None) or answer.get("mean_moves", 1)


def speed_with(machine: Machine, line: str, worker: str) -> float:
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, [machine] * 2, [f"{line} {worker}", f"{line} --local"]))
    # Each had half of the core until the first ended.
    shared = min(seconds for seconds, _ in runs)
    helped, alone = (work / (seconds - shared / 2) for seconds, work in runs)
    return helped / alone


def main() -> None:
    for habit in HABITS:
        speeds: dict[str, list[float]] = {}
        for threads in WORKER_THREADS:
            with ExitStack() as cleanup:
                machine = Machine(cleanup, ASKERS_CORE)
                worker = unkind_worker(cleanup, habit, threads)
                for name, line in jobs(machine).items():
                    speeds.setdefault(name, []).append(speed_with(machine, line, worker))
        for name, own in speeds.items():
            print(f"{habit}, {name}:", *(f"{speed:.0%}" for speed in own), flush=True)
