"""Workers whose owners are using them. Needs two cores: the asker has one, and the worker the other."""

import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from program import Machine

HABITS = ("starved", "stuttering")
ASKERS_CORE, WORKERS_CORE = (("taskset", "-c", str(core)) for core in sorted(os.sched_getaffinity(0))[:2])


@contextmanager
def starve(_pid: int) -> Iterator[None]:
    """A busy program on the worker's core leaves it about 1.5%."""
    hog = subprocess.Popen([*WORKERS_CORE, "sh", "-c", "while :; do :; done"], start_new_session=True)
    try:
        yield
    finally:
        hog.kill()
        hog.wait()


@contextmanager
def stutter(pid: int) -> Iterator[None]:
    """The worker runs for 30 ms in every 700."""
    ended = threading.Event()

    def run() -> None:
        while not ended.wait(0.03):
            os.kill(pid, signal.SIGSTOP)
            ended.wait(0.67)
            os.kill(pid, signal.SIGCONT)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def unkind_worker(cleanup: ExitStack, habit: str, threads: int) -> str:
    """Starts one, and returns the flag that names it."""
    worker = Machine(cleanup, WORKERS_CORE).start(f"worker --listen 0 --threads {threads}")
    cleanup.enter_context((starve if habit == "starved" else stutter)(worker.worker_pid()))
    return f"--worker {worker.wait_for('listening')['address']}"
