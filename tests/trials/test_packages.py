"""Installs drop7 as its users can: from the packaged crates, and from a git URL."""

import json
import subprocess
import tarfile
import tomllib

import pytest

from program import BOARD, ROOT

pytestmark = pytest.mark.release
REGISTRY_LIMIT = 10_000_000


def cargo(*arguments, folder):
    subprocess.run(["cargo", *map(str, arguments)], cwd=folder, check=True)


def install_and_ask(folder, *source):
    """An unoptimised build will do, and both installs share what they can of it."""
    build = ["--debug", "--config=profile.dev.debug=false", "--target-dir", ROOT / "target"]
    cargo("install", *build, "--root", folder, *source, folder=folder)
    line = f"{folder}/bin/drop7 solve {BOARD} --disc 4 --drops-left 5 --depth 2 --local --json"
    return json.loads(subprocess.check_output(line.split(), cwd=folder))["best_column"]


def test_the_packaged_crates_are_complete_and_small_enough(tmp_path):
    packaging = [
        "--workspace",
        "--exclude=drop7-engine",
        "--exclude=drop7-python",
        "--no-verify",
        "--allow-dirty",
    ]
    cargo("package", *packaging, "--target-dir", tmp_path, folder=ROOT)
    folders = {}
    for crate in (tmp_path / "package").glob("*.crate"):
        assert crate.stat().st_size < REGISTRY_LIMIT, crate.name
        with tarfile.open(crate) as archive:
            archive.extractall(tmp_path, filter="data")
        package = tomllib.loads((tmp_path / crate.stem / "Cargo.toml").read_text())["package"]
        assert all(package.get(key) for key in ("description", "readme", "keywords", "categories")), (
            crate.name
        )
        folders[package["name"]] = tmp_path / crate.stem
    program = folders.pop("drop7")
    patches = [f'--config=patch.crates-io.{name}.path="{folder}"' for name, folder in folders.items()]
    assert install_and_ask(tmp_path, "--path", program, *patches) == 1


def test_a_git_url_installs_with_no_package_named(tmp_path):
    assert install_and_ask(tmp_path, "--locked", "--git", f"file://{ROOT}") == 1
