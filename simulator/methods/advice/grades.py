"""From the verdicts on a player's moves to a grade, and to a trend over several games.

The *error rate* is the share of a decision's stake that is given away, on average. So it does not
depend on the length of a game, on the score, or on who wins.
"""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

import numpy as np

from gin_sim.simulator.jit.records import Floats, Ints
from gin_sim.simulator.methods.advice.verdicts import Mistake, Outlook
from gin_sim.simulator.stats import intervals

# The highest error rate for each grade, which is set between those of two built-in players.
GRADES = {  # python -m benchmarks.grades, as docs/evidence.md says
    "master": 0.0028,
    "expert": 0.0061,
    "intermediate": 0.0095,
    "beginner": math.inf,
}
MOST_ERROR = 0.1  # for one decision, or the luck of meeting a few huge ones would set the grade
# A move that costs less than this share of its stake is no mistake. In an even game that is about
# an eighth of a percentage point.
TRIFLE = 0.005
BLUNDER = 0.1  # the least share of its stake that one costs
ENOUGH_FOR_A_TREND = 6  # games


class Trend(TypedDict):
    """The error rates of the earlier half of the games, and of the later."""

    verdict: Literal["better", "worse", "unclear", "too few"]
    """`better`, `worse`, `unclear`, or `too few` with under six games."""
    earlier: float | None
    """The error rate of the earlier half of the games, or null with too few."""
    later: float | None
    """That of the later half."""


def error_rate(verdicts: Sequence[tuple[Outlook, Mistake | None]]) -> float:
    """Return the mean share of a decision's stake that was given away."""
    shares = []
    for outlook, mistake in verdicts:
        if mistake and mistake.price:
            least_stake = mistake.price / MOST_ERROR  # so the share is at most MOST_ERROR
            shares.append(mistake.price / max(outlook.stake, least_stake))
    return sum(shares) / len(verdicts)


def grade(rate: float) -> str:
    """Return the best grade that allows this error rate."""
    return next(name for name, most in GRADES.items() if rate <= most)


def size_of(mistake: Mistake, outlook: Outlook) -> Literal["blunder", "slip"]:
    """Return the word for a mistake, by the share of the decision's stake that it costs."""
    return "blunder" if mistake.price >= BLUNDER * outlook.stake else "slip"


def trend(rates: Floats, decisions: Ints) -> Trend:
    """Compare the later half of some games with the earlier.

    Each array has an entry for each game, in order. A change is clear if it is larger than the 95%
    margin of the difference, with the two halves taken as independent.
    """
    if len(rates) < ENOUGH_FOR_A_TREND:
        return {"verdict": "too few", "earlier": None, "later": None}
    half = math.ceil(len(rates) / 2)
    earlier = _pooled_rate(rates[:half], decisions[:half])
    later = _pooled_rate(rates[half:], decisions[half:])
    is_clear = abs(later.value - earlier.value) > np.hypot(earlier.margin, later.margin)
    verdict: Literal["better", "worse", "unclear"] = "unclear"
    if is_clear:
        verdict = "better" if later.value < earlier.value else "worse"
    return {"verdict": verdict, "earlier": float(earlier.value), "later": float(later.value)}


def _pooled_rate(rates: Floats, decisions: Ints) -> intervals.Estimate:
    """Estimate the error rate of all the decisions, with an interval from how the games differ."""
    games = np.ones(len(rates), int)  # each is a group of one
    return intervals.ratio(rates * decisions, decisions, games)
