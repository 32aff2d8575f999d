"""The gRPC ports, through clients that know nothing of drop7."""

import json
import re
import subprocess
import sys

from program import BOARD, ROOT, Machine
from stubs import generate_stubs


def grpcurl(*words):
    return subprocess.run(
        ["grpcurl", "-plaintext", *words], capture_output=True, text=True, check=True
    ).stdout


def test_a_worker_offers_health_and_reflection(cleanup):
    address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
    assert "drop7.v1.Worker" in grpcurl(address, "list").split()
    assert json.loads(grpcurl(address, "grpc.health.v1.Health/Check")) == {"status": "SERVING"}
    assert json.loads(grpcurl(address, "drop7.v1.Worker/Describe"))["threads"] == 1


def example(language, holding="127.0.0.1:7778"):
    """The docs' own example, so that it is the one that is run."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    return next(block for block in blocks if holding in block)


def serve(machine):
    return machine.start("serve --local --listen 127.0.0.1:0 --grpc-listen 127.0.0.1:0").wait_for("serving")[
        "grpc"
    ]


def test_the_documented_clients_get_the_command_lines_answer(cleanup, tmp_path):
    machine = Machine(cleanup)
    address = serve(machine)
    best = machine.ask(f"solve {BOARD} --disc 4 --depth 3")["best_column"]
    replies = subprocess.check_output(example("sh").replace("127.0.0.1:7778", address), shell=True, text=True)
    last = json.loads(replies[replies.rindex("\n{") :])
    assert replies.count("bestColumn") > 2 and (last["bestColumn"], last["done"]) == (best, True)

    generate_stubs(tmp_path)
    client = [sys.executable, "-c", example("python").replace("127.0.0.1:7778", address)]
    assert (
        subprocess.check_output(client, cwd=tmp_path, text=True).splitlines()[-1] == f"depth 3: column {best}"
    )


def test_with_a_join_code_the_port_needs_its_certificates(cleanup):
    machine = Machine(cleanup)
    folder = machine.folder
    machine.ask(f"pair --certificates {folder}")
    address = serve(machine)
    tls = ["grpcurl", "-servername", "drop7", "-cacert", folder / "ca.pem"]
    identity = ["-cert", folder / "cert.pem", "-key", folder / "key.pem"]
    assert b"drop7.v1.Adviser" in subprocess.check_output([*tls, *identity, address, "list"])
    assert subprocess.run([*tls, "-connect-timeout", "2", address, "list"], check=False).returncode != 0


def test_the_documented_python_client_reaches_a_paired_server(cleanup):
    machine = Machine(cleanup)
    machine.ask(f"pair --certificates {machine.folder}")
    subprocess.run(["openssl", "pkey", "-noout", "-in", "key.pem"], cwd=machine.folder, check=True)
    strict = ["openssl", "verify", "-x509_strict", "-CAfile", "ca.pem", "cert.pem"]
    subprocess.run(strict, cwd=machine.folder, check=True)
    generate_stubs(machine.folder)
    plain = 'channel = grpc.insecure_channel("127.0.0.1:7778")\n'
    client = example("python").replace(plain, example("python", "secure_channel(\n"))
    client = [sys.executable, "-c", client.replace("127.0.0.1:7778", serve(machine))]
    assert "depth 3: column" in subprocess.check_output(client, cwd=machine.folder, text=True)
