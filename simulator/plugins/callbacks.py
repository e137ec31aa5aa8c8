"""Decisions that are left as Python. The compiled engine calls back into them."""

import ctypes
import itertools
import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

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
from gin_sim.simulator.plugins.python_view import PythonView
from gin_sim.simulator.plugins.random_numbers import seeded
from gin_sim.simulator.plugins.sandbox import leave

_FUNCTIONS: dict[int, Callable[[int, int], int]] = {}  # by handle
_HANDLES = itertools.count(1)
# How many calls have the time of loading, and not that of a decision. A worker process points
# this at memory that its parent can read.
allowances = np.zeros(1, np.int64)


class Callback:
    """Compiled code calls `function` by `handle`, for as long as somebody keeps this."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self.handle = next(_HANDLES)
        _FUNCTIONS[self.handle] = function
        weakref.finalize(self, _FUNCTIONS.pop, self.handle)


call_python = python_caller("gin_sim_callbacks", _FUNCTIONS)


@contextmanager
def allowance() -> Iterator[None]:
    allowances[0] += 1
    try:
        yield
    finally:
        allowances[0] -= 1


def as_move(answer: Any, decision: str) -> int:
    """Return a Python function's answer as the engine takes it, or refuse one of a wrong type."""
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
    """Return a function from a view to the move that the code makes in Python."""
    decide = code.bound(name, arguments)
    enter_sandbox = code.sandbox.enter if code.sandbox else leave
    is_a_card = name == "discard"

    def answer(view: Any) -> int:
        enter_sandbox()
        given = decide(view)
        # The usual answers are let through at once, since this runs at every decision.
        # A card is the place of a bit in a 64-bit word. The engine checks that the move is legal.
        if is_a_card and type(given) is int and 0 <= given < 64:
            return given
        if not is_a_card and type(given) is bool:
            return given
        return as_move(given, name)

    return seeded(answer, code.draws)


@lru_cache(maxsize=64)  # as ctypes is slow to do this, and a game has only three views
def view_bytes_at(address: int) -> memoryview:
    room = ctypes.c_char * ctypes.sizeof(PythonView)
    return memoryview(room.from_address(address)).cast("B")


def answering(answer: Callable[[Any], int], may_load: bool = False) -> Callback:
    """Return the engine's way to `answer`. A player that `may_load` has longer the first time."""

    def ask(address: int, _: int) -> int:
        # The author gets a copy of the view, which is safe to keep. The copy is then written
        # back, since the decision may have changed the view's memory and its random stream.
        original = view_bytes_at(address)
        view = PythonView()
        copy = memoryview(view).cast("B")
        copy[:] = original
        move = answer(view)
        original[:] = copy
        return move

    def ask_first(address: int, _: int) -> int:
        _FUNCTIONS[handle] = ask  # later calls get no extra time
        with allowance():
            return ask(address, _)

    callback = Callback(ask_first if may_load else ask)
    handle = callback.handle  # for `ask_first`, which must not keep the callback itself alive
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
