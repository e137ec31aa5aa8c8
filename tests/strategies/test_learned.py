"""`master` and `champion`: their arithmetic, their weights and their strength."""

import random
from pathlib import Path

import numpy as np
import pytest

import gin_sim
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.records import blank
from gin_sim.simulator.job.rulebook import PRESETS, preset
from gin_sim.simulator.network import layers
from gin_sim.simulator.network.weights import as_bytes, read_weights
from gin_sim.simulator.plugins import catalogue

MASTERS = catalogue.BUILT_INS / "master.weights"
NEVER_TRAINED_ON = [
    {"gin_bonus": 40, "undercut_bonus": 15, "knock_limit": 5, "target": 150},
    {"preset": "oklahoma", "players": 2, "ace_upcard": "one", "target": 60},
]


@compiled
def _value(weights, features, head):
    return layers.value(weights[0], head, layers.first_sums(weights[0], features))


def value_by_hand(weights, rows, head):
    """In numbers that cannot overflow."""
    tables = {name: weights[name][0].astype(np.int64) for name in weights.dtype.names}
    sums = tables["first_bias"][0]
    for row in rows:
        sums = (sums + tables["first"][row]).clip(-(2**15), 2**15 - 1)
    active = sums.clip(0, layers.CEILING) ** 2 // 4096
    mine = slice(head * layers.UNITS, (head + 1) * layers.UNITS)
    levels = (tables["second"][mine] @ active // 512 + tables["second_bias"][mine]).clip(0)
    return levels @ tables["last"][mine] + tables["last_bias"][head] * 1024


@pytest.mark.parametrize("extreme", [0, layers.CEILING, -layers.CEILING])
def test_the_vectors_give_what_plain_integers_give(extreme):
    weights, chance, features = read_weights(MASTERS), random.Random(1), blank(layers.Features)
    if extreme:
        weights["first"], weights["second"], weights["last"] = 2**15 - 1, extreme, 2**15 - 1
    for count in range(layers.MOST_FEATURES + 1):
        rows, head = chance.choices(range(layers.ROWS), k=count), count % layers.HEADS
        features["count"], features["rows"][:count] = count, rows
        assert _value(weights, features, head) == value_by_hand(weights, rows, head)


def too_large(_):
    weights = read_weights(MASTERS)
    weights["second"][0, 0, 0] = layers.CEILING + 1
    return as_bytes(weights)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored[:-1], "damaged"),
        (lambda stored: stored + b"\0", "damaged"),
        (lambda stored: stored[:-9] + bytes([stored[-9] ^ 1]) + stored[-8:], "damaged"),
        (lambda stored: b"", "damaged"),
        (too_large, "damaged"),
        (lambda stored: stored.replace(b"format 1", b"format 2", 1), "Upgrade gin-sim"),
        (None, "beside their strategy file"),
    ],
)
def test_bad_weights_get_one_line(cli, write, change, cause):
    write("mine.py", "import gin_sim\ndraw, discard, knock = gin_sim.learned_player('w')")
    if change:
        Path("w").write_bytes(change(MASTERS.read_bytes()))
    assert cause in cli.refusal("run mine.py simple simple")


def test_master_is_under_a_megabyte():
    assert MASTERS.stat().st_size < 1_000_000


@pytest.mark.parametrize("name", ["master", "champion"])
def test_it_reads_the_scores(name):
    near_gin = {"cards": "3c 4c 5c 8d 9d Td 9h Th Jh 6s", "turn": 4}
    assert not gin_sim.ask(name, gin_sim.position(**near_gin))
    assert gin_sim.ask(name, gin_sim.position(**near_gin, scores="95,0,0"))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [*PRESETS, *NEVER_TRAINED_ON], ids=str)
def test_master_beats_expert(rules):
    players = preset(rules)["players"] if rules in list(PRESETS) else rules.get("players", 3)
    run = gin_sim.run(["master"] + ["expert"] * (players - 1), games=4500, rules=rules, seed=1)
    assert run.summary["players"][0]["low"] > 1 / players


@pytest.mark.slow
def test_champion_beats_expert_with_little_effort():
    run = gin_sim.run(["champion:samples=32", "expert"], games=800, rules="eaai", seed=1)
    assert run.summary["players"][0]["low"] > 0.5
