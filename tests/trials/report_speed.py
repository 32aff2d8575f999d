"""Times whole `drop7` processes. Name the reports to run, or give no arguments for all."""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from delay import far_away
from program import BINARY, ROOT, Json, Machine


def positions(table: str) -> list[str]:
    lines = (ROOT / f"core/tests/data/{table}.tsv").read_text().splitlines()[1:]
    return ["{} --disc {} --drops-left {}".format(*line.split()[:3]) for line in lines]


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


def close_calls(count: int) -> list[str]:
    """From the half that chose nothing."""
    return positions("close-calls")[150:][:count]


def long_think() -> str:
    """About ten seconds of one core, on a call so close that no column leaves the race early."""
    return f"{positions('close-calls')[1]} --budget 131072"


def waiting() -> None:
    for mode, count in (("hardcore", 60), ("normal", 15), ("sequence", 15)):
        times = [solve(f"{position} --mode {mode} --threads 1")[0] for position in close_calls(count)]
        print(f"close calls, {mode}: mean {statistics.mean(times):.2f} s, slowest {max(times):.2f} s")


def distance() -> None:
    """One thread and a one-thread worker 20 ms away, as a share of two independent processes."""
    with ExitStack() as cleanup, ThreadPoolExecutor() as pool:
        address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
        near = f"--worker {far_away(address, 0.02)}"
        for name, calls in (("default", close_calls(20)), ("a long think", [long_think()])):
            searches = [f"{call} --threads 1" for call in calls]
            pairs = [run[0] for search in searches for run in pool.map(solve, [search] * 2)]
            alone, helped = sum(pairs) / 2, sum(solve(f"{search} {near}")[0] for search in searches)
            print(f"{name}: {alone / len(calls):.2f} s alone; {alone / 2 / helped:.0%} with the worker")


def coordinating_seconds(pid: int) -> float:
    """The CPU time so far of the threads that do not compute."""
    threads = Path(f"/proc/{pid}/task").iterdir()
    stats = [(thread / "schedstat") for thread in threads if (thread / "comm").read_text() != "compute\n"]
    return sum(int(stat.read_text().split()[0]) for stat in stats) / 1e9


def with_workers(count: int) -> tuple[float, float]:
    """The CPU seconds of a long think in all, and those of coordinating one of its tasks."""
    with ExitStack() as cleanup:
        ready = [Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening") for _ in range(count)]
        remote = " ".join(f"--worker {worker['address']}" for worker in ready)

        def cpu_seconds() -> float:
            stats = (Path(f"/proc/{worker['pid']}/stat").read_text().split() for worker in ready)
            workers = sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")
            return workers + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

        before, samples = cpu_seconds(), []
        machines = f"--threads 0 {remote}" if count else "--threads 1 --local"
        line = f"{BINARY} solve -q --json {long_think()} {machines}"
        child = subprocess.Popen(line.split(), stdout=subprocess.PIPE)
        while child.poll() is None:
            with suppress(OSError):
                samples.append(coordinating_seconds(child.pid))
            time.sleep(0.1)
        tasks = sum(worker["tasks"] for worker in json.loads(child.communicate()[0])["workers"])
        # The first fifth also starts the process, searches and connects, which no later task repeats.
        steady = (max(samples) - samples[len(samples) // 5]) / 0.8
        return cpu_seconds() - before, steady / tasks


def fleets() -> None:
    """Total CPU with 16 real workers. The coordinator's part of it then goes into the simulation."""
    (alone, _), (spread, a_task) = with_workers(0), with_workers(16)
    print(f"16 workers: {spread / alone:.2f}x the {alone:.1f} s of one thread")
    print(f"coordinating: {1e6 * a_task:.0f} µs a task", flush=True)
    line = "cargo test -q --lib report_simulated_scaling -- --ignored --nocapture"
    subprocess.check_call(line.split(), cwd=ROOT, env=os.environ | {"DROP7_SECONDS_A_TASK": str(a_task)})


def planning() -> None:
    """Fixed efforts on one thread with a one-thread worker 20 ms away, against two processes at once."""
    with ExitStack() as cleanup, ThreadPoolExecutor(2) as pool:
        machine = Machine(cleanup)
        address = machine.worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
        board, tiles = machine.folder / "tiles.txt", random.Random(1)
        board.write_text("\n".join("".join(tiles.choices("ABCDE", k=15)) for _ in range(15)))
        for job, answer in (
            ("plan --effort 8192", "columns"),
            (f"samegame solve {board} --effort 4096", "moves"),
        ):
            alone = list(pool.map(machine.ask, [f"{job} --threads 1 --local"] * 2))
            helped = machine.ask(f"{job} --threads 1 --worker {far_away(address, 0.02)}")
            speed = 1 / helped["seconds"] / sum(1 / own["seconds"] for own in alone)
            line = "the same" if alone[0][answer] == helped[answer] else "another"
            print(
                f"{job.split()[0]}: {helped['score']:,} in {helped['seconds']:.1f} s with the worker,"
                f" which is {speed:.0%} of the speed of two processes, and {line} answer"
            )


if __name__ == "__main__":
    reports = (opening, defaults, deadline, kernels, memory, scaling, waiting, distance, fleets, planning)
    for report in reports:
        if report.__name__ in sys.argv or len(sys.argv) == 1:
            report()
