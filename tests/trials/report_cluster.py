"""What workers buy, for `report.py`. Each worker has one thread."""

import json
import os
import random
import resource
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from delay import far_away
from program import BINARY, ROOT, Machine, Process
from report_load import cpu_ticks
from report_speed import close_calls, positions, solve


def start_workers(cleanup: ExitStack, count: int) -> tuple[list[Process], str]:
    """The workers, and the flags that name them."""
    workers = [Machine(cleanup).worker("--listen 127.0.0.1:0") for _ in range(count)]
    return workers, " ".join(f"--worker {worker.wait_for('listening')['address']}" for worker in workers)


def scaling() -> None:
    """On the first board that takes one thread 2 s. Each time is the least of three, taken in turn."""
    searches = (f"{board} --objective points" for board in positions("averages"))
    search = next(search for search in searches if solve(f"{search} --threads 1")[0] > 2)
    one, two, spread, both = (min(times) for times in zip(*(scale(search) for _ in range(3))))
    print(
        f"one thread {one:.2f} s; two threads {one / two:.2f}x;",
        f"two workers {one / spread:.2f}x; two unrelated processes {2 * one / both:.2f}x",
    )


def scale(search: str) -> list[float]:
    with ExitStack() as cleanup, ThreadPoolExecutor() as pool:
        _, remote = start_workers(cleanup, 2)
        times = [solve(f"{search} --threads {threads}")[0] for threads in (1, 2, f"0 {remote}")]
        return [*times, statistics.mean(run[0] for run in pool.map(solve, [f"{search} --threads 1"] * 2))]


def long_think() -> str:
    """About ten seconds of one core, on a call so close that no column leaves the race early."""
    return f"{positions('close-calls')[1]} --budget 131072"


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
        workers, remote = start_workers(cleanup, count)

        def cpu_seconds() -> float:
            on_workers = sum(map(cpu_ticks, workers)) / os.sysconf("SC_CLK_TCK")
            return on_workers + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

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
