"""Where drop7 meets the system under it: descriptors, terminals and the scheduler."""

import fcntl
import http.client
import json
import os
import pty
import signal
import socket
import subprocess
import termios
from pathlib import Path

import pytest

from program import BOARD, Machine, wait_until


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def connect(cleanup, address, count):
    host, port = address.split(":")
    return [cleanup.enter_context(socket.create_connection((host, int(port)))) for _ in range(count)]


def page_status(address):
    connection = http.client.HTTPConnection(address, timeout=30)
    connection.request("GET", "/")
    return connection.getresponse().status


def serve(cleanup, files):
    server = Machine(cleanup, ("prlimit", f"--nofile={files}")).start(
        "serve --local --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0"
    )
    return server, server.wait_for("serving")


def test_stalled_clients_do_not_block_the_page_under_a_low_file_limit(cleanup):
    _, addresses = serve(cleanup, 256)
    for stalled in connect(cleanup, addresses["page"], 260)[-100:]:
        stalled.sendall(b"GET / HT")
    assert page_status(addresses["page"]) == 200


def test_a_server_with_no_descriptors_left_rests_and_recovers(cleanup):
    server, addresses = serve(cleanup, 40)
    connect(cleanup, addresses["grpc"], 40)
    before = processor_seconds(server.child.pid)
    assert page_status(addresses["page"]) == 200
    assert processor_seconds(server.child.pid) - before < 1


def test_a_game_ends_when_its_terminal_closes_even_with_hangups_ignored(cleanup):
    controller, terminal = pty.openpty()
    game = subprocess.Popen(
        ["sh", "-c", 'trap "" HUP; exec "$@"', "sh", *Machine(cleanup).command, "play", "--local"],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        start_new_session=True,
    )
    cleanup.callback(game.kill)
    os.close(terminal)
    shown = b""
    while b"Rise in" not in shown:
        shown += os.read(controller, 4096)
    os.close(controller)
    wait_until(lambda: game.poll() is not None)


def has_session_groups():
    setting = Path("/proc/sys/kernel/sched_autogroup_enabled")
    return setting.exists() and setting.read_text().strip() == "1"


def group_of(pid):
    return Path(f"/proc/{pid}/autogroup").read_text()


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.skipif(not has_session_groups(), reason="this kernel does not schedule by session")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGHUP, signal.SIGINT])
def test_a_worker_lowers_only_a_session_of_its_own_and_ends_with_its_command(machine, ending):
    # Under `nohup` a worker would rightly ignore it.
    machine.cleanup.callback(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
    before = group_of(os.getpid())
    worker = machine.worker("--listen 127.0.0.1:0")
    pid = worker.wait_for("listening")["pid"]
    wait_until(lambda: group_of(pid).endswith("nice 19\n"))
    assert os.getsid(pid) == pid and group_of(os.getpid()) == before
    worker.child.send_signal(ending)
    wait_until(lambda: is_gone(pid))
    assert group_of(os.getpid()) == before


def test_on_a_systemd_desktop_a_worker_asks_for_a_scope_of_the_least_weight(machine):
    (machine.folder / "systemd").mkdir()
    stand_in = machine.folder / "systemd-run"
    stand_in.write_text(f'#!/bin/sh\necho "$@" >{machine.folder}/asked\nshift 5\nexec "$@"\n')
    stand_in.chmod(0o755)
    path = f"{machine.folder}:{os.environ['PATH']}"
    worker = machine.start("worker --listen 127.0.0.1:0", PATH=path, XDG_RUNTIME_DIR=str(machine.folder))
    worker.wait_for("listening")
    asked = (machine.folder / "asked").read_text()
    assert "--scope" in asked and "CPUWeight=1" in asked and " worker " in asked


def test_a_laptop_works_only_while_it_is_plugged_in(machine):
    battery = machine.folder / "supplies/BAT0"
    battery.mkdir(parents=True)
    readings = {"type": "Battery", "status": "Charging", "voltage_now": 12e6, "power_now": 9e6}
    readings |= {"energy_now": 30e6, "energy_full": 50e6, "energy_full_design": 50e6}
    for name, value in readings.items():
        (battery / name).write_text(f"{value if isinstance(value, str) else int(value)}\n")
    adapter, mouse = battery.with_name("AC"), battery.with_name("mouse")
    for supply, facts in [(adapter, "Mains 0 System"), (mouse, "USB 1 Device")]:
        supply.mkdir()
        for name, fact in zip(["type", "online", "scope"], facts.split()):
            (supply / name).write_text(f"{fact}\n")
    mount = f"mount -t tmpfs none /sys/class && ln -s {battery.parent} /sys/class/power_supply"
    laptop = Machine(machine.cleanup, ("unshare", "--mount", "sh", "-c", f'{mount} && exec "$@"', "sh"))
    thrifty, heedless = (laptop.worker(f"--listen 127.0.0.1:0 {flag}") for flag in ("", "--on-battery"))
    at, other = (f"--worker {worker.wait_for('listening')['address']}" for worker in (thrifty, heedless))
    search = machine.start(f"solve {BOARD} --disc 4 --objective points --depth 9 --threads 1 -v {at}")
    search.wait_for("worker joined")

    (battery / "status").write_text("Discharging\n")
    assert "battery" in search.wait_for("worker left")["reason"]
    assert [worker["trouble"] for worker in machine.ask(f"status {at}")["workers"]] == ["on_battery"]
    assert [worker["trouble"] for worker in machine.ask(f"status {other}")["workers"]] == [None]

    # Under a charge limit, the battery goes on saying that it discharges.
    (adapter / "online").write_text("1\n")
    search.wait_for("worker joined", 2)


def stuck_stream(cleanup, kind):
    """A stream that takes nothing: a full pipe, or a terminal after Ctrl-S."""
    ends = os.pipe() if kind == "pipe" else pty.openpty()
    for end in ends:
        cleanup.callback(os.close, end)
    if kind == "pipe":
        os.write(ends[1], bytes(fcntl.fcntl(ends[1], fcntl.F_GETPIPE_SZ)))
    else:
        termios.tcflow(ends[1], termios.TCOOFF)
    return ends[1]


@pytest.mark.parametrize("kind", ["pipe", "terminal"])
def test_work_goes_on_while_nothing_reads_its_log(machine, kind):
    stream = stuck_stream(machine.cleanup, kind)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = f"worker -vv --normal-priority --threads 1 --listen {port}"
    worker = subprocess.Popen([*machine.command, *line.split()], stderr=stream)
    machine.cleanup.callback(worker.kill)
    line = f"arena --games 20 --depth 1 --json -v --threads 0 --worker :{port}"
    arena = subprocess.run(
        [*machine.command, *line.split()], stdout=subprocess.PIPE, stderr=stream, timeout=60, check=True
    )
    assert json.loads(arena.stdout)["games"] == 20
    worker.terminate()
    assert worker.wait(timeout=30) == 0
