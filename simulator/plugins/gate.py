"""The one gate for strategies' code. Whatever seats a player, its code is admitted here.

To *admit* code is to compile it, or else to leave it in Python. *The list* is what we compile, and
an *obstacle* is a construct that is not on it. One that has a `fix` would fail in Python too.
"""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from gin_sim.simulator.faults import LoadError
from gin_sim.simulator.notes import note
from gin_sim.simulator.plugins.built_ins import compiled_decision
from gin_sim.simulator.plugins.code import Code
from gin_sim.simulator.plugins.lint import may_guard_itself, refuse_unknown_names
from gin_sim.simulator.plugins.strategy import Strategy

# The compiler takes a tenth of a second to import, and a table of built-ins does without it.
if TYPE_CHECKING:
    from gin_sim.simulator.plugins.compiler import Compiled
    from gin_sim.simulator.plugins.vouching.obstacles import Obstacle

_ADMITTING = threading.RLock()


@dataclass
class Admission:
    """How one author's code is played: compiled, or else in Python for a reason."""

    compiled: Compiled | None = None
    in_python: str = ""
    obstacles: list[Obstacle] = field(default_factory=list)


_ADMITTED: WeakKeyDictionary[Code, Admission] = WeakKeyDictionary()
# Holding these keeps their admissions, so that a loop of jobs compiles each file only once.
_LATELY_COMPILED: deque[Code] = deque(maxlen=32)


def admit(code: Code) -> Admission:
    """Compile an author's code, or leave it in Python. Each code is admitted only once."""
    with _ADMITTING:
        if code not in _ADMITTED:
            _ADMITTED[code] = _admission(code)
            if _ADMITTED[code].compiled:
                _LATELY_COMPILED.append(code)
        return _ADMITTED[code]


def leave_in_python(code: Code, reason: str) -> None:
    """Admit, with no compiling and no note, code that has been to the gate in another process."""
    with _ADMITTING:
        if not (code in _ADMITTED and _ADMITTED[code].in_python):
            _ADMITTED[code] = Admission(in_python=reason)


def _admission(code: Code) -> Admission:
    """Compile the code, or note why it stays in Python. Code with a sure fault is refused."""
    from gin_sim.simulator.plugins.compiler import Uncompilable, compile_code

    if code.compile is False:
        return Admission(in_python="It is an object, or has COMPILE = False.")
    try:
        return Admission(compile_code(code))
    except Uncompilable as error:
        obstacles = error.obstacles
    except LoadError:  # the code has COMPILE = True, so it may not fall back on Python
        _refuse_sure_faults(code, obstacles=[])
        raise
    _refuse_sure_faults(code, obstacles)
    others = f" `gin-sim check` lists all {len(obstacles)} obstacles." if len(obstacles) > 1 else ""
    note(f"Note: {obstacles[0]} So it plays as Python, which is 5 to 200 times as slow.{others}")
    return Admission(in_python=str(obstacles[0]), obstacles=obstacles)


def _refuse_sure_faults(code: Code, obstacles: list[Obstacle]) -> None:
    """Refuse a slip, such as a misspelt field, which Python would show only on reaching it."""
    functions = code.reach().functions
    if may_guard_itself(functions):
        return
    for obstacle in obstacles:
        if obstacle.fix:
            raise LoadError(obstacle.problem, obstacle.fix, obstacle.line)
    refuse_unknown_names(functions, code.functions.values())


def address_for(code: Code, decision: str) -> int | None:
    """Return the address of the compiled decision, or None if it is played as Python."""
    if code.built_in:
        with _ADMITTING:
            return compiled_decision(code, decision)[0]
    compiled = admit(code).compiled
    return compiled.addresses[decision] if compiled else None


def in_python(strategy: Strategy) -> str:
    """Return why some of the strategy is played as Python, if any is."""
    reasons = [admit(code).in_python for code in strategy.authored]
    return next(filter(None, reasons), "")


def is_vouched_for(code: Code) -> bool:
    """Tell whether all of the code is on the list, so that the view alone decides its moves."""
    if code.built_in:
        return True
    from gin_sim.simulator.plugins.compiler import obstacles_in

    return code.compile is not False and not obstacles_in(code)
