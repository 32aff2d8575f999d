"""Input just past each limit of the reference, and faults of the system, under caps on memory and time."""

import json
import os
import socket
import struct
import subprocess
import zlib

import pytest

from program import BOARD, Machine

CAPS = ("timeout", "60", "prlimit", f"--data={256 << 20}", "--cpu=20")
SOLVE = f"solve {BOARD} --disc 4 --local"


def png_header(width, height, colour_type=2):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, colour_type, 0, 0, 0), b"IDAT"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def session(entries):
    inputs = [{"disc": "1"}] * entries
    return json.dumps({"version": 1, "mode": "hardcore", "seed": None, "inputs": inputs}).encode()


# A command, what FILE holds or its size, and part of the message.
PAST_A_LIMIT = [
    ("solve FILE --disc 4", (64 << 10) + 1, "too large"),
    ("solve /dev/zero --disc 4", 0, "too large"),
    ("samegame solve FILE", (64 << 10) + 1, "too large"),
    ("crunch cost FILE --sequence r", (64 << 10) + 1, "too large"),
    (f"{SOLVE} --depth 13", 0, "from 1 to 12"),
    (f"{SOLVE} --budget {(1 << 40) + 1}", 0, "2^40"),
    (f"{SOLVE} --time 86401s", 0, "up to 24h"),
    ("serve --time 31s", 0, "at most 30s"),
    (f"{SOLVE} --level 10001", 0, "from 1 to 10000"),
    (f"{SOLVE} --threads 1025", 0, "1024"),
    (f"{SOLVE} --table 65537", 0, "65536"),
    (f"{SOLVE} --network FILE", b"drop7net\x01\0\0\0".ljust(3_598_593, b"\0"), "size"),
    (f"{SOLVE} --network FILE", 48_000_001, "too large"),
    ("train --draws 65", 0, "64"),
    ("train --budget 4097", 0, "4096"),
    ("train --width 320", 0, "256"),
    ("train --from FILE", 144_000_001, "too large"),
    ("arena --games 1000001", 0, "1000000"),
    ("arena --merge FILE", (1 << 30) + 1, "too large"),
    ("arena --script FILE", (1 << 20) + 1, "too large"),
    ("arena --script FILE", b'{"discs":' + b"[" * 500_000, "damaged"),
    ("play --save FILE", session(10_001), "over 10000 entries"),
    ("play --save FILE", (1 << 20) + 1, "too large"),
    ("review FILE", session(10_001), "over 10000 entries"),
    ("review FILE", (1 << 20) + 1, "too large"),
    ("plan --deal FILE", (1 << 20) + 1, "too large"),
    ("plan --deal FILE", b"1 1234567" + b" 1" * 20_001, "20,000 drops"),
    ("plan --deal FILE", b"".join(b"%d 1234567 1\n" % level for level in range(10_001)), "10,000 levels"),
    ("plan --from FILE", (1 << 20) + 1, "too large"),
    ("plan --after FILE", b"1" * 20_001, "20,000 drops"),
    ("plan --effort 1048577", 0, "1048576"),
    ("solve FILE", (32 << 20) + 1, "too large"),
    ("solve FILE", png_header(8000, 5001), "over the limit"),
    ("solve FILE", png_header(7900, 5000, colour_type=6), "MB to decode"),
    ("samegame compare --saved FILE", (1 << 20) + 1, "too large"),
    ("samegame compare --boards 10001", 0, "10000"),
    ("samegame solve FILE", b"a" * 32, "at most 31 rows"),
    ("samegame solve FILE", b"a\n" * 32, "at most 31 rows"),
    ("samegame solve FILE", b"\n" * 65_000, "no rows"),
    ("samegame solve FILE", b"my title\n" * 7000, "in two ways"),
    ("samegame solve FILE", b"a,b,c,d\n" * 7000, "at most 31 rows"),
    ("brickpop solve FILE", (32 << 20) + 1, "too large"),
    ("brickpop solve FILE", png_header(8000, 5001), "over the limit"),
    ("brickpop solve FILE", png_header(7900, 5000, colour_type=6), "MB to decode"),
    (f"crunch cost FILE --sequence {'r' * 65}", b"Pr", "1 to 64"),
    (
        f"crunch cost FILE --sequence {'r' * 64}",
        b"P" + (b"r" * 31 + b"\n")[1:] + (b"r" * 31 + b"\n") * 30,
        "--simulate",
    ),
    ("crunch generate --count 100001", 0, "100000"),
    ("crunch generate --count 1001 --svg FILE", 0, "at most 1000"),
]


