"""From the verdicts on a player's moves to a grade, and to a trend over several games.

The *error rate* is what the mistakes cost, as a share of what was at stake in all the decisions.
So it does not depend on the length of a game, on the score, or on who wins.
"""

import math
from typing import Literal, TypedDict

import numpy as np

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.store.played_game import Misplay

# The highest error rate for each grade, which is set between those of two built-in players.
GRADES = {  # python -m benchmarks.grades
    "master": 0.005,
    "expert": 0.01,
    "intermediate": 0.02,
    "beginner": math.inf,
}
BLUNDERS = {"wins": 0.03, "points": 10.0}  # the least price of one
ENOUGH_FOR_A_TREND = 6  # games


class Trend(TypedDict):
    """The error rates of the earlier half of the games, and of the later."""

    verdict: Literal["better", "worse", "unclear", "too few"]
    earlier: float | None
    later: float | None


def error_rate(cost: float, stakes: float) -> float:
    return cost / stakes if stakes else 0.0


def grade(rate: float) -> str:
    return next(name for name, most in GRADES.items() if rate <= most)


def size_of(mistake: Misplay, objective: ObjectiveName) -> Literal["blunder", "slip"]:
    return "blunder" if mistake.price >= BLUNDERS[objective] else "slip"


def trend(costs: Floats, stakes: Floats) -> Trend:
    """Each has a figure for each game, in order."""
    if np.count_nonzero(stakes) < ENOUGH_FOR_A_TREND:
        return {"verdict": "too few", "earlier": None, "later": None}
    halves = np.array_split(np.flatnonzero(stakes), 2)
    old, new = (intervals.ratio(costs[at], stakes[at], np.ones_like(at)) for at in halves)
    is_clear = abs(new.value - old.value) > np.hypot(old.margin, new.margin)
    return {
        "verdict": "unclear" if not is_clear else "better" if new.value < old.value else "worse",
        "earlier": float(old.value),
        "later": float(new.value),
    }
