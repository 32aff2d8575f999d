"""Measures the engine in Chromium against the native one, for `report.py`."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

from devices import Device, WebHost, link_of
from household import Host, Household, ip

BOARDS = [
    "..3..../..75.../..7*6../.62X*6./**XXX*3",
    "..55.../.1*266./*XXX***/XXXXXXX",
    "..1*1../.61**../563XX*X/XXXXXXX",
]
POSITIONS = [(board, disc) for board in BOARDS for disc in "3456"]
THREADS = "Object.defineProperty(navigator, 'hardwareConcurrency', { value: %d })"
ADVISE = """
const { stream } = await import(new URL("api.js", location).href);
const inputs = [{ board: arguments[0] }, { clock: { level: 1, drops_left: 1 } }, { disc: arguments[1] }];
const started = performance.now();
await stream("solve", { mode: "hardcore", seed: null, inputs }, new AbortController().signal, () => {});
return (performance.now() - started) / 1000;
"""
THINK = f"solve {BOARDS[0]} --disc 3 --drops-left 1 --json"


def open_site(host: Host, threads: int) -> tuple[Device, WebHost]:
    host.start(f"site {host.folder}/www").output()
    device = Device(host)
    web = WebHost(host.folder / "www", host.cleanup)
    device.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": THREADS % threads})
    device.driver.get(web.link)
    device.wait_for("ways", "Which column")
    device.run(ADVISE, *POSITIONS[0])
    return device, web


def speed(household: Household) -> None:
    host = Host(household, "one")
    device, web = open_site(host, 1)
    names = {name.lstrip("/") or "index.html" for name in web.asked} - {"normal.bin"}
    print(f"download: {sum((host.folder / 'www' / name).stat().st_size for name in names) / 1e6:.1f} MB")
    browser = native = 0.0
    for board, disc in POSITIONS:
        browser += device.run(ADVISE, board, disc)
        line = f"solve {board} --disc {disc} --drops-left 1 --local --threads 1 --json"
        native += host.start(line, DROP7_SIMD="avx2").answer()["seconds"]
    print(f"one thread: {browser:.2f} s against {native:.2f} s with AVX2, or {browser / native:.2f} times")


def memory(household: Household) -> None:
    host = Host(household, "four")
    device, _ = open_site(host, 4)
    for position in POSITIONS[1:]:
        device.run(ADVISE, *position)
    renderers = subprocess.check_output(["pgrep", "-f", "type=renderer"], text=True).split()
    ours = set(renderers) & set(ip(f"netns pids {host.namespace}").split())
    sizes = [int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) for pid in ours]
    print(f"a tab with four threads: {max(sizes) / 1e3:.0f} MB")


def sharing(household: Household) -> None:
    desk, tablet = Host(household, "desk"), Host(household, "tablet")
    worker = desk.start(f"worker --threads 0 --browsers {desk.address}:7709")
    device, link = Device(tablet), link_of(worker)

    def rate(flags: str) -> float:
        """Rollouts a second. One budget is the same work for any machines."""
        # A new page, since the tab's table would remember the last search.
        device.lend(link)
        desk.start(f"solve {BOARDS[1]} --disc 4 --worker 127.0.0.1 --threads 0").output()
        answer = desk.start(f"{THINK} {flags}").answer()
        return float(answer["rollouts"] / answer["seconds"])

    machines = ["--local --threads 1", "--worker 127.0.0.1 --threads 0", "--worker 127.0.0.1 --threads 1"]
    native, tab, both = (rate(f"--budget 131072 {flags}") for flags in machines)
    print(f"rollouts a second: {native:.0f} native, {tab:.0f} tab, {both:.0f} both")


def main() -> None:
    for report in (speed, memory, sharing):
        with ExitStack() as cleanup:
            report(Household(cleanup))
