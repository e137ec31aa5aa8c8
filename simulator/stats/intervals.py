"""Intervals and tests from group sums. docs/method.md gives the reasoning.

Blocks are independent, and games within one are not, so every error here comes from how groups
of blocks differ. `sums` has a group on its last axis, and holds the sum of a figure over that
group's blocks; `blocks` says how many blocks each group has.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtr, stdtrit

from gin_sim.simulator.jit.records import Floats, Ints

ALPHA = 0.05
# When fewer groups than this differ from the rest, their spread is no guide to the error.
ENOUGH_TO_DIFFER = 10
# A confidence sequence is narrowest, for its blocks, at about eight times this many.
FIRST_BLOCKS = 100


class Estimate(NamedTuple):
    """Values with their 95% intervals."""

    value: Floats
    low: Floats
    high: Floats

    @property
    def margin(self) -> Floats:
        return np.maximum(self.high - self.value, self.value - self.low)


class _Spread(NamedTuple):
    value: Floats
    error: Floats
    t: float
    missed: Floats  # the share of blocks that might differ without one having been seen, or 0


def _freedom(blocks: Ints) -> int:
    return max(1, int(np.count_nonzero(blocks)) - 1)


def _spread(sums: ArrayLike, blocks: Ints) -> _Spread:
    sizes, total = blocks[blocks > 0].astype(float), float(blocks.sum())
    means = np.asarray(sums, float)[..., blocks > 0] / sizes
    value = means @ sizes / total
    variance = (means - value[..., None]) ** 2 @ sizes / _freedom(blocks)
    differing = (abs(means - np.median(means, axis=-1, keepdims=True)) > 1e-13).sum(axis=-1)
    unseen = 1.0 if len(sizes) == 1 else 1 - (ALPHA / 2) ** (1 / total)
    missed = np.where(differing < ENOUGH_TO_DIFFER, unseen, 0.0)
    t = stdtrit(_freedom(blocks), 1 - ALPHA / 2)
    return _Spread(value, np.sqrt(variance / total), t, missed)


def _bounded(spread: _Spread, least: float, most: float) -> Estimate:
    value, error, t, missed = spread
    low = value - t * error - missed * (value - least)
    high = value + t * error + missed * (most - value)
    return Estimate(value, np.maximum(low, least), np.minimum(high, most))


def rate(sums: ArrayLike, blocks: Ints) -> Estimate:
    """A figure from 0 to 1: Wilson's interval, for as many games as the blocks are worth."""
    spread = _spread(sums, blocks)
    value, error, t, missed = spread
    cautious = _bounded(spread, 0, 1)
    with np.errstate(all="ignore"):
        pull = (t * error) ** 2 / (value * (1 - value))
        middle = (value + pull / 2) / (1 + pull)
        half = np.sqrt((t * error) ** 2 + pull**2 / 4) / (1 + pull)
    low = np.where(missed, cautious.low, middle - half)
    return Estimate(value, low, np.where(missed, cautious.high, middle + half))


def difference(sums: ArrayLike, blocks: Ints) -> Estimate:
    """A difference of two rates, taken within blocks."""
    return _bounded(_spread(sums, blocks), -1, 1)


def amount(sums: ArrayLike, blocks: Ints, reach: float) -> Estimate:
    """Net points, or a difference of them. A block unlike those seen might be `reach` away."""
    value, error, t, missed = _spread(np.divide(sums, reach), blocks)
    half = t * error + missed
    return Estimate(reach * value, reach * (value - half), reach * (value + half))


def mean(sums: ArrayLike, blocks: Ints) -> Estimate:
    """A figure with no bounds, such as a score. One group gives no interval: its ends are NaN."""
    value, error, t, _ = _spread(sums, blocks)
    half = t * error if np.count_nonzero(blocks) > 1 else np.nan
    return Estimate(value, value - half, value + half)


