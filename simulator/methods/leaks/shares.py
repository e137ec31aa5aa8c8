"""The gap between two players, and each decision's and each kind's share of it."""

import numpy as np

from gin_sim.simulator.engine.state import DECISIONS
from gin_sim.simulator.job.manifest import Job
from gin_sim.simulator.job.tally import Tally
from gin_sim.simulator.methods.advice.mistake_kinds import MistakeKind
from gin_sim.simulator.methods.forks import HALVES
from gin_sim.simulator.methods.leaks.disagreements import COUNT, LEAKS, WORTH
from gin_sim.simulator.stats.intervals import margin_of_sections
from gin_sim.simulator.stats.measures import Measure
from gin_sim.simulator.stats.summaries import Row

SHEET_GAMES = 32  # finished on paper, to value each ending


def shares(job: Job, tally: Tally, play_outs: int) -> Row:
    """The `gap`, the `decisions` and the `leaks`, with the costliest leak first."""
    sums = tally.extra["sums"] / job.games_per_block(tally.stage.tables[0])
    counts = sums[:, :, COUNT].sum(axis=-1) / tally.blocks
    worths, measure = sums[:, :, WORTH] / (SHEET_GAMES * play_outs), Measure(job, tally)
    games = tally.blocks * job.games_per_block(tally.stage.tables[0])
    halves = tally.extra.get("section_sums", np.zeros((*LEAKS, HALVES, 0))) / (games * play_outs)

    def rows(
        names: list[Row], counts: np.ndarray, worths: np.ndarray, halves: np.ndarray
    ) -> list[Row]:
        margins = margin_of_sections(halves) if halves.size else None
        tests = measure.gains(worths, margins) if names else []
        return [
            name | {"per_game": float(count)} | test
            for name, count, test in zip(names, counts, tests, strict=True)
        ]

    met = np.nonzero(counts)
    kinds = [
        {"decision": DECISIONS[decision], "kind": MistakeKind(kind).words}
        for decision, kind in zip(*met, strict=True)
    ]
    decisions = [{"decision": decision} for decision in DECISIONS]
    return {
        "gap": rows(
            [{}], counts.sum()[None], worths.sum(axis=(0, 1))[None], halves.sum(axis=(0, 1))[None]
        )[0],
        "decisions": rows(decisions, counts.sum(axis=1), worths.sum(axis=1), halves.sum(axis=1)),
        "leaks": sorted(
            rows(kinds, counts[met], worths[met], halves[met]), key=lambda row: row["difference"]
        ),
    }
