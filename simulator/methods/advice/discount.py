"""Correct a verdict that took an unknown opponent for a `master`.

A move is marked because it does badly against `master`, and part of that is peculiar to `master`.
Against anyone else, only some of its price comes true.
"""

from msgspec.structs import replace

from gin_sim.simulator.methods.advice.verdicts import Judgement, Mistake, PricedMove

COMES_TRUE = 0.8  # python -m benchmarks.prices --seed 20000 --games 8


def _likely(price: float, high: float) -> tuple[float, float]:
    """Return the part of a price that comes true, and the lower end of its interval.

    The opponent may be as good as `master` after all. So the interval keeps its upper end, and is
    widened to match below.
    """
    likely = COMES_TRUE * price
    margin = high - likely
    return likely, likely - margin


def discounted(mistake: Mistake) -> Mistake | None:
    """Return the mistake at its likely price, or None if it is no longer clearly a mistake."""
    price, low = _likely(mistake.price, mistake.high)
    return replace(mistake, price=price, low=low) if low > 0 else None


def _discounted_move(move: PricedMove) -> PricedMove:
    behind, low = _likely(move.behind, move.high)
    return replace(move, behind=behind, low=low)


def for_a_stranger(judgement: Judgement) -> Judgement:
    """Discount every price, and the stake with them, so that a blunder is still a blunder."""
    outlook = judgement.outlook._replace(stake=COMES_TRUE * judgement.outlook.stake)
    mistake = judgement.mistake and discounted(judgement.mistake)
    ranking = judgement.ranking
    if ranking:
        ranking = replace(ranking, moves=list(map(_discounted_move, ranking.moves)))
    return Judgement(outlook, mistake, ranking)
