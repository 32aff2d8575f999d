"""The gRPC ports, through clients that know nothing of drop7."""

import json
import subprocess

from program import Machine


def grpcurl(*words):
    return subprocess.run(["grpcurl", "-plaintext", *words], capture_output=True, text=True, check=True).stdout


def test_a_worker_offers_health_and_reflection(cleanup):
    address = Machine(cleanup).worker("--listen 127.0.0.1:0").wait_for("listening")["address"]
    assert "drop7.v1.Worker" in grpcurl(address, "list").split()
    assert json.loads(grpcurl(address, "grpc.health.v1.Health/Check")) == {"status": "SERVING"}
    assert json.loads(grpcurl(address, "drop7.v1.Worker/Describe"))["threads"] == 1
