"""Strategies left as Python (`--python`). The compiled engine calls back into them."""

import ctypes
import threading
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np

from gin_sim.simulator.engine.cards import Card, Cards
from gin_sim.simulator.engine.intrinsics import record_address
from gin_sim.simulator.engine.jit import keep_on_disk
from gin_sim.simulator.engine.position import DECISIONS, Seat, decision_number
from gin_sim.simulator.engine.records import layout
from gin_sim.simulator.engine.view import Move, View
from gin_sim.simulator.notation import card_name, spelled
from gin_sim.simulator.plugins.compiling import address_of
from gin_sim.simulator.plugins.mistakes import wrong_answer

Decision = Callable[[Any], Any]

# Compiled code can hold only numbers, so it knows three decisions by their place in this list.
_DECISIONS: list[Sequence[Decision]] = []
_HANDLES: dict[Hashable, int] = {}
_REGISTERING = threading.Lock()


class PythonView(np.void):  # type: ignore[misc]
    """A view whose numbers are Python's own, so that they divide and print as authors expect."""

    def __repr__(self) -> str:
        return "\n".join(f"{name} = {_shown(self, name)}" for name in layout(View).names or ())

    __str__ = __repr__


def _shown(view: Any, name: str) -> object:
    value, kind = getattr(view, name), View.__annotations__[name]
    if name == "moves":
        return f"{view.move_count} so far"
    if kind is Card or kind is Cards:
        return f"{value} ({card_name(value) if kind is Card else spelled(value)})"
    return np.trim_zeros(value, "b") if "memory" in name else value


class _Numbers(np.ndarray):
    """Its items are Python's own too: numpy's would divide by zero where compiled code raises."""

    def __getitem__(self, at: Any) -> Any:
        item = super().__getitem__(at)
        return item.item() if isinstance(item, np.generic) else item


def _field(name: str) -> property:
    def read(view: Any) -> Any:
        value = view[name]
        if name == "moves":
            return value.astype([(part, int) for part in layout(Move).names or ()]).view(
                np.recarray
            )
        if name == "rules":
            return SimpleNamespace(**dict(zip(value.dtype.names, value.item(), strict=True)))
        return value.view(_Numbers) if isinstance(value, np.ndarray) else value.item()

    return property(read, lambda view, value: view.__setitem__(name, value))


for _name in layout(View).names or ():
    setattr(PythonView, _name, _field(_name))
_PYTHON_VIEW = np.dtype((PythonView, layout(View)))


def handle_for(key: Hashable, decisions: Sequence[Decision]) -> int:
    with _REGISTERING:
        if key not in _HANDLES:
            _HANDLES[key] = len(_DECISIONS)
            _DECISIONS.append(decisions)
        return _HANDLES[key]


def _ask_python(handle: int, address: int) -> int:
    # The author gets a copy, which is safe to keep; memory and the random stream are copied back.
    original = memoryview((ctypes.c_char * _PYTHON_VIEW.itemsize).from_address(address)).cast("B")
    copy = bytearray(original)
    view: Any = np.frombuffer(copy, _PYTHON_VIEW)[0]
    index = decision_number(view.phase)
    answer: Any = _DECISIONS[handle][index](view)
    original[:] = copy

    yes_or_no = isinstance(answer, bool | np.bool_)
    is_card = isinstance(answer, int | np.integer) and not yes_or_no and abs(int(answer)) < 2**63
    if not (is_card if DECISIONS[index] == "discard" else yes_or_no):
        raise TypeError(" ".join(wrong_answer(DECISIONS[index], repr(answer)[:60])))
    return int(answer)


def _call_back(seat: Seat) -> int:
    handle, address = int(seat.policy.parameters[0, 0]), record_address(seat.player_view)
    with numba.objmode(answer="int64"):
        answer = _ask_python(handle, address)
    return answer  # noqa: RET504 (objmode cannot return)


_CALL_BACK = keep_on_disk(numba.njit(_call_back))


@cache
def call_back_address() -> int:
    """Stands for all three decisions. The policy's first parameter is their handle."""
    return address_of(_CALL_BACK)
