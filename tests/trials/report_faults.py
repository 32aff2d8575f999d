"""Times one search under each fault, against the same search with no worker, for `report.py`.

The lossy link needs Debian's vde-switch and vde-wirefilter.
"""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import datetime

from household import Host, Household
from program import BOARD, Process, wait_until

SOLVE = f"solve {BOARD} --disc 4 --objective points --depth 5 --budget 8 --threads 1"
Fault = Callable[[Host, Process, Process], object]


def throttle(_host: Host, worker: Process, solve: Process) -> None:
    """Lets the worker run for a tenth of the time."""
    pid = worker.worker_pid()
    with suppress(ProcessLookupError):
        while solve.child.poll() is None:
            for sign, pause in ((signal.SIGSTOP, 0.045), (signal.SIGCONT, 0.005)):
                os.kill(pid, sign)
                time.sleep(pause)


FAULTS: dict[str, Fault] = {
    "healthy": lambda host, worker, solve: None,
    "killed": lambda host, worker, solve: worker.child.kill(),
    "frozen": lambda host, worker, solve: os.kill(worker.worker_pid(), signal.SIGSTOP),
    "cut off": lambda host, worker, solve: host.cut_off(),
    "ten times slower": throttle,
    "lossy link": lambda host, worker, solve: None,
}


def paired(cleanup: ExitStack) -> tuple[Host, Host, Process]:
    household = Household(cleanup)
    asker, attic = Host(household, "asker"), Host(household, "attic")
    return asker, attic, attic.worker(f"--code {asker.ask('pair')['code']} --metrics 127.0.0.1:7708")


def ratio(name: str) -> float:
    with ExitStack() as cleanup:
        asker, attic, worker = paired(cleanup)
        if name == "lossy link":
            attic.degrade(delay_ms=50, loss_percent=3)
        alone = asker.ask(f"{SOLVE} --local")
        solve = asker.start(f"{SOLVE} --json -v --worker {attic.address}")
        solve.wait_for("worker joined")
        threading.Timer(0.1, FAULTS[name], (attic, worker, solve)).start()
        answer = solve.answer()
        if answer["columns"] != alone["columns"]:
            raise RuntimeError(f"{name}: the values changed")
        return float(answer["seconds"] / alone["seconds"])


def report_delays() -> None:
    with ExitStack() as cleanup:
        asker, attic, _ = paired(cleanup)
        asker.ask("status")
        asker.block_mdns()
        started = time.time()
        solve = asker.start(f"solve {BOARD} --disc 4 --objective points --depth 9 --threads 0 -v")
        joined = datetime.fromisoformat(solve.wait_for("worker joined")["timestamp"]).timestamp()
        print(f"a remembered worker joins {1e3 * (joined - started):.0f} ms after the start")
        asker.cut_off()
        started = time.time()
        wait_until(lambda: attic.metric("sessions") == 0)
        print(f"a worker is idle {time.time() - started:.1f} s after its coordinator is cut off")


def main() -> None:
    for fault in FAULTS:
        print(f"{fault}: {max(ratio(fault) for _ in range(3)):.2f} in the worst of three runs", flush=True)
    report_delays()
