"""Jobs that start in mid-game."""

import pytest

import gin_sim

POSITION = {"scores": [20, 90, 60], "dealer": 1, "resting": 2, "boxes": [1, 4, 3], "rules": "club"}
FIGURES = ("win_rate", "low", "high", "net_points", "net_points_low")


def figures(row):
    return [row[key] for key in FIGURES]


def test_a_sweep_and_a_comparison_agree_with_odds():
    options = POSITION | {"games": 2000, "seed": 1}
    sweep = gin_sim.sweep("simple:limit=5..10..5", "simple", **options)
    compare = gin_sim.compare(["simple:limit=5", "simple:limit=10"], "simple", **options)
    ranked = {row["name"]: row for row in compare.summary["players"]}
    for point in sweep.summary["points"]:  # the second is a twin of both opponents
        odds = gin_sim.odds([point["name"], "simple", "simple"], **options).summary["players"][0]
        assert figures(point) == pytest.approx(figures(odds)) == figures(ranked[point["name"]])
        assert point["high"] < 0.2
    for results in (sweep, compare):
        assert "par" not in results.finding.lower().split()
        legends = [legend for chart in results.charts.values() for legend in chart.legends]
        assert not any("par," in text.get_text() for legend in legends for text in legend.texts)


def test_hands_won_so_far_earn_their_bonus():
    def odds(boxes):
        return gin_sim.odds(["simple"] * 3, games=50, seed=1, **POSITION | {"boxes": boxes})

    told, untold = odds([1, 4, 3]), odds(None)
    assert list(told.players["wins"]) == list(untold.players["wins"])
    gains = told.players["net_points"] - untold.players["net_points"]
    assert list(gains) == pytest.approx([25 * (3 * won - 8) for won in (1, 4, 3)])
    assert "--boxes" in repr(untold) and "--boxes" not in repr(told)
