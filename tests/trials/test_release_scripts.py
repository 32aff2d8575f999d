"""The scripts that need a registry or a Mac, with stand-ins for those."""

import os
import subprocess

from program import ROOT

# It takes five crates, and then one for each wait.
CARGO = """
case $1 in
  tree) for name in drop7 drop7-{a,b,c,d,e,f} serde drop7-a; do echo "$name v1.2.3 (path)"; done ;;
  info) grep -qx "${5%@1.2.3}" "$FOLDER/published" ;;
  publish)
    for name in "${@:3}"; do
      [ "$name" = --package ] && continue
      [ -z "${REFUSAL:-}" ] || { echo "$REFUSAL" >&2; exit 101; }
      room=$((5 + $(wc -l <"$FOLDER/waits") - $(wc -l <"$FOLDER/published")))
      [ $room -gt 0 ] || { echo "error (status 429 Too Many Requests)" >&2; exit 101; }
      echo "$name" >>"$FOLDER/published"
    done ;;
esac
"""


def run(script, folder, programs, **environment):
    for name, source in programs.items():
        (folder / name).write_text(f"#!/bin/bash\n{source}\n")
        (folder / name).chmod(0o755)
    environment |= {"PATH": f"{folder}:{os.environ['PATH']}", "FOLDER": str(folder)}
    return subprocess.run(
        [ROOT / script], env=environment, capture_output=True, check=False, timeout=60
    ).returncode


def test_publishing_waits_out_the_rate_limit_and_stops_at_any_other_refusal(tmp_path):
    for record in ("published", "waits"):
        (tmp_path / record).touch()
    programs = {"cargo": CARGO, "sleep": 'echo "$1" >>"$FOLDER/waits"'}
    assert run("deploy/publish-crates", tmp_path, programs, REFUSAL="403 Forbidden") != 0
    for _ in range(2):
        assert run("deploy/publish-crates", tmp_path, programs) == 0
        assert len((tmp_path / "published").read_text().split()) == 7
        assert (tmp_path / "waits").read_text().split() == ["610", "610"]


def test_on_a_mac_the_image_gets_a_binary_that_was_built_in_linux(tmp_path):
    docker = 'case $1 in run) echo linux ;; build) cp "${@: -1}/drop7" "$FOLDER/packed" ;; esac'
    programs = {"uname": "echo Darwin", "cargo": "exit 1", "docker": docker}
    assert run("deploy/container/build-image", tmp_path, programs) == 0
    packed = tmp_path / "packed"
    assert packed.read_text() == "linux\n" and os.access(packed, os.X_OK)
