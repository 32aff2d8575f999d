"""Drives Chromium by its DevTools pipe. Under Playwright no tab is ever hidden, so none is throttled."""

import itertools
import json
import subprocess
import time
from typing import Any

from browser import SHARE_THE_GAME
from program import Json, Machine

PATIENCE_SECONDS = 30


class Chromium:
    def __init__(self, machine: Machine) -> None:
        flags = ["--headless", "--no-sandbox", "--remote-debugging-pipe", SHARE_THE_GAME]
        flags += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        flags += [f"--user-data-dir={machine.folder / 'profile'}"]
        line = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *flags]
        self.process = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = itertools.count(1)
        machine.cleanup.callback(self.process.wait)
        machine.cleanup.callback(self.call, "Browser.close")

    def call(self, method: str, session: str | None = None, **params: Any) -> Json:
        orders, replies = self.process.stdin, self.process.stdout
        assert orders and replies
        order = {"id": next(self.ids), "method": method, "params": params}
        orders.write(json.dumps(order | ({"sessionId": session} if session else {})).encode() + b"\0")
        orders.flush()
        while True:
            reply = json.loads(b"".join(iter(lambda: replies.read(1) or b"\0", b"\0")))
            if reply.get("id") == order["id"]:
                return dict(reply["result"])


class Tab:
    def __init__(self, chromium: Chromium, url: str) -> None:
        self.chromium = chromium
        target = chromium.call("Target.createTarget", url=url)["targetId"]
        self.session = chromium.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]

    def evaluate(self, script: str) -> Any:
        options = {"expression": script, "returnByValue": True, "userGesture": True}
        return self.chromium.call("Runtime.evaluate", self.session, **options)["result"].get("value")

    def wait_for(self, script: str) -> Any:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.evaluate(script)):
            if time.monotonic() > deadline:
                raise TimeoutError(script)
            time.sleep(0.05)
        return value

    def bring_to_front(self) -> None:
        self.chromium.call("Page.bringToFront", self.session)
