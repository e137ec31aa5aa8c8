"""95% intervals and tests, from sums by group. docs/method.md gives the reasoning.

A *block* is one set of decks, played once in each seating. Blocks are independent, and the games
within one are not, so every error here comes from how *groups* of blocks differ.

Throughout, `sums` has the shape (..., groups), and holds a figure's sum over each group's blocks.
`blocks` has the shape (groups,), and says how many blocks each group has. The arrays of a result
have the shape (...), so that many figures are estimated at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtr, stdtrit

from gin_sim.simulator.jit.records import Floats, Ints

ALPHA = 0.05  # the chance that an interval misses
NORMAL_QUANTILE = ndtri(1 - ALPHA / 2)  # 1.96
# When fewer groups than this differ from the rest, their spread is no guide to the error.
ENOUGH_TO_DIFFER = 10
ROUNDING = 1e-13  # means that are no further apart than this count as equal
# A confidence sequence is narrowest, for its blocks, at about eight times this many.
FIRST_BLOCKS = 100


class Estimate(NamedTuple):
    """Values with their 95% intervals."""

    value: Floats
    low: Floats
    high: Floats

    @property
    def margin(self) -> Floats:
        """The distance from the value to the further end."""
        return np.maximum(self.high - self.value, self.value - self.low)


class _Spread(NamedTuple):
    """A figure's mean for a block, and what the groups say of its error."""

    value: Floats
    student_margin: Floats  # the standard error, times Student's t
    # Where too few groups differ to trust that margin: the share of all blocks that might be unlike
    # the rest, without one of them having been seen. Elsewhere it is 0.
    unseen_share: Floats


def _degrees_of_freedom(blocks: Ints) -> int:
    return max(1, int(np.count_nonzero(blocks)) - 1)


def _student_quantile(degrees_of_freedom: int | Floats) -> Floats:
    """Return how many standard errors make a 95% margin."""
    return stdtrit(degrees_of_freedom, 1 - ALPHA / 2)


def _spread(sums: ArrayLike, blocks: Ints) -> _Spread:
    """Estimate a mean and its error by the method of batch means, weighting each group by size."""
    is_used = blocks > 0
    sizes = blocks[is_used].astype(float)
    total_blocks = float(blocks.sum())
    freedom = _degrees_of_freedom(blocks)

    group_means = np.asarray(sums, float)[..., is_used] / sizes
    value = group_means @ sizes / total_blocks  # `@ sizes` is a weighted sum over the groups
    squared_deviations = (group_means - value[..., None]) ** 2
    variance_of_block = squared_deviations @ sizes / freedom
    standard_error = np.sqrt(variance_of_block / total_blocks)

    usual_mean = np.median(group_means, axis=-1, keepdims=True)
    unusual_groups = (abs(group_means - usual_mean) > ROUNDING).sum(axis=-1)
    # The formula is Clopper and Pearson's upper bound on the rate of an event that no block showed.
    # A single group says nothing about how much blocks differ, so then any share is possible.
    unseen_share = 1.0 if len(sizes) == 1 else 1 - (ALPHA / 2) ** (1 / total_blocks)
    return _Spread(
        value=value,
        student_margin=_student_quantile(freedom) * standard_error,
        unseen_share=np.where(unusual_groups < ENOUGH_TO_DIFFER, unseen_share, 0.0),
    )


def _bounded(spread: _Spread, least: float, most: float) -> Estimate:
    """Return Student's interval, widened as if any unseen blocks lay at `least` or at `most`."""
    value, margin, unseen_share = spread
    low = value - margin - unseen_share * (value - least)
    high = value + margin + unseen_share * (most - value)
    return Estimate(value, np.maximum(low, least), np.minimum(high, most))


