"""The examples, and the programs that the manual shows."""

import re
import subprocess
import sys

import pytest

from conftest import ROOT, command

EXAMPLES = ROOT / "python/examples"


def python(*arguments, folder=None):
    return subprocess.check_output([sys.executable, *arguments], cwd=folder, encoding="utf-8")


def mean_and_error(output, player):
    figures = re.search(rf"{player}\s+([\d,]+) ± ([\d,]+)", output).groups()
    return [int(figure.replace(",", "")) for figure in figures]


def test_the_heuristic_scores_over_100_000():
    mean, error = mean_and_error(python(EXAMPLES / "heuristic.py"), "Your policy")
    assert mean - 3 * error > 100_000


def test_the_learner_clearly_beats_random_play():
    output = python(EXAMPLES / "learner.py", "2000")
    (learned, error), (at_random, other_error) = (
        mean_and_error(output, player) for player in ("Your policy", "Random play:")
    )
    assert learned - at_random > 5 * (error + other_error)


def test_the_bot_beats_random_play_with_nothing_installed():
    engine = f"--engine={sys.executable} -S {EXAMPLES / 'bot.py'}"
    (report,) = command("arena", "--games=100", engine, "--versus=--random", "--json")
    difference = report["comparison"]["difference"]
    assert difference["mean"] > 3 * difference["std_error"]


@pytest.mark.parametrize(("page", "printed"), [("docs/python.md", "Your policy"), ("README.md", "Game over")])
def test_the_manuals_programs_run(page, printed, tmp_path):
    (tmp_path / "screenshot.png").write_bytes((ROOT / "app/session/tests/pictures/day.jpg").read_bytes())
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert printed in python("-c", "".join(blocks), folder=tmp_path)


def test_a_programs_own_grpc_stubs_still_import(tmp_path):
    (tmp_path / "drop7/v1").mkdir(parents=True)
    (tmp_path / "drop7/v1/adviser_pb2.py").write_text("NAME = 'stub'")
    script = "import drop7; from drop7.v1 import adviser_pb2; print(adviser_pb2.NAME, drop7.GRAY)"
    assert python("-c", script, folder=tmp_path) == "stub 8\n"


def test_it_needs_no_gymnasium():
    script = "import sys; sys.modules['gymnasium'] = None; import drop7; print(drop7.Game(seed=1).disc)"
    assert python("-c", script) == "1\n"
