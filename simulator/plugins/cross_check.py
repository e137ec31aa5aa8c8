"""Compiled play, checked against the author's Python in the very games that are played.

A compiled decision is asked again in Python if it fails, takes a branch for the first time, or
meets arithmetic that Python does otherwise. While there is time to spare, every branch counts as
new again, so that rare ones are asked as often as common ones.
"""

import linecache
import math
import re
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from gin_sim.simulator.engine.state import CALLS, Seat
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.faults import SourceLine
from gin_sim.simulator.jit.dispatchers import is_jitted
from gin_sim.simulator.jit.intrinsics import field_copier, scratch
from gin_sim.simulator.jit.probes import Probes
from gin_sim.simulator.jit.records import Structure, layout, structure_at
from gin_sim.simulator.jit.twisters import numba_has_drawn
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.callbacks import Callback, allowance, call_python, python_answer
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.compiler import jitted
from gin_sim.simulator.plugins.diagnosis import Uncompilable, defined_at
from gin_sim.simulator.plugins.owners import home_of, is_authors
from gin_sim.simulator.plugins.parameters import arguments_in
from gin_sim.simulator.plugins.play_out import TooSlow, looking_ahead_for
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.sandbox import inside
from gin_sim.simulator.plugins.syntax import named_by

FIRST_SECONDS = 0.02  # that are spent on checks at once
SHARE = 0.005  # of the time since, that is spent on more
SLOWEST_SECONDS = 1.0  # for one check, after which a look-ahead in Python is given up
_PRIVATE = ("memory", "float_memory")
_ONE_AT_A_TIME = threading.RLock()


class Attempt(Structure):
    """A compiled decision's answer."""

    before: View  # the fields that it may have written, as they were
    move: int
    has_failed: bool


class _Quiet(Capture):
    """A copy in Python that prints nothing, and whose `@njit` helpers are compiled already."""

    def __init__(self, code: Code) -> None:
        self._jitted = jitted(code)
        super().__init__(code.functions)

    def finish(self, copy: FunctionType, original: Any) -> Any:
        copy.__globals__.setdefault("print", lambda *_, **__: None)
        return self._jitted.copies.get(id(original), original) if is_jitted(original) else copy


class CrossCheck:
    """That of one author's code. `difference` is set once the two have been found to differ."""

    def __init__(self, code: Code) -> None:
        self._code, self._probes = code, jitted(code).probes
        self._python = replace(code, functions=_Quiet(code).functions, sandbox=None)
        reach = code.reach()
        codes = [function.__code__ for function in reach.functions]
        read = {
            name
            for each in codes
            for name in named_by(each, "LOAD_ATTR", "LOAD_CONST")
            if isinstance(name, str)
        }
        self._written = ["random_state", *read.intersection(_PRIVATE)]
        if reach.is_opaque or any(named_by(each, "STORE_ATTR") for each in codes):
            self._written = list(View.__annotations__)
        self._handles = [Callback(partial(self._ask, name)) for name in CALLS]
        self._began, self._spent, self.asked = math.inf, 0.0, 0
        self.difference: Uncompilable | None = None
        # A job that an earlier release saved keeps the random numbers that only numba draws so.
        self.spared_generators: list[str] = []

    def for_adapter(self, decision: str) -> dict[str, Any]:
        return {
            "new_attempt": scratch(Attempt),
            "count_events": (self._probes or _NO_PROBES).event_counter(),
            "keep": field_copier(View, self._written),
            "check": call_python,
            "handle": self._handles[CALLS.index(decision)].handle,
        }

    def look_again(self, seconds: float = 0) -> None:
        """If there is time to spare. `seconds` are added to that."""
        self._spent -= seconds
        allowed = FIRST_SECONDS + SHARE * max(0, time.monotonic() - self._began)
        if self._probes and (self._spent < allowed or self.difference):
            self._probes.forget()

    def _ask(self, name: str, seat_address: int, attempt_address: int) -> int:
        started, (seat,) = time.thread_time(), structure_at(seat_address, layout(Seat))
        (attempt,) = structure_at(attempt_address, layout(Attempt))
        move, has_failed = int(attempt["move"]), attempt["has_failed"]
        compiled, view = python_view(seat["player_view"]), python_view(seat["player_view"])
        for field in self._written:
            view[field] = attempt["before"][field]
        if any(map(numba_has_drawn, self.spared_generators)) and not has_failed:
            return move
        arguments = arguments_in(seat["policy"], self._code.parameters[name], name)
        answer, asked = python_answer(self._python, name, arguments), python_view(view)
        with _ONE_AT_A_TIME, inside(None), np.errstate(all="ignore"), allowance():
            self._began = min(self._began, time.monotonic())
            try:
                with looking_ahead_for(math.inf if has_failed else SLOWEST_SECONDS):
                    right = answer(view)
            except TooSlow:
                return move
            finally:
                # The first answer also pays for loading the helpers.
                self._spent += time.thread_time() - started if self.asked else 0
                self.asked += 1
            if has_failed and self._code.compile:
                raise RuntimeError("it fails when it is compiled, though not in Python")
            if has_failed or right != move or not _remember_alike(compiled, view):
                self._note_difference(name, partial(answer, asked))
                structure_at(seat_address, layout(Seat))["player_view"] = np.asarray(view)
            self.look_again()
        return right

    def _note_difference(self, name: str, answer: Callable[[], int]) -> None:
        if not self.difference:
            line = _suspect(answer, defined_at(self._code.functions[name]))
            self.difference = Uncompilable(
                f"compiled, {name} can answer otherwise than in Python", line
            )
            note_python(str(self.difference))


_NO_PROBES = Probes()


def note_python(reason: str) -> None:
    note(f"Note: {reason} So it plays as Python, which is about 5 to 200 times as slow.")


def _remember_alike(compiled: Any, python: Any) -> bool:
    """What a decision remembers decides later moves."""
    return compiled.tobytes() == python.tobytes() or (
        compiled.random_state == python.random_state
        and np.array_equal(compiled["memory"], python["memory"])
        and np.allclose(compiled["float_memory"], python["float_memory"], 1e-4, 1e-6, True)
    )


def _suspect(answer: Callable[[], int], definition: SourceLine) -> SourceLine:
    """Of the lines that Python runs: one that outgrows 64 bits, one with a power, or the last."""
    home, lines, too_large = home_of(definition[0]), [definition], []

    def trace(frame: Any, event: str, _: Any) -> Any:
        if not is_authors(frame.f_code.co_filename, home):
            return None
        if any(type(it) is int and it.bit_length() > 63 for it in frame.f_locals.values()):
            too_large.append(lines[-1])
        if event == "line":
            lines.append((frame.f_code.co_filename, frame.f_lineno))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        answer()
    finally:
        sys.settrace(before)
    powers = [line for line in lines if re.search(r"\*\*|pow\(", linecache.getline(*line))]
    return [*too_large, *powers, lines[-1]][0]
