"""Times whole `drop7` processes on one machine, for `report.py`."""

import json
import statistics
import subprocess
import time
from contextlib import ExitStack

from program import BINARY, ROOT, Json, Machine


def positions(table: str) -> list[str]:
    lines = (ROOT / f"core/tests/data/{table}.tsv").read_text().splitlines()[1:]
    return ["{} --disc {} --drops-left {}".format(*line.split()[:3]) for line in lines]


def close_calls(count: int) -> list[str]:
    """From the half that chose nothing."""
    return positions("close-calls")[150:][:count]


def solve(flags: str) -> tuple[float, Json]:
    local = [] if "--worker" in flags else ["--local"]
    started = time.perf_counter()
    out = subprocess.check_output([BINARY, "solve", "-q", "--json", *local, *flags.split()])
    return time.perf_counter() - started, json.loads(out)


def kernels() -> None:
    print(subprocess.check_output([BINARY, "bench", "--threads", "1"], text=True).split("\n\n")[0])


def opening() -> None:
    for search in ("--objective average --exact", "--objective points --exact"):
        times = [solve(f"XXXXXXX --disc 3 --threads 1 {search}")[0] for _ in range(9)]
        print(f"opening, {search}: median {1e3 * statistics.median(times):.1f} ms")


def searches() -> None:
    for search in ("--objective average --threads 1", "--objective points --threads 2"):
        times = [solve(f"{position} {search}")[0] for position in positions("averages")]
        print(f"mid-game, {search}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def thinking() -> None:
    for flags, count in (("--budget 64", 60), ("", 60), ("--budget 16384", 20), ("--budget 131072", 10)):
        times = [solve(f"{position} {flags} --threads 1")[0] for position in close_calls(count)]
        print(
            f"{count} close calls, {flags}: mean {statistics.mean(times):.3f} s, slowest {max(times):.2f} s"
        )


def crunch() -> None:
    with ExitStack() as cleanup:
        started = time.perf_counter()
        Machine(cleanup).ask("crunch generate --shape 45 --length 6 --difficulty hard --count 5000")
        print(f"crunch generate: {5000 / (time.perf_counter() - started):.0f} a second")


def training() -> None:
    """From the Hardcore network, with one thread playing and one learning."""
    for labels, moves in (("--draws 7", 200_000), ("--budget 16", 40_000)):
        with ExitStack() as cleanup:
            machine = Machine(cleanup)
            start = f"--from {ROOT}/core/networks/hardcore.d7n --out {machine.folder}/out.d7n --rate 0.0001"
            run = machine.ask(f"train {start} {labels} --moves {moves} --round-games 32 --threads 1 --local")
            print(
                f"{labels}: {run['moves_per_second']:.0f} played, {run['learner_moves_per_second']:.0f} learned"
            )
