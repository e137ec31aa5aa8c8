"""A released built-in keeps its play. The figures are games, turns and points from its release."""

import json
from pathlib import Path

import pytest

import gin_sim

PINS = json.loads((Path(__file__).parents[1] / "data" / "built-in-play.json").read_text())


@pytest.mark.parametrize(
    ("spec", "rules"), [(spec, rules) for spec in PINS for rules in PINS[spec]]
)
def test_it_plays_the_games_that_it_was_released_with(spec, rules):
    games, turns, points = PINS[spec][rules]
    table = [spec] * (2 if rules == "eaai" else 3)
    hands = gin_sim.run(table, games=games, seed=2026, rules=rules).summary["hands"]
    assert (hands["turns"], hands["points"]) == (turns, points)
