import copy
import pickle
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

import drop7
from conftest import BOARD, FULL_FIRST_COLUMN, command, digits


def play_out(game):
    history = []
    while not game.over:
        columns = game.open_columns
        points = game.drop(columns[game.moves % len(columns)])
        history.append((points, digits(game.board), game.disc, game.drops_left, game.level, game.score))
    return history


def after_some_moves(game):
    for column in (3, 1, 4, 1, 5, 2, 6):
        game.drop(column)
    return game


@pytest.mark.parametrize("mode", ["hardcore", "normal", "sequence"])
@pytest.mark.parametrize("opening", ["grays", "scattered"])
def test_a_seed_deals_the_game_that_the_arena_plays(mode, opening):
    game = drop7.Game(mode=mode, seed=11, opening=opening)
    flags = [f"--mode={mode}", f"--opening={opening}", "--seed=11", "--games=1", "--random", "--trace=-"]
    for move in command("arena", *flags):
        seen = (digits(game.board), str(game.disc), game.drops_left, game.level)
        assert seen == (move["board"], move["disc"].replace("gray", "8"), move["drops_left"], move["level"])
        assert game.drop(move["column"] - 1) == move["points"]
    assert (game.over, game.score, game.disc, game.open_columns) == (True, move["score"], 0, [])
    assert game.level == move["level"] and game.board.dtype == np.uint8


def test_sequence_with_no_seed_is_the_apps_game():
    game = drop7.Game("sequence")
    (plan,) = command("plan", "--best", "--json")
    for column in plan["columns"]:
        game.drop(int(column) - 1)
    assert (game.over, game.score, game.seed) == (True, plan["score"], None)


def test_a_game_with_no_seed_tells_the_one_that_it_drew():
    game = drop7.Game()
    assert game.seed != drop7.Game().seed
    assert play_out(drop7.Game(seed=game.seed)) == play_out(game)


@pytest.mark.parametrize(
    "clone", [drop7.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
@pytest.mark.parametrize(
    "start",
    [
        lambda: drop7.Game("normal", 2**64 - 1, gray_chance=0.125, opening="scattered"),
        lambda: drop7.Game("sequence"),
        lambda: drop7.Game.from_position(BOARD, "gray", 7, 3, mode="normal", seed=2),
        lambda: after_some_moves(drop7.Game(seed=1)).copy(seed=9),
    ],
)
def test_a_copy_has_the_same_future_and_goes_on_by_itself(start, clone):
    game = after_some_moves(start())
    assert play_out(clone(game)) == play_out(game) != []
    assert clone(game).over


def test_a_pickle_of_format_1_opens():
    games = pickle.loads(Path(__file__).with_name("games-1.pickle").read_bytes())
    assert [(game.mode, game.moves, game.score, game.disc) for game in games] == [
        ("normal", 7, 81, 1),
        ("sequence", 7, 21, 8),
        ("hardcore", 8, 17028, 6),
    ]


def test_a_later_or_damaged_pickle_is_refused():
    saved = pickle.dumps(after_some_moves(drop7.Game(seed=1)))
    with pytest.raises(ValueError, match="version 2.*update drop7"):
        pickle.loads(saved.replace(b'"version":1', b'"version":2'))
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(saved.replace(b"[4,", b"[9,"))


def test_a_copy_with_a_seed_keeps_only_what_the_player_sees():
    games = [drop7.Game.from_position(BOARD, 4, 2, seed=seed) for seed in (1, 2)]
    assert play_out(games[0].copy()) != play_out(games[1].copy())
    assert play_out(games[0].copy(seed=5)) == play_out(games[1].copy(seed=5))
    game = after_some_moves(drop7.Game(seed=1))
    assert str(game.copy(seed=5)) == str(game)


def test_a_copy_with_the_games_own_seed_has_another_future():
    game = drop7.Game(seed=1)
    assert play_out(game.copy(1))[:10] != play_out(game.copy())[:10]
    assert game.copy(1).seed is None


def test_a_preview_is_the_mean_of_what_really_happens():
    game = drop7.Game.from_position("..55.../.1*266./*XXX***/XXXXXXX", 3, 2)
    preview = game.preview(0)
    futures = [game.copy(seed) for seed in range(4000)]
    points = np.array([future.drop(0) for future in futures])
    assert points.std() > 0 and abs(points.mean() - preview.points) < 4 * points.std() / len(points) ** 0.5
    is_open = preview.board == drop7.UNKNOWN
    fits = [
        np.where(is_open, (own.board > 0) & (own.board < 8), own.board == preview.board).all()
        for own in futures
    ]
    assert is_open.any() and abs(np.mean(fits) - preview.chance) < 0.04


def test_a_preview_tells_which_drop_loses():
    game = drop7.Game.from_position("X....../" * 5 + "XXXXXXX", 2, drops_left=1)
    assert [game.preview(column).risk for column in (0, 4)] == [1, 0]


def test_a_drop_that_cannot_be_made_changes_nothing():
    game = drop7.Game.from_position(FULL_FIRST_COLUMN, 2)
    before = str(game)
    for column, message in [(0, "column 0 is full"), (7, "from 0 to 6, not 7"), (-1, "not -1")]:
        for call in (game.drop, game.preview):
            with pytest.raises(ValueError, match=message):
                call(column)
    with pytest.raises(TypeError):
        game.drop(2.0)
    game.board[:] = 0
    assert str(game) == before
    play_out(game)
    for call in (game.drop, game.preview, game.afterstates):
        with pytest.raises(ValueError, match="the game is over"):
            call(3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"mode": "zen"}, "the modes are"),
        ({"seed": -1}, "a seed is from 0"),
        ({"seed": 2**64}, "a seed is from 0"),
        ({"gray_chance": 0.2}, "Hardcore deals no grays"),
        ({"mode": "normal", "gray_chance": float("nan")}, "from 0 to 1"),
        ({"opening": "empty"}, "the openings are"),
    ],
)
def test_a_game_that_does_not_exist_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        drop7.Game(**arguments)


def test_it_draws_itself_with_columns_from_0():
    game = drop7.Game.from_position(BOARD, 4, 2)
    assert "  . 1 * 2 6 6 .\n" in str(game) and "0 1 2 3 4 5 6" in repr(game)
    assert (drop7.Game.from_position(str(game), 4).board == game.board).all()
    texts = [node.text for node in ET.fromstring(game._repr_svg_()).findall("{*}text")]
    assert "".join(texts[1:]) == "551266" + "4" + "0123456"
