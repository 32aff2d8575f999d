"""Browsers as workers, each on a host of its own, so that the page is not a secure context."""

import json
import socket
import urllib.error
import urllib.request

import pytest

from devices import BROWSERS, Device, link_of
from household import Host, Household
from program import BOARD, CLOSE_CALL, tasks_by, wait_until

# Changes the low bits of a result's last byte, which leaves it well formed.
LIE = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  const message = JSON.parse(text);
  if (message.kind === "result") {
    const bytes = atob(message.message);
    message.message = btoa(bytes.slice(0, -1) + String.fromCharCode(bytes.charCodeAt(bytes.length - 1) ^ 1));
  }
  send.call(this, JSON.stringify(message));
};
"""


class Home:
    """A computer with a worker that takes browsers, and a tablet's place on the network."""

    def __init__(self, cleanup, threads):
        household = Household(cleanup)
        self.desk, self.tablet = Host(household, "desk"), Host(household, "tablet")
        self.threads = threads
        self.start_worker()

    def start_worker(self, flags=""):
        browsers = f"--browsers {self.desk.address}:7709"
        self.worker = self.desk.start(f"worker --name desk --threads {self.threads} {browsers} {flags}")
        self.link = link_of(self.worker)
        self.worker.wait_for("listening")

    def start(self, line):
        return self.desk.start(f"{line} --worker 127.0.0.1 --json")

    def ask(self, line):
        return self.start(f"{line} --threads 0").answer()

    def alone(self, line):
        return self.desk.ask(f"{line} --local")


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_tab_does_all_the_work_with_the_native_digits(cleanup, browser):
    home = Home(cleanup, threads=0)
    device = Device(home.tablet, browser)
    device.lend(home.link)
    assert device.run("return isSecureContext") is False
    workers = home.start("status").answer()["workers"]
    assert ("tablet via desk", "wasm") in [(worker["name"], worker["kernel"]) for worker in workers]
    for line in (
        CLOSE_CALL,
        f"{CLOSE_CALL} --mode normal",
        f"solve {BOARD} --disc 4 --objective points --depth 4",
    ):
        answer = home.ask(line)
        assert answer["columns"] == home.alone(line)["columns"]
        assert tasks_by(answer, "tablet") > 0


def test_a_tab_takes_every_kind_of_job(cleanup):
    home = Home(cleanup, threads=0)
    Device(home.tablet).lend(home.link)
    assert home.ask("plan --effort 16")["columns"] == home.alone("plan --effort 16")["columns"]
    board = home.desk.folder / "tiles.txt"
    board.write_text("abcabbca\nbcaacbab\ncabbacba\nabccbaac\nbbacabcc\ncabcabab\n")
    tiles = f"samegame solve {board} --effort 8"
    assert home.ask(tiles)["moves"] == home.alone(tiles)["moves"]
    positions = home.desk.folder / "positions.csv"
    positions.write_text(f"board,disc,mode\n{BOARD},4,hardcore\n{BOARD},gray,normal\n")
    batches = (home.start(f"solve --batch {positions} --budget 16 --threads {count}") for count in (0, 1))
    by_tab, native = ([json.loads(line)["columns"] for line in own.output().splitlines()] for own in batches)
    assert by_tab == native
    arena = "arena --games 4 --depth 1 --seed 5"
    assert home.ask(arena)["mean"] == home.alone(arena)["mean"]
    folder = home.desk.folder
    train = "train --moves 3000 --round-games 4 --seed 1 --out"
    home.desk.start(f"{train} {folder}/tab.d7n --worker 127.0.0.1 --threads 0").output()
    home.desk.start(f"{train} {folder}/own.d7n --local").output()
    assert (folder / "tab.d7n").read_bytes() == (folder / "own.d7n").read_bytes()


@pytest.mark.parametrize("fault", ["closed", "asleep", "hidden"])
def test_a_tab_that_goes_costs_no_answer(cleanup, fault):
    home = Home(cleanup, threads=1)
    device = Device(home.tablet)
    device.lend(home.link)
    line = f"{CLOSE_CALL} --budget 16384"
    asking = home.start(f"{line} --threads 0 -v")
    asking.wait_for("worker joined", 2)
    if fault == "closed":
        device.driver.get("about:blank")
    elif fault == "asleep":
        home.tablet.cut_off()
    else:
        device.driver.switch_to.new_window("tab")
    assert asking.answer()["columns"] == home.alone(line)["columns"]


def test_a_paused_tab_says_so_and_rejoins(cleanup):
    home = Home(cleanup, threads=0)
    device = Device(home.tablet)
    device.lend(home.link)
    device.run("for (const until = Date.now() + 7000; Date.now() < until;);")
    home.worker.wait_for("browser left")
    home.worker.wait_for("browser joined", 2)
    device.wait_for("paused", "paused this page")


def test_a_tab_that_lies_is_dropped_for_good_and_its_worker_is_not(cleanup):
    home = Home(cleanup, threads=1)
    device = Device(home.tablet)
    device.lend(home.link, before=LIE)
    line = f"{CLOSE_CALL} --budget 16384"
    answer = home.ask(line)
    assert answer["columns"] == home.alone(line)["columns"]
    device.wait_for("error", "wrong result")
    assert [worker["name"] for worker in home.start("status").answer()["workers"]] == ["desk"]
    device.press("switch")
    device.wait_for("error", "wrong result")
    assert len(home.worker.logs("browser joined")) == 1


def test_nothing_is_served_without_the_secret_which_lasts_until_it_is_replaced(cleanup):
    home = Home(cleanup, threads=0)
    device = Device(home.tablet)
    for path in ("", "engine.bin", "lend", "network/00", "?token=00"):
        with pytest.raises(urllib.error.HTTPError, match="40[13]"):
            urllib.request.urlopen(f"http://{home.desk.address}:7709/{path}")
    device.lend(first := home.link)
    for flags, is_same in (("", True), ("--new-link", False)):
        home.worker.child.terminate()
        home.worker.child.wait()
        home.start_worker(flags)
        assert (home.link == first) is is_same
        if is_same:
            wait_until(lambda: home.worker.logs("browser joined"))


def test_a_tab_whose_socket_hangs_is_sent_to_the_local_link_that_was_printed(cleanup):
    home = Home(cleanup, threads=0)
    assert f"http://{socket.gethostname().split('.')[0].lower()}.local:7709/" in link_of(home.worker)
    device = Device(home.tablet)
    hang = "window.WebSocket = class { static CONNECTING = 0; readyState = 0; close() {} };"
    device.lend(home.link, hang, until="open the .local link")
