"""`random` and `np.random`, started afresh from the view before each decision that may use them.

Their numbers then depend on the seed and the position alone, on any thread or machine. Both are
Mersenne Twisters, in Python and in numba, so all get the same words, and no seeding to wait for.
"""

import random
import threading
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gin_sim.simulator.engine.chance import substream
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.twisters import (
    WORDS,
    numbas_numpy,
    numbas_random,
    numpys_twister,
    verify_numbas_state,
)

Decide = Callable[[Any], Any]
numpy_random: Any = np.random  # which has no types for its bit generator

_RANDOM = 0
_NUMPY = 1
_ONE_DECISION_AT_A_TIME = threading.RLock()  # Python's generators are shared by all threads


@compiled
def _fill(state: Any, view: View, generator: int) -> None:
    """Fill a generator's words from a key that is made of the position in the view."""
    # The view's own stream stays where it is, so that `random_below` keeps its numbers.
    key = substream(substream(~view.random_state, view.hand_number), view.hand)
    key = substream(key, 16 * view.move_count + 2 * view.phase + generator)
    for pair in range(WORDS // 2):
        bits = substream(key, pair)
        state.words[2 * pair], state.words[2 * pair + 1] = bits, bits >> 32
    state.index = state.has_gauss = 0


@compiled
def start_random(view: View) -> None:
    _fill(numbas_random(), view, _RANDOM)


@compiled
def start_numpy(view: View) -> None:
    _fill(numbas_numpy(), view, _NUMPY)


@compiled
def _start(views: Any, generator: int, words: NDArray[np.uint32]) -> None:
    """Start numba's generator, for any `@njit` helper, and copy its words out for Python's."""
    state = numbas_numpy() if generator == _NUMPY else numbas_random()
    _fill(state, views[0], generator)
    for at in range(WORDS):
        words[at] = state.words[at]
    words[WORDS] = 0  # the index


def generators_of(draws: Collection[str]) -> list[str]:
    """Return which of "random" and "numpy" are to be started, for code that makes these draws."""
    if draws:
        verify_numbas_state()
    return sorted({draw.partition(".")[0] for draw in draws})


def seeded(decide: Decide, draws: Collection[str]) -> Decide:
    """Return `decide`, with Python's generators started from the view, and then put back."""
    generators = generators_of(draws)
    if "random" in generators:
        decide = _with_random(decide)
    if "numpy" in generators:
        decide = _with_numpy(decide)
    return decide


def _with_random(decide: Decide) -> Decide:
    """Wrap a decision, so that `random` starts from its view."""

    def with_random(view: Any) -> Any:
        words = np.empty(WORDS + 1, np.uint32)  # the twister's words, and then its index
        _start(view.as_array(), _RANDOM, words)
        with _ONE_DECISION_AT_A_TIME:
            before = random.getstate()
            version = before[0]
            spare_gaussian = None
            random.setstate((version, tuple(words.tolist()), spare_gaussian))
            try:
                return decide(view)
            finally:
                random.setstate(before)

    return with_random


def _with_numpy(decide: Decide) -> Decide:
    """Wrap a decision, so that `np.random` starts from its view."""

    def with_numpy(view: Any) -> Any:
        with _ONE_DECISION_AT_A_TIME:
            twister, words = numpys_twister()  # the words are its very state
            before = numpy_random.get_bit_generator()
            _start(view.as_array(), _NUMPY, words)
            numpy_random.set_bit_generator(twister)
            try:
                return decide(view)
            finally:
                numpy_random.set_bit_generator(before)

    return with_numpy
