"""Times whole `drop7` processes. Name the reports to run, or give no arguments for all."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice

from delay import far_away
from program import BINARY, ROOT, Json, Machine


def positions(table: str) -> list[str]:
    lines = (ROOT / f"core/tests/data/{table}.tsv").read_text().splitlines()[1:]
    return ["{} --disc {} --drops-left {}".format(*line.split()) for line in lines]


def solve(flags: str, **environment: str) -> tuple[float, Json]:
    local = [] if "--worker" in flags else ["--local"]
    started = time.perf_counter()
    out = subprocess.check_output(
        [BINARY, "solve", "-q", "--json", *local, *flags.split()], env=os.environ | environment
    )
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


def kernels() -> None:
    """Needs `perf`. Code that is compiled for an instruction set sits in its `vectorize` function."""
    for objective in ("average", "points", "game"):
        searches = [f"{board} --objective {objective} --threads 1" for board in positions("averages")[:3]]
        times = {
            kernel: sum(solve(search, DROP7_SIMD=kernel)[0] for search in searches)
            for kernel in ("", "avx2", "scalar")
        }
        with tempfile.NamedTemporaryFile() as samples:
            line = f"perf record -q -o {samples.name} {BINARY} solve -q --local {searches[1]}"
            subprocess.check_output(line.split())
            rows = subprocess.check_output(["perf", "report", "-q", "-i", samples.name], text=True)
        share = sum(float(row.split("%")[0]) for row in rows.splitlines() if "vectorize" in row)
        seconds = ", ".join(f"{kernel or 'best'} {time:.2f} s" for kernel, time in times.items())
        print(f"{objective}: {share:.0f}% in vector code; {seconds}")


def memory() -> None:
    """Runs ten times as long as the default search does."""
    for objective in ("average", "points", "game"):
        search = f"{positions('averages')[1]} --objective {objective}"
        seconds = 10 * solve(search)[0]
        for table in (256, 16):
            line = f"{BINARY} solve -q --local {search} --time {seconds} --table {table}"
            child = subprocess.Popen(line.split(), stdout=subprocess.DEVNULL)
            peak = os.wait4(child.pid, 0)[2].ru_maxrss * 1024 / 1e6
            print(f"{objective} for {seconds:.1f} s, --table {table}: peak {peak:.0f} MB")


def scaling() -> None:
    """On the first boards that take one thread 2 s. Each time is the least of five, taken in turn."""
    searches = (f"{board} --objective points" for board in positions("averages"))
    for search in islice((search for search in searches if solve(f"{search} --threads 1")[0] > 2), 3):
        one, two, spread, both = (min(times) for times in zip(*(scale(search) for _ in range(5))))
        print(
            f"{search.split()[0]}: one thread {one:.2f} s; two threads {one / two:.2f}x;",
            f"two workers {one / spread:.2f}x; two unrelated processes {2 * one / both:.2f}x",
        )


def scale(search: str) -> list[float]:
    with ExitStack() as cleanup, ThreadPoolExecutor() as pool:
        workers = [Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening") for _ in range(2)]
        remote = " ".join(f"--worker {worker['address']}" for worker in workers)
        times = [solve(f"{search} --threads {threads}")[0] for threads in (1, 2, f"0 {remote}")]
        return [*times, statistics.mean(run[0] for run in pool.map(solve, [f"{search} --threads 1"] * 2))]


def distance() -> None:
    """`game` with one one-thread worker, which is 20 ms away and then 200 ms."""
    with ExitStack() as cleanup:
        address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
        near, far = (f"--worker {far_away(address, delay)}" for delay in (0.02, 0.2))
        flags = ("--threads 1", f"--threads 1 {near}", f"--threads 0 {far}")
        runs = [[solve(f"{board} {own}")[0] for own in flags] for board in positions("averages")]
        alone, helped, _ = (sum(times) for times in zip(*runs))
        trips = [(remote - local) / 0.2 for local, _, remote in runs]
        print(f"default advice: {alone:.2f} s alone, and {alone / helped:.2f}x with the near worker")
        print(f"only the far one: {statistics.median(trips):.1f} round trips more, at most {max(trips):.1f}")
        alone, helped = (solve(f"{positions('averages')[3]} --budget 524288 {own}")[0] for own in flags[:2])
        print(f"a long think: {alone:.1f} s alone, and {alone / helped:.2f}x with the near worker")


def settling() -> None:
    """Sets default advice against a search with 16 times the budget of its last round, or more."""
    settled = wrong = 0
    for position in positions("positions"):
        advice = solve(position)[1]
        if advice["settled"]:
            # Depth grows by one for each three doublings.
            budget = 2 ** max(17, 3 * advice["depth"] - 1)
            values = [column["value"] or 0 for column in solve(f"{position} --budget {budget}")[1]["columns"]]
            settled += 1
            wrong += max(values) - values[advice["best_column"] - 1] > 1000
    print(f"{settled} of {len(positions('positions'))} settled; a longer search overturned {wrong}")


def planning() -> None:
    """`plan` at a fixed effort on one thread, alone and with a one-thread worker 20 ms away."""
    with ExitStack() as cleanup:
        address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
        alone, helped = (
            Machine(cleanup).ask(f"plan --effort 8192 --threads 1 {own}")
            for own in ("--local", f"--worker {far_away(address, 0.02)}")
        )
    plan = "the same" if alone["columns"] == helped["columns"] else "another"
    speed = alone["seconds"] / helped["seconds"]
    print(
        f"{alone['score']:,} in {alone['seconds']:.1f} s alone; with the worker {speed:.2f}x, and {plan} plan"
    )


if __name__ == "__main__":
    for report in (opening, defaults, deadline, kernels, memory, scaling, distance, settling, planning):
        if report.__name__ in sys.argv or len(sys.argv) == 1:
            report()
