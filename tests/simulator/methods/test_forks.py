"""The error of valuing the score sheet, against the same games valued by other hands."""

import copy
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import gin_sim
from gin_sim.commands import explain
from gin_sim.request.job_request import seat_table
from gin_sim.simulator.methods import forks, position_values
from gin_sim.simulator.methods.knock_cards import card, rounds
from gin_sim.simulator.stats import intervals

SAVED = Path(__file__).parents[2] / "saved"
SAMPLES = 25  # whose spread is then known to about 15%
T = stats.t.ppf(0.975, position_values.SECTIONS - 1)


def assert_allowed_for(figures, figures_by_games_alone):
    """Each figure is a value and the high end of its interval, with other hands for each."""
    values, highs = np.transpose(figures)
    _, narrow_highs = np.transpose(figures_by_games_alone)
    error = np.sqrt(np.mean((highs - values) ** 2 - (narrow_highs - values) ** 2)) / T
    assert 2 / 3 < error / np.std(values, ddof=1) < 3 / 2


@pytest.mark.slow
def test_the_interval_of_a_gap_allows_for_the_hands(monkeypatch):
    def gap(results):
        return results.summary["gap"]["difference"], results.summary["gap"]["high"]

    monkeypatch.setattr(explain, "MOST_HANDS", 1800)
    jobs = []
    for shift in range(SAMPLES):

        def other_hands(seated, hands, shift=shift):
            seated.seed += shift
            return position_values.measure_hands_in_sections(seated, hands)

        monkeypatch.setattr(forks, "measure_hands_in_sections", other_hands)
        players = "simple:limit=5", "simple", "simple"
        jobs.append(gin_sim.explain(*players, games=1500, seed=1, examples=0))
    gaps = list(map(gap, jobs))
    monkeypatch.setattr(intervals, "widened", lambda estimate, *_: estimate)
    assert_allowed_for(gaps, [gap(copy.copy(results)) for results in jobs])


@pytest.mark.slow
def test_the_interval_of_a_cell_of_a_knock_card_allows_for_the_hands(monkeypatch):
    # So many games on paper that their own luck, which the groups show, is no part of the spread.
    monkeypatch.setattr(card, "SHEET_GAMES", 128)
    always, games = card.always(9), 3200
    blocks = np.full(rounds.CELL_GROUPS, games // rounds.CELL_GROUPS)

    def commonest_cell(sums, section_sums):
        cells = card.cell_rows(always.lines, sums, section_sums, blocks)
        cell = max(cells, key=lambda cell: cell["chances"])
        return cell["gain"], cell["high"]

    cells, by_games_alone = [], []
    for seed in range(SAMPLES):
        other_table = seat_table(["simple"] * 3, {"seed": 100 + seed})
        measured = position_values.measure_hands_in_sections(other_table, 600)
        valuation = forks.Valuation(*measured, for_points=False, times=card.SHEET_GAMES)
        play = rounds.Forks(card.choices_of([always]), valuation).player({})
        played = play(seat_table(["simple"] * 3, {"seed": 1}), range(games))
        cells.append(commonest_cell(played["sums"], played["section_sums"]))
        by_games_alone.append(commonest_cell(played["sums"], played["section_sums"][..., :0]))
    assert_allowed_for(cells, by_games_alone)


@pytest.mark.parametrize("job", ["explain-built-in-whole", "solve-two-cards-whole"])
def test_a_job_that_has_no_sections_says_what_its_intervals_leave_out(job):
    shutil.copytree(SAVED / "format-3" / job, "old")
    assert "valuing the score sheet" in " ".join(repr(gin_sim.load("old")).split())


def test_a_new_job_has_no_such_remark_however_small():
    results = gin_sim.explain("simple:limit=5", "simple", "simple", games=1, seed=1, examples=0)
    assert "valuing the score sheet" not in " ".join(repr(results).split())
