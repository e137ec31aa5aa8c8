"""A released built-in keeps its play. The figures are games, turns and points from its release.

1.1.0 had no `standard`, so its figures for that are from `club` with two players.
"""

import json
from pathlib import Path

import pytest

import gin_sim
from gin_sim.simulator.job.rulebook import PRESETS, preset
from gin_sim.simulator.plugins import catalogue

PINS = json.loads((Path(__file__).parents[1] / "data" / "built-in-play.json").read_text())


@pytest.mark.parametrize("name", catalogue.built_in_names())
def test_it_is_pinned_at_its_defaults_under_every_preset(name):
    assert set(PINS.get(name, ())) == set(PRESETS)


@pytest.mark.parametrize(
    ("spec", "rules"), [(spec, rules) for spec in PINS for rules in PINS[spec]]
)
def test_it_plays_the_games_that_it_was_released_with(spec, rules):
    games, turns, points = PINS[spec][rules]
    table = [spec] * preset(rules)["players"]
    hands = gin_sim.run(table, games=games, seed=2026, rules=rules).summary["hands"]
    assert (hands["turns"], hands["points"]) == (turns, points)
