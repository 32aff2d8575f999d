"""Times whole `drop7 solve` processes. Name the reports to run, or give no arguments for all."""

import json
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack

from program import BINARY, ROOT, Json, Machine


def positions(table: str) -> list[str]:
    lines = (ROOT / f"core/tests/data/{table}.tsv").read_text().splitlines()[1:]
    return ["{} --disc {} --drops-left {}".format(*line.split()) for line in lines]


def solve(flags: str) -> tuple[float, Json]:
    local = [] if "--worker" in flags else ["--local"]
    started = time.perf_counter()
    out = subprocess.check_output([BINARY, "solve", "-q", "--json", *local, *flags.split()])
    return time.perf_counter() - started, json.loads(out)


def opening() -> None:
    for search in ("--objective average --exact", "--objective points --exact", "--depth 1"):
        times = [solve(f"XXXXXXX --disc 3 --threads 1 {search}")[0] for _ in range(9)]
        print(f"opening, {search}: median {1e3 * statistics.median(times):.1f} ms")


def defaults() -> None:
    for search in ("--objective average --threads 1", "--objective average", "--objective points", ""):
        times = [solve(f"{position} {search}")[0] for position in positions("averages")]
        print(f"mid-game, {search}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def deadline() -> None:
    runs = [solve(f"{position} --time 200ms --threads 1") for position in positions("positions")]
    depth = statistics.median(answer["depth"] for _, answer in runs)
    print(f"--time 200ms: slowest {1e3 * max(seconds for seconds, _ in runs):.0f} ms, median depth {depth}")


def scaling() -> None:
    for row in (1, 2, 9):
        search = f"{positions('averages')[row]} --objective points"
        with ExitStack() as cleanup:
            workers = [
                Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening") for _ in range(2)
            ]
            remote = " ".join(f"--worker {worker['address']}" for worker in workers)
            one, two, spread = (
                solve(f"{search} --threads {threads}")[0] for threads in (1, 2, f"0 {remote}")
            )
        print(
            f"row {row + 1}: one thread {one:.2f} s; two threads {one / two:.2f}x; two workers {one / spread:.2f}x"
        )


if __name__ == "__main__":
    for report in (opening, defaults, deadline, scaling):
        if report.__name__ in sys.argv or len(sys.argv) == 1:
            report()
