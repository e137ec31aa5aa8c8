"""Ratings, against chances that are known, and in a round robin."""

import itertools
import json

import numpy as np
import pytest

import gin_sim
from gin_sim.simulator.stats import ratings

TRUE = np.array([150.0, 50, -40, -160])
GROUPS = 64


def round_robin(true, seats, games, seed):
    seated = np.array(list(itertools.combinations(range(len(true)), seats)))
    strengths = 10 ** (true[seated] / 400)
    chances = strengths / strengths.sum(axis=1, keepdims=True)
    wins = np.random.default_rng(seed).multinomial(games, chances, (GROUPS, len(seated)))
    return seated, wins.transpose(1, 2, 0), np.full(GROUPS, games)


@pytest.mark.parametrize("seats", [2, 3])
def test_intervals_cover_the_true_ratings(seats):
    fits = [ratings.fit(*round_robin(TRUE, seats, 8, seed)).estimate for seed in range(200)]
    assert all(abs(fit.value.mean()) < 1e-6 for fit in fits)
    assert 0.925 < np.mean([(low <= TRUE) & (high >= TRUE) for _, low, high in fits]) < 0.975


def test_ten_wins_to_one_is_four_hundred_points():
    wins = np.tile([[[10_000], [1_000]]], GROUPS)
    fitted = ratings.fit(np.array([[0, 1]]), wins, np.full(GROUPS, 11_000))
    assert fitted.estimate.value == pytest.approx([200, -200], abs=0.01)


@pytest.mark.parametrize("hopeless", [1, 2])
@pytest.mark.parametrize("games", [100, 10**8])
def test_those_who_never_beat_the_rest_leave_their_gaps_alone(hopeless, games):
    true = np.concatenate([TRUE, [-9_000] * hopeless])
    seated, wins, blocks = round_robin(true, 2, games, seed=1)
    fitted = ratings.fit(seated, wins, blocks)
    value, margin = fitted.estimate.value, fitted.estimate.margin
    assert list(ratings.cut_off(seated, wins.sum(axis=-1))) == [False] * 4 + [True] * hopeless
    assert value[:4] - value[:4].mean() == pytest.approx(TRUE, abs=100 / games**0.5)
    assert value[4:].max() < value[3] - 1000
    assert margin[:4].max() < 10 < 400 < margin[4:].min()


def test_a_round_robin_rates_an_entrant_with_no_wins():
    results = gin_sim.compare(["random", "simple:limit=5", "simple"], games=600, seed=1)
    best, second, last = results.summary["players"]
    assert (last["name"], last["win_rate"]) == ("random", 0)
    ratio = 10 ** ((best["rating"] - second["rating"]) / 400)
    assert ratio == pytest.approx(best["win_rate"] / second["win_rate"], rel=0.01)
    assert last["rating_low"] < last["rating"] < last["rating_high"] < second["rating_low"]
    assert results.summary["rating_misfit"] is None
    assert "Every game between the rest and random" in " ".join(repr(results).split())
    json.dumps(results.summary, allow_nan=False)


def test_it_says_when_the_third_player_matters_too_much_for_ratings():
    """One who waits for gin is punished only where somebody knocks."""
    entrants = [f"simple:limit={limit}" for limit in (0, 2, 4, 9)]
    results = gin_sim.compare(entrants, games=3000, seed=1)
    misfit = results.summary["rating_misfit"]
    strength = {row["name"]: 10 ** (row["rating"] / 400) for row in results.summary["players"]}
    table = sum(strength[name] for name in [misfit["player"], *misfit["against"]])
    assert misfit["expected"] == pytest.approx(strength[misfit["player"]] / table)
    assert not misfit["low"] <= misfit["expected"] <= misfit["high"]
    assert "describes these results badly" in repr(results)


def test_against_a_field_there_are_no_ratings():
    summary = gin_sim.compare(["simple:limit=5", "simple"], "simple", games=30, seed=1).summary
    assert "rating" not in summary["players"][0]
