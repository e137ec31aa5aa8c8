"""The network, in integers: features are summed into 128 units, then 16, then one value.

The layout is that of NNUE (Nasu; Stockfish). Nothing can overflow: the first layer's sums
saturate, and 128 products of numbers up to MOST fit an int32.
"""

from enum import IntEnum
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.jit.decorators import inlined
from gin_sim.simulator.jit.extending import overload, types
from gin_sim.simulator.jit.intrinsics import scratch
from gin_sim.simulator.jit.records import Ints, Shorts, Structure
from gin_sim.simulator.jit.vectors import (
    UNITS,
    WIDTH,
    clipped,
    dots,
    load,
    plus,
    products,
    rectified_sum,
    store,
)
from gin_sim.simulator.network.rows import ROWS

SCALE_BITS = 10
SCALE = 1 << SCALE_BITS  # a weight of 1
ONE = SCALE * SCALE  # a value of 1
MOST = 4 * SCALE - 1  # for a unit of the first layer, and a weight of the second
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


class Features(Structure):
    count: int
    rows: Annotated[Ints, MOST_FEATURES]


scratch_features = scratch(Features)


class RunningSums(Structure):
    row: Annotated[Shorts, 1, WIDTH]


scratch_sums = scratch(RunningSums)
# Where features go: to `Features` for a lesson, or in play straight into the first layer's sums.
Sink = Any


def add_feature(sink: Sink, row: int) -> None:
    """For compiled code. The row must be in range, even if a strategy has overwritten its view."""
    raise NotImplementedError


@overload(add_feature, jit_options={"forceinline": True})
def _add_feature(sink: Any, row: Any) -> Any:
    def to_list(sink: Any, row: Any) -> None:
        sink.rows[np.uint64(sink.count)] = row
        sink.count += 1

    def to_sums(sink: Any, row: Any) -> None:
        network, sums = sink
        store(sums.row, 0, plus(load(sums.row, 0), load(network.first, row)))

    return to_list if isinstance(sink, types.Record) else to_sums


@inlined
def first_sums(network: Network, features: Features) -> Sums:
    sums = load(network.first_bias, 0)
    for at in range(features.count):
        sums = plus(sums, load(network.first, features.rows[at]))
    return sums


@inlined
def value(network: Network, head: int, sums: Sums) -> int:
    """A unit of the first layer gives half its square, which lets features multiply each other."""
    raised = clipped(sums, MOST)
    doubled = plus(raised, raised)
    active = products(plus(doubled, doubled), plus(doubled, doubled))  # in units of 2 / SCALE
    levels = dots(active, network.second, head * UNITS)
    total = rectified_sum(levels, SCALE_BITS - 1, network.second_bias, network.last, head)
    return total + network.last_bias[head] * SCALE
