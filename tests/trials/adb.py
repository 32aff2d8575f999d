"""A stand-in for the `adb` program. Its commands and output follow Android's manual for adb."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer

from program import Machine, Process

SCRIPT = """#!/bin/sh
out=$(mktemp) && trap 'rm "$out"' EXIT
if curl -s --noproxy '*' --fail-with-body -o "$out" -d "$*" {url}; then cat "$out"; else cat "$out" >&2; exit 1; fi
"""


@dataclass
class Adb:
    screenshot: Callable[[], bytes]
    tap: Callable[[int, int], object] = lambda x, y: None
    devices: dict[str, str] = field(default_factory=lambda: {"emulator-5554": "device"})
    taps: list[tuple[int, int]] = field(default_factory=list)
    replies: dict[str, Callable[[], tuple[bool, bytes]]] = field(default_factory=dict)
    """Answers to commands that start with these words, in place of the usual ones."""

    def answer(self, line: str) -> tuple[bool, bytes]:
        if line == "devices":
            rows = "".join(f"{serial}\t{state}\n" for serial, state in self.devices.items())
            return True, f"List of devices attached\n{rows}\n".encode()
        _, serial, command = line.split(" ", 2)
        if self.devices.get(serial) != "device":
            return False, f"adb: device '{serial}' not found\n".encode()
        for start, reply in self.replies.items():
            if command.startswith(start):
                return reply()
        if command == "exec-out screencap -p":
            return True, self.screenshot()
        if tap := re.fullmatch(r"shell input tap (\d+) (\d+)", command):
            self.taps.append((int(tap[1]), int(tap[2])))
            self.tap(*self.taps[-1])
            return True, b""
        return False, f"adb: unknown command {command}\n".encode()

    def run(self, machine: Machine, line: str, idle: Callable[[Process], object] = lambda _: None) -> Process:
        """Runs drop7 to its end. Calls are answered on this thread, which is the browser's."""
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                is_done, body = answer(self.rfile.read(int(self.headers["content-length"])).decode())
                self.send_response_only(200 if is_done else 500)
                self.end_headers()
                self.wfile.write(body)

        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            server.timeout = 0.05
            program = machine.folder / "adb"
            program.write_text(SCRIPT.format(url=f"127.0.0.1:{server.server_port}"))
            program.chmod(0o755)
            process = machine.start(line, PATH=f"{machine.folder}:{os.environ['PATH']}")
            while process.child.poll() is None:
                server.handle_request()
                idle(process)
        return process
