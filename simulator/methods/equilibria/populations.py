"""Follow populations in which a strategy spreads as fast as it beats the average.

This is the replicator equation of Taylor and Jonker (1978). `payoffs` has an axis for each seat,
and is what the first seat's strategy earns against the others'. A *mix* has a share for each
strategy.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import softmax

from gin_sim.simulator.jit.records import Floats

STARTS = 100  # random populations, which give each ending's share to within about a tenth
# In one generation, the widest gap in the payoffs would multiply a strategy's odds by e. This many
# are enough to act on a gap of a few thousandths of that.
GENERATIONS = 2_000
# Most of the change comes early, so the times at which shares are noted begin close together.
TIMES = GENERATIONS * np.linspace(0, 1, 1_500) ** 2
LEAST_SHARE = 0.01  # a strategy with less has died out


class Ending(NamedTuple):
    """The populations that are left with the same strategies."""

    survivors: tuple[int, ...]
    share_of_starts: float
    mix: Floats  # of the first of them, on average over the later half of the time
    path: Floats  # of that one, by strategy and by each of its times
    times: Floats = TIMES  # in generations


def _earnings(payoffs: Floats, mixes: Floats) -> Floats:
    """Return what each strategy earns in each population. Both are by population and strategy."""
    by_population_last = payoffs @ mixes.T
    while by_population_last.ndim > 2:
        by_population_last = (by_population_last * mixes.T).sum(axis=-2)
    return by_population_last.T


def endings(payoffs: Floats) -> list[Ending]:
    """Follow random populations, and group them by who survives. The commonest comes first."""
    strategies = len(payoffs)
    starts = np.random.default_rng(0).dirichlet(np.ones(strategies), STARTS)
    scaled = payoffs / (np.ptp(payoffs) or 1)

    def growth(_: float, log_shares: Floats) -> Floats:
        """Logarithms of shares grow steadily, and cannot make a share negative."""
        mixes = softmax(log_shares.reshape(starts.shape), axis=1)
        earnings = _earnings(scaled, mixes)
        average = (earnings * mixes).sum(axis=1, keepdims=True)
        return (earnings - average).ravel()

    solution = solve_ivp(growth, (0, GENERATIONS), np.log(starts).ravel(), t_eval=TIMES, rtol=1e-5)
    is_late = TIMES > GENERATIONS / 2
    alike = defaultdict(list)
    for log_path in solution.y.reshape(STARTS, strategies, len(TIMES)):
        path = softmax(log_path, axis=0)
        mix = np.average(path[:, is_late], axis=1, weights=np.gradient(TIMES)[is_late])
        survivors = tuple(np.flatnonzero(mix >= LEAST_SHARE).tolist())
        alike[survivors].append((mix, path))
    found = [Ending(left, len(group) / STARTS, *group[0]) for left, group in alike.items()]
    return sorted(found, key=lambda ending: -ending.share_of_starts)
