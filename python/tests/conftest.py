import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import drop7

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("DROP7_BIN", str(ROOT / "target/release/drop7"))
BOARD = "..55.../.1*266./*XXX***/XXXXXXX"
FULL_FIRST_COLUMN = "X....../" * 6 + "XXXXXXX"


@pytest.fixture(autouse=True)
def no_household(tmp_path, monkeypatch):
    monkeypatch.setenv("DROP7_CONFIG_DIR", str(tmp_path / "settings"))
    monkeypatch.delenv("DROP7_CODE", raising=False)


def command(*arguments, text=None):
    """Each line of JSON that the command prints."""
    line = [PROGRAM, *map(str, arguments), "--local", "-q"]
    done = subprocess.run(line, input=text, capture_output=True, text=True, check=True)
    return [json.loads(own) for own in done.stdout.splitlines()]


def digits(board):
    return "".join(map(str, board.ravel()))


def positions_of_games(count, mode="hardcore"):
    """Boards, discs, drops left and levels, from random play."""
    random, seen, game = np.random.default_rng(1), [], drop7.Game(mode, 0)
    while len(seen) < count:
        seen.append((game.board, game.disc, game.drops_left, game.level))
        game.drop(random.choice(game.open_columns))
        if game.over:
            game = drop7.Game(mode, len(seen))
    return [np.array(part) for part in zip(*seen, strict=True)]
