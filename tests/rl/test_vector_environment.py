"""The vector environment, step for step against Gymnasium's own loop over single environments."""

import copy
import itertools
import pickle
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import gin_sim
from gin_sim import BadInput

gymnasium = pytest.importorskip("gymnasium")

NAME = "gin_sim.rl:GinRummy-v0"
MODES = ["NextStep", "SameStep", "Disabled"]
every_mode = pytest.mark.parametrize("mode", MODES)


def ours(games, mode="NextStep", **how):
    return gymnasium.make_vec(NAME, games, "vector_entry_point", autoreset_mode=mode, **how)


def theirs(games, mode="NextStep", **how):
    return gymnasium.make_vec(NAME, games, "sync", {"autoreset_mode": mode}, **how)


def assert_same(first, second):
    """In their types too."""
    assert type(first) is type(second)
    if isinstance(first, dict):
        assert first.keys() == second.keys()
        assert_same(list(first.values()), [second[key] for key in first])
    elif isinstance(first, np.ndarray) and first.dtype != object:
        assert (first.dtype, first.shape) == (second.dtype, second.shape)
        assert (first == second).all()
    elif first is not None:
        for pair in zip(first, second, strict=True):
            assert_same(*pair)


def arrays_in(result):
    if isinstance(result, np.ndarray) and result.dtype != object:
        return [result]
    parts = result.values() if isinstance(result, dict) else result
    return [array for part in parts if part is not None for array in arrays_in(part)]


def random_actions(masks, chance, illegal_share=0.0):
    may_be_illegal = chance.random((len(masks), 1)) < illegal_share
    return np.argmax(chance.random(masks.shape) * (masks | may_be_illegal), axis=1)


def play_on(batch, steps=60):
    chance = np.random.default_rng(2)
    return [batch.step(random_actions(batch.action_masks(), chance)) for _ in range(steps)]


@every_mode
@pytest.mark.parametrize(
    "how",
    [
        {"rule": {"target": 1}, "max_episode_steps": -1, "disable_env_checker": True},
        {"rule": {"target": 1}, "max_episode_steps": 1},
        {
            "reward": "points",
            "rules": "club",
            "rule": {"target": 30},
            "against": ["simple", "eaai"],
        },
        {"reward": "hands", "rule": {"target": 60}, "against": "eaai", "max_episode_steps": 25},
    ],
)
def test_every_step_and_reset_is_that_of_the_sync_mode(mode, how):
    games, chance = 40, np.random.default_rng(1)
    reference = theirs(games, mode, **how)
    batches = [ours(games, mode, workers=workers, **how) for workers in (1, 3)]
    assert batches[0].metadata["autoreset_mode"] is reference.metadata["autoreset_mode"]

    def everywhere(method, *arguments, **keywords):
        wanted = getattr(reference, method)(*arguments, **copy.deepcopy(keywords))
        for batch in batches:
            result = getattr(batch, method)(*arguments, **keywords)
            assert_same(result, wanted)
            for array in arrays_in(result):  # which are the caller's to spoil
                array[...] = 1
            assert_same(batch.action_masks(), np.array(reference.call("action_masks")))
        return wanted

    def some_seeds():
        return [int(seed) if seed % 2 else None for seed in chance.integers(1000, size=games)]

    everywhere("reset", seed=7)
    rewards, forfeits, truncations = set(), 0, 0
    for number in range(1, 121):
        actions = random_actions(batches[0].action_masks(), chance, illegal_share=0.02)
        _, paid, terminated, truncated, infos = everywhere("step", actions)
        rewards |= set(paid)
        forfeits += "illegal_action" in infos.get("final_info", infos)
        truncations += truncated.sum()
        if number % 20 == 0:
            seeds = (None, 50, some_seeds())[number % 3]
            everywhere("reset", seed=seeds, options={"reset_mask": chance.random(games) < 0.3})
        if mode == "Disabled" and (terminated | truncated).any():
            everywhere("reset", options={"reset_mask": terminated | truncated})
    assert forfeits and len(rewards) > (10 if "reward" in how else 2)
    assert (truncations > 0) == (how.get("max_episode_steps", -1) > 0)
    everywhere("reset")
    everywhere("reset", seed=some_seeds(), options={"unknown": 1})


def test_a_game_that_has_ended_ignores_even_an_action_that_is_none():
    results = []
    for batch in ours(2, max_episode_steps=1), theirs(2, max_episode_steps=1):
        seen, _ = batch.reset(seed=1)
        batch.step(seen["action_mask"].argmax(axis=1))
        results.append(batch.step(np.array([-1, 99])))
    assert_same(*results)


def test_gymnasiums_statistics_of_episodes_are_the_same():
    def statistics(batch):
        batch = gymnasium.wrappers.vector.RecordEpisodeStatistics(batch)
        seen, _ = batch.reset(seed=1)
        for _ in range(100):
            seen = batch.step(seen["action_mask"].argmax(axis=1))[0]
        return list(batch.return_queue), list(batch.length_queue)

    how = {"reward": "hands", "max_episode_steps": 30}
    returns, lengths = statistics(ours(8, **how))
    assert any(returns) and (returns, lengths) == statistics(theirs(8, **how))


