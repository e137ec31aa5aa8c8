"""The network in floats, and how lessons change it: plain gradient descent, one at a time.

A *lesson* is a position's features, the *head* of the network that values it, and the value that it
should have. Each feature has a row of the first layer, and each head has UNITS rows of the second.
`load`, `plus`, `times` and the like work on a whole row at once: `times` multiplies a row by one
number, and `products` multiplies two rows entry by entry. The SHEET head values a score sheet, and
the other heads value moves. `Weights` are an array that holds one network.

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
# A lesson about a score sheet is learned at this share of the rate, because a sheet's features
# come eight at a time, and its values must be smooth.
SHEET_RATE = 0.05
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
    """Return small random weights, in which one unit of each layer prefers less deadwood."""
    weights = np.zeros(1, FLOATS)
    # The generator's raw bits are used, because they are the same in every release of numpy.
    stream = np.random.PCG64(seed)
    for layer, spread in FIRST_SPREADS.items():
        words_of_64_bits = stream.random_raw(weights[layer].shape)
        draws = words_of_64_bits >> (64 - RANDOM_BITS)  # from 0 up to 2 ** RANDOM_BITS
        from_minus_one_to_one = draws / 2 ** (RANDOM_BITS - 1) - 1
        weights[layer] = spread * from_minus_one_to_one
    weights["first_bias"] = FIRST_BIAS
    weights["second_bias"] = SECOND_BIAS
    weights["last_bias"] = LAST_BIASES

    # Two ranges of features begin with no effect. The module `rows` lists the features in order.
    rules_and_points_to_go = slice(0, rows.TURN.start)
    last_of_score_sheet = slice(rows.SHEET_SCORELESS.start, None)
    network = weights[0]
    network["first"][rules_and_points_to_go] = 0
    network["first"][last_of_score_sheet] = 0
    _add_deadwood_path(network)
    return aligned(weights)


def _add_deadwood_path(network: Network) -> None:
    """Make unit 0 of each layer pass on nothing but a liking for less deadwood."""
    # Each unmelded card switches on one feature of the grid SET_MATES. The grid has `i_step`
    # features in a row for each value of card.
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

    `outputs` is working space, which gets the output of each of the head's second-layer units.
    """
    # Forwards. In the first layer, a unit's *level* is its sum, clipped to lie between 0 and a
    # ceiling. The unit's output is half the square of its level.
    sums = first_sums(network, lesson)
    levels = clipped(sums, CEILING / SCALE)  # CEILING is an integer, in which SCALE stands for 1.
    first_outputs = products(levels, times(levels, 0.5))

    # In the second layer, a unit's output is its sum, or 0 if the sum is negative. The network's
    # value is the last bias plus the weighted outputs, and `error` becomes the target less that.
    heads_first_row = lesson.head * UNITS
    error = lesson.target - network.last_bias[lesson.head]
    for unit in range(UNITS):
        row = heads_first_row + unit
        total = dot(first_outputs, load(network.second, row)) + network.second_bias[row]
        outputs[unit] = max(total, np.float32(0))
        error -= outputs[unit] * network.last[row]

    capped_error = max(-MOST_ERROR, min(error, MOST_ERROR))
    step = rate * capped_error
    if lesson.head == Head.SHEET:
        step *= SHEET_RATE

    # Backwards through the upper layers. The *push* on a quantity is the step, times the slope of
    # the network's value with respect to that quantity. A unit whose output was 0 has no slope.
    network.last_bias[lesson.head] += UPPER_RATE * step
    output_pushes = times(first_outputs, 0.0)  # The pushes on `first_outputs` start as zeros.
    for unit in range(UNITS):
        if outputs[unit] > 0:
            row = heads_first_row + unit
            push = step * network.last[row]  # on this unit's sum
            old_weights = load(network.second, row)
            output_pushes = plus(output_pushes, times(old_weights, push))
            changes = times(first_outputs, UPPER_RATE * push)
            store(network.second, row, plus(old_weights, changes))
            network.second_bias[row] += UPPER_RATE * push
            network.last[row] += UPPER_RATE * step * outputs[unit]

    # Backwards through the first layer. The slope of half a level's square is the level itself.
    level_pushes = products(output_pushes, levels)
    # A unit whose sum differs from its level was clipped, so the push on its sum is 0.
    sum_pushes = where_equal(sums, levels, level_pushes)
    for place in range(lesson.count):  # The lesson lists its `count` features in `rows`.
        feature = lesson.rows[place]
        feature_weights = load(network.first, feature)
        store(network.first, feature, plus(feature_weights, sum_pushes))


@compiled
def learn(weights: Weights, lessons: Lessons, rate: float) -> None:
    """Learn each lesson once, in a scattered order, and change the weights in place."""
    outputs = np.empty(UNITS, np.float32)
    for number in range(len(lessons)):
        lesson = lessons[number * STRIDE % len(lessons)]
        _learn_one(weights[0], lesson, rate, outputs)
