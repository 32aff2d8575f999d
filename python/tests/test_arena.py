import numpy as np
import pytest

import drop7
from conftest import command


def advised(game):
    return drop7.solve(game, depth=1, risk=False).best_column


@pytest.mark.parametrize("mode", ["hardcore", "normal"])
def test_it_gives_the_commands_figures_on_its_seeds(mode):
    (report,) = command("arena", "--games=5", "--seed=7", "--depth=1", "--luck", "--json", f"--mode={mode}")
    result = drop7.arena(advised, 5, seed=7, mode=mode)
    for scores in (result, result.adviser):
        assert scores.scores.tolist() == report["scores"]
        assert (scores.mean, scores.std_error) == (report["mean"], report["std_error"])
        assert scores.luck_adjusted == drop7.Estimate(**report["luck_adjusted"])
    assert result.difference == drop7.Estimate(0, 0)
    assert str(result).count(str(result.luck_adjusted)) == 2


def test_a_policy_sees_the_real_position_and_another_future():
    real, agreements = drop7.Game(seed=3), []

    def policy(game):
        assert str(game) == str(real) and game.moves == real.moves
        column = advised(game)
        game.drop(column)
        real.drop(column)
        agreements.append(game.disc == real.disc)
        return np.int64(column)

    result = drop7.arena(policy, 1, seed=3)
    assert (result.mean, result.luck_adjusted) == (real.score, None)
    assert np.isnan(result.std_error) and "± ?" in str(result)
    assert len(agreements) > 30 and np.mean(agreements) < 0.4


@pytest.mark.parametrize(
    ("policy", "error", "message"),
    [
        (lambda game: 0, ValueError, "seed 1, the policy returned 0: column 0 is full"),
        (lambda game: 7, ValueError, "from 0 to 6"),
        (lambda game: None, TypeError, "returned None, which is no column"),
        (lambda game: 1 // 0, ZeroDivisionError, "division"),
        ("random", TypeError, "must be a function"),
    ],
)
def test_a_policys_fault_is_raised(policy, error, message):
    with pytest.raises(error, match=message):
        drop7.arena(policy, 3, mode="normal")


@pytest.mark.parametrize("games", [0, -1, 1_000_001])
def test_the_games_are_limited(games):
    with pytest.raises(ValueError, match="from 1 to 1,000,000"):
        drop7.arena(advised, games)
