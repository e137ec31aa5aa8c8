"""The learner's step, against finite differences of a network in plain float64."""

import numpy as np
import pytest

from gin_sim.simulator.jit.vectors import UNITS
from gin_sim.simulator.methods.training import descent
from gin_sim.simulator.methods.training.practice import LESSON
from gin_sim.simulator.network.layers import CEILING, SCALE, Head
from gin_sim.simulator.network.rows import ROWS

RATE, NUDGE, TOP = 0.05, 1e-6, CEILING / SCALE
FEATURES = [0, 7, 7, 300, ROWS - 1]  # one of them twice
SPREADS = {
    "first": 0.8,
    "first_bias": 1,
    "second": 0.05,
    "second_bias": 0.5,
    "last": 0.3,
    "last_bias": 1,
}
# Each layer's share of the rate. The first layer's bias stays as it began.
SHARES = dict.fromkeys(SPREADS, descent.UPPER_RATE) | {"first": 1, "first_bias": 0}
CLIPPED_ERRORS = [pytest.param(n * descent.MOST_ERROR, marks=pytest.mark.slow) for n in (-3, 2)]


@pytest.fixture
def weights():
    made, chance = descent.aligned(np.zeros(1, descent.FLOATS)), np.random.default_rng(1)
    for name, spread in SPREADS.items():
        made[name] = chance.normal(0, spread, made[name].shape)
    made["first_bias"] += TOP / 2  # so that units are clipped at both ends
    return made


def in_float64(weights):
    return {name: weights[name][0].astype(np.float64) for name in weights.dtype.names}


def forward(layers, head):
    """The sums of the first layer and of the second, and the value."""
    mine = slice(head * UNITS, (head + 1) * UNITS)
    first = layers["first_bias"][0] + layers["first"][FEATURES].sum(axis=0)
    second = layers["second"][mine] @ (first.clip(0, TOP) ** 2 / 2) + layers["second_bias"][mine]
    return first, second, second.clip(0) @ layers["last"][mine] + layers["last_bias"][head]


def loss(layers, head, target):
    """Huber's, whose slope is the error as far as MOST_ERROR."""
    error = abs(target - forward(layers, head)[2])
    capped = min(error, descent.MOST_ERROR)
    return capped * (error - capped / 2)


def slopes(layers, name, head, target):
    layer, found = layers[name], np.zeros_like(layers[name])
    # The value does not read the first layer's other rows.
    rows = set(FEATURES) if name == "first" else range(len(layer))
    for at in ((row, *rest) for row in rows for rest in np.ndindex(layer.shape[1:])):
        kept = layer[at]
        for sign in (1, -1):
            layer[at] = kept + sign * NUDGE
            found[at] += sign * loss(layers, head, target) / (2 * NUDGE)
        layer[at] = kept
    return found


def lessons_of(heads, targets):
    lessons = np.zeros(len(heads), LESSON)
    lessons["head"], lessons["target"], lessons["count"] = heads, targets, len(FEATURES)
    lessons["rows"] = 11  # what lies past the count must not be read
    lessons["rows"][:, : len(FEATURES)] = FEATURES
    return lessons


@pytest.mark.parametrize("error", [1.5, *CLIPPED_ERRORS])
@pytest.mark.parametrize("head", Head, ids=lambda head: head.name)
def test_a_lesson_moves_every_weight_down_its_slope(weights, head, error):
    before = in_float64(weights)
    first, second, value = forward(before, head)
    assert set(np.digitize(first, [0, TOP])) == {0, 1, 2} and second.min() < 0 < second.max()

    descent.learn(weights, lessons_of([head], [value + error]), RATE)
    rate = RATE * (descent.SHEET_RATE if head == Head.SHEET else 1)
    for name, after in in_float64(weights).items():
        slope = slopes(before, name, head, value + error)
        assert slope.any()
        wanted = before[name] - rate * SHARES[name] * slope
        # One part in 10,000 of the step, and the rounding of a float32.
        allowed = 1e-4 * abs(wanted - before[name]) + 2e-7 * abs(wanted) + 1e-8
        assert (abs(after - wanted) <= allowed).all(), name


def test_each_lesson_is_learned_once_from_the_weights_that_the_last_one_left(weights):
    lessons = lessons_of([*Head, *Head][:5], [1, -2, 3, -4, 5])
    one_by_one = descent.aligned(weights.copy())
    for turn in range(len(lessons)):
        descent.learn(one_by_one, lessons[[turn * descent.STRIDE % len(lessons)]], RATE / 100)
    descent.learn(weights, lessons, RATE / 100)
    assert weights.tobytes() == one_by_one.tobytes()
