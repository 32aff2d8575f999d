"""Where drop7 meets the system under it: descriptors, terminals and the scheduler."""

import http.client
import os
import pty
import socket
import subprocess
from pathlib import Path

from program import Machine, group_nice, wait_until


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


def test_a_worker_lowers_its_scheduling_group_while_it_runs(cleanup):
    script = '"$@" & until grep -q "nice 19" /proc/self/autogroup; do sleep 0.1; done; sleep 1; kill $!; wait'
    worker = [*Machine(cleanup).command, "worker", "--listen", "127.0.0.1:0"]
    command = ["sh", "-c", f"{script}; cat /proc/self/autogroup", "sh", *worker]
    assert subprocess.check_output(command, start_new_session=True, timeout=30).endswith(b"nice 0\n")


def test_trials_run_in_a_process_with_no_scheduling_group(tmp_path):
    report = tmp_path / "autogroup"
    assert group_nice(report) is None
    for text, nice in [("", None), ("/autogroup-6 nice 5\n", "5")]:
        report.write_text(text)
        assert group_nice(report) == nice
