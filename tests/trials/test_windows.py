"""The Windows build that DROP7_EXE names, under Wine, in a household with a Linux machine."""

import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from devices import link_of
from household import Host, Household, ip
from program import BOARD, CLOSE_CALL, ROOT, tasks_by, wait_until

pytestmark = pytest.mark.release
# Rust's standard library calls this function of Windows 10, which Wine 8 lacks.
RANDOM_BYTES = """#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
"""
# Stands in for a system tool that Wine has only as a stub: notes its command line, and answers.
TOOL = """#include <stdio.h>
#include <windows.h>
int main(void) { fprintf(fopen("C:/asked", "a"), "%%s\\n", GetCommandLineA()); puts("%s"); }
"""


def compile_for_windows(source, out, *flags):
    subprocess.run(
        ["x86_64-w64-mingw32-gcc", *flags, "-xc", "-", "-o", out], input=source.encode(), check=True
    )


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory() as folder:
        setup = "wineboot --init && wineserver --wait"
        subprocess.run(["unshare", "--net", "env", f"WINEPREFIX={folder}", "sh", "-c", setup], check=True)
        compile_for_windows(
            RANDOM_BYTES, f"{folder}/drive_c/windows/system32/bcryptprimitives.dll", "-shared"
        )
        yield Path(folder)


class Laptop(Host):
    def __init__(self, household, prefix):
        super().__init__(household, "laptop")
        self.drive = prefix / "drive_c"
        wine = f"ip netns exec {self.namespace} env -u DROP7_CODE WINEPREFIX={prefix} WINEDEBUG=-all".split()
        self.wine = [*wine, "WINEDLLOVERRIDES=netsh.exe,powershell.exe=n"]
        self.command = [*self.wine, "wine", os.environ["DROP7_EXE"]]
        self.boot()
        self.cleanup.callback(self.forget)

    def boot(self):
        subprocess.run([*self.wine, "wineserver", "--persistent"], check=True)
        subprocess.run([*self.wine, "wineboot"], check=True)

    def shut_down(self):
        subprocess.run([*self.wine, "sh", "-c", "wineserver --kill; wineserver --wait"], check=True)

    def settings(self):
        return list(self.drive.glob("users/*/AppData/Roaming/drop7/*"))

    def forget(self):
        self.shut_down()
        for file in self.settings():
            file.unlink()


@pytest.fixture
def hosts(cleanup, prefix):
    household = Household(cleanup)
    return Laptop(household, prefix), Host(household, "desk")


def test_windows_gives_the_digits_of_linux(hosts):
    laptop, desk = hosts
    assert laptop.start("bench --signature").output() == desk.start("bench --signature").output()
    picture = ROOT / "app/session/tests/pictures/day.jpg"
    for line in (CLOSE_CALL, f"solve {BOARD} --disc 4 --objective points --depth 4"):
        assert laptop.ask(line)["columns"] == desk.ask(line)["columns"]
    assert laptop.ask(f"solve Z:{picture}")["columns"] == desk.ask(f"solve {picture}")["columns"]


@pytest.mark.parametrize("windows_asks", [True, False])
def test_either_system_finds_and_uses_the_others_paired_worker(hosts, windows_asks):
    asker, spare = hosts if windows_asks else reversed(hosts)
    spare.worker(f"--code {asker.ask('pair')['code']} --name spare")
    answer = asker.ask(f"{CLOSE_CALL} --threads 0")
    assert tasks_by(answer, "spare") > 0
    assert answer["columns"] == asker.ask(f"{CLOSE_CALL} --local")["columns"]
    assert "join-code.json" in [file.name for file in hosts[0].settings()]


def test_an_arena_that_was_killed_resumes_from_its_save(hosts):
    laptop, desk = hosts
    arena, save = "arena --games 200 --budget 4 --threads 1", laptop.drive / "games.json"
    first = laptop.start(f"{arena} --save C:/games.json")
    wait_until(lambda: save.exists() and '"score"' in save.read_text(), patience=120)
    first.kill()
    assert 0 < desk.ask(f"arena --merge {save}")["games"] < 200
    assert laptop.ask(f"{arena} --save C:/games.json")["scores"] == desk.ask(arena)["scores"]


def test_ctrl_c_gives_the_answer_so_far(hosts):
    search = hosts[0].start(f"solve {BOARD} --disc 4 --objective points --depth 9 --json")
    search.wait_for("searching")
    search.child.send_signal(signal.SIGINT)
    assert search.answer()["interrupted"]


def test_another_machine_gets_advice_from_the_page(hosts):
    laptop, desk = hosts
    site, token = link_of(laptop.start("serve --lan --depth 2")).split("?")
    curl = f"netns exec {desk.namespace} curl -sf --noproxy *"
    assert "<title>drop7</title>" in ip(f"{curl} {site}?{token}")
    session = json.dumps({"mode": "hardcore", "seed": 7, "inputs": []}, separators=(",", ":"))
    lines = ip(f"{curl} -H Content-Type:application/json -d {session} {site}api/solve?{token}")
    assert json.loads(lines.splitlines()[-1])["done"]


@pytest.mark.parametrize("profile", ["Public", "Private"])
def test_an_installed_worker_starts_at_boot_and_warns_of_a_public_network(hosts, profile):
    laptop, desk = hosts
    tools = laptop.drive / "windows/system32"
    compile_for_windows(TOOL % "Ok.", tools / "netsh.exe")
    compile_for_windows(TOOL % profile, tools / "WindowsPowerShell/v1.0/powershell.exe")
    install = laptop.start(f"worker --install --code {desk.ask('pair')['code']} --name laptop")
    assert "starts at every boot" in install.output()
    assert bool(install.logs("profile is Public")) == (profile == "Public")
    rule = r'add rule name="drop7 worker" program="C:\Program Files\drop7 worker\drop7.exe" dir=in'
    assert rule in (laptop.drive / "asked").read_text()

    laptop.shut_down()
    laptop.boot()
    assert tasks_by(desk.ask(f"{CLOSE_CALL} --threads 0 --worker {laptop.address}"), "laptop") > 0
    assert "removed" in laptop.start("worker --uninstall").output()
    assert [worker["trouble"] for worker in desk.ask(f"status --worker {laptop.address}")["workers"]] == [
        "unreachable"
    ]
    assert not (laptop.drive / "Program Files/drop7 worker").exists()
