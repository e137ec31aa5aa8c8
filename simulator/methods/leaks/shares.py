"""The gap between two players, and each decision's and each leak's share of it.

The sums come from *forks*: positions in which the two players would move differently, and both
moves are played out. A *leak* is the forks of one decision and one kind of mistake, and its *worth*
is what they do to the first player's result. Each leak is split by the *stage of the hand*.
"""

from typing import Any, NamedTuple

import numpy as np

from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.forks import HALVES
from gin_sim.simulator.methods.leaks.disagreements import COUNT, HAND_STAGES, LEAKS, WORTH
from gin_sim.simulator.stats.intervals import margin_of_sections
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Row

SHEET_GAMES = 32  # finished on paper, to value each ending


class _Parts(NamedTuple):
    """The figures of some parts of the gap, which are on the leading axes of each array."""

    forks: Floats  # in a game
    worths: Floats  # then by group of deals, for the error of the games
    by_section: Floats  # then by half and section, for the error of valuing the score sheet

    def at(self, index: Any) -> "_Parts":
        """Return the parts at an index of the leading axes."""
        return _Parts(*(figures[index] for figures in self))

    def total(self, axis: int | tuple[int, ...]) -> "_Parts":
        """Add the parts up along some of the leading axes."""
        return _Parts(*(figures.sum(axis=axis) for figures in self))


def shares(job: Job, tally: Tally, play_outs: int) -> Row:
    """Return the `gap`, the `decisions` and the `leaks`, with the costliest leak first."""
    measure = Measure(job, tally)
    every_leak = _by_leak(job, tally, play_outs)
    by_stage = _by_stage(job, tally, play_outs)

    whole = every_leak.total(axis=(0, 1))
    (gap,) = _rows(measure, [{}], whole.at(np.newaxis))

    by_decision = every_leak.total(axis=1)
    decisions = _rows(measure, [{"decision": decision} for decision in DECISIONS], by_decision)

    was_met = every_leak.forks > 0
    places = [(decision, kind) for decision, kind in np.argwhere(was_met)]
    names = [
        {"decision": DECISIONS[decision], "kind": MistakeKind(kind).words}
        for decision, kind in places
    ]
    leaks = _rows(measure, names, every_leak.at(was_met))
    for leak, place in zip(leaks, places, strict=True):
        leak["stages"] = _stage_rows(measure, by_stage.at(place)) if by_stage else None
    leaks.sort(key=lambda leak: leak["difference"])
    return {"gap": gap, "decisions": decisions, "leaks": leaks}


def place_of(leak: Row) -> tuple[int, int]:
    """Return a leak's index in the arrays that are by decision and kind."""
    kinds = [kind.words for kind in MistakeKind]
    return DECISIONS.index(leak["decision"]), kinds.index(leak["kind"])


def taken_together(job: Job, tally: Tally, play_outs: int, leaks: list[Row]) -> Row:
    """Return the figures of these leaks as if they were one. Its error is that of their sum."""
    measure = Measure(job, tally)
    is_chosen = np.zeros(LEAKS, bool)
    for leak in leaks:
        is_chosen[place_of(leak)] = True

    total = _by_leak(job, tally, play_outs).at(is_chosen).total(axis=0)
    (row,) = _rows(measure, [{}], total.at(np.newaxis))
    by_stage = _by_stage(job, tally, play_outs)
    row["stages"] = _stage_rows(measure, by_stage.at(is_chosen).total(axis=0)) if by_stage else None
    return row


def _by_leak(job: Job, tally: Tally, play_outs: int) -> _Parts:
    """Return the parts by decision and kind."""
    no_sections = np.zeros((*LEAKS, HALVES, 0))  # as in a job that release 1.2.0 began
    section_sums = tally.extra.get("section_sums", no_sections)
    return _scaled(job, tally, play_outs, tally.extra["sums"], section_sums)


def _by_stage(job: Job, tally: Tally, play_outs: int) -> _Parts | None:
    """Return the parts by decision, kind and stage. A job that release 1.2.0 began has none."""
    saved = tally.extra
    if "stage_sums" not in saved:
        return None
    return _scaled(job, tally, play_outs, saved["stage_sums"], saved["stage_section_sums"])


def _scaled(job: Job, tally: Tally, play_outs: int, sums: Ints, section_sums: Ints) -> _Parts:
    """Scale sums, as `disagreements.py` keeps them, to one game and one play-out."""
    games_per_block = job.games_per_block(tally.stage.tables[0])
    for_a_game = sums / games_per_block
    return _Parts(
        forks=for_a_game[..., COUNT, :].sum(axis=-1) / tally.blocks,
        worths=for_a_game[..., WORTH, :] / (SHEET_GAMES * play_outs),
        by_section=section_sums / (tally.blocks * games_per_block * play_outs),
    )


def _stage_rows(measure: Measure, parts: _Parts) -> list[Row]:
    """Return a row for each stage of the hand. None has a verdict, as there are so many in all."""
    rows = _rows(measure, [{"stage": stage} for stage in HAND_STAGES], parts)
    keys = ("stage", "per_game", "difference", "low", "high")
    return [{key: row[key] for key in keys} for row in rows]


def _rows(measure: Measure, names: list[Row], parts: _Parts) -> list[Row]:
    """Add to each part's names its forks a game, and its worth with an interval and a verdict."""
    if not names:
        return []
    margins = margin_of_sections(parts.by_section) if parts.by_section.size else None
    gains = measure.gains(parts.worths, other_margin=margins)
    return [
        {**name, "per_game": float(forks), **gain}
        for name, forks, gain in zip(names, parts.forks, gains, strict=True)
    ]
