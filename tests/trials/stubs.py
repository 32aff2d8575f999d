"""Makes Python's gRPC stubs, as the manual says to."""

import subprocess
import sys
from pathlib import Path

from program import ROOT


def generate_stubs(folder: Path) -> None:
    protos = map(str, (ROOT / "proto/drop7/v1").glob("*.proto"))
    protoc = [
        sys.executable,
        "-m",
        "grpc_tools.protoc",
        f"-I{ROOT}/proto",
        "--python_out=.",
        "--grpc_python_out=.",
    ]
    subprocess.run([*protoc, *protos], cwd=folder, check=True)
