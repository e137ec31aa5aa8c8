"""Correct a verdict that took an unknown opponent for a `master`.

A move is marked because it does badly against `master`, and part of that is peculiar to `master`.
Against anyone else, only some of its price comes true.
"""

from msgspec.structs import replace

from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake

COMES_TRUE = 0.8  # python -m benchmarks.prices --seed 20000 --games 8


def discounted(mistake: Mistake) -> Mistake | None:
    """Return the mistake at its likely price, or None if it is no longer clearly a mistake.

    The opponent may be as good as `master` after all. So the interval keeps its upper end, and is
    widened to match below.
    """
    price = COMES_TRUE * mistake.price
    margin = mistake.high - price
    return replace(mistake, price=price, low=price - margin) if price > margin else None


def for_a_stranger(judgement: Judgement) -> Judgement:
    """Discount any mistake, and the stake with it, so that a blunder is still a blunder."""
    outlook = judgement.outlook._replace(stake=COMES_TRUE * judgement.outlook.stake)
    mistake = judgement.mistake and discounted(judgement.mistake)
    return replace(judgement, outlook=outlook, mistake=mistake)
