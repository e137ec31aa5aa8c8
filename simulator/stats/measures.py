"""A stage's sums as estimates and verdicts, and those as rows of plain numbers.

A *stage* is a set of tables that all play the same *blocks*, which are sets of decks. Its `Tally`
has sums for each *group* of blocks, and an error comes from how the groups differ. The *objective*
is what players are ranked by: wins, or net points. *Twins* are players with the same strategy and
parameters, and *par* is what equal players make.
"""

import itertools
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.jit.records import Bools, Floats, Ints
from gin_sim.simulator.job.manifest import Job, ObjectiveName
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate
from gin_sim.simulator.stats.summaries import Row

TIE_DECIMALS = 6  # totals that agree to so many places are equal, but for rounding


class _Names(NamedTuple):
    field: str  # of `Totals`
    key: str  # in a row
    prefix: str  # of the keys of its interval


_NAMES: dict[ObjectiveName, _Names] = {
    "wins": _Names(field="wins", key="win_rate", prefix=""),
    "points": _Names(field="net_points", key="net_points", prefix="net_points_"),
}


def per_game(job: Job, tally: Tally, field: str) -> Floats:
    """Return a field of `Totals` by table, player and group, over the games in a block.

    So each block adds its mean for a game. It is NaN at a table where the field was not kept.
    """
    games = np.array([job.games_per_block(table) for table in tally.stage.tables])
    by_table_group_player = tally.totals[field][..., : job.seats]
    figures = by_table_group_player.transpose(0, 2, 1) / games[:, None, None]
    figures[tally.unrecorded.get(field, [])] = np.nan
    return figures


def per_seat(job: Job, tally: Tally, field: str) -> Floats:
    """Return `per_game` with twins given their mean, which is what a strategy makes of one seat."""
    figures = per_game(job, tally, field)
    for table, by_player in zip(tally.stage.tables, figures, strict=True):
        first_twins = np.array(job.twins(table))  # for each player, the first who is its twin
        for first in set(first_twins):
            is_twin = first_twins == first
            by_player[is_twin] = by_player[is_twin].mean(axis=0)
    return figures


def columns(estimate: Estimate, at: Any, name: str, prefix: str = "") -> Row:
    """Return the entry of an estimate at an index, with the keys `name`, `low` and `high`.

    `prefix` goes before the last two. JSON has no NaN, so that is given as None.
    """
    keys = (name, f"{prefix}low", f"{prefix}high")
    row: Row = {}
    for key, figures in zip(keys, estimate, strict=True):
        figure = float(figures[at])
        row[key] = None if np.isnan(figure) else figure
    return row


def verdicts(
    sums: Floats,
    blocks: Ints,
    reach: float | None = None,
    any_time: bool = False,
    other_margin: Floats | None = None,
) -> list[Row]:
    """Test a family of paired differences, a less b, and return a row for each.

    A row has the `difference` with its interval, `p` as Holm's method corrects it for the family,
    and the `verdict` on who is better: "a", "b" or "unclear".

    Args:
        sums: The differences, by pair and group.
        blocks: How many blocks each group has.
        reach: None if the differences are of rates. If they are of net points, which have no
            bounds, it is roughly the most that a player can gain or lose in one game. The
            intervals allow for an unseen block that lies this far from the rest.
        any_time: Whether the job stops at a clear verdict, which the tests must allow for.
        other_margin: By pair, the 95% margin of any error that the groups do not show.
    """
    if reach:
        differences = intervals.amount(sums, blocks, reach)
        largest = np.inf  # the largest difference that is possible
    else:
        differences = intervals.difference(sums, blocks)
        largest = 1
    if other_margin is not None:
        differences = intervals.widened(differences, other_margin, largest)

    if any_time:
        p_values = intervals.p_values_at_any_time(differences, blocks)
        differences = intervals.at_any_time(differences, blocks, -largest, largest)
    else:
        p_values = intervals.p_values(differences, blocks)

    rows = []
    corrected_p_values = intervals.holm(p_values)
    for pair, p in enumerate(corrected_p_values):
        verdict = _verdict(differences.value[pair], p)
        difference = columns(differences, at=pair, name="difference")
        rows.append({**difference, "p": float(p), "verdict": verdict})
    return rows


def _verdict(lead_of_a: float, p: float) -> str:
    if p < intervals.ALPHA:
        return "b" if lead_of_a < 0 else "a"
    return "unclear"


