"""One number for each entrant of a round robin, from who won at each table.

The model is Luce's: at any table, the chances to win are in proportion to the players' *strengths*.
A rating is 400 times the logarithm of a strength to the base 10, as in chess, and the mean rating
is 0. The fit is by maximum likelihood. Errors come from how the *groups* of deals differ.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import root
from scipy.sparse.csgraph import connected_components
from scipy.special import softmax

from gin_sim.simulator.jit.records import Bools, Floats, Ints
from gin_sim.simulator.stats import intervals
from gin_sim.simulator.stats.intervals import Estimate

RATING_POINTS = 400 / np.log(10)  # for each unit of the natural logarithm of a strength
# Each entrant is given this much of a win beside its own, as in Jeffreys's prior for a rate.
# Without it, an entrant who never won would have no rating, and nor would the mean.
PRIOR_WINS = 0.5


class Ratings(NamedTuple):
    estimate: Estimate  # by entrant
    chances: Floats  # that the ratings give, by table and place, of the games that are finished


def fit(seated: Ints, wins: Ints, blocks: Ints) -> Ratings:
    """Rate the entrants.

    Args:
        seated: The entrant at each table and place.
        wins: The games won, by table, place and group.
        blocks: How many blocks of games each group has.
    """
    seats_held = np.bincount(seated.ravel())
    won = wins.sum(axis=-1) + PRIOR_WINS / seats_held[seated]
    log_strengths = _most_likely(seated, won)
    chances = softmax(log_strengths[seated], axis=1)

    # By the delta method, each group moves the fit by its surplus of wins over the information.
    surplus_by_place = wins - chances[..., None] * wins.sum(axis=1, keepdims=True)
    surplus = _by_entrant(seated, surplus_by_place)
    # The information says nothing of the mean. Adding a constant fills that gap, and moves no fit.
    information = _information(seated, chances, won.sum(axis=1)) + 1
    moves = np.linalg.solve(information, surplus)  # by entrant and group
    margin = intervals.mean(moves * blocks.sum(), blocks).margin

    # The rating of one who is cut off rests on the prior alone, and has the error of that count.
    is_cut_off = cut_off(seated, wins.sum(axis=-1))
    of_the_prior = intervals.NORMAL_QUANTILE / np.sqrt(PRIOR_WINS)
    margin = RATING_POINTS * np.hypot(margin, is_cut_off * of_the_prior)
    ratings = RATING_POINTS * log_strengths
    return Ratings(Estimate(ratings, ratings - margin, ratings + margin), chances)


def _by_entrant(seated: Ints, by_place: Floats) -> Floats:
    """Add up figures by table and place, and by any further axis, for each entrant."""
    totals = np.zeros((seated.max() + 1, *by_place.shape[2:]))
    np.add.at(totals, seated, by_place)
    return totals


def _by_pair(seated: Ints, by_places: Floats) -> Floats:
    """Add up figures by table and two places, for each two entrants."""
    totals = np.zeros((seated.max() + 1,) * 2)
    np.add.at(totals, (seated[:, :, None], seated[:, None, :]), by_places)
    return totals


def _information(seated: Ints, chances: Floats, games: Floats) -> Floats:
    """Return how fast each entrant's expected wins grow with each one's log strength."""
    same_place = np.eye(seated.shape[1])
    covariances = chances[:, :, None] * (same_place - chances[:, None, :])
    return _by_pair(seated, games[:, None, None] * covariances)


def _most_likely(seated: Ints, won: Floats) -> Floats:
    """Return the log strengths, with a mean of 0, at which each entrant expects its real wins."""
    games = won.sum(axis=1)
    log_wins = np.log(_by_entrant(seated, won))

    def errors_and_slopes(log_strengths: Floats) -> tuple[Floats, Floats]:
        chances = softmax(log_strengths[seated], axis=1)
        expected = _by_entrant(seated, chances * games[:, None])
        # Expected and real wins have the same total, so these are all 0 only if the mean is.
        errors = np.log(expected) - log_wins + log_strengths.mean()
        slopes = _information(seated, chances, games) / expected[:, None] + 1 / len(expected)
        return errors, slopes

    return root(errors_and_slopes, log_wins - log_wins.mean(), jac=True, method="lm").x


def cut_off(seated: Ints, wins: Ints) -> Bools:
    """Mark the entrants outside the largest set in which each beat each, directly or by a chain.

    Between such sets every game went one way, which any wider gap would explain better. Of two
    sets of one size, the stronger counts as the larger. `wins` is by table and place.
    """
    has_beaten = _by_pair(seated, wins[:, :, None].astype(float)) > 0
    _, sets = connected_components(has_beaten, connection="strong")
    sizes = np.bincount(sets)
    wins_a_seat = _by_entrant(seated, wins.astype(float)) / np.bincount(seated.ravel())
    leader = max(range(len(sets)), key=lambda at: (sizes[sets[at]], wins_a_seat[at]))
    return sets != sets[leader]
