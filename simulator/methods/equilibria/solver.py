"""Find the symmetric equilibria of a game for two or three, and say which are stable.

`payoffs` has an axis for each seat, and is what the first seat's strategy earns against the
others', whose order does not matter. A *mix* has a share for each strategy, and its *support* is
the strategies that have any. In an *equilibrium* every seat plays one mix, and no strategy earns
more against it than those of its support, which all earn the same.

The method is to try each support in turn, the smallest first, and to skip one in which a strategy
is dominated (Porter, Nudelman and Shoham, 2008).
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import root

from gin_sim.simulator.jit.records import Floats
from gin_sim.simulator.methods.equilibria import populations

# These keep the search to a few seconds, where many strategies are nearly equal.
MOST_SUPPORTS = 25_000
MOST_ATTEMPTS = 10_000  # to solve the equations of a support
MOST_ENDINGS = 20  # of populations, from which to look further
MOST_STEPS = 50  # from each of those
ROUNDING = 1e-9  # in a share, or in a payoff as a share of the widest gap between payoffs
SAME_MIX = 1e-5  # solutions whose shares are all this close are one
OFF_CENTRE = 0.9  # how far an attempt starts from the even mix, towards a corner or an edge

Support = Sequence[int]


class Equilibrium(NamedTuple):
    mix: Floats
    stable: bool  # whether a population that is nudged away from it comes back


class Solution(NamedTuple):
    equilibria: list[Equilibrium]
    searched_up_to: int  # every mix of at most so many strategies has been considered


def earnings(payoffs: Floats, mix: Floats) -> Floats:
    """Return what each strategy earns when every other seat plays the mix."""
    return _against_one(payoffs, mix) @ mix


def _against_one(payoffs: Floats, mix: Floats) -> Floats:
    """Return what each strategy earns against each other, if any third seat plays the mix."""
    return payoffs @ mix if payoffs.ndim == 3 else payoffs


def _slopes(payoffs: Floats, mix: Floats) -> Floats:
    """Return how fast each strategy's earnings (the row) grow with each share (the column)."""
    other_seats = payoffs.ndim - 1
    return other_seats * _against_one(payoffs, mix)


def _among(payoffs: Floats, strategies: Support) -> Floats:
    """Return the game in which every seat has only these strategies."""
    return payoffs[np.ix_(*[strategies] * payoffs.ndim)]


def solve(payoffs: Floats) -> Solution:
    """Return the equilibria. Of strategies that are exactly alike, they use only the first."""
    scaled = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)
    distinct = _distinct(scaled)
    game = _among(scaled, distinct)
    mixes, searched_up_to = _search(game)

    equilibria = []
    for mix in mixes:
        of_all = np.zeros(len(payoffs))
        of_all[distinct] = mix
        equilibria.append(Equilibrium(of_all, _is_stable(game, mix)))
    return Solution(equilibria, searched_up_to or len(payoffs))


def _distinct(payoffs: Floats) -> list[int]:
    """Return the strategies that differ from every earlier one, as a player or as an opponent."""
    kept: list[int] = []
    for strategy in range(len(payoffs)):
        as_player = abs(payoffs[kept] - payoffs[strategy])
        as_opponent = abs(payoffs.swapaxes(0, 1)[kept] - payoffs[:, strategy])
        if all(gaps.max() > ROUNDING for gaps in as_player + as_opponent):
            kept.append(strategy)
    return kept


def _search(payoffs: Floats) -> tuple[list[Floats], int | None]:
    """Return the equilibria's mixes, and the size at which the search stopped, if it had to."""
    candidates = _never_dominated(payoffs)
    found: list[Floats] = []
    supports_left = MOST_SUPPORTS
    attempts_left = MOST_ATTEMPTS
    for size in range(1, len(candidates) + 1):
        supports_left -= math.comb(len(candidates), size)
        if supports_left < 0:
            break
        supports = itertools.combinations(candidates, size)
        hopeful = [support for support in supports if not _dominated(payoffs, support)]
        starts = list(_starts(size, seats=payoffs.ndim))
        attempts_left -= len(hopeful) * len(starts)
        if attempts_left < 0:
            break
        for support, start in itertools.product(hopeful, starts):
            _add_if_new(found, _attempt(payoffs, support, start))
    else:
        return found, None

    # There are too many larger supports to try, so look near where populations end up.
    for ending in populations.endings(payoffs)[:MOST_ENDINGS]:
        mix = _nearby_equilibrium(payoffs, ending.mix)
        used = np.flatnonzero(mix > SAME_MIX)
        _add_if_new(found, _attempt(payoffs, used.tolist(), mix[used]))
    return found, size - 1


