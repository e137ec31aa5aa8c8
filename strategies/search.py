"""Monte Carlo look-ahead over guesses at the hidden cards, with `expert` as its default move."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gin_sim import View, deadwood, play_out, sample_deal

from . import expert, greedy, simple
from .simple import Limit, Until

Samples = Annotated[int, (1, 100_000), "The most deals that it imagines for one decision"]


def draw(view: View) -> bool:
    return expert.draw(view)


def discard(view: View) -> int:
    return expert.discard(view)


def knock(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = 256) -> bool:
    if not simple.knock(view, limit, until):
        return False
    endings = look_ahead(view, np.arange(2), samples)
    gain = 0
    for sample in range(samples):
        gain += endings[sample, 1, 2] - endings[sample, 0, 2]
        gain += 8 * (endings[sample, 1, 1] - endings[sample, 0, 1])
    return gain > 0


def look_ahead(view: View, moves: NDArray[np.int64], samples: int) -> NDArray[np.int64]:
    """Play every move in the same imagined deals: [sample, move, (outcome, won, points)]."""
    endings = np.empty((samples, len(moves), 3), np.int64)
    for sample in range(samples):
        deal = sample_deal(view)
        for _ in range(view.move_count):
            other = sample_deal(view)
            if deadwood(other[0]) < deadwood(deal[0]):
                deal = other
        for index in range(len(moves)):
            outcome, won, points = play_out(
                view, deal, moves[index], greedy.draw, greedy.discard, expert.knock
            )
            endings[sample, index, 0] = outcome
            endings[sample, index, 1] = won
            endings[sample, index, 2] = points
    return endings
