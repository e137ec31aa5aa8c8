"""Each table's figures by group of blocks, and estimates as rows of plain numbers."""

from typing import Any

import numpy as np

from gin_sim.simulator.analysis import statistics
from gin_sim.simulator.analysis.statistics import Estimate
from gin_sim.simulator.driver.job import Job
from gin_sim.simulator.driver.tallies import Tally
from gin_sim.simulator.engine.records import Floats, Ints

Row = dict[str, Any]


def per_game(job: Job, tally: Tally, field: str) -> Floats:
    """`wins` or `final_scores` for a game: by table, player and group."""
    games = np.array([job.games_per_block(table) for table in tally.stage.tables])
    return tally.totals[field][..., : job.seats].transpose(0, 2, 1) / games[:, None, None]


def per_seat(job: Job, tally: Tally, field: str) -> Floats:
    """The same, with twins given their mean: what the strategy makes of one seat."""
    figures = per_game(job, tally, field)
    for table, figure in zip(tally.stage.tables, figures, strict=True):
        twins = np.array(job.twins(table))
        for first in set(twins):
            figure[twins == first] = figure[twins == first].mean(axis=0)
    return figures


def seat_rates(job: Job, tally: Tally, wins: Floats) -> Estimate:
    """Win rates by table and player from `per_seat`. Twins alone are at par, with no error."""
    value, low, high = statistics.rate(wins, tally.group_blocks)
    alone = np.array([not any(job.twins(table)) for table in tally.stage.tables])
    exact = (alone & (tally.totals["unfinished"].sum(axis=1) == 0))[:, None]
    return Estimate(*(np.where(exact, 1 / job.seats, part) for part in (value, low, high)))


def columns(estimate: Estimate, at: Any, name: str, prefix: str = "") -> Row:
    """One entry of an estimate, as `name`, `low` and `high`. JSON has no NaN, so that is None."""
    parts = [float(part[at]) for part in estimate]
    keys = (name, f"{prefix}low", f"{prefix}high")
    return {key: None if np.isnan(part) else part for key, part in zip(keys, parts, strict=True)}


def standing(rates: Estimate, scores: Estimate, at: Any) -> Row:
    return columns(rates, at, "win_rate") | columns(scores, at, "mean_score", "mean_score_")


def verdicts(sums: Floats, blocks: Ints) -> list[Row]:
    """For a family of paired differences, a less b: each one's interval, and who is better."""
    differences = statistics.difference(sums, blocks)
    adjusted = statistics.holm(statistics.p_values(differences, blocks))
    return [
        columns(differences, at, "difference")
        | {"p": float(p), "verdict": "unclear" if p >= statistics.ALPHA else "ab"[int(lead < 0)]}
        for at, (lead, p) in enumerate(zip(differences.value, adjusted, strict=True))
    ]
