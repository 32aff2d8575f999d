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
    """Two workers' speed against two threads'. Each figure is the median of five pairs of runs."""
    boards = positions("averages")[:2]
    searches = [
        *(f"{board} --objective points --budget 64" for board in boards),
        *(f"{board} --objective average --budget 67108864" for board in boards),
        f"{positions('close-calls')[1]} --budget 65536",
    ]
    with ExitStack() as cleanup:
        _, remote = start_workers(cleanup, 2)
        for search in searches:
            pairs = [[solve(f"{search} --threads {own}")[0] for own in (2, f"0 {remote}")] for _ in range(5)]
            speed = statistics.median(threads / workers for threads, workers in pairs)
            print(
                f"{search[50:]}: {pairs[0][0]:.1f} s on two threads; {speed:.0%} on two workers", flush=True
            )


def batches() -> None:
    with ExitStack() as cleanup:
        machine = Machine(cleanup)

        def seconds(line: str) -> float:
            started = time.perf_counter()
            machine.start(line).output()
            return time.perf_counter() - started

        trace, short = machine.folder / "trace.jsonl", machine.folder / "short.jsonl"
        arena = "arena --depth 1 --games 1000 --threads 2 --local"
        seconds(f"{arena} --trace {trace}")
        lines = trace.read_text().splitlines(keepends=True)
        played, answered = seconds(arena), seconds(f"solve --batch {trace} --depth 1 --threads 2 --local")
        print(
            f"--depth 1: {len(lines) / answered:,.0f} a second, {played / answered:.0%} of the arena's moves"
        )
        short.write_text("".join(lines[::40]))
        workers, _ = start_workers(cleanup, 2)
        addresses = (far_away(worker.wait_for("listening")["address"], 0.02) for worker in workers)
        far = "0 " + " ".join(f"--worker {address}" for address in addresses)
        line = f"solve --batch {short} --budget 64 --threads"
        pairs = [[seconds(f"{line} {own}") for own in ("2 --local", far)] for _ in range(5)]
        speed = statistics.median(threads / workers for threads, workers in pairs)
        print(
            f"--budget 64: {len(lines) / 40 / pairs[0][0]:,.0f} a second; {speed:.0%} on two workers 20 ms away"
        )


def long_think() -> str:
    """About ten seconds of one core, on a call so close that no column leaves the race early."""
    return f"{positions('close-calls')[1]} --budget 131072"


def distance() -> None:
    """One thread and a one-thread worker 20 ms away, as a share of two independent processes."""
    with ExitStack() as cleanup, ThreadPoolExecutor() as pool:
        address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
        near = f"--worker {far_away(address, 0.02)}"
        searches = [f"{call} --threads 1" for call in close_calls(20)]
        pairs = [run[0] for search in searches for run in pool.map(solve, [search] * 2)]
        alone, helped = sum(pairs) / 2, sum(solve(f"{search} {near}")[0] for search in searches)
        print(f"default: {alone / len(searches):.2f} s alone; {alone / 2 / helped:.0%} with the worker")
        # Rollouts get longer as a race goes on, so a think is measured by the time for one effort.
        think = f"{long_think()} --threads 1"
        runs = [
            (statistics.mean(run[0] for run in pool.map(solve, [think] * 2)), solve(f"{think} {near}")[0])
            for _ in range(5)
        ]
        speed = statistics.median(alone / 2 / helped for alone, helped in runs)
        print(f"a think of {runs[0][1]:.1f} s: {speed:.0%} with the worker")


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
