"""Error bars that hold. benchmarks/coverage.py measures the same at length."""

import numpy as np
import pytest
from scipy import stats

import gin_sim
from benchmarks import coverage
from gin_sim.simulator.stats import intervals

TRUTH = 0.1513  # of simple:limit=5 against two simples, from 4,000,000 yardstick games


@pytest.mark.slow
@pytest.mark.parametrize("options", [{"games": 300}, {"games": 900}, {"precision": 3}])
def test_intervals_cover_the_truth(options):
    assert 0.9 <= coverage.covered("simple:limit=5", TRUTH, range(150), **options) <= 0.99


@pytest.mark.slow
def test_equal_entrants_seldom_have_a_winner():
    assert coverage.false_verdicts(range(60), games=60) <= 0.12


def test_only_twins_get_an_interval_of_no_width():
    found = gin_sim.compare(["random", "simple", "eaai"], "simple", games=300, seed=1).summary
    players = {player["name"]: player for player in found["players"]}
    assert players["simple"]["low"] == players["simple"]["high"] == 1 / 3
    assert players["random"]["win_rate"] == 0
    assert players["random"]["high"] >= stats.binomtest(0, 100).proportion_ci().high - 1e-9


def test_independent_games_get_the_textbook_intervals():
    wins, blocks = (np.arange(200) < 37).astype(float), np.ones(200, int)
    wilson = stats.binomtest(37, 200).proportion_ci(method="wilson")
    assert intervals.rate(wins, blocks)[1:] == pytest.approx(tuple(wilson), abs=0.001)

    gaps = np.random.default_rng(1).normal(0.02, 0.2, 200)
    student, difference = stats.ttest_1samp(gaps, 0), intervals.difference(gaps, blocks)
    assert difference[1:] == pytest.approx(tuple(student.confidence_interval()))
    assert intervals.p_values(difference, blocks) == pytest.approx(student.pvalue)


def test_holm_on_paper():
    adjusted = intervals.holm(np.array([0.04, 0.01, 0.6, 0.03]))
    assert adjusted == pytest.approx([0.09, 0.04, 0.6, 0.09])
