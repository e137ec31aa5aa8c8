"""Strategies left as Python. The compiled engine calls back into them."""

import ctypes
import itertools
from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from gin_sim.simulator.engine.state import Seat
from gin_sim.simulator.engine.view import Phase
from gin_sim.simulator.jit.decorators import compiled
from gin_sim.simulator.notation import CardSet, fits_a_word
from gin_sim.simulator.plugins.compiler import address_of
from gin_sim.simulator.plugins.helpers import SET_FOR_A_CARD, SetForACard
from gin_sim.simulator.plugins.mistakes import wrong_answer
from gin_sim.simulator.plugins.python_view import PYTHON_VIEW

Callback = Callable[[Any], int]

_ANSWERS: WeakValueDictionary[int, Callback] = WeakValueDictionary()
_HANDLES = itertools.count()
_VIEW_BYTES = ctypes.c_char * PYTHON_VIEW.itemsize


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


def handle_for(answer: Callback) -> int:
    """The number by which compiled code calls `answer`, for as long as somebody keeps that."""
    _ANSWERS[handle := next(_HANDLES)] = answer
    return handle


def _ask_python(handle: int, address: int) -> int:
    # The author gets a copy, which is safe to keep. Its memory and stream are copied back.
    original = _VIEW_BYTES.from_address(address)
    copy = bytearray(original)
    move = _ANSWERS[handle](np.frombuffer(copy, PYTHON_VIEW)[0])
    original.raw = copy  # type: ignore[assignment]
    return move


@intrinsic
def _call_python(typer: Any, handle: Any, view: Any) -> Any:
    """`_ask_python`, from compiled code. numba's `objmode` would be compiled in every run."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        function = python.unserialize(python.serialize_object(_ask_python))
        words = args[0], builder.ptrtoint(args[1], args[0].type)
        arguments = [python.long_from_longlong(word) for word in words]
        answer = python.call_function_objargs(function, arguments)
        for used in (function, *arguments):
            python.decref(used)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        move = python.long_as_longlong(answer)
        python.decref(answer)
        python.gil_release(lock)
        return move

    return types.int64(types.int64, view), emit


@compiled
def _call_back(seat: Seat) -> int:
    column = max(seat.player_view.phase - Phase.DRAW.value, 0) & 3
    return _call_python(seat.policy.parameters[0, column], seat.player_view)


@compiled
def _imagined_call_back(seat: Seat) -> int:
    return _call_python(seat.policy.parameters[0, 0], seat.player_view)


@cache
def call_back_address() -> int:
    """Stands for any decision in Python, whose first parameter is its handle."""
    return address_of(_call_back)


@cache
def imagined_call_back_address() -> int:
    """The same in an imagined hand, whose policy has one handle for all three decisions."""
    return address_of(_imagined_call_back)