def rate(sums: ArrayLike, blocks: Ints) -> Estimate:
    """Estimate a figure from 0 to 1, such as a win rate.

    The interval is Wilson's, with n as the number of independent games that would be as precise as
    these blocks. Where too few groups differ to tell n, the wider interval of `_bounded` is used.
    """
    spread = _spread(sums, blocks)
    value, margin, unseen_share = spread
    with np.errstate(all="ignore"):  # a rate of 0 or 1 gives NaN, which is not used
        # `pull` is z² / n in Wilson's formula, since margin² = z² * value * (1 - value) / n.
        # It draws the middle of the interval towards a half.
        pull = margin**2 / (value * (1 - value))
        middle = (value + pull / 2) / (1 + pull)
        half_width = np.sqrt(margin**2 + pull**2 / 4) / (1 + pull)
    cautious = _bounded(spread, least=0, most=1)
    too_few_differ = unseen_share > 0
    low = np.where(too_few_differ, cautious.low, middle - half_width)
    high = np.where(too_few_differ, cautious.high, middle + half_width)
    return Estimate(value, low, high)


def difference(sums: ArrayLike, blocks: Ints) -> Estimate:
    """Estimate a difference of two rates, which has been taken within blocks."""
    return _bounded(_spread(sums, blocks), least=-1, most=1)


def amount(sums: ArrayLike, blocks: Ints, reach: float) -> Estimate:
    """Estimate net points, or a difference of them, with Student's interval.

    Points have no bounds, so a block unlike those that were seen is taken to be `reach` away.
    """
    value, margin, unseen_share = _spread(np.divide(sums, reach), blocks)  # in units of `reach`
    half_width = margin + unseen_share
    return Estimate(reach * value, reach * (value - half_width), reach * (value + half_width))


def mean(sums: ArrayLike, blocks: Ints) -> Estimate:
    """Estimate a figure such as a score, with Student's interval. One group gives ends of NaN."""
    value, margin, _ = _spread(sums, blocks)
    half_width = margin if np.count_nonzero(blocks) > 1 else np.nan
    return Estimate(value, value - half_width, value + half_width)


def _linearised(parts: ArrayLike, wholes: Ints | Floats, blocks: Ints) -> Floats:
    """Return sums whose mean is the total of `parts` over that of `wholes`, with nearly its error.

    This is the delta method for a ratio. Both arguments are shaped as sums are.
    """
    total = wholes.sum(axis=-1, keepdims=True)
    with np.errstate(all="ignore"):
        overall_ratio = np.sum(parts, axis=-1, keepdims=True) / total
        residuals = parts - overall_ratio * wholes
        return overall_ratio * blocks + residuals * blocks.sum() / total


def ratio(parts: ArrayLike, wholes: Ints | Floats, blocks: Ints) -> Estimate:
    """Estimate a mean over a count that is itself random, such as turns a hand. NaN if it is 0."""
    return mean(_linearised(parts, wholes, blocks), blocks)


def share(parts: Ints, wholes: Ints, blocks: Ints) -> Estimate:
    """Estimate a `ratio` from 0 to 1, such as the games won of those begun in one seat."""
    _, low, high = rate(_linearised(parts, wholes, blocks), blocks)
    trials = wholes.sum(axis=-1)
    with np.errstate(all="ignore"):
        value = parts.sum(axis=-1) / trials
        # There may be fewer trials than blocks. Even if all succeeded, the rate might be this low.
        highest_low = (ALPHA / 2) ** (1 / trials)
        return Estimate(value, np.minimum(low, highest_low), np.maximum(high, 1 - highest_low))


def proportion(value: Floats, trials: Floats) -> Estimate:
    """Return Wilson's interval, for a rate that has no groups but is worth so many trials."""
    with np.errstate(all="ignore"):
        pull = NORMAL_QUANTILE**2 / trials
    middle = (value + pull / 2) / (1 + pull)
    half_width = np.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    low = np.clip(middle - half_width, 0, value)
    high = np.clip(middle + half_width, value, 1)
    return Estimate(value, low, high)


