"""Loads one worker with 32 solves at once and then 2,000 in a row, and reads its memory, for `report.py`."""

import time
from contextlib import ExitStack
from pathlib import Path

from program import BOARD, ROOT, Machine, Process


def megabytes(worker: Process, field: str) -> float:
    status = Path(f"/proc/{worker.worker_pid()}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) / 1e3


def cpu_ticks(worker: Process) -> int:
    return sum(map(int, Path(f"/proc/{worker.worker_pid()}/stat").read_text().split()[13:15]))


def main() -> None:
    with ExitStack() as cleanup:
        machine = Machine(cleanup)
        worker = machine.worker("--listen 127.0.0.1:0")
        remote = f"--threads 0 -q --worker {worker.wait_for('listening')['address']}"
        lines = (ROOT / "core/tests/data/positions.tsv").read_text().splitlines()[1:]
        solves = ["solve {} --disc {} --drops-left {}".format(*line.split()) for line in lines]

        crowd = [
            machine.start(f"{solve} --objective points --depth 4 --budget 8 {remote} --json")
            for solve in solves[:32]
        ]
        seconds = [solve.answer()["seconds"] for solve in crowd]
        print(
            f"32 at once: {min(seconds):.1f} to {max(seconds):.1f} s each, peak {megabytes(worker, 'VmHWM'):.0f} MB"
        )
        for count in range(1, 2001):
            machine.ask(f"{solves[count % len(solves)]} --depth 2 {remote}")
            if count in (100, 2000):
                print(f"after {count} in a row: {megabytes(worker, 'VmRSS'):.1f} MB", flush=True)
        machine.ask(f"solve {BOARD} --disc 4 --depth 1 {remote}")
        time.sleep(1)
        before = cpu_ticks(worker)
        time.sleep(10)
        print(f"idle for 10 s: {cpu_ticks(worker) - before} clock ticks of CPU")
