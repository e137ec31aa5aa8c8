"""The network, in integers: features are summed into 128 units, then 16, then one value.

The layout is that of NNUE (Nasu; Stockfish). Nothing can overflow: the first layer's sums
saturate, and 128 products of numbers up to MOST fit an int32.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Ints, Record
from gin_sim.simulator.jit.vectors import WIDTH, clipped, dot, load, plus, products
from gin_sim.strategies._nnue.rows import ROWS

SCALE_BITS = 10
SCALE = 1 << SCALE_BITS  # a weight of 1
ONE = SCALE * SCALE  # a value of 1
MOST = 4 * SCALE - 1  # for a unit of the first layer, and a weight of the second
UNITS = 16
MOST_FEATURES = 156  # a setting has at most 30, and an option at most 120


class Head(IntEnum):
    """Each has upper layers of its own."""

    PLAY_ON = 0
    KNOCK = 1
    SHEET = 2


HEADS = len(Head)


def layers(number: type) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("first", number, (ROWS, WIDTH)),
            ("first_bias", number, (1, WIDTH)),
            ("second", number, (HEADS * UNITS, WIDTH)),
            ("second_bias", number, (HEADS * UNITS,)),
            ("last", number, (HEADS * UNITS,)),
            ("last_bias", number, (HEADS,)),
        ]
    )


NETWORK = layers(np.int16)
Network = Any  # a record of that layout, or of the same in floats
Weights = NDArray[np.void]  # an array of one such record
Sums = Any  # a vector of the first layer's sums


def cannot_overflow(weights: Weights) -> bool:
    return bool(weights["second"].min() >= -MOST and weights["second"].max() <= MOST)


class Features(Record):
    count: int
    rows: Annotated[Ints, MOST_FEATURES]


scratch_features = scratch(Features)


@inlined
def add_feature(features: Features, row: int) -> None:
    """Add a feature. Its row is out of range only if a strategy has overwritten its view."""
    at = features.count
    features.rows[np.uint64(at)] = min(np.uint64(row), np.uint64(ROWS - 1))
    features.count = at + 1


@inlined
def with_features(network: Network, sums: Sums, features: Features) -> Sums:
    for at in range(features.count):
        sums = plus(sums, load(network.first, features.rows[at]))
    return sums


@inlined
def first_sums(network: Network, features: Features) -> Sums:
    return with_features(network, load(network.first_bias, 0), features)


@inlined
def value(network: Network, head: int, sums: Sums) -> int:
    """A unit of the first layer gives half its square, which lets features multiply each other."""
    raised = clipped(sums, MOST)
    doubled = plus(raised, raised)
    active = products(plus(doubled, doubled), plus(doubled, doubled))  # in units of 2 / SCALE
    total = network.last_bias[head] * SCALE
    for unit in range(head * UNITS, (head + 1) * UNITS):
        level = dot(active, load(network.second, unit)) >> SCALE_BITS - 1
        total += max(level + network.second_bias[unit], 0) * network.last[unit]
    return total