@pytest.fixture
def machine(cleanup):
    return Machine(cleanup, CAPS)


def run(machine, line, prefix=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(
        [*prefix, *machine.command, *line.split()], cwd=machine.folder, text=True, check=False, **options
    )


def assert_fails(ran, code, message):
    assert (ran.returncode, message in ran.stderr) == (code, True), ran.stderr


@pytest.mark.parametrize(
    ("line", "content", "message"), PAST_A_LIMIT, ids=[case[0][-40:] for case in PAST_A_LIMIT]
)
def test_input_past_a_limit_is_refused(machine, line, content, message):
    with (machine.folder / "FILE").open("wb") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content)
    assert_fails(run(machine, line), 2, message)


def test_a_long_d7p_line_is_skipped_without_being_kept(machine):
    ran = run(machine, "d7p --local", input="x" * (300 << 20) + "\nisready\n")
    assert ran.stdout.splitlines() == ["info string the line is over 1024 bytes", "readyok"]


def test_the_most_puzzles_fit_in_memory(machine):
    ran = run(machine, "crunch generate --shape 45 --count 100000 --json")
    assert len(json.loads(ran.stdout)["puzzles"]) == 100_000


def test_the_largest_picture_fits_in_memory(machine):
    header = png_header(7900, 5000)[:33]
    pixels = b"IDAT" + zlib.compress(b"\0" * (7900 * 3 + 1) * 5000, 1)
    chunks = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in [pixels, b"IEND"])
    (machine.folder / "FILE").write_bytes(header + b"".join(chunks))
    assert_fails(run(machine, "brickpop solve FILE"), 2, "found no Brick Pop board")
    assert_fails(run(machine, "solve FILE"), 2, "found no Drop7 board")


def test_an_engine_that_never_ends_its_line_costs_no_memory(machine):
    (machine.folder / "engine").write_text("#!/bin/sh\nexec cat /dev/zero\n")
    (machine.folder / "engine").chmod(0o755)
    ran = run(machine, "arena --games 1 --threads 1 --engine ./engine --engine-timeout 2s")
    assert_fails(ran, 1, "gave no move within")


def test_a_closed_pipe_is_a_message(machine):
    reader, writer = os.pipe()
    os.close(reader)
    assert_fails(run(machine, f"{SOLVE} --depth 1", stdout=writer), 1, "Broken pipe")
    os.close(writer)


@pytest.mark.parametrize(
    "line",
    [
        f"{SOLVE} --depth 1 --svg disk/old",
        "arena --games 1 --random --save disk/new",
        "train --time 0s --out disk/new",
        "pair --certificates disk",
    ],
)
def test_a_full_disk_is_a_message_and_leaves_nothing_half_written(machine, line):
    script = """mkdir disk && mount -t tmpfs -o size=4k none disk && echo "<svg xmlns" >disk/old
        "$@" >/dev/null; code=$?; ls -A disk; cat disk/old; exit $code"""
    ran = run(machine, line, prefix=("unshare", "--mount", "sh", "-c", script, "sh"))
    assert_fails(ran, 1, "No space left")
    assert ran.stdout == "old\n<svg xmlns\n"


def test_an_unwritable_settings_folder_is_a_message(machine):
    script = 'mount -t tmpfs -o ro none "$PWD" && exec "$@"'
    ran = run(machine, "pair", prefix=("unshare", "--mount", "sh", "-c", script, "sh"))
    assert_fails(ran, 1, "set DROP7_CONFIG_DIR")
    assert not ran.stdout


@pytest.mark.parametrize(
    "line",
    [
        "worker --listen",
        "worker --listen 127.0.0.1:0 --metrics",
        "serve --local --listen",
        "serve --local --listen 127.0.0.1:0 --grpc-listen",
    ],
)
def test_a_port_in_use_is_named(machine, line):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert_fails(run(machine, f"{line} {address}"), 1, f"cannot listen on {address}")
