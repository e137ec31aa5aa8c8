"""What a count may be, if a promised rate holds."""

from scipy.stats import binom

PROMISED = 0.05  # of intervals miss, and of jobs among equals name a winner
BAD_LUCK = 0.005  # the chance that a true promise falls outside one of these bounds


def most_misses(trials):
    return binom.isf(BAD_LUCK, trials, PROMISED)


def fewest_misses(trials):
    """With fewer, the intervals are wider than they need be."""
    return binom.ppf(BAD_LUCK, trials, PROMISED)
