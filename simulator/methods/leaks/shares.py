"""The gap between two players, and each decision's and each leak's share of it.

The sums come from *forks*: positions in which the two players would move differently, and both
moves are played out. A *leak* is the forks of one decision and one kind of mistake, and its *worth*
is what they do to the first player's result.
"""

from typing import NamedTuple

import numpy as np

from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.forks import HALVES
from gin_sim.simulator.methods.leaks.disagreements import COUNT, LEAKS, WORTH
from gin_sim.simulator.stats.intervals import margin_of_sections
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Row

SHEET_GAMES = 32  # finished on paper, to value each ending


class _Parts(NamedTuple):
    """The figures of some parts of the gap, which are on the leading axes of each array."""

    forks: Floats  # in a game
    worths: Floats  # then by group of deals, for the error of the games
    by_section: Floats  # then by half and section, for the error of valuing the score sheet


def shares(job: Job, tally: Tally, play_outs: int) -> Row:
    """Return the `gap`, the `decisions` and the `leaks`, with the costliest leak first."""
    measure = Measure(job, tally)
    every_leak = _by_leak(job, tally, play_outs)

    whole = _Parts(*(figures.sum(axis=(0, 1))[np.newaxis] for figures in every_leak))
    (gap,) = _rows(measure, [{}], whole)

    by_decision = _Parts(*(figures.sum(axis=1) for figures in every_leak))
    decisions = _rows(measure, [{"decision": decision} for decision in DECISIONS], by_decision)

    was_met = every_leak.forks > 0
    names = [
        {"decision": DECISIONS[decision], "kind": MistakeKind(kind).words}
        for decision, kind in np.argwhere(was_met)
    ]
    leaks = _rows(measure, names, _Parts(*(figures[was_met] for figures in every_leak)))
    leaks.sort(key=lambda leak: leak["difference"])
    return {"gap": gap, "decisions": decisions, "leaks": leaks}


def _by_leak(job: Job, tally: Tally, play_outs: int) -> _Parts:
    """Return the stage's sums by decision and kind, scaled to one game and one play-out."""
    games_per_block = job.games_per_block(tally.stage.tables[0])
    sums = tally.extra["sums"] / games_per_block
    no_sections = np.zeros((*LEAKS, HALVES, 0))  # as in a job that release 1.2.0 began
    section_sums = tally.extra.get("section_sums", no_sections)
    return _Parts(
        forks=sums[:, :, COUNT].sum(axis=-1) / tally.blocks,
        worths=sums[:, :, WORTH] / (SHEET_GAMES * play_outs),
        by_section=section_sums / (tally.blocks * games_per_block * play_outs),
    )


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