@every_mode
def test_no_two_arrays_that_it_returns_share_memory(mode):
    batch = ours(8, mode, max_episode_steps=1)
    arrays = arrays_in([batch.reset(seed=1), batch.step(np.zeros(8, int)), batch.action_masks()])
    assert not any(np.shares_memory(*pair) for pair in itertools.combinations(arrays, 2))


def test_only_games_that_never_had_a_seed_take_one_from_np_random():
    def first_deals(generator=None, seed=None):
        batch = ours(4)
        if generator:
            batch.reset(seed=9)
            batch.np_random = np.random.default_rng(generator)
        return batch.reset(seed=seed)[0]["observation"].tobytes()

    assert first_deals() != first_deals()
    assert first_deals(generator=1) == first_deals(generator=1) != first_deals(generator=2)
    assert first_deals(seed=[None, 1, None, 2]) == first_deals(seed=[None, 1, None, 2])


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))]
)
def test_a_copy_plays_on_alike_and_apart(duplicate):
    batch = ours(40, against="eaai", workers=2, max_episode_steps=20)
    duplicate(batch).reset()
    batch.reset(seed=1)
    play_on(batch, 20)
    twin = duplicate(batch)
    assert_same([play_on(twin), twin.reset()], [play_on(batch), batch.reset()])


@pytest.mark.slow
def test_a_pickle_plays_on_in_another_process(write):
    write("mine.py", "def knock(view): return view.deadwood < 6")
    batch = ours(8, against=["eaai", "mine.py"], workers=2)
    batch.reset(seed=1)
    play_on(batch, 5)
    Path("batch.pickle").write_bytes(pickle.dumps(batch))
    script = (
        "import pickle; batch = pickle.load(open('batch.pickle', 'rb'));"
        "steps = [batch.step(batch.action_masks().argmax(axis=1)) for _ in range(50)];"
        "open('steps.pickle', 'wb').write(pickle.dumps(steps))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    steps = [batch.step(batch.action_masks().argmax(axis=1)) for _ in range(50)]
    assert_same(pickle.loads(Path("steps.pickle").read_bytes()), steps)


def test_a_pickle_of_another_release_is_refused(monkeypatch):
    pickled = pickle.dumps(ours(2))
    monkeypatch.setattr("gin_sim.rl.batch.BEHAVIOUR", -1)
    with pytest.raises(BadInput, match="another release"):
        pickle.loads(pickled)


def test_close_ends_its_threads():
    before = set(threading.enumerate())
    batch = ours(64, workers=3)
    batch.reset(seed=1)
    started = set(threading.enumerate()) - before
    batch.close()
    for thread in started:
        thread.join(30)
    assert len(started) == 2 and not any(thread.is_alive() for thread in started)


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"games": 10**6}, "from 1 to 65,536"),
        ({"reward": "win"}, "Did you mean 'wins'"),
        ({"mode": "same"}, "NextStep, SameStep, Disabled"),
        ({"max_episode_steps": 0}, "max_episode_steps must be"),
        ({"render_mode": "ansi"}, "not drawn"),
    ],
)
def test_it_refuses_settings_that_it_cannot_take(how, cause):
    with pytest.raises(BadInput, match=cause):
        ours(**{"games": 2} | how)


def test_it_refuses_what_it_cannot_take_and_plays_on():
    batch = ours(2, "Disabled", render_mode=None, max_episode_steps=1)
    with pytest.raises(BadInput, match="without a reset_mask first"):
        batch.reset(options={"reset_mask": np.array([True, False])})
    batch.reset(seed=1)
    for actions, cause in ([1], "shape"), ([[1, 2]], "shape"), ([1.0, 2], "float"), ([0, -1], "-1"):
        with pytest.raises(BadInput, match=cause):
            batch.step(actions)
    for mask in [True], [1, 0]:
        with pytest.raises(BadInput, match="2 booleans"):
            batch.reset(options={"reset_mask": np.array(mask)})
    for seed, cause in ([1], "list of 2"), (2**63 - 1, "seed must be"), ([1, -1], "seed must be"):
        with pytest.raises(BadInput, match=cause):
            batch.reset(seed=seed)
    actions = batch.action_masks().argmax(axis=1)
    assert not batch.step(actions)[2].any()
    with pytest.raises(BadInput, match="autoreset is disabled"):
        batch.step(actions)


def test_the_fault_of_an_opponent_is_told_from_any_thread(write):
    write("bad.py", "def discard(view):\n    return 99\n")
    with pytest.raises(gin_sim.JobFailed, match=r"(?s)bad\.py.*discarded 99"):
        ours(100, against="bad.py", workers=2).reset(seed=1)
