import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import drop7

NAMES = ["drop7/Hardcore-v0", "drop7/Normal-v0"]


@pytest.mark.parametrize("name", NAMES)
def test_it_passes_gymnasiums_checks(name):
    check_env(gymnasium.make(name, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("name", NAMES)
def test_an_episode_is_the_game_of_its_seed(name):
    env = gymnasium.make(name, opening="scattered")
    game = drop7.Game(env.spec.kwargs["mode"], 4, opening="scattered")
    seen, info = env.reset(seed=4)
    while not game.over:
        assert (seen["disc"], seen["drops_left"], seen["level"]) == (
            game.disc,
            game.drops_left,
            min(game.level, 26),
        )
        assert list(np.flatnonzero(info["action_mask"])) == game.open_columns
        column = drop7.solve(**seen, mode=game.mode, depth=1, risk=False).best_column
        seen, reward, terminated, truncated, info = env.step(column)
        assert (reward, terminated, truncated) == (game.drop(column), game.over, False)
        assert seen in env.observation_space and (seen["board"] == game.board).all()
    assert (info["score"], info["forfeit"]) == (game.score, False) and game.moves > 50


def test_a_drop_in_a_full_column_forfeits_the_game():
    env = gymnasium.make("drop7/Normal-v0", gray_chance=1)
    env.reset(seed=1)
    assert not any(env.step(0)[2] for _ in range(6))
    assert env.unwrapped.action_masks().tolist() == [False] + [True] * 6
    _, reward, terminated, _, info = env.step(0)
    assert (reward, terminated, info["forfeit"]) == (0, True, True)


def held(info):
    """An info with only the entries that its masks mark."""
    names = [name for name in info if not name.startswith("_")]
    return {
        name: held(info[name]) if name == "final_info" else list(info[name][info[f"_{name}"]])
        for name in names
    }


@pytest.mark.parametrize("autoreset_mode", AutoresetMode)
@pytest.mark.parametrize(("name", "most_steps"), [(NAMES[0], 22), (NAMES[1], 20_000)])
def test_the_native_vector_gives_what_gymnasiums_own_does(name, most_steps, autoreset_mode):
    shared = {"num_envs": 20, "max_episode_steps": most_steps}
    native = gymnasium.make_vec(name, autoreset_mode=autoreset_mode, **shared)
    plain = gymnasium.make_vec(
        name, vectorization_mode="sync", vector_kwargs={"autoreset_mode": autoreset_mode}, **shared
    )
    assert type(native).__module__ == "drop7.envs" and native.observation_space == plain.observation_space
    assert data_equivalence(native.reset(seed=5), plain.reset(seed=5), exact=True)
    native.action_space.seed(1)
    ends = 0
    for _ in range(150):
        actions = native.action_space.sample()
        (*own, own_info), (*other, other_info) = native.step(actions), plain.step(actions)
        assert data_equivalence(tuple(own), tuple(other), exact=True)
        np.testing.assert_equal(held(own_info), held(other_info))
        ended = own[2] | own[3]
        ends += ended.sum()
        if autoreset_mode is AutoresetMode.DISABLED and ended.any():
            restarted = [envs.reset(options={"reset_mask": ended})[0] for envs in (native, plain)]
            assert data_equivalence(*restarted, exact=True)
    assert ends > 40


def test_gymnasiums_statistics_count_the_score():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(NAMES[0], num_envs=8))
    _, info = envs.reset(seed=1)
    while "episode" not in info:
        *_, info = envs.step(envs.action_space.sample(mask=tuple(info["action_mask"])))
    assert (info["episode"]["r"] == info["score"])[info["_episode"]].all() and not info["forfeit"].any()


def test_unseeded_environments_differ():
    discs = [gymnasium.make_vec(NAMES[0], num_envs=100).reset()[0]["disc"] for _ in range(2)]
    assert len(set(discs[0])) > 1 and (discs[0] != discs[1]).any()
    assert len({gymnasium.make(NAMES[0]).reset()[0]["disc"] for _ in range(30)}) > 1


def test_afterstates_come_for_every_column_and_change_no_game():
    asked, left_alone = (gymnasium.make_vec(NAMES[1], num_envs=50) for _ in range(2))
    for envs in (asked, left_alone):
        envs.reset(seed=1)
    for step in range(60):
        after, actions = asked.afterstates(), np.full(50, step % 7)
        assert after.boards.shape == (50, 7, 7, 7) and (after.open == asked.action_masks()).all()
        stepped = asked.step(actions)
        assert data_equivalence(stepped, left_alone.step(actions), exact=True)
        if step == 0:
            assert (stepped[0]["board"] == after.boards[:, 0]).all()
    env = gymnasium.make(NAMES[0])
    env.reset()
    assert env.unwrapped.afterstates().boards.shape == (7, 7, 7)


def test_a_finished_game_has_nothing_to_come():
    env = gymnasium.make(NAMES[0])
    env.reset(seed=1)
    while not env.step(env.unwrapped.action_masks().argmax())[2]:
        pass
    after = env.unwrapped.afterstates()
    assert after.over.all() and not after.points.any() and after.open.any()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_future_and_goes_on_by_itself(clone):
    single = gymnasium.make(NAMES[1], gray_chance=0.2)
    vector = gymnasium.make_vec(NAMES[0], num_envs=50, opening="scattered")
    for env in (single, vector):
        env.reset(seed=1)
        env.action_space.seed(1)
        for _ in range(25):
            env.step(env.action_space.sample())
        other = clone(env)
        actions = [env.action_space.sample() for _ in range(40)]
        assert data_equivalence(list(map(other.step, actions)), list(map(env.step, actions)), exact=True)


def test_pickles_of_format_1_go_on_as_their_seeds_do():
    single, vector = pickle.loads(Path(__file__).with_name("envs-1.pickle").read_bytes())
    game = drop7.Game("normal", 1)
    for column in range(7):
        game.drop(column)
    assert (single.step(6)[0]["board"] == game.board).all()
    assert (vector.step([6, 6])[0]["board"][0] == game.board).all()


def test_frames_show_each_disc_in_its_cell():
    envs = gymnasium.make_vec(NAMES[1], num_envs=40, render_mode="rgb_array")
    envs.reset(seed=1)
    for step in range(20):
        seen, *_ = envs.step(np.full(40, step % 7))
    looks = {}
    for board, frame in zip(seen["board"], envs.render(), strict=True):
        assert (frame.shape, frame.dtype) == ((272, 224, 3), np.uint8)
        for (row, column), digit in np.ndenumerate(board):
            assert (
                looks.setdefault(frame[32 + 32 * row :][:32, 32 * column :][:, :32].tobytes(), digit) == digit
            )
    assert sorted(looks.values()) == list(range(10))


def test_wrong_actions_are_refused_and_move_no_game():
    envs = gymnasium.make_vec(NAMES[0], num_envs=3)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0, 0])
    envs.reset(seed=1)
    for actions, error in [
        ([0, 1], ValueError),
        ([0, 1, 7], ValueError),
        ([0, 1, -1], ValueError),
        ([0.0] * 3, TypeError),
    ]:
        with pytest.raises(error):
            envs.step(actions)
    assert (envs.step(np.array([0, 9, 1, 9, 2], np.uint8)[::2])[0]["drops_left"] == 4).all()
    with pytest.raises(TypeError, match="float"):
        gymnasium.make_vec(NAMES[0], max_episode_steps=1e3)
    with pytest.raises(ValueError, match="num_envs"):
        gymnasium.make_vec(NAMES[0], num_envs=0)
