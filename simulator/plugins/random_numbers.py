"""`random` and `np.random`, started afresh from the view before each decision that may use them.

Their numbers then depend on the seed and the position alone, on any thread or machine. Both are
Mersenne Twisters, in Python and in numba, so all get the same words, and no seeding to wait for.
"""

import ctypes
import random
import threading
from collections.abc import Callable, Collection
from functools import cache
from importlib import import_module
from typing import Any

import numba
import numpy as np
from numba.cpython.randomimpl import get_state_ptr
from numba.extending import intrinsic
from numpy.typing import NDArray

from gin_sim.simulator.engine.chance import substream
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.decorators import compiled

# Neither library has types for these.
_helperlib: Any = import_module("numba._helperlib")
numpy_random: Any = np.random

_WORDS = 624
_RANDOM, _NUMPY = 0, 1
_STATE = numba.from_dtype(
    np.dtype([("index", "i4"), ("words", "u4", _WORDS), ("has_gauss", "i4")], align=True)
)
# numba has its own methods for the rest, which give other numbers from the same words.
_ALIKE_COMPILED = {
    *(f"random.{name}" for name in ("random", "uniform", "randint", "randrange", "getrandbits")),
    *(f"numpy.{name}" for name in ("random", "random_sample", "rand", "uniform", "randint")),
    *(f"numpy.{name}" for name in ("normal", "randn", "standard_normal", "exponential", "seed")),
}
_ONE_DECISION_AT_A_TIME = threading.RLock()  # Python's generators are shared by all threads


def _numbas(name: str) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        state = get_state_ptr(context, builder, name)
        return builder.bitcast(state, context.get_value_type(_STATE))

    return intrinsic(lambda typer: (_STATE(), emit))


_numbas_random, _numbas_numpy = _numbas("py"), _numbas("np")


@compiled
def _fill(state: Any, view: View, generator: int) -> None:
    # The view's own stream stays where it is, so that `random_below` keeps its numbers.
    key = substream(substream(~view.random_state, view.hand_number), view.hand)
    key = substream(key, 16 * view.move_count + 2 * view.phase + generator)
    for pair in range(_WORDS // 2):
        bits = substream(key, pair)
        state.words[2 * pair], state.words[2 * pair + 1] = bits, bits >> 32
    state.index = state.has_gauss = 0


@compiled
def start_random(view: View) -> None:
    _fill(_numbas_random(), view, _RANDOM)


@compiled
def start_numpy(view: View) -> None:
    _fill(_numbas_numpy(), view, _NUMPY)


@compiled
def _start(views: Any, generator: int, words: NDArray[np.uint32]) -> None:
    """Start numba's generator, for any `@njit` helper, and copy its words out for Python's."""
    state = _numbas_numpy() if generator == _NUMPY else _numbas_random()
    _fill(state, views[0], generator)
    for at in range(_WORDS):
        words[at] = state.words[at]
    words[_WORDS] = 0  # the index


def generators_of(draws: Collection[str]) -> list[str]:
    return sorted({draw.partition(".")[0] for draw in draws})


def are_alike_compiled(draws: Collection[str]) -> bool:
    return set(draws) <= _ALIKE_COMPILED


def has_drawn(draws: Collection[str]) -> bool:
    """Whether compiled code on this thread has taken a number since the generators were started."""
    states = {"random": _helperlib.rnd_get_py_state_ptr, "numpy": _helperlib.rnd_get_np_state_ptr}
    return any(_helperlib.rnd_get_state(states[name]())[0] for name in generators_of(draws))


@cache
def _twister() -> tuple[Any, NDArray[np.uint32]]:
    twister: Any = np.random.MT19937(0)
    state = (ctypes.c_uint32 * (_WORDS + 1)).from_address(twister.ctypes.state_address)
    return twister, np.ctypeslib.as_array(state)


def seeded(decide: Callable[[Any], Any], draws: Collection[str]) -> Callable[[Any], Any]:
    """`decide`, with Python's generators started from the view, and then put back as they were."""

    def with_random(view: Any, decide: Any = decide) -> Any:
        words = np.empty(_WORDS + 1, np.uint32)
        _start(np.asarray(view)[np.newaxis], _RANDOM, words)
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
            (twister, words), before = _twister(), numpy_random.get_bit_generator()
            _start(np.asarray(view)[np.newaxis], _NUMPY, words)
            numpy_random.set_bit_generator(twister)
            try:
                return inner(view)
            finally:
                numpy_random.set_bit_generator(before)

    return with_numpy if "numpy" in generators_of(draws) else inner
