"""From the verdicts on a player's moves to a grade, and to a trend over several games.

The *error rate* is the share of a decision's stake that is given away, on average. So it does not
depend on the length of a game, on the score, or on who wins.
"""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.job.manifest import ObjectiveName
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.stats import intervals

# The highest error rate for each grade, which is set between those of two built-in players.
GRADES = {  # python -m benchmarks.grades
    "master": 0.004,
    "expert": 0.0067,
    "intermediate": 0.0099,
    "beginner": math.inf,
}
MOST_ERROR = 0.1  # for one decision, or the luck of meeting a few huge ones would set the grade
BLUNDERS = {"wins": 0.03, "points": 10.0}  # the least price of one
ENOUGH_FOR_A_TREND = 6  # games


class Trend(TypedDict):
    """The error rates of the earlier half of the games, and of the later."""

    verdict: Literal["better", "worse", "unclear", "too few"]
    earlier: float | None
    later: float | None


def error_rate(verdicts: Sequence[tuple[Outlook, Mistake | None]]) -> float:
    costly = ((it.price, at.stake) for at, it in verdicts if it and it.price)
    return sum(price / max(stake, price / MOST_ERROR) for price, stake in costly) / len(verdicts)


def grade(rate: float) -> str:
    return next(name for name, most in GRADES.items() if rate <= most)


def size_of(mistake: Mistake, objective: ObjectiveName) -> Literal["blunder", "slip"]:
    return "blunder" if mistake.price >= BLUNDERS[objective] else "slip"


def trend(rates: Floats, decisions: Ints) -> Trend:
    """Each has a figure for each game, in order."""
    if len(rates) < ENOUGH_FOR_A_TREND:
        return {"verdict": "too few", "earlier": None, "later": None}
    errors, halves = rates * decisions, np.array_split(np.arange(len(rates)), 2)
    old, new = (intervals.ratio(errors[at], decisions[at], np.ones_like(at)) for at in halves)
    is_clear = abs(new.value - old.value) > np.hypot(old.margin, new.margin)
    return {
        "verdict": "unclear" if not is_clear else "better" if new.value < old.value else "worse",
        "earlier": float(old.value),
        "later": float(new.value),
    }
