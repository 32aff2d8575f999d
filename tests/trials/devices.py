"""Real browsers that stand in for phones, driven over WebDriver with their usual throttling."""

import functools
import http.server
import os
import shutil
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver

from household import Host
from program import Process, wait_until

BROWSERS = ["chromium", "firefox", "webkit"]
THROTTLING_OFF = ["disable-background-timer-throttling", "disable-backgrounding-occluded-windows"]


def start_display(cleanup: ExitStack) -> str:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    screen = cleanup.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    cleanup.callback(screen.terminate)
    return f":{screen.stdout and screen.stdout.readline().strip()}"


def start_browser(name: str, cleanup: ExitStack) -> WebDriver:
    if name == "chromium":
        chromium = webdriver.ChromeOptions()
        chromium.add_argument("--headless")
        chromium.add_argument("--no-sandbox")
        chromium.add_experimental_option("excludeSwitches", THROTTLING_OFF)
        return webdriver.Chrome(chromium, webdriver.ChromeService(shutil.which("chromedriver")))
    if name == "firefox":
        firefox = webdriver.FirefoxOptions()
        firefox.add_argument("--headless")
        firefox.binary_location = str(shutil.which("firefox-esr"))
        return webdriver.Firefox(firefox, webdriver.FirefoxService(shutil.which("geckodriver")))
    webkit = webdriver.WebKitGTKOptions()
    webkit.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    webkit.add_argument("--automation")
    environment = os.environ | {"DISPLAY": start_display(cleanup)}
    service = webdriver.WebKitGTKService(str(shutil.which("WebKitWebDriver")), env=environment)
    return webdriver.WebKitGTK(webkit, service)


class Device:
    """A browser on `host`. This thread stays on that host until the trial ends."""

    def __init__(self, host: Host, browser: str = "chromium") -> None:
        host.cleanup.enter_context(host.entered())
        self.driver = start_browser(browser, host.cleanup)
        host.cleanup.callback(self.driver.quit)
        self.driver.set_window_size(390, 844)
        self.driver.set_script_timeout(120)

    def run(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(f"return (async () => {{ {script} }})()", *arguments)

    def text(self, name: str) -> str:
        return str(self.run("return document.getElementById(arguments[0])?.innerText", name))

    def wait_for(self, name: str, text: str) -> None:
        try:
            wait_until(lambda: text in self.text(name), pause=0.1)
        except TimeoutError:
            raise TimeoutError(f"{name} says {self.text(name)!r}; error: {self.text('error')!r}") from None

    def press(self, name: str) -> None:
        self.driver.find_element("id", name).click()

    def lend(self, link: str, before: str = "", until: str = "Ready") -> None:
        """Lends one core, after running the script `before`, and waits for the page to say `until`."""
        self.driver.get(link)
        wait_until(lambda: self.run("return document.getElementById('switch')?.disabled === false"))
        self.run(
            "document.getElementById('cores').value = 1; document.getElementById('name').value = 'tablet';"
            + before
        )
        self.press("switch")
        self.wait_for("state", until)


def link_of(process: Process) -> str:
    """The link that it printed, with its secret."""
    lines = (line.decode() for line in process.child.stdout or [])
    return next(word for line in lines for word in line.split() if word.startswith("http://"))


class WebHost(http.server.ThreadingHTTPServer):
    """Serves a folder on loopback, and lists what was asked for."""

    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        asked: list[str] = []

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_request(self, *_: object) -> None:
                asked.append(self.path.split("?")[0])

        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=str(folder)))
        self.asked = asked
        self.link = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()
        cleanup.callback(self.stop)

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
