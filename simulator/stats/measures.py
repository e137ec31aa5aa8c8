"""Each table's figures by group of blocks, and estimates as rows of plain numbers."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.manifest import Job, ObjectiveName
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.summaries import Row

# Each objective's field of `Totals`, its key in a row, and what its interval's keys begin with.
_NAMES: dict[ObjectiveName, tuple[str, str, str]] = {
    "wins": ("wins", "win_rate", ""),
    "points": ("net_points", "net_points", "net_points_"),
}


def per_game(job: Job, tally: Tally, field: str) -> Floats:
    """A field of `Totals` for a game: by table, player and group. NaN where it was not kept."""
    games = np.array([job.games_per_block(table) for table in tally.stage.tables])
    figures = tally.totals[field][..., : job.seats].transpose(0, 2, 1) / games[:, None, None]
    figures[tally.unrecorded.get(field, [])] = np.nan
    return figures


def per_seat(job: Job, tally: Tally, field: str) -> Floats:
    """The same, with twins given their mean: what the strategy makes of one seat."""
    figures = per_game(job, tally, field)
    for table, figure in zip(tally.stage.tables, figures, strict=True):
        twins = np.array(job.twins(table))
        for first in set(twins):
            figure[twins == first] = figure[twins == first].mean(axis=0)
    return figures


def columns(estimate: Estimate, at: Any, name: str, prefix: str = "") -> Row:
    """One entry of an estimate, as `name`, `low` and `high`. JSON has no NaN, so that is None."""
    parts = [float(part[at]) for part in estimate]
    keys = (name, f"{prefix}low", f"{prefix}high")
    return {key: None if np.isnan(part) else part for key, part in zip(keys, parts, strict=True)}


def verdicts(
    sums: Floats,
    blocks: Ints,
    reach: float | None = None,
    any_time: bool = False,
    other_margin: Floats | None = None,
) -> list[Row]:
    """For a family of paired differences, a less b: each one's interval, and who is better.

    They are differences of rates; or of net points, if `intervals.amount`'s reach is given.
    `other_margin` is that of any error which the groups do not show.
    """
    differences = (
        intervals.amount(sums, blocks, reach) if reach else intervals.difference(sums, blocks)
    )
    most = np.inf if reach else 1
    if other_margin is not None:
        differences = intervals.widened(differences, other_margin, most)
    p_values = intervals.p_values_at_any_time if any_time else intervals.p_values
    adjusted = intervals.holm(p_values(differences, blocks))
    if any_time:
        differences = intervals.at_any_time(differences, blocks, -most, most)
    return [
        columns(differences, at, "difference")
        | {"p": float(p), "verdict": "ab"[int(lead < 0)] if p < intervals.ALPHA else "unclear"}
        for at, (lead, p) in enumerate(zip(differences.value, adjusted, strict=True))
    ]


class Measure:
    """A stage's figures under one objective, by default the job's. Ranking and tests use this."""

    def __init__(self, job: Job, tally: Tally, objective: ObjectiveName | None = None) -> None:
        self.job, self.tally, self.objective = job, tally, objective or job.objective
        self.field, self.key, self._prefix = _NAMES[self.objective]

    @cached_property
    def other(self) -> "Measure":
        return Measure(self.job, self.tally, "points" if self.objective == "wins" else "wins")

    @cached_property
    def by_player(self) -> Floats:
        return per_game(self.job, self.tally, self.field)

    @cached_property
    def by_seat(self) -> Floats:
        return per_seat(self.job, self.tally, self.field)

    @cached_property
    def _reach(self) -> float | None:
        """About the most that one game moves a player's net points."""
        if self.objective == "wins":
            return None
        scored = per_game(self.job, self.tally, "final_scores").sum(axis=(1, 2)).max()
        return self.job.seats * max(scored / self.tally.blocks, int(self.job.rules["target"]))

    def estimate(self, sums: Floats) -> Estimate:
        blocks = self.tally.group_blocks
        if self._reach:
            found, bounds = intervals.amount(sums, blocks, self._reach), (-np.inf, np.inf)
        else:
            found, bounds = intervals.rate(sums, blocks), (0, 1)
        return intervals.at_any_time(found, blocks, *bounds) if self.job.until_clear else found

    @cached_property
    def at_seats(self) -> Estimate:
        """By table and player. Twins who are alone at a table are at par, with no error."""
        alone = np.array([not any(self.job.twins(table)) for table in self.tally.stage.tables])
        exact = (alone & (self.tally.totals["unfinished"].sum(axis=1) == 0))[:, None]
        at_par = self.job.par(self.objective) or 0.0
        return Estimate(*(np.where(exact, at_par, part) for part in self.estimate(self.by_seat)))

    def verdicts(self, gaps: Floats, other_margin: Floats | None = None) -> list[Row]:
        return verdicts(
            gaps, self.tally.group_blocks, self._reach, self.job.until_clear, other_margin
        )

    def gains(self, gaps: Floats, other_margin: Floats | None = None) -> list[Row]:
        """`verdicts`, as they bear on the first of each pair: better, worse or unclear."""
        words = {"a": "better", "b": "worse", "unclear": "unclear"}
        return [
            test | {"verdict": words[test["verdict"]]} for test in self.verdicts(gaps, other_margin)
        ]

    def columns(self, estimate: Estimate, at: Any) -> Row:
        return columns(estimate, at, self.key, self._prefix)

    def clear_choice(self, sums: Floats, instead_of: int) -> tuple[int, Row] | None:
        """The best of `sums` and its lead, if that is clearly better than the one chosen."""
        best = int(sums.sum(axis=1).argmax())
        if best == instead_of or np.isnan(sums).any():
            return None
        others = [at for at in range(len(sums)) if at != best]
        lead = self.verdicts(sums[best] - sums[others])[others.index(instead_of)]
        return (best, lead) if lead["verdict"] == "a" else None


def rates(job: Job, tally: Tally, estimate: Callable[[Measure], Estimate]) -> Callable[[Any], Row]:
    """Rows with both objectives, by their place in what `estimate` gives for each."""
    both = [Measure(job, tally, objective) for objective in _NAMES]
    (wins, won), (points, netted) = ((measure, estimate(measure)) for measure in both)
    return lambda at: wins.columns(won, at) | points.columns(netted, at)


def mean_scores(sums: Floats, tally: Tally) -> Callable[[Any], Row]:
    means = intervals.mean(sums, tally.group_blocks)
    return lambda at: columns(means, at, "mean_score", "mean_score_")


def widest(job: Job, *estimates: Estimate) -> float:
    """The widest half-interval, in the units of `--precision`."""
    margin = max(float(estimate.margin.max()) for estimate in estimates)
    return margin * (100 if job.objective == "wins" else 1)
