"""Installs the Python package as its users can, each time in a fresh environment outside the checkout."""

import os
import subprocess
import sys

import pytest

from program import BINARY, ROOT

pytestmark = pytest.mark.release
MANIFEST = f"--manifest-path={ROOT / 'python/Cargo.toml'}"


def install(folder, *requirements):
    """The environment's Python. The builds share their dependencies."""
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    python = folder / "venv/bin/python"
    shared = os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target")}
    subprocess.run([python, "-m", "pip", "install", "-q", *requirements], cwd=folder, env=shared, check=True)
    return python


def built(folder, *command):
    subprocess.run(["maturin", *command, MANIFEST, "--out", folder / "built"], check=True)
    (package,) = (folder / "built").iterdir()
    return package


def assert_plays_with_numpy_alone(python):
    installed = subprocess.check_output([python, "-m", "pip", "freeze"], text=True)
    assert [line[:5] for line in installed.splitlines()] == ["drop7", "numpy"]
    assert "Your policy" in subprocess.check_output(
        [python, ROOT / "python/examples/heuristic.py"], text=True
    )


def test_the_wheel_passes_the_packages_tests(tmp_path):
    wheel = built(tmp_path, "build", "--release")
    assert "-abi3-" in wheel.name
    assert_plays_with_numpy_alone(install(tmp_path, wheel))
    python = install(tmp_path, f"{wheel}[gymnasium]", "pillow", "pytest")
    tests = [python, "-m", "pytest", "-q", ROOT / "python/tests"]
    subprocess.run(tests, cwd=tmp_path, env=os.environ | {"DROP7_BIN": BINARY}, check=True)


def test_the_source_archive_installs(tmp_path):
    assert_plays_with_numpy_alone(install(tmp_path, built(tmp_path, "sdist")))


def test_a_git_url_installs(tmp_path):
    assert_plays_with_numpy_alone(install(tmp_path, f"git+file://{ROOT}#subdirectory=python"))
