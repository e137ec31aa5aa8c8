"""The network in floats, and how lessons change it: plain gradient descent, one at a time.

Only +, - and * are used, in a fixed order, so a seed gives the same weights on any processor.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.jit.decorators import compiled, inlined
from gin_sim.simulator.jit.vectors import (
    CACHE_LINE,
    UNITS,
    clipped,
    dot,
    load,
    plus,
    products,
    store,
    times,
    where_equal,
)
from gin_sim.simulator.methods.training.practice import Lessons
from gin_sim.simulator.network import rows
from gin_sim.simulator.network.layers import (
    CEILING,
    NETWORK,
    SCALE,
    Head,
    Network,
    Weights,
    first_sums,
    weights_layout,
)

FLOATS = weights_layout(np.float32)

UPPER_RATE = 0.2  # of the first layer's
SHEET_RATE = 0.05  # a sheet's features come eight at a time, and its values must be smooth
MOST_ERROR = 4.0
STRIDE = 1_000_003  # a prime: it takes the lessons of a hand far apart


def aligned(weights: Weights) -> Weights:
    """The weights, moved if need be to the start of a cache line, where they are faster."""
    if weights.ctypes.data % CACHE_LINE == 0:
        return weights
    room = np.empty(weights.nbytes + CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % CACHE_LINE :][: weights.nbytes]
    copy[:] = weights.view(np.uint8)
    return copy.view(weights.dtype)


def new_weights(seed: int) -> Weights:
    """Small random weights, with one path through them that prefers less deadwood."""
    weights, stream = np.zeros(1, FLOATS), np.random.PCG64(seed)
    for name, reach in (("first", 0.025), ("second", 0.2), ("last", 0.3)):
        draws = stream.random_raw(weights[name].shape) >> 40
        weights[name] = reach * (draws / 2**23 - 1)
    weights["first_bias"], weights["second_bias"] = 0.4, 0.1
    first, second = weights["first"][0], weights["second"][0]
    first[: rows.TURN.start] = first[rows.SHEET_SCORELESS.start :] = first[:, 0] = second[0] = 0
    first[rows.SET_MATES.start : rows.RUN_MATES.start, 0] = np.repeat(np.arange(1, 11), 16) / -75
    weights["first_bias"][0, 0, 0], second[0, 0], weights["last"][0, 0] = 2, 1, 1
    second[1:, 0], weights["last_bias"][0] = 0, (-1.2, 0, 1.5)
    return aligned(weights)


def as_floats(network: Weights) -> Weights:
    return aligned((network.view(np.int16) / np.float32(SCALE)).view(FLOATS))


def as_integers(weights: Weights) -> Weights:
    scaled = np.rint(weights.view(np.float32) * np.float32(SCALE))
    network = scaled.clip(-(2**15), 2**15 - 1).astype(np.int16).view(NETWORK)
    network["second"] = network["second"].clip(-CEILING, CEILING)
    return aligned(network)


@inlined
def _learn_one(weights: Network, lesson: Any, rate: float, levels: NDArray[np.float32]) -> None:
    sums, start = first_sums(weights, lesson), lesson.head * UNITS
    raised = clipped(sums, CEILING / SCALE)
    active = products(raised, times(raised, 0.5))
    error = lesson.target - weights.last_bias[lesson.head]
    for unit in range(UNITS):
        level = dot(active, load(weights.second, start + unit)) + weights.second_bias[start + unit]
        levels[unit] = max(level, np.float32(0))
        error -= levels[unit] * weights.last[start + unit]

    step = rate * max(-MOST_ERROR, min(error, MOST_ERROR))
    step *= SHEET_RATE if lesson.head == Head.SHEET else 1.0
    change = times(active, 0.0)
    weights.last_bias[lesson.head] += UPPER_RATE * step
    for unit in range(start, start + UNITS):
        if levels[unit - start] > 0:
            push, row = step * weights.last[unit], load(weights.second, unit)
            change = plus(change, times(row, push))
            store(weights.second, unit, plus(row, times(active, UPPER_RATE * push)))
            weights.second_bias[unit] += UPPER_RATE * push
            weights.last[unit] += UPPER_RATE * step * levels[unit - start]
    change = where_equal(
        sums, raised, products(change, raised)
    )  # a clipped unit passes nothing back
    for at in range(lesson.count):
        store(weights.first, lesson.rows[at], plus(load(weights.first, lesson.rows[at]), change))


@compiled
def learn(weights: Weights, lessons: Lessons, rate: float) -> None:
    levels = np.empty(UNITS, np.float32)
    for at in range(len(lessons)):
        _learn_one(weights[0], lessons[at * STRIDE % len(lessons)], rate, levels)