class Measure:
    """A stage's figures under one objective, by default the job's. Ranking and tests use this.

    Wherever a method takes `sums` or `gaps`, the group is their last axis.
    """

    def __init__(self, job: Job, tally: Tally, objective: ObjectiveName | None = None) -> None:
        self.job = job
        self.tally = tally
        self.objective = objective or job.objective
        self._names = _NAMES[self.objective]

    @cached_property
    def other(self) -> "Measure":
        """The same stage under the other objective."""
        return Measure(self.job, self.tally, "points" if self.objective == "wins" else "wins")

    @cached_property
    def by_player(self) -> Floats:
        """The sums by table, player and group."""
        return per_game(self.job, self.tally, self._names.field)

    @cached_property
    def by_seat(self) -> Floats:
        """The sums by table, player and group, with twins given their mean."""
        return per_seat(self.job, self.tally, self._names.field)

    @cached_property
    def _reach(self) -> float | None:
        """Roughly the most net points that a player gains or loses in a game, or None for wins."""
        if self.objective == "wins":
            return None
        scored_by_table = per_game(self.job, self.tally, "final_scores").sum(axis=(1, 2))
        scored_in_a_game = scored_by_table.max() / self.tally.blocks
        return self.job.seats * max(scored_in_a_game, int(self.job.rules["target"]))

    def estimate(self, sums: Floats) -> Estimate:
        """Return the win rates or net points of these sums, with their intervals."""
        blocks = self.tally.group_blocks
        if self._reach:
            estimate = intervals.amount(sums, blocks, self._reach)
            bounds = (-np.inf, np.inf)
        else:
            estimate = intervals.rate(sums, blocks)
            bounds = (0, 1)
        if self.job.until_clear:
            return intervals.at_any_time(estimate, blocks, *bounds)
        return estimate

    @property
    def par(self) -> float:
        """What equal players make, in whole games."""
        return self.job.par(self.objective) or 0.0

    @cached_property
    def is_at_par(self) -> Bools:
        """By table: whether twins finished every game, so that each is exactly at par."""
        all_are_twins = [not any(self.job.twins(table)) for table in self.tally.stage.tables]
        all_finished = self.tally.totals["unfinished"].sum(axis=1) == 0
        return np.array(all_are_twins) & all_finished

    @cached_property
    def at_seats(self) -> Estimate:
        """The estimates by table and player."""
        measured = self.estimate(self.by_seat)
        is_exact = self.is_at_par[:, None]
        return Estimate(*(np.where(is_exact, self.par, figures) for figures in measured))

    def verdicts(self, gaps: Floats, other_margin: Floats | None = None) -> list[Row]:
        """Test a family of differences, a less b. A verdict is "a", "b" or "unclear"."""
        return verdicts(
            gaps,
            self.tally.group_blocks,
            reach=self._reach,
            any_time=self.job.until_clear,
            other_margin=other_margin,
        )

    def gains(self, gaps: Floats, other_margin: Floats | None = None) -> list[Row]:
        """Return `verdicts` as they bear on the first of each pair: better, worse or unclear."""
        words = {"a": "better", "b": "worse", "unclear": "unclear"}
        tests = self.verdicts(gaps, other_margin)
        return [test | {"verdict": words[test["verdict"]]} for test in tests]

    def contenders(self, sums: Floats) -> list[int]:
        """Return the best row of `sums`, and then each that cannot be told from it."""
        best = int(sums.sum(axis=1).round(TIE_DECIMALS).argmax())
        others = [row for row in range(len(sums)) if row != best]
        leads = self.verdicts(sums[best] - sums[others])
        is_close = [lead["verdict"] == "unclear" for lead in leads]
        return [best, *itertools.compress(others, is_close)]

    def columns(self, estimate: Estimate, at: Any) -> Row:
        """Return one entry of an estimate, under this objective's keys."""
        return columns(estimate, at, self._names.key, self._names.prefix)

    def clear_choice(self, sums: Floats, instead_of: int) -> tuple[int, Row] | None:
        """Return the best row of `sums` and its lead, if it is clearly above row `instead_of`."""
        best = int(sums.sum(axis=1).argmax())
        if best == instead_of or np.isnan(sums).any():
            return None
        others = [row for row in range(len(sums)) if row != best]
        # The best row was picked from all the rows, so the tests allow for its lead over each.
        leads = self.verdicts(sums[best] - sums[others])
        lead = leads[others.index(instead_of)]
        return (best, lead) if lead["verdict"] == "a" else None


class BothObjectives:
    """Win rates and net points, as `estimate` works each of them out from its `Measure`."""

    def __init__(self, job: Job, tally: Tally, estimate: Callable[[Measure], Estimate]) -> None:
        measures = [Measure(job, tally, objective) for objective in _NAMES]
        self._estimates = [(measure, estimate(measure)) for measure in measures]

    def columns(self, at: Any) -> Row:
        """Return both figures at an index of the estimates, with their intervals."""
        row: Row = {}
        for measure, estimate in self._estimates:
            row |= measure.columns(estimate, at)
        return row


def score_columns(mean_scores: Estimate, at: Any) -> Row:
    """Return one mean final score, with its interval."""
    return columns(mean_scores, at, "mean_score", "mean_score_")


def widest(job: Job, *estimates: Estimate) -> float:
    """Return the widest margin, in the units of `--precision`: percentage points or net points."""
    margin = max(float(estimate.margin.max()) for estimate in estimates)
    return margin * (100 if job.objective == "wins" else 1)
