"""Decisions that are left as Python. The compiled engine calls back into them."""

import ctypes
import itertools
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from gin_sim.simulator.engine.state import Seat
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.jit.dispatchers import address_of
from gin_sim.simulator.jit.intrinsics import python_caller
from gin_sim.simulator.notation import CardSet, Value, fits_a_word
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.diagnosis import wrong_answer
from gin_sim.simulator.plugins.helpers import SET_FOR_A_CARD, SetForACard
from gin_sim.simulator.plugins.python_view import PYTHON_VIEW
from gin_sim.simulator.plugins.random_numbers import seeded
from gin_sim.simulator.plugins.sandbox import leave

_CALLBACKS: WeakValueDictionary[int, "Callback"] = WeakValueDictionary()
_HANDLES = itertools.count()
_VIEW_BYTES = ctypes.c_char * PYTHON_VIEW.itemsize
# How many calls have the time of loading, and not that of a decision. A worker process points
# this at memory that its parent can read.
allowances = np.zeros(1, np.int64)


class Callback:
    """Compiled code calls `function` by `handle`, for as long as somebody keeps this."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self.function, self.handle = function, next(_HANDLES)
        _CALLBACKS[self.handle] = self


def _call(handle: int, first: int, second: int) -> int:
    return _CALLBACKS[handle].function(first, second)


call_python = python_caller(_call)


@contextmanager
def allowance() -> Iterator[None]:
    allowances[0] += 1
    try:
        yield
    finally:
        allowances[0] -= 1


def as_move(answer: Any, decision: str) -> int:
    """A Python function's answer, as the engine takes it."""
    if decision == "after_hand":
        return 0
    yes_or_no = isinstance(answer, bool | np.bool_)
    if decision != "discard" and yes_or_no:
        return int(answer)
    if decision == "discard" and isinstance(answer, CardSet):
        raise SetForACard(SET_FOR_A_CARD)
    is_whole = isinstance(answer, int | np.integer) and not yes_or_no
    if decision == "discard" and is_whole and fits_a_word(int(answer)):
        return int(answer)
    raise TypeError(" ".join(wrong_answer(decision, repr(answer)[:60])))


def python_answer(code: Code, name: str, arguments: Mapping[str, Value]) -> Callable[[Any], int]:
    decide, sandbox = code.bound(name, arguments), code.sandbox

    def answer(view: Any) -> int:
        if sandbox:
            sandbox.enter()
        else:
            leave()
        return as_move(decide(view), name)

    return seeded(answer, code.draws)


def answering(answer: Callable[[Any], int], may_load: bool = False) -> Callback:
    """The engine's way to `answer`. A player that `may_load` has longer for its first call."""

    def ask(address: int, _: int) -> int:
        # The author gets a copy, which is safe to keep. Its memory and stream are copied back.
        original = _VIEW_BYTES.from_address(address)
        copy = bytearray(original)
        move = answer(np.frombuffer(copy, PYTHON_VIEW)[0])
        original.raw = copy  # type: ignore[assignment]
        return move

    def ask_first(address: int, _: int) -> int:
        callback.function = ask
        with allowance():
            return ask(address, _)

    callback = Callback(ask_first if may_load else ask)
    return callback


@compiled
def _call_back(seat: Seat) -> int:
    if seat.policy.on_new_game:
        call_python(seat.policy.on_new_game, seat.player_view, seat)
        seat.policy.on_new_game = 0  # until the next game copies the policy again
    column = max(seat.player_view.phase - Phase.DRAW.value, 0) & 3
    return call_python(seat.policy.parameters[0, column], seat.player_view, seat)


@compiled
def _imagined_call_back(seat: Seat) -> int:
    return call_python(seat.policy.parameters[0, 0], seat.player_view, seat)


@cache
def call_back_address(imagined: bool = False) -> int:
    """Stands for any decision in Python, whose first parameter is its handle.

    The policy of an imagined hand has one handle for all three decisions.
    """
    return address_of(_imagined_call_back if imagined else _call_back, Seat)
