"""The network, in integers: features are summed into 128 units, then 16, then one value.

The layout is that of NNUE (Nasu; Stockfish). A *feature* is a fact about a position, and has a row
of the first layer's weights. Nothing can overflow: the first layer's sums saturate, and 128
products of numbers up to CEILING fit an int32.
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
from gin_sim.simulator.network.rows import ROWS, Grid

SCALE_BITS = 10
SCALE = 1 << SCALE_BITS  # a weight of 1
ONE = SCALE * SCALE  # a value of 1
CEILING = 4 * SCALE - 1  # for a unit of the first layer, and a weight of the second
MOST_FEATURES = 156  # a decision's setting has at most 30, and a candidate move at most 120


class Head(IntEnum):
    """What is valued. The heads share the first layer, and each has upper layers of its own."""

    PLAY_ON = 0  # a position from which the hand goes on
    KNOCK = 1
    SHEET = 2  # the score sheet, between two hands


HEADS = len(Head)


def weights_layout(number: type) -> np.dtype[np.void]:
    """Return the layout of all the weights, with each held as this type of number."""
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


NETWORK = weights_layout(np.int16)
Network = Any  # a structure of that layout, or of the same in floats
Weights = NDArray[np.void]  # an array of one such structure
Sums = Any  # a vector of the first layer's sums


def cannot_overflow(weights: Weights) -> bool:
    """Say whether the second layer's weights are small enough for its sums to fit an int32."""
    second = weights["second"]
    return bool(second.min() >= -CEILING and second.max() <= CEILING)


class Features(Structure):
    """The features of a position, as a list of their rows."""

    count: int
    rows: Annotated[Ints, MOST_FEATURES]


class RunningSums(Structure):
    """The first layer's sums, while a position's features are still being added."""

    row: Annotated[Shorts, 1, WIDTH]


scratch_features = scratch(Features)
scratch_sums = scratch(RunningSums)
# Where features go: to `Features` for a lesson, or in play to a pair (Network, RunningSums).
Sink = Any


def add_feature(sink: Sink, grid: Grid, i: int, j: int = 0, k: int = 0, m: int = 0) -> None:
    """Add the feature that is at these indices of a grid. Only compiled code can call this.

    The indices must be in range, even if a strategy has overwritten its view.
    """
    raise NotImplementedError


@overload(add_feature, jit_options={"forceinline": True})
def _add_feature(sink: Any, grid: Any, i: Any, j: Any = 0, k: Any = 0, m: Any = 0) -> Any:
    """Give numba the code of `add_feature` for one type of sink."""

    def to_list(sink: Any, grid: Any, i: Any, j: Any = 0, k: Any = 0, m: Any = 0) -> None:
        row = grid.start + i * grid.i_step + j * grid.j_step + k * grid.k_step + m * grid.m_step
        sink.rows[np.uint64(sink.count)] = row  # an unsigned index needs no test for a minus
        sink.count += 1

    def to_sums(sink: Any, grid: Any, i: Any, j: Any = 0, k: Any = 0, m: Any = 0) -> None:
        row = grid.start + i * grid.i_step + j * grid.j_step + k * grid.k_step + m * grid.m_step
        network, sums = sink
        store(sums.row, 0, plus(load(sums.row, 0), load(network.first, row)))

    return to_list if isinstance(sink, types.Record) else to_sums


@inlined
def first_sums(network: Network, features: Features) -> Sums:
    """Return the first layer's bias, plus the row of each feature."""
    sums = load(network.first_bias, 0)
    for place in range(features.count):
        sums = plus(sums, load(network.first, features.rows[place]))
    return sums


@inlined
def value(network: Network, head: int, sums: Sums) -> int:
    """Return a head's value for the first layer's sums, on the scale of ONE.

    A unit of the first layer is clipped, and gives half its square, which lets features multiply
    each other. A unit of the second layer gives its sum, or 0 if that is negative.
    """
    levels = clipped(sums, CEILING)
    doubled = plus(levels, levels)
    quadrupled = plus(doubled, doubled)
    # `products` divides by 2**16, so these are the halved squares in units of 2 / SCALE.
    outputs = products(quadrupled, quadrupled)
    second_sums = dots(outputs, network.second, head * UNITS)
    total = rectified_sum(second_sums, SCALE_BITS - 1, network.second_bias, network.last, head)
    return total + network.last_bias[head] * SCALE