def average(value: Floats, mean_square: Floats, trials: Floats) -> Estimate:
    """Return Student's interval, for a mean that is not kept by group. One trial gives NaN ends."""
    freedom = np.where(trials >= 2, trials - 1, np.nan)
    variance = np.maximum(mean_square - value**2, 0)
    half_width = _student_quantile(freedom) * np.sqrt(variance / freedom)
    return Estimate(value, value - half_width, value + half_width)


def margin_of_sections(halves: Ints | Floats) -> Floats:
    """Return the 95% margin that a total owes to a sample from which all its terms were valued.

    This is the method of random groups. The sample is cut into sections, and the total is worked
    out again from each alone. The variance of those totals, over their number, is that of the
    total from the whole sample.

    `halves` has the shape (..., 2, sections): each of those totals as two sums, over independent
    halves of the terms. The sums have noise of their own, which a variance would count. The halves
    share only the section, so four times their covariance is the variance without that noise.
    """
    sections = halves.shape[-1]
    deviations = halves - halves.mean(axis=-1, keepdims=True)
    products = deviations[..., 0, :] * deviations[..., 1, :]
    covariance = products.sum(axis=-1) / (sections - 1)
    variance = 4 * np.maximum(covariance, 0) / sections
    return _student_quantile(sections - 1) * np.sqrt(variance)


def widened(estimate: Estimate, margin: Floats, most: float = np.inf) -> Estimate:
    """Allow for an independent error with this 95% margin. Margins add as their squares do.

    The ends stay between `-most` and `most`.
    """
    value, low, high = estimate
    below = np.hypot(value - low, margin)
    above = np.hypot(high - value, margin)
    return Estimate(value, np.maximum(value - below, -most), np.minimum(value + above, most))


def _margin_towards_zero(differences: Estimate) -> Floats:
    """Return the distance from each value to the end of its interval that faces zero."""
    value, low, high = differences
    return np.where(value > 0, value - low, high - value)


def p_values(differences: Estimate, blocks: Ints) -> Floats:
    """Return the p-values of two-sided t-tests against zero.

    They are worked back from the intervals, so each is below ALPHA just when its interval leaves
    out zero, however that has been widened.
    """
    freedom = _degrees_of_freedom(blocks)
    t = abs(differences.value) * _student_quantile(freedom) / _margin_towards_zero(differences)
    return 2 * stdtr(freedom, -t)


def at_any_time(estimate: Estimate, blocks: Ints, least: float, most: float) -> Estimate:
    """Widen an interval to a confidence sequence, which holds wherever the job is stopped.

    It is Robbins's normal mixture, with the measured spread in place of a known one.
    """
    size = blocks.sum() / FIRST_BLOCKS
    boundary = np.sqrt((1 + 1 / size) * np.log((1 + size) / ALPHA**2))  # in standard errors
    stretch = boundary / NORMAL_QUANTILE
    value = estimate.value
    low = value + stretch * (estimate.low - value)
    high = value + stretch * (estimate.high - value)
    return Estimate(value, np.clip(low, least, most), np.clip(high, least, most))


def p_values_at_any_time(differences: Estimate, blocks: Ints) -> Floats:
    """Return p-values that are below ALPHA just when `at_any_time` would leave out zero."""
    size = blocks.sum() / FIRST_BLOCKS
    z = NORMAL_QUANTILE * differences.value / _margin_towards_zero(differences)
    p = np.sqrt(1 + size) * np.exp(
        -(z**2) * size / (2 + 2 * size)
    )  # its boundary, solved for ALPHA
    return np.minimum(p, 1)


def holm(p: Floats) -> Floats:
    """Adjust p-values by Holm's method, so that the chance of any false verdict is at most ALPHA.

    The smallest of n is multiplied by n, the next by n - 1, and so on, and they keep their order.
    """
    smallest_first = np.argsort(p, kind="stable")
    multipliers = np.arange(len(p), 0, -1)
    adjusted = np.empty(len(p))
    adjusted[smallest_first] = np.maximum.accumulate(p[smallest_first] * multipliers)
    return np.minimum(adjusted, 1)