def _dominated(payoffs: Floats, support: Support) -> list[int]:
    """Return those of a support that one strategy beats, whichever of the support they meet."""
    rows = payoffs[:, support]
    if payoffs.ndim == 3:
        rows = rows[:, :, support].reshape(len(payoffs), -1)
    # By any strategy, and one of the support.
    least_leads = (rows[:, None] - rows[None, support]).min(axis=2)
    is_dominated = (least_leads > ROUNDING).any(axis=0)
    return list(itertools.compress(support, is_dominated))


def _never_dominated(payoffs: Floats) -> list[int]:
    """Take out dominated strategies until none is left to take. No equilibrium has one."""
    left = list(range(len(payoffs)))
    while dominated := _dominated(payoffs, left):
        left = [strategy for strategy in left if strategy not in dominated]
    return left


def _starts(size: int, seats: int) -> Iterator[Floats]:
    """Yield the mixes from which to solve for a support of this size.

    With two seats the equations are linear, and one start is enough. With three they are
    quadratic and may have several roots, so there is also a start near each corner and each edge.
    """
    even = np.full(size, 1 / size)
    yield even
    if seats == 2:
        return
    for first, second in itertools.combinations_with_replacement(np.eye(size), 2):
        corner_or_edge = (first + second) / 2
        if not np.allclose(corner_or_edge, even):
            yield even + OFF_CENTRE * (corner_or_edge - even)


def _attempt(payoffs: Floats, support: Support, start: Floats) -> Floats | None:
    """Look for shares at which the support all earn the same. Return them if none earns more."""
    game = _among(payoffs, support)

    def equations(shares: Floats) -> Floats:
        earned = earnings(game, shares)
        errors = earned - earned[0]
        errors[0] = shares.sum() - 1
        return errors

    def derivatives(shares: Floats) -> Floats:
        slopes = _slopes(game, shares)
        rows = slopes - slopes[0]
        rows[0] = 1
        return rows

    shares = root(equations, start, jac=derivatives, tol=ROUNDING**1.5).x
    if not shares.min() > SAME_MIX:  # a smaller support has that solution, if it is one
        return None
    mix = np.zeros(len(payoffs))
    mix[list(support)] = shares / shares.sum()
    earned = earnings(payoffs, mix)
    return mix if earned.max() - earned[list(support)].min() <= ROUNDING else None


def _nearby_equilibrium(payoffs: Floats, start: Floats) -> Floats:
    """Look for an equilibrium of any support. The mix that is returned may fall short of one.

    For each strategy, its share or its shortfall from the best earnings must be 0, and neither may
    be negative. Fischer and Burmeister's function of the two is 0 just then.
    """

    def errors(unknowns: Floats) -> Floats:
        mix = unknowns[:-1]
        shortfalls = unknowns[-1] - earnings(payoffs, mix)
        return np.append(mix + shortfalls - np.hypot(mix, shortfalls), mix.sum() - 1)

    best_earnings = earnings(payoffs, start).max()
    limit = {"maxiter": MOST_STEPS * len(start)}
    return root(errors, np.append(start, best_earnings), method="lm", options=limit).x[:-1]


def _add_if_new(found: list[Floats], mix: Floats | None) -> None:
    if mix is not None and all(abs(mix - known).max() > SAME_MIX for known in found):
        found.append(mix)


def _is_stable(payoffs: Floats, mix: Floats) -> bool:
    """Tell whether a population that copies its winners returns to an equilibrium.

    It does if every outsider earns less, and if every small shift within the support dies away.
    The second is read from the eigenvalues of the replicator equation's derivative. A population
    that circles the mix for ever, as in rock-paper-scissors, does not return.
    """
    is_used = mix > 0
    earned = earnings(payoffs, mix)
    if (earned[~is_used] >= earned @ mix - ROUNDING).any():
        return False
    shares = mix[is_used]
    slopes = _slopes(payoffs, mix)[np.ix_(is_used, is_used)]
    derivative = shares[:, None] * (slopes - shares @ slopes)
    # Shares add up to 1, so the last moves against the others, and needs no row of its own.
    of_free_shares = derivative[:-1, :-1] - derivative[:-1, -1:]
    return bool((np.linalg.eigvals(of_free_shares).real < -ROUNDING).all())
