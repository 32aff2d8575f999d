"""Runs the drop7 binary that DROP7_BIN names, or else the release build."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("DROP7_BIN", str(ROOT / "target/release/drop7"))
BOARD = "..55.../.1*266./*XXX***/XXXXXXX"
DIGITS = "0000000000000000000000055000019266098889998888888"
# So close a call that no column leaves the race early.
CLOSE_CALL = "solve ..3..../..75.../..7*6../.62X*6./**XXX*3 --disc 3 --drops-left 1"
Json = dict[str, Any]


def wait_until(is_done: Callable[[], object], patience: float = 30, pause: float = 0.01) -> None:
    deadline = time.monotonic() + patience
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(pause)


class Process:
    """A running drop7, with its JSON logs in a file."""

    def __init__(self, command: list[str], folder: Path) -> None:
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".log", delete=False) as log:
            self.log_path = Path(log.name)
            self.child = subprocess.Popen([*command, "--log-json"], stdout=subprocess.PIPE, stderr=log)

    def logs(self, text: str) -> list[Json]:
        return [json.loads(line) for line in self.log_path.read_text().splitlines() if text in line]

    def wait_for(self, text: str, count: int = 1) -> Json:
        wait_until(lambda: len(self.logs(text)) >= count)
        return self.logs(text)[count - 1]

    def worker_pid(self) -> int:
        """A worker may compute in a child of the process that was started."""
        return int(self.wait_for("listening")["pid"])

    def output(self, status: int = 0) -> str:
        out, _ = self.child.communicate(timeout=300)
        if self.child.returncode != status:
            raise RuntimeError(self.log_path.read_text())
        return out.decode()

    def failure(self) -> str:
        if not self.child.wait(timeout=300):
            raise RuntimeError("it succeeded")
        return self.log_path.read_text()

    def answer(self) -> Json:
        return dict(json.loads(self.output()))

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()


class Machine:
    """A settings folder. What it starts is killed when `cleanup` closes."""

    def __init__(self, cleanup: ExitStack, prefix: tuple[str, ...] = ()) -> None:
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.command = [*prefix, "env", "-u", "DROP7_CODE", f"DROP7_CONFIG_DIR={self.folder}", BINARY]

    def start(self, line: str, **environment: str) -> Process:
        *prefix, binary = self.command
        settings = [f"{name}={value}" for name, value in environment.items()]
        process = Process([*prefix, *settings, binary, *line.split()], self.folder)
        self.cleanup.callback(process.kill)
        return process

    def ask(self, line: str) -> Json:
        return self.start(f"{line} --json").answer()

    def worker(self, flags: str) -> Process:
        process = self.start(f"worker --threads 1 {flags}")
        process.wait_for("listening")
        return process


def tasks_by(answer: Json, name: str) -> int:
    return sum(share["tasks"] for share in answer["workers"] if name in share["name"])
