"""Monte Carlo look-ahead over guesses at the hidden cards, with `expert` as its default move.

It guesses hands for the opponent that fit what that has taken, refused and thrown. In each guess it
tries every move that `expert` finds close, and lets two hurried `expert`s play the hand out. An
ending is worth the chance in the game that it leaves. `expert`'s own opinion counts as a head
start, so that noise seldom overturns it, and a move is dropped once it can hardly catch up.

Playing all moves in the same guessed deals, and dropping beaten ones on the way, are ideas from
jdh8's gin-rummy-engine.
"""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from gin_sim import View, bit, count, each, play_out, random_below

from . import expert, simple
from ._expert.game_chance import game_chance
from ._expert.knock_edge import PATIENCE, knock_edge
from ._expert.likely_hands import likely_hands
from ._expert.sketch import quick_discard, quick_knock
from ._expert.worths import DISCARD, DRAW, candidates, discard_worths, loose_cards, take_worth
from .simple import Limit, Until

Samples = Annotated[int, (1, 100_000), "The most deals that it imagines for one decision"]

SAMPLES, BATCH = 512, 32
FULL_EFFORT_TURN = 6  # before it, hands take longer to play out, and `expert` errs less
SURE = 1.3  # a move is dropped when it is this many standard errors behind

# Measured on simulated decisions, in points: the spread of the difference between two moves in one
# deal, what a unit of `expert`'s opinions is worth, and the variance of its error on a knock.
NOISE = 40.0
POINTS_A_TAKE, POINTS_A_DISCARD = 8.0, 0.9
KNOCK_ERROR = 50.0


def draw(view: View, samples: Samples = SAMPLES) -> bool:
    moves, hunches = no_or_yes(POINTS_A_TAKE * take_worth(view, DRAW))
    return best_move(view, moves, hunches, 1.6 * discard_error(view), samples) == 1


def discard(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> int:
    if view.deadwood == 0:
        return view.best_discard
    loose = loose_cards(view)
    options, kept = candidates(view, loose), view.hand ^ bit(view.best_discard)
    moves, hunches = np.empty(count(options), np.int64), np.empty(count(options), np.float64)
    worths, least_deadwood, most = discard_worths(view, loose, DISCARD), 0, -math.inf
    for index, card in enumerate(each(options)):
        moves[index], hunches[index] = card, POINTS_A_DISCARD * worths[card]
        most = max(most, hunches[index])
        if card == view.best_discard:
            least_deadwood = index
    if expert.would_knock(view, kept, limit, until, True, PATIENCE):
        hunches[least_deadwood] = most + knock_edge(view, kept) / point(view)
    return best_move(view, moves, hunches, discard_error(view), samples)


def knock(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> bool:
    if not simple.knock(view, limit, until):
        return False
    moves, hunches = no_or_yes(knock_edge(view, view.hand) / point(view))
    return best_move(view, moves, hunches, KNOCK_ERROR, samples) == 1


def no_or_yes(edge: float) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    return np.array((0, 1)), np.array((0.0, edge))


def discard_error(view: View) -> float:
    """The variance of the part of `expert`'s error between two discards that look-ahead finds."""
    return 3.3 + 0.2 * min(view.turn, 12) ** 2


def point(view: View) -> float:
    """Roughly what one point is worth in the game, at these scores."""
    return max(1e-9, game_chance(view, 1, 25.0) - game_chance(view, -1, 25.0)) / 70


def best_move(
    view: View, moves: NDArray[np.int64], hunches: NDArray[np.float64], error: float, samples: int
) -> int:
    """Race the moves, each starting from its hunch. Both arrays are overwritten."""
    samples = math.ceil(samples * min(1.0, view.turn / FULL_EFFORT_TURN))
    trust = NOISE**2 / error  # the deals that a hunch is worth
    means, racing, played, unit = hunches, len(moves), 0, point(view)
    while True:
        still_to_learn = NOISE * math.sqrt(1 / (trust + played) - 1 / (trust + samples))
        racing = drop_beaten(moves, means, racing, SURE * still_to_learn)
        if racing == 1 or played == samples:
            return moves[0]
        endings = look_ahead(view, moves[:racing], likely_hands(view, min(BATCH, samples - played)))
        for sample in range(len(endings)):
            played += 1
            for index in range(racing):
                won, points = endings[sample, index, 1], endings[sample, index, 2]
                worth = game_chance(view, won, float(abs(points))) / unit
                means[index] += (worth - means[index]) / (trust + played)


def drop_beaten(
    moves: NDArray[np.int64], means: NDArray[np.float64], racing: int, margin: float
) -> int:
    """Move those within `margin` of the leader to the front, and count them."""
    lead, close = -math.inf, 0
    for index in range(racing):
        lead = max(lead, means[index])
    for index in range(racing):
        if means[index] >= lead - margin:
            moves[close], means[close] = moves[index], means[index]
            close += 1
    return close


def look_ahead(view: View, moves: NDArray[np.int64], hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """Play every move against each of these hands: [hand, move, (outcome, won, points)]."""
    endings = np.empty((len(hands), len(moves), 3), np.int64)
    for sample in range(len(hands)):
        deal = hands[sample], random_below(view, 2**32)
        for index in range(len(moves)):
            outcome, won, points = play_out(
                view, deal, moves[index], expert.draw, quick_discard, quick_knock
            )
            endings[sample, index, 0] = outcome
            endings[sample, index, 1] = won
            endings[sample, index, 2] = points
    return endings
