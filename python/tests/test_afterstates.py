import numpy as np
import pytest

import drop7
from conftest import BOARD, FULL_FIRST_COLUMN, positions_of_games


@pytest.mark.parametrize("mode", ["hardcore", "normal"])
def test_a_drop_that_opens_no_gray_leaves_what_the_game_does(mode):
    positions = positions_of_games(400, mode)
    after = drop7.afterstates(*positions, mode=mode, seed=1)
    compared = 0
    for at, position in enumerate(zip(*positions, strict=True)):
        game = drop7.Game.from_position(*position, mode=mode)
        assert list(np.flatnonzero(after.open[at])) == game.open_columns
        for column in game.open_columns:
            if game.preview(column).opened == 0:
                own = game.copy()
                assert (own.drop(column), own.over) == (after.points[at, column], after.over[at, column])
                assert (own.board == after.boards[at, column]).all()
                assert own.over or (own.drops_left, own.level) == (after.drops_left[at], after.level[at])
                compared += 1
    assert compared > 1500


def test_the_samples_have_the_previews_mean():
    game = drop7.Game.from_position(BOARD, 3, 1)
    points = drop7.afterstates(np.repeat([game.board], 20_000, axis=0), 3, 1, seed=1).points
    expected = [game.preview(column).points for column in range(7)]
    assert points.std(axis=0).max() > 0
    assert (abs(points.mean(axis=0) - expected) <= 4 * points.std(axis=0) / len(points) ** 0.5 + 0.5).all()


def test_a_games_own_seed_tells_nothing_of_what_it_hides():
    matches = 0
    for seed in range(700):
        # The 2 opens the gray under it, and nothing else.
        game = drop7.Game.from_position("XXX*XXX", 2, seed=seed)
        guess = game.afterstates(seed).boards[3, 6, 3]
        game.drop(3)
        matches += guess == game.board[6, 3]
    # A 1 or a 7 bursts, so two draws agree in 9 cases of 49.
    assert 90 < matches < 170


def test_full_columns_and_full_boards_are_closed():
    boards = [drop7.Game.from_position(FULL_FIRST_COLUMN, 2).board, np.full((7, 7), 8), np.zeros((7, 7), int)]
    after = drop7.afterstates(boards, 1)
    assert after.open.sum(axis=1).tolist() == [6, 0, 7]
    assert (after.over == ~after.open).all() and (after.points[2] == 70_007).all()
    assert drop7.afterstates(np.zeros((0, 7, 7), int), 1).boards.shape == (0, 7, 7, 7)
