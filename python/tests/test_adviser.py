import json
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import drop7
from conftest import BOARD, FULL_FIRST_COLUMN, PROGRAM, ROOT, command, digits, positions_of_games

PICTURE = ROOT / "app/session/tests/pictures/day.jpg"
ARRAY = drop7.Game.from_position(BOARD, 4).board


def figures(answer, name):
    return np.array([column[name] for column in answer["columns"]], float)


def assert_same(advice, answer):
    assert (advice.best_column + 1, advice.verdict, advice.depth) == (
        answer["best_column"],
        answer["verdict"],
        answer["depth"],
    )
    assert (digits(advice.board), advice.drops_left, advice.mode) == (
        answer["board"],
        answer["drops_left"],
        answer["mode"],
    )
    for own, name in [
        (advice.values, "value"),
        (advice.std_errors, "std_error"),
        (advice.risks, "game_over"),
    ]:
        assert_array_equal(own, figures(answer, name))


@pytest.mark.parametrize(
    "arguments",
    [
        {"budget": 64},
        {"budget": 2048},
        {"depth": 1, "network": ROOT / "core/networks/hardcore.d7n"},
        {"objective": "points", "depth": 3},
        {"objective": "average", "depth": 2, "exact": True},
        {"budget": 64, "mode": "normal", "level": 4, "gray_chance": 0.125},
    ],
)
@pytest.mark.parametrize("board", [BOARD, FULL_FIRST_COLUMN])
def test_solve_gives_the_commands_digits(board, arguments):
    flags = [f"--{name.replace('_', '-')}={value}".removesuffix("=True") for name, value in arguments.items()]
    (answer,) = command("solve", board, "--disc=4", "--drops-left=3", "--json", *flags)
    advice = drop7.solve(board, disc=4, drops_left=3, **arguments)
    assert_same(advice, answer)
    assert np.isnan(advice.values[0]) == (board == FULL_FIRST_COLUMN)


def test_every_form_of_a_board_gives_the_same_advice(tmp_path):
    saved = tmp_path / "board.csv"
    saved.write_text("My board\n" + "\n".join(";".join(map(str, row)) for row in ARRAY), encoding="utf-16")
    expected = drop7.solve(drop7.Game.from_position(BOARD, 4), depth=2)
    for board in (
        BOARD,
        digits(ARRAY),
        ARRAY,
        ARRAY.tolist(),
        np.asfortranarray(ARRAY, ">i2"),
        saved,
        str(saved),
        saved.read_bytes(),
    ):
        advice = drop7.solve(board, "4", depth=2, risk=False)
        assert_array_equal(advice.values, expected.values)
    assert advice.risks is None
    assert f"play column {expected.best_column}" in pickle.loads(pickle.dumps(expected))._repr_svg_()


def test_a_picture_is_read_from_a_path_bytes_or_pixels():
    (answer,) = command("solve", PICTURE, "--depth=2", "--json")
    for picture in (PICTURE, PICTURE.read_bytes(), Image.open(PICTURE).convert("RGBA")):
        advice = drop7.solve(picture, depth=2)
        assert_same(advice, answer)
        assert advice.mode_assumed == answer["mode_assumed"]


@pytest.mark.parametrize(("mode", "limit"), [("hardcore", {"depth": 1}), ("normal", {"budget": 8})])
def test_evaluate_gives_the_batchs_digits(mode, limit):
    positions = positions_of_games(300, mode)
    lines = [
        json.dumps(
            {
                "board": digits(board),
                "disc": str(disc).replace("8", "gray"),
                "drops_left": int(left),
                "level": int(level),
            }
        )
        for board, disc, left, level in zip(*positions, strict=True)
    ]
    flags = [f"--{name}={value}" for name, value in limit.items()]
    answers = command("solve", "--batch=-", f"--mode={mode}", *flags, text="\n".join(lines))
    values = drop7.evaluate(*positions, mode=mode, **limit)
    assert_array_equal(values, [figures(answer, "value") for answer in answers])
    assert np.isnan(values).any()


def test_evaluate_takes_no_boards_and_a_full_one():
    assert drop7.evaluate(np.zeros((0, 7, 7), np.uint8), 1).shape == (0, 7)
    values = drop7.evaluate([np.full((7, 7), 8), ARRAY], 4, depth=1)
    assert np.isnan(values).all(axis=1).tolist() == [True, False]


def changed(cell, digit):
    board = ARRAY.astype(int)
    board[cell] = digit
    return board


