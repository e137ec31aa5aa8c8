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
from ._expert.game_chance import LOST, WON, game_chance
from ._expert.knock_edge import PATIENCE, knock_edge
from ._expert.likely_hands import likely_hands
from ._expert.sketch import quick_discard, quick_knock
from ._expert.worths import DISCARD, DRAW, candidates, discard_worths, loose_cards, take_worth
from .simple import Limit, Until

Samples = Annotated[int, (1, 100_000), "The most deals that it imagines for one decision"]

SAMPLES = 512
BATCH = 32  # deals, between two looks at which moves are beaten
FULL_EFFORT_TURN = 6  # before it, hands take longer to play out, and `expert` errs less
SURE = 1.3  # a move is dropped when it is this many standard errors behind

# A move's *hunch* is `expert`'s opinion of it, in points. These are from simulated decisions.
NOISE = 40.0  # the spread of the difference between two moves in one deal
POINTS_A_TAKE = 8.0  # what a unit of `expert`'s worth of a take comes to
POINTS_A_DISCARD = 0.9  # and of a discard
KNOCK_ERROR = 50.0  # the variance of its error on a knock
DRAW_ERROR_RATIO = 1.6  # that on a draw, as a multiple of that on a discard

USUAL_POINTS = 25.0  # for a hand
USUAL_SWING = 70  # the points that winning such a hand, in place of losing it, is counted as
LEAST_SWING = 1e-9  # in the chance of winning a game that is all but decided


def draw(view: View, samples: Samples = SAMPLES) -> bool:
    """Race a take against a draw from the stock."""
    moves, hunches = no_or_yes(POINTS_A_TAKE * take_worth(view, DRAW))
    return best_move(view, moves, hunches, DRAW_ERROR_RATIO * discard_error(view), samples) == 1


def discard(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> int:
    """Return the best of the discards that `expert` would weigh, by playing each one out."""
    if view.deadwood == 0:  # the best discard leaves no deadwood, which is gin
        return view.best_discard
    loose = loose_cards(view)
    discards = candidates(view, loose)
    worths = discard_worths(view, loose, DISCARD)
    moves = np.empty(count(discards), np.int64)
    hunches = np.empty(count(discards), np.float64)
    best_hunch = -math.inf
    knock_index = 0  # will be the place in `moves` of `view.best_discard`, which a knock throws
    for index, card in enumerate(each(discards)):
        moves[index] = card
        hunches[index] = POINTS_A_DISCARD * worths[card]
        best_hunch = max(best_hunch, hunches[index])
        if card == view.best_discard:
            knock_index = index

    # So far the hunches assume that I play on. If `expert` would knock, the knock's discard is put
    # ahead of them all by what the knock adds to my chance in the game, converted to points.
    kept = view.hand ^ bit(view.best_discard)
    judge = True  # `expert` weighs the knock, rather than knocking whenever it may
    if expert.would_knock(view, kept, limit, until, judge, PATIENCE):
        hunches[knock_index] = best_hunch + knock_edge(view, kept) / point(view)
    return best_move(view, moves, hunches, discard_error(view), samples)


def knock(view: View, limit: Limit = 10, until: Until = 50, samples: Samples = SAMPLES) -> bool:
    """Race a knock against playing on, if `limit` and `until` allow one."""
    if not simple.knock(view, limit, until):
        return False
    moves, hunches = no_or_yes(knock_edge(view, view.hand) / point(view))
    return best_move(view, moves, hunches, KNOCK_ERROR, samples) == 1


def no_or_yes(edge: float) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the moves 0 and 1, and hunches by which 1 leads by `edge`."""
    return np.array((0, 1)), np.array((0.0, edge))


def discard_error(view: View) -> float:
    """Return the variance of the error between two discards' hunches that look-ahead can find."""
    return 3.3 + 0.2 * min(view.turn, 12) ** 2


def point(view: View) -> float:
    """Return roughly what one point adds to the chance in the game, at these scores."""
    swing = game_chance(view, WON, USUAL_POINTS) - game_chance(view, LOST, USUAL_POINTS)
    return max(LEAST_SWING, swing) / USUAL_SWING


def best_move(
    view: View, moves: NDArray[np.int64], hunches: NDArray[np.float64], error: float, samples: int
) -> int:
    """Race the moves in at most so many deals, and return the winner. Both arrays are overwritten.

    A move's mean starts at its hunch, whose variance is `error`, and each deal updates it as for a
    normal prior. The moves that are still racing are kept at the front of the arrays.
    """
    effort = min(1.0, view.turn / FULL_EFFORT_TURN)
    deals = math.ceil(samples * effort)
    trust = NOISE**2 / error  # the deals that a hunch is worth
    chance_a_point = point(view)
    means = hunches  # the same array, which is updated in place
    racing = len(moves)  # how many moves are still in the race
    played = 0
    while True:
        # `still_to_learn` is the standard deviation of the change that the remaining deals may make
        # to the gap between two means. Its variance is the gap's now, less the gap's at the end.
        share_to_come = 1 / (trust + played) - 1 / (trust + deals)
        still_to_learn = NOISE * math.sqrt(share_to_come)
        racing = drop_beaten(moves, means, racing, SURE * still_to_learn)
        if racing == 1 or played == deals:
            return moves[0]  # after the last deal the margin is 0, so only leaders are left
        hands = likely_hands(view, min(BATCH, deals - played))
        endings = look_ahead(view, moves[:racing], hands)
        for sample in range(len(endings)):
            played += 1
            for index in range(racing):
                # In an ending from `look_ahead`, place 1 says who won and place 2 has my points.
                result = endings[sample, index, 1]
                points = abs(endings[sample, index, 2])
                worth = game_chance(view, result, float(points)) / chance_a_point
                means[index] += (worth - means[index]) / (trust + played)


def drop_beaten(
    moves: NDArray[np.int64], means: NDArray[np.float64], racing: int, margin: float
) -> int:
    """Of the first `racing` moves, keep those within `margin` of the leader, and count them.

    They and their means are moved to the front of the arrays.
    """
    best_mean = -math.inf
    for index in range(racing):
        best_mean = max(best_mean, means[index])
    kept = 0
    for index in range(racing):
        if means[index] >= best_mean - margin:
            moves[kept] = moves[index]
            means[kept] = means[index]
            kept += 1
    return kept


def look_ahead(view: View, moves: NDArray[np.int64], hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """Play every move out against each of these hands, with the same stock for every move.

    The result has the shape (hands, moves, 3): the outcome, 1 for a win or -1, and my points.
    """
    endings = np.empty((len(hands), len(moves), 3), np.int64)
    for sample in range(len(hands)):
        shuffle = random_below(view, 2**32)
        deal = hands[sample], shuffle
        for index in range(len(moves)):
            outcome, won, points = play_out(
                view, deal, moves[index], expert.draw, quick_discard, quick_knock
            )
            endings[sample, index, 0] = outcome
            endings[sample, index, 1] = won
            endings[sample, index, 2] = points
    return endings