def _linearised(parts: ArrayLike, wholes: Ints | Floats, blocks: Ints) -> Floats:
    """Sums whose mean is the ratio of the totals, and whose error is that ratio's, nearly."""
    total = wholes.sum(axis=-1, keepdims=True)
    with np.errstate(all="ignore"):
        value = np.sum(parts, axis=-1, keepdims=True) / total
        return value * blocks + (parts - value * wholes) * blocks.sum() / total


def ratio(parts: ArrayLike, wholes: Ints | Floats, blocks: Ints) -> Estimate:
    """A mean over a count that is itself random, such as turns a hand. NaN if that count is 0."""
    return mean(_linearised(parts, wholes, blocks), blocks)


def share(parts: Ints, wholes: Ints, blocks: Ints) -> Estimate:
    """The same for a figure from 0 to 1, such as the games won of those begun in one seat."""
    _, low, high = rate(_linearised(parts, wholes, blocks), blocks)
    total = wholes.sum(axis=-1)
    with np.errstate(all="ignore"):
        seen = (ALPHA / 2) ** (1 / total)  # there may be fewer trials than blocks
        return Estimate(
            parts.sum(axis=-1) / total, np.minimum(low, seen), np.maximum(high, 1 - seen)
        )


def proportion(value: Floats, trials: Floats) -> Estimate:
    """Wilson's interval, for a count that is not kept by group but is worth so many trials."""
    with np.errstate(all="ignore"):
        pull = ndtri(1 - ALPHA / 2) ** 2 / trials
    middle = (value + pull / 2) / (1 + pull)
    half = np.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return Estimate(value, np.clip(middle - half, 0, value), np.clip(middle + half, value, 1))


def average(value: Floats, mean_square: Floats, trials: Floats) -> Estimate:
    """Student's interval for a mean of that kind. Its ends are NaN below two trials."""
    freedom = np.where(trials >= 2, trials - 1, np.nan)
    variance = np.maximum(mean_square - value**2, 0)
    half = stdtrit(freedom, 1 - ALPHA / 2) * np.sqrt(variance / freedom)
    return Estimate(value, value - half, value + half)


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
    return stdtrit(sections - 1, 1 - ALPHA / 2) * np.sqrt(variance)


def widened(estimate: Estimate, margin: Floats, most: float = np.inf) -> Estimate:
    """Allow for an independent error with this 95% margin. Margins add as their squares do.

    The ends stay between `-most` and `most`.
    """
    value, low, high = estimate
    below = np.hypot(value - low, margin)
    above = np.hypot(high - value, margin)
    return Estimate(value, np.maximum(value - below, -most), np.minimum(value + above, most))


def p_values(differences: Estimate, blocks: Ints) -> Floats:
    """Two-sided, and below ALPHA just when the interval leaves out zero."""
    value, low, high = differences
    towards_zero = np.where(value > 0, value - low, high - value)
    t = stdtrit(_freedom(blocks), 1 - ALPHA / 2)
    return 2 * stdtr(_freedom(blocks), -abs(value) * t / towards_zero)


def at_any_time(estimate: Estimate, blocks: Ints, least: float, most: float) -> Estimate:
    """Widened to a confidence sequence, which holds wherever the job is stopped.

    It is Robbins's normal mixture, with the measured spread in place of a known one.
    """
    (value, low, high), size = estimate, blocks.sum() / FIRST_BLOCKS
    wider = np.sqrt((1 + 1 / size) * np.log((1 + size) / ALPHA**2)) / ndtri(1 - ALPHA / 2)
    ends = (np.clip(value + wider * (end - value), least, most) for end in (low, high))
    return Estimate(value, *ends)


def p_values_at_any_time(differences: Estimate, blocks: Ints) -> Floats:
    """Below ALPHA just when `at_any_time` would leave out zero."""
    (value, low, high), size = differences, blocks.sum() / FIRST_BLOCKS
    errors = ndtri(1 - ALPHA / 2) * value / np.where(value > 0, value - low, high - value)
    return np.minimum(np.sqrt(1 + size) * np.exp(-(errors**2) * size / (2 + 2 * size)), 1)


def holm(p: Floats) -> Floats:
    """Adjusted so that the chance of any false verdict among them all is at most ALPHA."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
