"""The network in floats, and how lessons change it: plain gradient descent, one at a time.

A *lesson* is a position's features, the *head* of the network that values it, and the value that it
should have. Each feature has a row of the first layer, and each head has UNITS rows of the second.
`load`, `plus`, `times` and the like work on a whole row at once.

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

UPPER_RATE = 0.2  # the share of the first layer's rate at which the other two learn
SHEET_RATE = 0.05  # a sheet's features come eight at a time, and its values must be smooth
MOST_ERROR = 4.0  # a larger error teaches no more than this one, as in Huber's loss
STRIDE = 1_000_003  # a prime: it takes the lessons of a hand far apart

# A new network's weights are drawn evenly from within so much of 0.
FIRST_SPREADS = {"first": 0.025, "second": 0.2, "last": 0.3}
RANDOM_BITS = 24  # of each, which is all that a float32 holds
# The biases of its units are positive, so the units begin active.
FIRST_BIAS = 0.4
SECOND_BIAS = 0.1
LAST_BIASES = (-1.2, 0, 1.5)  # by `Head`
# Its first unit begins at this level with no deadwood, and loses 1 for every so many points.
DEADWOOD_UNIT_BIAS = 2
POINTS_A_LEVEL = 75


def aligned(weights: Weights) -> Weights:
    """Return the weights, copied if need be to the start of a cache line, where they are faster."""
    if weights.ctypes.data % CACHE_LINE == 0:
        return weights
    room = np.empty(weights.nbytes + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE  # the bytes up to the next line
    copy = room[start : start + weights.nbytes]
    copy[:] = weights.view(np.uint8)
    return copy.view(weights.dtype)


def new_weights(seed: int) -> Weights:
    """Return small random weights, with one path through them that prefers less deadwood."""
    weights = np.zeros(1, FLOATS)
    stream = np.random.PCG64(seed)  # whose raw bits are the same in every release of numpy
    for layer, spread in FIRST_SPREADS.items():
        draws = stream.random_raw(weights[layer].shape) >> (64 - RANDOM_BITS)
        from_minus_one_to_one = draws / 2 ** (RANDOM_BITS - 1) - 1
        weights[layer] = spread * from_minus_one_to_one
    weights["first_bias"] = FIRST_BIAS
    weights["second_bias"] = SECOND_BIAS
    weights["last_bias"] = LAST_BIASES

    # The features of the rules and of the points to go, which come first, begin with no effect.
    # So do the last two grids, which describe the score sheet.
    first = weights["first"][0]
    first[: rows.TURN.start] = 0
    first[rows.SHEET_SCORELESS.start :] = 0
    _add_deadwood_path(weights[0])
    return aligned(weights)


def _add_deadwood_path(network: Network) -> None:
    """Make unit 0 of each layer pass on nothing but a liking for less deadwood."""
    # Each loose card switches on one cell of SET_MATES, whose first axis is the card's value.
    card_values = np.repeat(np.arange(1, rows.VALUES + 1), rows.SET_MATES.i_step)
    set_mates = slice(rows.SET_MATES.start, rows.SET_MATES.start + len(card_values))
    network["first"][:, 0] = 0
    network["first"][set_mates, 0] = -card_values / POINTS_A_LEVEL
    network["first_bias"][0, 0] = DEADWOOD_UNIT_BIAS

    network["second"][0, :] = 0
    network["second"][:, 0] = 0
    network["second"][0, 0] = 1
    network["last"][0] = 1


def as_floats(network: Weights) -> Weights:
    """Return the weights of a network that plays, in the floats in which it can learn."""
    floats = network.view(np.int16) / np.float32(SCALE)
    return aligned(floats.view(FLOATS))


def as_integers(weights: Weights) -> Weights:
    """Return the weights in the integers in which the network plays, held to their limits."""
    scaled = np.rint(weights.view(np.float32) * np.float32(SCALE))
    limits = np.iinfo(np.int16)
    network = scaled.clip(limits.min, limits.max).astype(np.int16).view(NETWORK)
    network["second"] = network["second"].clip(-CEILING, CEILING)
    return aligned(network)


@inlined
def _learn_one(network: Network, lesson: Any, rate: float, outputs: NDArray[np.float32]) -> None:
    """Move the weights so as to shrink one lesson's squared error, by backpropagation.

    `outputs` is room for those of the head's UNITS in the second layer.
    """
    # Forwards. A unit of the first layer is clipped, and gives half its square. One of the second
    # gives its sum, or 0 if that is negative.
    sums = first_sums(network, lesson)
    levels = clipped(sums, CEILING / SCALE)
    first_outputs = products(levels, times(levels, 0.5))
    first_row = lesson.head * UNITS
    error = lesson.target - network.last_bias[lesson.head]
    for unit in range(UNITS):
        row = first_row + unit
        total = dot(first_outputs, load(network.second, row)) + network.second_bias[row]
        outputs[unit] = max(total, np.float32(0))
        error -= outputs[unit] * network.last[row]

    step = rate * max(-MOST_ERROR, min(error, MOST_ERROR))
    if lesson.head == Head.SHEET:
        step *= SHEET_RATE

    # Backwards through the upper layers. A *push* is the step, times the slope of the value with
    # respect to something. A unit that gave 0 has no slope.
    network.last_bias[lesson.head] += UPPER_RATE * step
    output_pushes = times(first_outputs, 0.0)  # a row of zeros
    for unit in range(UNITS):
        if outputs[unit] > 0:
            row = first_row + unit
            push = step * network.last[row]
            old_weights = load(network.second, row)
            output_pushes = plus(output_pushes, times(old_weights, push))
            store(network.second, row, plus(old_weights, times(first_outputs, UPPER_RATE * push)))
            network.second_bias[row] += UPPER_RATE * push
            network.last[row] += UPPER_RATE * step * outputs[unit]

    # Backwards through the first. The slope of half a square is the level itself, and a unit that
    # was clipped has none.
    sum_pushes = where_equal(sums, levels, products(output_pushes, levels))
    for place in range(lesson.count):
        feature = lesson.rows[place]
        store(network.first, feature, plus(load(network.first, feature), sum_pushes))


@compiled
def learn(weights: Weights, lessons: Lessons, rate: float) -> None:
    """Learn each lesson once, in a scattered order, and change the weights in place."""
    outputs = np.empty(UNITS, np.float32)
    for number in range(len(lessons)):
        lesson = lessons[number * STRIDE % len(lessons)]
        _learn_one(weights[0], lesson, rate, outputs)
