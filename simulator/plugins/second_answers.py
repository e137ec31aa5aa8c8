"""Let Python make any decision in which compiled code fails, from the same view.

So an error is reported as Python reports it, and a number that compiled code cannot hold costs only
time. Whether a decision fails depends on its position alone.
"""

import threading
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gin_sim.simulator.engine.state import CALLS, Seat
from gin_sim.simulator.engine.view import View
from gin_sim.simulator.jit.dispatchers import as_entry, from_source
from gin_sim.simulator.jit.guards import FailureLog
from gin_sim.simulator.jit.intrinsics import field_copier, scratch, tried
from gin_sim.simulator.jit.records import layout, structure_at
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.callbacks import (
    Callback,
    allowance,
    call_python,
    python_answer,
    view_bytes_at,
)
from gin_sim.simulator.plugins.capture import Capture
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.parameters import arguments_in
from gin_sim.simulator.plugins.python_view import python_view
from gin_sim.simulator.plugins.sandbox import inside
from gin_sim.simulator.plugins.vouching.obstacles import Obstacle, quoted

_ONE_AT_A_TIME = threading.RLock()
_VIEW_OFFSET = layout(Seat).fields["player_view"][1]  # type: ignore[index]
_WRAPPER = """
def tried_{name}(seat):
    before = new_view()
    keep(before, seat.player_view)
    move, has_failed = tried(answer, seat)
    return ask_python(handle, seat, before) if has_failed else move
"""


class SecondAnswers:
    """Those of one author's code, which may have written the `written` fields before it failed.

    Code that numba has read in its own way has no `log`. Python is then asked only for its error.
    """

    def __init__(self, code: Code, written: Collection[str], log: FailureLog | None) -> None:
        self._code = replace(code, functions=Capture(code.functions).functions, sandbox=None)
        self._written = sorted(written)
        self._log = log
        self._callbacks = {name: Callback(partial(self._ask_python, name)) for name in CALLS}
        self._is_noted = False

    def wrapped(self, adapter: Any, decision: str) -> Any:
        """Return a function that asks Python if the decision's compiled adapter fails."""
        names = {
            "__name__": __name__,
            "new_view": scratch(View),
            "keep": field_copier(View, self._written),
            "tried": tried,
            "answer": adapter,
            "ask_python": call_python,
            "handle": self._callbacks[decision].handle,
        }
        return as_entry(from_source(_WRAPPER.format(name=adapter.__name__), names))

    def _ask_python(self, decision: str, seat_address: int, before_address: int) -> int:
        """Make the decision in Python, once the view's written fields are as they were before."""
        # `structure_at` gives an array of one structure, which shares the engine's memory.
        (seat,) = structure_at(seat_address, layout(Seat))
        (before,) = structure_at(before_address, layout(View))
        view = python_view(seat["player_view"])
        for field in self._written:
            view[field] = before[field]
        arguments = arguments_in(seat["policy"], self._code.parameters[decision], decision)
        answer = python_answer(self._code, decision, arguments)
        with _ONE_AT_A_TIME, inside(None), np.errstate(all="ignore"), allowance():
            move = answer(view)
            if not self._log:  # Python was asked only for its error, but raised no error
                raise RuntimeError("it fails when it is compiled, though not in Python")
            self._note_once(self._log)
        view_bytes_at(seat_address + _VIEW_OFFSET)[:] = bytes(view)
        return move

    def _note_once(self, log: FailureLog) -> None:
        line = log.take()
        if line and not self._is_noted:
            self._is_noted = True
            problem = f"`{quoted(line)}` has met a number that compiled code cannot hold"
            note(f"Note: {Obstacle(line, problem)} Each such decision is made in Python.")
