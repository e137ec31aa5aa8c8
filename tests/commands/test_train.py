"""`train`: that it learns, that a seed repeats, and the file that it writes."""

import shutil
from pathlib import Path

import pytest

import gin_sim
from gin_sim.simulator.job.manifest import derived_seed

SEEDED = {"seed": 1, "report": False}


def weights(results):
    return Path(results.summary["strategy"]).with_suffix(".weights").read_bytes()


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    out = tmp_path_factory.mktemp("learned") / "job"
    return gin_sim.train(
        "simple", "simple", 30_000, from_scratch=True, games=1500, out=out, **SEEDED
    )


@pytest.mark.slow
def test_random_weights_learn_to_beat_a_beginner(learned):
    found = learned.summary
    assert found["curve"][0]["high"] < found["curve"][-1]["low"]
    assert found["gain"]["verdict"] == "better" and found["after"]["low"] > 0.4
    assert learned.finding.startswith("The player that learned from scratch is better than simple")


def test_the_file_plays_elsewhere_as_it_was_measured(learned):
    for file in learned.folder.glob("learned.*"):
        shutil.copy(file, ".")
    deals = derived_seed(learned.seed, "fresh")
    run = gin_sim.run(["learned.py", "simple", "simple"], games=1500, seed=deals).summary
    for figure in ("win_rate", "net_points"):
        assert run["players"][0][figure] == pytest.approx(learned.summary["after"][figure])


@pytest.mark.slow
def test_the_weights_are_the_same_for_any_workers_and_follow_the_request():
    def trained(**options):
        return weights(gin_sim.train(hands=4500, games=3, **SEEDED | options))

    alone = trained(workers=1)
    assert trained(workers=3) == alone
    changes = {"seed": 2}, {"objective": "points"}, {"also": [("eaai", "marjj")]}
    assert len({alone, *(trained(**change) for change in changes)}) == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "objective", "hands"),
    [({}, "wins", 80_000), ({"preset": "club", "players": 2}, "points", 200_000)],
)
def test_master_learns_a_reply_to_a_beginner(rules, objective, hands):
    results = gin_sim.train(
        against="simple", hands=hands, games=4500, rules=rules, objective=objective, **SEEDED
    )
    assert results.summary["gain"]["verdict"] == "better"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("expert", "--against expert"),
        ("--against simple:limit=0..9", "range"),
        ("--hands 0", "--hands"),
        ("--cluster 127.0.0.1:1", "one machine"),
        ("--also clubb self", "club"),
        ("--also club mine.py", "--against mine.py"),
    ],
)
def test_bad_input(cli, write, line, cause):
    write("mine.py", "def knock(view): return True")
    assert cause in cli.refusal(f"train {line}")
    assert not Path("runs").exists()
