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

numpy_random: Any = np.random  # which has no types for its bit generator

_RANDOM, _NUMPY = 0, 1
_ONE_DECISION_AT_A_TIME = threading.RLock()  # Python's generators are shared by all threads


@compiled
def _fill(state: Any, view: View, generator: int) -> None:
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
    """Which of the two are to be started."""
    if draws:
        verify_numbas_state()
    return sorted({draw.partition(".")[0] for draw in draws})


def seeded(decide: Callable[[Any], Any], draws: Collection[str]) -> Callable[[Any], Any]:
    """`decide`, with Python's generators started from the view, and then put back as they were."""

    def with_random(view: Any, decide: Any = decide) -> Any:
        words = np.empty(WORDS + 1, np.uint32)
        _start(view.as_array(), _RANDOM, words)
        with _ONE_DECISION_AT_A_TIME:
            before = random.getstate()
            random.setstate((before[0], tuple(words.tolist()), None))
            try:
                return decide(view)
            finally:
                random.setstate(before)

    inner = with_random if "random" in generators_of(draws) else decide

    def with_numpy(view: Any) -> Any:
        with _ONE_DECISION_AT_A_TIME:
            (twister, words), before = numpys_twister(), numpy_random.get_bit_generator()
            _start(view.as_array(), _NUMPY, words)
            numpy_random.set_bit_generator(twister)
            try:
                return inner(view)
            finally:
                numpy_random.set_bit_generator(before)

    return with_numpy if "numpy" in generators_of(draws) else inner
