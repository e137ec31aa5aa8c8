"""Error bars that hold. benchmarks/coverage.py measures the same at length."""

import numpy as np
import pytest
from scipy import stats
from support.chances import fewest_misses, most_misses

import gin_sim
from benchmarks import coverage
from gin_sim.simulator.engine.sums import GROUPS
from gin_sim.simulator.stats import intervals, measures

TRUTH = 0.1513  # of simple:limit=5 against two simples, from 4,000,000 yardstick games
# Whole jobs are dear, so they can only tell 5% from 10%. Made-up sums tell it from 6%.
JOBS, TRIALS = 500, 20_000
EQUALS = """
    from gin_sim import random_below

    def knock(view, shift=0):
        for _ in range(shift):  # which only moves the random stream on
            random_below(view, 2)
        return random_below(view, 2) == 1
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("batch", "options"), [*enumerate([{"games": 300}, {"games": 900}, {"precision": 3}])], ids=str
)
def test_intervals_cover_the_truth(batch, options):
    seeds = range(batch * JOBS, (batch + 1) * JOBS)
    misses = round(JOBS * (1 - coverage.covered("simple:limit=5", TRUTH, seeds, **options)))
    assert fewest_misses(JOBS) <= misses <= most_misses(JOBS)


@pytest.mark.slow
def test_equal_entrants_seldom_have_a_winner(write):
    entrants = [f"{write('equal.py', EQUALS)}:shift={shift}" for shift in range(4)]
    # With much fewer games, so few groups differ that hardly any verdict could be given.
    options = {"games": 600, "rule": "target=1", "workers": 1}
    jobs = (gin_sim.compare(entrants, seed=seed, **options).summary for seed in range(JOBS))
    wrong = sum(any(pair["verdict"] != "unclear" for pair in job["pairs"]) for job in jobs)
    assert 0 < wrong <= most_misses(JOBS)


def grouped(blocks):
    """How many of so many blocks each group holds, if it has any."""
    return np.bincount(np.arange(blocks) % GROUPS)


def wins(chance, blocks, *shape):
    """Sums of win rates in blocks of three games, which half the time all go one way: 0.3 each."""
    alike = chance.binomial(blocks, 0.5, (*shape, len(blocks)))
    return chance.binomial(alike, 0.3) + chance.binomial(3 * (blocks - alike), 0.3) / 3


def a_rate(chance, blocks):
    return intervals.rate(wins(chance, blocks, TRIALS), blocks), 0.3


def a_difference(chance, blocks):
    gaps = wins(chance, blocks, TRIALS) - chance.binomial(blocks, 0.2, (TRIALS, len(blocks)))
    return intervals.difference(gaps, blocks), 0.1


def net_points(chance, blocks):
    noise = chance.normal(0, 40 * np.sqrt(blocks), (TRIALS, len(blocks)))
    return intervals.amount(
        300 * wins(chance, blocks, TRIALS) - 100 * blocks + noise, blocks, 600
    ), -10


def a_share_of_a_random_count(chance, blocks):
    wholes = chance.poisson(4 * blocks, (TRIALS, len(blocks)))
    return intervals.share(chance.binomial(wholes, 0.3), wholes, blocks), 0.3


def a_mean_over_a_random_count(chance, blocks):
    wholes = chance.poisson(4 * blocks, (TRIALS, len(blocks)))
    return intervals.ratio(chance.poisson(14 * wholes), wholes, blocks), 14


@pytest.mark.parametrize("blocks", [50, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "figure",
    [a_rate, a_difference, net_points, a_share_of_a_random_count, a_mean_over_a_random_count],
)
def test_one_interval_in_twenty_misses(figure, blocks):
    (_, low, high), truth = figure(np.random.default_rng(1), grouped(blocks))
    misses = TRIALS - np.count_nonzero((low <= truth) & (truth <= high))
    assert fewest_misses(TRIALS) <= misses <= most_misses(TRIALS)


@pytest.mark.slow
@pytest.mark.parametrize(("entrants", "reach"), [(2, None), (4, None), (4, 600)])
def test_one_family_of_equals_in_twenty_has_a_verdict(entrants, reach):
    chance, blocks, wrong = np.random.default_rng(1), grouped(50), 0
    a, b = np.triu_indices(entrants, 1)
    for sums in wins(chance, blocks, TRIALS, entrants) * (300 if reach else 1):
        pairs = measures.verdicts(sums[a] - sums[b], blocks, reach)
        wrong += any(pair["verdict"] != "unclear" for pair in pairs)
    # Holm's method is cautious where pairs share an entrant, but not by half.
    assert fewest_misses(TRIALS) / 2 < wrong <= most_misses(TRIALS)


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


@pytest.mark.parametrize("noise", [0, 1])
def test_sections_give_the_error_of_a_sample_and_not_the_noise_of_their_halves(noise):
    chance = np.random.default_rng(1)
    totals = chance.normal(5, 1, (TRIALS, 1, 16))  # by each section alone. Their mean is reported
    halves = totals / 2 + chance.normal(0, noise / 4, (TRIALS, 2, 16))
    margins = intervals.margin_of_sections(halves)
    assert np.mean((margins / stats.t.ppf(0.975, 15)) ** 2) == pytest.approx(1 / 16, rel=0.02)
    if not noise:
        misses = np.count_nonzero(abs(totals.mean(axis=(1, 2)) - 5) > margins)
        assert fewest_misses(TRIALS) <= misses <= most_misses(TRIALS)