@pytest.mark.parametrize(
    ("board", "arguments", "error", "message"),
    [
        (ARRAY[:6], {}, ValueError, "must have the shape"),
        (ARRAY.astype(float), {}, TypeError, "must hold integers, not float64"),
        (ARRAY > 0, {}, TypeError, "not bool"),
        ({"board": ARRAY}, {}, TypeError, "must hold integers, not dict"),
        ([[1, 2], [3]], {}, ValueError, "rows of equal length"),
        (changed((6, 2), 264), {}, ValueError, r"6, 2\] is 264"),
        (changed((6, 2), -1), {}, ValueError, r"6, 2\] is -1"),
        (changed((0, 2), 5), {}, ValueError, r"cell \[0, 2\]: this disc has nothing under it"),
        (changed((6, 0), 7), {}, ValueError, r"cell \[6, 0\]: this disc would already have burst"),
        (ARRAY, {"disc": 0}, ValueError, "a disc is from 1 to 7"),
        (ARRAY, {"disc": 9}, ValueError, "a disc is from 1 to 7"),
        (ARRAY, {"disc": 8}, ValueError, "needs mode normal"),
        (ARRAY, {"disc": 2.0}, TypeError, "float"),
        (ARRAY, {"drops_left": 6}, ValueError, "mode='hardcore', drops left must be from 1 to 5"),
        (ARRAY, {"drops_left": 2**32 + 1}, ValueError, "from 1 to 5"),
        (ARRAY, {"level": -1}, ValueError, "the level must be"),
        (ARRAY, {"gray_chance": 0.5}, ValueError, "Hardcore deals no grays"),
        (ARRAY, {"depth": 13}, ValueError, "from 1 to 12"),
        (ARRAY, {"budget": -1}, ValueError, "a budget is"),
        (ARRAY, {"budget": 8, "exact": True}, ValueError, "takes no budget"),
        (ARRAY, {"time": float("nan")}, ValueError, "in seconds"),
        (ARRAY, {"time": 1e6}, ValueError, "24 hours"),
        (ARRAY, {"objective": "fun"}, ValueError, "objective"),
        (ARRAY, {"network": "missing.d7n"}, FileNotFoundError, "missing.d7n"),
        (ARRAY, {"network": PICTURE}, ValueError, "day.jpg"),
        (ARRAY, {"threads": 0}, ValueError, "or 0 with workers"),
        (ARRAY, {"workers": "no such thing"}, ValueError, "HOST:PORT"),
        (ARRAY, {"workers": 4}, TypeError, "threads sets"),
        (ARRAY, {"workers": True}, RuntimeError, "drop7 pair"),
    ],
)
def test_a_wrong_position_or_search_is_named(board, arguments, error, message):
    arguments = {"disc": 4, "depth": 1} | arguments
    with pytest.raises(error, match=message):
        drop7.solve(board, **arguments)
    with pytest.raises(error, match=message):
        drop7.evaluate([board], arguments.pop("disc"), **arguments)


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ("..55.../.1*26?./*XXX***/XXXXXXX", ValueError, "counting from 1, row 2, column 6"),
        ("shot.png", FileNotFoundError, "shot.png"),
        (ROOT / "shot.png", FileNotFoundError, "shot.png"),
        (PICTURE.read_bytes()[:300], ValueError, "damaged"),
        (np.zeros((50, 50, 3), np.uint8), ValueError, "found no Drop7 board"),
        (np.zeros((0, 50, 3), np.uint8), ValueError, ""),
        (np.full((7, 7), 8), ValueError, "the game is over"),
        (drop7.Game(), TypeError, "a Game has its own disc"),
    ],
    ids=range(8),
)
def test_solve_names_what_is_no_board(board, error, message):
    with pytest.raises(error, match=message or None):
        drop7.solve(board, 4, depth=1)


def test_evaluate_names_the_wrong_position_and_the_wrong_length():
    with pytest.raises(ValueError, match="position 2: a disc is"):
        drop7.evaluate([ARRAY] * 3, [1, 2, 0])
    with pytest.raises(ValueError, match=r"discs must be one number or have the shape \(3,\)"):
        drop7.evaluate([ARRAY] * 3, [1, 2])
    with pytest.raises(ValueError, match="at most 20,000,000"):
        drop7.evaluate(np.broadcast_to(ARRAY, (10**10, 7, 7)), 1)


@pytest.mark.parametrize(
    "call",
    [
        lambda: drop7.solve(ARRAY, 4, objective="points", depth=9, exact=True),
        lambda: drop7.evaluate([ARRAY] * 100, 4, objective="points", depth=9, exact=True),
        lambda: drop7.evaluate([ARRAY] * 100, 4, time=600),
        lambda: drop7.arena(lambda game: game.open_columns[0], 4, time=600),
    ],
)
def test_another_thread_runs_meanwhile_and_its_ctrl_c_ends_the_work(call):
    # A process that a shell starts in the background ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return
    pytest.fail("the work goes on")


@pytest.fixture
def worker():
    """Starts a worker on loopback, and gives its address."""
    children = []

    def start():
        line = [PROGRAM, "worker", "--listen=127.0.0.1:0", "--name=attic", "--threads=1", "--log-json"]
        children.append(subprocess.Popen(line, stderr=subprocess.PIPE, text=True))
        return next(json.loads(log)["address"] for log in children[-1].stderr if "listening" in log)

    yield start
    for child in children:
        child.terminate()
        child.communicate()


@pytest.mark.parametrize("is_paired", [False, True])
def test_workers_alone_give_the_same_digits(worker, is_paired):
    if is_paired:
        subprocess.run([PROGRAM, "pair"], check=True, capture_output=True)
    remote = {"workers": [worker()], "threads": 0}
    positions = positions_of_games(200)
    assert_array_equal(drop7.evaluate(*positions, depth=1, **remote), drop7.evaluate(*positions, depth=1))
    search = {"objective": "average", "depth": 4, "budget": 2**20}
    advice = drop7.solve(BOARD, 4, **search, **remote)
    assert_array_equal(advice.values, drop7.solve(BOARD, 4, **search).values)
    assert any(name.startswith("attic") and tasks for name, tasks in advice.workers.items())


def test_a_worker_that_is_not_there_is_named():
    with (
        pytest.warns(RuntimeWarning, match=r"127.0.0.1:1 \(unreachable\)") as caught,
        pytest.raises(ConnectionError),
    ):
        drop7.evaluate([ARRAY], 4, depth=1, workers=":1", threads=0)
    assert caught[0].filename == __file__


def test_a_forked_process_advises_after_its_parent_has(worker):
    script = f"""
import multiprocessing, drop7
def best(_):
    return drop7.solve({BOARD!r}, 4, objective="average", depth=4, budget=2**20, workers={worker()!r}, threads=0).best_column
first = best(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(best, range(2)) == [first] * 2
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)
